#include "level/box_index.h"

enum {
    LEAF_SIZE = 6,
    MAX_DEPTH = 64,
};

void fw_box_index_add(fw_box_index *tree, fw_bounds bounds) {
    fw_box_item item = {bounds, tree->items.count};
    fw_array_push(&tree->items, FW_MEM_LEVEL, item);
}

// Moves to the front those whose centres are in the lower half of the longest side, and gives how many they are.
static uint32_t halve(fw_box_item *items, uint32_t count, fw_bounds centers) {
    fw_vec3 size = fw_sub(centers.max, centers.min);
    int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    float middle = fw_vec3_at(fw_bounds_center(centers), axis);
    uint32_t lower = 0;
    for (uint32_t i = 0; i < count; i++) {
        fw_box_item item = items[i];
        if (fw_vec3_at(fw_bounds_center(item.bounds), axis) < middle) {
            items[i] = items[lower];
            items[lower++] = item;
        }
    }
    return lower;
}

static void add_node(fw_box_index *tree, fw_range range, int depth) {
    fw_box_item *items = &tree->items.items[range.first];
    fw_bounds bounds = fw_bounds_empty(), centers = fw_bounds_empty();
    for (uint32_t i = 0; i < range.count; i++) {
        bounds = fw_bounds_union(bounds, items[i].bounds);
        centers = fw_bounds_add_point(centers, fw_bounds_center(items[i].bounds));
    }
    uint32_t index = tree->nodes.count;
    fw_array_push(&tree->nodes, FW_MEM_LEVEL, (fw_box_index_node){.bounds = bounds, .items = range});
    uint32_t lower = range.count > LEAF_SIZE && depth < MAX_DEPTH ? halve(items, range.count, centers) : 0;
    if (lower > 0 && lower < range.count) {
        tree->nodes.items[index].items.count = 0;
        add_node(tree, (fw_range){range.first, lower}, depth + 1);
        add_node(tree, (fw_range){range.first + lower, range.count - lower}, depth + 1);
    }
    tree->nodes.items[index].after = tree->nodes.count;
}

void fw_box_index_build(fw_box_index *tree) {
    tree->nodes.count = 0;
    if (tree->items.count > 0) {
        add_node(tree, (fw_range){0, tree->items.count}, 0);
    }
}

void fw_box_index_find(fw_box_index *tree, fw_bounds box) {
    tree->found.count = 0;
    for (uint32_t index = 0; index < tree->nodes.count;) {
        const fw_box_index_node *node = &tree->nodes.items[index];
        if (!fw_bounds_overlap(node->bounds, box)) {
            index = node->after;
            continue;
        }
        tree->steps += 1 + node->items.count;
        for (uint32_t i = 0; i < node->items.count; i++) {
            const fw_box_item *item = &tree->items.items[node->items.first + i];
            if (fw_bounds_overlap(item->bounds, box)) {
                fw_array_push(&tree->found, FW_MEM_LEVEL, item->number);
            }
        }
        index++;
    }
}

void fw_box_index_free(fw_box_index *tree) {
    fw_array_free(&tree->items);
    fw_array_free(&tree->nodes);
    fw_array_free(&tree->found);
}
