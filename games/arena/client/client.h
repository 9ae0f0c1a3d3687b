// The arena's client side, in three parts that share nothing but the engine's view of the game.
#pragma once

#include "shared.h"

typedef struct arena_client {
    struct arena_hud *hud;
    struct arena_effects *effects;
    struct arena_models *models;
    double time; // Of the game, in the last frame
} arena_client;

fw_client_hooks arena_client_create(void);
// From the game's `setup`, for convars.
void arena_client_set_up(arena_client *self, fw_console *console);
void arena_menu_set_up(fw_engine *engine);
void arena_client_destroy(arena_client *self);
