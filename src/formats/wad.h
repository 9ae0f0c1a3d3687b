// Quake's WAD2 and Half-Life's WAD3 files of textures.
#pragma once

#include "formats/image.h"

enum {
    FW_WAD_FILE_LIMIT = 512 << 20,
    FW_WAD_ENTRY_LIMIT = 1 << 16,
    FW_PALETTE_SIZE = 768,
};

// It points into the file's bytes.
typedef struct fw_wad_texture {
    char name[17];
    uint32_t width, height;
    const uint8_t *indices;
    const uint8_t *palette; // NULL in a WAD2, whose textures share the game's
} fw_wad_texture;

// Visits each texture, and passes over other entries. A damaged one ends it. `path` is for messages.
bool fw_read_wad(const char *path, const uint8_t *data, size_t size,
                 void (*visit)(const fw_wad_texture *texture, void *user), void *user, fw_error *error);

typedef enum fw_wad_view {
    FW_WAD_WHOLE,    // Alpha is zero at the holes of a '{' texture; of others, it is full where they glow
    FW_WAD_FAR_SKY,  // The right half of Quake's sky
    FW_WAD_NEAR_SKY, // Its left half, which has holes
} fw_wad_view;

// With neither its own palette nor the game's, it is grey.
fw_image fw_wad_image(const fw_wad_texture *texture, const uint8_t *game_palette, fw_wad_view view);
// Whether it has any of the colours that Quake draws unlit.
bool fw_wad_texture_glows(const fw_wad_texture *texture);
