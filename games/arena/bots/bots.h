// Players that the server steers with ordinary user commands.
#pragma once

#include "shared.h"

typedef struct arena_bots arena_bots;

// From the game's `setup`: adds the bots' commands, convars and system.
arena_bots *arena_bots_create(fw_engine *engine);
// After the engine is gone.
void arena_bots_destroy(arena_bots *bots);
