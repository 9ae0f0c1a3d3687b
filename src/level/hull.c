#include "level/hull.h"

#include "level/polygon.h"

#include <string.h>

enum {
    MAX_CORNERS = FW_HULL_MAX_FACES + 4 // A cut adds at most one to the starting square's
};

#define ON_PLANE 1e-4    // Units
#define SAME_NORMAL 1e-6 // The length of the difference

typedef struct polygon {
    uint32_t count;
    fw_dvec3 corners[MAX_CORNERS];
} polygon;

static fw_dvec3 unit(fw_dvec3 v) {
    double length = sqrt(fw_ddot(v, v));
    return length > 1e-9 && isfinite(length) ? (fw_dvec3){v.x / length, v.y / length, v.z / length} : (fw_dvec3){0};
}

static bool is_zero(fw_dvec3 v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

static bool same_normal(fw_dvec3 a, fw_dvec3 b) {
    fw_dvec3 difference = fw_dsub(a, b);
    return fw_ddot(difference, difference) < SAME_NORMAL * SAME_NORMAL;
}

fw_dplane fw_plane_through(const fw_dvec3 points[3]) {
    fw_dvec3 normal = unit(fw_dcross(fw_dsub(points[0], points[1]), fw_dsub(points[2], points[1])));
    for (uint32_t side = 0; side < 6; side++) {
        if (same_normal(normal, fw_widen(fw_axial_normal(side)))) {
            normal = fw_widen(fw_axial_normal(side));
        }
    }
    return (fw_dplane){normal, fw_ddot(normal, points[1])};
}

// A square that reaches well past the level's limits, so that an open hull shows by its corners.
static void cover_plane(fw_dplane plane, polygon *square) {
    const double reach = 4.0 * FW_LEVEL_MAX_COORDINATE;
    fw_dvec3 helper = fabs(plane.normal.z) > 0.7 ? (fw_dvec3){0, 1, 0} : (fw_dvec3){0, 0, 1};
    fw_dvec3 right = unit(fw_dcross(helper, plane.normal)), up = fw_dcross(plane.normal, right);
    square->count = 4;
    for (int i = 0; i < 4; i++) {
        fw_dvec3 edge = fw_dadd_scaled(fw_dscale(plane.normal, plane.distance), up, i < 2 ? -reach : reach);
        square->corners[i] = fw_dadd_scaled(edge, right, i == 1 || i == 2 ? reach : -reach);
    }
}

static void add_corner(polygon *shape, fw_dvec3 corner) {
    if (shape->count < MAX_CORNERS) {
        shape->corners[shape->count++] = corner;
    }
}

static void cut_away_front(polygon *shape, fw_dplane plane) {
    double heights[MAX_CORNERS];
    bool any_in_front = false;
    for (uint32_t i = 0; i < shape->count; i++) {
        heights[i] = fw_height_over(plane, shape->corners[i]);
        any_in_front |= heights[i] > ON_PLANE;
    }
    if (!any_in_front) {
        return;
    }
    polygon kept;
    kept.count = 0;
    for (uint32_t i = 0; i < shape->count; i++) {
        uint32_t next = i + 1 < shape->count ? i + 1 : 0;
        double from = heights[i], to = heights[next];
        if (from <= ON_PLANE) {
            add_corner(&kept, shape->corners[i]);
        }
        if ((from > ON_PLANE && to < -ON_PLANE) || (from < -ON_PLANE && to > ON_PLANE)) {
            fw_dvec3 edge = fw_dsub(shape->corners[next], shape->corners[i]);
            add_corner(&kept, fw_dadd_scaled(shape->corners[i], edge, from / (from - to)));
        }
    }
    shape->count = kept.count;
    memcpy(shape->corners, kept.corners, kept.count * sizeof *kept.corners);
}

// Corners on the editor's grid come out exactly, so that neighbouring brushes share them.
static double snap(double value) {
    double nearest = floor(value * 8 + 0.5) / 8;
    return fabs(value - nearest) < 1e-6 ? nearest : value;
}

static bool find_polygon(const fw_dplane *planes, uint32_t count, uint32_t index, polygon *shape) {
    fw_dplane plane = planes[index];
    if (is_zero(plane.normal)) {
        return false;
    }
    cover_plane(plane, shape);
    for (uint32_t i = 0; i < count && shape->count >= 3; i++) {
        if (same_normal(planes[i].normal, plane.normal) && fabs(planes[i].distance - plane.distance) <= ON_PLANE) {
            if (i < index) {
                return false;
            }
        } else if (!is_zero(planes[i].normal)) {
            cut_away_front(shape, planes[i]);
        }
    }
    return shape->count >= 3;
}

static bool has_thickness(const fw_hull *hull, fw_dplane plane) {
    for (uint32_t i = 0; i < hull->corners.count; i++) {
        if (fw_height_over(plane, hull->corners.items[i]) < -10 * ON_PLANE) {
            return true;
        }
    }
    return false;
}

bool fw_hull_build(fw_hull *hull, const fw_dplane *planes, uint32_t count, fw_error *error) {
    hull->faces.count = hull->corners.count = 0;
    hull->bounds = fw_bounds_empty();
    if (count > FW_HULL_MAX_FACES) {
        return fw_fail(error, "it has more than %d faces", FW_HULL_MAX_FACES);
    }
    polygon shape;
    for (uint32_t index = 0; index < count; index++) {
        if (!find_polygon(planes, count, index, &shape)) {
            continue;
        }
        fw_hull_face face = {planes[index], index, {hull->corners.count, shape.count}};
        fw_array_push(&hull->faces, FW_MEM_LEVEL, face);
        for (uint32_t i = 0; i < shape.count; i++) {
            fw_dvec3 corner = {snap(shape.corners[i].x), snap(shape.corners[i].y), snap(shape.corners[i].z)};
            if (!fw_level_holds_point(fw_narrow(corner))) {
                return fw_fail(error, "it is open on one side, or reaches past %d units", FW_LEVEL_MAX_COORDINATE);
            }
            hull->bounds = fw_bounds_add_point(hull->bounds, fw_narrow(corner));
            fw_array_push(&hull->corners, FW_MEM_LEVEL, corner);
        }
    }
    bool has_volume = hull->faces.count >= 4;
    for (uint32_t i = 0; has_volume && i < hull->faces.count; i++) {
        has_volume = has_thickness(hull, hull->faces.items[i].plane);
    }
    return has_volume || fw_fail(error, "its faces enclose no volume");
}

static uint32_t find_face(const fw_hull *hull, fw_dvec3 normal) {
    uint32_t index = 0;
    while (index < hull->faces.count && !same_normal(hull->faces.items[index].plane.normal, normal)) {
        index++;
    }
    return index;
}

// The bevel touches the hull, and takes after the face that is most like it.
static void add_bevel(fw_hull *hull, fw_dvec3 normal) {
    fw_hull_face bevel = {.plane = {normal, -INFINITY}};
    for (uint32_t i = 0; i < hull->corners.count; i++) {
        bevel.plane.distance = fmax(bevel.plane.distance, fw_ddot(normal, hull->corners.items[i]));
    }
    double best = -INFINITY;
    for (uint32_t i = 0; i < hull->faces.count; i++) {
        const fw_hull_face *face = &hull->faces.items[i];
        double likeness = fw_ddot(face->plane.normal, normal);
        if (face->corners.count > 0 && likeness > best) {
            best = likeness;
            bevel.source = face->source;
        }
    }
    fw_array_push(&hull->faces, FW_MEM_LEVEL, bevel);
}

static bool is_all_behind(const fw_hull *hull, fw_dplane plane) {
    for (uint32_t i = 0; i < hull->corners.count; i++) {
        if (fw_height_over(plane, hull->corners.items[i]) > 10 * ON_PLANE) {
            return false;
        }
    }
    return true;
}

// An edge of the box meets this edge across a plane that holds both their directions. The face on the edge's other
// side walks it backwards, and so tries the opposite normals.
static void bevel_edge(fw_hull *hull, fw_dvec3 from, fw_dvec3 to) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        fw_dvec3 across = fw_dcross(fw_dsub(to, from), fw_widen(fw_axial_normal(2 * axis)));
        if (fw_ddot(across, across) < 1e-4) {
            continue;
        }
        fw_dvec3 normal = unit(across);
        if (is_all_behind(hull, (fw_dplane){normal, fw_ddot(normal, from)}) &&
            find_face(hull, normal) == hull->faces.count) {
            add_bevel(hull, normal);
        }
    }
}

void fw_hull_add_bevels(fw_hull *hull) {
    for (uint32_t side = 0; side < 6; side++) {
        fw_dvec3 normal = fw_widen(fw_axial_normal(side));
        uint32_t index = find_face(hull, normal);
        if (index == hull->faces.count) {
            add_bevel(hull, normal);
        }
        fw_hull_face axial = hull->faces.items[index];
        axial.plane.normal = normal;
        hull->faces.items[index] = hull->faces.items[side];
        hull->faces.items[side] = axial;
    }
    bool is_box = hull->faces.count == 6;
    for (uint32_t index = 0; !is_box && index < hull->faces.count; index++) {
        fw_range range = hull->faces.items[index].corners;
        const fw_dvec3 *corners = &hull->corners.items[range.first];
        for (uint32_t i = 0; i < range.count; i++) {
            bevel_edge(hull, corners[i], corners[(i + 1) % range.count]);
        }
    }
}

void fw_hull_free(fw_hull *hull) {
    fw_array_free(&hull->faces);
    fw_array_free(&hull->corners);
}
