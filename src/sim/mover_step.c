#include "sim/mover_step.h"

#include "move/move.h"

// How far from a body's sweep a player may be and still be touched by it: the reach of the ground test, and more.
#define CARRY_REACH 4.0f
// Degrees. Pushing follows straight lines, so near a player a longer turn is taken in parts.
#define LONGEST_TURN 3.0f

// The most that any one angle changes by.
static float turn_of(const fw_mover_step *step) {
    fw_angles from = step->before.angles;
    fw_angles to = step->after.angles;
    return fw_max(fabsf(fw_wrap_angle(to.pitch - from.pitch)),
                  fw_max(fabsf(fw_wrap_angle(to.yaw - from.yaw)), fabsf(fw_wrap_angle(to.roll - from.roll))));
}

// All that bodies within `bounds` can sweep as they turn about `pivot`.
static fw_bounds turning_room(fw_bounds bounds, fw_vec3 pivot) {
    fw_vec3 low = fw_sub(pivot, bounds.min);
    fw_vec3 high = fw_sub(bounds.max, pivot);
    float radius = fw_length(fw_v3(fw_max(low.x, high.x), fw_max(low.y, high.y), fw_max(low.z, high.z)));
    return fw_bounds_expand((fw_bounds){pivot, pivot}, radius);
}

fw_bounds fw_mover_reach(const fw_mover_step *step) {
    fw_bounds reach = fw_bounds_empty();
    if (step->body_count == 0) {
        return reach;
    }
    for (uint32_t i = 0; i < step->body_count; i++) {
        reach = fw_bounds_union(reach, step->group[i].body->bounds);
    }
    reach = turn_of(step) > 0 ? turning_room(reach, step->pivot) : reach;
    return fw_bounds_expand(reach, fw_distance(step->before.origin, step->after.origin) + CARRY_REACH);
}

bool fw_begin_carry(fw_bounds reach, const fw_player *player, const fw_player *lowest, fw_carry *carry) {
    fw_bounds box = fw_move_box(&player->move, &player->params);
    fw_bounds stack = fw_bounds_add_point(fw_bounds_move(box, player->move.origin), lowest->move.origin);
    *carry = (fw_carry){player->entity,      lowest->move.ground,          box,
                        player->move.origin, .is_dead = player->move.dead, .held = player->held};
    return player->move.mode != FW_MOVE_NOCLIP && fw_bounds_overlap(reach, stack);
}

static fw_entity take_part(const fw_mover_step *step, fw_pose local_pose, fw_carry *carries, uint32_t count) {
    for (uint32_t i = 0; i < step->body_count; i++) {
        step->group[i].from = step->group[i].body->pose;
    }
    step->place(step->owner, local_pose);
    fw_entity blocker = {0};
    for (fw_carry *carry = carries; carry < carries + count; carry++) {
        fw_carry_player(step->space, step->group, step->body_count, carry);
        if (carry->blocked && fw_entity_is_none(blocker) && !carry->is_dead) {
            blocker = carry->player;
        }
    }
    return blocker;
}

fw_entity fw_take_mover_step(const fw_mover_step *step, fw_carry *carries, uint32_t count) {
    fw_entity blocker = {0};
    if (count == 0) {
        step->place(step->owner, step->after);
        return blocker;
    }
    for (int part = 1, parts = 1 + (int)fw_clamp(turn_of(step) / LONGEST_TURN, 0, 60); part <= parts; part++) {
        fw_pose pose =
            part == parts ? step->after : fw_pose_lerp(step->before, step->after, (float)part / (float)parts);
        fw_entity met = take_part(step, pose, carries, count);
        if (!fw_entity_is_none(met) && !step->unstoppable) {
            step->place(step->owner, step->before);
            return met;
        }
        blocker = fw_entity_is_none(blocker) ? met : blocker;
    }
    return blocker;
}

bool fw_finish_carry(const fw_carry *carry, fw_move_state *state, fw_course *course) {
    fw_vec3 way = fw_sub(carry->origin, state->origin);
    course->carried_yaw = fw_wrap_angle(course->carried_yaw + carry->turn);
    course->pusher = fw_entity_is_none(carry->pusher) ? course->pusher : carry->pusher;
    if (fw_vec3_is_zero(way)) {
        return false;
    }
    state->origin = carry->origin;
    state->head_start = fw_entity_is_none(state->ground) ? fw_add(state->head_start, way) : fw_v3(0, 0, 0);
    course->carried = fw_add(course->carried, way);
    return true;
}

float fw_rest_of_tick(const fw_trajectory *trajectory, int64_t tick) {
    const float most = 63.0f / 64;
    if (!fw_trajectory_has_ended(trajectory, fw_moment_of_tick(tick))) {
        return 0;
    }
    fw_moment rest = fw_moment_of_tick(tick) - (trajectory->start + trajectory->length);
    return rest < FW_MOMENTS_PER_TICK ? fw_min((float)rest / FW_MOMENTS_PER_TICK, most) : 0;
}
