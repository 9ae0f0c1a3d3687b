// A server's end of the transport. Each tick: poll, send on the channels, flush. One thread at a time may use it.
#pragma once

#include "net/ban_notice.h"
#include "net/channel.h"
#include "net/port.h"

enum {
    FW_MAX_CONNECTIONS = 1024
};

typedef struct fw_acceptor fw_acceptor;

// Gets the datagrams that start with 0xff, as server queries do and none of the transport's can.
typedef struct fw_query_taker {
    void *user;
    void (*take)(void *user, double now, const fw_datagram *datagram, fw_outbox *replies);
} fw_query_taker;

typedef struct fw_acceptor_options {
    uint32_t version;     // Of the protocol above the transport; clients must have the same
    int max_connections;  // Up to FW_MAX_CONNECTIONS
    const char *password; // NULL or empty for none
    double timeout;       // Seconds of silence that end a connection; 0 for 30
    fw_net_handler handler;
    fw_query_taker query_taker; // May be empty
} fw_acceptor_options;

// The port stays the caller's, and must outlive the acceptor. NULL on failure.
fw_acceptor *fw_acceptor_new(fw_port *port, const fw_acceptor_options *options, fw_error *error);
// Closes every channel with the reason, and flushes, first.
void fw_acceptor_free(fw_acceptor *acceptor, double now, const char *reason);

// Neither affects those who are connected.
bool fw_acceptor_set_password(fw_acceptor *acceptor, const char *password, fw_error *error);
void fw_acceptor_set_max_connections(fw_acceptor *acceptor, int count);
// It is asked once a client has proven its address, before any key is exchanged.
void fw_acceptor_set_ban_check(fw_acceptor *acceptor, fw_ban_check *check, void *user);

// Whether a client has said hello in the last few seconds.
bool fw_acceptor_is_greeting(const fw_acceptor *acceptor, double now);

void fw_acceptor_poll(fw_acceptor *acceptor, double now);
void fw_acceptor_flush(fw_acceptor *acceptor, double now);
