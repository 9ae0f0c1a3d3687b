#include "render/lightmap_tiles.h"

#include <stdlib.h>

#include "flywheel/log.h"
#include "level/sections.h"
#include "render/lightmap_atlas.h"
#include "render/mesh.h"

// What one surface uses of a lightmap.
typedef struct cutting {
    uint32_t lightmap, surface; // The latter among the request's
    fw_texel_box box;
} cutting;

// A box that is copied as one, for a run of cuttings.
typedef struct block {
    fw_range cuttings;
    fw_texel_box box;
    uint32_t tile, x, y;
} block;

typedef FW_ARRAY(block) block_list;

static int order_of(uint32_t a, uint32_t b) {
    return (a > b) - (a < b);
}

static int by_lightmap(const void *first, const void *second) {
    const cutting *a = first, *b = second;
    return a->lightmap != b->lightmap ? order_of(a->lightmap, b->lightmap) : order_of(a->surface, b->surface);
}

static int tallest_first(const void *first, const void *second) {
    const block *a = first, *b = second;
    int order = order_of(b->box.bottom - b->box.top, a->box.bottom - a->box.top);
    return order ? order : order_of(a->cuttings.first, b->cuttings.first);
}

static fw_texel_box join(fw_texel_box a, fw_texel_box b) {
    return (fw_texel_box){a.left < b.left ? a.left : b.left, a.top < b.top ? a.top : b.top,
                          a.right > b.right ? a.right : b.right, a.bottom > b.bottom ? a.bottom : b.bottom};
}

static bool fits_tile(fw_texel_box box, uint32_t side) {
    return box.right - box.left <= side && box.bottom - box.top <= side;
}

// Cuttings of one lightmap that overlap so much that the box around them all is smaller are copied together.
static block_list list_blocks(const cutting *cuttings, uint32_t count, uint32_t side) {
    block_list blocks = {0};
    fw_array_reserve(&blocks, FW_MEM_RENDER, count);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        fw_texel_box around = cuttings[first].box;
        uint64_t area = 0;
        for (; end < count && cuttings[end].lightmap == cuttings[first].lightmap; end++) {
            around = join(around, cuttings[end].box);
            area += fw_texel_box_area(cuttings[end].box);
        }
        bool are_joined = fw_texel_box_area(around) <= area && fits_tile(around, side);
        for (uint32_t i = first; i < (are_joined ? first + 1 : end); i++) {
            blocks.items[blocks.count++] =
                (block){{i, are_joined ? end - first : 1}, .box = are_joined ? around : cuttings[i].box};
        }
    }
    qsort(blocks.items, blocks.count, sizeof *blocks.items, tallest_first);
    return blocks;
}

// Fills shelves from the top, and gives the number of tiles.
static uint32_t place_blocks(block_list *blocks, const fw_tile_request *request) {
    uint32_t side = request->tile_side, tile = 0, x = 0, top = 0, bottom = 0, used = 0, left_out = 0;
    for (uint32_t i = 0; i < blocks->count; i++) {
        block *next = &blocks->items[i];
        uint32_t width = next->box.right - next->box.left, height = next->box.bottom - next->box.top;
        bool fits = fits_tile(next->box, side);
        if (fits && width > side - x) {
            x = 0;
            top = bottom;
        }
        if (fits && height > side - top) {
            tile++;
            x = top = bottom = 0;
        }
        if (!fits || tile >= request->tile_limit) {
            next->tile = FW_LEVEL_NONE;
            left_out += next->cuttings.count;
            continue;
        }
        next->tile = tile;
        next->x = x;
        next->y = top;
        x += width;
        bottom = top + height > bottom ? top + height : bottom;
        used = tile + 1;
    }
    if (left_out > 0) {
        fw_warn("%s: the lightmaps of %u surfaces do not fit in a texture, so those are lit by their vertices",
                request->level->path, left_out);
    }
    return used;
}

static void copy_block(const fw_level *level, const fw_lightmap *lightmap, const block *placed, fw_image *tiles) {
    uint32_t brightest = fw_brightest_light(level);
    fw_texel_box box = placed->box;
    for (uint32_t y = box.top; y < box.bottom; y++) {
        const uint8_t *in = lightmap->pixels + 3 * ((size_t)y * lightmap->width + box.left);
        size_t row = (size_t)placed->tile * tiles->width + placed->y + y - box.top;
        uint8_t *out = tiles->pixels + 4 * (row * tiles->width + placed->x);
        for (uint32_t x = box.left; x < box.right; x++, in += 3, out += 4) {
            fw_scale_light(in, level->light_scale, FW_FULL_LIGHT, brightest, out);
        }
    }
}

fw_image fw_pack_lightmap_tiles(const fw_tile_request *request, fw_tile_place *places) {
    const fw_level *level = request->level;
    cutting *cuttings = FW_NEW_ARRAY(FW_MEM_RENDER, cutting, request->surface_count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < request->surface_count; i++) {
        const fw_surface *surface = &level->surfaces.items[request->surfaces[i]];
        places[i] = (fw_tile_place){.tile = FW_LEVEL_NONE};
        if (surface->lightmap != FW_LEVEL_NONE) {
            cuttings[count++] = (cutting){surface->lightmap, i, fw_surface_texels(level, surface)};
        }
    }
    qsort(cuttings, count, sizeof *cuttings, by_lightmap);
    block_list blocks = list_blocks(cuttings, count, request->tile_side);
    fw_image tiles = fw_image_create(request->tile_side, request->tile_side * place_blocks(&blocks, request));
    for (uint32_t i = 0; i < blocks.count; i++) {
        const block *placed = &blocks.items[i];
        if (placed->tile == FW_LEVEL_NONE) {
            continue;
        }
        const cutting *members = &cuttings[placed->cuttings.first];
        copy_block(level, &level->lightmaps.items[members->lightmap], placed, &tiles);
        for (uint32_t j = 0; j < placed->cuttings.count; j++) {
            places[members[j].surface] = (fw_tile_place){placed->tile, (float)placed->x - (float)placed->box.left,
                                                         (float)placed->y - (float)placed->box.top};
        }
    }
    fw_array_free(&blocks);
    fw_free(cuttings);
    return tiles;
}
