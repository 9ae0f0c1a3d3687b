#include "level/polygon.h"

#include <string.h>

fw_polygon fw_polygon_front(fw_polygon polygon, fw_dplane plane, double tolerance, fw_dvec3 *room) {
    uint32_t count = 0, most = polygon.count < FW_POLYGON_MAX_CORNERS ? polygon.count + 1 : FW_POLYGON_MAX_CORNERS;
    if (polygon.count < 3) {
        return (fw_polygon){room, 0};
    }
    fw_dvec3 from = polygon.corners[polygon.count - 1];
    double from_height = fw_height_over(plane, from);
    for (uint32_t i = 0; i < polygon.count && count < most; i++) {
        fw_dvec3 to = polygon.corners[i];
        double height = fw_height_over(plane, to);
        if ((from_height > tolerance && height < -tolerance) || (from_height < -tolerance && height > tolerance)) {
            room[count++] = fw_dadd_scaled(from, fw_dsub(to, from), from_height / (from_height - height));
        }
        if (height >= -tolerance && count < most) {
            room[count++] = to;
        }
        from = to;
        from_height = height;
    }
    return (fw_polygon){room, count};
}

fw_polygon fw_polygon_across(fw_dplane plane, fw_dvec3 room[4]) {
    const double reach = 4.0 * FW_LEVEL_MAX_COORDINATE;
    fw_dvec3 right = fw_dcross(fabs(plane.normal.z) > 0.7 ? (fw_dvec3){0, 1, 0} : (fw_dvec3){0, 0, 1}, plane.normal);
    fw_dvec3 up = fw_dcross(plane.normal, right);
    fw_dvec3 middle = fw_dscale(plane.normal, plane.distance / fw_ddot(plane.normal, plane.normal));
    for (int i = 0; i < 4; i++) {
        room[i] = fw_dadd_scaled(fw_dadd_scaled(middle, up, i < 2 ? -reach : reach), right,
                                 i == 1 || i == 2 ? reach : -reach);
    }
    return (fw_polygon){room, 4};
}

fw_bounds fw_polygon_bounds(fw_polygon polygon) {
    fw_bounds bounds = fw_bounds_empty();
    for (uint32_t i = 0; i < polygon.count; i++) {
        bounds = fw_bounds_add_point(bounds, fw_narrow(polygon.corners[i]));
    }
    return bounds;
}

double fw_polygon_area(fw_polygon polygon) {
    fw_dvec3 sum = {0};
    const fw_dvec3 *corners = polygon.corners;
    for (uint32_t i = 2; i < polygon.count; i++) {
        sum = fw_dadd_scaled(sum, fw_dcross(fw_dsub(corners[i - 1], corners[0]), fw_dsub(corners[i], corners[0])), 0.5);
    }
    return sqrt(fw_ddot(sum, sum));
}

fw_dvec3 fw_polygon_center(fw_polygon polygon) {
    fw_dvec3 sum = {0};
    for (uint32_t i = 0; i < polygon.count; i++) {
        sum = fw_dadd_scaled(sum, polygon.corners[i], 1);
    }
    return fw_dscale(sum, 1.0 / polygon.count);
}

static void end_polygon(fw_polygon_list *list, uint32_t count) {
    fw_range range = {list->corners.count, count};
    fw_array_push(&list->ranges, FW_MEM_LEVEL, range);
    list->corners.count += count;
}

void fw_polygon_list_add(fw_polygon_list *list, fw_polygon polygon) {
    fw_array_reserve(&list->corners, FW_MEM_LEVEL, (size_t)list->corners.count + polygon.count);
    memcpy(&list->corners.items[list->corners.count], polygon.corners, polygon.count * sizeof *polygon.corners);
    end_polygon(list, polygon.count);
}

void fw_polygon_list_add_front(fw_polygon_list *list, uint32_t index, fw_dplane plane, double tolerance) {
    fw_array_reserve(&list->corners, FW_MEM_LEVEL, (size_t)list->corners.count + list->ranges.items[index].count + 1);
    fw_dvec3 *room = &list->corners.items[list->corners.count];
    end_polygon(list, fw_polygon_front(fw_polygon_at(list, index), plane, tolerance, room).count);
}

void fw_polygon_list_shorten(fw_polygon_list *list, uint32_t count) {
    if (count < list->ranges.count) {
        list->corners.count = list->ranges.items[count].first;
        list->ranges.count = count;
    }
}

void fw_polygon_list_free(fw_polygon_list *list) {
    fw_array_free(&list->corners);
    fw_array_free(&list->ranges);
}
