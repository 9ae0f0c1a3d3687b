// What shots, rockets, pickups, arrivals and deaths look like. It is all made on the client, from events and entities.
#pragma once

#include "shared.h"

typedef struct arena_effects arena_effects;

// Free it with free().
arena_effects *arena_effects_create(void);
void arena_effects_reset(arena_effects *self);
void arena_effects_event(arena_effects *self, fw_client *client, const fw_game_event *event);
void arena_effects_think(arena_effects *self, fw_client *client, float dt);
