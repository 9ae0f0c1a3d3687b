// Finding the links of each node, which makes more nodes, in the order they were made.
#include "nav.h"

enum {
    TRIALS_A_SECOND = 25600, // Imagined commands
    FORGIVING_PERIOD = 4,    // Ticks
};

#define LIFT_PATIENCE 30.0f
#define DIVE 96.0f
// Of the top speed: a real run-up is seldom perfect.
#define LEAP_SPEED 0.88f

static const float surcharges[] = {
    [ARENA_DROP] = 30, [ARENA_HOP] = 90, [ARENA_LEAP] = 160, [ARENA_CLIMB] = 60, [ARENA_RIDE] = 100, [ARENA_FLIGHT] = 0,
};

static int link_trial(arena_nav *nav, int from, const arena_trial *trial, arena_link_kind kind) {
    int to = arena_node_of_trial(nav, trial);
    if (to == ARENA_NO_NODE || to == from) {
        return ARENA_NO_NODE;
    }
    float cost = kind == ARENA_WALK ? fw_distance(nav->nodes[from].feet, nav->nodes[to].feet)
                                    : trial->seconds * ARENA_COST_OF_SECOND + surcharges[kind] + 30 * trial->damage;
    // A walk that scraped along something is more likely to catch on it.
    cost += kind == ARENA_WALK ? fw_max(trial->seconds - 0.26f, 0) * ARENA_COST_OF_SECOND : 0;
    cost += kind == ARENA_FLIGHT && trial->heading != ARENA_NO_HEADING ? 200 : 0;
    arena_add_link(
        nav, from,
        (arena_link){(uint16_t)to, (uint16_t)fw_min(cost, 60000), (uint8_t)kind, .heading = (uint8_t)trial->heading});
    return to;
}

static arena_trial trial_from(arena_nav *nav, int from, fw_vec3 feet, int heading) {
    arena_trial trial = arena_begin_trial(nav, feet, heading);
    trial.began_in_harm = nav->nodes[from].flags & ARENA_NODE_HARMFUL;
    if (nav->nodes[from].flags & ARENA_NODE_AFLOAT) {
        trial.body.state.ground = FW_NO_ENTITY;
        trial.body.state.water_level = 3;
    }
    return trial;
}

// Level ground that was walked one way can be walked back, which halves the work.
static bool mirror_walk(arena_nav *nav, int from, fw_vec3 goal, int heading) {
    const arena_node *node = &nav->nodes[from];
    for (int i = arena_first_in_cell(nav, goal); i != ARENA_NO_NODE; i = nav->nodes[i].next_in_bucket) {
        const arena_node *other = &nav->nodes[i];
        const arena_link *back = fw_distance(other->feet, goal) < 4 ? arena_link_between(nav, i, from) : NULL;
        if (back && back->kind == ARENA_WALK && !(other->flags & (ARENA_NODE_HARMFUL | ARENA_NODE_LIFT_TOP)) &&
            fw_distance(arena_next_cell(node->feet, ARENA_NO_HEADING), node->feet) < 4) {
            arena_add_link(nav, from, (arena_link){(uint16_t)i, back->cost, ARENA_WALK, .heading = (uint8_t)heading});
            return true;
        }
    }
    return false;
}

static void try_leaps(arena_nav *nav, int from, const arena_trial *walk) {
    float speed = nav->model->params.max_speed * LEAP_SPEED;
    float to_beat = walk->outcome == ARENA_PERISHED ? -INFINITY : walk->body.reached.z + 32;
    arena_trial leap = trial_from(nav, from, walk->last_footing, walk->heading);
    arena_try_jump(nav, &leap, speed, FW_BUTTON_JUMP);
    if (leap.body.reached.z > to_beat || leap.outcome == ARENA_ENTERED_GATE) {
        link_trial(nav, from, &leap, ARENA_LEAP);
    }
}

static void try_hop(arena_nav *nav, int from, const arena_trial *walk) {
    const fw_move_params *params = &nav->model->params;
    fw_vec3 feet = walk->body.state.origin;
    // Most obstacles are walls, which one trace shows.
    float rise = params->jump_speed * params->jump_speed / (2 * fw_max(params->gravity, 1));
    fw_vec3 top = arena_raised(feet, rise + (params->hull.height - params->hull.ducked_height) + 8);
    fw_sweep over = {top, fw_add_scaled(top, arena_heading(walk->heading), params->hull.width),
                     .mask = FW_CONTENTS_SOLID | FW_CONTENTS_PLAYER_CLIP};
    if (fw_trace_sweep(nav->world, &over, FW_NO_ENTITY).fraction < 1) {
        return;
    }
    arena_trial hop = trial_from(nav, from, feet, walk->heading);
    arena_try_jump(nav, &hop, params->max_speed / 3, FW_BUTTON_JUMP | FW_BUTTON_DUCK);
    if (hop.body.reached.z > feet.z + params->step_size || hop.outcome == ARENA_ENTERED_GATE) {
        link_trial(nav, from, &hop, ARENA_HOP);
    }
}

// True if the way is plain walking.
static bool survey_heading(arena_nav *nav, int from, int heading) {
    arena_node *node = &nav->nodes[from];
    fw_vec3 goal = arena_next_cell(node->feet, heading);
    if (mirror_walk(nav, from, goal, heading)) {
        return true;
    }
    arena_trial walk = trial_from(nav, from, node->feet, heading);
    arena_try_walk(nav, &walk, goal);
    if (walk.climbed && fw_dot(walk.body.state.wall_normal, arena_heading(heading)) > -0.9f) {
        return false; // At a slant, it may slip off the side
    }
    link_trial(nav, from, &walk, walk.climbed ? ARENA_CLIMB : walk.fell ? ARENA_DROP : ARENA_WALK);
    bool perished = walk.outcome == ARENA_PERISHED && !walk.climbed;
    bool is_short = arena_flat_distance(walk.body.reached, goal) > 8;
    node->flags |= perished ? ARENA_NODE_BRINK : 0;
    if (walk.climbed || (node->flags & ARENA_NODE_AFLOAT)) {
        return !walk.climbed && !is_short;
    }
    if (walk.fell || perished) {
        try_leaps(nav, from, &walk);
    } else if (is_short && walk.outcome == ARENA_ARRIVED) {
        try_hop(nav, from, &walk);
    }
    return walk.outcome == ARENA_ARRIVED && !walk.fell && !is_short;
}

static void survey_depths(arena_nav *nav, int from) {
    for (int side = -1; side <= 1; side += 2) {
        fw_vec3 feet = nav->nodes[from].feet;
        fw_vec3 goal = arena_raised(feet, DIVE * (float)side);
        // Up, it ends with the waist just under the surface, from where a bank can be climbed.
        float waist = nav->model->params.hull.height / 2 + 4;
        while (goal.z > feet.z && !(fw_contents_at(nav->world, arena_raised(goal, waist)) & FW_MASK_LIQUID)) {
            goal.z -= 8;
        }
        arena_trial swim = trial_from(nav, from, feet, ARENA_NO_HEADING);
        arena_try_walk(nav, &swim, goal);
        link_trial(nav, from, &swim, ARENA_WALK);
    }
}

static void survey_gate(arena_nav *nav, int from) {
    const fw_move_state *exit = &nav->gate_exits[nav->nodes[from].detail];
    for (int heading = ARENA_NO_HEADING; heading >= 0; heading--) {
        arena_trial flight = arena_begin_trial(nav, exit->origin, heading);
        flight.body.state = *exit;
        flight.is_leaving_gate = true;
        arena_try_flight(nav, &flight);
        bool fell_back = flight.outcome == ARENA_ENTERED_GATE &&
                         fw_distance(flight.body.reached, nav->nodes[from].feet) < 3 * ARENA_CELL;
        if (!fell_back) {
            link_trial(nav, from, &flight, ARENA_FLIGHT);
        }
        if (flight.seconds < 0.5f && flight.outcome == ARENA_ARRIVED) {
            return; // Too short to steer
        }
    }
}

static void link_ride(arena_nav *nav, int from) {
    const arena_node *node = &nav->nodes[from];
    const arena_lift *lift = &nav->lifts[node->detail];
    fw_vec3 middle = fw_bounds_center(fw_world_bounds(nav->world, lift->entity));
    middle.z = node->feet.z;
    fw_vec3 top = arena_raised(middle, lift->travel);
    if (arena_sweep_hull(nav, arena_raised(middle, 8), arena_raised(top, 1)).fraction < 1) {
        return;
    }
    int to = arena_node_at(nav, top, ARENA_NODE_LIFT_TOP);
    if (to != ARENA_NO_NODE) {
        nav->nodes[to].detail = node->detail;
        float cost = surcharges[ARENA_RIDE] + 2 * lift->travel + arena_flat_distance(node->feet, middle);
        arena_add_link(nav, from, (arena_link){(uint16_t)to, (uint16_t)fw_min(cost, 60000), .kind = ARENA_RIDE});
    }
}

// The lift is down meanwhile, so the walk across it is a trace, and the trial starts at its rim.
static void survey_lift_top(arena_nav *nav, int from) {
    fw_vec3 feet = nav->nodes[from].feet;
    fw_bounds box = fw_world_bounds(nav->world, nav->lifts[nav->nodes[from].detail].entity);
    fw_vec3 start = arena_raised(feet, nav->model->params.step_size);
    for (int heading = 0; heading < ARENA_HEADINGS; heading++) {
        fw_vec3 way = arena_heading(heading);
        fw_vec3 rim =
            fw_v3(start.x + way.x * (box.max.x - feet.x + 16), start.y + way.y * (box.max.y - feet.y + 16), start.z);
        if (arena_sweep_hull(nav, start, rim).fraction == 1) {
            arena_trial off = arena_begin_trial(nav, rim, heading);
            arena_try_jump(nav, &off, nav->model->params.max_speed / 2, 0);
            if (off.body.reached.z > feet.z - 64) {
                link_trial(nav, from, &off, ARENA_WALK);
            }
        }
    }
}

static void survey_node(arena_nav *nav, int from) {
    arena_node *node = &nav->nodes[from];
    node->flags |= ARENA_NODE_SURVEYED;
    if (node->flags & (ARENA_NODE_GATE | ARENA_NODE_LIFT_TOP)) {
        (node->flags & ARENA_NODE_GATE ? survey_gate : survey_lift_top)(nav, from);
        return;
    }
    if (node->flags & ARENA_NODE_ON_LIFT) {
        link_ride(nav, from);
    }
    bool is_open = true;
    for (int heading = 0; heading < ARENA_HEADINGS; heading++) {
        is_open &= survey_heading(nav, from, heading);
    }
    if (node->flags & ARENA_NODE_AFLOAT) {
        survey_depths(nav, from);
    }
    node->flags |= is_open ? ARENA_NODE_OPEN : 0;
}

static bool is_by_raised_lift(const arena_nav *nav, fw_vec3 feet) {
    for (int i = 0; i < nav->lift_count; i++) {
        if (!arena_lift_is_down(nav, i)) {
            fw_bounds shaft = fw_bounds_expand(fw_world_bounds(nav->world, nav->lifts[i].entity), 2 * ARENA_CELL);
            shaft.min.z -= nav->lifts[i].travel;
            shaft.max.z += nav->lifts[i].travel;
            if (fw_bounds_overlap(shaft, (fw_bounds){feet, feet})) {
                return true;
            }
        }
    }
    return false;
}

// A link may have failed for a passing reason, so each gets another chance in time.
static void forgive(arena_nav *nav, int64_t tick) {
    int64_t turn = tick / FORGIVING_PERIOD % (nav->node_count > 2048 ? nav->node_count : 2048);
    if (tick % FORGIVING_PERIOD == 0 && turn < nav->node_count) {
        arena_node *node = &nav->nodes[turn];
        for (int i = 0; i < node->link_count; i++) {
            node->links[i].failures = (uint8_t)(node->links[i].failures - (node->links[i].failures > 0));
        }
    }
}

void arena_survey(arena_nav *nav) {
    int64_t tick = fw_tick(nav->world);
    int budget = (int)(TRIALS_A_SECOND * fw_tick_interval(nav->world));
    forgive(nav, tick);
    // A node that overran the last tick's budget is paid for out of this one's.
    nav->work = nav->work > budget ? nav->work - budget : 0;
    if (nav->next_to_survey == nav->node_count && nav->first_postponed != ARENA_NO_NODE && tick % 16 == 0) {
        nav->next_to_survey = nav->first_postponed;
        nav->first_postponed = ARENA_NO_NODE;
    }
    for (; nav->next_to_survey < nav->node_count && nav->work < budget; nav->next_to_survey++) {
        const arena_node *node = &nav->nodes[nav->next_to_survey];
        if (node->flags & ARENA_NODE_SURVEYED) {
            continue;
        }
        if ((nav->patience_end == 0 || tick < nav->patience_end) && is_by_raised_lift(nav, node->feet)) {
            nav->first_postponed = nav->first_postponed ? nav->first_postponed : nav->next_to_survey;
            nav->patience_end = nav->patience_end ? nav->patience_end : tick + fw_ticks_in(nav->world, LIFT_PATIENCE);
        } else {
            survey_node(nav, nav->next_to_survey);
        }
    }
}
