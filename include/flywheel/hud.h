// Drawing over the world, from the client hook `hud_draw`. Lengths are in HUD units: the picture is always
// FW_HUD_HEIGHT high, from the top left, and as wide as its shape makes it. Text is sharp at any size of window.
#ifndef FLYWHEEL_HUD_H
#define FLYWHEEL_HUD_H

#include "flywheel/client.h"
#include "flywheel/log.h"

enum {
    FW_HUD_HEIGHT = 720
};

typedef struct fw_hud_box {
    float x, y, width, height;
} fw_hud_box;

typedef enum fw_align {
    FW_ALIGN_LEFT,
    FW_ALIGN_CENTER,
    FW_ALIGN_RIGHT,
} fw_align;

/// Zero means the default. Later releases add members at the end.
typedef struct fw_text_style {
    float size;       ///< The height of a line; by default 20
    fw_color color;   ///< By default white
    fw_align align;   ///< Of each line, about `x`
    const char *font; ///< A TrueType file of the game's own: never a name that a server or a map gave
    bool bold;        ///< Of the default font
    bool shadow;
    float max_width; ///< A longer line is broken between words...
    bool one_line;   ///< ...or, with this, cut short with an ellipsis
} fw_text_style;

/// The colour with a share of its opacity, from 0 to 1. It is never all zero, which would mean the default.
static inline fw_color fw_hud_faded(fw_color color, float share) {
    color.a = (uint8_t)(share >= 1 ? (float)color.a : share > 0 ? (float)color.a * share : 0);
    color.r = (uint8_t)(color.a ? color.r : color.r | 1);
    return color;
}

/// 1280 at 16:9, and 960 at 4:3.
float fw_hud_width(const fw_hud *hud);
/// Its corners are rounded by `radius`.
void fw_hud_fill(fw_hud *hud, fw_hud_box box, fw_color color, float radius);
/// From left to right, or from top to bottom.
void fw_hud_gradient(fw_hud *hud, fw_hud_box box, fw_color from, fw_color to, bool downwards);
/// Its ends are round.
void fw_hud_line(fw_hud *hud, float x0, float y0, float x1, float y1, float thickness, fw_color color);
/// A part of a circle, between two angles in degrees clockwise from straight up.
void fw_hud_arc(fw_hud *hud, float x, float y, float radius, float from, float to, float thickness, fw_color color);
/// An image file of the game's content, with or without its extension. A `tint` of zero is white.
void fw_hud_image(fw_hud *hud, const char *name, fw_hud_box box, fw_color tint);
/// Up to 1023 bytes of UTF-8, with `y` at the top of the first line. Gives the box that it took. `style` may be NULL.
fw_hud_box fw_hud_text(fw_hud *hud, float x, float y, const fw_text_style *style, const char *format, ...)
    FW_PRINTF(5, 6);
/// The box that the text would take at 0, 0.
fw_hud_box fw_hud_measure(fw_hud *hud, const fw_text_style *style, const char *text);
/// Where a point of the world is in this frame. False if it is behind the eye.
bool fw_hud_project(const fw_hud *hud, fw_vec3 point, float *x, float *y);

/// Leaves the engine's own crosshair out of this frame.
void fw_hud_hide_crosshair(fw_hud *hud);
/// The name of a key that is bound to the command, such as "SPACE" for "+jump". NULL if there is none.
const char *fw_hud_key_for(const fw_hud *hud, const char *command);

#endif
