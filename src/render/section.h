// What one section of a level needs on the GPU. Building it touches no OpenGL, so any thread may do that.
#pragma once

#include "render/clumps.h"
#include "render/lightmap_tiles.h"
#include "render/mesh.h"
#include "render/plan.h"

// A surface on its way to the GPU.
typedef struct fw_piece {
    uint32_t surface, clump;
    uint32_t first_vertex; // Among the build's vertices
    fw_bounds bounds;      // Wherever its material may move it
    fw_plane plane;        // It cannot be seen from behind this; zero if it may be seen from anywhere
} fw_piece;

typedef struct fw_section_build {
    FW_ARRAY(fw_mesh_vertex) vertices;
    FW_ARRAY(fw_piece) pieces;
    fw_clumps clumps;
    // A whole level's atlas. Otherwise it is tiles, and lightmap coordinates count texels in the piece's own.
    fw_image atlas;
    fw_tile_place *places; // For each piece; NULL in a whole level
} fw_section_build;

fw_section_build fw_build_section(const fw_level *level, const fw_look *looks, const fw_section_plan *plan,
                                  uint32_t section, uint32_t tile_limit);
void fw_section_build_free(fw_section_build *build);
