// A server and its remote clients, each a real engine, on a network in memory and a virtual clock.
#pragma once

#include "net/link_model.h"
#include "support/play.h"

typedef struct match_desc {
    const char *map;         // Text for maps/test.map, which is loaded. Without it, `commands` must ask for a map
    const char *content;     // A folder that every engine mounts
    const char *commands;    // Run before the map loads; `sv_cheats 1` and `maxplayers 64` are already set
    const fw_game *game;     // The server's, and that of the clients unless they have their own. It is copied
    bool listen;             // The server has a local player
    double frame_rate;       // 0: a frame for each tick
    const char *user_folder; // The server's
} match_desc;

typedef struct match_client_desc {
    const char *commands; // Run before it connects
    const fw_game *game;
    const char *content; // Mounted instead of the match's folders
    fw_link_conditions link;
    uint64_t seed;     // Of the link; 0 gives each client its own
    double frame_rate; // 0: as the server's tick rate
    bool stays_home;   // It is not told to connect
    const char *user_folder;
} match_client_desc;

// An engine of the match.
typedef struct match_node match_node;

#define MATCH_ADDRESS "10.0.0.1:27015"

// A link with this round trip, on which each packet's delay varies by up to the jitter, and loss applies each way.
#define MATCH_LINK(round_trip_ms, jitter_ms, loss_percent)                                                             \
    ((fw_link_conditions){                                                                                             \
        .lag = (round_trip_ms) / 2000.0, .jitter = (jitter_ms) / 1000.0, .loss = (loss_percent) / 100.0})

// Captures the log, starts the server and loads its map. A match that an earlier test left is stopped first.
match_node *match_start(const match_desc *desc);
#define match_map(text) match_start(&(match_desc){.map = (text)})
void match_stop(void);

// Starts a client, named "client1" and so on, with no time passing. `desc` may be NULL.
match_node *match_add(const match_client_desc *desc);
// The same, then waits until it has a player.
match_node *match_join(const match_client_desc *desc);
void match_until_playing(match_node *client);
// Destroys its engine, as a program that quits does.
void match_quit(match_node *node);
// While frozen it runs no frames, as if it hung or had been killed.
void match_freeze(match_node *node, bool frozen);
void match_set_link(match_node *node, fw_link_conditions link);
// Given to each of its frames from now on.
void match_set_input(match_node *node, fw_input input);

// Runs console text now, in a frame of no length.
void match_run(match_node *node, const char *format, ...) FW_PRINTF(2, 3);
// Runs every engine's frames in the order of their times.
void match_seconds(double seconds);
// As much time as so many of the server's ticks.
void match_ticks(int count);
// Lets time pass until the node has logged this text, and gives how long that took. Fails after `limit` seconds.
double match_until_logged(match_node *node, const char *text, double limit);
double match_time(void);

// What this engine alone has logged; captured_log() is not fed while its frames run.
const char *match_log(const match_node *node);
void match_clear_log(match_node *node);
fw_engine *match_engine(const match_node *node);
fw_client *match_client(const match_node *node);
fw_net_readout match_stats(const match_node *node);
match_node *match_server(void);
// The server's.
fw_world *match_world(void);
// A node's player as the server has it; fails if there is none.
const fw_player *match_player(const match_node *node);
// The folder that holds maps/test.map, for adding other files that all engines see.
const char *match_folder(void);

// A port on the match's network, for a test that plays one side itself. Close it before the match stops.
fw_port *match_open_port(const char *address);
