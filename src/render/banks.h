// Where sections lie on the GPU. A bank is one vertex buffer and one lightmap atlas that many sections share, so one
// draw call covers surfaces of them all. The first is sized to hold all that is wanted at once; others come and go.
#pragma once

#include "render/section.h"

typedef struct fw_bank {
    fw_mesh mesh; // Zero in a bank that is not in use
    uint32_t atlas, atlas_width, atlas_height;
    size_t bytes;
    uint32_t tenants;
    FW_ARRAY(fw_range) free_vertices; // In rising order
    FW_ARRAY(uint32_t) free_tiles;
} fw_bank;

// The zero value with a plan is empty.
typedef struct fw_banks {
    const fw_section_plan *plan;
    FW_ARRAY(fw_bank) all;
    size_t bytes;
} fw_banks;

// A section's share of a bank. The zero value has none.
typedef struct fw_lease {
    bool is_held;
    uint32_t bank;
    fw_range vertices;
    uint32_t *tiles, tile_count;
    uint32_t tiles_sent, pieces_placed, vertices_sent;
} fw_lease;

// Takes a lease at the first call, then uploads about `bytes` a call. True once all is there; the lease says where.
bool fw_banks_upload(fw_banks *banks, fw_section_build *build, fw_lease *lease, size_t bytes);
// Roughly what the next call of that will allocate on the GPU.
size_t fw_banks_next_allocation(const fw_banks *banks, const fw_section_build *build, const fw_lease *lease);
void fw_banks_release(fw_banks *banks, fw_lease *lease);
// Every lease must have been released.
void fw_banks_free(fw_banks *banks);
// The most tiles that one bank can have.
uint32_t fw_bank_tile_limit(const fw_section_plan *plan);
