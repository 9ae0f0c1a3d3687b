// Small maps of Quake 3's entities, with what they emit written to the log.
#pragma once

#include "support/play.h"

#define AT(place) KEY("origin", place)
#define NAMED(name) KEY("targetname", name)
#define TARGET(name) KEY("target", name)
#define FLAGS(sum) KEY("spawnflags", sum)
// Logs "center_print NAME" when it is used.
#define WITNESS(name) ENTITY("target_print", NAMED(name) KEY("message", name))

// Plays the flat world with these entities, which must load with no warning. Each game event is logged as "NAME TEXT".
void q3_play(const char *entities);
// The same, where warnings are expected.
void q3_play_faulty(const char *entities);
// The latest of that name; fails if there was none.
const fw_game_event *q3_event(const char *name);
int q3_count(const char *text);
// Sends Use from the player, and runs a tick.
void q3_use(const char *target);
void q3_put_player(float x, float y, float z);
float q3_health(void);
