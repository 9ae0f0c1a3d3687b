// A server and its clients on a network in memory, under a virtual clock. Everything that arrives is checked.
#pragma once

#include "base/hash.h"
#include "net/acceptor.h"
#include "net/dialer.h"
#include "net/link_model.h"
#include "net/memory_network.h"
#include "support/support.h"

enum {
    TICK_RATE = 64,
    VERSION = 7,
    RIG_CLIENTS = 512,
    RIG_PAYLOADS = 1024,
};

// What one end of a connection has sent and seen.
typedef struct side {
    fw_channel *channel;
    int slot, connections, endings;
    fw_ending ending;
    uint32_t messages_sent, messages_received;
    uint32_t payloads_sent, payloads_received, late_payloads, newest_payload, receipts;
    size_t payload_bytes;
    bool got[RIG_PAYLOADS], has_receipt[RIG_PAYLOADS], was_delivered[RIG_PAYLOADS];
} side;

typedef struct client {
    fw_port *port; // A link model
    fw_dialer *dialer;
    side side;
} client;

typedef FW_ARRAY(fw_datagram) traffic;

typedef struct rig {
    fw_port tap; // The server's port, which can record what passes
    fw_port *server_port;
    bool is_recording;
    traffic to_server, from_server;

    double now;
    fw_memory_network network;
    fw_acceptor *acceptor;
    side slots[RIG_CLIENTS];
    int client_count;
    client clients[RIG_CLIENTS];
} rig;

fw_net_handler handler_of_sides(side *sides);
fw_net_handler handler_of_client(side *only);

rig *rig_new(int max_connections, const char *password);
// Also checks that the transport has freed all its memory.
void rig_free(rig *test);
client *rig_add_client(rig *test, uint32_t version, const char *password, fw_link_conditions conditions, uint64_t seed);
void rig_dial(rig *test, client *player, uint32_t version, const char *password);
// Adds a client without a password, and runs until it is connected.
client *rig_connect(rig *test, fw_link_conditions conditions, uint64_t seed);
void rig_tick(rig *test);
void rig_run(rig *test, double seconds);

// Each holds its number and size and a pattern made from them; 8 bytes at least.
bool send_message(side *from, size_t size);
bool send_payload(side *from, double now, size_t size);
