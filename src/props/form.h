// The shape of a rigid body: convex parts around its origin. Bodies may share one. It takes no memory until it is
// loaded, and a part gets its hull when something first comes near it; when that happens changes no result.
#pragma once

#include "props/convex.h"
#include "sim/box_tree.h"

// Some of a level's brushes or triangles: a range of them, or with `numbers`, a range of that list.
typedef struct fw_selection {
    const uint32_t *numbers;
    fw_range range;
} fw_selection;

typedef struct fw_form_part {
    uint32_t number;
    bool is_triangle;
    fw_convex *convex; // NULL until it is needed
} fw_form_part;

// For a density of one.
typedef struct fw_form_bulk {
    float volume;
    fw_vec3 center;
    fw_axes axes;         // The principal ones
    fw_vec3 gyration;     // The moments of inertia about them, for each kg
    float radius;         // From the centre to the farthest corner
    float core;           // And to the nearest face of the part that it lies in; 0 if it lies in none
    fw_surface_kind kind; // Of most of its surface
} fw_form_bulk;

// Start one with the first four members. Without a level it is the box `bounds`.
typedef struct fw_form {
    const fw_level *level;
    fw_selection brushes, triangles;
    fw_bounds bounds;

    bool is_loaded, is_weighed;
    bool was_used; // By a step, since its owner last cleared this
    FW_ARRAY(fw_form_part) parts;
    fw_box_tree tree;
    fw_form_bulk bulk;
} fw_form;

typedef FW_ARRAY(uint32_t) fw_number_list;

void fw_form_load(fw_form *form);
void fw_form_unload(fw_form *form);
// For a form that is a box. It allocates nothing.
void fw_form_resize(fw_form *form, fw_bounds box);
// These three load it. The parts whose bounds meet a box come in rising order.
void fw_form_find_parts(fw_form *form, fw_bounds box, fw_number_list *found);
const fw_convex *fw_form_hull(fw_form *form, uint32_t part);
// Triangles have no volume.
const fw_form_bulk *fw_form_weigh(fw_form *form);

// Fills a list with the items of a tree that meet a box, in rising order.
void fw_find_in_tree(const fw_box_tree *tree, fw_bounds box, fw_number_list *found);
