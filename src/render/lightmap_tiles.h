// The texels that some surfaces use, cut out of their lightmaps and packed into square tiles. A tile can then go
// anywhere in an atlas that sections share.
#pragma once

#include "formats/image.h"
#include "level/level.h"

// Where the corner of a surface's whole lightmap would be, in texels from the corner of its tile.
typedef struct fw_tile_place {
    uint32_t tile; // FW_LEVEL_NONE if it has no lightmap, or that did not fit
    float x, y;
} fw_tile_place;

typedef struct fw_tile_request {
    const fw_level *level;
    const uint32_t *surfaces;
    uint32_t surface_count, tile_side, tile_limit;
} fw_tile_request;

// Gives the tiles one below the other, and fills a place for each surface.
fw_image fw_pack_lightmap_tiles(const fw_tile_request *request, fw_tile_place *places);
