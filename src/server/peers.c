#include "server/peers.h"

#include "replica/messages.h"

#define BROKE_PROTOCOL "the client broke the protocol"

void fw_peer_drop(fw_peer *peer, const char *reason) {
    peer->is_leaving = true;
    fw_channel_close(peer->channel, reason);
}

void fw_peers_broadcast(fw_peers *peers, const fw_session_message *message) {
    for (uint32_t i = 0; i < peers->all.count; i++) {
        fw_send_session_message(peers->all.items[i]->channel, message);
    }
}

fw_peer *fw_peer_of(const fw_server *server, fw_entity player) {
    return server->world ? fw_feed_owner_of(server, player) : NULL;
}

bool fw_quota_take(fw_quota *quota, double now, double burst, double rate) {
    *quota = (fw_quota){fmax(0, quota->used - (now - quota->time) * rate), now};
    bool has_room = quota->used + 1 <= burst;
    quota->used += has_room;
    return has_room;
}

static void send_map(const fw_peers *peers, fw_peer *peer) {
    const fw_level *level = peers->server->world->desc.level;
    fw_send_session_message(peer->channel, &(fw_session_message){FW_SESSION_MAP, peers->map_serial, level->checksum,
                                                                 .text = level->path + strlen("maps/")});
}

static int next_user_id(fw_peers *peers) {
    for (bool is_taken = true; is_taken;) {
        peers->last_user_id = (peers->last_user_id < FW_LAST_USER_ID ? peers->last_user_id : FW_LOCAL_USER_ID) + 1;
        is_taken = false;
        for (uint32_t i = 0; i < peers->all.count; i++) {
            is_taken |= peers->all.items[i]->user_id == peers->last_user_id;
        }
    }
    return peers->last_user_id;
}

static void take_connection(void *user, int slot, fw_channel *channel) {
    fw_peers *peers = user;
    fw_peer *peer = FW_NEW(FW_MEM_SERVER, fw_peer);
    peer->channel = channel;
    peer->user_id = next_user_id(peers);
    peer->connected_at = peer->loading_since = peers->now;
    peers->of_slot[slot] = peer;
    fw_array_push(&peers->all, FW_MEM_SERVER, peer);
    fw_channel_set_timeout(channel, fw_convar_float(peers->timeout));
    char address[FW_ADDRESS_TEXT_SIZE];
    fw_print("Client %d connected from %s", peer->user_id, fw_address_print(fw_channel_peer(channel), address));
    fw_peer_send_convars(peers, peer);
    send_map(peers, peer);
}

static void take_payload(void *user, int slot, fw_reader bytes, bool is_late) {
    (void)is_late;
    fw_peer *peer = ((fw_peers *)user)->of_slot[slot];
    if (peer->feed && !fw_feed_take_payload(peer->feed, bytes)) {
        fw_peer_drop(peer, BROKE_PROTOCOL);
    }
}

// Gives the reason if it costs the client its place.
static const char *take_session_message(const fw_peers *peers, fw_peer *peer, const fw_session_message *message) {
    switch (message->kind) {
    case FW_SESSION_SETTING:
        return fw_peer_keep_setting(peer, message->name, message->text) ? NULL
                                                                        : "the client has too many userinfo convars";
    case FW_SESSION_READY:
        peer->is_ready |= message->serial == peers->map_serial;
        return NULL;
    case FW_SESSION_COMMAND:
        return fw_peer_keep_command(peer, message->text) ? NULL : "the client sent too many commands";
    default:
        return BROKE_PROTOCOL;
    }
}

static void take_message(void *user, int slot, fw_reader bytes) {
    fw_peers *peers = user;
    fw_peer *peer = peers->of_slot[slot];
    fw_session_message message;
    const char *fault = NULL;
    if (fw_is_session_message(bytes)) {
        fault = fw_read_session_message(bytes, &message) ? take_session_message(peers, peer, &message) : BROKE_PROTOCOL;
    } else if (peer->feed && !fw_feed_take_message(peer->feed, bytes)) {
        fault = BROKE_PROTOCOL;
    }
    if (fault) {
        fw_peer_drop(peer, fault);
    }
}

static void take_receipt(void *user, int slot, uint32_t label, bool is_delivered) {
    fw_peer *peer = ((fw_peers *)user)->of_slot[slot];
    if (peer->feed) {
        fw_feed_take_receipt(peer->feed, label, is_delivered);
    }
}

static void add_counts(fw_channel_stats *total, const fw_channel_stats *part) {
    total->packets_sent += part->packets_sent;
    total->packets_received += part->packets_received;
    total->bytes_sent += part->bytes_sent;
    total->bytes_received += part->bytes_received;
    total->payloads_choked += part->payloads_choked;
}

static void forget(fw_peers *peers, fw_peer *peer) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < peers->all.count; i++) {
        peers->all.items[kept] = peers->all.items[i];
        kept += peers->all.items[i] != peer;
    }
    peers->all.count = kept;
    if (peer->feed) {
        fw_feed_close(peer->feed);
    }
    for (uint32_t i = 0; i < peer->settings.count; i++) {
        fw_free(peer->settings.items[i].text);
    }
    fw_array_free(&peer->settings);
    fw_array_free(&peer->commands);
    fw_free(peer);
}

static void take_ending(void *user, int slot, const fw_ending *ending) {
    fw_peers *peers = user;
    fw_peer *peer = peers->of_slot[slot];
    fw_channel_stats stats = fw_channel_stats_of(peer->channel);
    add_counts(&peers->ended, &stats);
    if (peer->is_admitted) {
        peers->doorman.note_leaving(peers->doorman.user, peer, ending->text);
    }
    char line[FW_SESSION_TEXT_SIZE];
    if (*peer->name && !peers->is_closing) {
        fw_format(line, sizeof line, "%s left the game (%s)", peer->name, ending->text);
        peers->announce(peers->user, line);
    } else {
        fw_print("Client %d disconnected (%s)", peer->user_id, ending->text);
    }
    peers->of_slot[slot] = NULL;
    forget(peers, peer);
}

static void follow_password(fw_convar *password, void *user) {
    fw_peers *peers = user;
    fw_error error;
    if (peers->acceptor && !fw_acceptor_set_password(peers->acceptor, fw_convar_text(password), &error)) {
        fw_log(FW_LOG_ERROR, "sv_password has not taken effect: %s", error.message);
    }
}

static void follow_limits(fw_convar *convar, void *user) {
    (void)convar;
    fw_peers *peers = user;
    for (uint32_t i = 0; i < peers->all.count; i++) {
        fw_channel_set_timeout(peers->all.items[i]->channel, fw_convar_float(peers->timeout));
        peers->all.items[i]->settings_changed = true;
    }
}

void fw_peers_start(fw_peers *peers, fw_server *server, void (*announce)(void *user, const char *line), void *user) {
    *peers = (fw_peers){.server = server, .user = user, .announce = announce, .last_user_id = FW_LOCAL_USER_ID};
    fw_console *console = server->desc.console;
    peers->password =
        fw_add_convar(console, &(fw_convar_desc){"sv_password", "", "What clients must give to connect",
                                                 FW_CVAR_PROTECTED, .changed = follow_password, .user = peers});
    peers->timeout = fw_add_convar(console, &(fw_convar_desc){"sv_timeout", "65",
                                                              "Seconds of silence after which a client is dropped", 0,
                                                              1, 3600, follow_limits, peers});
    peers->load_timeout = fw_add_convar(console, &(fw_convar_desc){"sv_load_timeout", "120",
                                                                   "Seconds that a client may take to load a map",
                                                                   .min = 1, .max = 3600});
    peers->min_rate = fw_add_convar(console, &(fw_convar_desc){"sv_minrate", "3500",
                                                               "The lowest rate that a client gets, in bytes a second",
                                                               FW_CVAR_INTEGER, 0, 1e8, follow_limits, peers});
    peers->max_rate = fw_add_convar(console, &(fw_convar_desc){"sv_maxrate", "0",
                                                               "The highest rate that a client gets; 0 is no limit",
                                                               FW_CVAR_INTEGER, 0, 1e8, follow_limits, peers});
}

bool fw_peers_listen(fw_peers *peers, fw_port *port, fw_error *error) {
    fw_acceptor_options options = {
        .version = FW_PROTOCOL_VERSION,
        .password = fw_convar_text(peers->password),
        .handler = {peers, take_connection, take_payload, take_message, take_receipt, take_ending},
        .query_taker = peers->query_taker,
    };
    peers->acceptor = fw_acceptor_new(port, &options, error);
    if (!peers->acceptor) {
        port->close(port);
        return false;
    }
    peers->port = port;
    return true;
}

void fw_peers_close(fw_peers *peers, const char *reason) {
    if (peers->acceptor) {
        peers->is_closing = true;
        fw_acceptor_free(peers->acceptor, peers->now, reason);
        peers->port->close(peers->port);
        peers->is_closing = false;
        peers->acceptor = NULL;
        peers->port = NULL;
        fw_array_free(&peers->all);
    }
}

void fw_peers_end_map(fw_peers *peers) {
    peers->map_serial++;
    for (uint32_t i = 0; i < peers->all.count; i++) {
        fw_peer *peer = peers->all.items[i];
        // One that is still loading gets no more time, or a server with short maps would keep it for ever.
        if (peer->feed) {
            fw_feed_close(peer->feed);
            peer->loading_since = peers->now;
        }
        peer->feed = NULL;
        peer->is_ready = false;
    }
}

void fw_peers_start_map(fw_peers *peers) {
    for (uint32_t i = 0; i < peers->all.count; i++) {
        send_map(peers, peers->all.items[i]);
    }
}

void fw_peers_poll(fw_peers *peers, double now) {
    peers->now = now;
    if (!peers->acceptor) {
        return;
    }
    // Bots and the local player take places too.
    int places = (int)peers->server->world->desc.player_slots - (int)peers->server->players.count;
    for (uint32_t i = 0; i < peers->all.count; i++) {
        places += peers->all.items[i]->feed != NULL;
    }
    for (uint32_t i = 0; i < peers->server->players.count; i++) {
        places += peers->server->players.items[i]->gives_way;
    }
    fw_acceptor_set_max_connections(peers->acceptor, places);
    fw_acceptor_poll(peers->acceptor, now);
}

void fw_peers_flush(fw_peers *peers, double now) {
    if (peers->acceptor) {
        fw_acceptor_flush(peers->acceptor, now);
    }
}

static void join(fw_peers *peers, fw_peer *peer) {
    bool is_new = !*peer->name;
    fw_feed_settings settings = fw_peer_apply_settings(peers, peer);
    const char *refusal = peer->is_admitted ? NULL : peers->doorman.judge(peers->doorman.user, peer);
    peer->is_admitted = !refusal;
    peer->feed = refusal ? NULL : fw_feed_open(peers->server, peer->channel, &settings, peer);
    if (!peer->feed) {
        char reason[FW_REASON_SIZE];
        fw_copy_line(reason, sizeof reason, refusal ? refusal : "the server is full");
        fw_peer_drop(peer, reason);
        if (is_new) {
            *peer->name = 0;
        }
    } else if (is_new) {
        char line[FW_SESSION_TEXT_SIZE];
        fw_print("Client %d is named %s", peer->user_id, peer->name);
        fw_format(line, sizeof line, "%s joined the game", peer->name);
        peers->announce(peers->user, line);
    }
}

static void read_peer(fw_peers *peers, fw_peer *peer) {
    if (peer->feed) {
        if (peer->settings_changed) {
            fw_feed_settings settings = fw_peer_apply_settings(peers, peer);
            fw_feed_set(peer->feed, &settings);
        }
        fw_peer_run_commands(peers, peer);
    } else if (peer->is_ready) {
        join(peers, peer);
    } else if (peers->now - peer->loading_since > fw_convar_float(peers->load_timeout)) {
        char reason[FW_REASON_SIZE];
        fw_format(reason, sizeof reason, "the map was not loaded after %s s", fw_convar_text(peers->load_timeout));
        fw_peer_drop(peer, reason);
    }
}

void fw_peers_read(fw_peers *peers) {
    for (uint32_t i = 0; i < peers->all.count; i++) {
        if (!peers->all.items[i]->is_leaving) {
            read_peer(peers, peers->all.items[i]);
        }
    }
}

fw_channel_stats fw_peers_stats(const fw_peers *peers) {
    fw_channel_stats total = peers->ended;
    for (uint32_t i = 0; i < peers->all.count; i++) {
        fw_channel_stats one = fw_channel_stats_of(peers->all.items[i]->channel);
        add_counts(&total, &one);
        total.backlog += one.backlog;
        total.round_trip += one.round_trip / peers->all.count;
        total.jitter += one.jitter / peers->all.count;
        total.loss += one.loss / peers->all.count;
    }
    return total;
}
