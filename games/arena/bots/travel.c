// Following a route link by link, and learning which links do not work.
#include "bot.h"

#define NEAR 20.0f
#define EXACTLY 7.0f
#define LIFT_WAIT 4.0f
#define THROWN_SPEED 160.0f
#define BLOCKED_SECONDS 0.25f

enum {
    LANDING_WORK = 500 // Imagined commands in a tick, past which it tries no steering
};

static arena_node *node_ahead(const arena_field *field, const arena_travel *travel, int steps) {
    int place = travel->next + steps;
    return &field->nav->nodes[place >= 0 && place < travel->route.count ? travel->route.nodes[place] : ARENA_NO_NODE];
}

// The link into the node so many steps ahead, or NULL.
static arena_link *link_ahead(const arena_field *field, const arena_travel *travel, int steps) {
    int place = travel->next + steps;
    return place > 0 && place < travel->route.count
               ? arena_link_between(field->nav, travel->route.nodes[place - 1], travel->route.nodes[place])
               : NULL;
}

static bool walks_on(const arena_field *field, const arena_travel *travel, int steps) {
    const arena_link *link = link_ahead(field, travel, steps);
    return link && link->kind == ARENA_WALK;
}

static void begin_link(arena_field *field, arena_travel *travel) {
    const arena_link *link = link_ahead(field, travel, 0);
    travel->link = link ? *link : (arena_link){.cost = 100, .kind = ARENA_WALK};
    travel->has_left_ground = false;
    travel->shortcut = -1;
    float seconds = 0.9f + 1.5f * (float)travel->link.cost / ARENA_COST_OF_SECOND;
    bool needs_lift = travel->link.kind == ARENA_RIDE || (node_ahead(field, travel, 0)->flags & ARENA_NODE_ON_LIFT);
    travel->deadline = arena_after(field, seconds + (needs_lift ? LIFT_WAIT / 2 : 0));
}

static void finish_link(arena_field *field, arena_travel *travel) {
    arena_link *link = link_ahead(field, travel, 0);
    if (link) {
        link->failures /= 2;
    }
    travel->next++;
    begin_link(field, travel);
}

void arena_drop_route(arena_bot *bot) {
    bot->travel.route.count = bot->travel.next = 0;
    bot->travel.is_dodging = false;
}

void arena_blame_link(arena_field *field, arena_bot *bot) {
    arena_link *link = link_ahead(field, &bot->travel, 0);
    if (arena_has_route(bot) && !link && !bot->travel.is_dodging && bot->travel.link.kind == ARENA_WALK) {
        // It could not even get to the start, and would only plan the same again from here.
        bot->retry_tick = bot->plan_tick = arena_after(field, 0.8f);
    }
    if (link && link->failures < UINT8_MAX - 2 && arena_since(field, bot->fight.hurt_tick) > 1) {
        link->failures = (uint8_t)(link->failures + (link->kind == ARENA_WALK ? 1 : 2));
        if (!arena_link_is_usable(link)) {
            arena_shun_prize(bot);
        }
    }
    arena_drop_route(bot);
}

bool arena_is_free_to_turn(const arena_bot *bot) {
    return arena_has_footing(&bot->player->move) && (!arena_has_route(bot) || bot->travel.link.kind == ARENA_WALK);
}

int arena_locate(arena_field *field, const arena_bot *bot) {
    const fw_move_state *state = &bot->player->move;
    int lift = arena_lift_number(field->nav, state->ground);
    if (lift >= 0 && !arena_lift_is_down(field->nav, lift)) {
        return ARENA_NO_NODE; // The graph has the lift at the bottom
    }
    arena_trial here = arena_begin_trial(field->nav, state->origin, ARENA_NO_HEADING);
    here.body.state = *state;
    here.began_in_harm = true;
    arena_try_standing(field->nav, &here);
    int node = here.outcome == ARENA_ARRIVED ? arena_node_of_trial(field->nav, &here) : ARENA_NO_NODE;
    return node != ARENA_NO_NODE ? node : arena_node_near(field->nav, state->origin);
}

void arena_set_out(arena_field *field, arena_bot *bot) {
    bot->travel.next = 0;
    bot->travel.is_dodging = false;
    begin_link(field, &bot->travel);
}

// Thrown by a blast or a pad that it did not mean to touch, it looks for a landing that it will survive.
static void find_landing(arena_field *field, arena_bot *bot) {
    arena_travel *travel = &bot->travel;
    arena_drop_route(bot);
    static const uint8_t headings[] = {ARENA_NO_HEADING, 0, 4, 2, 6};
    for (int i = 0; i < ARENA_COUNT(headings) && (i == 0 || field->nav->work < LANDING_WORK); i++) {
        arena_trial flight = arena_begin_trial(field->nav, bot->player->move.origin, headings[i]);
        flight.body.state = bot->player->move;
        flight.is_leaving_gate = true;
        arena_try_flight(field->nav, &flight);
        int node = flight.outcome == ARENA_ARRIVED ? arena_node_near(field->nav, flight.body.reached) : ARENA_NO_NODE;
        if (node != ARENA_NO_NODE) {
            travel->route.nodes[travel->route.count++] = (uint16_t)node;
            travel->link = (arena_link){.kind = ARENA_FLIGHT, .heading = headings[i]};
            travel->deadline = arena_after(field, flight.seconds + 0.5f);
            return;
        }
    }
}

void arena_check_course(arena_field *field, arena_bot *bot) {
    arena_travel *travel = &bot->travel;
    const fw_move_state *state = &bot->player->move;
    bool jumped =
        (bot->player->command.buttons & FW_BUTTON_JUMP) && state->velocity.z < bot->player->params.jump_speed + 1;
    bool was_thrown = !jumped && fw_distance(state->velocity, travel->last_velocity) > THROWN_SPEED &&
                      fw_length(state->velocity) > fw_length(travel->last_velocity) / 2;
    bool was_moved = fw_distance(state->origin, travel->last_origin) > 2 * ARENA_CELL;
    travel->last_origin = state->origin;
    travel->last_velocity = state->velocity;
    if (arena_has_route(bot) && travel->link.kind == ARENA_FLIGHT) {
        return;
    }
    if (was_moved) {
        arena_blame_link(field, bot);
    } else if (was_thrown && !arena_has_footing(state) && state->mode == FW_MOVE_WALK && state->water_level == 0) {
        find_landing(field, bot);
    }
}

void arena_watch_for_gate(arena_field *field, arena_bot *bot, const fw_user_command *command) {
    arena_travel *travel = &bot->travel;
    int steps = node_ahead(field, travel, 0)->flags & ARENA_NODE_GATE ? 0 : 1;
    const arena_node *gate = node_ahead(field, travel, steps);
    if (!(gate->flags & ARENA_NODE_GATE) || fw_distance(gate->feet, bot->player->move.origin) > 3 * ARENA_CELL) {
        return;
    }
    fw_rehearsal body = {bot->entity, .state = bot->player->move};
    fw_rehearse(field->world, &body, command, field->dt);
    for (int i = 0; i <= steps && (body.launched || body.teleported); i++) {
        finish_link(field, travel);
    }
}

static bool has_clear_run(const arena_field *field, const arena_bot *bot, fw_vec3 goal) {
    float step = bot->player->params.step_size;
    return arena_sweep_hull(field->nav, arena_raised(bot->player->move.origin, step), arena_raised(goal, step))
               .fraction == 1;
}

static bool has_arrived(const arena_field *field, const arena_bot *bot) {
    const arena_travel *travel = &bot->travel;
    const fw_move_state *state = &bot->player->move;
    const arena_node *node = node_ahead(field, travel, 0);
    float distance = arena_flat_distance(node->feet, state->origin);
    float height = fabsf(node->feet.z - state->origin.z);
    if (travel->link.kind == ARENA_RIDE) {
        return state->origin.z > node->feet.z - 8;
    }
    if ((node->flags & ARENA_NODE_GATE) || height > 44 ||
        (travel->link.kind != ARENA_WALK && (!arena_has_footing(state) || (height > 24 && !state->water_level)))) {
        return false;
    }
    if (!walks_on(field, travel, 1)) {
        return distance < (travel->next + 1 < travel->route.count ? 12 : NEAR);
    }
    // Being past it will do, where there is room.
    fw_vec3 after = node_ahead(field, travel, 1)->feet;
    float room = node->flags & ARENA_NODE_OPEN     ? 1.5f * ARENA_CELL
                 : travel->link.kind == ARENA_WALK ? NEAR
                                                   : ARENA_CELL;
    bool is_past = arena_flat_distance(after, state->origin) < arena_flat_distance(after, node->feet);
    return distance < EXACTLY ||
           (((distance < room && is_past) || distance < (node->flags & ARENA_NODE_OPEN ? NEAR : 12)) &&
            has_clear_run(field, bot, after));
}

static bool has_strayed(const arena_field *field, const arena_bot *bot) {
    const arena_travel *travel = &bot->travel;
    const fw_move_state *state = &bot->player->move;
    fw_vec3 goal = node_ahead(field, travel, 0)->feet;
    if (fw_entity_is_none(state->ground) || travel->link.kind == ARENA_RIDE || travel->link.kind == ARENA_CLIMB) {
        return false;
    }
    if (travel->link.kind == ARENA_WALK) {
        fw_vec3 start = travel->next > 0 ? node_ahead(field, travel, -1)->feet : goal;
        return fw_min(goal.z, start.z) > state->origin.z + 64 && !state->water_level;
    }
    return travel->has_left_ground && travel->link.kind != ARENA_DROP &&
           (fabsf(goal.z - state->origin.z) > 48 || arena_flat_distance(goal, state->origin) > 3 * ARENA_CELL);
}

// Leaning against the drift, so that it takes a corner instead of sliding off it.
static fw_vec3 run_wish(const fw_player *player, fw_vec3 goal, float speed) {
    fw_vec3 way = fw_sub(goal, player->move.origin);
    way = fw_normalize(arena_is_swimming(&player->move) ? way : arena_flat(way));
    fw_vec3 velocity = arena_flat(player->move.velocity);
    fw_vec3 drift = fw_add_scaled(velocity, way, -fw_dot(velocity, way));
    return fw_scale(fw_normalize(fw_add_scaled(fw_scale(way, speed), drift, -1.5f)), speed);
}

static bool should_jump(const arena_field *field, const arena_bot *bot, fw_vec3 goal) {
    const fw_move_state *state = &bot->player->move;
    float step = bot->player->params.step_size;
    fw_vec3 way = fw_normalize(arena_flat(fw_sub(goal, state->origin)));
    fw_vec3 start = arena_raised(state->origin, step);
    if (bot->travel.link.kind == ARENA_HOP) {
        return arena_sweep_hull(field->nav, start, fw_add_scaled(start, way, 28)).fraction < 1;
    }
    fw_vec3 soon = fw_add_scaled(fw_add_scaled(state->origin, state->velocity, field->dt * 1.5f), way, 2);
    fw_trace floor = arena_sweep_hull(field->nav, arena_raised(soon, step), arena_raised(soon, -step));
    return floor.fraction == 1 || (!floor.start_solid && floor.normal.z < bot->player->params.floor_normal) ||
           (fw_contents_at(field->world, arena_raised(floor.end, 1)) & (FW_CONTENTS_LAVA | FW_CONTENTS_SLIME)) ||
           arena_flat_distance(state->origin, node_ahead(field, &bot->travel, -1)->feet) > 1.3f * ARENA_CELL;
}

static void fly(const arena_bot *bot, fw_vec3 goal, arena_stride *stride) {
    const fw_move_state *state = &bot->player->move;
    const arena_link *link = &bot->travel.link;
    float coasts_above = link->heading == ARENA_NO_HEADING ? 0 : ARENA_STEERING_CLIMB;
    if (link->kind != ARENA_FLIGHT || state->velocity.z < coasts_above) {
        stride->wish = arena_landing_wish(state, &bot->player->params, goal);
    }
    bool falls_short = link->kind == ARENA_LEAP && state->origin.z < goal.z + 8 && state->velocity.z < 0;
    stride->buttons = link->kind == ARENA_HOP || falls_short ? FW_BUTTON_DUCK : 0;
}

// By another player, a door or a kerb.
static void get_past(arena_field *field, arena_bot *bot, arena_stride *stride) {
    const fw_move_state *state = &bot->player->move;
    if (fw_length(state->velocity) > 60) {
        bot->travel.slow_since = field->now;
    }
    float seconds = arena_since(field, bot->travel.slow_since);
    if (seconds < BLOCKED_SECONDS / 2) {
        return;
    }
    stride->buttons |= field->now % 8 == 0 ? FW_BUTTON_USE : 0;
    if (!(node_ahead(field, &bot->travel, 0)->flags & ARENA_NODE_BRINK)) {
        float side = seconds < 2 * BLOCKED_SECONDS ? 1.5f : -1.5f;
        stride->wish = fw_add_scaled(stride->wish, fw_v3(stride->wish.y, -stride->wish.x, 0), side);
    }
    stride->buttons |= seconds > BLOCKED_SECONDS && field->now % 2 == 0 ? FW_BUTTON_JUMP : 0;
}

static int find_shortcut(const arena_field *field, const arena_bot *bot) {
    const arena_travel *travel = &bot->travel;
    int steps = 0;
    while (steps < 2 && travel->link.kind == ARENA_WALK &&
           (node_ahead(field, travel, steps)->flags & ARENA_NODE_OPEN) && walks_on(field, travel, steps + 1)) {
        steps++;
    }
    return steps > 0 && has_clear_run(field, bot, node_ahead(field, travel, steps)->feet) ? steps : 0;
}

// Whoever waits under a lift keeps it from coming down.
static void stand_clear(const arena_field *field, const arena_bot *bot, int lift, arena_stride *stride) {
    const fw_player *player = bot->player;
    fw_bounds shaft = fw_world_bounds(field->world, field->nav->lifts[lift].entity);
    fw_vec3 middle = fw_bounds_center(shaft);
    fw_vec3 place = fw_v3(player->move.origin.x, player->move.origin.y, middle.z);
    if (!fw_bounds_overlap(fw_bounds_expand(shaft, player->params.hull.width / 2 + 8), (fw_bounds){place, place})) {
        return;
    }
    int steps = -1;
    while (node_ahead(field, &bot->travel, steps)->flags & ARENA_NODE_ON_LIFT) {
        steps--;
    }
    fw_vec3 exit = bot->travel.next + steps >= 0 ? node_ahead(field, &bot->travel, steps)->feet : place;
    stride->wish = run_wish(player, fw_add_scaled(exit, fw_normalize(arena_flat(fw_sub(exit, middle))), NEAR),
                            player->params.max_speed);
}

static void run(arena_field *field, arena_bot *bot, arena_stride *stride) {
    arena_travel *travel = &bot->travel;
    const fw_player *player = bot->player;
    const arena_node *node = node_ahead(field, travel, 0);
    if (travel->shortcut < 0) {
        travel->shortcut = find_shortcut(field, bot);
    }
    fw_vec3 goal = node_ahead(field, travel, travel->shortcut)->feet;
    float distance = arena_flat_distance(goal, player->move.origin);
    bool is_aboard = arena_lift_number(field->nav, player->move.ground) >= 0;
    bool needs_lift = node->flags & (ARENA_NODE_ON_LIFT | ARENA_NODE_LIFT_TOP);
    if (needs_lift && !is_aboard && !arena_lift_is_down(field->nav, node->detail)) {
        stand_clear(field, bot, node->detail, stride);
        return;
    }
    if (travel->link.kind == ARENA_RIDE) {
        stride->wish = run_wish(player, goal, fw_min(player->params.max_speed, 6 * distance));
        stride->buttons = field->now % 32 == 0 && arena_lift_is_down(field->nav, node->detail) ? FW_BUTTON_USE : 0;
        travel->deadline += is_aboard && fw_common_of(field->world, player->move.ground)->moving;
        return;
    }
    // Right above or below its goal, or at the rim of a gate, it goes on as the survey did.
    bool goes_beyond =
        travel->link.kind == ARENA_DROP || travel->link.kind == ARENA_HOP || (node->flags & ARENA_NODE_GATE);
    if (goes_beyond && distance < NEAR && travel->link.heading != ARENA_NO_HEADING) {
        goal = fw_add_scaled(goal, arena_heading(travel->link.heading), NEAR);
    }
    bool is_careful = (node->flags & ARENA_NODE_BRINK) && travel->link.kind == ARENA_WALK;
    stride->wish = run_wish(player, goal, player->params.max_speed * (is_careful ? 0.8f : 1));
    if ((travel->link.kind == ARENA_HOP || travel->link.kind == ARENA_LEAP) && !travel->has_left_ground) {
        bool may_jump = !(player->command.buttons & FW_BUTTON_JUMP);
        stride->buttons = may_jump && should_jump(field, bot, goal) ? FW_BUTTON_JUMP : 0;
    }
    get_past(field, bot, stride);
}

// A ladder goes by the view, so it first takes the place and the heading that the survey had.
static void climb(arena_field *field, arena_bot *bot, arena_stride *stride) {
    const fw_player *player = bot->player;
    fw_vec3 way = arena_heading(bot->travel.link.heading);
    fw_vec3 facing = fw_angles_to_axes((fw_angles){.yaw = player->view_angles.yaw}).forward;
    fw_vec3 back = arena_flat(fw_sub(node_ahead(field, &bot->travel, -1)->feet, player->move.origin));
    stride->gaze = way;
    stride->must_face = true;
    if (fw_dot(facing, way) > 0.98f) {
        stride->wish = fw_scale(facing, player->params.max_speed);
    } else if (player->move.mode != FW_MOVE_LADDER) {
        stride->wish = fw_scale(back, 8);
    }
    stride->wish.z = player->move.water_level == 3 ? player->params.max_speed : 0;
}

arena_stride arena_follow_route(arena_field *field, arena_bot *bot) {
    arena_travel *travel = &bot->travel;
    const fw_move_state *state = &bot->player->move;
    arena_stride stride = {0};
    while (arena_has_route(bot) && has_arrived(field, bot)) {
        finish_link(field, travel);
    }
    if (arena_has_route(bot) && (field->now > travel->deadline || has_strayed(field, bot))) {
        bool landed_early = travel->link.kind == ARENA_FLIGHT && travel->has_left_ground &&
                            fabsf(node_ahead(field, travel, 0)->feet.z - state->origin.z) < 8;
        if (landed_early) {
            arena_drop_route(bot);
        } else {
            arena_blame_link(field, bot);
        }
    }
    if (!arena_has_route(bot)) {
        return stride;
    }
    fw_vec3 goal = node_ahead(field, travel, 0)->feet;
    int gaze_steps = travel->route.count - 1 - travel->next;
    stride.gaze = arena_flat(fw_sub(node_ahead(field, travel, gaze_steps < 3 ? gaze_steps : 3)->feet, state->origin));
    if (travel->link.kind == ARENA_CLIMB && state->origin.z < goal.z + (arena_has_footing(state) ? -8.0f : 64.0f)) {
        climb(field, bot, &stride);
    } else if (state->mode == FW_MOVE_LADDER) {
        stride.buttons = FW_BUTTON_JUMP;
    } else if (arena_has_footing(state)) {
        run(field, bot, &stride);
    } else {
        travel->has_left_ground = true;
        fly(bot, goal, &stride);
    }
    return stride;
}
