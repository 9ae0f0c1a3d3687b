// Player movement: a pure function of state, command, parameters and a view of what is solid.
#pragma once

#include "flywheel/move.h"

// A floor this near below the feet is stood on.
#define FW_GROUND_REACH 2.0f

// Clamped to either side of zero, which NaN becomes.
static inline float fw_limited(float value, float limit) {
    return isnan(value) ? 0 : fw_clamp(value, -limit, limit);
}

// Shortened to that length, if it is longer.
static inline fw_vec3 fw_at_most(fw_vec3 v, float limit) {
    float length = fw_length(v);
    return length > limit ? fw_scale(v, limit / length) : v;
}

// What the moving player can run into. It leaves out the player's own hull.
typedef struct fw_collision_view {
    void *context;
    fw_trace (*trace)(void *context, const fw_sweep *sweep);
    uint32_t (*contents)(void *context, fw_vec3 point);
    // How fast an entity's surface moves at a point, for leaving and landing on movers. NULL if nothing moves.
    fw_vec3 (*surface_velocity)(void *context, fw_entity entity, fw_vec3 point);
    // A promise that nothing can be climbed, which saves a trace in most commands.
    bool no_ladders;
} fw_collision_view;

// Source's "SDK base" values, with a top speed of 320.
fw_move_params fw_default_move_params(void);
// A player standing still, in the air until the first command finds the ground.
fw_move_state fw_move_state_at(fw_vec3 origin, const fw_move_params *params);
// The player's box, around the feet.
fw_bounds fw_move_box(const fw_move_state *state, const fw_move_params *params);

// Runs one command of `dt` seconds.
fw_move_events fw_move(fw_move_state *state, const fw_user_command *command, const fw_move_params *params,
                       const fw_collision_view *view, float dt);

// Continues a hash over every member of the state.
uint64_t fw_hash_move_state(uint64_t hash, const fw_move_state *state);
