// Clumps laid out so that several are culled at once, and without branches.
#pragma once

#include "render/clumps.h"
#include "render/view.h"

enum {
    FW_CLUMPS_A_BLOCK = 8
};

typedef struct fw_clump_block {
    float corners[2][3][FW_CLUMPS_A_BLOCK]; // The least and the greatest
    float plane[4][FW_CLUMPS_A_BLOCK];
    const fw_clump *clumps[FW_CLUMPS_A_BLOCK];
} fw_clump_block;

// The zero value is empty, and so is one whose count is set to zero.
typedef struct fw_clump_set {
    uint32_t count;
    FW_ARRAY(fw_clump_block) blocks;
    FW_ARRAY(const fw_clump *) seen;
} fw_clump_set;

void fw_clump_set_reserve(fw_clump_set *set, uint32_t count);
// There must be room.
void fw_clump_set_add(fw_clump_set *set, const fw_clump *clump);
// Leaves in `seen` those that may face the eye from within the view's sides.
void fw_clump_set_cull(fw_clump_set *set, const fw_view *view);
void fw_clump_set_free(fw_clump_set *set);
