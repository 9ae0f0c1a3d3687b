// A level's lights, from the entities and materials of any dialect.
#pragma once

#include "bake/materials.h"

enum {
    FW_LIGHT_LIMIT = 1 << 15
};

typedef enum fw_light_kind {
    FW_LIGHT_POINT,
    FW_LIGHT_SUN,
    FW_LIGHT_PANEL, // A glowing triangle
} fw_light_kind;

// It has no padding, so it can be hashed.
typedef struct fw_light {
    uint32_t kind;
    fw_vec3 color;     // Below zero it darkens
    fw_vec3 position;  // A panel's middle
    fw_vec3 direction; // In which a spot, sun or panel shines
    float radius;      // Of what casts soft shadows; of a sun, at a distance of 1
    float wrap;        // The share that reaches a surface whatever its angle
    // A point is divided by this polynomial of the distance, and fades evenly to nothing at `range` unless that is 0.
    float falloff[3], range;
    float inner_cone, outer_cone, cone_power; // Cosines. With no power it is no spot
    fw_vec3 edges[2];                         // A panel's, from its first corner
    float area;
} fw_light;

// Whose compiler's numbers the level's lights are in.
typedef enum fw_light_style {
    FW_LIGHT_STYLE_QUAKE,
    FW_LIGHT_STYLE_QUAKE3,
    FW_LIGHT_STYLE_SOURCE,
} fw_light_style;

// Light adds up in the style's own space. Its power of 1 / `gamma` is the factor on a texture's colour.
typedef struct fw_atmosphere {
    uint32_t style;
    float gamma, brightest;
    fw_vec3 sky; // On a floor under the open sky
    fw_vec3 ambient, least;
    float bounce; // A factor on what surfaces reflect
} fw_atmosphere;

typedef struct fw_lights {
    FW_ARRAY(fw_light) all;
    fw_atmosphere atmosphere;
    bool has_glow;
} fw_lights;

// All but what takes its colour from images. False if the level has no light of any kind.
bool fw_read_lights(fw_lights *lights, const fw_level *level, const fw_bake_material *materials);
// Adds glowing surfaces and skies, once the materials are measured. `origins` is of each model.
void fw_add_glowing_surfaces(fw_lights *lights, const fw_level *level, const fw_bake_material *materials,
                             const fw_vec3 *origins);
