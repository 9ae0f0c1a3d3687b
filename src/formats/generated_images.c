#include "formats/generated_images.h"

#include "base/hash.h"
#include "base/text.h"

enum {
    GRID_SIDE = 512,
    GRID_PANEL = GRID_SIDE / 2, // 64 units
    GRID_CELL = GRID_SIDE / 8,  // 16 units
    CHECKER_SIDE = 128,
    STAND_IN_HUES = 8,
    STAND_IN_SHADES = 3,
};

static const struct grid {
    const char *name;
    uint8_t fill[3], line[3];
    bool is_water;
} grids[] = {
    {"textures/dev/grey", {142, 146, 152}, {196, 200, 206}, false},
    {"textures/dev/dark", {66, 70, 78}, {118, 124, 134}, false},
    {"textures/dev/light", {214, 214, 210}, {150, 152, 156}, false},
    {"textures/dev/orange", {226, 132, 48}, {255, 204, 150}, false},
    {"textures/dev/blue", {62, 120, 196}, {160, 200, 244}, false},
    {"textures/dev/green", {84, 158, 92}, {172, 220, 170}, false},
    {"textures/dev/red", {196, 68, 60}, {246, 164, 152}, false},
    {"textures/dev/water", {36, 118, 168}, {150, 214, 236}, true},
    {"textures/tools/toolsblack", {0, 0, 0}, {0, 0, 0}, false},
};

static const struct grid *find_grid(const char *name) {
    for (size_t i = 0; i < FW_COUNT(grids); i++) {
        if (fw_name_equal(name, grids[i].name)) {
            return &grids[i];
        }
    }
    return NULL;
}

bool fw_is_grid_image(const char *name) {
    return find_grid(name) != NULL;
}

// Lines straddle the multiples of `spacing`, so that they tile.
static bool on_line(uint32_t x, uint32_t y, uint32_t spacing, uint32_t half_width) {
    return (x + half_width) % spacing < 2 * half_width || (y + half_width) % spacing < 2 * half_width;
}

// These give how far a texel is from the fill colour towards the line colour.
static float grid_pattern(uint32_t x, uint32_t y) {
    if (on_line(x, y, GRID_PANEL, 2)) {
        return 0.9f;
    }
    float panel = (x / GRID_PANEL + y / GRID_PANEL) % 2 ? 0.08f : 0;
    return panel + (on_line(x, y, GRID_CELL, 1) ? 0.3f : 0);
}

static float water_pattern(uint32_t x, uint32_t y, const float *sines) {
    uint32_t across = x + (uint32_t)(24 * (1 + sines[2 * y % GRID_SIDE]));
    uint32_t along = y + (uint32_t)(24 * (1 + sines[3 * x % GRID_SIDE]));
    float crest = 1 - fabsf(sines[2 * across % GRID_SIDE] + sines[2 * along % GRID_SIDE]) / 2;
    return 0.35f * crest * crest * crest * crest;
}

static fw_image draw_grid(const struct grid *grid) {
    float sines[GRID_SIDE];
    for (uint32_t i = 0; i < GRID_SIDE; i++) {
        sines[i] = sinf((float)(2 * FW_PI * i / GRID_SIDE));
    }
    fw_image image = fw_image_create(GRID_SIDE, GRID_SIDE);
    fw_random grain = {0};
    for (uint32_t i = 0; i < GRID_SIDE * GRID_SIDE; i++) {
        uint32_t x = i % GRID_SIDE, y = i / GRID_SIDE;
        float mix = grid->is_water ? water_pattern(x, y, sines) : grid_pattern(x, y);
        mix += fw_random_between(&grain, 0, 0.04f);
        for (uint32_t channel = 0; channel < 3; channel++) {
            float fill = grid->fill[channel];
            image.pixels[4 * i + channel] = (uint8_t)(fill + ((float)grid->line[channel] - fill) * mix);
        }
        image.pixels[4 * i + 3] = 255;
    }
    return image;
}

fw_image fw_generate_grid_image(const char *name) {
    return draw_grid(find_grid(name));
}

uint32_t fw_stand_in_tint_of(const char *name) {
    fw_random mixer = {fw_hash_bytes(FW_HASH_START, name, strlen(name))};
    return fw_random_below(&mixer, STAND_IN_HUES * STAND_IN_SHADES);
}

fw_image fw_generate_stand_in_image(uint32_t tint) {
    uint32_t hue = tint % STAND_IN_HUES, shade = tint / STAND_IN_HUES;
    struct grid grid = {0};
    for (uint32_t channel = 0; channel < 3; channel++) {
        float turns = (float)hue / STAND_IN_HUES - (float)channel / 3;
        float fill = 118 + 30 * (float)shade + 11 * cosf((float)(2 * FW_PI) * turns);
        grid.fill[channel] = (uint8_t)fill;
        grid.line[channel] = (uint8_t)(fill + 56);
    }
    return draw_grid(&grid);
}

fw_image fw_generate_checker_image(void) {
    static const uint8_t colors[2][4] = {{255, 0, 255, 255}, {0, 0, 0, 255}};
    fw_image image = fw_image_create(CHECKER_SIDE, CHECKER_SIDE);
    for (uint32_t i = 0; i < CHECKER_SIDE * CHECKER_SIDE; i++) {
        memcpy(image.pixels + 4 * i, colors[(i % CHECKER_SIDE / 16 + i / CHECKER_SIDE / 16) % 2], 4);
    }
    return image;
}
