// Addresses as sockets take them. For base's own files.
#pragma once

#include <netinet/in.h>
#include <sys/socket.h>

#include "base/address.h"

typedef union fw_system_address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} fw_system_address;

// `is_v4` is about the socket.
static inline socklen_t fw_to_system_address(bool is_v4, const fw_address *address, fw_system_address *result) {
    if (is_v4 && fw_address_is_v4(address)) {
        result->v4 = (struct sockaddr_in){.sin_family = AF_INET, .sin_port = htons(address->port)};
        memcpy(&result->v4.sin_addr, address->ip + 12, 4);
        return sizeof result->v4;
    }
    result->v6 = (struct sockaddr_in6){.sin6_family = AF_INET6, .sin6_port = htons(address->port)};
    memcpy(&result->v6.sin6_addr, address->ip, 16);
    return sizeof result->v6;
}

static inline fw_address fw_from_system_address(bool is_v4, const fw_system_address *address) {
    fw_address result = fw_address_v4(0, 0, 0, 0, ntohs(is_v4 ? address->v4.sin_port : address->v6.sin6_port));
    if (is_v4) {
        memcpy(result.ip + 12, &address->v4.sin_addr, 4);
    } else {
        memcpy(result.ip, &address->v6.sin6_addr, 16);
    }
    return result;
}
