// A generated level of any size: a square of rooms joined by doorways, as a Quake 3 BSP with lightmaps, visibility and
// textures. The player starts in the room at the origin. The far corner has a teleport back to it.
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "flywheel/math.h"

enum {
    PALACE_ROOM = 1024, // Units a side
    PALACE_HEIGHT = 320,
};

typedef struct palace_desc {
    int side;         // In rooms, from 2 to 64
    uint64_t seed;    // Places the doorways and pillars, and colours the light
    int texture_side; // In texels; one texture in four has twice this
    int section_kib;  // Worldspawn's key, unless it is zero
    bool lacks_visibility;
    const char *entities; // More entity text, or NULL
} palace_desc;

// Writes maps/palace.bsp and its textures under `folder`.
bool palace_write(const palace_desc *desc, const char *folder, fw_error *error);
// Removes what that wrote.
void palace_remove(const palace_desc *desc, const char *folder);
// A way through the doorways from the first room to the last, at eye height.
int palace_waypoint_count(const palace_desc *desc);
fw_vec3 palace_waypoint(const palace_desc *desc, int index);
// The eye after `distance` along that way, looking ahead. False past its end.
bool palace_fly(const palace_desc *desc, float distance, fw_pose *eye);
