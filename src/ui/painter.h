// Puts the UI in the window's framebuffer with OpenGL.
#pragma once

#include "ui/gui.h"

typedef struct fw_ui_painter fw_ui_painter;

fw_ui_painter *fw_ui_painter_create(fw_gui *gui);
void fw_ui_painter_destroy(fw_ui_painter *painter);
// Draws the frame that has just ended.
void fw_ui_painter_draw(fw_ui_painter *painter, int width, int height);

uint32_t fw_link_ui_program(const char *vertex, const char *fragment);
