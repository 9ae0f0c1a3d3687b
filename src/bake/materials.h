// What a level's materials do in a bake.
#pragma once

#include "formats/material_light.h"

typedef struct fw_bake_material {
    bool is_used, is_scripted, is_sky;
    bool is_lit;    // Its surfaces get lightmaps
    bool is_opaque; // They cast shadows
    float glow;
    fw_script_light light;
    fw_vec3 reflectance, glow_color; // In linear light
} fw_bake_material;

// One for each of the level's, in `arena`, with no colours yet. It reads scripts, but no images.
fw_bake_material *fw_describe_bake_materials(const fw_level *level, fw_vfs *vfs, fw_arena *arena);
// Reads the images, for the colours.
void fw_color_bake_materials(fw_bake_material *materials, const fw_level *level, fw_vfs *vfs, fw_jobs *jobs,
                             const atomic_bool *is_cancelled);
