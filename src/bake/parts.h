// A face that walls stand on is drawn as several convex parts. Each gets its own chart, so that no texel shows on both
// sides of a thin wall.
#pragma once

#include "level/level.h"

typedef struct fw_parts {
    fw_level level;   // A copy in which each part is a surface, with its own vertices. Indices keep their places
    uint32_t *owners; // For each of those, the surface that it was part of
} fw_parts;

// All that it makes is in `arena`. Past `most` surfaces, no more are split.
fw_parts fw_split_into_parts(const fw_level *level, uint32_t most, fw_arena *arena);
// The level's own surfaces again, with the parts' vertices and lightmaps.
fw_level fw_join_parts(const fw_parts *parts, const fw_level *level, fw_arena *arena);
