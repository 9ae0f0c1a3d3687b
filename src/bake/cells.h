// A level's space, cut into convex cells along the faces of its occluders, with the openings between them. An opening
// is all of two cells' common side that no occluder covers, so a coarser cut only makes more visible.
#pragma once

#include "level/carver.h"

enum {
    FW_OPENING_MAX_CORNERS = 12
};

// Every plane that divides cells is a float's, so that these are the very cells that fw_level_cluster_at() finds.
typedef struct fw_opening {
    fw_dplane plane;
    uint32_t front, back; // Cells
} fw_opening;

typedef struct fw_cell {
    fw_bounds bounds;
    fw_dvec3 center;
    bool is_uniform; // No occluder's surface passes through it
    bool is_solid;
} fw_cell;

typedef struct fw_cells {
    fw_bounds bounds;
    FW_ARRAY(fw_vis_node) nodes; // With none there is one cell
    FW_ARRAY(fw_cell) cells;
    FW_ARRAY(fw_opening) openings;
    fw_polygon_list outlines; // One for each opening, anticlockwise from its front
    fw_carver occluders;
} fw_cells;

// Makes at most `most_cells`, leaving out the smallest faces if it must.
fw_cells fw_cut_into_cells(const fw_level *level, uint32_t most_cells);
// Cuts the largest of some cells into boxes, adding at most `most_added`. From a smaller cell less is visible.
void fw_divide_cells(fw_cells *cells, const uint32_t *chosen, uint32_t count, uint32_t most_added);
void fw_cells_free(fw_cells *cells);

// The last step of both: from the nodes, finds the openings and describes the cells.
void fw_join_cells(fw_cells *cells);

static inline fw_dplane fw_widen_plane(fw_plane plane) {
    return (fw_dplane){fw_widen(plane.normal), plane.distance};
}

// Side 0 to 5 of a box, facing out.
static inline fw_plane fw_box_side(fw_bounds box, uint32_t side) {
    int axis = (int)side / 2;
    return (fw_plane){fw_axial_normal(side), side % 2 ? fw_vec3_at(box.max, axis) : -fw_vec3_at(box.min, axis)};
}
