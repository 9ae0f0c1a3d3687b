// All that stops light in a level, where its entities start.
#pragma once

#include "bake/materials.h"
#include "bake/rays.h"

// What a triangle is part of.
typedef struct fw_occluder {
    uint32_t surface;     // FW_LEVEL_NONE for a side of a brush that is not drawn
    uint32_t first_index; // Among the level's
    bool is_sky, is_curved;
} fw_occluder;

typedef struct fw_occluders {
    FW_ARRAY(fw_ray_triangle) triangles;
    FW_ARRAY(fw_occluder) owners;
    fw_vec3 *origins;         // Of each model
    uint32_t *opaque_brushes; // For each brush, FW_CONTENTS_SOLID if it is dark inside
} fw_occluders;

fw_occluders fw_list_occluders(const fw_level *level, const fw_bake_material *materials);
void fw_occluders_free(fw_occluders *occluders);
// For each model, where it is in the world and whether it casts shadows. Both arrays start as zeros.
void fw_place_models(const fw_level *level, fw_vec3 *origins, bool *cast_shadows);
// Whether it is dark inside, and so are its sides that are not drawn.
bool fw_is_opaque_brush(const fw_level *level, const fw_brush *brush, const fw_bake_material *materials);
