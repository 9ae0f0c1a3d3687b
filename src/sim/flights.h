// A player's projectiles, which move with that player's commands.
#pragma once

#include "entity/registry.h"
#include "flywheel/player.h"

typedef struct fw_flight {
    fw_projectile shared;
    const fw_entity_class *type;
    fw_pose previous_pose; // Before the last command
} fw_flight;

// The zero value is empty. `items` has room for the limit once there has been one, so a projectile never moves while a
// command runs.
typedef struct fw_flights {
    fw_flight *items; // Oldest first
    uint32_t count;
} fw_flights;

// Zeroed. NULL past the limit.
fw_flight *fw_flights_add(fw_flights *flights);
void fw_flights_simulate(fw_flights *flights, fw_player_move *move);
void fw_flights_drop_finished(fw_flights *flights);
void fw_flights_free(fw_flights *flights);
