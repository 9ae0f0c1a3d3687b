// Finding where a player fits.
#pragma once

#include "sim/space.h"

// Moves `origin` to the nearest place, within a few steps, where the box is free of solid. With `beside_players` other
// players count as solid too. False, and `origin` unchanged, if there is none.
bool fw_find_room(const fw_space *space, fw_entity player, fw_bounds box, bool beside_players, fw_vec3 *origin);
// A place on a floor of the level: under cover if it can be, and then clear of other players. False if none was found.
bool fw_find_floor(const fw_space *space, const fw_level *level, fw_entity player, fw_bounds box, fw_vec3 *origin);
