// What the server keeps of a player's dealings with props.
#pragma once

#include "sim/handling.h"

typedef struct fw_hands {
    fw_handling shared; // With the player's client
    fw_lean lean;       // Of the last command

    // Of the held prop.
    float strain;                         // It is dropped at 1
    uint32_t placements, prop_placements; // The counts of both entities' jumps when it was picked up
    int64_t tired_until;                  // The tick before which nothing is picked up

    fw_entity floor;                        // The free prop that was stood on in the last step
    fw_vec3 woke_it_at;                     // Where the feet were when that was last woken
    float floor_mass;                       // Its own, while the player's is added
    bool is_unsteady;                       // The last floor was a prop that is falling, or has been left for the air
    fw_vec3 velocities[FW_NEAR_PROP_LIMIT]; // Of the near props, going into the step
} fw_hands;
