// Moves that are tried on an imagined player, in long steps.
#include "nav.h"

#define STEP_SECONDS (1 / 16.0f)
#define WALK_SECONDS 0.6f
#define CLIMB_SECONDS 8.0f
#define FLIGHT_SECONDS 7.0f
#define DEEPEST_DROP 900.0f
#define THERE 3.0f

arena_trial arena_begin_trial(arena_nav *nav, fw_vec3 feet, int heading) {
    fw_move_state state = {.origin = feet,
                           .ground = FW_WORLD_ENTITY,
                           .eye_height = nav->model->params.hull.eye_height,
                           .surface_friction = 1};
    return (arena_trial){
        .body = {nav->model->entity, state, arena_is_passable, .user = nav}, .heading = heading, .last_footing = feet};
}

static bool is_in_harm(const arena_nav *nav, const fw_rehearsal *body) {
    bool harm = body->state.liquid & (FW_CONTENTS_LAVA | FW_CONTENTS_SLIME);
    for (int i = 0; i < body->trigger_count; i++) {
        harm |= nav->roles[body->triggers[i].index] == ARENA_HAZARD;
    }
    return harm;
}

// False when that ends the trial.
static bool step(arena_nav *nav, arena_trial *trial, fw_vec3 wish, uint32_t buttons) {
    fw_rehearsal *body = &trial->body;
    fw_angles view = {.yaw = 360.0f / ARENA_HEADINGS * (float)trial->heading};
    fw_user_command command = arena_command_for(&body->state, wish, view, buttons);
    fw_rehearse(nav->world, body, &command, STEP_SECONDS);
    nav->work++;
    trial->seconds += STEP_SECONDS;
    trial->damage += body->events.fall_damage;
    trial->is_in_harm = is_in_harm(nav, body);
    trial->is_leaving_gate &= body->launched;
    trial->climbed |= body->state.mode == FW_MOVE_LADDER;
    if ((trial->is_in_harm && !trial->began_in_harm) || trial->seconds > CLIMB_SECONDS + FLIGHT_SECONDS) {
        trial->outcome = ARENA_PERISHED;
    } else if (body->teleported || (body->launched && !trial->is_leaving_gate)) {
        trial->outcome = ARENA_ENTERED_GATE;
    }
    return trial->outcome == ARENA_UNDER_WAY;
}

static void fall(arena_nav *nav, arena_trial *trial, const fw_vec3 *spot, fw_vec3 push, uint32_t buttons,
                 float lowest) {
    const fw_move_state *state = &trial->body.state;
    const fw_move_params *params = &nav->model->params;
    float end = trial->seconds + FLIGHT_SECONDS;
    do {
        fw_vec3 wish = {0};
        if (spot) {
            wish = arena_landing_wish(state, params, *spot);
        } else if (!fw_vec3_is_zero(push) && state->velocity.z < ARENA_STEERING_CLIMB) {
            wish = arena_air_wish(state, params, fw_add(state->velocity, push));
        }
        if (!step(nav, trial, wish, buttons)) {
            return;
        }
        bool is_wedged = fw_length(state->velocity) < 1;
        if (!arena_has_footing(state) && (state->origin.z < lowest || trial->seconds > end || is_wedged)) {
            trial->outcome = ARENA_PERISHED;
            return;
        }
    } while (!arena_has_footing(state));
    trial->outcome = ARENA_ARRIVED;
}

static void climb(arena_nav *nav, arena_trial *trial) {
    const fw_move_state *state = &trial->body.state;
    fw_vec3 wish = fw_scale(arena_heading(trial->heading), nav->model->params.max_speed);
    float start = state->origin.z;
    while (trial->seconds < CLIMB_SECONDS && step(nav, trial, wish, 0)) {
        bool is_climbing = state->mode == FW_MOVE_LADDER || state->water_exit_time > 0;
        if (!is_climbing && arena_has_footing(state)) {
            trial->outcome = ARENA_ARRIVED;
            return;
        }
        if (trial->seconds > 1 && state->origin.z < start + 16) {
            break;
        }
    }
    trial->outcome = trial->outcome == ARENA_UNDER_WAY ? ARENA_PERISHED : trial->outcome;
}

void arena_try_walk(arena_nav *nav, arena_trial *trial, fw_vec3 goal) {
    fw_move_state *state = &trial->body.state;
    float top_speed = nav->model->params.max_speed;
    while (trial->seconds < WALK_SECONDS) {
        fw_vec3 start = state->origin;
        fw_vec3 way = arena_is_swimming(state) ? fw_sub(goal, start) : arena_flat(fw_sub(goal, start));
        if (fw_length(way) < THERE) {
            break;
        }
        trial->last_footing = start;
        state->velocity = fw_scale(fw_normalize(way), fw_min(top_speed, fw_length(way) / STEP_SECONDS));
        if (!step(nav, trial, state->velocity, 0)) {
            return;
        }
        if (state->mode == FW_MOVE_LADDER || state->water_exit_time > 0) {
            trial->climbed = true;
            climb(nav, trial);
            return;
        }
        if (!arena_has_footing(state)) {
            fw_vec3 spot = fw_v3(goal.x, goal.y, start.z - 64);
            fall(nav, trial, &spot, fw_v3(0, 0, 0), 0, start.z - DEEPEST_DROP);
            trial->fell = start.z - trial->body.reached.z > 2 * nav->model->params.step_size;
            trial->fell |= trial->outcome == ARENA_PERISHED;
            return;
        }
        if (fw_distance(start, state->origin) < THERE) {
            break;
        }
    }
    trial->outcome = ARENA_ARRIVED;
}

void arena_try_jump(arena_nav *nav, arena_trial *trial, float speed, uint32_t buttons) {
    fw_move_state *state = &trial->body.state;
    fw_vec3 velocity = fw_scale(arena_heading(trial->heading), speed);
    float lowest = state->origin.z - DEEPEST_DROP / 2;
    // As the first tick of a jump leaves it: a long step would lose more of the jump to gravity.
    state->velocity = arena_raised(velocity, buttons & FW_BUTTON_JUMP ? nav->model->params.jump_speed * 0.97f : 0);
    state->ground = FW_NO_ENTITY;
    fall(nav, trial, NULL, buttons & FW_BUTTON_DUCK ? velocity : fw_v3(0, 0, 0), buttons & FW_BUTTON_DUCK, lowest);
}

void arena_try_flight(arena_nav *nav, arena_trial *trial) {
    fw_vec3 push = fw_scale(arena_heading(trial->heading), nav->model->params.max_speed);
    fall(nav, trial, NULL, push, 0, trial->body.state.origin.z - 2 * DEEPEST_DROP);
}

static int node_of_gate(arena_nav *nav, const arena_trial *trial) {
    if (nav->gate_count == ARENA_GATE_LIMIT) {
        return ARENA_NO_NODE;
    }
    int fresh = nav->node_count;
    int node = arena_node_at(nav, trial->body.reached, ARENA_NODE_GATE);
    if (node == fresh) {
        nav->nodes[node].detail = (uint16_t)nav->gate_count;
        nav->gate_exits[nav->gate_count++] = trial->body.state;
    }
    return node;
}

int arena_node_of_trial(arena_nav *nav, const arena_trial *trial) {
    const fw_move_state *state = &trial->body.state;
    if (trial->outcome != ARENA_ARRIVED) {
        return trial->outcome == ARENA_ENTERED_GATE ? node_of_gate(nav, trial) : ARENA_NO_NODE;
    }
    int lift = arena_lift_number(nav, state->ground);
    bool is_cramped = state->ducked && arena_sweep_hull(nav, state->origin, state->origin).start_solid;
    if (is_cramped || (lift >= 0 && !arena_lift_is_down(nav, lift))) {
        return ARENA_NO_NODE;
    }
    int fresh = nav->node_count;
    int node = arena_node_at(nav, state->origin,
                             (trial->is_in_harm ? ARENA_NODE_HARMFUL : 0) | (lift >= 0 ? ARENA_NODE_ON_LIFT : 0) |
                                 (arena_is_swimming(state) ? ARENA_NODE_AFLOAT : 0));
    if (node == fresh && lift >= 0) {
        nav->nodes[node].detail = (uint16_t)lift;
    }
    return node;
}

void arena_try_standing(arena_nav *nav, arena_trial *trial) {
    trial->body.state.velocity = fw_v3(0, 0, 0);
    if (step(nav, trial, fw_v3(0, 0, 0), 0)) {
        trial->outcome = arena_has_footing(&trial->body.state) ? ARENA_ARRIVED : ARENA_PERISHED;
    }
}
