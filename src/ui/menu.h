// The main menu, which is also the pause menu: a rail of choices, and beside it the open page.
#pragma once

#include "console/binds.h"
#include "engine/engine.h"
#include "ui/gui.h"

typedef struct fw_menu fw_menu;

// What the options ask of the host.
typedef struct fw_menu_devices {
    void *user;
    void (*measure_screen)(void *user, int *width, int *height);
    void (*list_sound_devices)(void *user, fw_visit_text *visit, void *visitor);
} fw_menu_devices;

typedef struct fw_menu_desc {
    fw_engine *engine;
    fw_binds *binds;
    const char *title;
    fw_menu_devices devices;
} fw_menu_desc;

typedef enum fw_menu_outcome {
    FW_MENU_STAY,
    FW_MENU_CLOSE,
    FW_MENU_CONSOLE,
} fw_menu_outcome;

// Adds its convar, and the command `menu`, which posts a request.
fw_menu *fw_menu_create(fw_console *console);
void fw_menu_destroy(fw_menu *menu);
void fw_menu_start(fw_menu *menu, const fw_menu_desc *desc);

// At the page of this name, or for "" at the start. An unknown name gets a warning and the start.
void fw_menu_open(fw_menu *menu, const char *page);
// Applies what is being typed, and stops waiting for a key.
void fw_menu_leave(fw_menu *menu);
// One step back. False if there is none but closing the menu.
bool fw_menu_back(fw_menu *menu);
// While this is true, the next key is to be bound, and goes to fw_menu_bind_key() whatever it is.
bool fw_menu_awaits_key(const fw_menu *menu);
void fw_menu_bind_key(fw_menu *menu, fw_key key);
// Notes a server that has been joined.
void fw_menu_map_changed(fw_menu *menu);

// The scale at which it fits a window, given `ui_scale`.
float fw_menu_scale(float width, float height, float wish);
fw_menu_outcome fw_menu_show(fw_menu *menu, const fw_gui_input *input, float scale, bool is_painted);
