// Light for models as compiled Source maps keep it: samples of indirect light in each leaf, and the lamps themselves.
// Colours are in linear light.
#pragma once

#include "level/level.h"

#define FW_BRIGHTEST_SHOWN_LIGHT 2.0f

typedef struct fw_leaf_probe {
    fw_vec3 position;
    fw_vec3 mean;
    fw_vec3 slope; // How much brighter a face towards each axis is than one away from it
} fw_leaf_probe;

typedef enum fw_leaf_filling {
    FW_LEAF_OPEN,
    FW_LEAF_WALL,
    FW_LEAF_SKY,
} fw_leaf_filling;

typedef struct fw_lit_leaf {
    fw_range probes;
    fw_leaf_filling filling;
} fw_lit_leaf;

typedef struct fw_lamp {
    bool is_sun;
    fw_vec3 origin, direction, color;
    float inner_cosine, outer_cosine; // It fades between them, away from its direction
    float falloff[3];                 // It is divided by these times 1, the distance and its square
    float reach;                      // Zero for no limit
} fw_lamp;

typedef struct fw_leaf_light {
    const fw_lit_leaf *leaves; // One for each of the level's
    const fw_leaf_probe *probes;
    const fw_lamp *lamps;
    uint32_t lamp_count;
} fw_leaf_light;

// The factor on a texture's stored colour. Light past the brightest keeps its hue.
fw_vec3 fw_shown_light(fw_vec3 linear);
// For a level that has leaf light. False deep in a wall, or outside.
bool fw_leaf_light_at(const fw_level *level, fw_vec3 point, fw_light_sample *sample);
