#include "render/lightmap_atlas.h"

#include "flywheel/log.h"
#include "render/mesh.h"

enum {
    FULL_LIGHT_ROWS = 3
};

void fw_scale_light(const uint8_t stored[3], float light_scale, uint32_t full, uint32_t brightest, uint8_t scaled[3]) {
    float strongest = fw_max(fw_max(stored[0], stored[1]), fw_max(stored[2], 1));
    float factor = fw_clamp(light_scale * (float)full / 255, 0, (float)brightest / strongest);
    for (int channel = 0; channel < 3; channel++) {
        scaled[channel] = (uint8_t)((float)stored[channel] * factor + 0.499f);
    }
}

uint32_t fw_brightest_light(const fw_level *level) {
    // Quake 3's materials blend the lightmap as a colour, which cannot pass 1.
    return level->dialect == FW_DIALECT_QUAKE3 ? FW_FULL_LIGHT : 255;
}

static uint32_t choose_width(const fw_level *level, const fw_atlas_place *places, uint32_t side_limit) {
    uint64_t area = 0;
    uint32_t widest = 0, width = 4;
    for (uint32_t i = 0; i < level->lightmaps.count; i++) {
        const fw_lightmap *lightmap = &level->lightmaps.items[i];
        if (places[i].is_placed) {
            area += (uint64_t)lightmap->width * lightmap->height;
            widest = lightmap->width > widest ? lightmap->width : widest;
        }
    }
    while (2 * width <= side_limit && (width < widest || (uint64_t)width * width < area)) {
        width *= 2;
    }
    return width;
}

// Fills shelves from the top, and gives the height used.
static uint32_t place_on_shelves(const fw_level *level, fw_atlas_place *places, uint32_t width, uint32_t side_limit) {
    uint32_t x = 0, top = FULL_LIGHT_ROWS, bottom = top, left_out = 0;
    for (uint32_t i = 0; i < level->lightmaps.count; i++) {
        const fw_lightmap *lightmap = &level->lightmaps.items[i];
        if (!places[i].is_placed) {
            continue;
        }
        if (lightmap->width > width - x) {
            x = 0;
            top = bottom;
        }
        places[i] = (fw_atlas_place){lightmap->width <= width && lightmap->height <= side_limit - top, x, top};
        if (places[i].is_placed) {
            x += lightmap->width;
            bottom = top + lightmap->height > bottom ? top + lightmap->height : bottom;
        } else {
            left_out++;
        }
    }
    if (left_out > 0) {
        fw_warn("%s: %u lightmaps do not fit in %u x %u texels, so their surfaces are lit by their vertices",
                level->path, left_out, side_limit, side_limit);
    }
    return bottom;
}

static void copy_lightmap(const fw_level *level, const fw_lightmap *lightmap, fw_atlas_place place, fw_image *atlas) {
    uint32_t brightest = fw_brightest_light(level);
    const uint8_t *in = lightmap->pixels;
    for (uint32_t y = 0; y < lightmap->height; y++) {
        uint8_t *out = atlas->pixels + 4 * ((size_t)(place.y + y) * atlas->width + place.x);
        for (uint32_t x = 0; x < lightmap->width; x++, in += 3, out += 4) {
            fw_scale_light(in, level->light_scale, FW_FULL_LIGHT, brightest, out);
        }
    }
}

fw_lightmap_atlas fw_build_lightmap_atlas(const fw_level *level, uint32_t side_limit) {
    fw_atlas_place *places = FW_NEW_ARRAY(FW_MEM_RENDER, fw_atlas_place, level->lightmaps.count);
    for (uint32_t i = 0; i < level->surfaces.count; i++) {
        const fw_surface *surface = &level->surfaces.items[i];
        if (surface->lightmap != FW_LEVEL_NONE) {
            places[surface->lightmap].is_placed = true;
        }
    }
    uint32_t width = choose_width(level, places, side_limit);
    fw_image image = fw_image_create(width, place_on_shelves(level, places, width, side_limit));
    memset(image.pixels, FW_FULL_LIGHT, (size_t)width * FULL_LIGHT_ROWS * 4);
    for (uint32_t i = 0; i < level->lightmaps.count; i++) {
        if (places[i].is_placed) {
            copy_lightmap(level, &level->lightmaps.items[i], places[i], &image);
        }
    }
    return (fw_lightmap_atlas){image, places};
}
