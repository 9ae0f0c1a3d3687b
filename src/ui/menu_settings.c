// Rows that show a convar and set it.
#include "ui/menu_pages.h"

static fw_convar *convar_of(const fw_menu *menu, const fw_menu_setting *setting) {
    fw_convar *convar = fw_find_convar(menu->console, setting->convar);
    bool is_locked = convar && fw_convar_flags(convar) & FW_CVAR_CHEAT &&
                     !fw_convar_bool(fw_find_convar(menu->console, "sv_cheats"));
    return is_locked ? NULL : convar;
}

static float number_in(const char *text) {
    double number;
    return fw_parse_number(text, &number) ? (float)number : 0;
}

static void show_slider(fw_form *form, const fw_menu_setting *setting, fw_convar *convar, const char *help) {
    float value = number_in(fw_convar_own_text(convar));
    const char *unit = setting->unit ? setting->unit : "";
    bool is_share = strcmp(unit, "%") == 0;
    char text[64];
    fw_format(text, sizeof text, "%g%s", is_share ? roundf(100 * value) : value, unit);
    fw_slider slider = {setting->min, setting->max, setting->step > 0 ? setting->step : 1,
                        value == 0 && setting->zero_label ? setting->zero_label : text};
    if (fw_slider_row(form, setting->label, help, &slider, &value)) {
        // Six digits leave out the error of adding up steps.
        fw_format(text, sizeof text, "%g", fabsf(value) < slider.step / 1000 ? 0 : value);
        fw_convar_set(convar, text);
    }
}

static bool same_value(const char *a, const char *b) {
    double first, second;
    return fw_parse_number(a, &first) && fw_parse_number(b, &second) ? first == second : strcmp(a, b) == 0;
}

static void show_choice(fw_form *form, const fw_menu_setting *setting, fw_convar *convar, const char *help) {
    const fw_menu_choice *choices = setting->choices;
    const char *text = fw_convar_own_text(convar);
    int count = 0, chosen = -1, nearest = 0;
    float value = number_in(text);
    for (; choices[count].label; count++) {
        chosen = same_value(text, choices[count].value) ? count : chosen;
        if (fabsf(number_in(choices[count].value) - value) < fabsf(number_in(choices[nearest].value) - value)) {
            nearest = count;
        }
    }
    int step = fw_stepper_row(form, setting->label, help, chosen < 0 ? text : choices[chosen].label);
    if (step && count) {
        // A value from the console that is none of them steps to the nearest.
        int next = chosen < 0 ? nearest : chosen + step;
        fw_convar_set(convar, choices[(next + count) % count].value);
    }
}

void fw_menu_apply_draft(fw_menu *menu) {
    if (menu->drafted && menu->draft_is_edited) {
        fw_convar_set(menu->drafted, menu->draft);
    }
    menu->drafted = NULL;
    menu->draft_is_edited = false;
}

static bool show_text(fw_menu *menu, const fw_menu_setting *setting, fw_convar *convar, const char *help) {
    fw_rect control;
    fw_row row = fw_labelled_row(&menu->form, setting->label, help, &control);
    char value[FW_MENU_TEXT_SIZE];
    fw_copy_text(value, sizeof value, fw_convar_own_text(convar));
    if (row.is_focused && menu->drafted != convar) {
        fw_menu_apply_draft(menu);
        menu->drafted = convar;
        memcpy(menu->draft, value, sizeof value);
    }
    fw_text_field field = {setting->convar, setting->zero_label, row.is_focused ? menu->draft : value, sizeof value,
                           fw_convar_flags(convar) & FW_CVAR_PROTECTED};
    bool is_entered = fw_edit_text(&menu->form, &row, control, &field);
    if (row.is_focused) {
        menu->draft_was_shown = true;
        menu->draft_is_edited = strcmp(menu->draft, value) != 0;
    }
    if (is_entered) {
        fw_menu_apply_draft(menu);
    }
    return is_entered;
}

bool fw_menu_show_setting(fw_menu *menu, const fw_menu_setting *setting) {
    fw_convar *convar = convar_of(menu, setting);
    if (!convar) {
        return false;
    }
    const char *help = setting->help ? setting->help : fw_convar_help(convar);
    bool is_on = number_in(fw_convar_own_text(convar)) != 0;
    switch (setting->control) {
    case FW_MENU_SWITCH:
        if (fw_switch_row(&menu->form, setting->label, help, is_on)) {
            fw_convar_set(convar, is_on ? "0" : "1");
        }
        break;
    case FW_MENU_SLIDER:
        show_slider(&menu->form, setting, convar, help);
        break;
    case FW_MENU_CHOICE:
        show_choice(&menu->form, setting, convar, help);
        break;
    case FW_MENU_TEXT:
        return show_text(menu, setting, convar, help);
    }
    return false;
}

void fw_menu_show_settings(fw_menu *menu, const fw_menu_setting *settings, size_t count) {
    for (size_t i = 0; i < count; i++) {
        fw_menu_show_setting(menu, &settings[i]);
    }
}

void fw_menu_show_section(fw_menu *menu, fw_menu_section section) {
    const fw_menu_rows *rows = fw_engine_menu_rows(menu->desc.engine);
    for (uint32_t i = 0; i < rows->settings.count; i++) {
        if (rows->settings.items[i].section == section) {
            fw_menu_show_setting(menu, &rows->settings.items[i]);
        }
    }
}

bool fw_menu_has_section(const fw_menu *menu, fw_menu_section section) {
    const fw_menu_rows *rows = fw_engine_menu_rows(menu->desc.engine);
    for (uint32_t i = 0; i < rows->settings.count; i++) {
        if (rows->settings.items[i].section == section && convar_of(menu, &rows->settings.items[i])) {
            return true;
        }
    }
    return false;
}

bool fw_menu_offers(const fw_menu *menu, const fw_menu_command *command) {
    const fw_convar *condition = command->only_with ? fw_find_convar(menu->console, command->only_with) : NULL;
    return (!command->only_with || (condition && fw_convar_bool(condition))) &&
           fw_console_can_run(menu->console, command->command);
}
