// A small compiled Quake 3 map with one of everything.
#pragma once

#include "formats/q3_bsp.h"

typedef struct bsp {
    uint8_t bytes[60000];
    uint32_t size;
    uint32_t offsets[Q3_LUMP_COUNT];
    q3_lump lump;
} bsp;

// For fw_free().
bsp *make_bsp(void);
void put_at(bsp *file, uint32_t offset, uint32_t value);
