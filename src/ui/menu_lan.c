// The Connect page's list of the servers on the local network.
#include "engine/remote.h"
#include "ui/menu_pages.h"

enum {
    LOCK_WIDTH = 20,
    PLAYERS_WIDTH = 72,
    PING_WIDTH = 64,
};

void fw_menu_search_lan(fw_menu *menu) {
    fw_error error;
    menu->has_searched_lan = true;
    if (!fw_engine_search_lan(menu->desc.engine, &error)) {
        fw_menu_tell(menu, FW_COLOR_ERROR, "%s", error.message);
    }
}

static fw_rect take_right(fw_rect *area, float width) {
    area->width -= width;
    return (fw_rect){area->x + area->width, area->y, width, area->height};
}

static void show_lock(const fw_form *form, fw_rect area) {
    float unit = fw_form_pixels(form, 5), x = area.x + area.width / 2, y = area.y + floorf(area.height / 2 - unit / 3);
    fw_gui_ring(x, y - unit / 3, unit * 0.65f, fw_form_pixels(form, 1.5f), FW_COLOR_WARNING);
    fw_gui_fill((fw_rect){x - unit, y, 2 * unit, 1.6f * unit}, FW_COLOR_WARNING, unit / 4);
}

static void show_columns(const fw_form *form, fw_rect area, const fw_lan_server *server) {
    const fw_server_info *info = &server->info;
    char text[32];
    fw_format(text, sizeof text, "%.0f ms", 1000 * server->ping);
    fw_show_label(take_right(&area, fw_form_pixels(form, PING_WIDTH)), FW_RIGHT, FW_FONT_SMALL, FW_COLOR_DIM, text);
    fw_format(text, sizeof text, "%d / %d", info->players, info->max_players);
    fw_show_label(take_right(&area, fw_form_pixels(form, PLAYERS_WIDTH)), FW_RIGHT, FW_FONT_SMALL,
                  info->players < info->max_players || info->bots ? FW_COLOR_TEXT : FW_COLOR_WARNING, text);
    fw_show_label(take_right(&area, floorf(area.width * 0.3f)), FW_LEFT, FW_FONT_SMALL, FW_COLOR_DIM, info->map);
    fw_rect lock = take_right(&area, 1.5f * fw_form_pixels(form, LOCK_WIDTH));
    if (info->has_password) {
        show_lock(form, lock);
    }
    fw_show_label(area, FW_LEFT, FW_FONT_MENU, FW_COLOR_TEXT, info->name);
}

static bool show_server(fw_menu *menu, const fw_lan_server *server) {
    fw_form *form = &menu->form;
    fw_row row = fw_marked_row(form, 32, NULL);
    if (row.is_visible) {
        show_columns(form, fw_inset(form, row.area, FW_ROW_PAD), server);
    }
    if (row.is_hovered || (row.is_focused && form->help && !*form->help)) {
        char address[FW_ADDRESS_TEXT_SIZE];
        fw_format(menu->server_help, sizeof menu->server_help, "%s, with %d bot%s%s",
                  fw_address_print(&server->address, address), server->info.bots, server->info.bots == 1 ? "" : "s",
                  server->info.has_password ? ". It needs a password" : "");
        form->help = menu->server_help;
    }
    return fw_form_take_press(form, &row);
}

bool fw_menu_show_lan(fw_menu *menu) {
    fw_form *form = &menu->form;
    const fw_lan_search *search = fw_engine_lan(menu->desc.engine);
    bool is_chosen = false;
    fw_heading(form, "Local network");
    const char *state = search->port             ? "Searching..."
                        : search->servers.count  ? ""
                        : menu->has_searched_lan ? "No servers answered"
                                                 : "";
    if (fw_list_row(form, "Refresh", state, true)) {
        fw_menu_search_lan(menu);
    }
    for (uint32_t i = 0; i < search->servers.count; i++) {
        if (show_server(menu, &search->servers.items[i])) {
            fw_address_print(&search->servers.items[i].address, menu->address);
            is_chosen = true;
        }
    }
    return is_chosen;
}
