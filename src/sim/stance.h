// How a player stands: all that their figure and hitboxes are made from. The server and every client get the same
// stance for the same instant, so a shot meets what was drawn.
#pragma once

#include "flywheel/player.h"

typedef struct fw_stance {
    fw_vec3 origin;
    float yaw, pitch;
    float height, width; // Of the figure
} fw_stance;

// Rounded as it is sent. The head follows the eyes, within the hull; a player who is rising has the tall hull's room.
fw_stance fw_stance_of(const fw_player *player);
// Past 1, only the origin goes on.
fw_stance fw_stance_lerp(fw_stance from, fw_stance to, float fraction);
