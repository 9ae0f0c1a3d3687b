#include "sim/box_tree.h"

// Siblings' heights stay close, so millions of leaves are far from this deep.
enum {
    STACK_SIZE = 128,
    HEIGHT_SLACK = 3, // By so much siblings may differ, which lets large boxes rise and leave the small ones tight
};

static uint32_t take_node(fw_box_tree *tree, fw_box_node node) {
    uint32_t index = tree->first_free;
    if (index) {
        tree->first_free = tree->nodes.items[index].parent;
    } else {
        index = tree->nodes.count ? tree->nodes.count : 1;
        fw_array_reserve(&tree->nodes, FW_MEM_COLLISION, index + 1);
        tree->nodes.count = index + 1;
    }
    tree->nodes.items[index] = node;
    return index;
}

static void give_back_node(fw_box_tree *tree, uint32_t index) {
    tree->nodes.items[index].parent = tree->first_free;
    tree->first_free = index;
}

static float girth(fw_bounds bounds) {
    fw_vec3 size = fw_sub(bounds.max, bounds.min);
    return size.x + size.y + size.z;
}

static void replace_child(fw_box_tree *tree, uint32_t parent, uint32_t old, uint32_t replacement) {
    fw_box_node *nodes = tree->nodes.items;
    *(parent ? &nodes[parent].children[nodes[parent].children[1] == old] : &tree->root) = replacement;
    nodes[replacement].parent = parent;
}

static void refit(fw_box_node *nodes, uint32_t index) {
    const fw_box_node *a = &nodes[nodes[index].children[0]];
    const fw_box_node *b = &nodes[nodes[index].children[1]];
    nodes[index].bounds = fw_bounds_union(a->bounds, b->bounds);
    nodes[index].height = 1 + (a->height > b->height ? a->height : b->height);
}

static float area(fw_bounds bounds) {
    fw_vec3 size = fw_sub(bounds.max, bounds.min);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

static bool are_close(uint32_t height, uint32_t other) {
    return height <= other + HEIGHT_SLACK && other <= height + HEIGHT_SLACK;
}

typedef struct exchange {
    uint32_t lowered, lifted; // A child, and a child of its sibling
    float gain;
} exchange;

static void try_exchange(const fw_box_node *nodes, uint32_t lowered, uint32_t sibling, int side, exchange *best) {
    const fw_box_node *lifted = &nodes[nodes[sibling].children[side]], *kept = &nodes[nodes[sibling].children[!side]];
    float gain = area(nodes[sibling].bounds) - area(fw_bounds_union(kept->bounds, nodes[lowered].bounds));
    uint32_t height = 1 + (kept->height > nodes[lowered].height ? kept->height : nodes[lowered].height);
    if (gain > best->gain && are_close(kept->height, nodes[lowered].height) && are_close(height, lifted->height)) {
        *best = (exchange){lowered, nodes[sibling].children[side], gain};
    }
}

// Children have no order, so a node is mended by one exchange of a child with a grandchild: the one that evens its
// heights out if they need it, or else the one that shrinks it most.
static void balance(fw_box_tree *tree, uint32_t index) {
    fw_box_node *nodes = tree->nodes.items;
    const uint32_t *children = nodes[index].children;
    int side = nodes[children[1]].height > nodes[children[0]].height;
    uint32_t high = children[side], low = children[!side];
    exchange best = {0};
    if (!are_close(nodes[high].height, nodes[low].height)) {
        const uint32_t *below = nodes[high].children;
        best = (exchange){low, below[nodes[below[1]].height > nodes[below[0]].height], INFINITY};
    }
    for (int i = 0; i < 4; i++) {
        if (nodes[children[i / 2]].height > 0) {
            try_exchange(nodes, children[!(i / 2)], children[i / 2], i % 2, &best);
        }
    }
    if (best.lowered) {
        uint32_t middle = nodes[best.lifted].parent;
        replace_child(tree, index, best.lowered, best.lifted);
        replace_child(tree, middle, best.lifted, best.lowered);
        refit(nodes, middle);
    }
}

static void mend_upwards(fw_box_tree *tree, uint32_t index) {
    for (; index; index = tree->nodes.items[index].parent) {
        balance(tree, index);
        refit(tree->nodes.items, index);
    }
}

static float cost_of_joining(const fw_box_node *node, fw_bounds bounds) {
    return girth(fw_bounds_union(node->bounds, bounds)) - (node->height ? girth(node->bounds) : 0);
}

uint32_t fw_box_tree_add(fw_box_tree *tree, fw_bounds bounds, uint32_t item) {
    uint32_t leaf = take_node(tree, (fw_box_node){.bounds = bounds, .item = item});
    if (!tree->root) {
        return tree->root = leaf;
    }
    uint32_t branch = take_node(tree, (fw_box_node){0});
    fw_box_node *nodes = tree->nodes.items;
    uint32_t sibling = tree->root;
    while (nodes[sibling].height) {
        const uint32_t *children = nodes[sibling].children;
        sibling = children[cost_of_joining(&nodes[children[1]], bounds) < cost_of_joining(&nodes[children[0]], bounds)];
    }
    replace_child(tree, nodes[sibling].parent, sibling, branch);
    nodes[branch].children[0] = sibling;
    nodes[branch].children[1] = leaf;
    nodes[sibling].parent = nodes[leaf].parent = branch;
    mend_upwards(tree, branch);
    return leaf;
}

void fw_box_tree_remove(fw_box_tree *tree, uint32_t leaf) {
    const fw_box_node *nodes = tree->nodes.items;
    uint32_t branch = nodes[leaf].parent;
    if (branch) {
        uint32_t above = nodes[branch].parent;
        replace_child(tree, above, branch, nodes[branch].children[nodes[branch].children[0] == leaf]);
        give_back_node(tree, branch);
        mend_upwards(tree, above);
    } else {
        tree->root = 0;
    }
    give_back_node(tree, leaf);
}

// With the boxes' own axes already tested, only the three axes across the motion can still part them.
static bool line_may_meet(fw_bounds bounds, fw_vec3 center, fw_vec3 half, fw_vec3 motion) {
    fw_vec3 reach = fw_add(half, fw_scale(fw_sub(bounds.max, bounds.min), 0.5f));
    fw_vec3 miss = fw_cross(motion, fw_sub(center, fw_bounds_center(bounds)));
    fw_vec3 span = {fabsf(motion.x), fabsf(motion.y), fabsf(motion.z)};
    return fabsf(miss.x) <= reach.y * span.z + reach.z * span.y &&
           fabsf(miss.y) <= reach.x * span.z + reach.z * span.x && fabsf(miss.z) <= reach.x * span.y + reach.y * span.x;
}

// As fw_bounds_overlap(), with no branch to mispredict.
static inline int count_overlap(const fw_bounds *a, const fw_bounds *b) {
    return (a->min.x <= b->max.x) & (a->max.x >= b->min.x) & (a->min.y <= b->max.y) & (a->max.y >= b->min.y) &
           (a->min.z <= b->max.z) & (a->max.z >= b->min.z);
}

void fw_box_tree_sweep(const fw_box_tree *tree, fw_bounds box, fw_vec3 motion, void (*visit)(uint32_t item, void *user),
                       void *user) {
    fw_bounds swept = fw_bounds_union(box, fw_bounds_move(box, motion));
    fw_vec3 center = fw_bounds_center(box);
    fw_vec3 half = fw_sub(box.max, center);
    // A short sweep all but fills its bounds, so the finer test would only cost time.
    bool is_long = fw_dot(motion, motion) > fw_dot(half, half);
    const fw_box_node *nodes = tree->nodes.items;
    uint32_t stack[STACK_SIZE];
    stack[0] = tree->root;
    for (int depth = tree->root ? count_overlap(&nodes[tree->root].bounds, &swept) : 0; depth > 0;) {
        const fw_box_node *node = &nodes[stack[--depth]];
        if (is_long && !line_may_meet(node->bounds, center, half, motion)) {
            continue;
        }
        if (node->height == 0) {
            visit(node->item, user);
            continue;
        }
        for (int side = 0; side < 2; side++) {
            stack[depth] = node->children[side];
            depth += count_overlap(&nodes[node->children[side]].bounds, &swept);
        }
    }
}
