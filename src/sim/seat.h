// Where a player is on the mover that they ride. Movers are drawn in the present and other players in the past, so a
// rider is drawn, and shot at, by their place on the mover. Otherwise they would sink into a lift or trail a train.
#pragma once

#include "sim/space.h"

// The zero value rides nothing.
typedef struct fw_seat {
    fw_entity carrier;
    fw_vec3 place; // In the carrier's frame, rounded
    float grip;    // From 0 to 1. It rises and falls, so that getting on and off shows no jump
} fw_seat;

// `place` for a point in the world.
fw_vec3 fw_place_on(fw_pose carrier, fw_vec3 point);
// What to add to the rider's `origin`, of the seat's time, once the carrier is at that pose.
fw_vec3 fw_seat_shift(const fw_seat *seat, fw_vec3 origin, fw_pose carrier);
// The same for a shot, with the carrier as it was `lag` ticks before the space's tick. A shooter on the same carrier
// has moved on with it, and so has no lag.
fw_vec3 fw_seat_shift_for_shot(const fw_space *space, const fw_seat *seat, fw_vec3 origin, fw_entity shooters_carrier,
                               float lag);
