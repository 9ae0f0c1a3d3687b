// The graph of where a player can go. It is found by trying moves on an imagined player, a little in each tick.
#pragma once

#include <flywheel/ai.h>

#include "shared.h"

enum {
    ARENA_NODE_LIMIT = 49152,
    ARENA_LINK_LIMIT = 16, // From one node
    ARENA_GATE_LIMIT = 2048,
    ARENA_LIFT_LIMIT = 128,
    ARENA_ROUTE_LIMIT = 256,
    ARENA_BUCKETS = 1 << 15,
    ARENA_HEADINGS = 8,
    ARENA_NO_HEADING = ARENA_HEADINGS,
    ARENA_NO_NODE = 0, // Nodes count from 1
};

#define ARENA_CELL 48.0f
// The cost of a link is in units of running.
#define ARENA_COST_OF_SECOND 320.0f

typedef enum arena_link_kind {
    ARENA_WALK, // Or swim
    ARENA_DROP,
    ARENA_HOP,  // Onto a ledge
    ARENA_LEAP, // Over a gap
    ARENA_CLIMB,
    ARENA_RIDE,
    ARENA_FLIGHT, // Out of a gate
} arena_link_kind;

typedef struct arena_link {
    uint16_t to, cost;
    uint8_t kind, heading;
    uint8_t failures;
} arena_link;

enum {
    ARENA_NODE_SURVEYED = 1 << 0,
    ARENA_NODE_OPEN = 1 << 1,     // One can walk from it in every direction
    ARENA_NODE_BRINK = 1 << 2,    // A step from it may be the last
    ARENA_NODE_HARMFUL = 1 << 3,  // Known only so as to get out of it
    ARENA_NODE_AFLOAT = 1 << 4,   // Swimming
    ARENA_NODE_GATE = 1 << 5,     // Inside a jump pad or a teleporter
    ARENA_NODE_ON_LIFT = 1 << 6,  // At the bottom of its travel
    ARENA_NODE_LIFT_TOP = 1 << 7, // It has a floor only while the lift is up
};

typedef struct arena_node {
    fw_vec3 feet;
    uint16_t next_in_bucket;
    uint16_t detail; // The number of its gate or lift
    uint8_t flags, link_count;
    arena_link links[ARENA_LINK_LIMIT];
} arena_node;

typedef enum arena_role {
    ARENA_PLAIN,
    ARENA_PASSABLE, // It opens or moves on
    ARENA_HAZARD,
    ARENA_LIFT,
} arena_role;

typedef struct arena_lift {
    fw_entity entity;
    float bottom, travel; // Of its origin
} arena_lift;

typedef struct arena_visit {
    float cost;
    uint32_t search; // The rest holds only for this one
    uint16_t from;
    bool is_closed;
} arena_visit;

typedef struct arena_lead {
    float estimate;
    int node;
} arena_lead;

typedef struct arena_search {
    uint32_t number;
    int start, goal;
    int detour, closed_count, next_draw; // Any of the nodes that were reached, should the goal not be
    int lead_count;
    arena_lead leads[ARENA_NODE_LIMIT]; // A heap
    arena_visit visits[ARENA_NODE_LIMIT];
} arena_search;

typedef struct arena_nav {
    fw_world *world;
    const fw_player *model; // The bot whose hull and speeds are tried
    int work;               // Imagined commands in this tick

    int node_count, gate_count, lift_count;
    int next_to_survey, first_postponed;
    int64_t patience_end; // Until when the survey waits for lifts to come down
    uint16_t buckets[ARENA_BUCKETS];
    uint8_t roles[FW_ENTITY_LIMIT];
    arena_lift lifts[ARENA_LIFT_LIMIT];
    fw_move_state gate_exits[ARENA_GATE_LIMIT];
    // From the search's leads on, an item holds nothing until it is first used.
    arena_search search;
    arena_node nodes[ARENA_NODE_LIMIT];
} arena_nav;

static inline fw_vec3 arena_flat(fw_vec3 v) {
    return fw_v3(v.x, v.y, 0);
}
static inline fw_vec3 arena_raised(fw_vec3 v, float height) {
    return fw_v3(v.x, v.y, v.z + height);
}
static inline float arena_flat_distance(fw_vec3 a, fw_vec3 b) {
    return fw_length(arena_flat(fw_sub(a, b)));
}
static inline bool arena_is_swimming(const fw_move_state *state) {
    return state->water_level >= 2;
}
static inline bool arena_has_footing(const fw_move_state *state) {
    return !fw_entity_is_none(state->ground) || arena_is_swimming(state);
}

// graph.c
// NULL without memory. Release it with free().
arena_nav *arena_nav_create(fw_world *world);
// A unit vector, or zero for ARENA_NO_HEADING.
fw_vec3 arena_heading(int heading);
// The middle of the next cell that way.
fw_vec3 arena_next_cell(fw_vec3 feet, int heading);
// The start of a chain, through `next_in_bucket`, that has every node of this cell among others.
int arena_first_in_cell(const arena_nav *nav, fw_vec3 feet);
// The standing hull against all but players.
fw_trace arena_sweep_hull(const arena_nav *nav, fw_vec3 from, fw_vec3 to);
// The node of this cell that is within a straight walk, if need be a new one. None once the graph is full.
int arena_node_at(arena_nav *nav, fw_vec3 feet, int flags);
// The nearest of this cell and those around, walls or not.
int arena_node_near(const arena_nav *nav, fw_vec3 feet);
arena_link *arena_link_between(arena_nav *nav, int from, int to);
void arena_add_link(arena_nav *nav, int from, arena_link link);

// fixtures.c: what the map's entities mean to someone who wants to get past.
void arena_note_fixtures(arena_nav *nav);
bool arena_is_passable(fw_entity solid, void *nav);
// -1 if it is none.
int arena_lift_number(const arena_nav *nav, fw_entity entity);
bool arena_lift_is_down(const arena_nav *nav, int lift);

// trials.c
typedef enum arena_outcome {
    ARENA_UNDER_WAY,
    ARENA_ARRIVED,
    ARENA_ENTERED_GATE,
    ARENA_PERISHED,
} arena_outcome;

typedef struct arena_trial {
    fw_rehearsal body;
    arena_outcome outcome;
    int heading;
    float seconds, damage;
    bool began_in_harm, is_in_harm, is_leaving_gate;
    bool fell, climbed;
    fw_vec3 last_footing;
} arena_trial;

arena_trial arena_begin_trial(arena_nav *nav, fw_vec3 feet, int heading);
void arena_try_standing(arena_nav *nav, arena_trial *trial);
void arena_try_walk(arena_nav *nav, arena_trial *trial, fw_vec3 goal);
void arena_try_jump(arena_nav *nav, arena_trial *trial, float speed, uint32_t buttons);
// Steering along the heading once the climb slackens.
void arena_try_flight(arena_nav *nav, arena_trial *trial);
// Where it ended, as a node; none if it perished.
int arena_node_of_trial(arena_nav *nav, const arena_trial *trial);

// steering.c: a wish is a velocity in the world, as a command asks for it.
#define ARENA_STEERING_CLIMB 350.0f
fw_vec3 arena_air_wish(const fw_move_state *state, const fw_move_params *params, fw_vec3 wanted_velocity);
fw_vec3 arena_landing_wish(const fw_move_state *state, const fw_move_params *params, fw_vec3 spot);
fw_user_command arena_command_for(const fw_move_state *state, fw_vec3 wish, fw_angles view, uint32_t buttons);

// survey.c: one tick's share.
void arena_survey(arena_nav *nav);

// search.c: one search runs at a time.
typedef struct arena_route {
    int count;
    uint16_t nodes[ARENA_ROUTE_LIMIT];
} arena_route;

void arena_begin_search(arena_nav *nav, int start, int goal);
// Takes the nodes that it visits from `budget`. True when it is over.
bool arena_continue_search(arena_nav *nav, int *budget);
// False if the goal cannot be reached; the route then leads somewhere that can.
bool arena_take_route(const arena_nav *nav, arena_route *route);
bool arena_link_is_usable(const arena_link *link);
