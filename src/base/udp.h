// A UDP socket that never blocks, and moves many datagrams in one system call.
#pragma once

#include "base/address.h"

enum {
    // With its headers, 1260 bytes over IPv4, and over IPv6 the 1280 that every path must carry.
    FW_DATAGRAM_SIZE = 1232,
    FW_DATAGRAM_BATCH = 64,
};

typedef struct fw_datagram {
    fw_address peer; // Where it goes, or where it came from
    uint16_t size;
    uint8_t data[FW_DATAGRAM_SIZE];
} fw_datagram;

typedef struct fw_udp {
    int descriptor;
    bool is_v4;
    fw_address address; // With the port that the system chose
} fw_udp;

// On [::] it speaks both IPv6 and IPv4, or IPv4 alone if that is all the system has.
bool fw_udp_open(fw_udp *udp, const fw_address *local, fw_error *error);
void fw_udp_allow_broadcast(fw_udp *udp);
void fw_udp_close(fw_udp *udp);
// Gives the count received, at most one batch. A datagram that is too long arrives empty.
int fw_udp_receive(fw_udp *udp, fw_datagram *datagrams, int capacity);
// What the system refuses is lost, as on any network.
void fw_udp_send(fw_udp *udp, const fw_datagram *datagrams, int count);
