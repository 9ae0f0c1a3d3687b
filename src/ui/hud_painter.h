// Draws a HUD's list with OpenGL: one call, and one more for a fade that multiplies.
#pragma once

#include "hud/hud.h"

// The zero value makes what it needs with the first list that has anything in it.
typedef struct fw_hud_painter {
    uint32_t program, vertex_array, quads, atlas;
    int size_location, atlas_height;
    bool is_hidden; // It then only keeps its atlas up to date
} fw_hud_painter;

// The list is stretched if the window's size is no longer its own.
void fw_hud_painter_draw(fw_hud_painter *painter, const fw_hud_list *list, int width, int height);
void fw_hud_painter_free(fw_hud_painter *painter);
