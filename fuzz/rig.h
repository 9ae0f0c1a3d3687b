// Real engines that run the arena, on a network in memory.
#pragma once

#include "engine/internal.h"
#include "harness.h"
#include "net/memory_network.h"

#define RIG_TICK (1.0 / 64)
#define RIG_SERVER_ADDRESS fw_address_v4(10, 0, 0, 1, 27015)
#define RIG_CLIENT_ADDRESS fw_address_v4(10, 0, 0, 2, 27005)

typedef struct rig {
    fw_engine *engine;
    fw_game game;
    fw_address address;
    int uses;
} rig;

fw_memory_network *rig_network(void);

// It mounts fuzz_folder(), which is given maps/yard.map and maps/sights.map, and writes to "user" in it. Cheats are on,
// and Lua's allowances are small. A listen engine has a host that draws and plays nothing, and the client's address.
rig *rig_start(fw_role role, const char *commands);
void rig_stop(rig *self);
// The same, with a HUD, for inputs that change no settings. Starting an engine takes longer than most runs, so it is
// used again, with no map or connection left.
rig *rig_borrow(fw_role role, const char *commands);
void rig_give_back(rig *self);

// In a frame of no length.
void rig_run(rig *self, const char *commands);
void rig_frames(rig *self, int count);
// What the player does in each tick of a seed: a little of everything.
void rig_play(rig *self, int tick);
