// The convex hull of some points, with a bounded number of corners.
#pragma once

#include "level/hull.h"

enum {
    // With this many a hull has at most 120 edges, all of which collision can hold for a turned brush.
    FW_WRAP_CORNER_LIMIT = 42,
    FW_WRAP_FACE_LIMIT = 2 * FW_WRAP_CORNER_LIMIT - 4,
};

// What is flat, a line or a point becomes this thick, in units.
#define FW_WRAP_THICKNESS 0.5f

// To the nearest 256th of a unit.
float fw_snap_to_wrap_grid(float value);
// Takes the outermost points first, so past the limit the hull lies a little inside them. Writes the planes of its
// triangles and gives their number. There must be a point, and all must lie within FW_MODEL_REACH_LIMIT.
uint32_t fw_wrap_points(const fw_vec3 *points, uint32_t count, fw_dplane planes[FW_WRAP_FACE_LIMIT]);
