// What the tests of props share.
#pragma once

#include "support/play.h"

// A wooden physics object of brushes, of 30 kg unless its keys say otherwise.
#define CRATE(name, keys, ...)                                                                                         \
    ENTITY("func_physbox", KEY("targetname", name) KEY("mass", "30") keys BOX_OF("dev/wood", __VA_ARGS__))
// A wide floor at height 0, with the player out of the way.
#define AWAY ENTITY("info_player_start", KEY("origin", "-900 -900 0"))
#define YARD WORLD(FLOOR_BOX) AWAY

static inline fw_physics_state body_of(const char *name) {
    return fw_physics_of(play_world(), play_entity(name));
}

static inline fw_vec3 center_of(const char *name) {
    return body_of(name).center;
}

static inline void throw_at(const char *name, float x, float y, float z) {
    fw_set_physics_velocity(play_world(), play_entity(name), &(fw_vec3){x, y, z}, NULL);
}

static inline void spin_at(const char *name, float x, float y, float z) {
    fw_set_physics_velocity(play_world(), play_entity(name), NULL, &(fw_vec3){x, y, z});
}

static inline bool is_gone(const char *name) {
    return fw_entity_is_none(fw_find(play_world(), name, NULL));
}

// How far it has turned from upright, in degrees.
static inline float tilt_of(const char *name) {
    fw_vec3 up = fw_angles_to_axes(play_pose(name).angles).up;
    return fw_atan2(fw_length(fw_v3(up.x, up.y, 0)), up.z);
}

static inline void add_box(fw_string *map, const char *texture, fw_bounds box) {
    double x0 = box.min.x, y0 = box.min.y, z0 = box.min.z, x1 = box.max.x, y1 = box.max.y, z1 = box.max.z;
    const double points[6][9] = {{x0, 0, 0, x0, 1, 0, x0, 0, 1}, {x1, 0, 0, x1, 0, 1, x1, 1, 0},
                                 {0, y0, 0, 0, y0, 1, 1, y0, 0}, {0, y1, 0, 1, y1, 0, 0, y1, 1},
                                 {0, 0, z0, 1, 0, z0, 0, 1, z0}, {0, 0, z1, 0, 1, z1, 1, 0, z1}};
    fw_string_format(map, "{\n");
    for (int i = 0; i < 6; i++) {
        const double *p = points[i];
        fw_string_format(map, "( %g %g %g ) ( %g %g %g ) ( %g %g %g ) %s 0 0 0 1 1\n", p[0], p[1], p[2], p[3], p[4],
                         p[5], p[6], p[7], p[8], texture);
    }
    fw_string_format(map, "}\n");
}

// A 32-unit crate of 30 kg.
static inline void add_crate(fw_string *map, const char *name, fw_vec3 middle) {
    fw_string_format(map, "{\n" KEY("classname", "func_physbox") KEY("targetname", "%s") KEY("mass", "30"), name);
    add_box(map, "dev/wood", fw_bounds_expand((fw_bounds){middle, middle}, 16));
    fw_string_format(map, "}\n");
}
