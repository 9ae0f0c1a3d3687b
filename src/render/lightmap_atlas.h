// The lightmaps of a level that is one section, packed into one image. Its corner at (0, 0) is full light.
#pragma once

#include "formats/image.h"
#include "level/level.h"

typedef struct fw_atlas_place {
    bool is_placed;
    uint32_t x, y;
} fw_atlas_place;

typedef struct fw_lightmap_atlas {
    fw_image image;
    fw_atlas_place *places; // For each of the level's lightmaps
} fw_lightmap_atlas;

// Lightmaps that do not fit in `side_limit` are left out, with a warning.
fw_lightmap_atlas fw_build_lightmap_atlas(const fw_level *level, uint32_t side_limit);
// A level's stored light on a scale where `full` leaves a colour as it is. Light past `brightest` keeps its hue.
void fw_scale_light(const uint8_t stored[3], float light_scale, uint32_t full, uint32_t brightest, uint8_t scaled[3]);
// The most light that a level may have, where FW_FULL_LIGHT leaves a colour as it is.
uint32_t fw_brightest_light(const fw_level *level);
