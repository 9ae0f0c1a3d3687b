#include "ui/widgets.h"

#include "base/text.h"

enum {
    CONTROL_WIDTH = 300,
    CONTROL_HEIGHT = 28,
    ROUNDING = 3,
};

void fw_show_label(fw_rect area, fw_align align, fw_gui_font font, fw_ui_color color, const char *text) {
    fw_rect size = fw_gui_measure_in(font, text, 0);
    float spare = area.width - size.width;
    if (spare < 0) {
        fw_gui_push_clip(area);
    }
    fw_gui_text(area.x + floorf(fmaxf(spare, 0) * (float)align / 2), area.y + floorf((area.height - size.height) / 2),
                font, color, 0, text);
    if (spare < 0) {
        fw_gui_pop_clip();
    }
}

fw_rect fw_inset(const fw_form *form, fw_rect area, float length) {
    float pad = fw_form_pixels(form, length);
    return (fw_rect){area.x + pad, area.y, fmaxf(area.width - 2 * pad, 0), area.height};
}

static fw_rect with_height(const fw_form *form, fw_rect area, float height) {
    height = fw_form_pixels(form, height);
    return (fw_rect){area.x, area.y + floorf((area.height - height) / 2), area.width, height};
}

fw_row fw_marked_row(fw_form *form, float height, const char *help) {
    fw_row row = fw_form_row(form, height, help);
    if (row.is_focused || row.is_hovered) {
        fw_gui_fill(row.area, row.is_focused ? FW_COLOR_FOCUS_WASH : FW_COLOR_HOVER_WASH, 0);
    }
    if (row.is_focused) {
        fw_gui_fill((fw_rect){row.area.x, row.area.y, fw_form_pixels(form, 3), row.area.height}, FW_COLOR_ACCENT, 0);
    }
    return row;
}

fw_row fw_labelled_row(fw_form *form, const char *label, const char *help, fw_rect *control) {
    fw_row row = fw_marked_row(form, FW_ROW_HEIGHT, help);
    fw_rect inner = fw_inset(form, row.area, FW_ROW_PAD);
    float width = fminf(fw_form_pixels(form, CONTROL_WIDTH), floorf(inner.width * 0.56f));
    inner.width -= width;
    *control = with_height(form, (fw_rect){inner.x + inner.width, inner.y, width, inner.height}, CONTROL_HEIGHT);
    fw_show_label(inner, FW_LEFT, FW_FONT_MENU, FW_COLOR_TEXT, label);
    return row;
}

void fw_heading(fw_form *form, const char *text) {
    fw_form_space(form, 10);
    char capitals[64];
    fw_copy_text(capitals, sizeof capitals, text);
    for (char *c = capitals; *c; c++) {
        *c = (char)(*c >= 'a' && *c <= 'z' ? *c - 'a' + 'A' : *c);
    }
    fw_show_label(fw_inset(form, fw_form_space(form, 26), FW_ROW_PAD), FW_LEFT, FW_FONT_HEADING, FW_COLOR_DIM,
                  capitals);
}

void fw_paragraph(fw_form *form, fw_ui_color color, const char *text) {
    fw_rect area = fw_inset(form, fw_form_space(form, 8), FW_ROW_PAD);
    fw_gui_text(area.x, area.y + area.height, FW_FONT_MENU, color, area.width, text);
    fw_form_space(form, fw_gui_measure_in(FW_FONT_MENU, text, area.width).height / form->scale + 8);
}

bool fw_button_row(fw_form *form, const char *label, const char *help, bool is_main) {
    fw_row row = fw_form_row(form, FW_ROW_HEIGHT + 10, help);
    fw_rect face = with_height(form, fw_inset(form, row.area, FW_ROW_PAD), FW_ROW_HEIGHT);
    float rounding = ROUNDING * form->scale;
    fw_ui_color plain = row.is_hovered ? FW_COLOR_PRESSED : FW_COLOR_HOVER;
    fw_gui_fill(face, is_main ? (row.is_hovered ? FW_COLOR_ACCENT_LIGHT : FW_COLOR_ACCENT) : plain, rounding);
    if (row.is_focused) {
        fw_gui_outline(face, is_main ? FW_COLOR_TEXT : FW_COLOR_ACCENT, rounding, fw_form_pixels(form, 2));
    }
    fw_show_label(fw_inset(form, face, 8), FW_CENTER, FW_FONT_STRONG, is_main ? FW_COLOR_ON_ACCENT : FW_COLOR_TEXT,
                  label);
    return fw_form_take_press(form, &row);
}

bool fw_list_row(fw_form *form, const char *label, const char *note, bool is_chosen) {
    fw_row row = fw_marked_row(form, 32, NULL);
    if (row.is_visible) {
        fw_rect area = fw_inset(form, row.area, FW_ROW_PAD);
        fw_show_label(area, FW_RIGHT, FW_FONT_SMALL, FW_COLOR_DIM, note);
        area.width -= fw_gui_measure_in(FW_FONT_SMALL, note, 0).width + fw_form_pixels(form, 8);
        fw_show_label(area, FW_LEFT, is_chosen ? FW_FONT_STRONG : FW_FONT_MENU,
                      is_chosen ? FW_COLOR_ACCENT : FW_COLOR_TEXT, label);
    }
    return fw_form_take_press(form, &row);
}

bool fw_switch_row(fw_form *form, const char *label, const char *help, bool is_on) {
    fw_rect control;
    fw_row row = fw_labelled_row(form, label, help, &control);
    fw_rect track = with_height(form, control, 20);
    track.width = 2 * track.height;
    float gap = fw_form_pixels(form, 3), knob = track.height - 2 * gap;
    fw_gui_fill(track, is_on ? FW_COLOR_ACCENT : FW_COLOR_PRESSED, track.height / 2);
    fw_gui_fill((fw_rect){track.x + gap + (is_on ? track.height : 0), track.y + gap, knob, knob}, FW_COLOR_TEXT,
                knob / 2);
    control.x += track.width + 4 * gap;
    fw_show_label(control, FW_LEFT, FW_FONT_MENU, is_on ? FW_COLOR_TEXT : FW_COLOR_DIM, is_on ? "On" : "Off");
    return fw_form_take_step(form, &row) != 0 || fw_form_take_press(form, &row);
}

int fw_stepper_row(fw_form *form, const char *label, const char *help, const char *value) {
    fw_rect control;
    fw_row row = fw_labelled_row(form, label, help, &control);
    fw_gui_fill(control, FW_COLOR_FIELD, ROUNDING * form->scale);
    fw_show_label(fw_inset(form, control, 24), FW_CENTER, FW_FONT_MENU, FW_COLOR_TEXT, value);
    int pointed = 0;
    for (int side = -1; side <= 1; side += 2) {
        fw_rect half = {control.x + (side > 0 ? control.width / 2 : 0), row.area.y, control.width / 2, row.area.height};
        pointed = fw_form_points_at(form, half) ? side : pointed;
        fw_gui_arrow(control.x + control.width / 2 + (float)side * (control.width / 2 - 13 * form->scale),
                     control.y + control.height / 2, (float)side * 5 * form->scale,
                     pointed == side || (row.is_focused && !form->uses_mouse) ? FW_COLOR_ACCENT : FW_COLOR_DIM);
    }
    if (row.is_clicked) {
        return pointed;
    }
    return fw_form_take_press(form, &row) ? 1 : fw_form_take_step(form, &row);
}

bool fw_slider_row(fw_form *form, const char *label, const char *help, const fw_slider *slider, float *value) {
    fw_rect control;
    fw_row row = fw_labelled_row(form, label, help, &control);
    float knob = fw_form_pixels(form, 14), range = slider->max - slider->min;
    fw_rect track = with_height(form, control, 4);
    track.width -= fw_form_pixels(form, 72);
    float travel = fmaxf(track.width - knob, 1), along = form->input->mouse_x - track.x;
    if (row.is_clicked && (along < -knob || along > track.width + knob / 2)) {
        form->is_dragging_row = row.is_dragged = false;
    }
    int step = fw_form_take_step(form, &row);
    float old = *value;
    if (row.is_dragged || step) {
        float wanted = step ? old + (float)step * slider->step : slider->min + range * (along - knob / 2) / travel;
        *value = fw_clamp(slider->min + roundf((wanted - slider->min) / slider->step) * slider->step, slider->min,
                          slider->max);
    }
    float at = floorf(travel * fw_clamp((*value - slider->min) / range, 0, 1));
    fw_gui_fill(track, FW_COLOR_PRESSED, track.height / 2);
    fw_gui_fill((fw_rect){track.x, track.y, at + knob / 2, track.height}, FW_COLOR_ACCENT, track.height / 2);
    fw_gui_fill((fw_rect){track.x + at, track.y + (track.height - knob) / 2, knob, knob}, FW_COLOR_TEXT, knob / 2);
    fw_show_label(control, FW_RIGHT, FW_FONT_MENU, FW_COLOR_TEXT, slider->shown);
    return *value != old;
}

void fw_show_field_text(fw_rect area, const char *text, bool is_secret) {
    char stars[64] = "";
    memset(stars, '*', strnlen(text, sizeof stars - 1));
    fw_show_label(area, FW_LEFT, FW_FONT_MENU, FW_COLOR_TEXT, is_secret ? stars : text);
}

bool fw_edit_text(fw_form *form, const fw_row *row, fw_rect area, const fw_text_field *field) {
    float rounding = ROUNDING * form->scale;
    fw_gui_fill(area, FW_COLOR_FIELD, rounding);
    fw_gui_outline(area, row->is_focused ? FW_COLOR_ACCENT : FW_COLOR_HOVER, rounding, fw_form_pixels(form, 1));
    area = fw_inset(form, area, 8);
    if (!*field->text && field->placeholder) {
        fw_show_label(area, FW_LEFT, FW_FONT_MENU, FW_COLOR_DIM, field->placeholder);
    }
    if (!row->is_focused || !row->is_visible || form->is_inert) {
        fw_show_field_text(area, field->text, field->is_secret);
        return false;
    }
    fw_gui_text_field(area, field->name, field->text, field->size, field->is_secret);
    if (form->uses_pad) {
        if (fw_form_take(form, FW_KEY_ENTER)) {
            form->keyboard = (fw_pad_keyboard){field->text, field->size, .is_secret = field->is_secret};
        }
        return false;
    }
    static const fw_key caret_keys[] = {FW_KEY_LEFTARROW, FW_KEY_RIGHTARROW, FW_KEY_HOME, FW_KEY_END};
    for (size_t i = 0; *field->text && i < FW_COUNT(caret_keys); i++) {
        fw_form_take(form, caret_keys[i]);
    }
    return fw_form_take(form, FW_KEY_ENTER);
}
