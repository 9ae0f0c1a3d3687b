#include "level/carver.h"

enum {
    MAX_PARTS = 512,
    // The work allowed, in tests of a box or of a corner against a plane.
    FIRST_STEPS = 1 << 26,
    STEPS_PER_POLYGON = 1 << 12,
};

typedef struct subject {
    fw_dvec3 normal;
    uint32_t owner, filling;
    bool is_opening;
} subject;

uint32_t fw_carver_add(fw_carver *carver, const fw_hull *hull, uint32_t filling, const bool *is_drawn) {
    fw_carver_solid solid = {{carver->sides.count, 0}, filling};
    for (uint32_t i = 0; i < hull->faces.count; i++) {
        if (hull->faces.items[i].corners.count > 0) {
            fw_array_push(&carver->sides, FW_MEM_LEVEL,
                          (fw_carver_side){hull->faces.items[i].plane, !is_drawn || is_drawn[i]});
            solid.sides.count++;
        }
    }
    fw_array_push(&carver->solids, FW_MEM_LEVEL, solid);
    fw_box_index_add(&carver->tree, fw_bounds_expand(hull->bounds, 2 * (float)FW_CARVER_TOLERANCE));
    return carver->solids.count - 1;
}

void fw_carver_build(fw_carver *carver) {
    fw_box_index_build(&carver->tree);
    carver->allowed_steps = FIRST_STEPS;
}

static bool has_time(const fw_carver *carver) {
    return carver->steps + carver->tree.steps < carver->allowed_steps;
}

// Whether a polygon that lies in one of the solid's sides gives way to it.
static bool gives_way(const fw_carver *carver, const subject *what, uint32_t solid, const fw_carver_side *side) {
    if (what->is_opening || fw_ddot(what->normal, side->plane.normal) < 0) {
        return true;
    }
    bool outranks = solid > what->owner || carver->solids.items[solid].filling != what->filling;
    return what->owner != FW_LEVEL_NONE && side->is_drawn && outranks;
}

// Adds the pieces of `part` that are outside the solid to `next_parts`. False if that is all of it.
static bool add_outer_pieces(fw_carver *carver, const subject *what, uint32_t solid, fw_polygon part) {
    fw_range range = carver->solids.items[solid].sides;
    const fw_carver_side *sides = &carver->sides.items[range.first];
    for (uint32_t i = 0; i < range.count; i++) {
        carver->steps += part.count;
        fw_plane_sides where = fw_polygon_sides(part, sides[i].plane, FW_CARVER_TOLERANCE);
        if (where == FW_IN_FRONT || (where == FW_IN_PLANE && !gives_way(carver, what, solid, &sides[i]))) {
            return false;
        }
    }
    fw_dvec3 rooms[3][FW_POLYGON_MAX_CORNERS];
    for (uint32_t i = 0, turn = 0; i < range.count; i++) {
        fw_dplane plane = sides[i].plane;
        fw_plane_sides where = fw_polygon_sides(part, plane, FW_CARVER_TOLERANCE);
        if (where == FW_IN_FRONT || (where == FW_IN_PLANE && !gives_way(carver, what, solid, &sides[i]))) {
            return false;
        }
        if (where == FW_ACROSS) {
            fw_polygon_list_add(&carver->next_parts, fw_polygon_front(part, plane, FW_CARVER_TOLERANCE, rooms[2]));
            part = fw_polygon_front(part, fw_flip_plane(plane), FW_CARVER_TOLERANCE, rooms[turn++ % 2]);
        }
    }
    return true;
}

static void subtract(fw_carver *carver, const subject *what, uint32_t solid) {
    fw_polygon_list_shorten(&carver->next_parts, 0);
    for (uint32_t i = 0; i < carver->parts.ranges.count; i++) {
        uint32_t count_before = carver->next_parts.ranges.count;
        fw_polygon part = fw_polygon_at(&carver->parts, i);
        if (!add_outer_pieces(carver, what, solid, part)) {
            fw_polygon_list_shorten(&carver->next_parts, count_before);
            fw_polygon_list_add(&carver->next_parts, part);
        }
    }
    if (carver->next_parts.ranges.count <= MAX_PARTS) {
        fw_polygon_list spare = carver->parts;
        carver->parts = carver->next_parts;
        carver->next_parts = spare;
    }
}

static const fw_polygon_list *carve(fw_carver *carver, const subject *what, fw_polygon polygon) {
    fw_polygon_list_shorten(&carver->parts, 0);
    fw_polygon_list_add(&carver->parts, polygon);
    carver->allowed_steps += STEPS_PER_POLYGON;
    if (!has_time(carver)) {
        return &carver->parts;
    }
    fw_box_index_find(&carver->tree, fw_polygon_bounds(polygon));
    for (uint32_t i = 0; i < carver->tree.found.count && carver->parts.ranges.count > 0 && has_time(carver); i++) {
        uint32_t solid = carver->tree.found.items[i], filling = carver->solids.items[solid].filling;
        if (solid != what->owner && (filling == FW_CONTENTS_SOLID || filling == what->filling)) {
            subtract(carver, what, solid);
        }
    }
    return &carver->parts;
}

const fw_polygon_list *fw_carve_face(fw_carver *carver, fw_polygon face, fw_dvec3 normal, uint32_t owner) {
    uint32_t filling = owner == FW_LEVEL_NONE ? 0 : carver->solids.items[owner].filling;
    return carve(carver, &(subject){normal, owner, filling, false}, face);
}

const fw_polygon_list *fw_carve_opening(fw_carver *carver, fw_polygon opening) {
    return carve(carver, &(subject){.owner = FW_LEVEL_NONE, .is_opening = true}, opening);
}

bool fw_carver_holds_point(fw_carver *carver, fw_dvec3 point) {
    fw_box_index_find(&carver->tree, (fw_bounds){fw_narrow(point), fw_narrow(point)});
    for (uint32_t i = 0; i < carver->tree.found.count; i++) {
        fw_range sides = carver->solids.items[carver->tree.found.items[i]].sides;
        bool is_inside = true;
        for (uint32_t j = 0; j < sides.count && is_inside; j++) {
            is_inside = fw_height_over(carver->sides.items[sides.first + j].plane, point) <= FW_CARVER_TOLERANCE;
        }
        if (is_inside) {
            return true;
        }
    }
    return false;
}

void fw_carver_free(fw_carver *carver) {
    fw_array_free(&carver->sides);
    fw_array_free(&carver->solids);
    fw_box_index_free(&carver->tree);
    fw_polygon_list_free(&carver->parts);
    fw_polygon_list_free(&carver->next_parts);
}
