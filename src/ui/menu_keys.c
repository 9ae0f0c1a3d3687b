// Rebinding: two keys for each action on the Keys tab, and two buttons on the Gamepad tab.
#include "ui/menu_pages.h"

enum {
    SLOTS = 2,
    KEY_LABEL_SIZE = 32,
};

static const fw_menu_command engine_actions[] = {
    {"Forward", "+forward", .group = "Movement"},
    {"Back", "+back", .group = "Movement"},
    {"Left", "+moveleft", .group = "Movement"},
    {"Right", "+moveright", .group = "Movement"},
    {"Jump", "+jump", .group = "Movement"},
    {"Duck", "+duck", .group = "Movement"},
    {"Change speed", "+speed", .group = "Movement"},
    {"Walk", "+walk", .group = "Movement"},
    {"Turn left", "+left", .group = "Movement"},
    {"Turn right", "+right", .group = "Movement"},
    {"Attack", "+attack", .group = "Actions"},
    {"Second attack", "+attack2", .group = "Actions"},
    {"Use", "+use", .group = "Actions"},
    {"Console", "toggleconsole", .group = "Tools"},
    {"Screenshot", "screenshot", .group = "Tools"},
};

// The engine's come first. NULL past the last.
static const fw_menu_command *action_at(const fw_menu *menu, size_t index) {
    const fw_menu_commands *games = &fw_engine_menu_rows(menu->desc.engine)->actions;
    if (index < FW_COUNT(engine_actions)) {
        return &engine_actions[index];
    }
    index -= FW_COUNT(engine_actions);
    return index < games->count ? &games->items[index] : NULL;
}

static const char *key_label(fw_key key, char text[KEY_LABEL_SIZE]) {
    static const char *const labels[FW_KEY_COUNT] = {
        [';'] = ";",
        [FW_KEY_UPARROW] = "Up arrow",
        [FW_KEY_DOWNARROW] = "Down arrow",
        [FW_KEY_LEFTARROW] = "Left arrow",
        [FW_KEY_RIGHTARROW] = "Right arrow",
        [FW_KEY_RALT] = "Right Alt",
        [FW_KEY_RCTRL] = "Right Ctrl",
        [FW_KEY_RSHIFT] = "Right Shift",
        [FW_KEY_PGUP] = "Page up",
        [FW_KEY_PGDN] = "Page down",
        [FW_KEY_MOUSE1] = "Left mouse",
        [FW_KEY_MOUSE2] = "Right mouse",
        [FW_KEY_MOUSE3] = "Middle mouse",
        [FW_KEY_MOUSE4] = "Mouse 4",
        [FW_KEY_MOUSE5] = "Mouse 5",
        [FW_KEY_MWHEELUP] = "Wheel up",
        [FW_KEY_MWHEELDOWN] = "Wheel down",
        [FW_KEY_STICK1] = "Left stick",
        [FW_KEY_STICK2] = "Right stick",
        [FW_KEY_L_SHOULDER] = "Left shoulder",
        [FW_KEY_R_SHOULDER] = "Right shoulder",
        [FW_KEY_L_TRIGGER] = "Left trigger",
        [FW_KEY_R_TRIGGER] = "Right trigger",
    };
    if (labels[key]) {
        return labels[key];
    }
    const char *name = fw_key_name(key);
    bool is_keypads = fw_name_starts_with(name, "KP_");
    fw_format(text, KEY_LABEL_SIZE, "%s%s", is_keypads ? "Keypad " : "", name + (is_keypads ? 3 : 0));
    for (char *c = text + 1; *c; c++) {
        *c = (char)(*c == '_' ? ' ' : fw_lower(*c));
    }
    *text = (char)(*text >= 'a' && *text <= 'z' ? *text - 'a' + 'A' : *text);
    return text;
}

static bool belongs_here(const fw_menu *menu, fw_key key) {
    return fw_key_is_gamepads(key) == (menu->page == FW_PAGE_GAMEPAD);
}

bool fw_menu_awaits_key(const fw_menu *menu) {
    return menu->keys.awaited.command != NULL;
}

static void tell_loss(fw_menu *menu, fw_key key, const char *command) {
    char label[KEY_LABEL_SIZE];
    const fw_menu_command *action;
    for (size_t i = 0; (action = action_at(menu, i)) && !fw_name_equal(action->command, command); i++) {
    }
    fw_menu_tell(menu, FW_COLOR_WARNING, "%s was taken from “%s”", key_label(key, label),
                 action ? action->label : command);
}

void fw_menu_bind_key(fw_menu *menu, fw_key key) {
    fw_keys_page *page = &menu->keys;
    const char *command = page->awaited.command, *old = fw_binds_text(menu->desc.binds, key);
    page->awaited.command = NULL;
    *menu->message = 0;
    if (key == FW_KEY_ESCAPE || key == FW_KEY_START || !belongs_here(menu, key) || fw_name_equal(old, command)) {
        return;
    }
    if (*old) {
        tell_loss(menu, key, old);
    }
    fw_binds_set(menu->desc.binds, page->replaced, "");
    fw_binds_set(menu->desc.binds, key, command);
}

static void find_keys(const fw_menu *menu, const char *command, fw_key keys[SLOTS]) {
    int count = 0;
    for (fw_key key = 0; key < FW_KEY_COUNT && count < SLOTS; key++) {
        if (belongs_here(menu, key) && fw_name_equal(fw_binds_text(menu->desc.binds, key), command)) {
            keys[count++] = key;
        }
    }
}

static void await_key(fw_menu *menu, const fw_menu_command *action, fw_key replaced) {
    menu->keys.awaited = *action;
    menu->keys.replaced = replaced;
    fw_menu_tell(menu, FW_COLOR_TEXT,
                 menu->page == FW_PAGE_GAMEPAD
                     ? "Press a gamepad's button for “%s”. Start or Esc cancels"
                     : "Press a key or a mouse button, or turn the wheel, for “%s”. Esc cancels",
                 action->label);
}

static void draw_slot(const fw_menu *menu, fw_rect area, fw_key key, bool is_focused, bool is_hovered) {
    const fw_form *form = &menu->form;
    bool awaits = is_focused && fw_menu_awaits_key(menu);
    char label[KEY_LABEL_SIZE];
    fw_gui_fill(area,
                awaits       ? FW_COLOR_ACCENT
                : is_hovered ? FW_COLOR_PRESSED
                : key        ? FW_COLOR_HOVER
                             : FW_COLOR_FIELD,
                3 * form->scale);
    if (is_focused) {
        fw_gui_outline(area, FW_COLOR_ACCENT, 3 * form->scale, fw_form_pixels(form, 1));
    }
    if (awaits) {
        fw_show_label(area, FW_CENTER, FW_FONT_STRONG, FW_COLOR_ON_ACCENT, "Press…");
    } else {
        fw_show_label(area, FW_CENTER, FW_FONT_MENU, key ? FW_COLOR_TEXT : FW_COLOR_DIM,
                      key ? key_label(key, label) : "–");
    }
}

static void show_action(fw_menu *menu, const fw_menu_command *action) {
    fw_form *form = &menu->form;
    fw_rect area;
    fw_row row = fw_labelled_row(
        form, action->label,
        form->uses_pad ? "A rebinds, and X clears" : "Click or Enter rebinds. Right click or Delete clears", &area);
    if (!row.is_visible && !row.is_focused) {
        return;
    }
    fw_key keys[SLOTS] = {FW_KEY_NONE};
    find_keys(menu, action->command, keys);
    int *slot = &menu->keys.slot;
    if (row.is_focused && fw_form_take(form, *slot ? FW_KEY_LEFTARROW : FW_KEY_RIGHTARROW)) {
        *slot = !*slot;
    }
    float gap = fw_form_pixels(form, 6);
    area.width = floorf((area.width - gap) / SLOTS);
    for (int i = 0; i < SLOTS; i++) {
        bool is_hovered = fw_form_points_at(form, area);
        *slot = is_hovered && row.is_clicked ? i : *slot;
        bool is_focused = row.is_focused && *slot == i;
        if (is_focused && (row.is_clicked ? is_hovered : fw_form_take_press(form, &row))) {
            await_key(menu, action, keys[i]);
        } else if ((is_hovered && fw_form_take(form, FW_KEY_MOUSE2)) ||
                   (is_focused && (fw_form_take(form, FW_KEY_DEL) || fw_form_take(form, FW_KEY_BACKSPACE)))) {
            fw_binds_set(menu->desc.binds, keys[i], "");
        }
        draw_slot(menu, area, keys[i], is_focused, is_hovered);
        area.x += area.width + gap;
    }
}

// It takes two presses, since it also removes what was bound in the console.
static void show_defaults(fw_menu *menu) {
    fw_form *form = &menu->form;
    bool *confirms = &menu->keys.confirms_defaults;
    *confirms &= form->focused_column == FW_PAGE_COLUMN && form->columns[FW_PAGE_COLUMN].focus == form->row;
    fw_form_space(form, 10);
    if (!fw_button_row(form, *confirms ? "Press again to restore" : "Restore defaults",
                       "Replaces all of this device's bindings, also those made in the console", *confirms)) {
        return;
    }
    for (fw_key key = 0; *confirms && key < FW_KEY_COUNT; key++) {
        if (belongs_here(menu, key)) {
            fw_binds_set(menu->desc.binds, key, fw_binds_default(menu->desc.binds, key));
        }
    }
    if (*confirms) {
        fw_menu_tell(menu, FW_COLOR_TEXT, "The default bindings are back");
    }
    *confirms = !*confirms;
}

static bool is_first_of_group(const fw_menu *menu, size_t index) {
    for (size_t i = 0; i < index; i++) {
        if (fw_name_equal(action_at(menu, i)->group, action_at(menu, index)->group)) {
            return false;
        }
    }
    return true;
}

static void show_group(fw_menu *menu, const char *group) {
    bool has_heading = false;
    const fw_menu_command *action;
    for (size_t i = 0; (action = action_at(menu, i)); i++) {
        if (fw_name_equal(action->group, group) && fw_menu_offers(menu, action)) {
            if (!has_heading) {
                fw_heading(&menu->form, group);
            }
            has_heading = true;
            show_action(menu, action);
        }
    }
}

void fw_menu_show_bindings(fw_menu *menu) {
    const char *last = engine_actions[FW_COUNT(engine_actions) - 1].group;
    const fw_menu_command *action;
    for (size_t i = 0; (action = action_at(menu, i)); i++) {
        if (is_first_of_group(menu, i) && !fw_name_equal(action->group, last)) {
            show_group(menu, action->group);
        }
    }
    show_group(menu, last);
    show_defaults(menu);
}
