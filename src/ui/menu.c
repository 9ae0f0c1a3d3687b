#include "ui/menu_pages.h"

// Lengths at scale 1.
enum {
    LEAST_WIDTH = 800,
    LEAST_HEIGHT = 450,
    USUAL_HEIGHT = 720,
    RAIL_WIDTH = 290,
    PANEL_WIDTH = 860,
    PANEL_HEIGHT = 680,
    FOOTER_HEIGHT = 54,
};

static const struct {
    const char *name;
    fw_menu_page page;
} page_names[] = {
    {"main", FW_PAGE_NONE},   {"play", FW_PAGE_PLAY},       {"connect", FW_PAGE_CONNECT}, {"options", FW_PAGE_VIDEO},
    {"video", FW_PAGE_VIDEO}, {"sound", FW_PAGE_SOUND},     {"mouse", FW_PAGE_MOUSE},     {"keys", FW_PAGE_KEYS},
    {"game", FW_PAGE_GAME},   {"gamepad", FW_PAGE_GAMEPAD},
};

static void list_pages(void *owner, fw_visit_text *visit, void *user) {
    (void)owner;
    for (size_t i = 0; i < FW_COUNT(page_names); i++) {
        visit(page_names[i].name, user);
    }
}

fw_menu *fw_menu_create(fw_console *console) {
    fw_menu *menu = FW_NEW(FW_MEM_UI, fw_menu);
    menu->console = console;
    menu->name_texts.tag = FW_MEM_UI;
    menu->recent_servers = fw_add_convar(console, &(fw_convar_desc){.name = "cl_recentservers",
                                                                    .help = "The servers last joined, newest first",
                                                                    .flags = FW_CVAR_ARCHIVE});
    fw_add_command(console, &(fw_command_desc){.name = "menu",
                                               .help = "menu [PAGE]: open the menu, at a page such as play or options",
                                               .flags = FW_CVAR_NEEDS_MAP});
    fw_console_set_completer(console, "menu", list_pages, NULL);
    return menu;
}

void fw_menu_destroy(fw_menu *menu) {
    fw_array_free(&menu->names);
    fw_arena_free(&menu->name_texts);
    fw_free(menu);
}

void fw_menu_start(fw_menu *menu, const fw_menu_desc *desc) {
    menu->desc = *desc;
}

void fw_menu_tell(fw_menu *menu, fw_ui_color color, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fw_vformat(menu->message, sizeof menu->message, format, arguments);
    va_end(arguments);
    menu->message_color = color;
}

void fw_menu_leave(fw_menu *menu) {
    fw_menu_apply_draft(menu);
    menu->keys = (fw_keys_page){0};
    menu->form.keyboard.text = NULL;
    menu->play.start = FW_START_NONE;
    *menu->message = 0;
}

void fw_menu_turn_to(fw_menu *menu, fw_menu_page page) {
    fw_menu_leave(menu);
    menu->page = page;
    menu->names.count = 0;
    fw_arena_reset(&menu->name_texts);
    menu->form.columns[FW_PAGE_COLUMN] = menu->form.columns[FW_SIDE_COLUMN] = (fw_form_column){0};
    menu->form.focused_column = page == FW_PAGE_NONE ? FW_RAIL_COLUMN : FW_PAGE_COLUMN;
    if (page == FW_PAGE_PLAY) {
        fw_menu_enter_play(menu);
    } else if (page == FW_PAGE_CONNECT) {
        fw_menu_enter_connect(menu);
    } else if (page != FW_PAGE_NONE) {
        fw_menu_enter_options(menu);
    }
}

static fw_menu_page page_named(const fw_menu *menu, const char *name) {
    char notice[FW_NOTICE_SIZE];
    for (size_t i = 0; i < FW_COUNT(page_names); i++) {
        if (fw_name_equal(name, page_names[i].name)) {
            return page_names[i].page;
        }
    }
    if (*name) {
        fw_warn("menu: \"%.64s\" is not one of main, play, connect, options, video, sound, mouse, keys, gamepad, game",
                name);
    }
    bool has_news = !fw_engine_level(menu->desc.engine) && fw_engine_notice(menu->desc.engine, notice);
    return has_news ? FW_PAGE_CONNECT : FW_PAGE_NONE;
}

void fw_menu_open(fw_menu *menu, const char *page) {
    menu->form.columns[FW_RAIL_COLUMN] = (fw_form_column){0};
    menu->form.uses_mouse = false;
    fw_menu_turn_to(menu, page_named(menu, page));
    if (fw_name_equal(page, "connect")) { // Not when news of a connection opens it
        fw_menu_search_lan(menu);
    }
}

bool fw_menu_back(fw_menu *menu) {
    if (menu->form.keyboard.text) {
        menu->form.keyboard.text = NULL;
        return true;
    }
    bool had_page = menu->page != FW_PAGE_NONE;
    fw_menu_turn_to(menu, FW_PAGE_NONE);
    return had_page || !fw_engine_level(menu->desc.engine);
}

float fw_menu_scale(float width, float height, float wish) {
    float fit = fminf(width / LEAST_WIDTH, height / LEAST_HEIGHT);
    float scale = fminf(fmaxf(height / USUAL_HEIGHT, 0.875f) * wish, fit);
    return fw_clamp(floorf(scale * 8) / 8, 0.375f, 6); // In steps, so that a resize seldom rebuilds the fonts
}

static bool rail_row(fw_form *form, const char *label, bool is_open) {
    fw_row row = fw_marked_row(form, 42, NULL);
    fw_rect area = fw_inset(form, row.area, FW_ROW_PAD);
    fw_show_label(area, FW_LEFT, FW_FONT_LARGE, is_open ? FW_COLOR_ACCENT : FW_COLOR_TEXT, label);
    if (is_open) {
        fw_gui_arrow(area.x + area.width, area.y + area.height / 2, 5 * form->scale, FW_COLOR_ACCENT);
    }
    return fw_form_take_press(form, &row);
}

// True if one was pressed.
static bool show_games_buttons(fw_menu *menu) {
    const fw_menu_commands *buttons = &fw_engine_menu_rows(menu->desc.engine)->buttons;
    const char *group = "";
    bool was_pressed = false;
    for (uint32_t i = 0; i < buttons->count; i++) {
        const fw_menu_command *button = &buttons->items[i];
        if (!fw_menu_offers(menu, button)) {
            continue;
        }
        if (strcmp(group, button->group) != 0) {
            group = button->group;
            fw_heading(&menu->form, group);
        }
        if (fw_list_row(&menu->form, button->label, "", false)) {
            fw_console_queue(menu->console, button->command);
            was_pressed = true;
        }
    }
    return was_pressed;
}

static fw_menu_outcome show_choices(fw_menu *menu) {
    static const struct {
        const char *label;
        fw_menu_page page;
    } pages[] = {{"Play", FW_PAGE_PLAY}, {"Connect", FW_PAGE_CONNECT}, {"Options", FW_PAGE_VIDEO}};
    fw_form *form = &menu->form;
    bool has_map = fw_engine_level(menu->desc.engine) != NULL;
    fw_menu_outcome outcome = has_map && rail_row(form, "Resume", false) ? FW_MENU_CLOSE : FW_MENU_STAY;
    for (size_t i = 0; i < FW_COUNT(pages); i++) {
        if (rail_row(form, pages[i].label,
                     pages[i].page == (menu->page < FW_PAGE_VIDEO ? menu->page : FW_PAGE_VIDEO))) {
            fw_menu_turn_to(menu, pages[i].page);
            if (pages[i].page == FW_PAGE_CONNECT) {
                fw_menu_search_lan(menu);
            }
        }
    }
    if (has_map && show_games_buttons(menu)) {
        outcome = FW_MENU_CLOSE;
    }
    fw_rect rule = fw_inset(form, fw_form_space(form, 25), FW_ROW_PAD);
    fw_gui_fill((fw_rect){rule.x, rule.y + floorf(rule.height / 2), rule.width, fw_form_pixels(form, 1)},
                FW_COLOR_FOCUS_WASH, 0);
    if (rail_row(form, "Console", false)) {
        outcome = FW_MENU_CONSOLE;
    }
    if (has_map && rail_row(form, "Disconnect", false)) {
        fw_console_queue(menu->console, "disconnect");
        fw_form_focus(form, FW_RAIL_COLUMN, 0); // Or a second press would find Quit in its place
    }
    if (rail_row(form, "Quit", false)) {
        fw_console_queue(menu->console, "quit");
    }
    return outcome;
}

static void show_title(fw_menu *menu) {
    fw_form *form = &menu->form;
    fw_rect area = fw_inset(form, fw_form_space(form, 44), FW_ROW_PAD);
    bool fits = fw_gui_measure_in(FW_FONT_TITLE, menu->desc.title, 0).width <= area.width;
    fw_show_label(area, FW_LEFT, fits ? FW_FONT_TITLE : FW_FONT_LARGE, FW_COLOR_TEXT, menu->desc.title);
    fw_gui_fill((fw_rect){area.x, area.y + area.height, fw_form_pixels(form, 44), fw_form_pixels(form, 4)},
                FW_COLOR_ACCENT, 0);
    const char *server = fw_engine_server_address(menu->desc.engine);
    char place[FW_NOTICE_SIZE] = "";
    if (fw_engine_level(menu->desc.engine)) {
        fw_format(place, sizeof place, "%s%s%s", fw_engine_map_name(menu->desc.engine), *server ? " on " : "", server);
    }
    fw_show_label(fw_inset(form, fw_form_space(form, 48), FW_ROW_PAD), FW_LEFT, FW_FONT_SMALL, FW_COLOR_DIM, place);
}

static fw_menu_outcome show_rail(fw_menu *menu, fw_rect rail, float margin) {
    fw_form *form = &menu->form;
    fw_gui_fill(rail, FW_COLOR_GLASS, 0);
    float side = fmaxf(floorf(margin * 0.6f), fw_form_pixels(form, 14)), foot = fw_form_pixels(form, 36);
    fw_rect area = {rail.x + side, margin, rail.width - 2 * side, rail.height - margin - foot};
    fw_show_label(fw_inset(form, (fw_rect){area.x, rail.height - foot, area.width, foot}, FW_ROW_PAD), FW_LEFT,
                  FW_FONT_SMALL, FW_COLOR_DIM, form->uses_pad ? "A  Select     B  Back" : "Esc  Back");
    fw_form_begin_column(form, FW_RAIL_COLUMN, area);
    show_title(menu);
    fw_form_begin_scrolling(form);
    fw_menu_outcome outcome = show_choices(menu);
    fw_form_end_scrolling(form);
    return outcome;
}

static void show_page(fw_menu *menu, fw_rect panel) {
    fw_form *form = &menu->form;
    float pad = fw_form_pixels(form, 18), foot = fw_form_pixels(form, FOOTER_HEIGHT);
    fw_gui_fill(panel, FW_COLOR_GLASS, 0);
    fw_gui_fill((fw_rect){panel.x, panel.y, panel.width, fw_form_pixels(form, 3)}, FW_COLOR_ACCENT, 0);
    fw_rect area = {panel.x + pad, panel.y + pad, panel.width - 2 * pad, panel.height - foot - floorf(1.5f * pad)};
    if (menu->page == FW_PAGE_PLAY) {
        fw_menu_show_play(menu, area);
    } else if (menu->page == FW_PAGE_CONNECT) {
        fw_menu_show_connect(menu, area);
    } else {
        fw_menu_show_options(menu, area);
    }
    fw_rect footer = {panel.x, panel.y + panel.height - foot, panel.width, foot};
    fw_gui_fill(footer, FW_COLOR_HOVER_WASH, 0);
    footer = fw_inset(form, footer, 18 + FW_ROW_PAD);
    const char *text = *menu->message ? menu->message : form->help ? form->help : "";
    float height = fw_gui_measure_in(FW_FONT_SMALL, text, footer.width).height;
    fw_gui_text(footer.x, footer.y + fmaxf(0, floorf((foot - height) / 2)), FW_FONT_SMALL,
                *menu->message ? menu->message_color : FW_COLOR_DIM, footer.width, text);
}

// With no map to look at, rings spread from near a corner.
static void show_backdrop(const fw_menu *menu, const fw_gui_input *input) {
    bool has_map = fw_engine_level(menu->desc.engine) != NULL;
    fw_gui_fill((fw_rect){0, 0, input->width, input->height}, has_map ? FW_COLOR_SHADE : FW_COLOR_HOVER, 0);
    float x = input->width * 0.86f, y = input->height * 0.78f, step = input->height / 7;
    for (int i = 1; !has_map && i <= 6; i++) {
        fw_gui_ring(x, y, step * (float)i, step * (i == 3 ? 0.08f : 0.5f),
                    i == 3 ? FW_COLOR_ACCENT : FW_COLOR_HOVER_WASH);
    }
}

fw_menu_outcome fw_menu_show(fw_menu *menu, const fw_gui_input *input, float scale, bool is_painted) {
    fw_form *form = &menu->form;
    fw_form_begin(form, input, scale, fw_menu_awaits_key(menu));
    if (form->is_pressed || input->key) {
        *menu->message = 0;
    }
    menu->is_painted = is_painted;
    menu->draft_was_shown = false;

    // A small window gives up the margins first.
    float room = fminf((input->width / scale - LEAST_WIDTH) / 400, (input->height / scale - LEAST_HEIGHT) / 250);
    room = fw_clamp(room, 0, 1);
    float margin = fw_form_pixels(form, 12 + 32 * room);
    fw_rect rail = {0, 0, fw_form_pixels(form, RAIL_WIDTH - 90 * (1 - room)), input->height};
    fw_rect panel = {rail.width + margin, margin,
                     fminf(fw_form_pixels(form, PANEL_WIDTH), input->width - rail.width - 2 * margin),
                     fminf(fw_form_pixels(form, PANEL_HEIGHT), input->height - 2 * margin)};

    fw_gui_begin_panel("menu");
    show_backdrop(menu, input);
    fw_menu_page page = menu->page;
    fw_menu_outcome outcome = show_rail(menu, rail, margin);
    if (page != FW_PAGE_NONE && page == menu->page) {
        show_page(menu, panel);
    }
    fw_show_pad_keyboard(form);
    fw_form_end(form);
    if (!menu->draft_was_shown) {
        fw_menu_apply_draft(menu);
    }
    fw_gui_end_panel();
    return outcome;
}
