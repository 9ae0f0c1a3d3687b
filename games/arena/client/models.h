// What the arena draws for itself: pickups, what players hold, the weapon in view, and a spectator's camera.
#pragma once

#include "shared.h"

typedef struct arena_models arena_models;

arena_models *arena_models_create(void);
void arena_models_destroy(arena_models *self);
// Forgets the times of shots and returns, which the clock has gone back past.
void arena_models_rewind(arena_models *self);

// For the client hooks of the same names.
void arena_models_map_changed(arena_models *self);
void arena_models_entity(arena_models *self, fw_client *client, const fw_client_entity *entity, fw_entity_news news);
void arena_models_event(arena_models *self, fw_client *client, const fw_game_event *event);
void arena_models_view(fw_client *client, fw_view *view);
void arena_models_think(arena_models *self, fw_client *client);
void arena_models_figure(arena_models *self, fw_client *client, const fw_client_entity *player, fw_figure *figure);
