// What limits and bans count as one machine: an IPv4 address, or an IPv6 /64.
#pragma once

#include "base/address.h"

static inline fw_address fw_host_of(const fw_address *address) {
    fw_address host = {0};
    memcpy(host.ip, address->ip, fw_address_is_v4(address) ? 16 : 8);
    return host;
}

static inline bool fw_same_host(const fw_address *a, const fw_address *b) {
    fw_address first = fw_host_of(a), second = fw_host_of(b);
    return fw_address_equal(&first, &second);
}

static inline bool fw_address_is_loopback(const fw_address *address) {
    return fw_address_is_v4(address) ? address->ip[12] == 127
                                     : memcmp(address->ip, (const uint8_t[16]){[15] = 1}, 16) == 0;
}
