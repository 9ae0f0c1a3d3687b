#include "sim/space.h"

// A moving body keeps its leaf until it has gone this far.
#define LEAF_SLACK 16.0f
// Covers the stand-off and the rounding of the broad phase.
#define SWEEP_MARGIN 1.0f

static fw_box_tree *tree_of(fw_space *space, fw_solid solid) {
    return solid == FW_SOLID_TRIGGER ? &space->triggers : &space->solids;
}

static bool holds(fw_bounds outer, fw_bounds inner) {
    fw_bounds both = fw_bounds_union(outer, inner);
    return fw_vec3_equal(both.min, outer.min) && fw_vec3_equal(both.max, outer.max);
}

void fw_space_put(fw_space *space, const fw_body *body) {
    uint32_t index = body->entity.index;
    if (index >= space->bodies.count && body->solid == FW_SOLID_NOT) {
        return;
    }
    space->changes++;
    while (space->bodies.count <= index) {
        fw_array_push(&space->bodies, FW_MEM_COLLISION, (fw_body){0});
    }
    fw_body *kept = &space->bodies.items[index];
    fw_bounds bounds = body->model == FW_LEVEL_NONE ? fw_bounds_move(body->shape, body->pose.origin)
                                                    : fw_bounds_at_pose(body->shape, body->pose);
    uint32_t leaf = kept->leaf;
    fw_box_tree *old_tree = tree_of(space, kept->solid);
    if (leaf && (kept->solid != body->solid || !holds(old_tree->nodes.items[leaf].bounds, bounds))) {
        fw_box_tree_remove(old_tree, leaf);
        leaf = 0;
    }
    if (!leaf && body->solid != FW_SOLID_NOT && fw_vec3_is_finite(bounds.min) && fw_vec3_is_finite(bounds.max)) {
        leaf =
            fw_box_tree_add(tree_of(space, body->solid), fw_bounds_expand(bounds, kept->leaf ? LEAF_SLACK : 0), index);
    }
    *kept = *body;
    kept->bounds = bounds;
    kept->leaf = leaf;
}

void fw_space_free(fw_space *space) {
    fw_array_free(&space->bodies);
    fw_array_free(&space->solids.nodes);
    fw_array_free(&space->triggers.nodes);
}

const fw_body *fw_space_body(const fw_space *space, fw_entity entity) {
    const fw_body *body = entity.index < space->bodies.count ? &space->bodies.items[entity.index] : NULL;
    return body && body->leaf && fw_entity_equal(body->entity, entity) ? body : NULL;
}

typedef struct body_visit {
    const fw_space *space;
    void (*visit)(const fw_body *body, void *user);
    void *user;
} body_visit;

static void visit_item(uint32_t item, void *user) {
    const body_visit *visiting = user;
    visiting->visit(&visiting->space->bodies.items[item], visiting->user);
}

void fw_space_visit(const fw_space *space, const fw_box_tree *tree, const fw_sweep *sweep,
                    void (*visit)(const fw_body *body, void *user), void *user) {
    fw_bounds box = fw_bounds_expand(fw_bounds_move(sweep->box, sweep->start), SWEEP_MARGIN);
    fw_box_tree_sweep(tree, box, fw_sub(sweep->end, sweep->start), visit_item, &(body_visit){space, visit, user});
}

typedef struct gathering {
    fw_nearby *nearby;
    fw_entity ignored;
} gathering;

static void gather_body(const fw_body *body, void *user) {
    const gathering *run = user;
    if (fw_entity_equal(body->entity, run->ignored)) {
        return;
    }
    if (run->nearby->count < FW_NEARBY_LIMIT) {
        run->nearby->bodies[run->nearby->count++] = body;
    } else {
        run->nearby->bounds = fw_bounds_empty();
    }
}

void fw_space_find_nearby(const fw_space *space, fw_bounds bounds, fw_entity ignored, fw_nearby *nearby) {
    nearby->bounds = bounds;
    nearby->changes = space->changes;
    nearby->count = 0;
    fw_space_visit(space, &space->solids, &(fw_sweep){.box = bounds}, gather_body, &(gathering){nearby, ignored});
}

static void visit_solids(const fw_space *space, const fw_nearby *nearby, const fw_sweep *sweep,
                         void (*visit)(const fw_body *body, void *user), void *user) {
    fw_bounds swept = fw_bounds_union(fw_bounds_move(sweep->box, sweep->start), fw_bounds_move(sweep->box, sweep->end));
    if (!nearby || nearby->changes != space->changes || !holds(nearby->bounds, swept)) {
        fw_space_visit(space, &space->solids, sweep, visit, user);
        return;
    }
    swept = fw_bounds_expand(swept, SWEEP_MARGIN);
    for (uint32_t i = 0; i < nearby->count; i++) {
        if (fw_bounds_overlap(nearby->bodies[i]->bounds, swept)) {
            visit(nearby->bodies[i], user);
        }
    }
}

static const fw_collision *collision_of(const fw_space *space, const fw_body *body) {
    return body->collision ? body->collision : space->collision;
}

fw_trace fw_body_trace(const fw_space *space, const fw_body *body, const fw_sweep *sweep) {
    fw_trace trace = body->model == FW_LEVEL_NONE
                         ? fw_trace_box(body->bounds, body->contents, sweep)
                         : fw_trace_model(collision_of(space, body), body->model, &body->pose, sweep);
    if (trace.fraction < 1 || trace.start_solid) {
        trace.entity = body->entity;
    }
    return trace;
}

typedef struct tracing {
    const fw_space *space;
    const fw_sweep *sweep;
    const fw_trace_filter *filter;
    fw_trace nearest;
} tracing;

static void trace_body(const fw_body *body, void *user) {
    tracing *run = user;
    const fw_trace_filter *filter = run->filter;
    if (fw_entity_equal(body->entity, filter->ignored) || (filter->as_player && body->solid == FW_SOLID_TO_SHOTS) ||
        (filter->passes && filter->passes(body, filter->user))) {
        return;
    }
    fw_trace trace = fw_body_trace(run->space, body, run->sweep);
    // On a tie the lower index wins, so that the tree's shape cannot show in the result.
    if (trace.fraction < 1 && trace.entity.index < run->nearest.entity.index) {
        fw_trace_merge(&trace, &run->nearest);
        run->nearest = trace;
    } else {
        fw_trace_merge(&run->nearest, &trace);
    }
}

fw_trace fw_space_trace(const fw_space *space, const fw_sweep *sweep, const fw_trace_filter *filter) {
    tracing run = {space, sweep, filter, fw_trace_world(space->collision, sweep)};
    fw_sweep open_part = *sweep;
    open_part.end = run.nearest.end;
    visit_solids(space, filter->nearby, &open_part, trace_body, &run);
    return run.nearest;
}

typedef struct sampling {
    const fw_space *space;
    fw_vec3 point;
    fw_entity ignored;
    uint32_t contents;
} sampling;

static void sample_body(const fw_body *body, void *user) {
    sampling *run = user;
    if (fw_entity_equal(body->entity, run->ignored) ||
        !fw_bounds_overlap(body->bounds, (fw_bounds){run->point, run->point})) {
        return;
    }
    run->contents |= body->model == FW_LEVEL_NONE
                         ? body->contents
                         : fw_model_contents(collision_of(run->space, body), body->model, &body->pose, run->point);
}

uint32_t fw_space_contents(const fw_space *space, fw_vec3 point, const fw_trace_filter *filter) {
    sampling run = {space, point, filter->ignored, fw_world_contents(space->collision, point)};
    visit_solids(space, filter->nearby, &(fw_sweep){.start = point, .end = point}, sample_body, &run);
    return run.contents;
}

fw_vec3 fw_body_carry_point(const fw_body *body, fw_pose from, fw_vec3 point) {
    fw_angles before = from.angles;
    fw_angles after = body->pose.angles;
    if (body->model == FW_LEVEL_NONE ||
        (before.pitch == after.pitch && before.yaw == after.yaw && before.roll == after.roll)) {
        return fw_add(point, fw_sub(body->pose.origin, from.origin));
    }
    fw_axes old_axes = fw_angles_to_axes(before);
    fw_axes new_axes = fw_angles_to_axes(after);
    return fw_add(body->pose.origin, fw_rotate(&new_axes, fw_unrotate(&old_axes, fw_sub(point, from.origin))));
}

fw_vec3 fw_space_surface_velocity(const fw_space *space, fw_entity entity, fw_vec3 point) {
    const fw_body *body = fw_space_body(space, entity);
    if (!body || body->contents == FW_CONTENTS_PLAYER ||
        (body->moved_tick != space->tick && !(body->is_prop && body->moved_tick == space->tick - 1))) {
        return fw_v3(0, 0, 0);
    }
    return fw_scale(fw_sub(fw_body_carry_point(body, body->previous_pose, point), point),
                    space->tick_rate / (1 - body->rest));
}
