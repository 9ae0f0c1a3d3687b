// What the files of this layer share.
#pragma once

#include "base/name_map.h"
#include "formats/image.h"
#include "hud/fonts.h"

enum {
    FW_CAPTION_LIMIT = 16
};

typedef struct fw_hud_picture {
    char *name;
    fw_image image; // Premultiplied, with its mipmaps. No pixels if it cannot be read
} fw_hud_picture;

typedef struct fw_hud_pictures {
    FW_ARRAY(fw_hud_picture) list;
    fw_name_map numbers;
    bool has_refused;
} fw_hud_pictures;

typedef struct fw_caption {
    char text[FW_HUD_TEXT_SIZE]; // Empty if there is none
    fw_color color;
    float x, y, channel;
    int effect;
    float letter_gap, letter_glow, fade_in, hold, fade_out; // Seconds
    double start;
} fw_caption;

typedef struct fw_screen_fade {
    fw_color color;
    float duration, hold;
    bool clears, multiplies, stays;
    double start;
} fw_screen_fade;

struct fw_hud {
    fw_vfs *vfs;
    const fw_binds *binds;
    int next_width, next_height;
    fw_hud_atlas atlas;
    fw_fonts fonts;
    fw_hud_pictures pictures;
    double time;
    fw_caption captions[FW_CAPTION_LIMIT];
    fw_screen_fade fade;

    // This frame
    int width, height;
    float scale; // Pixels to a unit
    fw_view view;
    FW_ARRAY(fw_quad) quads;
    bool first_multiplies, hides_crosshair;
};

// Drops what cannot be seen, what is not finite, and what is past the limit.
void fw_hud_add_quad(fw_hud *hud, const fw_quad *quad);
// With its edges between pixels, and one colour.
fw_quad fw_hud_quad_of(const fw_hud *hud, fw_hud_box box, fw_color color);

static inline fw_color fw_color_or_white(fw_color color) {
    return color.r | color.g | color.b | color.a ? color : (fw_color){255, 255, 255, 255};
}

// How much of a text has appeared, in letters, and how many of the last are still brighter.
typedef struct fw_reveal {
    float letters, glowing;
} fw_reveal;

// text.c. With no letters revealed it only measures.
fw_hud_box fw_hud_write(fw_hud *hud, float x, float y, const fw_text_style *style, const char *text, fw_reveal reveal);
// images.c
void fw_hud_pictures_free(fw_hud_pictures *pictures);
// captions.c
void fw_hud_add_fade(fw_hud *hud);
