// An IPv4 or IPv6 address with a port.
#pragma once

#include <stdint.h>
#include <string.h>

#include "base/error.h"

enum {
    FW_ADDRESS_TEXT_SIZE = 56
};

// IPv4 is held as ::ffff:a.b.c.d. The zero value, [::]:0, stands for every local address and any free port.
typedef struct fw_address {
    uint8_t ip[16];
    uint16_t port;
} fw_address;

static inline fw_address fw_address_v4(uint8_t a, uint8_t b, uint8_t c, uint8_t d, uint16_t port) {
    return (fw_address){.ip = {[10] = 0xff, 0xff, a, b, c, d}, .port = port};
}

static inline bool fw_address_is_v4(const fw_address *address) {
    return memcmp(address->ip, fw_address_v4(0, 0, 0, 0, 0).ip, 12) == 0;
}

static inline bool fw_address_equal(const fw_address *a, const fw_address *b) {
    return a->port == b->port && memcmp(a->ip, b->ip, sizeof a->ip) == 0;
}

// Reads V4, V4:PORT, V6, [V6] or [V6]:PORT.
bool fw_address_parse(const char *text, uint16_t default_port, fw_address *address, fw_error *error);
// Reads HOST and HOST:PORT too, and may wait for the system to look the name up. IPv4 is preferred.
bool fw_address_resolve(const char *text, uint16_t default_port, fw_address *address, fw_error *error);
// Whether that would have to look it up.
bool fw_address_is_name(const char *text);
// Gives `text`.
const char *fw_address_print(const fw_address *address, char text[FW_ADDRESS_TEXT_SIZE]);
