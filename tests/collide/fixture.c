#include "fixture.h"

#include <string.h>

const fw_bounds player_hull = {{-16, -16, 0}, {16, 16, 72}};

static const fw_vec3 world_axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

static double exact_dot(fw_vec3 a, fw_vec3 b) {
    return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z;
}

// The world's axes, then every direction across two of those and the shape's edges.
static int separating_axes(const shape *solid, fw_vec3 axes[24]) {
    fw_vec3 edges[7];
    memcpy(edges, world_axes, sizeof world_axes);
    memcpy(edges + 3, solid->edges, sizeof solid->edges);
    memcpy(axes, world_axes, sizeof world_axes);
    int count = 3;
    for (int i = 3; i < 3 + solid->edge_count; i++) {
        for (int j = 0; j < i; j++) {
            fw_vec3 axis = fw_cross(fw_normalize(edges[i]), fw_normalize(edges[j]));
            bool is_new = fw_length(axis) > 1e-5f;
            for (int k = 0; k < count; k++) {
                is_new &= fw_length(fw_cross(fw_normalize(axis), axes[k])) > 1e-5f;
            }
            if (is_new) {
                axes[count++] = fw_normalize(axis);
            }
        }
    }
    return count;
}

static double extent(const shape *solid, fw_vec3 direction) {
    double farthest = -INFINITY;
    for (int i = 0; i < solid->corner_count; i++) {
        farthest = fmax(farthest, exact_dot(solid->corners[i], direction));
    }
    return farthest;
}

void add_prism(fixture *scene, fw_vec3 corner, fw_vec3 a, fw_vec3 b, fw_vec3 c, bool triangular, uint32_t contents) {
    shape solid = {.edges = {a, b, c, fw_sub(b, a)}, .edge_count = 3 + triangular, .contents = contents};
    const fw_vec3 base[4] = {{0, 0, 0}, a, b, fw_add(a, b)};
    for (int i = 0; i < 4 - triangular; i++) {
        solid.corners[solid.corner_count++] = fw_add(corner, base[i]);
        solid.corners[solid.corner_count++] = fw_add(corner, fw_add(base[i], c));
    }
    fw_array_push(&scene->shapes, FW_MEM_GENERAL, solid);
    fw_vec3 axes[24];
    int count = 2 * separating_axes(&solid, axes);
    fw_brush brush = {{scene->level.brush_sides.count, (uint32_t)count}, contents};
    fw_array_push(&scene->level.brushes, FW_MEM_LEVEL, brush);
    for (int i = 0; i < count; i++) {
        fw_vec3 normal = fw_scale(axes[i / 2], i % 2 ? 1 : -1);
        fw_brush_side side = {{normal, (float)extent(&solid, normal)}, i == 5 ? FLOOR_MATERIAL : 0};
        fw_array_push(&scene->level.brush_sides, FW_MEM_LEVEL, side);
    }
}

void add_box(fixture *scene, fw_vec3 min, fw_vec3 max, uint32_t contents) {
    fw_vec3 size = fw_sub(max, min);
    add_prism(scene, min, fw_v3(size.x, 0, 0), fw_v3(0, size.y, 0), fw_v3(0, 0, size.z), false, contents);
}

void add_triangle(fixture *scene, fw_vec3 a, fw_vec3 b, fw_vec3 c) {
    shape solid = {{a, b, c}, {fw_sub(b, a), fw_sub(c, a), fw_sub(c, b)}, 3, 3, FW_CONTENTS_SOLID};
    fw_array_push(&scene->shapes, FW_MEM_GENERAL, solid);
    fw_solid_triangle triangle = {{a, b, c}, TRIANGLE_MATERIAL, FW_CONTENTS_SOLID};
    fw_array_push(&scene->level.triangles, FW_MEM_LEVEL, triangle);
}

void add_clutter(fixture *scene, fw_random *random, fw_vec3 center, float spread, int count) {
    for (int i = 0; i < count; i++) {
        fw_vec3 corner = fw_add(center, random_point(random, spread));
        fw_vec3 a = random_point(random, 100);
        fw_vec3 b = random_point(random, 100);
        fw_vec3 c = random_point(random, 100);
        uint32_t contents = fw_random_below(random, 4) ? FW_CONTENTS_SOLID : FW_CONTENTS_WATER;
        if (i % 4 == 0) {
            add_box(scene, corner, fw_add(corner, fw_add(a, fw_v3(101, 101, 101))), contents);
        } else if (i % 4 == 1) {
            add_triangle(scene, corner, fw_add(corner, a), fw_add(corner, b));
        } else {
            add_prism(scene, corner, a, b, c, i % 4 == 2, contents);
        }
    }
}

void end_world(fixture *scene) {
    fw_model world = {.brushes = {0, scene->level.brushes.count}, .triangles = {0, scene->level.triangles.count}};
    fw_array_push(&scene->level.models, FW_MEM_LEVEL, world);
}

void build_fixture(fixture *scene) {
    fw_level *level = &scene->level;
    if (level->models.count == 0) {
        end_world(scene);
    }
    fw_model world = level->models.items[0];
    fw_model rest = {.brushes = {world.brushes.count, level->brushes.count - world.brushes.count},
                     .triangles = {world.triangles.count, level->triangles.count - world.triangles.count}};
    fw_array_push(&level->models, FW_MEM_LEVEL, rest);
    for (uint32_t i = 0; i <= TRIANGLE_MATERIAL; i++) {
        fw_array_push(&level->materials, FW_MEM_LEVEL,
                      (fw_material){.name = "any", .surface_flags = i == FLOOR_MATERIAL ? FW_SURFACE_SLICK : 0});
    }
    scene->fast = fw_collision_build(level, &(fw_collision_options){0});
    scene->portable = fw_collision_build(level, &(fw_collision_options){.portable = true});
}

void free_fixture(fixture *scene) {
    fw_collision_destroy(scene->fast);
    fw_collision_destroy(scene->portable);
    fw_array_free(&scene->shapes);
    fw_array_free(&scene->level.materials);
    fw_array_free(&scene->level.models);
    fw_array_free(&scene->level.brushes);
    fw_array_free(&scene->level.brush_sides);
    fw_array_free(&scene->level.triangles);
}

fw_sweep random_sweep(fw_random *random, fw_vec3 center, float spread) {
    static const float lengths[] = {0, 10, 39, 200, 2000};
    fw_sweep sweep = {.start = fw_add(center, random_point(random, spread))};
    fw_vec3 travel = random_point(random, lengths[fw_random_below(random, FW_COUNT(lengths))]);
    uint32_t kept_axes = fw_random_below(random, 16);
    travel = fw_v3(kept_axes & 9 ? travel.x : 0, kept_axes & 10 ? travel.y : 0, kept_axes & 12 ? travel.z : 0);
    sweep.end = fw_add(sweep.start, travel);
    sweep.box = fw_random_below(random, 3) ? player_hull : (fw_bounds){0};
    sweep.mask = fw_random_below(random, 4) ? FW_MASK_PLAYER_SOLID : FW_MASK_ALL;
    return sweep;
}

static bool same_bits(const fw_trace *a, const fw_trace *b) {
    // The members before this one are floats, with no padding between them.
    return memcmp(a, b, offsetof(fw_trace, start_solid)) == 0 && a->start_solid == b->start_solid &&
           a->all_solid == b->all_solid && a->contents == b->contents && a->surface_flags == b->surface_flags &&
           a->material == b->material && fw_entity_equal(a->entity, b->entity);
}

void require_same_bits(const fw_trace *a, const fw_trace *b) {
    require(same_bits(a, b), "two traces differ; their fractions are %a and %a", a->fraction, b->fraction);
}

fw_trace trace_both(const fixture *scene, const fw_pose *pose, const fw_sweep *sweep) {
    fw_trace fast = pose ? fw_trace_model(scene->fast, 1, pose, sweep) : fw_trace_world(scene->fast, sweep);
    fw_trace portable = pose ? fw_trace_model(scene->portable, 1, pose, sweep) : fw_trace_world(scene->portable, sweep);
    require_same_bits(&fast, &portable);
    return fast;
}

fw_trace trace_hull(const fixture *scene, fw_vec3 start, fw_vec3 end) {
    return trace_both(scene, NULL, &(fw_sweep){start, end, player_hull, FW_MASK_PLAYER_SOLID});
}

bool comes_within(const shape *solid, const fw_pose *pose, const fw_sweep *sweep, double gap) {
    shape placed = *solid;
    if (pose) {
        fw_axes turn = fw_angles_to_axes(pose->angles);
        for (int i = 0; i < 8; i++) {
            placed.corners[i] = fw_add(pose->origin, fw_rotate(&turn, solid->corners[i]));
            placed.edges[i / 2] = fw_rotate(&turn, solid->edges[i / 2]);
        }
    }
    fw_vec3 axes[24];
    memcpy(axes, world_axes, sizeof world_axes);
    double enter = 0;
    double leave = 1;
    for (int i = 0, count = 6; i < count && enter <= leave; i++) {
        if (i == 5) {
            count = 2 * separating_axes(&placed, axes); // Most shapes never get this far
        }
        fw_vec3 normal = fw_scale(axes[i / 2], i % 2 ? 1 : -1);
        fw_vec3 nearest = {normal.x > 0 ? sweep->box.min.x : sweep->box.max.x,
                           normal.y > 0 ? sweep->box.min.y : sweep->box.max.y,
                           normal.z > 0 ? sweep->box.min.z : sweep->box.max.z};
        double limit = extent(&placed, normal) + gap - exact_dot(normal, nearest);
        double start = exact_dot(normal, sweep->start) - limit;
        double end = exact_dot(normal, sweep->end) - limit;
        if (start > 0 && end > 0) {
            return false;
        }
        enter = start > 0 ? fmax(enter, start / (start - end)) : enter;
        leave = end > 0 ? fmin(leave, start / (start - end)) : leave;
    }
    return enter <= leave;
}
