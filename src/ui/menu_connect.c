// The Connect page: an address to join, how that is going, the servers nearby, and those joined before.
#include "ui/menu_pages.h"

enum {
    RECENT_LIMIT = 8
};

static const fw_menu_setting credentials[] = {
    {"Password", "password", "Only for a server that asks for one. It is not saved", .control = FW_MENU_TEXT,
     .zero_label = "None"},
    {"Your name", "name", .control = FW_MENU_TEXT},
};

// None of these characters can end a command or a quotation.
static bool is_address(const char *text) {
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.:-_[]";
    return *text && !text[strspn(text, allowed)];
}

// Reads the next word, and moves past it. False at the end.
static bool next_word(const char **text, char word[FW_MENU_TEXT_SIZE]) {
    const char *start = fw_skip_space(*text);
    size_t length = strcspn(start, " \t");
    fw_format(word, FW_MENU_TEXT_SIZE, "%.*s", (int)length, start);
    *text = start + length;
    return length > 0;
}

void fw_menu_map_changed(fw_menu *menu) {
    const char *joined = fw_engine_server_address(menu->desc.engine);
    if (!fw_engine_level(menu->desc.engine) || !is_address(joined)) {
        return;
    }
    char list[FW_CONSOLE_VALUE_SIZE], server[FW_MENU_TEXT_SIZE];
    fw_copy_text(list, sizeof list, joined);
    const char *rest = fw_convar_text(menu->recent_servers);
    for (int count = 1; count < RECENT_LIMIT && next_word(&rest, server);) {
        size_t length = strlen(list);
        if (!fw_name_equal(server, joined) && length + strlen(server) + 2 < sizeof list) {
            fw_format(list + length, sizeof list - length, " %s", server);
            count++;
        }
    }
    fw_convar_set(menu->recent_servers, list);
}

void fw_menu_enter_connect(fw_menu *menu) {
    const char *last = fw_engine_last_address(menu->desc.engine);
    last = *last ? last : fw_convar_text(menu->recent_servers);
    next_word(&last, menu->address);
}

static void join(fw_menu *menu) {
    char address[FW_MENU_TEXT_SIZE], command[FW_MENU_TEXT_SIZE + 16];
    const char *rest = menu->address;
    if (!next_word(&rest, address) || *fw_skip_space(rest) || !is_address(address)) {
        fw_menu_tell(menu, FW_COLOR_ERROR, "An address is a host's name or IP address, and may end in :PORT");
        return;
    }
    fw_menu_apply_draft(menu);
    fw_format(command, sizeof command, "connect \"%s\"", address);
    fw_console_queue(menu->console, command);
}

static void show_progress(fw_form *form) {
    fw_rect track = fw_inset(form, fw_form_space(form, 3), FW_ROW_PAD);
    float phase = (float)fmod(fw_os_time(), 1.4) / 1.4f * 1.25f;
    float from = fmaxf(phase - 0.25f, 0) * track.width, to = fminf(phase, 1) * track.width;
    fw_gui_fill(track, FW_COLOR_HOVER, 0);
    fw_gui_fill((fw_rect){track.x + from, track.y, to - from, track.height}, FW_COLOR_ACCENT, 0);
}

static void show_recent_servers(fw_menu *menu) {
    const char *rest = fw_convar_text(menu->recent_servers);
    char server[FW_MENU_TEXT_SIZE];
    fw_heading(&menu->form, "Recent servers");
    if (!*fw_skip_space(rest)) {
        fw_paragraph(&menu->form, FW_COLOR_DIM, "Servers that you have joined appear here.");
    }
    while (next_word(&rest, server)) {
        bool is_current = fw_name_equal(server, fw_engine_server_address(menu->desc.engine));
        if (fw_list_row(&menu->form, server, is_current ? "current" : "", false)) {
            fw_copy_text(menu->address, sizeof menu->address, server);
            join(menu);
        }
    }
}

void fw_menu_show_connect(fw_menu *menu, fw_rect area) {
    fw_form *form = &menu->form;
    fw_form_begin_column(form, FW_PAGE_COLUMN, area);
    fw_show_label(fw_inset(form, fw_form_space(form, 44), FW_ROW_PAD), FW_LEFT, FW_FONT_LARGE, FW_COLOR_TEXT,
                  "Join a server");
    fw_form_begin_scrolling(form);
    fw_rect control;
    fw_row row =
        fw_labelled_row(form, "Address", "A name or an IP address. The port is 27015 unless you add :PORT", &control);
    bool joins = fw_edit_text(form, &row, control,
                              &(fw_text_field){"address", "host:port", menu->address, sizeof menu->address, false});
    for (size_t i = 0; i < FW_COUNT(credentials); i++) {
        joins |= fw_menu_show_setting(menu, &credentials[i]);
    }
    fw_form_space(form, 6);
    bool is_connecting = fw_engine_is_connecting(menu->desc.engine);
    bool is_pressed = fw_button_row(form, is_connecting ? "Cancel" : "Connect", NULL, !is_connecting);
    if (is_pressed && is_connecting) {
        fw_console_queue(menu->console, "disconnect");
    } else if (is_pressed || joins) {
        join(menu);
    }
    char notice[FW_NOTICE_SIZE];
    if (fw_engine_notice(menu->desc.engine, notice) || *fw_engine_farewell(menu->desc.engine)) {
        fw_paragraph(form, is_connecting ? FW_COLOR_TEXT : FW_COLOR_ERROR,
                     *notice ? notice : fw_engine_farewell(menu->desc.engine));
    }
    if (is_connecting) {
        show_progress(form);
    }
    if (fw_menu_show_lan(menu)) {
        join(menu);
    }
    show_recent_servers(menu);
    fw_form_end_scrolling(form);
}
