// TrueType faces, and the order in which they stand in for each other.
#pragma once

#include "hud/atlas.h"

enum {
    FW_FACE_REGULAR,
    FW_FACE_BOLD,
    FW_FACE_LAST_RESORT,
    FW_FIRST_GAME_FACE,
    FW_FACE_LIMIT = FW_FIRST_GAME_FACE + 16,
    FW_REPLACEMENT_CHARACTER = 0xfffd,
    FW_GLYPH_PHASES = 4, // Places between two pixels that a small glyph may start at
};

// Start one as (fw_fonts){.vfs = ...}.
typedef struct fw_fonts {
    fw_vfs *vfs;
    struct fw_face *faces[FW_FACE_LIMIT]; // NULL until it is asked for
    fw_hud_table letters, kernings;
    FW_ARRAY(uint8_t) coverage;
    bool has_refused;
} fw_fonts;

typedef struct fw_font {
    int face;
    bool bold;
    float ascent; // In line heights
} fw_font;

// A game's font that cannot be used is logged once, and gives the default.
fw_font fw_choose_font(fw_fonts *fonts, const char *name, bool bold);
fw_letter fw_find_letter(fw_fonts *fonts, fw_font font, uint32_t code);
// In line heights.
float fw_kerning(fw_fonts *fonts, fw_letter first, fw_letter second);

typedef struct fw_glyph_look {
    float pixels; // The line's height
    int phase;
    bool blurred;
} fw_glyph_look;

// Its width is 0 if there is nothing to draw.
fw_atlas_patch fw_find_glyph(fw_fonts *fonts, fw_hud_atlas *atlas, fw_letter letter, fw_glyph_look look);
// It can be used again afterwards, with an emptied atlas.
void fw_fonts_free(fw_fonts *fonts);
