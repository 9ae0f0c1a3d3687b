// A server's remote clients, from their handshake to their leaving. They outlast maps; each has a feed while it plays.
#pragma once

#include "net/acceptor.h"
#include "net/session_messages.h"
#include "server/feed.h"
#include "server/server.h"

enum {
    FW_LOCAL_USER_ID = 1,
    FW_LAST_USER_ID = 999999999, // Then they start again
    FW_USERINFO_LIMIT = 128,     // Settings of one client
};

// What a client may still do at once. It grows back with time, and the zero value is full.
typedef struct fw_quota {
    double used, time;
} fw_quota;

typedef struct fw_peer_setting {
    char name[FW_SESSION_NAME_SIZE];
    char *text;
} fw_peer_setting;

typedef struct fw_peer {
    fw_channel *channel;
    fw_feed *feed; // NULL while it loads a map
    int user_id;
    char name[FW_PLAYER_NAME_SIZE];        // Empty until it first plays
    char wanted_name[FW_PLAYER_NAME_SIZE]; // What that was made from
    double connected_at, loading_since;
    bool is_ready;    // It has the running map
    bool is_admitted; // The doorman has let it in
    bool is_leaving;  // Its channel is closed, and ends at the next flush
    bool settings_changed;
    FW_ARRAY(fw_peer_setting) settings;
    fw_string commands; // Those that wait, each ended by a zero
    fw_quota command_quota, chat_quota, rename_quota;
} fw_peer;

// Whoever has a say about clients beside the server.
typedef struct fw_doorman {
    void *user;
    const char *(*judge)(void *user, const fw_peer *peer); // Before it first joins: NULL, or why it may not
    bool (*take_command)(void *user, const fw_peer *peer, const char *command);
    void (*note_leaving)(void *user, const fw_peer *peer, const char *reason); // No game code may run
} fw_doorman;

typedef struct fw_peers {
    fw_doorman doorman;
    fw_query_taker query_taker;
    fw_server *server;
    void *user;
    void (*announce)(void *user, const char *line); // News for every player
    fw_convar *password, *timeout, *load_timeout, *min_rate, *max_rate;

    fw_port *port; // NULL unless it listens
    fw_acceptor *acceptor;
    bool is_closing;
    double now;
    FW_ARRAY(fw_peer *) all; // In the order they came
    fw_peer *of_slot[FW_MAX_CONNECTIONS];
    int last_user_id;
    uint32_t map_serial;
    fw_channel_stats ended; // The counts of the connections that have ended
} fw_peers;

// peers.c
// Adds the convars. The struct must not move afterwards.
void fw_peers_start(fw_peers *peers, fw_server *server, void (*announce)(void *user, const char *line), void *user);
// Takes over the port, also if it fails.
bool fw_peers_listen(fw_peers *peers, fw_port *port, fw_error *error);
// Tells every client the reason, and closes the port.
void fw_peers_close(fw_peers *peers, const char *reason);
// Before the server's map ends, and after the next has started.
void fw_peers_end_map(fw_peers *peers);
void fw_peers_start_map(fw_peers *peers);

// No game code runs in these two.
void fw_peers_poll(fw_peers *peers, double now);
void fw_peers_flush(fw_peers *peers, double now);
// Acts on what has arrived: players join, and their commands run.
void fw_peers_read(fw_peers *peers);

void fw_peer_drop(fw_peer *peer, const char *reason);
void fw_peers_broadcast(fw_peers *peers, const fw_session_message *message);
// NULL for a bot, the local player, or what is no player.
fw_peer *fw_peer_of(const fw_server *server, fw_entity player);
// Counts are totals since the start; round trip, jitter and loss are means of the present clients.
fw_channel_stats fw_peers_stats(const fw_peers *peers);
// False if `burst` is used up. It grows back by `rate` a second.
bool fw_quota_take(fw_quota *quota, double now, double burst, double rate);

// peers_settings.c
// False past FW_USERINFO_LIMIT.
bool fw_peer_keep_setting(fw_peer *peer, const char *name, const char *text);
// Brings its name, rate and feed up to date, and gives what the feed is to have.
fw_feed_settings fw_peer_apply_settings(fw_peers *peers, fw_peer *peer);
// Replaces `name` with a clean one that no other player has, and announces a change. `self` is NULL for the local
// player.
void fw_rename_player(fw_peers *peers, const fw_peer *self, const char *wanted, char name[FW_PLAYER_NAME_SIZE]);
void fw_peer_send_convars(const fw_peers *peers, fw_peer *peer);
void fw_peers_tell_convar(fw_peers *peers, const fw_convar *convar);

// peers_commands.c
// False if too many wait.
bool fw_peer_keep_command(fw_peer *peer, const char *text);
void fw_peer_run_commands(fw_peers *peers, fw_peer *peer);
