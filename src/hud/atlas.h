// The one picture that holds the glyphs and images in use. It grows downwards, so nothing in it ever moves.
#pragma once

#include "base/array.h"
#include "hud/hud.h"
#include "hud/table.h"

typedef struct fw_atlas_shelf {
    int top, height, used;
} fw_atlas_shelf;

// The zero value is empty.
typedef struct fw_hud_atlas {
    fw_color *pixels;
    int height, used_height;
    int changed_top, changed_bottom;
    FW_ARRAY(fw_atlas_shelf) shelves;
    fw_hud_table patches;
    bool has_overflowed;
    uint32_t age; // Frames since it was emptied
} fw_hud_atlas;

// Room whose every pixel the caller fills. Its width is 0 if there is none.
fw_atlas_patch fw_atlas_reserve(fw_hud_atlas *atlas, int width, int height);
static inline fw_color *fw_atlas_row(const fw_hud_atlas *atlas, fw_atlas_patch patch, int y) {
    return atlas->pixels + (size_t)(patch.y + y) * FW_HUD_ATLAS_WIDTH + patch.x;
}

// Between frames: empties it if it is about full, for what is still in use to come back.
void fw_atlas_tidy(fw_hud_atlas *atlas);
void fw_atlas_empty(fw_hud_atlas *atlas);
void fw_atlas_free(fw_hud_atlas *atlas);
