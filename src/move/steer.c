// From input to velocity: friction, acceleration and jumps.
#include "move/motion.h"

fw_vec3 fw_level_wish(const fw_motion *motion) {
    fw_vec3 right = {motion->facing.y, -motion->facing.x, 0};
    return fw_add_scaled(fw_scale(motion->facing, motion->forward), right, motion->side);
}

fw_vec3 fw_view_wish(const fw_motion *motion) {
    fw_axes view = fw_angles_to_axes(motion->view_angles);
    return fw_raised(fw_add_scaled(fw_scale(view.forward, motion->forward), view.left, -motion->side), motion->up);
}

// `ceiling` limits the speed reached along the wish, but not the rate of gain: that is what makes air strafing work.
static void accelerate(fw_motion *motion, fw_vec3 wish, float rate, float ceiling) {
    fw_move_state *state = motion->state;
    float speed = fw_length(wish);
    fw_vec3 direction = fw_normalize(wish);
    float missing = fw_min(speed, ceiling) - fw_dot(state->velocity, direction);
    float gain = fw_min(missing, rate * speed * state->surface_friction * motion->dt);
    if (gain > 0) {
        state->velocity = fw_add_scaled(state->velocity, direction, gain);
    }
}

static void brake(fw_motion *motion, float stop_speed) {
    fw_move_state *state = motion->state;
    float speed = fw_length(state->velocity);
    if (speed >= 0.1f) {
        float loss = fw_max(speed, stop_speed) * motion->params->friction * state->surface_friction * motion->dt;
        state->velocity = fw_scale(state->velocity, fw_max(speed - loss, 0) / speed);
    }
}

void fw_jump(fw_motion *motion) {
    fw_move_state *state = motion->state;
    const fw_move_params *params = motion->params;
    bool asked = motion->buttons & FW_BUTTON_JUMP && (params->auto_bunny_hop || !(state->old_buttons & FW_BUTTON_JUMP));
    bool standing_up = state->ducked && state->duck_progress < 1;
    if (!asked || standing_up || !fw_is_grounded(motion)) {
        return;
    }
    if (params->jump_speed_limit > 0) {
        fw_vec3 level = fw_at_most(fw_flat(state->velocity), params->jump_speed_limit * params->max_speed);
        state->velocity = fw_raised(level, state->velocity.z);
    }
    // Upright, the gravity already applied stays in the jump, which is why a ducked one goes higher.
    state->velocity.z = params->jump_speed + (state->duck_progress > 0 ? 0 : state->velocity.z);
    motion->events.jumped = true;
    fw_leave_ground(motion);
}

void fw_steer_on_ground(fw_motion *motion) {
    motion->state->velocity.z = 0;
    brake(motion, motion->params->stop_speed);
    accelerate(motion, fw_level_wish(motion), motion->params->accelerate, INFINITY);
}

void fw_steer_in_air(fw_motion *motion) {
    accelerate(motion, fw_level_wish(motion), motion->params->air_accelerate, motion->params->air_wish_speed);
}

void fw_steer_in_water(fw_motion *motion) {
    fw_move_state *state = motion->state;
    const fw_move_params *params = motion->params;
    fw_vec3 wish = fw_view_wish(motion);
    if (motion->buttons & FW_BUTTON_JUMP) {
        state->velocity.z = state->liquid & FW_CONTENTS_WATER ? params->water_jump_speed : params->slime_jump_speed;
        wish.z += motion->top_speed;
        fw_leave_ground(motion);
    } else if (fw_vec3_is_zero(wish)) {
        wish.z = -params->sink_speed;
    }
    brake(motion, 0);
    accelerate(motion, fw_scale(fw_at_most(wish, motion->top_speed), params->swim_speed_scale), params->accelerate,
               INFINITY);
}

void fw_steer_in_noclip(fw_motion *motion) {
    const fw_move_params *params = motion->params;
    fw_vec3 wish = fw_scale(fw_at_most(fw_view_wish(motion), motion->top_speed), params->noclip_speed);
    if (params->noclip_accelerate <= 0) {
        motion->state->velocity = wish;
        return;
    }
    // The stopping speed shrinks with a gentle wish, which could not overcome it otherwise.
    brake(motion, (fw_vec3_is_zero(wish) ? motion->top_speed * params->noclip_speed : fw_length(wish)) / 4);
    accelerate(motion, wish, params->noclip_accelerate, INFINITY);
}
