#include "base/address.h"

#include <arpa/inet.h>
#include <netdb.h>

#include "base/text.h"

enum {
    HOST_SIZE = 256
};

static bool parse_port(const char *text, uint16_t *port) {
    uint32_t value = 0;
    const char *digit = text;
    for (; fw_is_digit(*digit) && value <= UINT16_MAX; digit++) {
        value = value * 10 + (uint32_t)(*digit - '0');
    }
    *port = (uint16_t)value;
    return digit != text && !*digit && value <= UINT16_MAX;
}

// Leaves `port` alone if the text has none.
static bool split(const char *text, char host[HOST_SIZE], uint16_t *port, fw_error *error) {
    const char *start = text;
    const char *end = text + strlen(text);
    const char *rest = end;
    const char *colon = strchr(text, ':');
    if (*text == '[') {
        start++;
        end = strchr(text, ']');
        if (!end || !colon || colon > end || (end[1] && end[1] != ':')) {
            return fw_fail(error, "address \"%.300s\": expected [IPV6] or [IPV6]:PORT", text);
        }
        rest = end + 1;
    } else if (colon && colon == strrchr(text, ':')) {
        end = rest = colon;
    }
    if (end == start || end - start >= HOST_SIZE) {
        return fw_fail(error, "address \"%.300s\": the host must have 1 to %d characters", text, HOST_SIZE - 1);
    }
    if (*rest && !parse_port(rest + 1, port)) {
        return fw_fail(error, "address \"%.300s\": the port must be a number from 0 to 65535", text);
    }
    memcpy(host, start, (size_t)(end - start));
    host[end - start] = 0;
    return true;
}

static bool parse_ip(const char *host, fw_address *address) {
    *address = fw_address_v4(0, 0, 0, 0, address->port);
    return inet_pton(AF_INET, host, address->ip + 12) == 1 || inet_pton(AF_INET6, host, address->ip) == 1;
}

static bool look_up(const char *host, fw_address *address, fw_error *error) {
    struct addrinfo *found = NULL;
    int status = getaddrinfo(host, NULL, &(struct addrinfo){.ai_socktype = SOCK_DGRAM}, &found);
    if (status != 0) {
        return fw_fail(error, "host \"%s\": %s", host, gai_strerror(status));
    }
    const struct addrinfo *best = found;
    for (const struct addrinfo *entry = found->ai_next; entry; entry = entry->ai_next) {
        if (best->ai_family != AF_INET && entry->ai_family == AF_INET) {
            best = entry;
        }
    }
    if (best->ai_family == AF_INET) {
        *address = fw_address_v4(0, 0, 0, 0, address->port);
        memcpy(address->ip + 12, &((const struct sockaddr_in *)best->ai_addr)->sin_addr, 4);
    } else {
        memcpy(address->ip, &((const struct sockaddr_in6 *)best->ai_addr)->sin6_addr, 16);
    }
    freeaddrinfo(found);
    return true;
}

static bool is_name(const char *host) {
    return !strchr(host, ':') && host[strspn(host, "0123456789.")];
}

bool fw_address_is_name(const char *text) {
    char host[HOST_SIZE];
    uint16_t port;
    fw_error error;
    return split(text, host, &port, &error) && is_name(host);
}

static bool read_address(const char *text, bool may_be_name, fw_address *address, fw_error *error) {
    char host[HOST_SIZE];
    if (!split(text, host, &address->port, error)) {
        return false;
    }
    if (parse_ip(host, address)) {
        return true;
    }
    if (!may_be_name || !is_name(host)) {
        return fw_fail(error, "address \"%.300s\": not an IPv4 or IPv6 address", text);
    }
    return look_up(host, address, error);
}

bool fw_address_parse(const char *text, uint16_t default_port, fw_address *address, fw_error *error) {
    address->port = default_port;
    return read_address(text, false, address, error);
}

bool fw_address_resolve(const char *text, uint16_t default_port, fw_address *address, fw_error *error) {
    address->port = default_port;
    return read_address(text, true, address, error);
}

const char *fw_address_print(const fw_address *address, char text[FW_ADDRESS_TEXT_SIZE]) {
    char ip[INET6_ADDRSTRLEN];
    bool is_v4 = fw_address_is_v4(address);
    inet_ntop(is_v4 ? AF_INET : AF_INET6, address->ip + (is_v4 ? 12 : 0), ip, sizeof ip);
    fw_format(text, FW_ADDRESS_TEXT_SIZE, is_v4 ? "%s:%d" : "[%s]:%d", ip, address->port);
    return text;
}
