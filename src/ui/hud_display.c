#include "ui/hud_display.h"

#include "engine/hud.h"

void fw_hud_display_add_commands(fw_hud_display *display, fw_console *console) {
    display->crosshair = fw_add_convar(
        console, &(fw_convar_desc){"crosshair", "1", "Show the crosshair", .flags = FW_CVAR_ARCHIVE | FW_CVAR_INTEGER});
    display->shown = fw_find_convar(console, "cl_drawhud");
    display->scale = fw_find_convar(console, "ui_scale");
    fw_chat_add_commands(console);
}

void fw_hud_display_open(fw_hud_display *display, fw_engine *engine, const fw_binds *binds, fw_clipboard clipboard) {
    display->engine = engine;
    display->clipboard = clipboard;
    display->hud = fw_hud_create(fw_engine_vfs(engine), binds);
    fw_engine_set_hud(engine, display->hud);
}

void fw_hud_display_close(fw_hud_display *display) {
    fw_engine_set_hud(display->engine, NULL);
    fw_hud_painter_free(&display->painter);
    fw_hud_destroy(display->hud);
    display->hud = NULL;
    display->chat.is_open = false;
}

void fw_hud_display_draw(fw_hud_display *display, bool is_aiming, int width, int height) {
    bool is_shown = fw_convar_bool(display->shown);
    if (is_shown && is_aiming && fw_convar_bool(display->crosshair)) {
        fw_hud_add_crosshair(display->hud);
    }
    if (is_shown || display->chat.is_open) {
        fw_chat_draw(&display->chat, display->engine, display->hud, fw_convar_float(display->scale));
    }
    fw_hud_list list = fw_hud_take_list(display->hud);
    fw_hud_painter_draw(&display->painter, &list, width, height);
}
