#include "hud/atlas.h"

enum {
    FIRST_HEIGHT = 128,
    HEIGHT_LIMIT = 4096,
    SHELF_STEP = 8,
    // What is all in use cannot be made smaller, so it is not tried in every frame.
    FRAMES_BETWEEN_EMPTYING = 30,
};

static void grow(fw_hud_atlas *atlas) {
    int height = atlas->height ? atlas->height : FIRST_HEIGHT;
    while (height < atlas->used_height) {
        height *= 2;
    }
    size_t row = FW_HUD_ATLAS_WIDTH * sizeof(fw_color);
    atlas->pixels = fw_realloc(FW_MEM_UI, atlas->pixels, row * (size_t)height);
    memset(atlas->pixels + (size_t)atlas->height * FW_HUD_ATLAS_WIDTH, 0, row * (size_t)(height - atlas->height));
    atlas->height = height;
}

static fw_atlas_shelf *find_shelf(fw_hud_atlas *atlas, int width, int height) {
    height = (height + SHELF_STEP - 1) / SHELF_STEP * SHELF_STEP;
    for (uint32_t i = 0; i < atlas->shelves.count; i++) {
        fw_atlas_shelf *shelf = &atlas->shelves.items[i];
        if (shelf->height >= height && shelf->height <= height + height / 2 &&
            shelf->used + width <= FW_HUD_ATLAS_WIDTH) {
            return shelf;
        }
    }
    if (atlas->used_height + height > HEIGHT_LIMIT) {
        atlas->has_overflowed = true;
        return NULL;
    }
    fw_array_push(&atlas->shelves, FW_MEM_UI, (fw_atlas_shelf){.top = atlas->used_height, .height = height});
    atlas->used_height += height;
    if (atlas->used_height > atlas->height) {
        grow(atlas);
    }
    return &atlas->shelves.items[atlas->shelves.count - 1];
}

fw_atlas_patch fw_atlas_reserve(fw_hud_atlas *atlas, int width, int height) {
    bool could_fit = width > 0 && height > 0 && width <= FW_HUD_ATLAS_WIDTH && height <= FW_HUD_ATLAS_WIDTH;
    fw_atlas_shelf *shelf = could_fit ? find_shelf(atlas, width, height) : NULL;
    if (!shelf) {
        return (fw_atlas_patch){0};
    }
    if (atlas->changed_bottom == 0 || shelf->top < atlas->changed_top) {
        atlas->changed_top = shelf->top;
    }
    if (shelf->top + height > atlas->changed_bottom) {
        atlas->changed_bottom = shelf->top + height;
    }
    shelf->used += width;
    return (fw_atlas_patch){(int16_t)(shelf->used - width), (int16_t)shelf->top, (int16_t)width,
                            .height = (int16_t)height};
}

void fw_atlas_tidy(fw_hud_atlas *atlas) {
    atlas->age++;
    bool is_nearly_full = atlas->used_height > HEIGHT_LIMIT / 4 * 3;
    if ((atlas->has_overflowed && atlas->age > FRAMES_BETWEEN_EMPTYING) ||
        (is_nearly_full && atlas->age > 20 * FRAMES_BETWEEN_EMPTYING)) {
        fw_atlas_empty(atlas);
    }
}

void fw_atlas_empty(fw_hud_atlas *atlas) {
    fw_hud_table_free(&atlas->patches);
    atlas->shelves.count = atlas->age = 0;
    atlas->used_height = 0;
    atlas->has_overflowed = false;
}

void fw_atlas_free(fw_hud_atlas *atlas) {
    fw_hud_table_free(&atlas->patches);
    fw_array_free(&atlas->shelves);
    fw_free(atlas->pixels);
}
