// What a game adds to the main menu: settings, actions that keys can be bound to, and buttons. Call these from the
// game's `setup`, on any role; with no window they have no effect. Each copies its description, and rows appear in the
// order added. A row is left out while its convar or command does not exist. A bad description logs an error and gives
// false. Zero means the default, and later releases add members at the end.
#ifndef FLYWHEEL_MENU_H
#define FLYWHEEL_MENU_H

#include "flywheel/engine.h"

typedef enum fw_menu_section {
    FW_MENU_GAME,  ///< A tab of the options, which is there only if it has rows
    FW_MENU_MATCH, ///< Beside the list of maps
    FW_MENU_VIDEO,
    FW_MENU_SOUND,
    FW_MENU_MOUSE,
    FW_MENU_GAMEPAD,
} fw_menu_section;

typedef enum fw_menu_control {
    FW_MENU_SWITCH, ///< 0 or 1
    FW_MENU_SLIDER, ///< Needs `min` < `max`
    FW_MENU_CHOICE, ///< Needs `choices`
    FW_MENU_TEXT,   ///< Up to 255 bytes. An FW_CVAR_PROTECTED convar's are hidden
} fw_menu_control;

typedef struct fw_menu_choice {
    const char *label, *value;
} fw_menu_choice;

/// A row that shows a convar and sets it. The value is saved if the convar has FW_CVAR_ARCHIVE.
typedef struct fw_menu_setting {
    const char *label, *convar;
    const char *help; ///< Shown for the row that has the focus. NULL: the convar's
    fw_menu_section section;
    fw_menu_control control;
    float min, max;
    float step;                    ///< 0: 1
    const char *unit;              ///< Follows a slider's number. "%" also shows 1 as 100
    const char *zero_label;        ///< Stands for a slider's 0 or an empty text, such as "None"
    const fw_menu_choice *choices; ///< Up to 64, ended by a row of zeros
} fw_menu_setting;

typedef struct fw_menu_command {
    const char *label;
    const char *command;   ///< Console text, such as "+zoom" or "impulse 1"
    const char *group;     ///< The heading that it stands under. NULL: "Game"
    const char *only_with; ///< A convar. The row is left out while that is 0
} fw_menu_command;

bool fw_menu_add_setting(fw_engine *engine, const fw_menu_setting *setting);
/// A row among the key bindings. Its first keys come from cfg/config_default.cfg.
bool fw_menu_add_action(fw_engine *engine, const fw_menu_command *action);
/// A button that is there while a map is being played. It runs the command and closes the menu.
bool fw_menu_add_button(fw_engine *engine, const fw_menu_command *button);

#endif
