#include "ui/menu.h"

#include <stdlib.h>

#include "ui/news.h"

// Lengths at scale 1.
enum {
    CARD_WIDTH = 620,
    CARD_HEIGHT = 452,
    MARGIN = 28,
    COLUMN_WIDTH = 268,
    COLUMNS_TOP = 84,
    BUTTON_HEIGHT = 34,
    BUTTON_PITCH = 40,
    SLIDER_PITCH = 48,
    CHECKBOX_PITCH = 28,
    MAPS_HEIGHT = CARD_HEIGHT - COLUMNS_TOP - MARGIN - 3 * SLIDER_PITCH - 4,
};

void fw_menu_free(fw_menu *menu) {
    fw_array_free(&menu->maps);
    fw_arena_free(&menu->map_names);
}

static void add_map(const char *path, void *user) {
    fw_menu *menu = user;
    const char *name = path + strlen("maps/");
    const char *copy = fw_arena_strndup(&menu->map_names, name, (size_t)(strrchr(name, '.') - name));
    fw_array_push(&menu->maps, FW_MEM_UI, copy);
}

static int compare_names(const void *a, const void *b) {
    return fw_name_compare(*(const char *const *)a, *(const char *const *)b);
}

void fw_menu_find_maps(fw_menu *menu) {
    static const char *const extensions[] = {".bsp", ".vmf", ".map"};
    menu->maps.count = 0;
    menu->map_names.tag = FW_MEM_UI;
    fw_arena_reset(&menu->map_names);
    for (size_t i = 0; i < FW_COUNT(extensions); i++) {
        fw_vfs_list(fw_engine_vfs(menu->engine), "maps", extensions[i], add_map, menu);
    }
    if (menu->maps.count == 0) {
        return;
    }
    const char **names = menu->maps.items;
    qsort(names, menu->maps.count, sizeof *names, compare_names);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < menu->maps.count; i++) {
        if (!fw_name_equal(names[i], names[kept - 1])) {
            names[kept++] = names[i];
        }
    }
    menu->maps.count = kept;
}

// Walks down one column of the card.
typedef struct column {
    fw_console *console;
    float x, y, scale;
} column;

static fw_rect take_row(column *at, float height, float pitch) {
    fw_rect row = {at->x, at->y, floorf(COLUMN_WIDTH * at->scale), floorf(height * at->scale)};
    at->y += floorf(pitch * at->scale);
    return row;
}

static bool button(column *at, const char *label) {
    return fw_gui_button(take_row(at, BUTTON_HEIGHT, BUTTON_PITCH), label);
}

static void slider(column *at, const char *label, const char *name, float min, float max, bool whole) {
    fw_convar *convar = fw_find_convar(at->console, name);
    if (!convar) {
        return;
    }
    fw_rect caption = take_row(at, 0, 20);
    const char *text = fw_convar_text(convar);
    fw_gui_text(caption.x, caption.y, FW_FONT_BODY, FW_COLOR_TEXT, 0, label);
    fw_gui_text(caption.x + caption.width - fw_gui_measure(text, 0).width, caption.y, FW_FONT_BODY, FW_COLOR_ACCENT, 0,
                text);
    float value = fw_convar_float(convar);
    if (fw_gui_slider(take_row(at, 18, SLIDER_PITCH - 20), name, &value, min, max, whole)) {
        fw_convar_set_float(convar, value);
    }
}

static void checkbox(column *at, const char *label, const char *name) {
    fw_convar *convar = fw_find_convar(at->console, name);
    if (!convar) {
        return;
    }
    fw_rect row = take_row(at, 0, CHECKBOX_PITCH);
    bool on = fw_convar_bool(convar);
    if (fw_gui_checkbox(row.x, row.y, label, &on)) {
        fw_convar_set(convar, on ? "1" : "0");
    }
}

// With a connection to end or to try again, that button shares the row.
static void show_ways_out(const fw_menu *menu, column *at) {
    fw_rect row = take_row(at, BUTTON_HEIGHT, BUTTON_PITCH);
    char notice[FW_NOTICE_SIZE];
    bool is_remote = fw_engine_is_remote(menu->engine);
    if (is_remote || fw_engine_notice(menu->engine, notice)) {
        fw_rect half = row;
        half.width = row.width = floorf((row.width - (BUTTON_PITCH - BUTTON_HEIGHT) * at->scale) / 2);
        row.x += floorf(COLUMN_WIDTH * at->scale) - row.width;
        if (fw_gui_button(half, is_remote ? "Disconnect" : "Retry")) {
            fw_console_queue(at->console, is_remote ? "disconnect" : "retry");
        }
    }
    if (fw_gui_button(row, "Quit")) {
        fw_console_queue(at->console, "quit");
    }
}

static fw_menu_choice show_actions(const fw_menu *menu, column at) {
    fw_menu_choice choice = FW_MENU_STAY;
    if (fw_engine_level(menu->engine) && button(&at, "Resume")) {
        choice = FW_MENU_CLOSE;
    }
    if (button(&at, "Console")) {
        choice = FW_MENU_CONSOLE;
    }
    show_ways_out(menu, &at);
    take_row(&at, 0, 16);
    slider(&at, "Mouse sensitivity", "sensitivity", 0.1f, 10, false);
    slider(&at, "Field of view", "fov", 60, 120, true);
    take_row(&at, 0, 4);
    checkbox(&at, "Fullscreen", "mat_fullscreen");
    checkbox(&at, "Vertical sync", "mat_vsync");
    checkbox(&at, "Crosshair", "crosshair");
    checkbox(&at, "Frame rate", "cl_showfps");
    return choice;
}

static void show_maps(const fw_menu *menu, column *at) {
    fw_gui_text(at->x, at->y - floorf(24 * at->scale), FW_FONT_BODY, FW_COLOR_DIM, 0, "Maps");
    int current = -1;
    for (uint32_t i = 0; i < menu->maps.count; i++) {
        current = fw_name_equal(menu->maps.items[i], fw_engine_map_name(menu->engine)) ? (int)i : current;
    }
    fw_rect area = take_row(at, MAPS_HEIGHT, MAPS_HEIGHT + 14);
    int clicked = fw_gui_list(area, menu->maps.items, (int)menu->maps.count, current);
    if (clicked >= 0) {
        fw_engine_request_map(menu->engine, menu->maps.items[clicked]);
    }
}

fw_menu_choice fw_menu_show(fw_menu *menu, const fw_gui_input *input, float scale) {
    fw_rect card = {.width = floorf(CARD_WIDTH * scale), .height = floorf(CARD_HEIGHT * scale)};
    card.x = fmaxf(0, floorf((input->width - card.width) / 2));
    card.y = fmaxf(0, floorf((input->height - card.height) / 2));
    float margin = floorf(MARGIN * scale);
    column left = {fw_engine_console(menu->engine), card.x + margin, card.y + floorf(COLUMNS_TOP * scale), scale};
    column right = left;
    right.x += floorf((COLUMN_WIDTH + MARGIN) * scale);

    fw_gui_begin_panel("menu");
    fw_gui_fill((fw_rect){0, 0, input->width, input->height}, FW_COLOR_VEIL, 0);
    fw_gui_fill(card, FW_COLOR_PANEL, 0);
    fw_gui_fill((fw_rect){card.x, card.y, card.width, floorf(2 * scale)}, FW_COLOR_ACCENT, 0);
    fw_gui_text(left.x, card.y + margin, FW_FONT_TITLE, FW_COLOR_TEXT, 0, menu->title);
    fw_menu_choice choice = show_actions(menu, left);
    show_maps(menu, &right);
    slider(&right, "Volume", "volume", 0, 1, false);
    slider(&right, "Effects", "snd_sfxvolume", 0, 1, false);
    slider(&right, "Music", "snd_musicvolume", 0, 1, false);
    fw_show_notice(menu->engine, input, scale);
    fw_gui_end_panel();
    return choice;
}
