// What a player's client is told of the props around them, so that it can predict standing, pushing and holding.
#pragma once

#include "flywheel/trace.h"

enum {
    FW_NEAR_PROP_LIMIT = 4
};

typedef struct fw_near_prop {
    fw_entity entity; // None for a free place
    fw_pose pose;
    fw_vec3 velocity; // Of the middle of its bounds
    fw_vec3 spin;     // Radians a second
    float mass;       // 0 if nothing moves it
    float braking;    // What the world takes from its level speed in a second
    bool falls;       // Nothing holds it up
} fw_near_prop;

// Where a held prop belongs.
typedef struct fw_grip {
    fw_vec3 place;    // Of its middle, in the frame of the view
    fw_angles angles; // In the frame of the view's yaw
} fw_grip;

typedef struct fw_handling {
    fw_near_prop props[FW_NEAR_PROP_LIMIT];
    fw_grip grip;
    bool attack_is_spent; // The button has been down since a prop was held
} fw_handling;
