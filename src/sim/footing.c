// Standing on props, leaning on them, and getting out of them.
#include "move/motion.h"
#include "sim/handling.h"
#include "sim/mover_step.h"

// Units: how far ahead a lean reaches, and how far sideways a player is shifted out of a prop.
#define LEAN_REACH 1.0f
#define NUDGE 2.0f
// The cosine below which a player only brushes past.
#define LEAST_HEAD_ON 0.3f

fw_vec3 fw_middle_at(fw_bounds shape, fw_pose pose) {
    fw_axes axes = fw_angles_to_axes(pose.angles);
    return fw_add(pose.origin, fw_rotate(&axes, fw_bounds_center(shape)));
}

bool fw_passes_prop(const fw_body *body, const void *passed) {
    const fw_passed_props *props = passed;
    bool passes = fw_entity_equal(body->entity, props->held);
    for (uint32_t i = 0; i < props->count && !passes; i++) {
        passes = fw_entity_equal(body->entity, props->engulfing[i]);
    }
    return passes;
}

static fw_sweep hull_sweep(const fw_player *player, fw_vec3 start, fw_vec3 end) {
    return (fw_sweep){start, end, fw_move_box(&player->move, &player->params),
                      FW_MASK_PLAYER_SOLID & ~(uint32_t)FW_CONTENTS_PLAYER};
}

static fw_trace trace_hull(const fw_space *space, const fw_player *player, const fw_passed_props *passed, fw_vec3 start,
                           fw_vec3 end) {
    fw_sweep sweep = hull_sweep(player, start, end);
    return fw_space_trace(space, &sweep, &(fw_trace_filter){player->entity, true, fw_passes_prop, passed, NULL});
}

static void shift_to(fw_player *player, fw_course *course, fw_vec3 origin) {
    fw_finish_carry(&(fw_carry){.origin = origin}, &player->move, course);
}

typedef struct overlap_search {
    const fw_space *space;
    fw_sweep hull;
    fw_passed_props found;
} overlap_search;

static void note_overlap(const fw_body *body, void *user) {
    overlap_search *search = user;
    fw_passed_props *found = &search->found;
    if (body->is_prop && body->solid == FW_SOLID_BLOCKS && !fw_entity_equal(body->entity, found->held) &&
        found->count < FW_ENGULFING_LIMIT && fw_body_trace(search->space, body, &search->hull).start_solid) {
        found->engulfing[found->count++] = body->entity;
    }
}

fw_passed_props fw_get_clear_of_props(const fw_space *space, fw_player *player, fw_course *course) {
    fw_vec3 origin = player->move.origin;
    fw_passed_props clear = {.held = player->held};
    overlap_search search = {space, hull_sweep(player, origin, origin), clear};
    if (player->move.mode != FW_MOVE_NOCLIP) {
        fw_space_visit(space, &space->solids, &search.hull, note_overlap, &search);
    }
    const fw_vec3 shifts[] = {{0, 0, NUDGE}, {NUDGE, 0, 0},  {-NUDGE, 0, 0},
                              {0, NUDGE, 0}, {0, -NUDGE, 0}, {0, 0, player->params.step_size}};
    for (size_t i = 0; i < FW_COUNT(shifts) && search.found.count > 0; i++) {
        fw_vec3 place = trace_hull(space, player, &search.found, origin, fw_add(origin, shifts[i])).end;
        fw_trace back = trace_hull(space, player, &clear, place, origin);
        if (!back.start_solid) {
            shift_to(player, course, back.end);
            return clear;
        }
    }
    return search.found;
}

fw_lean fw_find_lean(const fw_space *space, const fw_trace_filter *filter, const fw_player_move *move) {
    const fw_move_state *state = move->state;
    fw_axes facing = fw_angles_to_axes((fw_angles){.yaw = move->command.view_angles.yaw});
    fw_vec3 wish = fw_rotate(&facing, fw_v3(move->command.forward, -move->command.side, 0));
    if (state->dead || state->mode != FW_MOVE_WALK || !(fw_length(wish) > 0)) {
        return (fw_lean){0};
    }
    fw_vec3 way = fw_normalize(wish);
    fw_sweep ahead = {state->origin, fw_add_scaled(state->origin, way, LEAN_REACH), fw_move_box(state, &move->params),
                      FW_MASK_PLAYER_SOLID};
    fw_trace trace = fw_space_trace(space, &ahead, filter);
    const fw_body *body = fw_space_body(space, trace.entity);
    float head_on = -fw_dot(way, trace.normal);
    if (!body || !body->is_prop || fw_entity_equal(trace.entity, state->ground) || head_on < LEAST_HEAD_ON ||
        trace.normal.z >= move->params.floor_normal) {
        return (fw_lean){0};
    }
    float speed = fw_min(fw_length(wish), fw_min(move->params.max_speed, move->params.push_speed));
    return (fw_lean){trace.entity,
                     way,
                     trace.normal,
                     speed * head_on,
                     fw_space_surface_velocity(space, state->ground, state->origin),
                     move->params.push_force * FW_UNITS_PER_METRE};
}

fw_vec3 fw_lean_gain(const fw_lean *lean, fw_vec3 velocity, float mass, float dt) {
    float missing = lean->speed - fw_dot(fw_sub(velocity, lean->floor_velocity), lean->way);
    return fw_scale(lean->way, fw_max(fw_min(missing, lean->force / mass * dt), 0));
}

// A hull does not tilt with its floor, so it is set down anew.
static fw_vec3 seat_on(const fw_space *space, const fw_player *player, const fw_body *floor) {
    fw_vec3 origin = player->move.origin, seat = fw_body_carry_point(floor, floor->previous_pose, origin);
    fw_turn before = fw_angles_to_turn(floor->previous_pose.angles);
    float turn = fw_length(fw_turn_between(before, fw_angles_to_turn(floor->pose.angles)));
    float room = 4 * FW_TRACE_STAND_OFF + turn * player->params.hull.width;
    fw_sweep down = hull_sweep(player, fw_raised(seat, room), fw_raised(seat, -room - FW_GROUND_REACH));
    fw_trace trace = fw_body_trace(space, floor, &down);
    return trace.fraction < 1 && !trace.start_solid ? trace.end : seat;
}

static bool is_underfoot(const fw_body *body, const void *user) {
    const fw_player *player = user;
    return fw_entity_equal(body->entity, player->held) || fw_entity_equal(body->entity, player->move.ground) ||
           (body->is_prop && body->bounds.max.z < player->move.origin.z + player->params.step_size);
}

static void ride(const fw_space *space, fw_player *player, fw_course *course, const fw_body *floor) {
    fw_trace_filter filter = {player->entity, true, is_underfoot, player, NULL};
    fw_vec3 origin = player->move.origin, goal = seat_on(space, player, floor);
    for (int attempt = 0; attempt < 3; attempt++) {
        fw_sweep sweep = hull_sweep(player, origin, goal);
        fw_trace trace = fw_space_trace(space, &sweep, &filter);
        origin = trace.end;
        if (trace.fraction == 1 || trace.all_solid) {
            break;
        }
        goal = fw_add(origin, fw_along_plane(fw_sub(goal, origin), trace.normal));
    }
    shift_to(player, course, origin);
}

// Meeting the prop stopped the player dead, and starting from rest each time would be a stutter.
static void keep_pace(const fw_space *space, fw_player *player, const fw_lean *lean) {
    fw_vec3 inward = fw_scale(fw_normalize(fw_flat(lean->normal)), -1);
    fw_vec3 velocity = fw_space_surface_velocity(space, lean->prop, player->move.origin);
    float pace = fw_min(fw_dot(fw_sub(velocity, lean->floor_velocity), inward), lean->speed);
    float missing = pace - fw_dot(player->move.velocity, inward);
    if (missing > 0) {
        player->move.velocity = fw_add_scaled(player->move.velocity, inward, missing);
    }
}

static bool has_just_moved(const fw_space *space, const fw_body *body) {
    return body && body->is_prop && body->moved_tick == space->tick;
}

void fw_follow_props(const fw_space *space, fw_player *player, fw_course *course, const fw_lean *lean, bool rides) {
    const fw_body *floor = fw_space_body(space, player->move.ground);
    if (rides && has_just_moved(space, floor)) {
        ride(space, player, course, floor);
    }
    if (has_just_moved(space, fw_space_body(space, lean->prop)) && !fw_entity_is_none(player->move.ground)) {
        keep_pace(space, player, lean);
    }
    fw_get_clear_of_props(space, player, course);
}
