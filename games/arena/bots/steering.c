// From where a player wants to go to what a command should say.
#include "nav.h"

fw_vec3 arena_air_wish(const fw_move_state *state, const fw_move_params *params, fw_vec3 wanted_velocity) {
    fw_vec3 velocity = arena_flat(state->velocity);
    fw_vec3 change = fw_sub(arena_flat(wanted_velocity), velocity);
    fw_vec3 way = fw_normalize(change);
    if (fw_dot(velocity, way) > params->air_wish_speed / 2) {
        // Pushing ahead adds nothing in the air, but pushing square to the motion does, on either side in turn.
        fw_vec3 left = fw_normalize(fw_v3(-velocity.y, velocity.x, 0));
        way = fw_dot(left, change) >= 0 ? left : fw_scale(left, -1);
    }
    return fw_scale(way, fw_min(params->max_speed, 6 * fw_length(change)));
}

fw_vec3 arena_landing_wish(const fw_move_state *state, const fw_move_params *params, fw_vec3 spot) {
    float gravity = fw_max(params->gravity * (state->gravity_scale != 0 ? state->gravity_scale : 1), 1);
    float climb = state->velocity.z;
    float square = climb * climb + 2 * gravity * (state->origin.z - spot.z);
    float seconds = (climb + sqrtf(fw_max(square, 0))) / gravity;
    // A little early, since being late is a fall.
    return arena_air_wish(state, params, fw_scale(fw_sub(spot, state->origin), 1 / fw_max(seconds * 0.85f, 0.08f)));
}

fw_user_command arena_command_for(const fw_move_state *state, fw_vec3 wish, fw_angles view, uint32_t buttons) {
    float sine, cosine;
    fw_sin_cos(view.yaw, &sine, &cosine);
    fw_user_command command = {.view_angles = view,
                               .forward = wish.x * cosine + wish.y * sine,
                               .side = wish.x * sine - wish.y * cosine,
                               .buttons = buttons};
    // A ladder takes the least sideways input for a full one.
    command.side = fabsf(command.side) < fabsf(command.forward) / 4 && state->mode == FW_MOVE_LADDER ? 0 : command.side;
    if (arena_is_swimming(state)) {
        // A swimmer goes where they look, which `up` must undo.
        fw_sin_cos(view.pitch, &sine, &cosine);
        command.forward /= fw_max(cosine, 0.3f);
        command.up = wish.z + command.forward * sine;
    }
    return command;
}
