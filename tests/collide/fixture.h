// Generated levels, and a slow answer to compare traces with: separating axes over corners, in double precision.
#pragma once

#include "base/hash.h"
#include "collide/collision.h"
#include "support/support.h"

// A convex solid with up to eight corners, whose edges all run along `edges`.
typedef struct shape {
    fw_vec3 corners[8], edges[4];
    int corner_count, edge_count;
    uint32_t contents;
} shape;

typedef struct fixture {
    fw_level level;
    FW_ARRAY(shape) shapes;
    fw_collision *fast, *portable;
} fixture;

enum {
    FLOOR_MATERIAL = 1, // On the brush sides that face straight up, and slick
    TRIANGLE_MATERIAL = 2,
};

extern const fw_bounds player_hull;

void add_box(fixture *scene, fw_vec3 min, fw_vec3 max, uint32_t contents);
// The parallelogram or the triangle on `a` and `b`, drawn out along `c`.
void add_prism(fixture *scene, fw_vec3 corner, fw_vec3 a, fw_vec3 b, fw_vec3 c, bool triangular, uint32_t contents);
void add_triangle(fixture *scene, fw_vec3 a, fw_vec3 b, fw_vec3 c);
// Boxes, prisms and triangles within `spread` of `center`.
void add_clutter(fixture *scene, fw_random *random, fw_vec3 center, float spread, int count);
// What was added so far is the world; the rest is model 1.
void end_world(fixture *scene);
void build_fixture(fixture *scene);
void free_fixture(fixture *scene);

fw_sweep random_sweep(fw_random *random, fw_vec3 center, float spread);
void require_same_bits(const fw_trace *a, const fw_trace *b);
// On both paths, which must agree. A NULL pose traces the world, and any other model 1.
fw_trace trace_both(const fixture *scene, const fw_pose *pose, const fw_sweep *sweep);
fw_trace trace_hull(const fixture *scene, fw_vec3 start, fw_vec3 end);

// Whether the swept box comes within `gap` of the shape on every separating axis at once. A negative gap is a depth.
bool comes_within(const shape *solid, const fw_pose *pose, const fw_sweep *sweep, double gap);
