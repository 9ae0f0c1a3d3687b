// The HUD in a window: what the game and the map drew, then the crosshair and the chat. It lies under the other UI.
#pragma once

#include "ui/chat.h"
#include "ui/hud_painter.h"

typedef struct fw_hud_display {
    fw_convar *shown, *crosshair, *scale;
    fw_engine *engine;
    fw_hud *hud;
    fw_hud_painter painter;
    fw_chat chat;
    fw_clipboard clipboard;
} fw_hud_display;

// After the UI's own.
void fw_hud_display_add_commands(fw_hud_display *display, fw_console *console);
// Drawing belongs between these two, with the OpenGL context current.
void fw_hud_display_open(fw_hud_display *display, fw_engine *engine, const fw_binds *binds, fw_clipboard clipboard);
void fw_hud_display_close(fw_hud_display *display);
void fw_hud_display_draw(fw_hud_display *display, bool is_aiming, int width, int height);
