// Finds the sides that cells share, and what of them is open.
#include "bake/cells.h"

#define ON_PLANE 1e-5

typedef struct joiner {
    fw_cells *cells;
    fw_carver *occluders;
    FW_ARRAY(fw_dplane) borders; // Of the node in hand, facing in
    fw_polygon_list pieces;      // A stack
    uint32_t *corner_counts;     // By cell
    bool *has_opening;
} joiner;

// A node's plane within its borders, on its way down to the cells in front and then to those behind.
typedef struct descent {
    fw_dplane plane;
    int32_t behind;
    uint32_t front_cell; // FW_LEVEL_NONE until it is found
    bool is_outer_side;  // Of the whole level, with nothing behind
} descent;

static void add_corners(joiner *self, uint32_t index, fw_polygon side) {
    fw_cell *cell = &self->cells->cells.items[index];
    cell->bounds = fw_bounds_union(cell->bounds, fw_polygon_bounds(side));
    cell->center = fw_dadd_scaled(cell->center, fw_polygon_center(side), side.count);
    self->corner_counts[index] += side.count;
}

// The part of `whole` that lies within the reach of `parts` in eight directions of its plane.
static fw_polygon wrap(const fw_polygon_list *parts, fw_dplane plane, fw_dvec3 rooms[2][FW_POLYGON_MAX_CORNERS]) {
    fw_polygon wrapped = fw_polygon_across(plane, rooms[1]);
    fw_dvec3 right = fw_dsub(wrapped.corners[1], wrapped.corners[0]);
    right = fw_dscale(right, 1 / sqrt(fw_ddot(right, right)));
    fw_dvec3 up = fw_dcross(plane.normal, right);
    static const double ways[][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, -1}, {1, -1}, {-1, 1}};
    for (size_t i = 0; i < FW_COUNT(ways); i++) {
        fw_dplane edge = {fw_dadd_scaled(fw_dscale(right, ways[i][0]), up, ways[i][1]), INFINITY};
        for (uint32_t j = 0; j < parts->corners.count; j++) {
            edge.distance = fmin(edge.distance, fw_ddot(edge.normal, parts->corners.items[j]));
        }
        wrapped = fw_polygon_front(wrapped, edge, ON_PLANE, rooms[i % 2]);
    }
    return wrapped;
}

static void add_opening(joiner *self, fw_opening opening, fw_polygon side) {
    add_corners(self, opening.front, side);
    add_corners(self, opening.back, side);
    const fw_polygon_list *left = fw_carve_opening(self->occluders, side);
    if (left->ranges.count == 0) {
        return;
    }
    fw_dvec3 rooms[2][FW_POLYGON_MAX_CORNERS];
    fw_polygon outline = fw_polygon_at(left, 0);
    if (left->ranges.count > 1 || outline.count > FW_OPENING_MAX_CORNERS) {
        outline = wrap(left, opening.plane, rooms);
    }
    if (outline.count >= 3) {
        fw_array_push(&self->cells->openings, FW_MEM_BAKE, opening);
        fw_polygon_list_add(&self->cells->outlines, outline);
        self->has_opening[opening.front] = self->has_opening[opening.back] = true;
    }
}

static void descend(joiner *self, descent way, uint32_t piece, int32_t child) {
    fw_polygon polygon = fw_polygon_at(&self->pieces, piece);
    if (child < 0) {
        uint32_t cell = (uint32_t)~child;
        if (way.is_outer_side) {
            add_corners(self, cell, polygon);
        } else if (way.front_cell == FW_LEVEL_NONE) {
            way.front_cell = cell;
            descend(self, way, piece, way.behind);
        } else {
            add_opening(self, (fw_opening){way.plane, way.front_cell, cell}, polygon);
        }
        return;
    }
    fw_vis_node node = self->cells->nodes.items[child];
    fw_dplane plane = fw_widen_plane(node.plane);
    fw_plane_sides where = fw_polygon_sides(polygon, plane, ON_PLANE);
    if (where != FW_ACROSS) {
        descend(self, way, piece, where == FW_BEHIND ? node.back : node.front);
        return;
    }
    uint32_t part = self->pieces.ranges.count;
    for (int side = 0; side < 2; side++) {
        fw_polygon_list_add_front(&self->pieces, piece, side ? fw_flip_plane(plane) : plane, ON_PLANE);
        descend(self, way, part, side ? node.back : node.front);
        fw_polygon_list_shorten(&self->pieces, part);
    }
}

// Makes the plane within the borders the only piece. False if there is none of it.
static bool start_piece(joiner *self, fw_dplane plane) {
    fw_dvec3 rooms[2][FW_POLYGON_MAX_CORNERS];
    fw_polygon polygon = fw_polygon_across(plane, rooms[1]);
    for (uint32_t i = 0; i < self->borders.count; i++) {
        polygon = fw_polygon_front(polygon, self->borders.items[i], ON_PLANE, rooms[i % 2]);
    }
    if (polygon.count < 3) {
        return false;
    }
    fw_polygon_list_shorten(&self->pieces, 0);
    fw_polygon_list_add(&self->pieces, polygon);
    return true;
}

static void join_below(joiner *self, int32_t child) {
    if (child < 0) {
        return;
    }
    fw_vis_node node = self->cells->nodes.items[child];
    fw_dplane plane = fw_widen_plane(node.plane);
    if (start_piece(self, plane)) {
        descend(self, (descent){.plane = plane, .behind = node.back, .front_cell = FW_LEVEL_NONE}, 0, node.front);
    }
    for (int side = 0; side < 2; side++) {
        fw_array_push(&self->borders, FW_MEM_BAKE, side ? fw_flip_plane(plane) : plane);
        join_below(self, side ? node.back : node.front);
        self->borders.count--;
    }
}

void fw_join_cells(fw_cells *cells) {
    fw_carver *occluders = &cells->occluders;
    cells->openings.count = 0;
    fw_polygon_list_shorten(&cells->outlines, 0);
    for (uint32_t i = 0; i < cells->cells.count; i++) {
        cells->cells.items[i] = (fw_cell){.bounds = fw_bounds_empty(), .is_uniform = cells->cells.items[i].is_uniform};
    }
    joiner self = {.cells = cells,
                   .occluders = occluders,
                   .corner_counts = FW_NEW_ARRAY(FW_MEM_BAKE, uint32_t, cells->cells.count),
                   .has_opening = FW_NEW_ARRAY(FW_MEM_BAKE, bool, cells->cells.count)};
    int32_t root = cells->nodes.count > 0 ? 0 : ~0;
    for (uint32_t side = 0; side < 6; side++) {
        fw_array_push(&self.borders, FW_MEM_BAKE, fw_flip_plane(fw_widen_plane(fw_box_side(cells->bounds, side))));
    }
    for (uint32_t side = 0; side < 6; side++) {
        if (start_piece(&self, self.borders.items[side])) {
            descend(&self, (descent){.is_outer_side = true}, 0, root);
        }
    }
    join_below(&self, root);
    for (uint32_t i = 0; i < cells->cells.count; i++) {
        fw_cell *cell = &cells->cells.items[i];
        if (self.corner_counts[i] == 0) { // It has no volume
            *cell = (fw_cell){.is_solid = true};
            continue;
        }
        cell->center = fw_dscale(cell->center, 1.0 / self.corner_counts[i]);
        cell->is_solid = cell->is_uniform && !self.has_opening[i] && fw_carver_holds_point(occluders, cell->center);
    }
    fw_array_free(&self.borders);
    fw_polygon_list_free(&self.pieces);
    fw_free(self.corner_counts);
    fw_free(self.has_opening);
}
