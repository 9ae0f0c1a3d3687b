// Everything that can be run into or touched at one tick: the level, and the entities that have a shape.
#pragma once

#include "collide/collision.h"
#include "flywheel/entity.h"
#include "sim/box_tree.h"

typedef struct fw_body {
    fw_entity entity;
    fw_solid solid;
    uint32_t model;                // FW_LEVEL_NONE makes it a box
    uint32_t contents;             // Of a box
    const fw_collision *collision; // That has its model; NULL for the level's
    fw_bounds shape;               // Around its origin
    fw_pose pose;
    fw_pose previous_pose; // A tick earlier, if `moved_tick` is the space's tick
    int64_t moved_tick;
    bool is_prop; // A rigid body. Those move after the players, so a move of the last tick still counts as its speed
    float rest;   // The share of that tick that was left when its motion ended
    fw_bounds bounds; // In the world. This and `leaf` are the space's to fill
    uint32_t leaf;
} fw_body;

// Start one with `collision` and `tick_rate`.
typedef struct fw_space {
    const fw_collision *collision;
    float tick_rate;
    int64_t tick;
    bool has_ladders;
    FW_ARRAY(fw_body) bodies; // By entity index
    fw_box_tree solids, triggers;
    uint64_t changes;
} fw_space;

// Adds, changes or, with FW_SOLID_NOT, removes the body at its entity's index.
void fw_space_put(fw_space *space, const fw_body *body);
void fw_space_free(fw_space *space);
// NULL if the entity has none.
const fw_body *fw_space_body(const fw_space *space, fw_entity entity);

enum {
    FW_NEARBY_LIMIT = 32
};

// The solid bodies in a region, so that a run of short traces there walks the tree once. It is ignored once the
// space changes. If there are too many, its bounds are empty.
typedef struct fw_nearby {
    fw_bounds bounds;
    uint64_t changes; // The space's, when it was made
    uint32_t count;
    const fw_body *bodies[FW_NEARBY_LIMIT];
} fw_nearby;

void fw_space_find_nearby(const fw_space *space, fw_bounds bounds, fw_entity ignored, fw_nearby *nearby);

// Which bodies a trace passes through, besides triggers.
typedef struct fw_trace_filter {
    fw_entity ignored;
    bool as_player; // Passes FW_SOLID_TO_SHOTS
    bool (*passes)(const fw_body *body, const void *user);
    const void *user;
    const fw_nearby *nearby; // May be NULL; it changes no result
} fw_trace_filter;

fw_trace fw_body_trace(const fw_space *space, const fw_body *body, const fw_sweep *sweep);
fw_trace fw_space_trace(const fw_space *space, const fw_sweep *sweep, const fw_trace_filter *filter);
uint32_t fw_space_contents(const fw_space *space, fw_vec3 point, const fw_trace_filter *filter);
// Where a point that is fixed to the body was taken by its last move, and how fast.
fw_vec3 fw_body_carry_point(const fw_body *body, fw_pose from, fw_vec3 point);
fw_vec3 fw_space_surface_velocity(const fw_space *space, fw_entity entity, fw_vec3 point);

// Visits the bodies of `solids` or `triggers` whose bounds a sweep may meet, in no fixed order.
void fw_space_visit(const fw_space *space, const fw_box_tree *tree, const fw_sweep *sweep,
                    void (*visit)(const fw_body *body, void *user), void *user);
