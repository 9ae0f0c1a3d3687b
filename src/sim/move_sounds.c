// The sounds of a player's command, which its own client predicts.
#include "entity/sounds.h"
#include "sim/player_command.h"

// Units a second: the least that a pad must add, and the speed of the loudest splash.
#define LEAST_KICK 200.0f
#define LOUDEST_SPLASH 500.0f
#define LEAST_TELEPORT 64.0f

void fw_move_play_sound(const fw_player_move *move, const fw_sound *sound) {
    if (move->first_time && fw_is_sound_name(sound->name)) {
        fw_sound placed = *sound;
        placed.origin = fw_entity_equal(sound->entity, move->player) ? move->state->origin : sound->origin;
        fw_game_event event = fw_event_of_sound(&placed);
        fw_move_emit_event(move, &event);
    }
}

void fw_sound_splash(const fw_player_move *move, int old_water_level, fw_vec3 old_velocity) {
    if (old_water_level == 0 && move->state->water_level > 0 && move->state->mode != FW_MOVE_NOCLIP) {
        float volume = fw_clamp(-old_velocity.z / LOUDEST_SPLASH, 0.25f, 1);
        fw_move_play_sound(move, &(fw_sound){"player/splash", move->player, .volume = volume});
    }
}

// A teleport that keeps the view is meant not to be noticed.
void fw_sound_move_effects(const fw_player_move *move, const fw_command_result *result, fw_vec3 old_origin,
                           fw_vec3 old_velocity) {
    if (result->view_was_set && fw_distance(old_origin, move->state->origin) > LEAST_TELEPORT) {
        fw_move_play_sound(move, &(fw_sound){"world/teleport", .origin = old_origin});
        fw_move_play_sound(move, &(fw_sound){"world/teleport", .entity = move->player});
    } else if (result->touch_count > 0 && !result->teleported &&
               fw_distance(old_velocity, move->state->velocity) > LEAST_KICK) {
        fw_move_play_sound(move, &(fw_sound){"world/pad", .entity = move->player});
    }
}
