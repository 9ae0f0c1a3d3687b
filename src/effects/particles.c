#include "effects/particles.h"

#define SPEED_LIMIT 1e5f
#define LONGEST_LIFE 60.0f
// With less, the sums for drag lose their precision.
#define LEAST_DRAG 0.01f

typedef struct fw_burst {
    fw_particles desc;
    fw_lifetime life;
    uint64_t seed;
    uint8_t image;
} burst;

static fw_particles made_sane(fw_particles desc) {
    desc.image = NULL;
    desc.count = desc.count == 0 ? 1 : desc.count < FW_BURST_SIZE_LIMIT ? desc.count : FW_BURST_SIZE_LIMIT;
    desc.scatter = fw_clamp(desc.scatter, 0, FW_EFFECT_SIZE_LIMIT);
    desc.spread = fw_clamp(desc.spread, 0, SPEED_LIMIT);
    desc.gravity = fw_within(desc.gravity, SPEED_LIMIT);
    desc.drag = fw_clamp(desc.drag, 0, 1000);
    desc.seconds = desc.seconds == 0 ? 1 : fw_clamp(desc.seconds, 0, LONGEST_LIFE);
    desc.size = fw_clamp(desc.size, 0, FW_EFFECT_SIZE_LIMIT);
    desc.end_size = desc.end_size == 0 ? desc.size : fw_clamp(desc.end_size, 0, FW_EFFECT_SIZE_LIMIT);
    desc.streak = fw_clamp(desc.streak, 0, 1);
    desc.spin = fw_within(desc.spin, SPEED_LIMIT);
    desc.normal = fw_normalize(desc.normal);
    desc.age = fw_clamp(desc.age, 0, LONGEST_LIFE);
    return desc;
}

void fw_add_burst(fw_particle_pool *pool, const fw_particles *particles, uint8_t image) {
    if (particles->count < 0 || !fw_is_within_reach(particles->origin) || !fw_is_within_reach(particles->velocity) ||
        !fw_is_within_reach(particles->normal)) {
        return;
    }
    if (!pool->bursts) {
        pool->bursts = FW_NEW_ARRAY(FW_MEM_CLIENT, burst, FW_BURST_LIMIT);
    }
    fw_particles desc = made_sane(*particles);
    pool->particle_count += (uint32_t)desc.count;
    while (pool->ring.count == FW_BURST_LIMIT || pool->particle_count > FW_PARTICLE_LIMIT) {
        pool->particle_count -= (uint32_t)pool->bursts[pool->ring.first].desc.count;
        fw_ring_drop_oldest(&pool->ring, FW_BURST_LIMIT);
    }
    pool->bursts[fw_ring_add(&pool->ring, FW_BURST_LIMIT)] =
        (burst){desc, {.age = desc.age, .seconds = desc.seconds}, fw_random_next(&pool->seeds), image};
}

// From 0 to 1, out of one of six parts of a random number.
static float share_in(uint64_t bits, int part) {
    return (float)(bits >> 10 * part & 1023) / 1023;
}

// It takes parts 0 to 3.
static fw_vec3 point_in_ball(uint64_t bits, float radius) {
    fw_vec3 way = {share_in(bits, 0) - 0.5f, share_in(bits, 1) - 0.5f, share_in(bits, 2) - 0.5f};
    return fw_scale(way, radius * sqrtf(share_in(bits, 3) / fw_dot(way, way)));
}

static uint8_t mix_byte(uint8_t from, uint8_t to, int share) {
    return (uint8_t)((from * (256 - share) + to * share) >> 8);
}

static fw_color mix_color(fw_color from, fw_color to, float share) {
    int part = (int)(share * 256);
    return (fw_color){mix_byte(from.r, to.r, part), mix_byte(from.g, to.g, part), mix_byte(from.b, to.b, part),
                      mix_byte(from.a, to.a, part)};
}

static void list_burst(const burst *self, fw_scene_sprites *sprites) {
    const fw_particles *desc = &self->desc;
    float age = self->life.age;
    // The share of its first speed that is left, and how far a speed and a pull of 1 have taken it.
    float left = 1, carried = age, pulled = age * age / 2;
    if (desc->drag > LEAST_DRAG) {
        float lost = -expm1f(-desc->drag * age);
        left = 1 - lost;
        carried = lost / desc->drag;
        pulled = (age - carried) / desc->drag;
    }
    fw_vec3 origin = fw_sub(desc->origin, fw_v3(0, 0, desc->gravity * pulled));
    fw_scene_sprite sprite = {.axis = desc->normal,
                              .image = self->image,
                              .shape = desc->streak > 0                ? FW_SPRITE_STREAK
                                       : fw_vec3_is_zero(desc->normal) ? FW_SPRITE_FACING
                                                                       : FW_SPRITE_FLAT,
                              .cover = fw_cover_of(desc->blend)};
    fw_random random = {self->seed};
    for (int i = 0; i < desc->count; i++) {
        uint64_t motion = fw_random_next(&random), start = fw_random_next(&random);
        float share = age / (desc->seconds * (0.5f + 0.5f * share_in(motion, 4)));
        if (!(share < 1)) {
            continue;
        }
        fw_vec3 velocity = fw_add(desc->velocity, point_in_ball(motion, desc->spread));
        sprite.origin = fw_add_scaled(fw_add(origin, point_in_ball(start, desc->scatter)), velocity, carried);
        sprite.size = desc->size + (desc->end_size - desc->size) * share;
        sprite.rotation = 360 * share_in(start, 4) + desc->spin * (2 * share_in(start, 5) - 1) * age;
        sprite.color = mix_color(desc->color, desc->end_color, share);
        if (desc->streak > 0) {
            // Its tail never reaches back past where it started.
            sprite.axis = fw_scale(fw_sub(fw_v3(0, 0, desc->gravity * carried), fw_scale(velocity, left)),
                                   fw_min(desc->streak, age));
        }
        sprites->items[sprites->count++] = sprite;
    }
}

void fw_list_particles(fw_particle_pool *pool, float dt, fw_scene_sprites *sprites) {
    if (pool->ring.count == 0) {
        return;
    }
    fw_array_reserve(sprites, FW_MEM_CLIENT, (size_t)sprites->count + pool->particle_count);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < pool->ring.count; i++) {
        burst *self = &pool->bursts[fw_ring_at(pool->ring, i, FW_BURST_LIMIT)];
        if (fw_live_on(&self->life, dt)) {
            list_burst(self, sprites);
            pool->bursts[fw_ring_at(pool->ring, kept++, FW_BURST_LIMIT)] = *self;
        } else {
            pool->particle_count -= (uint32_t)self->desc.count;
        }
    }
    pool->ring.count = kept;
}

void fw_particle_pool_free(fw_particle_pool *pool) {
    fw_free(pool->bursts);
    *pool = (fw_particle_pool){0};
}
