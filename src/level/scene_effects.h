// The part of a scene that is not solid: sprites, beams, decals and dynamic lights. Every number in it is finite.
#pragma once

#include "level/level.h"

// The first of a scene's images, which the renderer makes.
typedef enum fw_made_image {
    FW_MADE_GLOW,
    FW_MADE_SMOKE,
    FW_MADE_FLASH,
    FW_MADE_RING,
    FW_MADE_HOLE,
    FW_MADE_SCORCH,
    FW_MADE_SPARK,
    FW_MADE_CHIP,
    FW_MADE_IMAGE_COUNT,
} fw_made_image;

enum {
    FW_EFFECT_IMAGE_LIMIT = 256,
    FW_SCENE_SPRITE_LIMIT = 16384,
};

typedef enum fw_sprite_shape {
    FW_SPRITE_FACING,
    FW_SPRITE_SCALED,        // The same, but `size` is a factor on its image's width in texels
    FW_SPRITE_IN_VIEW_MODEL, // The same, in the eye's frame
    FW_SPRITE_FLAT,          // `axis` is its normal
    FW_SPRITE_STREAK,        // Drawn out to `origin` + `axis`
    FW_SPRITE_BEAM,          // A band to there
} fw_sprite_shape;

typedef struct fw_scene_sprite {
    fw_vec3 origin, axis;
    float size, rotation;
    fw_color color;
    uint8_t image, shape;
    uint8_t cover; // How much of what is behind it is hidden where it is opaque, of 255
} fw_scene_sprite;

typedef struct fw_decal_vertex {
    fw_vec3 position;
    float uv[2];
    float opacity;
    uint32_t material; // Of the surface under it
} fw_decal_vertex;

typedef struct fw_scene_decal {
    const fw_decal_vertex *vertices; // Three for each triangle
    uint32_t vertex_count;
    fw_vec3 origin; // In the world
    float radius;
    const fw_pose *pose; // Of the brush model that the vertices lie on; NULL for the world
    fw_color color;
    uint8_t image;
} fw_scene_decal;

typedef struct fw_scene_light {
    fw_vec3 origin;
    float radius;
    fw_vec3 color; // The factor on a texture's colour at its middle
} fw_scene_light;

typedef struct fw_scene_effects {
    const fw_scene_sprite *sprites;
    const fw_scene_decal *decals; // The oldest first
    const fw_scene_light *lights;
    uint32_t sprite_count, decal_count, light_count;
    const char *const *images; // Names, by number
    uint32_t image_era;        // While it is the same, so is each number's name
} fw_scene_effects;
