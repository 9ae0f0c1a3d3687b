// As much of Dear ImGui as the panels need, for C. Lengths are pixels from the top left. No text is a format.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "console/keys.h"
#include "ui/theme.h"

enum {
    FW_GUI_FIELD_SIZE = 256 // The most that a text field holds
};

typedef struct fw_gui fw_gui;

typedef struct fw_rect {
    float x, y, width, height;
} fw_rect;

typedef struct fw_clipboard {
    void *user;
    const char *(*get)(void *user); // The text lasts until the next call
    void (*set)(void *user, const char *text);
} fw_clipboard;

// The console's face is monospaced, and the other two are the menu's.
typedef enum fw_gui_face {
    FW_FACE_MONO,
    FW_FACE_PLAIN,
    FW_FACE_BOLD,
    FW_FACE_COUNT,
} fw_gui_face;

typedef struct fw_gui_desc {
    struct {
        const void *data; // A TrueType file, needed only during the call; NULL for a built-in pixel font
        size_t size;
    } faces[FW_FACE_COUNT];
    float scale;
    float menu_scale; // 0 leaves out all fonts but FW_FONT_BODY
    fw_clipboard clipboard;
} fw_gui_desc;

fw_gui *fw_gui_create(const fw_gui_desc *desc);
void fw_gui_destroy(fw_gui *gui);
// One byte of coverage a pixel.
const uint8_t *fw_gui_font_pixels(fw_gui *gui, int *width, int *height);

// What the next frame sees. A state must last a whole frame to be noticed.
typedef struct fw_gui_input {
    float width, height, seconds;
    float mouse_x, mouse_y;
    bool mouse_down, ctrl, shift;
    fw_key key;       // The one key that is down
    const char *text; // May be NULL
} fw_gui_input;

void fw_gui_begin_frame(fw_gui *gui, const fw_gui_input *input);
void fw_gui_end_frame(void);

typedef struct fw_gui_vertex {
    float x, y, u, v;
    fw_ui_color color;
} fw_gui_vertex;

typedef struct fw_gui_painter {
    void *user;
    void (*load)(void *user, const fw_gui_vertex *vertices, int vertex_count, const uint16_t *indices, int index_count);
    void (*draw)(void *user, fw_rect clip, uint32_t first_vertex, uint32_t first_index, uint32_t index_count);
} fw_gui_painter;

// Hands over the triangles of the frame that has just ended.
void fw_gui_paint(const fw_gui_painter *painter);

// The rest belongs inside a frame. Shapes go in the open panel, or behind all panels if there is none.
typedef enum fw_gui_font {
    FW_FONT_BODY, // The console's
    FW_FONT_MENU,
    FW_FONT_SMALL,
    FW_FONT_STRONG,
    FW_FONT_HEADING,
    FW_FONT_LARGE,
    FW_FONT_TITLE,
} fw_gui_font;

void fw_gui_fill(fw_rect area, fw_ui_color color, float rounding);
void fw_gui_outline(fw_rect area, fw_ui_color color, float rounding, float thickness);
void fw_gui_ring(float x, float y, float radius, float thickness, fw_ui_color color);
// A triangle round a point. It points right, or left if its size is below zero.
void fw_gui_arrow(float x, float y, float size, fw_ui_color color);
// Wraps at `wrap_width`, unless that is 0.
void fw_gui_text(float x, float y, fw_gui_font font, fw_ui_color color, float wrap_width, const char *text);
fw_rect fw_gui_measure(const char *text, float wrap_width);
fw_rect fw_gui_measure_in(fw_gui_font font, const char *text, float wrap_width);
void fw_gui_push_clip(fw_rect area);
void fw_gui_pop_clip(void);

// A see-through layer over the whole window, for widgets.
void fw_gui_begin_panel(const char *name);
void fw_gui_end_panel(void);
// A text field that keeps the keyboard. `replacement`, unless NULL, becomes its text. True if the player changed it.
bool fw_gui_command_line(fw_rect area, char *text, size_t size, const char *replacement);
// The same in the menu's font, of which one is shown at a time. It takes nothing that a convar could not hold.
void fw_gui_text_field(fw_rect area, const char *name, char *text, size_t size, bool is_secret);
