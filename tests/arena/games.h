// The arena in tests. Each engine needs a game of its own.
#pragma once

#include "arena.h"
#include "shared.h"
#include "support/match.h"

#define ARENA_FLOOR WORLD(FLOOR_BOX) ENTITY("info_player_deathmatch", KEY("origin", "0 0 0"))
// The hull leaves the one at 216, and meets the other at 856: 2 s at 320 u/s.
#define START_ZONE TRIGGER_BOX(-50, -50, 0, 200, 50, 100)
#define END_ZONE TRIGGER_BOX(872, -50, 0, 950, 50, 100)
#define COURSE ARENA_FLOOR ENTITY("trigger_run_start", START_ZONE) ENTITY("trigger_run_end", END_ZONE)

// These stop what an earlier test left.
fw_engine *arena_play(const char *map, const char *commands);
void arena_serve(const char *map, const char *commands);
match_node *arena_join(const char *name, int round_trip_ms);
// For the end of a group of tests.
int arena_stop(void **state);

arena_player *fields_of(fw_world *world, fw_entity player);
const arena_match *match_in(fw_world *world);
// A bot that stands still, at this distance along X.
fw_entity add_dummy(fw_world *world, float x);
