#include "engine/menu_rows.h"

#include "console/syntax.h"
#include "engine/internal.h"

const fw_menu_rows *fw_engine_menu_rows(const fw_engine *engine) {
    return &engine->menu_rows;
}

void fw_menu_rows_free(fw_menu_rows *rows) {
    fw_array_free(&rows->settings);
    fw_array_free(&rows->actions);
    fw_array_free(&rows->buttons);
    fw_arena_free(&rows->texts);
}

static const char *keep(fw_menu_rows *rows, const char *text) {
    return text ? fw_arena_strdup(&rows->texts, text) : NULL;
}

// `cause` is NULL if the rest of the row is in order.
static bool accept_row(const fw_engine *engine, const char *label, const char *cause) {
    if (!label || !*label) {
        cause = "it has no label";
    } else if (engine->load_generation > 0) {
        cause = "it comes too late: add it in the game's `setup`";
    }
    if (cause) {
        fw_log(FW_LOG_ERROR, "the menu's row '%s' is refused: %s", label ? label : "", cause);
    }
    return !cause;
}

static size_t count_choices(const fw_menu_choice *choices) {
    size_t count = 0;
    while (choices && count <= FW_MENU_CHOICE_LIMIT && choices[count].label && choices[count].value) {
        count++;
    }
    return count;
}

static const char *fault_of(const fw_menu_setting *setting, size_t choice_count) {
    if (!setting->convar) {
        return "it names no convar";
    }
    if ((unsigned)setting->section > FW_MENU_GAMEPAD || (unsigned)setting->control > FW_MENU_TEXT) {
        return "there is no such section or control";
    }
    if (setting->control == FW_MENU_SLIDER &&
        !(setting->min < setting->max && setting->step >= 0 && isfinite(setting->max - setting->min + setting->step))) {
        return "a slider needs a min below its max, and no step below 0";
    }
    if (setting->control == FW_MENU_CHOICE && (choice_count == 0 || choice_count > FW_MENU_CHOICE_LIMIT)) {
        return "it needs 1 to 64 choices, each with a label and a value";
    }
    return NULL;
}

bool fw_menu_add_setting(fw_engine *engine, const fw_menu_setting *setting) {
    fw_menu_rows *rows = &engine->menu_rows;
    size_t count = count_choices(setting->choices);
    if (!accept_row(engine, setting->label, fault_of(setting, count))) {
        return false;
    }
    fw_menu_choice *choices = fw_arena_alloc(&rows->texts, (count + 1) * sizeof *choices);
    for (size_t i = 0; i < count; i++) {
        choices[i] = (fw_menu_choice){keep(rows, setting->choices[i].label), keep(rows, setting->choices[i].value)};
    }
    fw_menu_setting copy = *setting;
    copy.label = keep(rows, setting->label);
    copy.convar = keep(rows, setting->convar);
    copy.help = keep(rows, setting->help);
    copy.unit = keep(rows, setting->unit);
    copy.zero_label = keep(rows, setting->zero_label);
    copy.choices = choices;
    fw_array_push(&rows->settings, FW_MEM_GENERAL, copy);
    return true;
}

static bool add_command(fw_engine *engine, fw_menu_commands *list, const fw_menu_command *row) {
    fw_menu_rows *rows = &engine->menu_rows;
    if (!accept_row(engine, row->label,
                    row->command && *row->command ? fw_why_unsavable(row->command) : "it has no command")) {
        return false;
    }
    fw_menu_command copy = {keep(rows, row->label), keep(rows, row->command),
                            keep(rows, row->group ? row->group : "Game"), keep(rows, row->only_with)};
    fw_array_push(list, FW_MEM_GENERAL, copy);
    return true;
}

bool fw_menu_add_action(fw_engine *engine, const fw_menu_command *action) {
    return add_command(engine, &engine->menu_rows.actions, action);
}

bool fw_menu_add_button(fw_engine *engine, const fw_menu_command *button) {
    return add_command(engine, &engine->menu_rows.buttons, button);
}
