// Small surfaces that lie together and are drawn alike, joined so that a frame culls and sorts them as one.
#pragma once

#include "render/looks.h"

typedef struct fw_clump {
    fw_bounds bounds; // Wherever its material may move it
    fw_plane plane;   // It cannot be seen from behind this; zero if it may be seen from anywhere
    uint32_t material, fog, section;
    uint32_t first_surface, surface_count; // The others need not follow the first
    uint32_t bank, first_vertex;           // Set when it has been uploaded
    uint32_t index_count;
    const uint32_t *indices; // From `first_vertex`
} fw_clump;

// A section's.
typedef struct fw_clumps {
    FW_ARRAY(fw_clump) all;
    uint32_t *indices;
} fw_clumps;

typedef struct fw_piece fw_piece;

// Tells each piece which is its clump. The pieces must not have been uploaded.
fw_clumps fw_join_pieces(const fw_level *level, const fw_look *looks, fw_piece *pieces, uint32_t count);
void fw_clumps_free(fw_clumps *clumps);
