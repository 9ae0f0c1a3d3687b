// What each section of a level holds and needs, worked out once at the load so that any of them can be built alone.
#pragma once

#include "render/looks.h"

// Room on the GPU.
typedef struct fw_gpu_room {
    uint32_t vertices, tiles;
} fw_gpu_room;

// The arrays with no count have an item for each section. All are in the arena that it was made with.
typedef struct fw_section_plan {
    fw_range *surfaces; // In `drawn_surfaces`
    uint32_t *drawn_surfaces;
    fw_bounds *bounds; // Wherever its materials may move it
    fw_range *needs;   // In `needed_parts`: its textures, numbered after the sections. None in a whole level
    uint32_t *needed_parts;
    uint32_t tile_side;      // Of the squares that lightmaps are packed in; zero in a whole level
    uint32_t side_limit;     // Of a texture
    fw_gpu_room working_set; // A guess at the most that will be wanted at once
} fw_section_plan;

// `distance` is how far sections are drawn without visibility data.
fw_section_plan fw_plan_sections(const fw_level *level, const fw_look *looks, const fw_textures *textures,
                                 float distance, fw_arena *arena);
