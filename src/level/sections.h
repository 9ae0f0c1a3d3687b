// Cuts a level into sections that are compact in space and alike in bytes. The same level always gives the same cut.
#pragma once

#include "level/level.h"

enum {
    FW_SMALL_LEVEL_BYTES = 16 << 20, // Up to this, a level stays whole
    FW_SECTION_BYTES = 512 << 10,
    FW_LEVEL_MAX_SECTIONS = 4096, // Sections grow rather than pass this
};

// The size to aim for, or zero to stay whole: from worldspawn's key "section_kib" if it has one.
size_t fw_level_section_bytes(const fw_level *level);
// Replaces the sections. Only for a level that no one reads yet.
void fw_level_cut(fw_level *level, size_t section_bytes);
// Whether its visibility data can rule anything out.
bool fw_level_has_visibility(const fw_level *level);

typedef struct fw_texel_box {
    uint32_t left, top, right, bottom; // The last two are just outside it
} fw_texel_box;

// The texels of its lightmap that filtering may read for a surface, which must have one.
fw_texel_box fw_surface_texels(const fw_level *level, const fw_surface *surface);

static inline uint64_t fw_texel_box_area(fw_texel_box box) {
    return (uint64_t)(box.right - box.left) * (box.bottom - box.top);
}
