// The rows that a game has added to the menu, kept for whoever draws one.
#pragma once

#include "base/arena.h"
#include "base/array.h"
#include "flywheel/menu.h"

enum {
    FW_MENU_CHOICE_LIMIT = 64
};

typedef FW_ARRAY(fw_menu_command) fw_menu_commands;

typedef struct fw_menu_rows {
    FW_ARRAY(fw_menu_setting) settings;
    fw_menu_commands actions, buttons;
    fw_arena texts;
} fw_menu_rows;

const fw_menu_rows *fw_engine_menu_rows(const fw_engine *engine);
void fw_menu_rows_free(fw_menu_rows *rows);
