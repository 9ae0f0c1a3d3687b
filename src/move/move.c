// One command, from top to bottom.
#include "base/hash.h"
#include "move/motion.h"

// Given this much upward speed from outside, a player on the ground is thrown off it.
#define THROWN_SPEED 250.0f

fw_move_state fw_move_state_at(fw_vec3 origin, const fw_move_params *params) {
    return (fw_move_state){.origin = origin, .eye_height = params->hull.eye_height, .surface_friction = 1};
}

static fw_vec3 limited_by_axis(fw_vec3 v, float limit) {
    return fw_v3(fw_limited(v.x, limit), fw_limited(v.y, limit), fw_limited(v.z, limit));
}

static void limit_velocity(fw_motion *motion) {
    float limit = fw_max(motion->params->max_velocity, motion->state->thrown_speed);
    motion->state->velocity = limited_by_axis(motion->state->velocity, limit);
}

static void read_command(fw_motion *motion, const fw_user_command *command) {
    const float sane = 1e6f;
    const fw_move_params *params = motion->params;
    motion->view_angles.pitch = fw_limited(command->view_angles.pitch, sane);
    motion->view_angles.yaw = fw_limited(command->view_angles.yaw, sane);
    fw_sin_cos(motion->view_angles.yaw, &motion->facing.y, &motion->facing.x);
    motion->top_speed = params->max_speed;
    if (motion->state->dead) {
        return;
    }
    motion->buttons = command->buttons;
    if (command->buttons & (FW_BUTTON_WALK | FW_BUTTON_SPEED)) {
        motion->top_speed *= command->buttons & FW_BUTTON_WALK ? params->walk_key_scale : params->speed_key_scale;
    }
    fw_vec3 input = limited_by_axis(fw_v3(command->forward, command->side, command->up), sane);
    float length = fw_length(input);
    if (length > motion->top_speed) {
        input = fw_scale(input, motion->top_speed / length);
    }
    motion->forward = input.x;
    motion->side = input.y;
    motion->up = input.z;
}

static float gravity_of(const fw_motion *motion) {
    float scale = motion->state->gravity_scale;
    return motion->params->gravity * (scale == 0 ? 1 : scale);
}

// A push carries the player sideways, and accelerates them up or down. When it ends, they keep what it carried.
static void take_push(fw_motion *motion, fw_vec3 push) {
    fw_move_state *state = motion->state;
    if (fw_vec3_is_zero(push)) {
        state->velocity = fw_add_scaled(state->velocity, state->base_velocity, 1 + motion->dt / 2);
    }
    state->base_velocity = fw_flat(push);
    state->velocity.z += push.z * motion->dt;
    motion->lift = fw_max(push.z - fw_max(gravity_of(motion), 0), 0);
}

static void fall_half_a_tick(fw_motion *motion) {
    if (!fw_is_swimming(motion)) {
        motion->state->velocity.z -= gravity_of(motion) * motion->dt / 2;
    }
}

// A mover steps before the player does, so it pushes one who is flying ahead of it. That part of the way is not gone
// twice, or a jump in a rising lift would be too high and never land.
static void fly_on(fw_motion *motion) {
    fw_move_state *state = motion->state;
    if (fw_vec3_is_zero(state->head_start)) {
        fw_slide(motion);
        return;
    }
    fw_vec3 way = fw_normalize(state->head_start);
    float spent = fw_clamp(fw_dot(state->velocity, way), 0, fw_length(state->head_start) / motion->dt);
    state->velocity = fw_add_scaled(state->velocity, way, -spent);
    fw_slide(motion);
    state->velocity = fw_add_scaled(state->velocity, way, spent);
}

static void travel(fw_motion *motion) {
    fw_move_state *state = motion->state;
    limit_velocity(motion);
    state->velocity = fw_add(state->velocity, state->base_velocity);
    if (!fw_is_grounded(motion) || state->mode == FW_MOVE_LADDER) {
        fly_on(motion);
    } else if (fw_dot(state->velocity, state->velocity) < 1 && motion->forward == 0 && motion->side == 0) {
        state->velocity = (fw_vec3){0};
    } else {
        fw_slide_on_floor(motion);
    }
    state->velocity = fw_sub(state->velocity, state->base_velocity);
    fw_measure_water(motion);
    fw_find_ground(motion);
}

static void run_or_fall(fw_motion *motion) {
    fall_half_a_tick(motion);
    fw_jump(motion);
    if (motion->events.jumped) {
        fall_half_a_tick(motion);
    }
    limit_velocity(motion);
    if (fw_is_grounded(motion)) {
        fw_steer_on_ground(motion);
    } else {
        fw_steer_in_air(motion);
    }
    travel(motion);
    fall_half_a_tick(motion);
}

static void count_footsteps(fw_motion *motion) {
    fw_move_state *state = motion->state;
    float speed = fw_length(state->velocity);
    bool treading = state->mode == FW_MOVE_LADDER || (fw_is_grounded(motion) && !fw_is_swimming(motion));
    if (motion->events.landed) {
        state->stride = 0;
    } else if (treading && !state->dead && speed >= motion->params->footstep_speed) {
        state->stride += speed * motion->dt;
        if (state->stride >= motion->params->footstep_stride) {
            state->stride = 0;
            motion->events.footstep = !(motion->footing.surface_flags & FW_SURFACE_NO_STEPS);
        }
    }
    if (motion->events.landed || motion->events.footstep) {
        motion->events.surface_flags = motion->footing.surface_flags;
        motion->events.material = motion->footing.material;
    }
}

static void move_solidly(fw_motion *motion, fw_vec3 push) {
    fw_move_state *state = motion->state;
    take_push(motion, push);
    limit_velocity(motion);
    if (state->velocity.z > THROWN_SPEED || motion->lift > 0) {
        fw_leave_ground(motion);
    }
    motion->fall_speed = fw_is_grounded(motion) ? 0 : -state->velocity.z;
    fw_update_duck(motion);
    fw_update_ladder(motion);

    if (state->mode == FW_MOVE_LADDER || fw_update_water_exit(motion)) {
        travel(motion);
    } else if (fw_is_swimming(motion)) {
        fw_steer_in_water(motion);
        travel(motion);
    } else {
        run_or_fall(motion);
    }
    state->velocity = fw_add(state->velocity, motion->inherited);
    if (fw_is_grounded(motion)) {
        state->velocity.z = 0;
    }
    limit_velocity(motion);
    count_footsteps(motion);
}

static void fly(fw_motion *motion) {
    fw_move_state *state = motion->state;
    state->ground = (fw_entity){0};
    state->base_velocity = (fw_vec3){0};
    state->surface_friction = 1;
    state->water_exit_time = 0;
    fw_update_duck(motion);
    limit_velocity(motion);
    fw_steer_in_noclip(motion);
    limit_velocity(motion);
    state->origin = fw_add_scaled(state->origin, state->velocity, motion->dt);
    fw_measure_water(motion);
}

fw_move_events fw_move(fw_move_state *state, const fw_user_command *command, const fw_move_params *params,
                       const fw_collision_view *view, float dt) {
    fw_motion motion = {.state = state, .params = params, .view = view, .dt = dt, .mask = FW_MASK_PLAYER_SOLID};
    motion.mask &= params->passes_players ? ~(uint32_t)FW_CONTENTS_PLAYER : ~0u;
    if (state->dead) {
        motion.mask &= ~(uint32_t)FW_CONTENTS_PLAYER;
    }
    read_command(&motion, command);
    fw_vec3 push = limited_by_axis(state->push, 1e6f);
    state->push = (fw_vec3){0};
    if (!fw_entity_is_none(state->ground) || state->mode != FW_MOVE_WALK) {
        state->thrown_speed = 0;
    }

    if (state->mode == FW_MOVE_FROZEN) {
        state->velocity = state->base_velocity = (fw_vec3){0};
    } else if (state->mode == FW_MOVE_NOCLIP) {
        fly(&motion);
    } else {
        move_solidly(&motion, push);
    }
    state->head_start = (fw_vec3){0};
    state->old_buttons = command->buttons;
    return motion.events;
}

uint64_t fw_hash_move_state(uint64_t hash, const fw_move_state *state) {
    const fw_vec3 vectors[] = {state->origin,        state->velocity,    state->push,
                               state->base_velocity, state->wall_normal, state->head_start};
    const float numbers[] = {state->eye_height, state->gravity_scale,   state->duck_progress, state->surface_friction,
                             state->stride,     state->water_exit_time, state->thrown_speed};
    const uint32_t words[] = {state->ground.index,
                              state->ground.generation,
                              state->mode,
                              state->old_buttons,
                              (uint32_t)state->water_level,
                              state->ducked,
                              state->dead,
                              state->liquid};
    return fw_hash_value(fw_hash_value(fw_hash_value(hash, vectors), numbers), words);
}
