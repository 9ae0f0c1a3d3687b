// Chooses the planes that cut a level into cells.
#include "bake/cells.h"

#include <stdlib.h>

enum {
    MAX_DEPTH = 96,
    CANDIDATES = 24,
    WALLS_PER_CELL = 4, // The most that are tried at first
};

#define SMALLEST_DIVIDED 256.0f
#define MARGIN 64.0f // Around the level
#define ON_PLANE (FW_CARVER_TOLERANCE / 2)

// An occluder's face, or the part of one that no other buries.
typedef struct wall {
    fw_plane plane;
    uint32_t polygon;
    float area; // Before the cells cut it
} wall;

typedef struct cutter {
    fw_cells *cells;
    uint32_t most_cells;
    bool is_over_limit;
    // Both are stacks: the walls that were found, then the pieces in each cell on the way down.
    FW_ARRAY(wall) walls;
    fw_polygon_list polygons;
} cutter;

static void find_walls(cutter *self, const fw_level *level, fw_carver *occluders) {
    fw_hull hull = {0};
    fw_polygon_list faces = {0};
    FW_ARRAY(wall) sides = {0}; // `polygon` is its solid
    for (uint32_t i = 0; i < level->occluders.count; i++) {
        fw_range range = level->brushes.items[level->occluders.items[i]].sides;
        const fw_brush_side *given = &level->brush_sides.items[range.first];
        fw_dplane planes[FW_HULL_MAX_FACES];
        for (uint32_t j = 0; j < range.count && j < FW_HULL_MAX_FACES; j++) {
            planes[j] = fw_widen_plane(given[j].plane);
        }
        fw_error ignored; // Without this brush, a little more is visible
        if (!fw_hull_build(&hull, planes, range.count, &ignored)) {
            continue;
        }
        uint32_t solid = fw_carver_add(occluders, &hull, FW_CONTENTS_SOLID, NULL);
        for (uint32_t j = 0; j < hull.faces.count; j++) {
            fw_range corners = hull.faces.items[j].corners;
            fw_polygon face = {&hull.corners.items[corners.first], corners.count};
            fw_polygon_list_add(&faces, face);
            fw_array_push(&sides, FW_MEM_BAKE, (wall){given[hull.faces.items[j].source].plane, solid, 0});
        }
    }
    fw_carver_build(occluders);
    for (uint32_t i = 0; i < sides.count; i++) {
        wall side = sides.items[i];
        const fw_polygon_list *left =
            fw_carve_face(occluders, fw_polygon_at(&faces, i), fw_widen(side.plane.normal), side.polygon);
        for (uint32_t j = 0; j < left->ranges.count; j++) {
            side.area += (float)fw_polygon_area(fw_polygon_at(left, j));
        }
        // Rounding gives a bevel a sliver of a face.
        for (uint32_t j = 0; side.area >= 1 && j < left->ranges.count; j++) {
            side.polygon = self->polygons.ranges.count;
            fw_array_push(&self->walls, FW_MEM_BAKE, side);
            fw_polygon_list_add(&self->polygons, fw_polygon_at(left, j));
        }
    }
    fw_array_free(&sides);
    fw_polygon_list_free(&faces);
    fw_hull_free(&hull);
}

static int compare_walls(const void *a, const void *b) {
    const wall *first = a, *second = b;
    if (first->area != second->area) {
        return first->area > second->area ? -1 : 1;
    }
    return first->polygon < second->polygon ? -1 : first->polygon > second->polygon;
}

// A good plane holds much wall, cuts few others and leaves many on each side.
static double merit_of(const cutter *self, fw_range walls, fw_plane plane) {
    uint32_t counts[FW_ACROSS + 1] = {0};
    double area = 0;
    for (uint32_t i = walls.first; i < walls.first + walls.count; i++) {
        fw_polygon polygon = fw_polygon_at(&self->polygons, self->walls.items[i].polygon);
        fw_plane_sides where = fw_polygon_sides(polygon, fw_widen_plane(plane), ON_PLANE);
        counts[where]++;
        area += where == FW_IN_PLANE ? fw_polygon_area(polygon) : 0;
    }
    double fewer = fmin(counts[FW_IN_FRONT], counts[FW_BEHIND]);
    bool is_axial = fabsf(plane.normal.x) + fabsf(plane.normal.y) + fabsf(plane.normal.z) == 1;
    return sqrt(area) * (is_axial ? 2 : 1) * (1 + 4 * fewer / walls.count) / (2 + counts[FW_ACROSS]);
}

// Walls stay in order of falling area. The largest are tried, and a few from all the rest.
static fw_plane choose_plane(const cutter *self, fw_range walls) {
    fw_plane best = self->walls.items[walls.first].plane;
    double best_merit = -1;
    for (uint32_t i = 0; i < walls.count; i += i < CANDIDATES ? 1 : 1 + walls.count / CANDIDATES) {
        fw_plane plane = self->walls.items[walls.first + i].plane;
        double merit = merit_of(self, walls, plane);
        if (merit > best_merit) {
            best_merit = merit;
            best = plane;
        }
    }
    return best;
}

static int32_t cut(cutter *self, fw_range walls, int depth);

static int32_t cut_front(cutter *self, fw_range walls, fw_dplane plane, int depth) {
    uint32_t first = self->walls.count, polygon_count = self->polygons.ranges.count;
    for (uint32_t i = walls.first; i < walls.first + walls.count; i++) {
        wall piece = self->walls.items[i];
        fw_plane_sides where = fw_polygon_sides(fw_polygon_at(&self->polygons, piece.polygon), plane, ON_PLANE);
        if (where == FW_ACROSS) {
            fw_polygon_list_add_front(&self->polygons, piece.polygon, plane, ON_PLANE);
            piece.polygon = self->polygons.ranges.count - 1;
        }
        if (where & FW_IN_FRONT) {
            fw_array_push(&self->walls, FW_MEM_BAKE, piece);
        }
    }
    int32_t child = cut(self, (fw_range){first, self->walls.count - first}, depth);
    self->walls.count = first;
    fw_polygon_list_shorten(&self->polygons, polygon_count);
    return child;
}

static int32_t cut(cutter *self, fw_range walls, int depth) {
    fw_cells *cells = self->cells;
    self->is_over_limit |= walls.count > 0 && cells->nodes.count + 1 >= self->most_cells;
    if (walls.count == 0 || !self->walls.items || depth == MAX_DEPTH || self->is_over_limit) {
        fw_array_push(&cells->cells, FW_MEM_BAKE, (fw_cell){.is_uniform = walls.count == 0});
        return ~(int32_t)(cells->cells.count - 1);
    }
    fw_vis_node node = {.plane = choose_plane(self, walls)};
    uint32_t index = cells->nodes.count;
    fw_array_push(&cells->nodes, FW_MEM_BAKE, node);
    node.front = cut_front(self, walls, fw_widen_plane(node.plane), depth + 1);
    node.back = cut_front(self, walls, fw_flip_plane(fw_widen_plane(node.plane)), depth + 1);
    cells->nodes.items[index] = node;
    return (int32_t)index;
}

static void mark_cells_crossed(cutter *self, uint32_t polygon, int32_t child) {
    if (child < 0) {
        self->cells->cells.items[~child].is_uniform = false;
        return;
    }
    fw_vis_node node = self->cells->nodes.items[child];
    fw_dplane plane = fw_widen_plane(node.plane);
    fw_plane_sides where = fw_polygon_sides(fw_polygon_at(&self->polygons, polygon), plane, ON_PLANE);
    if (where == FW_ACROSS) {
        uint32_t piece = self->polygons.ranges.count;
        for (int side = 0; side < 2; side++) {
            fw_polygon_list_add_front(&self->polygons, polygon, side ? fw_flip_plane(plane) : plane, ON_PLANE);
            mark_cells_crossed(self, piece, side ? node.back : node.front);
            fw_polygon_list_shorten(&self->polygons, piece);
        }
    } else if (where != FW_IN_PLANE) {
        mark_cells_crossed(self, polygon, where == FW_IN_FRONT ? node.front : node.back);
    }
}

fw_cells fw_cut_into_cells(const fw_level *level, uint32_t most_cells) {
    fw_cells cells = {.bounds = fw_bounds_expand(level->models.items[0].bounds, MARGIN)};
    cutter self = {.cells = &cells, .most_cells = most_cells};
    find_walls(&self, level, &cells.occluders);
    if (self.walls.count > 1) {
        qsort(self.walls.items, self.walls.count, sizeof *self.walls.items, compare_walls);
    }
    uint32_t used = (uint32_t)fmin(self.walls.count, (double)most_cells * WALLS_PER_CELL);
    for (;; used = used / 4 * 3) {
        cells.nodes.count = cells.cells.count = 0;
        self.is_over_limit = false;
        cut(&self, (fw_range){0, used}, 0);
        if (!self.is_over_limit) {
            break;
        }
    }
    for (uint32_t i = used; i < self.walls.count; i++) {
        mark_cells_crossed(&self, self.walls.items[i].polygon, cells.nodes.count > 0 ? 0 : ~0);
    }
    fw_join_cells(&cells);
    fw_array_free(&self.walls);
    fw_polygon_list_free(&self.polygons);
    return cells;
}

// The pieces that halving makes of a length, until they are short enough.
static uint32_t pieces_along(float length, float longest) {
    uint32_t pieces = 1;
    while (length > longest * (float)pieces) {
        pieces *= 2;
    }
    return pieces;
}

static uint64_t count_added(const fw_cells *cells, const uint32_t *chosen, uint32_t count, float longest) {
    uint64_t added = 0;
    for (uint32_t i = 0; i < count; i++) {
        fw_vec3 size = fw_sub(cells->cells.items[chosen[i]].bounds.max, cells->cells.items[chosen[i]].bounds.min);
        added +=
            (uint64_t)pieces_along(size.x, longest) * pieces_along(size.y, longest) * pieces_along(size.z, longest) - 1;
    }
    return added;
}

// The piece at the front keeps the cell's number.
static int32_t divide(fw_cells *cells, uint32_t index, fw_bounds box, const uint32_t pieces[3]) {
    uint32_t axis = pieces[0] >= pieces[1] && pieces[0] >= pieces[2] ? 0 : pieces[1] >= pieces[2] ? 1 : 2;
    if (pieces[axis] == 1) {
        return ~(int32_t)index;
    }
    uint32_t fewer[3] = {pieces[0], pieces[1], pieces[2]}, place = cells->nodes.count, other = cells->cells.count;
    fewer[axis] /= 2;
    fw_vis_node node = {.plane = {fw_axial_normal(2 * axis + 1), fw_vec3_at(fw_bounds_center(box), (int)axis)}};
    fw_cell twin = cells->cells.items[index];
    fw_array_push(&cells->cells, FW_MEM_BAKE, twin);
    fw_array_push(&cells->nodes, FW_MEM_BAKE, node);
    fw_vec3 half = fw_scale(node.plane.normal, fw_vec3_at(fw_sub(box.max, box.min), (int)axis) / 2);
    node.front = divide(cells, index, (fw_bounds){fw_add(box.min, half), box.max}, fewer);
    node.back = divide(cells, other, (fw_bounds){box.min, fw_sub(box.max, half)}, fewer);
    cells->nodes.items[place] = node;
    return (int32_t)place;
}

void fw_divide_cells(fw_cells *cells, const uint32_t *chosen, uint32_t count, uint32_t most_added) {
    float longest = SMALLEST_DIVIDED;
    while (count_added(cells, chosen, count, longest) > most_added) {
        longest *= 1.25f;
    }
    bool *is_chosen = FW_NEW_ARRAY(FW_MEM_BAKE, bool, cells->cells.count);
    for (uint32_t i = 0; i < count; i++) {
        is_chosen[chosen[i]] = true;
    }
    for (uint32_t i = 0, end = 2 * cells->nodes.count; i < end; i++) {
        int32_t child = i % 2 ? cells->nodes.items[i / 2].back : cells->nodes.items[i / 2].front;
        if (child < 0 && is_chosen[~child]) {
            fw_bounds box = cells->cells.items[~child].bounds;
            fw_vec3 size = fw_sub(box.max, box.min);
            uint32_t pieces[3] = {pieces_along(size.x, longest), pieces_along(size.y, longest),
                                  pieces_along(size.z, longest)};
            child = divide(cells, (uint32_t)~child, box, pieces);
            *(i % 2 ? &cells->nodes.items[i / 2].back : &cells->nodes.items[i / 2].front) = child;
        }
    }
    fw_free(is_chosen);
    fw_join_cells(cells);
}

void fw_cells_free(fw_cells *cells) {
    fw_carver_free(&cells->occluders);
    fw_array_free(&cells->nodes);
    fw_array_free(&cells->cells);
    fw_array_free(&cells->openings);
    fw_polygon_list_free(&cells->outlines);
}
