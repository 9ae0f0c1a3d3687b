// Where datagrams leave and arrive: a UDP socket, a place on a network in memory, or a link model over either.
// `now` is always the caller's clock, in seconds, which must not run backwards. Nothing in the transport reads another.
#pragma once

#include "base/udp_lane.h"

typedef struct fw_port fw_port;
struct fw_port {
    // Gives the count received. Fewer than `capacity`, which is at most a batch, means that no more are waiting.
    int (*receive)(fw_port *port, double now, fw_datagram *datagrams, int capacity);
    void (*send)(fw_port *port, double now, const fw_datagram *datagrams, int count);
    // Frees the port too.
    void (*close)(fw_port *port);
    fw_address address;
    // May be NULL. From now on the datagrams that these admit are received first, and others only at a limited rate.
    void (*favour)(fw_port *port, const fw_lane_pass *passes, int count);
};

// NULL on failure.
fw_port *fw_udp_port_open(const fw_address *local, fw_error *error);
// The same, and it may send to broadcast addresses.
fw_port *fw_broadcast_port_open(const fw_address *local, fw_error *error);
// Only of a port that came from those.
int fw_udp_port_descriptor(const fw_port *port);

// Hands each waiting datagram to `visit`, but returns after 8192, so that a flood cannot hold up the tick for ever.
void fw_port_drain(fw_port *port, double now, void (*visit)(void *user, double now, const fw_datagram *datagram),
                   void *user);

// Gathers datagrams, to send them in batches.
typedef struct fw_outbox {
    fw_port *port;
    int count;
    fw_datagram datagrams[FW_DATAGRAM_BATCH];
} fw_outbox;

// An empty datagram, to be filled before the outbox is used again.
fw_datagram *fw_outbox_add(fw_outbox *outbox, double now, const fw_address *peer);
void fw_outbox_flush(fw_outbox *outbox, double now);
