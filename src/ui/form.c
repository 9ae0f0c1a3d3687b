#include "ui/form.h"

#include "flywheel/math.h"

enum {
    ROWS_PER_PAGE = 10,
    ROWS_PER_NOTCH = 2,
    BAR_ROOM = 12,
};

static fw_key plain_key(fw_key key) {
    static const fw_key same_as[FW_KEY_COUNT] = {
        [FW_KEY_KP_ENTER] = FW_KEY_ENTER,   [FW_KEY_A_BUTTON] = FW_KEY_ENTER, [FW_KEY_X_BUTTON] = FW_KEY_DEL,
        [FW_KEY_UP] = FW_KEY_UPARROW,       [FW_KEY_DOWN] = FW_KEY_DOWNARROW, [FW_KEY_LEFT] = FW_KEY_LEFTARROW,
        [FW_KEY_RIGHT] = FW_KEY_RIGHTARROW, [FW_KEY_L_TRIGGER] = FW_KEY_PGUP, [FW_KEY_R_TRIGGER] = FW_KEY_PGDN,
        [FW_KEY_L_SHOULDER] = FW_KEY_TAB,   [FW_KEY_R_SHOULDER] = FW_KEY_TAB,
    };
    return same_as[key] ? same_as[key] : key;
}

void fw_form_begin(fw_form *form, const fw_gui_input *input, float scale, bool is_inert) {
    form->input = input;
    form->scale = scale;
    form->is_inert = is_inert || form->keyboard.text;
    form->key = plain_key(input->key);
    form->is_pressed = input->mouse_down && !form->was_down;
    form->was_down = input->mouse_down;
    form->help = NULL;
    if (!input->mouse_down) {
        form->is_dragging_row = false;
        form->dragged_bar = NULL;
    }
    if (form->is_pressed || input->mouse_x != form->last_x || input->mouse_y != form->last_y) {
        form->uses_mouse = true;
        form->uses_pad = false;
    } else if (input->key) {
        form->uses_pad = fw_key_is_gamepads(input->key);
        form->uses_mouse = !form->uses_pad && input->key >= FW_KEY_MOUSE1;
    }
    form->last_x = input->mouse_x;
    form->last_y = input->mouse_y;
    for (int i = 0; i < FW_FORM_COLUMNS; i++) {
        form->columns[i].count = 0;
    }
}

void fw_form_focus(fw_form *form, int column, int row) {
    form->focused_column = column;
    form->columns[column].focus = row;
    form->reveals_focus = true;
}

static void move_sideways(fw_form *form, int step, bool wraps) {
    for (int i = 1; i < FW_FORM_COLUMNS; i++) {
        int next = form->focused_column + i * step;
        next = wraps ? (next + FW_FORM_COLUMNS) % FW_FORM_COLUMNS : next;
        if (next >= 0 && next < FW_FORM_COLUMNS && form->columns[next].count > 0) {
            fw_form_focus(form, next, form->columns[next].focus);
            return;
        }
    }
}

static int row_after_key(fw_key key, int row, int count) {
    switch (key) {
    case FW_KEY_UPARROW:
        return (row + count - 1) % count;
    case FW_KEY_DOWNARROW:
        return (row + 1) % count;
    case FW_KEY_PGUP:
        return row > ROWS_PER_PAGE ? row - ROWS_PER_PAGE : 0;
    case FW_KEY_PGDN:
        return row + ROWS_PER_PAGE < count ? row + ROWS_PER_PAGE : count - 1;
    case FW_KEY_HOME:
        return 0;
    case FW_KEY_END:
        return count - 1;
    default:
        return row;
    }
}

void fw_form_end(fw_form *form) {
    fw_form_column *column = &form->columns[form->focused_column];
    if (column->count == 0) {
        return;
    }
    column->focus = column->focus < column->count ? column->focus : column->count - 1;
    fw_key key = form->is_inert ? FW_KEY_NONE : form->key;
    int row = row_after_key(key, column->focus, column->count);
    if (row != column->focus) {
        fw_form_focus(form, form->focused_column, row);
    } else if (key == FW_KEY_LEFTARROW || key == FW_KEY_RIGHTARROW) {
        move_sideways(form, key == FW_KEY_LEFTARROW ? -1 : 1, false);
    } else if (key == FW_KEY_TAB) {
        move_sideways(form, form->input->shift || form->input->key == FW_KEY_L_SHOULDER ? -1 : 1, true);
    }
}

bool fw_form_take(fw_form *form, fw_key key) {
    bool matches = form->key == key && !form->is_inert;
    form->key = matches ? FW_KEY_NONE : form->key;
    return matches;
}

int fw_form_take_step(fw_form *form, const fw_row *row) {
    return row->is_focused ? fw_form_take(form, FW_KEY_RIGHTARROW) - fw_form_take(form, FW_KEY_LEFTARROW) : 0;
}

bool fw_form_take_press(fw_form *form, const fw_row *row) {
    return row->is_clicked ||
           (row->is_focused && (fw_form_take(form, FW_KEY_ENTER) || fw_form_take(form, FW_KEY_SPACE)));
}

static bool holds(fw_rect area, float x, float y) {
    return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}

bool fw_form_points_at(const fw_form *form, fw_rect area) {
    float x = form->input->mouse_x, y = form->input->mouse_y;
    return form->uses_mouse && !form->is_inert && holds(area, x, y) && (!form->is_scrolling || holds(form->view, x, y));
}

float fw_form_pixels(const fw_form *form, float length) {
    return fmaxf(1, floorf(length * form->scale));
}

void fw_form_begin_column(fw_form *form, int column, fw_rect area) {
    form->column = column;
    form->row = 0;
    form->area = area;
}

void fw_form_begin_scrolling(fw_form *form) {
    form->is_scrolling = true;
    form->view = form->area;
    form->view.width += fw_form_pixels(form, BAR_ROOM);
    form->area.y -= form->columns[form->column].scroll;
    form->focus_top = form->focus_bottom = 0;
    fw_gui_push_clip(form->view);
}

static void work_bar(fw_form *form, fw_form_column *column, float excess) {
    fw_rect view = form->view;
    float room = fw_form_pixels(form, BAR_ROOM), width = fw_form_pixels(form, 4);
    float length = fmaxf(floorf(view.height * view.height / (view.height + excess)), fw_form_pixels(form, 28));
    float travel = fmaxf(view.height - length, 1);
    bool is_hovered = fw_form_points_at(form, (fw_rect){view.x + view.width - room, view.y, room, view.height});
    if (is_hovered && form->is_pressed) {
        form->dragged_bar = column;
    }
    if (form->dragged_bar == column) {
        column->scroll = floorf(excess * fw_clamp((form->input->mouse_y - view.y - length / 2) / travel, 0, 1));
    }
    float x = view.x + view.width - width;
    fw_gui_fill((fw_rect){x, view.y, width, view.height}, FW_COLOR_FIELD, width / 2);
    fw_gui_fill((fw_rect){x, view.y + floorf(travel * column->scroll / excess), width, length},
                is_hovered || form->dragged_bar == column ? FW_COLOR_ACCENT : FW_COLOR_DIM, width / 2);
}

void fw_form_end_scrolling(fw_form *form) {
    fw_form_column *column = &form->columns[form->column];
    fw_rect view = form->view;
    float excess = fmaxf(0, form->area.y + column->scroll - view.y - view.height);
    float row = fw_form_pixels(form, FW_ROW_HEIGHT);
    if (fw_form_points_at(form, view)) {
        int notches = fw_form_take(form, FW_KEY_MWHEELDOWN) - fw_form_take(form, FW_KEY_MWHEELUP);
        column->scroll += (float)(notches * ROWS_PER_NOTCH) * row;
    }
    if (form->reveals_focus && form->focus_bottom > form->focus_top) {
        // With a row to spare, which shows what comes next, or the heading. A jump ends in the middle.
        form->reveals_focus = false;
        float shift =
            fmaxf(0, form->focus_bottom + row - view.y - view.height) - fmaxf(0, view.y - form->focus_top + row);
        bool is_far = fabsf(shift) > 3 * row;
        column->scroll += is_far ? floorf(form->focus_top - view.y - (view.height - row) / 2) : shift;
    }
    column->scroll = fw_clamp(column->scroll, 0, excess);
    if (excess > 0) {
        work_bar(form, column, excess);
    }
    fw_gui_pop_clip();
    form->is_scrolling = false;
}

fw_rect fw_form_space(fw_form *form, float height) {
    fw_rect space = {form->area.x, form->area.y, form->area.width, fw_form_pixels(form, height)};
    form->area.y += space.height;
    form->area.height -= space.height;
    return space;
}

fw_row fw_form_row(fw_form *form, float height, const char *help) {
    fw_form_column *column = &form->columns[form->column];
    fw_row row = {.area = fw_form_space(form, height)};
    row.is_visible = !form->is_scrolling ||
                     (row.area.y + row.area.height > form->view.y && row.area.y < form->view.y + form->view.height);
    row.is_hovered = fw_form_points_at(form, row.area) && !form->is_dragging_row && !form->dragged_bar;
    row.is_clicked = row.is_hovered && form->is_pressed;
    if (row.is_clicked) {
        form->focused_column = form->column;
        column->focus = form->row;
        form->is_dragging_row = true;
        form->reveals_focus = false;
    }
    row.is_focused = form->focused_column == form->column && column->focus == form->row;
    row.is_dragged = row.is_focused && form->is_dragging_row;
    if (row.is_focused) {
        form->focus_top = row.area.y;
        form->focus_bottom = row.area.y + row.area.height;
    }
    if (row.is_hovered || (row.is_focused && !form->help)) {
        form->help = help ? help : "";
    }
    column->count = ++form->row;
    return row;
}
