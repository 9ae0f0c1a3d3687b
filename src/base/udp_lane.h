// A second socket on a UDP port, into which the system sorts the datagrams of chosen senders. It has a queue of its
// own, so a flood that overflows the first socket's costs those senders nothing.
#pragma once

#include "base/udp.h"

enum {
    FW_LANE_PASS_LIMIT = 1024
};

// It admits the datagrams from one address and port that start with two bytes, of which the first is not 0xff.
typedef struct fw_lane_pass {
    fw_address peer;
    uint16_t lead; // The first byte is the high one
} fw_lane_pass;

// False if the system cannot do it, and everything goes on arriving at `udp`. Receive and close with udp.h.
bool fw_udp_open_lane(const fw_udp *udp, fw_udp *lane);
// Replaces the passes. Senders are told apart by a hash, which `secret` keeps a stranger from matching.
bool fw_udp_set_passes(const fw_udp *udp, const fw_lane_pass *passes, int count, uint64_t secret);
