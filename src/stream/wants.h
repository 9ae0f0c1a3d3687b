// Which sections an eye sees now, and which it may see soon. It reads only the level, so it needs no server.
#pragma once

#include "stream/shortcuts.h"

// The most pressing first.
typedef enum fw_want {
    FW_WANT_IN_VIEW,
    FW_WANT_ON_TURNING,
    FW_WANT_NEARBY,  // Seen from a few steps away
    FW_WANT_AHEAD,   // Seen from where the eye is heading
    FW_WANT_THROUGH, // Seen from the far end of a teleport nearby
    FW_WANT_NONE,
} fw_want;

typedef struct fw_outlook {
    fw_vec3 eye, velocity;
    uint32_t cluster;  // Whose visible set is drawn, or FW_LEVEL_NONE
    fw_plane sides[4]; // Facing into what is seen
    float distance;    // How far sections are drawn where visibility data is no help
} fw_outlook;

typedef struct fw_wants {
    uint8_t *of_section; // fw_want

    const fw_level *level;
    const fw_bounds *bounds;
    fw_shortcuts shortcuts;
    uint32_t *cluster_starts; // Into `cluster_sections`: those with a surface in each cluster
    FW_ARRAY(uint16_t) cluster_sections;
    uint8_t *seen_clusters, *counted_clusters; // As the level's rows
    uint32_t *node_marks, *cluster_marks, mark;
    int32_t *waiting_nodes;
    fw_outlook surveyed;
    bool has_survey;
} fw_wants;

// `bounds` holds all that each section may draw, and must last.
void fw_wants_init(fw_wants *wants, const fw_level *level, const fw_bounds *bounds);
void fw_wants_free(fw_wants *wants);
// Fills `of_section`. Section 0 is always in view.
void fw_wants_update(fw_wants *wants, const fw_outlook *outlook);

// How far sections other than 0 are drawn: without limit if visibility data decides.
float fw_drawn_distance(const fw_level *level, uint32_t cluster, float distance);
// The point's cluster. In a wall, one close by, so that passing through it does not ask for the whole level.
uint32_t fw_nearest_cluster(const fw_level *level, fw_vec3 point);

static inline float fw_distance_to_bounds(fw_vec3 point, const fw_bounds *bounds) {
    return fw_distance(point, fw_v3(fw_clamp(point.x, bounds->min.x, bounds->max.x),
                                    fw_clamp(point.y, bounds->min.y, bounds->max.y),
                                    fw_clamp(point.z, bounds->min.z, bounds->max.z)));
}

// Whether any of the box may be in front of all four planes.
static inline bool fw_sides_admit(const fw_plane sides[4], const fw_bounds *bounds) {
    for (int i = 0; i < 4; i++) {
        fw_vec3 normal = sides[i].normal;
        fw_vec3 furthest = {normal.x > 0 ? bounds->max.x : bounds->min.x, normal.y > 0 ? bounds->max.y : bounds->min.y,
                            normal.z > 0 ? bounds->max.z : bounds->min.z};
        if (fw_dot(normal, furthest) < sides[i].distance) {
            return false;
        }
    }
    return true;
}
