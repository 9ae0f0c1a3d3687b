// Finds servers by asking a few addresses, which may be broadcast ones, for their info.
#pragma once

#include "net/port.h"
#include "net/query.h"

enum {
    FW_LAN_FIRST_PORT = 27015,
    FW_LAN_LAST_PORT = 27020,
    FW_LAN_TARGET_LIMIT = 256,
    FW_LAN_SERVER_LIMIT = 128,
};

#define FW_LAN_SEARCH_SECONDS 1.5

typedef struct fw_lan_server {
    fw_address address;
    fw_server_info info;
    double ping; // Seconds
} fw_lan_server;

// One that has sent a challenge.
typedef struct fw_lan_prospect {
    fw_address address;
    double asked_at;
    int challenges;
} fw_lan_prospect;

// The zero value has found nothing.
typedef struct fw_lan_search {
    fw_port *port;             // NULL once it is over
    const char *folder, *game; // Servers of any other are left out
    double started_at;
    int rounds;
    FW_ARRAY(fw_address) targets;
    FW_ARRAY(fw_lan_prospect) prospects;
    FW_ARRAY(fw_lan_server) servers; // In the order they answered
} fw_lan_search;

// Ends a search, and forgets its servers and targets.
void fw_lan_search_clear(fw_lan_search *search);
// Reads IP addresses, apart by spaces. One without a port stands for all the usual ports.
bool fw_lan_search_aim(fw_lan_search *search, const char *addresses, fw_error *error);
// The narrowest local address that reaches all the targets.
fw_address fw_lan_search_origin(const fw_lan_search *search);
// Takes over the port.
void fw_lan_search_start(fw_lan_search *search, fw_port *port, double now);
// While it has its port.
void fw_lan_search_poll(fw_lan_search *search, double now);
