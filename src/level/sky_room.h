// Finds a level's 3D sky: the room around its sky_camera.
#pragma once

#include "level/level.h"

// NULL if there is none.
const fw_level_entity *fw_find_sky_camera(const fw_level *level);
// With empty `bounds`, the room is what the nearest sky brushes on each side of the camera enclose. A room that
// players start in is no 3D sky, and is ignored.
void fw_set_sky_room(fw_level *level, const fw_level_entity *camera, fw_bounds bounds);

static inline bool fw_is_in_sky_room(const fw_level *level, fw_vec3 point) {
    return level->sky_room.scale > 0 && fw_bounds_overlap(level->sky_room.bounds, (fw_bounds){point, point});
}
