// Pushes, launches, gravity and teleports.

#include "move/move.h"
#include "sim/player_command.h"
#include "sim/room.h"

// Sums are kept in whole 1024ths, since the order of a float sum shows in its last bits.
#define SUM_STEPS 1024.0f
#define SPEED_LIMIT 1e6f

typedef struct exact_sum {
    int64_t x, y, z;
} exact_sum;

static int64_t in_steps(float speed) {
    return isnan(speed) ? 0 : (int64_t)rintf(fw_clamp(speed, -SPEED_LIMIT, SPEED_LIMIT) * SUM_STEPS);
}

static void add_to_sum(exact_sum *sum, fw_vec3 v) {
    *sum = (exact_sum){sum->x + in_steps(v.x), sum->y + in_steps(v.y), sum->z + in_steps(v.z)};
}

static fw_vec3 sum_value(exact_sum sum) {
    return fw_scale(fw_v3((float)sum.x, (float)sum.y, (float)sum.z), 1 / SUM_STEPS);
}

// Rivals are told apart by what they do, never by which entity they are.
static bool sorts_before(fw_vec3 a, fw_vec3 b) {
    return a.z != b.z ? a.z > b.z : a.y != b.y ? a.y > b.y : a.x > b.x;
}

typedef struct combined {
    exact_sum push, kick;
    bool has_throw, throw_exceeds_limit, has_gravity;
    fw_vec3 throw_velocity;
    float gravity_scale;
    fw_move_effect teleport;
    float teleport_fraction;
} combined;

// Aimed from where the player is, under the player's own gravity, so that it lands on its mark from anywhere on a pad.
static bool throw_velocity(const fw_move_effect *effect, const fw_player *player, fw_vec3 *velocity) {
    float gravity = player->params.gravity * (player->move.gravity_scale != 0 ? player->move.gravity_scale : 1);
    fw_vec3 way = fw_sub(effect->launch, player->move.origin);
    float seconds = 0;
    switch (effect->launch_mode) {
    case FW_LAUNCH_SET:
        *velocity = effect->launch;
        return fw_vec3_is_finite(*velocity);
    case FW_LAUNCH_APEX:
        way = fw_sub(way, fw_bounds_center(fw_move_box(&player->move, &player->params)));
        seconds = way.z > 0 && gravity > 0 ? sqrtf(2 * way.z / gravity) : 0;
        break;
    case FW_LAUNCH_REACH:
        seconds = effect->launch_speed > 0 ? fw_length(way) / effect->launch_speed : 0;
        break;
    case FW_LAUNCH_TIMED:
        seconds = effect->launch_seconds;
        break;
    default:
        break;
    }
    if (!(seconds > 0)) {
        return false;
    }
    *velocity = fw_add(fw_scale(way, 1 / seconds), fw_v3(0, 0, gravity * seconds / 2));
    return fw_vec3_is_finite(*velocity);
}

static void combine(combined *all, const fw_move_effect *effect, const fw_touch *touch, const fw_player *player) {
    if (touch->inside && (player->move.mode != FW_MOVE_LADDER || effect->push_on_ladders)) {
        add_to_sum(&all->push, effect->push);
    }
    fw_vec3 velocity;
    if (effect->launch_mode == FW_LAUNCH_ADD) {
        add_to_sum(&all->kick, effect->launch);
    } else if (throw_velocity(effect, player, &velocity) &&
               (!all->has_throw || sorts_before(velocity, all->throw_velocity))) {
        all->has_throw = true;
        all->throw_velocity = velocity;
        all->throw_exceeds_limit = effect->launch_exceeds_limit;
    }
    if (effect->sets_gravity && isfinite(effect->gravity_scale)) {
        float scale = effect->gravity_scale != 0 ? effect->gravity_scale : 1;
        all->gravity_scale = all->has_gravity ? fw_min(all->gravity_scale, scale) : scale;
        all->has_gravity = true;
    }
    if (effect->teleport_mode != FW_TELEPORT_NONE && fw_vec3_is_finite(effect->destination.origin) &&
        (all->teleport.teleport_mode == FW_TELEPORT_NONE ||
         sorts_before(effect->destination.origin, all->teleport.destination.origin))) {
        all->teleport = *effect;
        all->teleport_fraction = touch->fraction;
    }
}

static void teleport(const fw_command_context *context, const fw_move_effect *effect, fw_player *player,
                     fw_command_result *result) {
    fw_move_state *state = &player->move;
    fw_vec3 goal = effect->teleport_mode == FW_TELEPORT_BY ? fw_add(state->origin, effect->destination.origin)
                                                           : effect->destination.origin;
    // Where a destination has no room, the player goes there all the same, as mappers expect of a trap.
    state->origin = goal;
    fw_find_room(context->space, player->entity, fw_move_box(state, &player->params), false, &state->origin);
    state->ground = FW_NO_ENTITY;
    state->push = state->base_velocity = fw_v3(0, 0, 0);
    if (effect->sets_exit_velocity && fw_vec3_is_finite(effect->exit_velocity)) {
        state->velocity = effect->exit_velocity;
    }
    if (effect->sets_view) {
        player->view_angles = effect->destination.angles;
    }
    result->teleported = true;
    result->view_was_set = effect->sets_view;
    for (uint32_t i = 0; i < result->touch_count; i++) {
        result->touches[i].inside = false;
    }
}

static void lift_off(const fw_command_context *context, fw_player *player) {
    fw_move_state *state = &player->move;
    if (!fw_entity_is_none(state->ground)) {
        fw_sweep up = {state->origin, fw_add(state->origin, fw_v3(0, 0, 1)), fw_move_box(state, &player->params),
                       FW_MASK_PLAYER_SOLID};
        state->origin =
            fw_space_trace(context->space, &up, &(fw_trace_filter){.ignored = player->entity, .as_player = true}).end;
        state->ground = FW_NO_ENTITY;
    }
}

static void gather(const fw_command_context *context, const fw_player *player, const fw_touch *touch, combined *all) {
    fw_move_effect effect = {0};
    if (context->effect_of(context->owner, touch->trigger, player->entity, &effect)) {
        combine(all, &effect, touch, player);
    }
}

void fw_apply_move_effects(const fw_command_context *context, fw_player *player, fw_command_result *result) {
    fw_move_state *state = &player->move;
    bool on_entity = !fw_entity_is_none(state->ground) && state->ground.index != 0;
    if (result->touch_count == 0 && !on_entity) {
        return;
    }
    combined all = {.teleport_fraction = 1};
    for (uint32_t i = 0; i < result->touch_count; i++) {
        if (result->touches[i].fraction > all.teleport_fraction) {
            result->touch_count = i; // The rest lie beyond a teleport
        } else {
            gather(context, player, &result->touches[i], &all);
        }
    }
    if (on_entity) {
        gather(context, player, &(fw_touch){state->ground, all.teleport_fraction, true}, &all);
    }

    fw_vec3 push = sum_value(all.push);
    fw_vec3 kick = sum_value(all.kick);
    state->push = fw_add(state->push, push);
    state->velocity = fw_add(all.has_throw ? all.throw_velocity : state->velocity, kick);
    if (all.throw_exceeds_limit) {
        state->thrown_speed = fw_min(fw_length(all.throw_velocity), SPEED_LIMIT);
    }
    if (push.z > 0 || kick.z > 0 || (all.has_throw && state->velocity.z > 0)) {
        lift_off(context, player);
    }
    if (all.has_gravity) {
        state->gravity_scale = all.gravity_scale;
    }
    if (all.teleport.teleport_mode != FW_TELEPORT_NONE) {
        teleport(context, &all.teleport, player, result);
    }
}
