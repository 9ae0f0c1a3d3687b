// One bake, as its steps share it. Each luxel and probe has its own random numbers, and a step reads only what earlier
// ones wrote, so neither the threads nor their order change the result.
#pragma once

#include "bake/charts.h"
#include "bake/color.h"
#include "bake/lighting.h"
#include "bake/lights.h"
#include "bake/occluders.h"
#include "base/hash.h"
#include "base/jobs.h"
#include "collide/collision.h"

// A lightmap's 255 stands for this factor.
#define FW_BAKED_LIGHT_SCALE 2.0f
// Further than any two points of a level are apart.
#define FW_ENDLESS_RAY 4e6f

// A point whose light is worked out. The texels of coplanar charts that meet there share it.
typedef struct fw_luxel {
    fw_vec3 position, normal; // Just off the surface
    uint32_t neighbours[8];   // Round it, starting along the chart's rows; FW_LEVEL_NONE where there is none
    uint16_t model;
    uint8_t open;   // A bit for each neighbour that it sees
    uint8_t walled; // And for each whose side of a wall reaches into its texel
    bool is_buried;
} fw_luxel;

// How far a curved surface may rise above the line between two neighbours.
static inline float fw_bulge_between(const fw_luxel *a, const fw_luxel *b) {
    return fw_distance(a->normal, b->normal) * fw_distance(a->position, b->position) / 2;
}

// Luxels that are close together.
typedef struct fw_luxel_block {
    fw_range luxels; // In `order`
    fw_bounds bounds;
} fw_luxel_block;

// The texels of all pages, as RGB, and then the probes.
typedef struct fw_baked_light {
    uint8_t *bytes;
    size_t size;
} fw_baked_light;

typedef struct fw_solver {
    // Made at the load
    const fw_level *level;
    fw_vfs *vfs;
    fw_bake_material *materials;
    fw_lights lights;
    fw_charts charts;
    fw_light_grid grid;
    fw_vec3 eye;
    void (*publish)(void *user, fw_baked_light light); // Takes the bytes
    void *user;

    // Any thread's
    atomic_bool is_cancelled;
    atomic_uint stage, work_done, work_planned;

    fw_jobs *jobs;
    fw_occluders occluders;
    fw_rays rays;
    fw_level solid_level; // Only what is opaque is solid in it
    fw_collision *solids;
    FW_ARRAY(fw_luxel) luxels;
    uint32_t *luxel_of_texel; // Or FW_LEVEL_NONE
    uint32_t *order;
    FW_ARRAY(fw_luxel_block) blocks;      // The nearest to the eye first
    fw_vec3 *direct, *gathered, *scratch; // For each luxel
    fw_vec3 *total;                       // The sum of the first two, with what is buried filled in
    fw_light_probe *probes;
} fw_solver;

static inline bool fw_solver_is_cancelled(const fw_solver *solver) {
    return atomic_load_explicit(&solver->is_cancelled, memory_order_relaxed);
}
static inline bool fw_solver_is_solid(const fw_solver *solver, fw_vec3 point) {
    return fw_world_contents(solver->solids, point) != 0;
}
static inline fw_random fw_solver_random(uint32_t index, uint32_t round) {
    fw_random seed = {(uint64_t)round << 32 | index};
    return (fw_random){fw_random_next(&seed)};
}
static inline float fw_random_share(fw_random *random) {
    return fw_random_between(random, 0, 1);
}

// Reads the materials' images, and gives a hash of their colours.
uint64_t fw_solver_measure_materials(fw_solver *solver);
// After that, does all the rest and frees what it needed. False if it was cancelled.
bool fw_solver_run(fw_solver *solver);
// Runs job(user, 0) to job(user, count - 1) on the solver's threads.
void fw_solver_share(fw_solver *solver, fw_job *job, void *user, uint32_t count);

// luxels.c
void fw_place_luxels(fw_solver *solver);
// links.c
void fw_link_luxels(fw_solver *solver);
void fw_group_luxels(fw_solver *solver);

// direct.c
typedef struct fw_direct_quality {
    float grain;        // The light that is worth one ray. Weaker lights are tried now and then, and count for more
    uint32_t most_rays; // To one light
} fw_direct_quality;

// Keeps the spheres that cast soft shadows clear of walls.
void fw_fit_lights(fw_solver *solver);
void fw_light_block(fw_solver *solver, const fw_luxel_block *block, fw_direct_quality quality);

typedef struct fw_probe_light {
    fw_vec3 color;
    fw_vec3 towards; // The sum of each light's direction times its strength
} fw_probe_light;

// `points` are within `bounds`.
void fw_light_points(const fw_solver *solver, fw_bounds bounds, const fw_vec3 *points, uint32_t count, uint32_t seed,
                     float grain, fw_probe_light *lights);

// gather.c
// The mean light from the sky and from `total`, over the half of space that the normal faces.
fw_vec3 fw_gather_light(const fw_solver *solver, fw_vec3 point, fw_vec3 normal, uint32_t ray_count, fw_random *random);

// finish.c
// Blurs between luxels that see each other. A luxel's own light counts `keep` times as much as each neighbour's.
void fw_smooth_light(fw_solver *solver, fw_vec3 **light, float keep);
void fw_total_light(fw_solver *solver);
// As a factor on a texture's colour.
fw_vec3 fw_expose_light(const fw_atmosphere *atmosphere, fw_vec3 light);
void fw_store_light(fw_vec3 shown, uint8_t rgb[3]);
fw_baked_light fw_create_baked_light(const fw_solver *solver);
fw_baked_light fw_paint_lightmaps(fw_solver *solver);

// probes.c
fw_light_grid fw_plan_probes(const fw_level *level);
uint32_t fw_probe_cell_count(const fw_light_grid *grid);
void fw_light_probe_cell(fw_solver *solver, uint32_t cell, float grain, uint32_t ray_count);

static inline size_t fw_probe_count(const fw_light_grid *grid) {
    return (size_t)grid->size[0] * grid->size[1] * grid->size[2];
}
