// The on-screen keyboard with which a gamepad fills in a text field.
#include "base/text.h"
#include "ui/widgets.h"

enum {
    COLUMNS = 12,
    ROWS = 4,
    KEY_SIZE = 42,
    PAD = 18,
};

static const char layouts[2][ROWS][COLUMNS + 1] = {
    {"1234567890.:", "qwertyuiop[]", "asdfghjkl-_'", "zxcvbnm,/=+ "},
    {"!@#$%^&*()<>", "QWERTYUIOP{}", "ASDFGHJKL;|~", "ZXCVBNM?\\`. "},
};

static void press(fw_pad_keyboard *keyboard, fw_key key) {
    size_t length = strlen(keyboard->text);
    keyboard->x = (keyboard->x + COLUMNS + (key == FW_KEY_RIGHTARROW) - (key == FW_KEY_LEFTARROW)) % COLUMNS;
    keyboard->y = (keyboard->y + ROWS + (key == FW_KEY_DOWNARROW) - (key == FW_KEY_UPARROW)) % ROWS;
    keyboard->capitals ^= key == FW_KEY_Y_BUTTON;
    if (key == FW_KEY_ENTER && length + 1 < keyboard->size) {
        keyboard->text[length] = layouts[keyboard->capitals][keyboard->y][keyboard->x];
        keyboard->text[length + 1] = 0;
    } else if (key == FW_KEY_DEL && length > 0) {
        while (--length > 0 && (keyboard->text[length] & 0xc0) == 0x80) { // A whole character
        }
        keyboard->text[length] = 0;
    }
}

void fw_show_pad_keyboard(fw_form *form) {
    fw_pad_keyboard *keyboard = &form->keyboard;
    if (!keyboard->text || !form->uses_pad) {
        keyboard->text = NULL;
        return;
    }
    press(keyboard, form->key);
    float size = fw_form_pixels(form, KEY_SIZE), pad = fw_form_pixels(form, PAD), gap = fw_form_pixels(form, 4);
    fw_rect panel = {.width = COLUMNS * size + 2 * pad, .height = (ROWS + 2) * size + 2 * pad};
    panel.x = floorf((form->input->width - panel.width) / 2);
    panel.y = floorf((form->input->height - panel.height) / 2);
    fw_gui_fill((fw_rect){0, 0, form->input->width, form->input->height}, FW_COLOR_VEIL, 0);
    fw_gui_fill(panel, FW_COLOR_FIELD, gap);
    fw_rect line = {panel.x + pad, panel.y + pad - gap, COLUMNS * size, size};
    fw_show_field_text(line, keyboard->text, keyboard->is_secret);
    for (int y = 0; y < ROWS; y++) {
        for (int x = 0; x < COLUMNS; x++) {
            bool is_chosen = x == keyboard->x && y == keyboard->y;
            fw_rect key = {line.x + (float)x * size, panel.y + pad + (float)(y + 1) * size, size - gap, size - gap};
            fw_gui_fill(key, is_chosen ? FW_COLOR_ACCENT : FW_COLOR_HOVER, gap);
            fw_show_label(key, FW_CENTER, FW_FONT_STRONG, is_chosen ? FW_COLOR_ON_ACCENT : FW_COLOR_TEXT,
                          (char[]){layouts[keyboard->capitals][y][x], 0});
        }
    }
    line.y += (ROWS + 1) * size + 2 * gap;
    fw_show_label(line, FW_CENTER, FW_FONT_SMALL, FW_COLOR_DIM, "A  Type      X  Erase      Y  Capitals      B  Done");
}
