// The engine's part in a network: as a server with remote clients, or as a remote client. It is never both.
#pragma once

#include "base/lookup.h"
#include "client/session.h"
#include "engine/engine.h"
#include "server/peers.h"

enum {
    FW_HOST_TEXT_SIZE = 272,
    // Tick times are counted in steps of about 1%, from a microsecond to 16 seconds.
    FW_TIME_OCTAVES = 24,
    FW_TIME_STEPS = 64,
};

typedef struct fw_tick_times {
    uint64_t count, counts[FW_TIME_OCTAVES * FW_TIME_STEPS];
    double total, longest;
} fw_tick_times;

typedef struct fw_network {
    double clock; // The sum of the frames' lengths
    fw_port_opener opener;
    fw_convar *ip, *host_port, *name, *password, *timeout;
    fw_convar *fake_lag, *fake_jitter, *fake_loss, *fake_duplication, *fake_reordering;
    fw_peers peers;
    char local_name[FW_PLAYER_NAME_SIZE];

    fw_session *session; // NULL unless it is a remote client
    double flushed_at;
    bool connect_pending; // Until `host` has been looked up
    fw_lookup *lookup;
    char host[FW_HOST_TEXT_SIZE];  // As `connect` was last given it
    char farewell[FW_NOTICE_SIZE]; // Why the last connection ended

    fw_chat_line chat[FW_CHAT_HISTORY];
    uint64_t chat_count;
    fw_tick_times tick_times;
} fw_network;

// Where a function takes `user`, that is the engine.

// network.c
void fw_start_network(fw_engine *engine);
// Ends the connection, or those of all clients.
void fw_leave_network(fw_engine *engine, const char *client_reason, const char *server_reason);
// Before a map starts: opens or closes the server's port. False if it should be open and cannot be.
bool fw_update_server_port(fw_engine *engine);
// Whether real ports may be opened. A headless or embedded engine opens none unless `ip` or `hostport` is set.
bool fw_may_listen(const fw_engine *engine);
// What `ip` and `hostport` ask for.
bool fw_find_server_address(const fw_engine *engine, fw_address *address, fw_error *error);
// NULL on failure. It follows the net_fake* convars.
fw_port *fw_open_port(fw_engine *engine, const fw_address *local, fw_error *error);
void fw_tell_convar_change(void *user, const fw_convar *convar);
// Gives the local player the name that the convar asks for.
void fw_name_local_player(fw_engine *engine);

// joining.c
// At frame.pending_map: starts a requested connection, loads the server's map, or clears up after the end.
void fw_follow_connection(fw_engine *engine);
void fw_drop_lookup(fw_engine *engine);
bool fw_is_connecting(void *user);

// chat.c
// Prints a line, shows it, and sends it to all clients.
void fw_announce(void *user, const char *line);
// The speaker is none for the server's console.
void fw_say(fw_engine *engine, fw_entity speaker, const char *text, bool to_team);

// net_stats.c
void fw_count_tick_time(fw_tick_times *times, double seconds);
void fw_print_net_stats(const fw_engine *engine);
