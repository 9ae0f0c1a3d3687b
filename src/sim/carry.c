#include "sim/carry.h"

enum {
    SHOVE_ROUNDS = 4
};

// A face that is nearer than this to head-on (a sine) crushes a player against a wall rather than sliding them along
// it.
#define LEAST_WEDGE 0.25f

// Where a body's face leaves room for the player.
typedef struct contact {
    fw_vec3 place, normal;
} contact;

typedef struct carrying {
    const fw_space *space;
    const fw_moved_body *group;
    uint32_t count;
    fw_entity player;
    fw_bounds box;
    fw_entity held;
} carrying;

static fw_sweep hull_sweep(const carrying *run, fw_vec3 start, fw_vec3 end) {
    return (fw_sweep){start, end, run->box, FW_MASK_PLAYER_SOLID};
}

// Other players are passed too: they ride the same mover, and each would stand in the next one's way.
static bool moves_along(const fw_body *body, const void *user) {
    const carrying *run = user;
    bool along = body->contents == FW_CONTENTS_PLAYER || fw_entity_equal(body->entity, run->held);
    for (uint32_t i = 0; i < run->count && !along; i++) {
        along = run->group[i].body == body;
    }
    return along;
}

// As near to `goal` as everything but the mover allows, sliding along what it meets.
static fw_vec3 shove(const carrying *run, fw_vec3 origin, fw_vec3 goal) {
    fw_trace_filter filter = {.ignored = run->player, .as_player = true, .passes = moves_along, .user = run};
    for (int attempt = 0; attempt < 3; attempt++) {
        fw_sweep sweep = hull_sweep(run, origin, goal);
        fw_trace trace = fw_space_trace(run->space, &sweep, &filter);
        origin = trace.end;
        if (trace.fraction == 1 || trace.all_solid) {
            break;
        }
        goal = fw_add_scaled(goal, trace.normal, -fw_dot(fw_sub(goal, origin), trace.normal));
    }
    return origin;
}

static bool inside_at(const carrying *run, const fw_body *body, fw_vec3 origin) {
    fw_sweep sweep = hull_sweep(run, origin, origin);
    return fw_body_trace(run->space, body, &sweep).start_solid;
}

// A player who was in a body before it moved (it turned solid there, or passed through) does not hold it up.
static bool began_inside(const carrying *run, const fw_moved_body *moved, fw_vec3 origin) {
    fw_body before = *moved->body;
    before.pose = moved->from;
    before.bounds = fw_bounds_move(before.shape, moved->from.origin);
    return inside_at(run, &before, origin);
}

static bool is_clear(const carrying *run, fw_vec3 origin, fw_vec3 began_at) {
    for (uint32_t i = 0; i < run->count; i++) {
        if (inside_at(run, run->group[i].body, origin) && !began_inside(run, &run->group[i], began_at)) {
            return false;
        }
    }
    return true;
}

// A hull does not turn with the body, so its corners may come this much nearer to a face, or leave it by as much.
static float turning_room(const carrying *run, const fw_moved_body *moved) {
    fw_angles from = moved->from.angles;
    fw_angles to = moved->body->pose.angles;
    float turn = fabsf(fw_wrap_angle(to.pitch - from.pitch)) + fabsf(fw_wrap_angle(to.yaw - from.yaw)) +
                 fabsf(fw_wrap_angle(to.roll - from.roll));
    return FW_TRACE_STAND_OFF * 2 + turn * (float)(FW_PI / 180) * fw_distance(run->box.max, fw_bounds_center(run->box));
}

// Seen from the body, the player came from where it would have been carried to. Sweeping that way finds the contact
// however thin or fast the body is.
static bool find_contact(const carrying *run, const fw_moved_body *moved, fw_vec3 origin, fw_vec3 wanted,
                         contact *hit) {
    fw_vec3 middle = fw_add(origin, fw_bounds_center(run->box));
    fw_vec3 step = fw_sub(fw_body_carry_point(moved->body, moved->from, middle), middle);
    fw_vec3 carried = fw_add(origin, step);
    float room = turning_room(run, moved);
    const fw_vec3 ways[] = {{0, 0, 0},  fw_normalize(step), {0, 0, 1},  {1, 0, 0},
                            {-1, 0, 0}, {0, 1, 0},          {0, -1, 0}, {0, 0, -1}};
    for (size_t i = 0; i < FW_COUNT(ways); i++) {
        fw_sweep sweep = hull_sweep(run, fw_add_scaled(carried, ways[i], room * 1.5f), wanted);
        fw_trace trace = fw_body_trace(run->space, moved->body, &sweep);
        if (!trace.start_solid) {
            // Only the part across the face pushes: a wall that slides along a player does not drag them.
            float depth = fw_dot(fw_sub(trace.end, wanted), trace.normal);
            fw_vec3 straight_out = fw_add_scaled(wanted, trace.normal, depth);
            *hit = (contact){inside_at(run, moved->body, straight_out) ? trace.end : straight_out, trace.normal};
            return trace.fraction < 1 && !fw_vec3_equal(hit->place, wanted);
        }
    }
    return false;
}

// A wall that turns the shove aside leaves the player short of the face, so they go on along the wall until clear of
// it.
static fw_vec3 give_way(const carrying *run, fw_vec3 origin, contact hit) {
    fw_vec3 reached = shove(run, origin, hit.place);
    float missing = fw_dot(fw_sub(hit.place, reached), hit.normal);
    if (missing <= 0) {
        return reached;
    }
    fw_vec3 along = fw_sub(shove(run, reached, fw_add(reached, hit.normal)), reached);
    float gain = fw_dot(along, hit.normal);
    return gain > LEAST_WEDGE * LEAST_WEDGE ? shove(run, reached, fw_add_scaled(reached, along, missing / gain))
                                            : reached;
}

static const fw_moved_body *ridden_body(const carrying *run, fw_entity ground) {
    for (uint32_t i = 0; i < run->count; i++) {
        if (fw_entity_equal(run->group[i].body->entity, ground)) {
            return &run->group[i];
        }
    }
    return NULL;
}

// Where a rider's floor takes it. On a floor that tilts the hull rests on a corner, so it is set down anew.
static fw_vec3 seat_on(const carrying *run, const fw_moved_body *floor, fw_vec3 origin) {
    fw_angles from = floor->from.angles;
    fw_vec3 seat = fw_body_carry_point(floor->body, floor->from, origin);
    if (from.pitch == floor->body->pose.angles.pitch && from.roll == floor->body->pose.angles.roll) {
        return seat;
    }
    fw_vec3 room = {0, 0, turning_room(run, floor) * 1.5f};
    fw_sweep down = hull_sweep(run, fw_add(seat, room), fw_sub(seat, room));
    fw_trace trace = fw_body_trace(run->space, floor->body, &down);
    return trace.fraction < 1 && !trace.start_solid ? trace.end : seat;
}

void fw_carry_player(const fw_space *space, const fw_moved_body *group, uint32_t count, fw_carry *carry) {
    carrying run = {space, group, count, carry->player, carry->box, carry->held};
    fw_vec3 start = carry->origin;
    fw_vec3 origin = start;
    const fw_moved_body *floor = ridden_body(&run, carry->floor);
    if (floor) {
        origin = shove(&run, start, seat_on(&run, floor, start));
    }
    // A shove that slides along a wall may fall short, so it is repeated.
    for (int round = 0; round < SHOVE_ROUNDS; round++) {
        bool passed_through = false;
        for (const fw_moved_body *moved = group; moved < group + count; moved++) {
            contact hit;
            if (find_contact(&run, moved, start, origin, &hit) && !began_inside(&run, moved, start)) {
                origin = give_way(&run, origin, hit);
                carry->pusher = moved->body->entity;
                passed_through |= find_contact(&run, moved, start, origin, &hit) &&
                                  fw_distance(hit.place, origin) > FW_TRACE_STAND_OFF;
            }
        }
        if (!passed_through && is_clear(&run, origin, start)) {
            carry->origin = origin;
            carry->turn += floor ? fw_wrap_angle(floor->body->pose.angles.yaw - floor->from.angles.yaw) : 0;
            return;
        }
    }
    carry->blocked = true;
}
