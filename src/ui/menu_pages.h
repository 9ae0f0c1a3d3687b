// What the menu's own files share.
#pragma once

#include "engine/menu_rows.h"
#include "ui/menu.h"
#include "ui/widgets.h"

enum {
    FW_RAIL_COLUMN,
    FW_PAGE_COLUMN,
    FW_SIDE_COLUMN,
};

enum {
    FW_MENU_TEXT_SIZE = FW_GUI_FIELD_SIZE
};

// Those from FW_PAGE_VIDEO on are the tabs of the options.
typedef enum fw_menu_page {
    FW_PAGE_NONE,
    FW_PAGE_PLAY,
    FW_PAGE_CONNECT,
    FW_PAGE_VIDEO,
    FW_PAGE_SOUND,
    FW_PAGE_MOUSE,
    FW_PAGE_KEYS,
    FW_PAGE_GAMEPAD,
    FW_PAGE_GAME,
    FW_PAGE_COUNT,
} fw_menu_page;

typedef enum fw_map_start {
    FW_START_NONE,
    FW_START_CHOSEN, // It waits for a picture that says so, since none is drawn during the load
    FW_START_REQUESTED,
} fw_map_start;

typedef struct fw_play_page {
    char filter[64], chosen[FW_VFS_PATH_SIZE];
    fw_map_start start;
    uint64_t log_line; // The first since the request
} fw_play_page;

typedef struct fw_keys_page {
    int slot;                // Which of an action's two keys has the focus
    fw_menu_command awaited; // The action that the next key is for; its command is NULL if there is none
    fw_key replaced;
    bool confirms_defaults;
} fw_keys_page;

struct fw_menu {
    fw_menu_desc desc;
    fw_console *console;
    fw_convar *recent_servers;
    fw_form form;
    fw_menu_page page;
    bool is_painted;
    char message[FW_NOTICE_SIZE]; // Stands in for the help until the focus moves
    fw_ui_color message_color;

    // The open page's maps or sound devices
    FW_ARRAY(const char *) names;
    fw_arena name_texts;

    // A text setting is set once its row loses the focus, so that a name is not announced letter by letter.
    fw_convar *drafted;
    char draft[FW_MENU_TEXT_SIZE];
    bool draft_is_edited, draft_was_shown;

    fw_play_page play;
    char address[FW_MENU_TEXT_SIZE];
    char server_help[FW_MENU_TEXT_SIZE];
    bool has_searched_lan;
    fw_keys_page keys;
    int screen_width, screen_height;
};

// menu.c
void fw_menu_turn_to(fw_menu *menu, fw_menu_page page);
void fw_menu_tell(fw_menu *menu, fw_ui_color color, const char *format, ...) FW_PRINTF(3, 4);

// menu_settings.c
// Shows nothing if the convar does not exist. True on Enter in a text field.
bool fw_menu_show_setting(fw_menu *menu, const fw_menu_setting *setting);
void fw_menu_show_settings(fw_menu *menu, const fw_menu_setting *settings, size_t count);
// The game's rows.
void fw_menu_show_section(fw_menu *menu, fw_menu_section section);
bool fw_menu_has_section(const fw_menu *menu, fw_menu_section section);
bool fw_menu_offers(const fw_menu *menu, const fw_menu_command *command);
void fw_menu_apply_draft(fw_menu *menu);

// menu_lan.c
void fw_menu_search_lan(fw_menu *menu);
// True if a server was chosen, which is then in `address`.
bool fw_menu_show_lan(fw_menu *menu);

// Each page is entered once, and then shown in an area of the panel.
void fw_menu_enter_play(fw_menu *menu);
void fw_menu_show_play(fw_menu *menu, fw_rect area);
void fw_menu_enter_connect(fw_menu *menu);
void fw_menu_show_connect(fw_menu *menu, fw_rect area);
void fw_menu_enter_options(fw_menu *menu);
void fw_menu_show_options(fw_menu *menu, fw_rect area);
// The rows of the keyboard's and the mouse's bindings, or of the gamepad's.
void fw_menu_show_bindings(fw_menu *menu);
