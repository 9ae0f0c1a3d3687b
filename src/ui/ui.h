// Everything drawn over the world: the console, the menu and the HUD. Nothing is built until it is first shown.
#pragma once

#include "engine/engine.h"
#include "render/renderer.h"
#include "ui/menu.h"

typedef struct fw_ui fw_ui;

// Adds the UI's commands and convars. It needs no window.
fw_ui *fw_ui_create(fw_console *console);
void fw_ui_destroy(fw_ui *ui);

typedef struct fw_ui_desc {
    fw_engine *engine;
    const fw_renderer *renderer;
    const char *title; // Must last until fw_ui_stop()
    fw_clipboard clipboard;
    fw_binds *binds;
    fw_menu_devices devices;
} fw_ui_desc;

// Input and drawing belong between these two, with the OpenGL context current.
void fw_ui_start(fw_ui *ui, const fw_ui_desc *desc);
void fw_ui_stop(fw_ui *ui);
// In pixels.
void fw_ui_set_size(fw_ui *ui, int width, int height);

bool fw_ui_console_is_open(const fw_ui *ui);
bool fw_ui_menu_is_open(const fw_ui *ui);
// Whether either is open, and so takes all input.
bool fw_ui_has_input(const fw_ui *ui);
void fw_ui_show_console(fw_ui *ui, bool open);
void fw_ui_show_menu(fw_ui *ui, bool open);
// Opens the menu at a page, in place of the console.
void fw_ui_show_page(fw_ui *ui, const char *page);
fw_menu *fw_ui_menu(const fw_ui *ui);

// Each event takes effect at once, so none is lost or reordered however slow the frames are.
// A press or a repeat of a key, a gamepad button or a wheel notch.
void fw_ui_key(fw_ui *ui, fw_key key, bool ctrl, bool shift);
void fw_ui_text(fw_ui *ui, const char *text);
void fw_ui_move_mouse(fw_ui *ui, float x, float y);
void fw_ui_mouse_button(fw_ui *ui, bool down);

// Shows work that goes on in the background, with a share from 0 to 1. The text must last; NULL ends it.
void fw_ui_show_progress(fw_ui *ui, const char *text, float share);

// The scene may be NULL. `seconds` is the time since the last frame.
void fw_ui_draw(fw_ui *ui, const fw_scene *scene, double seconds);
