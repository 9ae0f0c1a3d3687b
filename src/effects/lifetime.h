// What every lasting effect shares: an age, a place in a queue from which the oldest give way, and sane numbers.
#pragma once

#include "flywheel/effects.h"

#define FW_EFFECT_REACH 1e7f // Of places
#define FW_EFFECT_SIZE_LIMIT 4096.0f
#define FW_EFFECT_SECONDS_LIMIT 3600.0f

typedef struct fw_lifetime {
    float age, seconds;
    bool was_shown;
} fw_lifetime;

static inline fw_lifetime fw_lifetime_of(float seconds) {
    return (fw_lifetime){.seconds = fw_clamp(seconds, 0, FW_EFFECT_SECONDS_LIMIT)};
}

// False once it is over.
static inline bool fw_live_on(fw_lifetime *life, float dt) {
    life->age += life->was_shown ? dt : 0;
    life->was_shown = true;
    return life->age < life->seconds;
}

static inline float fw_life_left(const fw_lifetime *life) {
    return 1 - life->age / life->seconds;
}

// Which items of an array are in use, the oldest first.
typedef struct fw_ring {
    uint32_t first, count;
} fw_ring;

static inline uint32_t fw_ring_at(fw_ring ring, uint32_t number, uint32_t capacity) {
    return (ring.first + number) % capacity;
}

static inline void fw_ring_drop_oldest(fw_ring *ring, uint32_t capacity) {
    *ring = (fw_ring){fw_ring_at(*ring, 1, capacity), ring->count - 1};
}

// The place for a new item.
static inline uint32_t fw_ring_add(fw_ring *ring, uint32_t capacity) {
    if (ring->count == capacity) {
        fw_ring_drop_oldest(ring, capacity);
    }
    return fw_ring_at(*ring, ring->count++, capacity);
}

static inline bool fw_is_within_reach(fw_vec3 v) {
    return fabsf(v.x) <= FW_EFFECT_REACH && fabsf(v.y) <= FW_EFFECT_REACH && fabsf(v.z) <= FW_EFFECT_REACH;
}

// NaN gives 0.
static inline float fw_within(float value, float limit) {
    return isnan(value) ? 0 : fw_clamp(value, -limit, limit);
}

static inline bool fw_color_is_zero(fw_color color) {
    return !(color.r | color.g | color.b | color.a);
}

static inline fw_color fw_color_or_white(fw_color color) {
    return fw_color_is_zero(color) ? (fw_color){255, 255, 255, 255} : color;
}

static inline uint8_t fw_cover_of(fw_blend blend) {
    return blend == FW_BLEND_ADD ? 0 : blend == FW_BLEND_FLAME ? 190 : 255;
}
