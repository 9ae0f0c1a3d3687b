// Columns of rows that the mouse, the keys and a gamepad work alike. Rows are declared anew in each pass, and are known
// by their place. Lengths are given at scale 1, and areas in pixels.
#pragma once

#include "ui/gui.h"

enum {
    FW_FORM_COLUMNS = 3,
    FW_ROW_HEIGHT = 38,
    FW_ROW_PAD = 14,
};

typedef struct fw_form_column {
    int focus, count;
    float scroll;
} fw_form_column;

// The on-screen keyboard, for a gamepad.
typedef struct fw_pad_keyboard {
    char *text; // NULL while it is closed
    size_t size;
    int x, y;
    bool capitals, is_secret;
} fw_pad_keyboard;

typedef struct fw_form {
    fw_form_column columns[FW_FORM_COLUMNS];
    int focused_column;
    bool reveals_focus;        // The focused row is to be scrolled into view
    bool uses_pad, uses_mouse; // Whichever was touched last
    bool was_down, is_dragging_row;
    const fw_form_column *dragged_bar;
    float last_x, last_y;
    fw_pad_keyboard keyboard;

    // This pass
    const fw_gui_input *input;
    float scale;
    fw_key key; // Until a row takes it. A gamepad's buttons arrive as the keys that do the same
    bool is_pressed, is_inert;
    const char *help; // Of the row that is pointed at or has the focus
    int column, row;
    fw_rect area, view; // What is left of the column; the part that scrolls
    bool is_scrolling;
    float focus_top, focus_bottom;
} fw_form;

typedef struct fw_row {
    fw_rect area;
    bool is_visible, is_focused, is_hovered, is_clicked, is_dragged;
} fw_row;

// While it is inert, or the on-screen keyboard is open, rows are drawn but do not answer.
void fw_form_begin(fw_form *form, const fw_gui_input *input, float scale, bool is_inert);
// Moves the focus by the key, if no row took it.
void fw_form_end(fw_form *form);
void fw_form_focus(fw_form *form, int column, int row);
// True, once, if that is the key.
bool fw_form_take(fw_form *form, fw_key key);
// -1 or 1 if it has the focus and takes Left or Right.
int fw_form_take_step(fw_form *form, const fw_row *row);
// Whether it was clicked, or takes Enter or Space.
bool fw_form_take_press(fw_form *form, const fw_row *row);
bool fw_form_points_at(const fw_form *form, fw_rect area);
float fw_form_pixels(const fw_form *form, float length);

void fw_form_begin_column(fw_form *form, int column, fw_rect area);
// The rows between these two scroll in the rest of the column.
void fw_form_begin_scrolling(fw_form *form);
void fw_form_end_scrolling(fw_form *form);
// Room that cannot have the focus.
fw_rect fw_form_space(fw_form *form, float height);
// `help` may be NULL.
fw_row fw_form_row(fw_form *form, float height, const char *help);
