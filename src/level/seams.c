#include "level/seams.h"

#include <stdlib.h>

#include "level/hull.h"

#define REACH (1.0f / 32) // Units

// Boxes tested. Past it edges are left as they are, so that a tangle of long ones cannot stall the load.
#define FIRST_STEPS (UINT64_C(1) << 26)
#define STEPS_PER_CORNER 256

void fw_seams_add(fw_seams *seams, fw_vec3 corner) {
    fw_array_push(&seams->corners, FW_MEM_LEVEL, corner);
}

void fw_seams_weld(fw_seams *seams) {
    fw_box_index all = {0};
    for (uint32_t i = 0; i < seams->corners.count; i++) {
        fw_box_index_add(&all, (fw_bounds){seams->corners.items[i], seams->corners.items[i]});
        fw_array_push(&seams->point_of, FW_MEM_LEVEL, FW_LEVEL_NONE);
    }
    fw_box_index_build(&all);
    for (uint32_t i = 0; i < seams->corners.count; i++) {
        if (seams->point_of.items[i] != FW_LEVEL_NONE) {
            continue;
        }
        fw_vec3 corner = seams->corners.items[i];
        fw_box_index_find(&all, fw_bounds_expand((fw_bounds){corner, corner}, REACH));
        for (uint32_t j = 0; j < all.found.count; j++) {
            uint32_t *point = &seams->point_of.items[all.found.items[j]];
            *point = *point == FW_LEVEL_NONE ? seams->points.count : *point;
        }
        fw_array_push(&seams->points, FW_MEM_LEVEL, corner);
        fw_box_index_add(&seams->tree, (fw_bounds){corner, corner});
    }
    fw_box_index_free(&all);
    fw_box_index_build(&seams->tree);
}

static int compare_along(const void *a, const void *b) {
    const fw_seam_point *first = a, *second = b;
    if (first->along != second->along) {
        return first->along < second->along ? -1 : 1;
    }
    return first->point < second->point ? -1 : first->point > second->point;
}

// Adds `from`, and the points between it and `to`.
static void add_edge(fw_seams *seams, uint32_t from, uint32_t to) {
    fw_array_push(&seams->outline, FW_MEM_LEVEL, from);
    if (seams->tree.steps > FIRST_STEPS + (uint64_t)seams->corners.count * STEPS_PER_CORNER) {
        return;
    }
    fw_vec3 start = seams->points.items[from], end = seams->points.items[to];
    fw_box_index_find(&seams->tree, fw_bounds_expand(fw_bounds_add_point((fw_bounds){start, start}, end), REACH));
    fw_dvec3 edge = fw_dsub(fw_widen(end), fw_widen(start));
    seams->on_edge.count = 0;
    for (uint32_t i = 0; i < seams->tree.found.count; i++) {
        uint32_t point = seams->tree.found.items[i];
        fw_dvec3 offset = fw_dsub(fw_widen(seams->points.items[point]), fw_widen(start));
        double along = fw_ddot(offset, edge) / fw_ddot(edge, edge);
        fw_dvec3 aside = fw_dadd_scaled(offset, edge, -along);
        if (point != from && point != to && along > 0 && along < 1 && fw_ddot(aside, aside) < REACH * REACH) {
            fw_array_push(&seams->on_edge, FW_MEM_LEVEL, (fw_seam_point){point, along});
        }
    }
    if (seams->on_edge.count > 1) {
        qsort(seams->on_edge.items, seams->on_edge.count, sizeof *seams->on_edge.items, compare_along);
    }
    for (uint32_t i = 0; i < seams->on_edge.count; i++) {
        fw_array_push(&seams->outline, FW_MEM_LEVEL, seams->on_edge.items[i].point);
        seams->outline_has_flat_corners = true;
    }
}

void fw_seams_trace(fw_seams *seams, fw_range corners) {
    const uint32_t *points = &seams->point_of.items[corners.first];
    seams->outline.count = 0;
    seams->outline_has_flat_corners = false;
    uint32_t edges = 0;
    for (uint32_t i = 0; i < corners.count; i++) {
        uint32_t next = points[(i + 1) % corners.count];
        if (points[i] != next) {
            add_edge(seams, points[i], next);
            edges++;
        }
    }
    seams->outline.count = edges < 3 ? 0 : seams->outline.count;
}

void fw_seams_free(fw_seams *seams) {
    fw_array_free(&seams->corners);
    fw_array_free(&seams->point_of);
    fw_array_free(&seams->points);
    fw_box_index_free(&seams->tree);
    fw_array_free(&seams->on_edge);
    fw_array_free(&seams->outline);
}
