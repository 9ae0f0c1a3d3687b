// Convex polygons in double precision, and cutting them with planes.
#pragma once

#include "level/hull.h"

enum {
    FW_POLYGON_MAX_CORNERS = FW_HULL_MAX_FACES + 64
};

// A view of corners that lie elsewhere. With fewer than three it is nothing.
typedef struct fw_polygon {
    const fw_dvec3 *corners;
    uint32_t count;
} fw_polygon;

typedef struct fw_polygon_list {
    FW_ARRAY(fw_dvec3) corners;
    FW_ARRAY(fw_range) ranges;
} fw_polygon_list;

// Where a polygon has corners that are further from a plane than some tolerance.
typedef enum fw_plane_sides {
    FW_IN_PLANE,
    FW_IN_FRONT,
    FW_BEHIND,
    FW_ACROSS,
} fw_plane_sides;

static inline double fw_height_over(fw_dplane plane, fw_dvec3 point) {
    return fw_ddot(plane.normal, point) - plane.distance;
}

static inline fw_dplane fw_flip_plane(fw_dplane plane) {
    return (fw_dplane){fw_dscale(plane.normal, -1), -plane.distance};
}

static inline fw_plane_sides fw_polygon_sides(fw_polygon polygon, fw_dplane plane, double tolerance) {
    bool front = false, back = false;
    for (uint32_t i = 0; i < polygon.count; i++) {
        double height = fw_height_over(plane, polygon.corners[i]);
        front |= height > tolerance;
        back |= height < -tolerance;
    }
    return (fw_plane_sides)(front * FW_IN_FRONT | back * FW_BEHIND);
}

// The part in front, written to `room`, which must be other memory and hold one corner more than the polygon has, or
// FW_POLYGON_MAX_CORNERS.
fw_polygon fw_polygon_front(fw_polygon polygon, fw_dplane plane, double tolerance, fw_dvec3 *room);
// A square in the plane, anticlockwise from its front, that reaches past the level's limits.
fw_polygon fw_polygon_across(fw_dplane plane, fw_dvec3 room[4]);
fw_bounds fw_polygon_bounds(fw_polygon polygon);
double fw_polygon_area(fw_polygon polygon);
fw_dvec3 fw_polygon_center(fw_polygon polygon);

// Good until the list grows.
static inline fw_polygon fw_polygon_at(const fw_polygon_list *list, uint32_t index) {
    fw_range range = list->ranges.items[index];
    return (fw_polygon){&list->corners.items[range.first], range.count};
}

// The polygon must not be in the list already.
void fw_polygon_list_add(fw_polygon_list *list, fw_polygon polygon);
// Adds the part of one of the list's own polygons that is in front. It must have such a part.
void fw_polygon_list_add_front(fw_polygon_list *list, uint32_t index, fw_dplane plane, double tolerance);
// Keeps the first `count`.
void fw_polygon_list_shorten(fw_polygon_list *list, uint32_t count);
void fw_polygon_list_free(fw_polygon_list *list);
