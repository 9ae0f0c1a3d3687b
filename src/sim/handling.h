// What a player and a prop do to each other. The server applies it to rigid bodies, and a client to its guess at them.
#pragma once

#include "base/turn.h"
#include "entity/handling.h"
#include "flywheel/player.h"
#include "sim/course.h"
#include "sim/space.h"

#define FW_UNITS_PER_METRE 39.37f

enum {
    FW_ENGULFING_LIMIT = 16
};

// The props that a player passes through: the one in their hands, and those that they are too deep in to be freed from.
typedef struct fw_passed_props {
    fw_entity held;
    uint32_t count;
    fw_entity engulfing[FW_ENGULFING_LIMIT];
} fw_passed_props;

// A player asking to go where a prop is.
typedef struct fw_lean {
    fw_entity prop; // None if they are not
    fw_vec3 way;    // Level, and of length 1
    fw_vec3 normal; // Of the face that they met
    float speed;    // That they would give it, over that of their floor
    fw_vec3 floor_velocity;
    float force; // In kg u/s^2
} fw_lean;

typedef enum fw_release {
    FW_RELEASE_NONE,
    FW_RELEASE_DROP,
    FW_RELEASE_THROW,
} fw_release;

// A prop as steering sees it.
typedef struct fw_prop_motion {
    fw_vec3 middle, velocity, spin;
    fw_turn turn;
    float mass;
    fw_bounds shape;
} fw_prop_motion;

// Where the middle of those bounds is at a pose.
fw_vec3 fw_middle_at(fw_bounds shape, fw_pose pose);

// footing.c
// For fw_trace_filter, with an fw_passed_props.
bool fw_passes_prop(const fw_body *body, const void *passed);
// Shifts a player out of the props that have come into their hull, or failing that lists those.
fw_passed_props fw_get_clear_of_props(const fw_space *space, fw_player *player, fw_course *course);
// After the move, with the command and the parameters that it had.
fw_lean fw_find_lean(const fw_space *space, const fw_trace_filter *filter, const fw_player_move *move);
// What a lean adds in a tick to the velocity of a prop.
fw_vec3 fw_lean_gain(const fw_lean *lean, fw_vec3 velocity, float mass, float dt);
// After the props have stepped: a rider goes with their floor, and a pusher keeps pace. `rides` is false if that floor
// is no free prop.
void fw_follow_props(const fw_space *space, fw_player *player, fw_course *course, const fw_lean *lean, bool rides);

// grip.c
// Takes the attack button out of the command of a player who holds a prop or has just thrown one.
fw_release fw_read_hands(const fw_player *player, fw_handling *handling, fw_user_command *command);
fw_grip fw_take_grip(const fw_player *player, fw_bounds shape, fw_angles angles);
// Changes its velocity and spin by no more than the holder's strength, for a tick in which it will also fall by
// `gravity`. Gives how far it is from where it belongs.
float fw_steer_held(const fw_space *space, const fw_player *player, const fw_grip *grip, float gravity,
                    fw_prop_motion *prop);
// The velocity that it leaves the hands with.
fw_vec3 fw_release_velocity(const fw_space *space, const fw_player *player, fw_release how, fw_vec3 velocity,
                            float mass);
