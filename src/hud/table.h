// A hash table from keys that are not zero to small records, for what the HUD looks up for every letter.
#pragma once

#include <stdbool.h>

#include "base/memory.h"

typedef struct fw_letter {
    uint16_t face, glyph;
    float advance; // In line heights
} fw_letter;

// A part of the atlas, and where it lies from the pen.
typedef struct fw_atlas_patch {
    int16_t x, y, width, height, left, top;
} fw_atlas_patch;

typedef struct fw_hud_entry {
    uint64_t key;
    union {
        fw_letter letter;
        float kerning;
        fw_atlas_patch patch;
    };
} fw_hud_entry;

// The zero value is empty.
typedef struct fw_hud_table {
    fw_hud_entry *entries;
    uint32_t count, capacity;
} fw_hud_table;

// Finds the entry, or makes a zeroed one. It is good until the next call. A table that is too large forgets the rest.
fw_hud_entry *fw_hud_table_entry(fw_hud_table *table, uint64_t key, bool *is_new);
void fw_hud_table_free(fw_hud_table *table);
