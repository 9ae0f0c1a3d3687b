// Hashes and seeded random numbers: the same on every machine, and not for secrets.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "flywheel/math.h"

// The FNV-1a offset basis: the hash of nothing.
#define FW_HASH_START UINT64_C(0xcbf29ce484222325)

static inline uint64_t fw_hash_byte(uint64_t hash, uint8_t byte) {
    return (hash ^ byte) * UINT64_C(0x100000001b3);
}

static inline uint64_t fw_hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        hash = fw_hash_byte(hash, ((const uint8_t *)bytes)[i]);
    }
    return hash;
}

// For whole files: it takes eight bytes at a step.
static inline uint64_t fw_hash_file(uint64_t hash, const uint8_t *bytes, size_t size) {
    size_t done = 0;
    for (uint64_t word; done + sizeof word <= size; done += sizeof word) {
        memcpy(&word, bytes + done, sizeof word);
        hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 32;
    }
    return fw_hash_bytes(hash + size, bytes + done, size - done);
}

// For a value with no padding in it.
#define fw_hash_value(hash, value) fw_hash_bytes(hash, &(value), sizeof(value))

// SplitMix64. Any state is a good seed.
typedef struct fw_random {
    uint64_t state;
} fw_random;

static inline uint64_t fw_random_next(fw_random *random) {
    random->state += UINT64_C(0x9e3779b97f4a7c15);
    uint64_t bits = (random->state ^ random->state >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

// From 0 to limit - 1.
static inline uint32_t fw_random_below(fw_random *random, uint32_t limit) {
    return (uint32_t)((fw_random_next(random) >> 32) * limit >> 32);
}

static inline float fw_random_between(fw_random *random, float low, float high) {
    return low + (high - low) * ((float)(fw_random_next(random) >> 40) * 0x1p-24f);
}

static inline fw_vec3 fw_random_point(fw_random *random, fw_bounds bounds) {
    float x = fw_random_between(random, bounds.min.x, bounds.max.x);
    float y = fw_random_between(random, bounds.min.y, bounds.max.y);
    return fw_v3(x, y, fw_random_between(random, bounds.min.z, bounds.max.z));
}
