// Decides who gets each key: the UI, then the client game, then the binds. Whoever takes a press gets its release.
#pragma once

#include "console/binds.h"
#include "ui/hud_display.h"
#include "ui/ui.h"

typedef struct fw_router {
    fw_engine *engine;
    fw_binds *binds;
    fw_ui *ui;
    fw_hud_display *display; // For its chat line, which takes every key while it is open
    bool held_by_game[FW_KEY_COUNT];
    fw_key rebound; // The key that the menu has just bound, whose repeats count for nothing
} fw_router;

typedef struct fw_key_press {
    fw_key key;
    fw_key shortcut; // Where it differs: the letter that the layout gives the key, for Ctrl+C and the like
    bool repeat, ctrl, shift;
} fw_key_press;

bool fw_router_is_console_key(const fw_router *router, fw_key key);
void fw_router_press(fw_router *router, const fw_key_press *press);
void fw_router_release(fw_router *router, fw_key key);
void fw_router_release_all(fw_router *router);
// These release everything held.
void fw_router_toggle_console(fw_router *router);
void fw_router_toggle_menu(fw_router *router);
void fw_router_open_page(fw_router *router, const char *page);
// `command` is `messagemode` or `messagemode2`.
void fw_router_open_chat(fw_router *router, const char *command);
