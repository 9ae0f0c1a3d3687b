// The client: it makes commands, reads snapshots, predicts, and says what to draw. It never sees the server's world.
#pragma once

#include "base/stage.h"
#include "client/actors.h"
#include "client/clock.h"
#include "client/controls.h"
#include "client/demo_recorder.h"
#include "client/figures.h"
#include "client/hearing.h"
#include "client/mirror.h"
#include "client/remote.h"
#include "client/shown_effects.h"
#include "replica/local_link.h"
#include "sim/player_command.h"
#include "sim/seat.h"
#include "sim/stance.h"

enum {
    FW_COMMAND_HISTORY = 2048,
    FW_STAMP_HISTORY = 512,
};

typedef struct fw_client_desc {
    fw_console *console;
    const fw_client_hooks *hooks;
    const fw_player_desc *player_hooks;
    const fw_registry *registry;
    fw_local_link *link;
    fw_stage_tracer *stages;
    fw_model_cache *models;
} fw_client_desc;

// With `cl_showerror`: a short hash of each of the player's first FW_PREDICTED fields, to say which one was wrong.
typedef struct fw_field_marks {
    uint32_t count;
    uint16_t hashes[32];
} fw_field_marks;

// A command that the server has yet to answer, and what it was last predicted to lead to.
typedef struct fw_pending_command {
    fw_sent_command sent;
    double clock_offset; // When it was made
    fw_move_state outcome;
    uint64_t outcome_hash; // Of that, and of the game's FW_PREDICTED fields and projectiles
    fw_field_marks marks;
} fw_pending_command;

typedef struct fw_command_history {
    fw_pending_command *ring;           // By number
    uint32_t made, predicted, answered; // The newest numbers
    int64_t last_tick;                  // Of the newest
} fw_command_history;

// The own player: the server's last word on it, and the commands since.
typedef struct fw_prediction {
    fw_owner_state confirmed;
    void *confirmed_fields;
    fw_stamp stamp; // Of those; 0 before the first
    bool is_stale;  // They have changed since the last replay

    fw_player player;
    fw_course course;
    void *fields;
    fw_flights flights;
    fw_arena flight_data;
    fw_handling handling;
    fw_vec3 previous_eye; // A tick earlier
    fw_view_time seen;    // By the command that is being run
    bool timeline_is_ready;
    bool was_wrong;     // And that has been counted, since the last replay
    bool was_predicted; // All this is ahead of what the server has confirmed

    // What the view has been given so far.
    struct fw_shown_prediction {
        bool exists;
        int64_t tick;
        int view_serial;
        float carried_yaw;
        fw_move_state move;
    } shown;
    float unturned_yaw; // What a turning floor added in the last tick, for blending
    float stair_rise;   // Of a step that was taken in the last tick
    float stair_lag;    // How far the eye is below its true height
    fw_smoothing smoothing;
    fw_client_entity shown_flights[FW_PROJECTILE_LIMIT];
    uint32_t shown_flight_count;
} fw_prediction;

// What has come from a remote server and is not read yet.
typedef struct fw_inbox {
    fw_parcels messages, payloads;
    FW_ARRAY(double) arrivals;
    bool has_overflowed;
} fw_inbox;

// When things happen on a remote server, by this client's clock.
typedef struct fw_timing {
    double now; // Seconds
    fw_steered_clock commands, view;
    uint32_t outdated_commands;  // Made before the command clock was last set
    double snapshot_spacing;     // Ticks
    double command_time;         // Ticks. A command is made as this passes its tick
    double view_time;            // The tick that others are drawn at
    double local_delay;          // Ticks by which that is behind the own player, over the local link
    double last_send, next_send; // Seconds
} fw_timing;

// All that ends with the map.
typedef struct fw_client_map {
    const fw_level *level;
    const fw_collision *collision;
    fw_world_info info; // Zero until the server has sent it
    fw_mirror mirror;
    fw_actors actors;
    fw_inbox inbox;
    fw_snapshot snapshot;
    FW_ARRAY(fw_stamp) stamps;         // Of the last snapshots, in order
    FW_ARRAY(fw_player_info) roster;   // By entity index
    FW_ARRAY(fw_effect_entry) effects; // In the order of their entities
    fw_event_list temporary_events, later_events;
    FW_ARRAY(fw_stamp) event_stamps;
    fw_command_history history;
    fw_prediction prediction;
    fw_timing timing;
    double own_time;                  // The tick that movers were drawn at
    fw_view_time seen;                // In the last frame
    fw_buffer_of_bytes world_message; // For a recording that starts later
    const fw_sight *replayed;         // By a demo, instead of prediction and the clocks; or NULL
    int64_t replayed_tick;            // That the own projectiles have come to
    bool poses_valid;
    fw_error fault;
} fw_client_map;

struct fw_client {
    fw_client_desc desc;
    fw_controls controls;
    fw_channel *channel; // NULL for the local link
    struct fw_client_convars {
        fw_convar *fov, *smooth_stairs, *smooth, *smooth_time, *show_error;
        fw_convar *draw_hud;
        fw_convar *interp, *interp_ratio, *extrapolate, *command_rate;
    } convars;
    fw_actor_convars actor_convars;
    fw_recorder *recorder; // NULL unless a demo is being recorded
    fw_client_stats stats;
    fw_client_map map;
    fw_buffer_of_bytes scratch;
    fw_event_list heard;
    fw_hearing hearing;
    fw_shown_effects effects;
    fw_hud *hud; // The window's, or NULL
    fw_debug_draw debug, server_debug;

    fw_view camera;
    fw_scene scene;
    fw_scene_boxes scene_boxes;
    const fw_level *lit_level; // What lights the figures in place of the map's level, or NULL
    FW_ARRAY(fw_scene_line) scene_lines;
    FW_ARRAY(fw_scene_label) scene_labels;
};

static inline int64_t fw_tick_of_stamp(const fw_client_map *map, fw_stamp stamp) {
    return map->info.first_tick + stamp - 1;
}

static inline fw_stamp fw_stamp_of_tick(const fw_client_map *map, int64_t tick) {
    return (fw_stamp)(tick - map->info.first_tick + 1);
}

static inline fw_pending_command *fw_command_numbered(const fw_command_history *history, uint32_t number) {
    return &history->ring[number % FW_COMMAND_HISTORY];
}

// client.c
fw_client *fw_client_create(const fw_client_desc *desc);
void fw_client_destroy(fw_client *client);
// Forgets the previous map. Both may be NULL, for none; otherwise they must last until the next call.
void fw_client_start_map(fw_client *client, const fw_level *level, const fw_collision *collision);
void fw_client_tell_stage(fw_client *client, fw_frame_stage stage);
void fw_client_tell_news(void *client, const fw_client_entity *entity, fw_entity_news news);

// commands.c
void fw_client_show_hud_input(fw_client *client);
void fw_client_create_move(fw_client *client);
void fw_client_send_command(fw_client *client, double now);
// Sends the unanswered commands to a remote server.
void fw_client_send_batch(fw_client *client, double now);

// timing.c
void fw_client_time_snapshot(fw_client *client, const fw_snapshot *snapshot, double arrival);

// reading.c
void fw_client_read(fw_client *client);
// The snapshot's stages, from wherever it came.
void fw_client_read_snapshot(fw_client *client, const fw_snapshot *snapshot);

// messages.c: each takes the kinds that it is for. Those about the state come before the snapshots, and news after.
void fw_client_read_state_message(fw_client *client, fw_reader message);
void fw_client_read_news_message(fw_client *client, fw_reader message);
// NULL if it does nothing to the player.
const fw_move_effect *fw_client_effect_of(const fw_client_map *map, fw_entity source);
void fw_client_keep_temporary_events(fw_client_map *map, const fw_snapshot *snapshot);
void fw_client_fire_temporary_events(fw_client *client, double until_tick);

// prediction.c
void fw_client_take_owner(fw_client *client, fw_version version);
// Once a snapshot's entities are all in place.
void fw_client_reconcile(fw_client *client);
void fw_client_predict(fw_client *client);
void fw_prediction_free(fw_prediction *prediction);

// near_props.c: the first goes back to the server's last word, and the second follows each command.
void fw_client_rewind_props(fw_client_map *map);
void fw_client_step_props(fw_client_map *map, const fw_command_result *result);
// Once a frame, and then for each loose entity, which is drawn as predicted if it was marked.
void fw_client_mark_near_props(fw_client_map *map);
fw_pose fw_client_draw_near_prop(const fw_client *client, fw_mirrored *entity, fw_pose interpolated, float alpha,
                                 float dt);

// glides.c: in this order, each frame, for a player or a loose entity.
typedef struct fw_glide_frame {
    fw_view_time time;  // To interpolate it at
    float step_seconds; // 0 unless that pose is a step from the last frame's
} fw_glide_frame;

fw_glide_frame fw_client_begin_glide(const fw_client_map *map, fw_mirrored *entity);
void fw_client_spread_step(fw_mirrored *entity, const fw_glide_frame *frame, fw_pose pose);
fw_pose fw_client_end_glide(fw_mirrored *entity, fw_pose pose, float dt);

// poses.c: the pair of snapshots to draw others between at a tick.
fw_view_time fw_client_view_time_at(const fw_client *client, double tick);
// Gives every lively entity its drawn pose. `feet` is where the own player is drawn.
void fw_client_draw_entities(fw_client *client, fw_vec3 feet, float alpha, float dt);
typedef struct fw_drawn_player {
    fw_stance stance;
    fw_vec3 velocity;
    fw_player_state state; // In the later snapshot
} fw_drawn_player;

// Another player as they are drawn at that time: on the movers as drawn, or for a shot on those of the running command.
fw_drawn_player fw_client_player_at(const fw_client_map *map, const fw_mirrored *player, fw_view_time time,
                                    bool for_shot);
// An own projectile's pose one command before its newest state.
fw_pose fw_client_projectile_before(const fw_client_map *map, const fw_mirrored *projectile);
void fw_client_list_flights(fw_client *client, float alpha);
// The share of a correction that fades in so many seconds.
float fw_client_fading(const fw_client *client, float dt);

// view.c: the scene is valid until the next one. NULL before the first snapshot.
const fw_scene *fw_client_build_scene(fw_client *client, float alpha, float dt);
// Drops the shapes whose time is up.
void fw_age_debug_shapes(fw_debug_draw *draw, float dt);
