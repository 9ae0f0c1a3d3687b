// One end of an encrypted connection. An acceptor or a dialer makes, feeds and frees it; see docs/transport.md.
#pragma once

#include "base/address.h"
#include "net/fragments.h"
#include "net/stream.h"

enum {
    FW_REASON_SIZE = 256,
    FW_DEFAULT_TIMEOUT = 30, // Seconds
    // Bytes a second
    FW_DEFAULT_RATE = 1 << 20,
    FW_LOWEST_RATE = 1000,
};

typedef struct fw_channel fw_channel;

typedef enum fw_end_cause {
    FW_END_CLOSED,         // By this side
    FW_END_CLOSED_BY_PEER, // The text is the peer's
    FW_END_TIMED_OUT,
    FW_END_OVERFLOW,  // This side queued too much
    FW_END_VIOLATION, // The peer broke the protocol
    FW_END_VERSION,
    FW_END_PASSWORD,
    FW_END_FULL,
    FW_END_BANNED,
} fw_end_cause;

typedef struct fw_ending {
    fw_end_cause cause;
    char text[FW_REASON_SIZE]; // One line of printable UTF-8
} fw_ending;

// Any of these may be NULL. They may send on and close channels, but not poll, flush or free the endpoint. Bytes last
// until the call returns. `slot` is the connection's place on the server, from 0.
typedef struct fw_net_handler {
    void *user;
    void (*connected)(void *user, int slot, fw_channel *channel);
    // At most once for each. It is late if a payload that was sent after it came first.
    void (*payload)(void *user, int slot, fw_reader bytes, bool is_late);
    void (*message)(void *user, int slot, fw_reader bytes);
    // Once for each payload sent, while the channel is open. "Delivered" is certain; the opposite is a presumption.
    void (*receipt)(void *user, int slot, uint32_t label, bool is_delivered);
    // The last call about a connection, after which its channel must not be used. A dialer that never connected gives
    // the slot -1.
    void (*ended)(void *user, int slot, const fw_ending *ending);
} fw_net_handler;

typedef struct fw_channel_stats {
    double round_trip, jitter; // Seconds, without the time that the peer held its acks; 0 until measured
    double loss;               // The share of our last 256 packets that the peer did not acknowledge
    uint64_t packets_sent, packets_received;
    uint64_t bytes_sent, bytes_received; // With 28 a packet for UDP and IPv4
    uint64_t payloads_choked;
    size_t backlog; // Reliable bytes not yet acknowledged
} fw_channel_stats;

// Unreliable; `label`, such as a tick, comes back in its receipt. False, and nothing is sent, if the budget is 0 or the
// payload is over FW_PAYLOAD_LIMIT. A payload over the budget is sent, and later ones wait for the debt to be paid.
bool fw_channel_send_payload(fw_channel *channel, double now, const void *data, size_t size, uint32_t label);
// The bytes of payload that the rate allows now.
size_t fw_channel_budget(fw_channel *channel, double now);
// Reliable and in order. Past FW_MESSAGE_LIMIT or FW_BACKLOG_LIMIT it closes the channel. False if that is closed.
bool fw_channel_send_message(fw_channel *channel, const void *data, size_t size);
void fw_channel_set_rate(fw_channel *channel, uint32_t bytes_per_second);
void fw_channel_set_timeout(fw_channel *channel, double seconds);
// The peer is told at the next flush. Messages still in the backlog are given up.
void fw_channel_close(fw_channel *channel, const char *reason);

fw_channel_stats fw_channel_stats_of(const fw_channel *channel);
// Seconds since the peer's last packet.
double fw_channel_silence(const fw_channel *channel, double now);
const fw_address *fw_channel_peer(const fw_channel *channel);
