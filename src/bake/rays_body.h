// The walk of a ray, compiled once for each kind of lanes.
#pragma once

#include "bake/rays.h"
#include "collide/lanes.h"

enum {
    RAY_STACK_SIZE = 7 * FW_TREE_DEPTH_LIMIT + 16
};

// Triangles overlap by this share of their size, so that rounding opens no crack between them.
#define EDGE_SLACK 1e-5f

typedef struct ray {
    lanes3 from, direction;
    lanes start[3], inverse[3];
    unsigned near[3];
} ray;

typedef struct crossings {
    lanes reach, shares[2], facing;
    lane_mask inside;
} crossings;

FW_INLINE ray ray_of(fw_vec3 from, fw_vec3 direction) {
    ray self;
    self.from = lanes3_all(from);
    self.direction = lanes3_all(direction);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        float along = fw_vec3_at(direction, axis);
        self.near[axis] = signbit(along) != 0;
        self.start[axis] = lanes_all(fw_vec3_at(from, axis));
        self.inverse[axis] = lanes_all(1 / copysignf(fw_max(fabsf(along), 1e-12f), along));
    }
    return self;
}

FW_INLINE lane_mask cross_boxes(const fw_tree_node *node, const ray *self, float reach, lanes *enters) {
    lanes enter = lanes_all(0), leave = lanes_all(reach);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        lanes to_near = lanes_sub(lanes_load(node->bounds[self->near[axis]][axis]), self->start[axis]);
        lanes to_far = lanes_sub(lanes_load(node->bounds[self->near[axis] ^ 1][axis]), self->start[axis]);
        enter = lanes_max(lanes_mul(to_near, self->inverse[axis]), enter);
        leave = lanes_min(lanes_mul(to_far, self->inverse[axis]), leave);
    }
    *enters = enter;
    return lanes_both(lanes_at_most(enter, leave), lanes_having(node->contents, 1));
}

// An empty lane, or a ray in a triangle's plane, gives NaN or infinity, which is never inside.
FW_INLINE crossings cross_triangles(const fw_ray_pack *pack, const ray *self, float reach) {
    lanes3 corner = lanes3_load(pack->corner), first = lanes3_load(pack->edges[0]),
           second = lanes3_load(pack->edges[1]);
    lanes3 offset = {lanes_sub(self->from.x, corner.x), lanes_sub(self->from.y, corner.y),
                     lanes_sub(self->from.z, corner.z)};
    lanes3 across = lanes3_cross(self->direction, second), along = lanes3_cross(offset, first);
    crossings found;
    found.facing = lanes3_dot(first, across);
    lanes inverse = lanes_div(lanes_all(1), found.facing);
    found.shares[0] = lanes_mul(lanes3_dot(offset, across), inverse);
    found.shares[1] = lanes_mul(lanes3_dot(self->direction, along), inverse);
    found.reach = lanes_mul(lanes3_dot(second, along), inverse);
    lane_mask sides = lanes_both(lanes_at_most(lanes_all(-EDGE_SLACK), lanes_min(found.shares[0], found.shares[1])),
                                 lanes_at_most(lanes_add(found.shares[0], found.shares[1]), lanes_all(1 + EDGE_SLACK)));
    found.inside =
        lanes_both(sides, lanes_both(lanes_less(lanes_all(0), found.reach), lanes_less(found.reach, lanes_all(reach))));
    return found;
}

FW_INLINE float lane_of(lanes all, unsigned lane) {
    alignas(32) float values[8];
    lanes_store(values, all);
    return values[lane];
}

static fw_ray_hit find_nearest(const fw_rays *rays, fw_vec3 from, fw_vec3 direction, float reach) {
    const ray self = ray_of(from, direction);
    fw_ray_hit hit = {.triangle = FW_RAY_MISS, .reach = reach};
    uint32_t stack[RAY_STACK_SIZE], count = 0, index = 0;
    float stack_enters[RAY_STACK_SIZE];
    for (;;) {
        const fw_tree_node *node = &rays->nodes[index];
        lanes enters;
        lane_mask crossed = cross_boxes(node, &self, hit.reach, &enters);
        unsigned met = lanes_bits(crossed), leaves = lanes_bits(lanes_having(node->children, FW_TREE_LEAF));
        if (met & leaves) {
            crossings found = cross_triangles(&rays->packs[index], &self, hit.reach);
            if (lanes_bits(found.inside)) {
                unsigned lane = lanes_least(lanes_select(found.inside, found.reach, lanes_all(INFINITY)));
                hit = (fw_ray_hit){node->children[lane] & ~FW_TREE_LEAF,
                                   lane_of(found.reach, lane),
                                   {lane_of(found.shares[0], lane), lane_of(found.shares[1], lane)},
                                   lane_of(found.facing, lane) > 0};
            }
        }
        met &= ~leaves;
        if (met) {
            unsigned next = (unsigned)__builtin_ctz(met);
            if (met & (met - 1)) {
                lanes never = lanes_all(INFINITY);
                next = lanes_least(lanes_select(lanes_having(node->children, FW_TREE_LEAF), never,
                                                lanes_select(crossed, enters, never)));
                met &= ~(1u << next);
                lanes_pack(&stack_enters[count], &enters, met);
                count += lanes_pack(&stack[count], node->children, met);
            }
            index = node->children[next];
            continue;
        }
        do {
            if (count == 0) {
                return hit;
            }
            index = stack[--count];
        } while (stack_enters[count] > hit.reach);
    }
}

static bool find_any(const fw_rays *rays, fw_vec3 from, fw_vec3 direction, float reach) {
    const ray self = ray_of(from, direction);
    uint32_t stack[RAY_STACK_SIZE];
    stack[0] = 0;
    for (uint32_t count = 1; count > 0;) {
        uint32_t index = stack[--count];
        const fw_tree_node *node = &rays->nodes[index];
        lanes enters;
        unsigned met = lanes_bits(cross_boxes(node, &self, reach, &enters));
        unsigned leaves = lanes_bits(lanes_having(node->children, FW_TREE_LEAF));
        if (met & leaves && lanes_bits(cross_triangles(&rays->packs[index], &self, reach).inside)) {
            return true;
        }
        count += lanes_pack(&stack[count], node->children, met & ~leaves);
    }
    return false;
}
