// Only bursts are stored. A particle is a function of its burst's seed and age, so it goes the same way at any frame
// rate.
#pragma once

#include "base/hash.h"
#include "effects/lifetime.h"
#include "level/scene_effects.h"

enum {
    FW_PARTICLE_LIMIT = 8192,
    FW_BURST_LIMIT = 2048,
    FW_BURST_SIZE_LIMIT = 1024,
};

typedef FW_ARRAY(fw_scene_sprite) fw_scene_sprites;

// The zero value is empty.
typedef struct fw_particle_pool {
    struct fw_burst *bursts;
    fw_ring ring;
    uint32_t particle_count;
    fw_random seeds;
} fw_particle_pool;

// Both of its colours are taken as they are.
void fw_add_burst(fw_particle_pool *pool, const fw_particles *particles, uint8_t image);
// Ages them, and adds those that live to `sprites`.
void fw_list_particles(fw_particle_pool *pool, float dt, fw_scene_sprites *sprites);
void fw_particle_pool_free(fw_particle_pool *pool);
