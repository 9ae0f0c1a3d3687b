// The kinds of row that the menu's pages are made of.
#pragma once

#include "ui/form.h"

typedef enum fw_align {
    FW_LEFT,
    FW_CENTER,
    FW_RIGHT,
} fw_align;

// One line, in the middle of the area's height, and cut off at its sides.
void fw_show_label(fw_rect area, fw_align align, fw_gui_font font, fw_ui_color color, const char *text);
// Without `length` at each side.
fw_rect fw_inset(const fw_form *form, fw_rect area, float length);
// A row with the marks of the pointer and the focus.
fw_row fw_marked_row(fw_form *form, float height, const char *help);
// The same with a label. Gives the area beside that too.
fw_row fw_labelled_row(fw_form *form, const char *label, const char *help, fw_rect *control);

void fw_heading(fw_form *form, const char *text);
// Wraps, and takes the room that it needs.
void fw_paragraph(fw_form *form, fw_ui_color color, const char *text);
bool fw_button_row(fw_form *form, const char *label, const char *help, bool is_main);
// `note` stands at the right.
bool fw_list_row(fw_form *form, const char *label, const char *note, bool is_chosen);
// True if it is to be flipped.
bool fw_switch_row(fw_form *form, const char *label, const char *help, bool is_on);
// Gives -1 or 1 for the value before or after.
int fw_stepper_row(fw_form *form, const char *label, const char *help, const char *value);

typedef struct fw_slider {
    float min, max, step;
    const char *shown;
} fw_slider;

bool fw_slider_row(fw_form *form, const char *label, const char *help, const fw_slider *slider, float *value);

typedef struct fw_text_field {
    const char *name;        // Tells it from the other fields
    const char *placeholder; // May be NULL
    char *text;              // Written only while the row has the focus
    size_t size;
    bool is_secret;
} fw_text_field;

// Fills `area` of the row. True on Enter.
bool fw_edit_text(fw_form *form, const fw_row *row, fw_rect area, const fw_text_field *field);
// Draws a text, or a star for each of a secret's bytes.
void fw_show_field_text(fw_rect area, const char *text, bool is_secret);
// Over all else, while a gamepad is typing.
void fw_show_pad_keyboard(fw_form *form);
