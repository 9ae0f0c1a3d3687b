#include "net/port.h"

#include <math.h>
#include <sodium.h>

#include "base/memory.h"

enum {
    BATCHES_PER_DRAIN = 128,
    // Datagrams that are read from outside the lane: at once, then each second. The system drops the excess.
    STRANGER_BURST = 1024,
    STRANGER_RATE = 65536,
};

typedef struct udp_port {
    fw_port port;
    fw_udp udp, lane;
    bool has_tried_lane, has_lane;
    bool favours; // The lane has passes
    uint64_t secret;
    double strangers_read, read_at; // A leaky bucket
} udp_port;

static int receive_udp(fw_port *port, double now, fw_datagram *datagrams, int capacity) {
    udp_port *self = (udp_port *)port;
    int count = self->has_lane ? fw_udp_receive(&self->lane, datagrams, capacity) : 0;
    double used = self->favours ? fmax(0, self->strangers_read - fmax(0, now - self->read_at) * STRANGER_RATE) : 0;
    int room = (int)fmin(capacity - count, STRANGER_BURST - used);
    int strangers = room > 0 ? fw_udp_receive(&self->udp, datagrams + count, room) : 0;
    self->strangers_read = used + strangers;
    self->read_at = now;
    return count + strangers;
}

static void favour_udp(fw_port *port, const fw_lane_pass *passes, int count) {
    udp_port *self = (udp_port *)port;
    if (!self->has_tried_lane) {
        self->has_tried_lane = true;
        self->has_lane = fw_udp_open_lane(&self->udp, &self->lane);
        randombytes_buf(&self->secret, sizeof self->secret);
    }
    self->favours = self->has_lane && fw_udp_set_passes(&self->udp, passes, count, self->secret) && count > 0;
}

static void send_udp(fw_port *port, double now, const fw_datagram *datagrams, int count) {
    (void)now;
    fw_udp_send(&((udp_port *)port)->udp, datagrams, count);
}

static void close_udp(fw_port *port) {
    udp_port *self = (udp_port *)port;
    if (self->has_lane) {
        fw_udp_close(&self->lane);
    }
    fw_udp_close(&self->udp);
    fw_free(port);
}

fw_port *fw_udp_port_open(const fw_address *local, fw_error *error) {
    fw_udp udp;
    if (!fw_udp_open(&udp, local, error)) {
        return NULL;
    }
    udp_port *self = FW_NEW(FW_MEM_NET, udp_port);
    *self = (udp_port){{receive_udp, send_udp, close_udp, udp.address, favour_udp}, .udp = udp};
    return &self->port;
}

fw_port *fw_broadcast_port_open(const fw_address *local, fw_error *error) {
    fw_port *port = fw_udp_port_open(local, error);
    if (port) {
        fw_udp_allow_broadcast(&((udp_port *)port)->udp);
    }
    return port;
}

int fw_udp_port_descriptor(const fw_port *port) {
    return ((const udp_port *)port)->udp.descriptor;
}

void fw_port_drain(fw_port *port, double now, void (*visit)(void *user, double now, const fw_datagram *datagram),
                   void *user) {
    fw_datagram datagrams[FW_DATAGRAM_BATCH];
    int count = FW_DATAGRAM_BATCH;
    for (int batch = 0; batch < BATCHES_PER_DRAIN && count == FW_DATAGRAM_BATCH; batch++) {
        count = port->receive(port, now, datagrams, FW_DATAGRAM_BATCH);
        for (int i = 0; i < count; i++) {
            visit(user, now, &datagrams[i]);
        }
    }
}

fw_datagram *fw_outbox_add(fw_outbox *outbox, double now, const fw_address *peer) {
    if (outbox->count == FW_DATAGRAM_BATCH) {
        fw_outbox_flush(outbox, now);
    }
    fw_datagram *datagram = &outbox->datagrams[outbox->count++];
    datagram->peer = *peer;
    datagram->size = 0;
    return datagram;
}

void fw_outbox_flush(fw_outbox *outbox, double now) {
    // Even with nothing to send, because a link model may hold datagrams that are due.
    outbox->port->send(outbox->port, now, outbox->datagrams, outbox->count);
    outbox->count = 0;
}
