// Where two convex solids touch, or will as one moves. Contacts are made before the touch, so that nothing passes
// through a wall however fast it goes, and none is made on a seam between the pieces of a floor.
#pragma once

#include "props/bullet.h"
#include "props/convex.h"

// Both solids are in one frame.
typedef struct fw_approach {
    const fw_convex *moving, *standing;
    fw_vec3 motion;
    float margin; // What passes this near counts
    // Whether anything that stands is on a short line. NULL if `standing` has no neighbours.
    bool (*is_blocked)(const void *user, fw_vec3 from, fw_vec3 to);
    const void *user;
} fw_approach;

typedef struct fw_meeting_point {
    fw_vec3 place; // On `standing`
    float gap;     // Before the motion; below zero they overlap
} fw_meeting_point;

typedef struct fw_meeting {
    fw_vec3 normal;             // Towards `moving`
    float fraction;             // Of the motion, after which the points face each other
    const fw_convex_face *face; // Of `standing`, the nearest to the normal
    uint32_t count;
    fw_meeting_point points[FW_CONTACT_POINT_LIMIT];
} fw_meeting;

// A direction along which the two may be apart.
typedef struct fw_parting {
    fw_vec3 normal;
    float gap, gain;           // At the start, and over the motion
    uint32_t moving, standing; // A face of one of them and FW_LEVEL_NONE, or an edge of each
} fw_parting;

typedef struct fw_near_edge {
    fw_vec3 start, way;
    fw_vec3 sides[2]; // The normals of its faces
    uint32_t number;
} fw_near_edge;

// Room to work in. The zero value is ready.
typedef struct fw_meeting_scratch {
    FW_ARRAY(fw_parting) partings;
    FW_ARRAY(fw_near_edge) edges;
    FW_ARRAY(fw_meeting_point) polygon, clipped;
} fw_meeting_scratch;

bool fw_find_meeting(fw_meeting_scratch *scratch, const fw_approach *approach, fw_meeting *meeting);
// Up to four points that stand for all: the deepest, the farthest from it, and the farthest on each side of their line.
uint32_t fw_choose_widest(fw_vec3 normal, const fw_meeting_point *points, uint32_t count,
                          uint32_t chosen[FW_CONTACT_POINT_LIMIT]);
void fw_meeting_scratch_free(fw_meeting_scratch *scratch);
