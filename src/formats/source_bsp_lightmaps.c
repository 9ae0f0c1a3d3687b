// Source BSP: each face's luxels, summed over the lamps that start on and packed into pages.
#include <stdlib.h>

#include "formats/source_bsp.h"
#include "level/leaf_light.h"

enum {
    PAGE_SIDE = 512,
    BORDER = 1, // A copy of the edge, since multisampling reads a little outside a face
    MAX_PAGES = 4096,
    NO_STYLE = 255,
    BUMPED_MAPS = 4, // The first is for a flat surface
    LUXEL_SIZE = 4,
    BLACK_EXPONENT = -10, // The compiler leaves a trace of light where there is none
};

typedef struct chart {
    uint32_t face, width, height;
} chart;

static uint32_t count_styles(const source_face *face) {
    uint32_t count = 0;
    while (count < FW_COUNT(face->styles) && face->styles[count] != NO_STYLE) {
        count++;
    }
    return count;
}

static size_t bytes_per_style(const source_face *face) {
    return (size_t)face->light_size[0] * face->light_size[1] * LUXEL_SIZE *
           (face->mapping.flags & SOURCE_BUMPED ? BUMPED_MAPS : 1);
}

// Leaves the chart empty if the face has no lightmap.
static bool measure(const source_file *file, uint32_t index, chart *measured, size_t *bytes_left) {
    source_face face;
    if (!fw_source_read_face(file, index, &face)) {
        return false;
    }
    if (face.light_offset < 0 || count_styles(&face) == 0 || (face.mapping.flags & (SOURCE_SKY | SOURCE_HIDDEN))) {
        return true;
    }
    const uint32_t limit = PAGE_SIDE - 2 * BORDER;
    if (face.light_size[0] - 1 >= limit || face.light_size[1] - 1 >= limit) {
        return fw_fail(file->error, "its lightmap is %u x %u luxels, and the limit is %u a side", face.light_size[0],
                       face.light_size[1], limit);
    }
    size_t size = bytes_per_style(&face) * count_styles(&face);
    if (fw_reader_slice(&file->lumps[SOURCE_LUXELS], (size_t)face.light_offset, size).overrun) {
        return fw_fail(file->error, "its lightmap runs past the end of the luxel lump");
    }
    if (size > *bytes_left) {
        return fw_fail(file->error, "the faces use more luxels than their lump holds");
    }
    *bytes_left -= size;
    *measured = (chart){index, face.light_size[0] + 2 * BORDER, face.light_size[1] + 2 * BORDER};
    return true;
}

static int tallest_first(const void *a, const void *b) {
    const chart *first = a, *second = b;
    if (first->height != second->height) {
        return first->height > second->height ? -1 : 1;
    }
    return first->face < second->face ? -1 : 1;
}

static bool place_on_shelves(source_file *file, const chart *charts, uint32_t count) {
    fw_level *level = file->level;
    uint32_t x = PAGE_SIDE, top = PAGE_SIDE, bottom = PAGE_SIDE;
    for (uint32_t i = 0; i < count; i++) {
        if (x + charts[i].width > PAGE_SIDE) {
            x = 0;
            top = bottom + charts[i].height > PAGE_SIDE ? 0 : bottom;
            bottom = top + charts[i].height;
            if (top == 0) {
                fw_array_push(&level->lightmaps, FW_MEM_LEVEL, (fw_lightmap){0});
            }
        }
        fw_lightmap *page = &level->lightmaps.items[level->lightmaps.count - 1];
        file->fates[charts[i].face] =
            (source_face_fate){level->lightmaps.count - 1, x + BORDER, top + BORDER, FW_LEVEL_NONE};
        x += charts[i].width;
        page->width = x > page->width ? x : page->width;
        page->height = bottom;
    }
    return level->lightmaps.count <= MAX_PAGES ||
           fw_fail(file->error, "its lightmaps need more than %d pages", MAX_PAGES);
}

// Three mantissas and their exponent, where 255 with an exponent of 0 leaves a colour as it is.
static fw_vec3 decode_luxel(const uint8_t *luxel, const float *factors) {
    return fw_scale(fw_v3(luxel[0], luxel[1], luxel[2]), factors[luxel[3]]);
}

static void fill_chart(const source_file *file, const source_face *face, const float *factors, uint8_t *first,
                       size_t row_size) {
    uint32_t width = face->light_size[0], height = face->light_size[1], styles = count_styles(face);
    size_t style_size = bytes_per_style(face);
    const uint8_t *luxel = file->lumps[SOURCE_LUXELS].data + face->light_offset;
    uint8_t *row = first;
    for (uint32_t y = 0; y < height; y++, row += row_size) {
        uint8_t *out = row;
        for (uint32_t x = 0; x < width; x++, luxel += LUXEL_SIZE, out += 3) {
            fw_vec3 sum = {0};
            for (uint32_t i = 0; i < styles; i++) {
                if (!file->is_style_off[face->styles[i]]) {
                    sum = fw_add(sum, decode_luxel(luxel + i * style_size, factors));
                }
            }
            fw_vec3 stored = fw_scale(fw_shown_light(sum), 255 / FW_BRIGHTEST_SHOWN_LIGHT);
            out[0] = (uint8_t)(stored.x + 0.499f);
            out[1] = (uint8_t)(stored.y + 0.499f);
            out[2] = (uint8_t)(stored.z + 0.499f);
        }
        memcpy(row - 3, row, 3);
        memcpy(out, out - 3, 3);
    }
    memcpy(first - row_size - 3, first - 3, 3 * ((size_t)width + 2));
    memcpy(row - 3, row - row_size - 3, 3 * ((size_t)width + 2));
}

static void fill_pages(source_file *file, const chart *charts, uint32_t count) {
    float factors[256];
    for (int exponent = -128; exponent < 128; exponent++) {
        factors[(uint8_t)exponent] = ldexpf(1, exponent < 32 ? exponent : 32) / 255;
    }
    uint8_t *pixels = NULL;
    for (uint32_t i = 0; i < count; i++) {
        const source_face_fate *fate = &file->fates[charts[i].face];
        fw_lightmap *page = &file->level->lightmaps.items[fate->lightmap];
        size_t row_size = 3 * (size_t)page->width;
        if (!pixels || !page->pixels) {
            page->pixels = pixels = fw_arena_alloc(&file->level->arena, row_size * page->height);
        }
        source_face face;
        fw_source_read_face(file, charts[i].face, &face);
        fill_chart(file, &face, factors, pixels + fate->y * row_size + 3 * (size_t)fate->x, row_size);
    }
}

static bool is_all_black(const fw_reader *luxels) {
    for (size_t i = 0; i < luxels->size; i += LUXEL_SIZE) {
        const uint8_t *luxel = luxels->data + i;
        if ((luxel[0] | luxel[1] | luxel[2]) && (int8_t)luxel[3] > BLACK_EXPONENT) {
            return false;
        }
    }
    return true;
}

bool fw_source_read_lightmaps(source_file *file) {
    // A map with no lamps is shown as one that was never lit.
    if (is_all_black(&file->lumps[SOURCE_LUXELS])) {
        file->counts[SOURCE_LUXELS] = 0;
    }
    uint32_t face_count = file->counts[SOURCE_FACES], count = 0;
    file->fates = fw_source_scratch(file, face_count, sizeof *file->fates);
    chart *charts = fw_source_scratch(file, face_count, sizeof *charts);
    size_t bytes_left = file->lumps[SOURCE_LUXELS].size;
    for (uint32_t i = 0; i < face_count; i++) {
        file->fates[i] = (source_face_fate){.lightmap = FW_LEVEL_NONE, .surface = FW_LEVEL_NONE};
        if (file->counts[SOURCE_LUXELS] > 0 && !measure(file, i, &charts[count], &bytes_left)) {
            return fw_source_blame(file, SOURCE_FACES, i);
        }
        count += charts[count].width > 0;
    }
    qsort(charts, count, sizeof *charts, tallest_first);
    if (!place_on_shelves(file, charts, count)) {
        return false;
    }
    fill_pages(file, charts, count);
    return true;
}
