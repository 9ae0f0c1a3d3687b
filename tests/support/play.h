// Playing small text maps in a real engine, a tick at a time.
#pragma once

#include "engine/engine.h"
#include "flywheel/flywheel.h"
#include "support/support.h"

// Map text. Boxes are given as MINX, MINY, MINZ, MAXX, MAXY, MAXZ in plain numbers, and keys as KEY("name", "value").
#define KEY(key, value) "\"" key "\" \"" value "\"\n"
#define ENTITY(classname, ...) "{\n" KEY("classname", classname) __VA_ARGS__ "}\n"
#define WORLD(...) ENTITY("worldspawn", __VA_ARGS__)
// clang-format off
#define BOX_OF(texture, x0, y0, z0, x1, y1, z1) "{\n" \
    "( " #x0 " 0 0 ) ( " #x0 " 1 0 ) ( " #x0 " 0 1 ) " texture " 0 0 0 1 1\n" \
    "( " #x1 " 0 0 ) ( " #x1 " 0 1 ) ( " #x1 " 1 0 ) " texture " 0 0 0 1 1\n" \
    "( 0 " #y0 " 0 ) ( 0 " #y0 " 1 ) ( 1 " #y0 " 0 ) " texture " 0 0 0 1 1\n" \
    "( 0 " #y1 " 0 ) ( 1 " #y1 " 0 ) ( 0 " #y1 " 1 ) " texture " 0 0 0 1 1\n" \
    "( 0 0 " #z0 " ) ( 1 0 " #z0 " ) ( 0 1 " #z0 " ) " texture " 0 0 0 1 1\n" \
    "( 0 0 " #z1 " ) ( 0 1 " #z1 " ) ( 1 0 " #z1 " ) " texture " 0 0 0 1 1\n}\n"
// clang-format on
#define BOX(...) BOX_OF("dev/grey", __VA_ARGS__)
#define TRIGGER_BOX(...) BOX_OF("trigger", __VA_ARGS__)
#define FLOOR_BOX BOX(-8192, -8192, -64, 8192, 8192, 0)
// A wide floor at height 0, with the player at the origin, looking along +X.
#define FLAT_WORLD WORLD(FLOOR_BOX) ENTITY("info_player_start", KEY("origin", "0 0 0"))
// Prints "NAME VALUE" to the log for each input Say, and "NAME VALUE by CLASS" for each Who.
#define PROBE(name) ENTITY("test_probe", KEY("targetname", name))
// Content with `playground`, a map of every kind of movement that needs no game.
#define PLAYGROUND_CONTENT TEST_SOURCE_DIR "/tests/support/content"

typedef struct play_desc {
    const char *map;       // Text for maps/test.map, which is loaded. Without it, `commands` may ask for a map
    const char *extension; // Instead of "map"
    const char *content;   // A folder to mount
    const char *commands;  // Run before the map loads; `sv_cheats 1` is already set
    const fw_game *game;
    fw_role role;
} play_desc;

// Captures the log, starts an engine and loads the map, with no tick run yet. An engine that an earlier test left is
// destroyed first.
fw_engine *play_start(const play_desc *desc);
#define play_map(text) play_start(&(play_desc){.map = (text)})
void play_stop(void);

// These work on the engine that was started last.
fw_world *play_world(void);
// Runs console text now, with no tick.
void play_run(const char *format, ...) FW_PRINTF(1, 2);
void play_ticks(int count);
void play_seconds(float seconds);
// Ticks until the log has this text, and gives how many that took. Fails after `limit`.
int play_until_logged(const char *text, int limit);
// The first match; fails if there is none.
fw_entity play_entity(const char *target);
fw_pose play_pose(const char *target);
// A field as a number; fails if there is none.
float play_number(const char *target, const char *field);
const fw_player *play_player(void);
bool play_player_is_in_solid(void);
