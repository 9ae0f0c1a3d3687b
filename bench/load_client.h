// A client that puts a player's load on a server: its own socket, the real transport, every snapshot read, and a
// command for every tick. It runs, weaves, turns when it is blocked and jumps. It loads no map and predicts nothing.
#pragma once

#include "audit.h"
#include "entity/registry.h"
#include "net/link_model.h"
#include "net/session_messages.h"
#include "skimmer.h"

// Sums over all clients.
typedef struct load_counts {
    double down_bytes, down_packets, up_bytes, up_packets; // Bytes of UDP payload
    double commands, deaths;
    double resyncs;
    double snapshots;
    // Of each snapshot
    double speed, command_age;            // Units a second, and ticks
    double whole_snapshots;               // Those that were not skimmed
    double players_seen, players_updated; // Of each of them
} load_counts;

// What the clients share.
typedef struct load_commons {
    fw_address server;
    fw_registry *registry;
    fw_link_conditions link;
    step_audit *audit; // May be NULL. With one, clients also fight, and follow changes of map
    load_counts counts;
    int playing;    // How many have a player
    fw_error fault; // Of the first that failed
    fw_snapshot snapshot;
    skimmed_lengths lengths;
    fw_buffer_of_bytes scratch;
} load_commons;

typedef struct load_client load_client;

// One that skims decodes only its own state. NULL on failure, which is left in the commons.
load_client *load_client_open(load_commons *commons, int index, bool skims, double now);
void load_client_close(load_client *client, double now);
// Without a goodbye.
void load_client_vanish(load_client *client, double now);
// It is dropped unless the client is playing.
void load_client_send(load_client *client, const fw_session_message *message);
// When it last had a snapshot, or else was opened.
double load_client_heard_at(const load_client *client);
fw_port *load_client_port(const load_client *client);
const fw_datagram *load_client_last_packet(const load_client *client);
// Once a tick: takes in what has arrived, and sends. `ticks` counts them on the generator's own clock.
void load_client_turn(load_client *client, double now, int64_t ticks);
