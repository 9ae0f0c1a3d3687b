// The Play page: the maps, and the match's settings.
#include <stdlib.h>

#include "base/log.h"
#include "ui/menu_pages.h"

static const fw_menu_setting players = {
    "Players allowed",
    "maxplayers",
    "With 1 you play alone, or against bots. Above that, others can join, and bots take places too",
    .control = FW_MENU_SLIDER,
    .min = 1,
    .max = 32};

static const fw_menu_setting server_settings[] = {
    {"Server name", "hostname", "What other players see", .control = FW_MENU_TEXT},
    {"Password", "sv_password", "What other players must give to join", .control = FW_MENU_TEXT, .zero_label = "None"},
};

static void add_map(const char *path, void *user) {
    fw_menu *menu = user;
    const char *name = path + strlen("maps/");
    const char *copy = fw_arena_strndup(&menu->name_texts, name, (size_t)(strrchr(name, '.') - name));
    fw_array_push(&menu->names, FW_MEM_UI, copy);
}

static int compare_names(const void *a, const void *b) {
    return fw_name_compare(*(const char *const *)a, *(const char *const *)b);
}

static void find_maps(fw_menu *menu) {
    static const char *const extensions[] = {".bsp", ".vmf", ".map"};
    for (size_t i = 0; i < FW_COUNT(extensions); i++) {
        fw_vfs_list(fw_engine_vfs(menu->desc.engine), "maps", extensions[i], add_map, menu);
    }
    if (menu->names.count == 0) {
        return;
    }
    const char **names = menu->names.items;
    qsort(names, menu->names.count, sizeof *names, compare_names);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < menu->names.count; i++) {
        if (!fw_name_equal(names[i], names[kept - 1])) {
            names[kept++] = names[i];
        }
    }
    menu->names.count = kept;
}

void fw_menu_enter_play(fw_menu *menu) {
    fw_play_page *page = &menu->play;
    find_maps(menu);
    *page->filter = 0;
    if (*fw_engine_map_name(menu->desc.engine)) {
        fw_copy_text(page->chosen, sizeof page->chosen, fw_engine_map_name(menu->desc.engine));
    }
    for (uint32_t i = 0; i < menu->names.count; i++) {
        if (fw_name_equal(menu->names.items[i], page->chosen)) {
            fw_form_focus(&menu->form, FW_PAGE_COLUMN, (int)i + 1);
        }
    }
}

// Typing in the list goes to the filter.
static void show_filter(fw_menu *menu) {
    fw_form *form = &menu->form;
    char *filter = menu->play.filter;
    const char *typed = form->input->text;
    size_t length = strlen(filter), room = sizeof menu->play.filter - length;
    if (typed && *typed != ' ' && strlen(typed) < room && form->focused_column == FW_PAGE_COLUMN &&
        form->columns[FW_PAGE_COLUMN].focus > 0) {
        fw_copy_text(filter + length, room, typed);
        fw_form_focus(form, FW_PAGE_COLUMN, 0);
    }
    fw_row row = fw_form_row(form, 32, "Type any part of a map's name");
    char placeholder[48];
    fw_format(placeholder, sizeof placeholder, "Search %u map%s", menu->names.count, menu->names.count == 1 ? "" : "s");
    fw_text_field field = {"filter", placeholder, filter, sizeof menu->play.filter, false};
    if (fw_edit_text(form, &row, fw_inset(form, row.area, FW_ROW_PAD), &field)) {
        fw_form_focus(form, FW_SIDE_COLUMN, 0);
    }
    fw_form_space(form, 8);
}

static void show_maps(fw_menu *menu) {
    fw_form *form = &menu->form;
    fw_play_page *page = &menu->play;
    const char *first = "";
    bool chosen_is_listed = false;
    fw_form_begin_scrolling(form);
    for (uint32_t i = 0; i < menu->names.count; i++) {
        const char *name = menu->names.items[i];
        if (!fw_name_contains(name, page->filter)) {
            continue;
        }
        first = *first ? first : name;
        bool is_running = fw_name_equal(name, fw_engine_map_name(menu->desc.engine));
        bool is_focused = form->focused_column == FW_PAGE_COLUMN && form->columns[FW_PAGE_COLUMN].focus == form->row;
        bool is_pressed = fw_list_row(form, name, is_running ? "playing" : "", fw_name_equal(name, page->chosen));
        if (is_pressed || (is_focused && !form->is_pressed)) {
            fw_copy_text(page->chosen, sizeof page->chosen, name);
        }
        if (is_pressed && !form->is_pressed) {
            fw_form_focus(form, FW_SIDE_COLUMN, 0);
        }
        chosen_is_listed |= fw_name_equal(name, page->chosen);
    }
    if (!chosen_is_listed) {
        fw_copy_text(page->chosen, sizeof page->chosen, first);
    }
    if (!*first) {
        fw_paragraph(form, FW_COLOR_DIM, menu->names.count ? "No map has that in its name." : "There are no maps.");
    }
    fw_form_end_scrolling(form);
}

// A map that loads closes the menu, so one that is no longer pending has failed.
static void follow_start(fw_menu *menu) {
    fw_play_page *page = &menu->play;
    if (page->start == FW_START_CHOSEN && menu->is_painted) {
        page->start = FW_START_REQUESTED;
        page->log_line = fw_log_line_count();
        fw_engine_request_map(menu->desc.engine, page->chosen);
    } else if (page->start == FW_START_REQUESTED && !fw_engine_map_is_pending(menu->desc.engine)) {
        page->start = FW_START_NONE;
        fw_log_line line;
        for (uint64_t number = page->log_line; fw_log_get_line(number, &line); number++) {
            if (line.level == FW_LOG_ERROR) {
                fw_menu_tell(menu, FW_COLOR_ERROR, "%s", line.text);
            }
        }
    }
}

static void show_match(fw_menu *menu) {
    fw_form *form = &menu->form;
    fw_play_page *page = &menu->play;
    fw_show_label(fw_inset(form, fw_form_space(form, 44), FW_ROW_PAD), FW_LEFT, FW_FONT_LARGE, FW_COLOR_TEXT,
                  *page->chosen ? page->chosen : "No map");
    const char *label = page->start == FW_START_NONE ? "Start" : "Loading…";
    if (fw_button_row(form, label, "Leave what is being played, and start this map", *page->chosen != 0) &&
        *page->chosen) {
        page->start = FW_START_CHOSEN;
    }
    fw_form_begin_scrolling(form);
    fw_heading(form, "Match");
    fw_menu_show_setting(menu, &players);
    fw_menu_show_section(menu, FW_MENU_MATCH);
    if (fw_convar_int(fw_find_convar(menu->console, players.convar)) > 1) {
        fw_heading(form, "Server");
        fw_menu_show_settings(menu, server_settings, FW_COUNT(server_settings));
    }
    fw_form_end_scrolling(form);
}

void fw_menu_show_play(fw_menu *menu, fw_rect area) {
    fw_form *form = &menu->form;
    float list_width = floorf(area.width * 0.36f), gap = fw_form_pixels(form, 20);
    fw_form_begin_column(form, FW_PAGE_COLUMN, (fw_rect){area.x, area.y, list_width, area.height});
    fw_show_label(fw_inset(form, fw_form_space(form, 44), FW_ROW_PAD), FW_LEFT, FW_FONT_LARGE, FW_COLOR_TEXT, "Maps");
    fw_form_space(form, 8);
    show_filter(menu);
    show_maps(menu);
    fw_form_begin_column(form, FW_SIDE_COLUMN,
                         (fw_rect){area.x + list_width + gap, area.y, area.width - list_width - gap, area.height});
    show_match(menu);
    follow_start(menu);
}
