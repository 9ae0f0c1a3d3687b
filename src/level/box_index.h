// Finds which of many boxes touch another. Start one as zero, add the boxes, then build it.
#pragma once

#include "level/level.h"

typedef struct fw_box_item {
    fw_bounds bounds;
    uint32_t number;
} fw_box_item;

typedef struct fw_box_index_node {
    fw_bounds bounds;
    fw_range items; // None unless it is a leaf
    uint32_t after; // The next node that is not below it
} fw_box_index_node;

typedef struct fw_box_index {
    FW_ARRAY(fw_box_item) items;
    FW_ARRAY(fw_box_index_node) nodes;
    FW_ARRAY(uint32_t) found;
    uint64_t steps; // Boxes tested so far, for users that limit their work
} fw_box_index;

// Boxes are numbered from 0 as they are added.
void fw_box_index_add(fw_box_index *tree, fw_bounds bounds);
void fw_box_index_build(fw_box_index *tree);
// Replaces `found` with their numbers.
void fw_box_index_find(fw_box_index *tree, fw_bounds box);
void fw_box_index_free(fw_box_index *tree);
