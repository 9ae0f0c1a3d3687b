// The images of a scene's effects on the GPU, each loaded when it is first drawn.
#pragma once

#include "level/scene_effects.h"
#include "render/textures.h"

typedef struct fw_effect_image {
    uint32_t handle;
    float u, v, u_size, v_size; // Its part of that texture
    float width, aspect;        // In texels, and its height over that
    bool is_glow;
} fw_effect_image;

// The zero value is empty.
typedef struct fw_effect_images {
    fw_effect_image by_number[FW_EFFECT_IMAGE_LIMIT];
    uint32_t made, era;
    size_t bytes;
    bool has_warned;
} fw_effect_images;

// What cannot be loaded is a glow.
void fw_load_effect_image(fw_effect_images *images, const fw_textures *textures, const char *name, uint8_t number);
// Drops those from files.
void fw_effect_images_clear(fw_effect_images *images);
void fw_effect_images_free(fw_effect_images *images);
