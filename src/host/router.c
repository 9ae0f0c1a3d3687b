#include "host/router.h"

void fw_router_release(fw_router *router, fw_key key) {
    if (router->held_by_game[key]) {
        router->held_by_game[key] = false;
        fw_engine_offer_key(router->engine, fw_key_name(key), false);
    }
    fw_binds_key(router->binds, key, false);
}

void fw_router_release_all(fw_router *router) {
    for (fw_key key = 0; key < FW_KEY_COUNT; key++) {
        fw_router_release(router, key);
    }
}

void fw_router_toggle_console(fw_router *router) {
    fw_router_release_all(router);
    router->display->chat.is_open = false;
    fw_ui_show_console(router->ui, !fw_ui_console_is_open(router->ui));
}

void fw_router_toggle_menu(fw_router *router) {
    fw_router_release_all(router);
    router->display->chat.is_open = false;
    fw_ui_show_menu(router->ui, !fw_ui_menu_is_open(router->ui));
}

void fw_router_open_page(fw_router *router, const char *page) {
    fw_router_release_all(router);
    router->display->chat.is_open = false;
    fw_ui_show_page(router->ui, page);
}

void fw_router_open_chat(fw_router *router, const char *command) {
    if (fw_engine_level(router->engine)) {
        fw_router_release_all(router);
        fw_ui_show_console(router->ui, false);
        fw_ui_show_menu(router->ui, false);
        fw_chat_open(&router->display->chat, command);
    }
}

static void press_bound_key(fw_router *router, fw_key key) {
    if (fw_chat_takes(fw_binds_text(router->binds, key))) {
        fw_router_open_chat(router, fw_binds_text(router->binds, key)); // At once, since letters may follow
    } else {
        fw_binds_key(router->binds, key, true);
    }
}

bool fw_router_is_console_key(const fw_router *router, fw_key key) {
    return fw_binds_runs(router->binds, key, "toggleconsole");
}

static void press_console_key(fw_router *router, fw_key key) {
    if (fw_name_equal(fw_binds_text(router->binds, key), "toggleconsole")) {
        fw_router_toggle_console(router); // At once, since the next key may come in this same frame
    } else {
        fw_binds_key(router->binds, key, true);
    }
}

// Escape always works, whatever it is bound to, so that no config can lock a player in.
static bool is_menu_key(const fw_router *router, fw_key key) {
    return key == FW_KEY_ESCAPE || (key == FW_KEY_START && !*fw_binds_text(router->binds, key)) ||
           (key == FW_KEY_B_BUTTON && fw_ui_has_input(router->ui));
}

static void press_menu_key(fw_router *router, fw_key key) {
    if (fw_ui_console_is_open(router->ui)) {
        fw_router_toggle_console(router);
    } else if (!fw_ui_menu_is_open(router->ui) || key == FW_KEY_START || !fw_menu_back(fw_ui_menu(router->ui))) {
        fw_router_toggle_menu(router);
    }
}

void fw_router_press(fw_router *router, const fw_key_press *press) {
    fw_key key = press->key;
    if (key == FW_KEY_NONE || (press->repeat && key == router->rebound)) {
        return;
    }
    router->rebound = FW_KEY_NONE;
    fw_hud_display *display = router->display;
    if (display->chat.is_open) {
        // The key that opened it may be Enter, and still be held.
        if (!press->repeat || !fw_chat_takes(fw_binds_text(router->binds, key))) {
            fw_chat_key(&display->chat, router->engine, press->shortcut ? press->shortcut : key, press->ctrl,
                        &display->clipboard);
        }
    } else if (fw_menu_awaits_key(fw_ui_menu(router->ui))) {
        if (!press->repeat) {
            fw_menu_bind_key(fw_ui_menu(router->ui), key);
            router->rebound = key;
        }
    } else if (fw_router_is_console_key(router, key)) {
        if (!press->repeat) {
            press_console_key(router, key);
        }
    } else if (is_menu_key(router, key)) {
        if (!press->repeat) {
            press_menu_key(router, key);
        }
    } else if (fw_ui_has_input(router->ui)) {
        fw_ui_key(router->ui, press->shortcut ? press->shortcut : key, press->ctrl, press->shift);
    } else if (!press->repeat && !router->held_by_game[key]) {
        router->held_by_game[key] = fw_engine_offer_key(router->engine, fw_key_name(key), true);
        if (!router->held_by_game[key]) {
            press_bound_key(router, key);
        }
    }
}
