// Rays against a fixed set of triangles, from either side. AVX2 and the portable path give the same bits.
#pragma once

#include "collide/tree.h"
#include "flywheel/math.h"

#define FW_RAY_MISS UINT32_MAX

typedef struct fw_ray_triangle {
    fw_vec3 corners[3]; // Anticlockwise from the front
} fw_ray_triangle;

typedef struct fw_ray_hit {
    uint32_t triangle; // Or FW_RAY_MISS
    float reach;       // In lengths of the ray's direction
    float shares[2];   // Of the second and third corners
    bool is_front;
} fw_ray_hit;

// The triangles among one node's children, to be tested together.
typedef struct fw_ray_pack {
    alignas(32) float corner[3][8], edges[2][3][8];
} fw_ray_pack;

typedef struct fw_rays fw_rays;
struct fw_rays {
    fw_tree_node *nodes;
    fw_ray_pack *packs; // One for each node
    fw_ray_hit (*nearest)(const fw_rays *rays, fw_vec3 from, fw_vec3 direction, float reach);
    bool (*any)(const fw_rays *rays, fw_vec3 from, fw_vec3 direction, float reach);
};

fw_rays fw_rays_build(const fw_ray_triangle *triangles, uint32_t count, bool portable);
void fw_rays_free(fw_rays *rays);

static inline fw_ray_hit fw_cast_ray(const fw_rays *rays, fw_vec3 from, fw_vec3 direction, float reach) {
    return rays->nearest(rays, from, direction, reach);
}
static inline bool fw_rays_block(const fw_rays *rays, fw_vec3 from, fw_vec3 to) {
    return rays->any(rays, from, fw_sub(to, from), 1);
}

// Each sets the two functions. This one does nothing where the compiler has no AVX2.
void fw_rays_use_avx2(fw_rays *rays);
void fw_rays_use_portable(fw_rays *rays);
