// What the palace's files share.
#pragma once

#include "palace.h"

enum {
    PALACE_DOOR = 224, // Wide
    PALACE_DOOR_HEIGHT = 224,
    PALACE_WING = 4, // Rooms a side that share textures
    PALACE_WING_TEXTURES = 8,
};

// From 0 to 1, and always the same for the same arguments.
float palace_chance(const palace_desc *desc, int x, int y, int salt);
// The middle of the doorway from room (x, y) to the next along `axis`, as the other coordinate.
float palace_door(const palace_desc *desc, int x, int y, int axis);
// Sets the bit of each room that can be seen from somewhere in this one.
void palace_find_visible(const palace_desc *desc, int x, int y, uint8_t *row);
int palace_texture_count(const palace_desc *desc);
bool palace_write_map(const palace_desc *desc, const char *path, fw_error *error);
