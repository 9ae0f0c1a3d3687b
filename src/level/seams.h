// Makes polygons meet without cracks: corners that nearly coincide become one, and a corner that lies along another
// polygon's edge becomes a corner of that polygon too. Start one as zero, add every corner, weld, then ask for
// outlines.
#pragma once

#include "level/box_index.h"

typedef struct fw_seam_point {
    uint32_t point;
    double along;
} fw_seam_point;

typedef struct fw_seams {
    FW_ARRAY(fw_vec3) corners;
    FW_ARRAY(uint32_t) point_of; // By corner
    FW_ARRAY(fw_vec3) points;
    fw_box_index tree; // Of the points
    FW_ARRAY(fw_seam_point) on_edge;
    FW_ARRAY(uint32_t) outline; // Points
    bool outline_has_flat_corners;
} fw_seams;

// Corners are numbered from 0 as they are added. Of those that become one, the first keeps its place.
void fw_seams_add(fw_seams *seams, fw_vec3 corner);
void fw_seams_weld(fw_seams *seams);
// Replaces `outline` with that of the convex polygon which has these corners. It is empty if the polygon collapsed.
void fw_seams_trace(fw_seams *seams, fw_range corners);
void fw_seams_free(fw_seams *seams);
