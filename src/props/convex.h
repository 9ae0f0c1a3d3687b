// A convex solid with its corners, faces and edges. A triangle is one with no thickness.
#pragma once

#include "level/level.h"
#include "level/surface_kinds.h"

typedef struct fw_convex_face {
    fw_plane plane;
    fw_range loop; // In `loops`, anticlockwise from outside
    fw_surface_kind kind;
    bool is_slick;
} fw_convex_face;

typedef struct fw_convex_edge {
    uint32_t corners[2], faces[2];
} fw_convex_edge;

// The zero value is empty. It can be built again and again, and keeps its memory.
typedef struct fw_convex {
    FW_ARRAY(fw_vec3) corners;
    FW_ARRAY(fw_convex_face) faces;
    FW_ARRAY(uint32_t) loops;
    FW_ARRAY(fw_convex_edge) edges;
    fw_bounds bounds;
    fw_vec3 middle; // Of its corners
    bool is_flat;   // A triangle, whose first two faces are its front and its back
} fw_convex;

// What encloses nothing, or has no area, gives no faces.
void fw_convex_of_brush(fw_convex *convex, const fw_level *level, const fw_brush *brush);
void fw_convex_of_triangle(fw_convex *convex, const fw_level *level, const fw_solid_triangle *triangle);
void fw_convex_of_box(fw_convex *convex, fw_bounds box);
// Its shape alone, turned and then moved. `placed` owns only its corners and faces, and borrows the rest.
void fw_convex_place(fw_convex *placed, const fw_convex *convex, const fw_axes *axes, fw_vec3 offset);
void fw_convex_free(fw_convex *convex);

static inline fw_vec3 fw_convex_corner(const fw_convex *convex, const fw_convex_face *face, uint32_t place) {
    return convex->corners.items[convex->loops.items[face->loop.first + place]];
}
