// A model's brushes and triangles, in the form that queries read.
#pragma once

#include "collide/tree.h"
#include "level/level.h"

// Set in the id of a tree item that is one of the model's triangles. Any other id is the place of a packed brush.
#define FW_SOLID_TRIANGLE 0x40000000u
// With a zero normal, the distance of a plane that everything is behind.
#define FW_NO_PLANE 1e30f

enum {
    FW_EDGE_DIRECTION_LIMIT = 128
};

typedef struct fw_plane_block {
    alignas(32) float normal[3][8];
    float distance[8];
} fw_plane_block;

// Its planes are measured from a point within it, so that they are as exact far from the world's origin as near it.
typedef struct fw_packed_brush {
    alignas(32) fw_vec3 origin;
    uint32_t contents;
    uint32_t side_count;
    uint32_t block_count;
    uint32_t outline;
    fw_plane_block blocks[]; // Followed by the material of each side
} fw_packed_brush;

// What a rotated brush needs beyond its planes. Both ranges are in `outline_vectors`.
typedef struct fw_outline {
    fw_range corners; // From the brush's origin
    fw_range edge_directions;
} fw_outline;

typedef struct fw_solids {
    fw_tree_node *nodes;
    fw_packed_brush *brushes; // Each is followed by its blocks and materials
    const fw_solid_triangle *triangles;
    const fw_level *level;
    FW_ARRAY(fw_outline) outlines; // Empty for the world, which does not rotate
    FW_ARRAY(fw_vec3) outline_vectors;
} fw_solids;

void fw_solids_build(fw_solids *solids, const fw_level *level, uint32_t model, bool skip_triangles, bool may_rotate);
void fw_solids_free(fw_solids *solids);
// Appends to `outlines`.
void fw_solids_add_outline(fw_solids *solids, const fw_packed_brush *brush);

static inline const uint32_t *fw_side_materials(const fw_packed_brush *brush) {
    return (const uint32_t *)(brush->blocks + brush->block_count);
}

static inline fw_vec3 fw_block_normal(const fw_plane_block *block, unsigned lane) {
    return fw_v3(block->normal[0][lane], block->normal[1][lane], block->normal[2][lane]);
}
