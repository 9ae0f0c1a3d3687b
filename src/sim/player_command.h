// One command of one player, start to finish: the one function for the server to run and a client to replay.
#pragma once

#include "flywheel/player.h"
#include "sim/course.h"
#include "sim/flights.h"
#include "sim/handling.h"
#include "sim/hitboxes.h"
#include "sim/space.h"

#define FW_PITCH_LIMIT 89.0f

enum {
    FW_TOUCH_LIMIT = 256
};

typedef struct fw_command_context {
    const fw_space *space;
    const fw_level *level;
    const fw_registry *registry;
    const fw_player_desc *hooks;
    fw_world *world; // NULL on a client
    const fw_console *console;
    bool first_time;
    fw_course *course;
    fw_flights *flights;
    fw_handling *handling;
    int view_serial; // The setting of the view that the command's angles start from
    void *owner;
    // What each side knows of triggers and floors. Neither may change the space.
    bool (*admits)(void *owner, fw_entity trigger, fw_entity player);
    bool (*effect_of)(void *owner, fw_entity source, fw_entity player, fw_move_effect *effect);
    void (*emit)(void *owner, fw_entity player, const fw_game_event *event);
    // Gives the flight its data, and on the server its entity.
    bool (*create_projectile)(void *owner, fw_entity player, fw_flight *flight);
    // Offers a shot the other players, as this command saw them.
    void (*try_players)(void *owner, fw_shot_search *search);
} fw_command_context;

typedef struct fw_touch {
    fw_entity trigger;
    float fraction; // Of the path, where it was entered
    bool inside;    // Still, at the end
} fw_touch;

typedef struct fw_command_result {
    fw_move_events events;
    uint32_t pressed; // The buttons that went down
    bool teleported, view_was_set;
    fw_release release; // Of the held prop, for the caller to carry out
    fw_lean lean;
    uint32_t touch_count;
    fw_touch touches[FW_TOUCH_LIMIT]; // In the order of the path
} fw_command_result;

// Clamps what a client could exaggerate, and zeroes what is not a number.
void fw_sanitize_command(fw_user_command *command);
// `fields` is the game's own struct for the player.
void fw_run_player_command(const fw_command_context *context, fw_player *player, void *fields,
                           const fw_user_command *command, fw_command_result *result);
// The movement and the touches of `player->command` alone: no hooks, sounds, props or move effects.
void fw_run_bare_move(const fw_command_context *context, fw_player *player, fw_trace_filter filter, float dt,
                      fw_command_result *result);

// Emits the events jump, land and footstep.
void fw_announce_move(const fw_command_context *context, const fw_player *player, const fw_move_events *events);
// Commands that were made before the client knew of this keep these angles.
void fw_force_view(fw_player *player, fw_course *course, fw_angles angles);

// move_sounds.c: after the move, and after the effects.
void fw_sound_splash(const fw_player_move *move, int old_water_level, fw_vec3 old_velocity);
void fw_sound_move_effects(const fw_player_move *move, const fw_command_result *result, fw_vec3 old_origin,
                           fw_vec3 old_velocity);

// effects.c: what the touched triggers and the floor do to the player, combined so that their order does not matter.
void fw_apply_move_effects(const fw_command_context *context, fw_player *player, fw_command_result *result);
