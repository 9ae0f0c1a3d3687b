// What a player's commands hand on to each other, besides fw_player and the game's fields.
#pragma once

#include "flywheel/trace.h"

typedef struct fw_course {
    int64_t tick;    // That the player has been simulated to
    int view_serial; // Changes when the view is set to `forced_view`
    fw_angles forced_view;
    float carried_yaw; // How far turning floors have turned the player in all, wrapped
    fw_vec3 carried;   // By movers since the last command. Triggers on that way are touched too
    fw_entity pusher;  // The last mover that ran into it
    bool was_placed;   // By the game, since its last command began
} fw_course;
