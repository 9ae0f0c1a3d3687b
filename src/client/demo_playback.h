// Playing a demo to a client, through the stages and hooks of a game on a server. Times are in seconds.
#pragma once

#include "client/demo_file.h"
#include "flywheel/client.h"

typedef struct fw_playback fw_playback;

typedef struct fw_playback_desc {
    fw_client *client;
    void *user;
    // Has the level ready, and calls fw_client_start_map() with it.
    bool (*start_map)(void *user, const fw_demo_map *map, fw_error *error);
    void (*chat)(void *user, const char *line);
} fw_playback_desc;

// Takes over the bytes. NULL unless its first frame can be read. The client is not touched until it is played.
fw_playback *fw_playback_open(const fw_playback_desc *desc, fw_bytes bytes, fw_error *error);
// If it has been played, the client must have forgotten its map.
void fw_playback_close(fw_playback *playback);

const fw_demo_file *fw_playback_file(const fw_playback *playback);
// The one that is being played, or the first.
const fw_demo_map *fw_playback_map(const fw_playback *playback);
// The first map's, by which a demo's ticks are counted.
double fw_playback_tick_rate(const fw_playback *playback);
double fw_playback_length(const fw_playback *playback);
double fw_playback_position(const fw_playback *playback);

// After a failure of either, it can only be closed.
bool fw_playback_advance(fw_playback *playback, double seconds, fw_error *error);
// Of the way there, the game hears only that each entity left, and that each entity at the goal entered.
bool fw_playback_seek(fw_playback *playback, double position, fw_error *error);
