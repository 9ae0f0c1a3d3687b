#include "net/lan_search.h"

#include <stdlib.h>

#include "net/hosts.h"

enum {
    ROUNDS = 2, // Against loss
    PROSPECT_LIMIT = 4 * FW_LAN_SERVER_LIMIT,
    CHALLENGE_LIMIT = 2 * ROUNDS, // That are answered for each
};

#define ROUND_SECONDS 0.5

static void close_port(fw_lan_search *search) {
    if (search->port) {
        search->port->close(search->port);
    }
    search->port = NULL;
    fw_array_free(&search->prospects);
}

void fw_lan_search_clear(fw_lan_search *search) {
    close_port(search);
    fw_array_free(&search->targets);
    fw_array_free(&search->servers);
}

bool fw_lan_search_aim(fw_lan_search *search, const char *addresses, fw_error *error) {
    for (const char *next = fw_skip_space(addresses); *next;) {
        char word[2 * FW_ADDRESS_TEXT_SIZE];
        size_t length = strcspn(next, " \t\n\v\f\r");
        fw_format(word, sizeof word, "%.*s", (int)length, next);
        next = fw_skip_space(next + length);
        fw_address target;
        if (!fw_address_parse(word, 0, &target, error)) {
            return false;
        }
        int last = target.port ? target.port : FW_LAN_LAST_PORT;
        for (int port = target.port ? target.port : FW_LAN_FIRST_PORT; port <= last; port++) {
            if (search->targets.count == FW_LAN_TARGET_LIMIT) {
                return fw_fail(error, "that is over %d ports to ask", FW_LAN_TARGET_LIMIT);
            }
            target.port = (uint16_t)port;
            fw_array_push(&search->targets, FW_MEM_NET, target);
        }
    }
    return true;
}

fw_address fw_lan_search_origin(const fw_lan_search *search) {
    bool stays_here = true;
    for (uint32_t i = 0; i < search->targets.count; i++) {
        if (!fw_address_is_v4(&search->targets.items[i])) {
            return (fw_address){0};
        }
        stays_here &= fw_address_is_loopback(&search->targets.items[i]);
    }
    return stays_here ? fw_address_v4(127, 0, 0, 1, 0) : fw_address_v4(0, 0, 0, 0, 0);
}

void fw_lan_search_start(fw_lan_search *search, fw_port *port, double now) {
    search->port = port;
    search->started_at = now;
    search->rounds = 0;
}

static void ask(const fw_lan_search *search, double now, const fw_address *address, uint32_t challenge) {
    fw_datagram request = {.peer = *address};
    fw_write_query(&request, &(fw_query){FW_QUERY_INFO, challenge});
    search->port->send(search->port, now, &request, 1);
}

static fw_lan_prospect *find_prospect(const fw_lan_search *search, const fw_address *address) {
    for (uint32_t i = 0; i < search->prospects.count; i++) {
        if (fw_address_equal(&search->prospects.items[i].address, address)) {
            return &search->prospects.items[i];
        }
    }
    return NULL;
}

static void take_challenge(fw_lan_search *search, double now, const fw_address *address, uint32_t challenge) {
    if (!find_prospect(search, address) && search->prospects.count < PROSPECT_LIMIT) {
        fw_array_push(&search->prospects, FW_MEM_NET, (fw_lan_prospect){.address = *address});
    }
    fw_lan_prospect *prospect = find_prospect(search, address);
    if (prospect && prospect->challenges < CHALLENGE_LIMIT) {
        prospect->challenges++;
        prospect->asked_at = now;
        ask(search, now, address, challenge);
    }
}

// A server on this machine answers at two addresses, and is listed by loopback. Others cannot hide one by copying its
// id.
static void list_server(fw_lan_search *search, const fw_lan_server *found) {
    bool is_here = fw_address_is_loopback(&found->address);
    for (uint32_t i = 0; i < search->servers.count; i++) {
        fw_lan_server *listed = &search->servers.items[i];
        bool is_twin = listed->info.id == found->info.id && (is_here || fw_address_is_loopback(&listed->address));
        if (is_twin || fw_address_equal(&listed->address, &found->address)) {
            *listed = is_here || !is_twin ? *found : *listed;
            return;
        }
    }
    if (search->servers.count < FW_LAN_SERVER_LIMIT) {
        fw_array_push(&search->servers, FW_MEM_NET, *found);
    }
}

static int compare_addresses(const void *first, const void *second) {
    const fw_address *a = &((const fw_lan_server *)first)->address, *b = &((const fw_lan_server *)second)->address;
    int order = memcmp(a->ip, b->ip, sizeof a->ip);
    return order ? order : a->port - b->port;
}

static void take_datagram(void *user, double now, const fw_datagram *datagram) {
    fw_lan_search *search = user;
    fw_reader bytes = fw_reader_of(datagram->data, datagram->size);
    uint32_t challenge;
    if (fw_read_query_challenge(bytes, &challenge)) {
        take_challenge(search, now, &datagram->peer, challenge);
        return;
    }
    const fw_lan_prospect *prospect = find_prospect(search, &datagram->peer);
    fw_lan_server found = {.address = datagram->peer};
    if (prospect && fw_read_server_info(bytes, &found.info) && fw_name_equal(found.info.folder, search->folder) &&
        fw_name_equal(found.info.game, search->game)) {
        found.ping = now - prospect->asked_at;
        list_server(search, &found);
        // So that rows keep their places from one search to the next.
        qsort(search->servers.items, search->servers.count, sizeof found, compare_addresses);
    }
}

void fw_lan_search_poll(fw_lan_search *search, double now) {
    fw_port_drain(search->port, now, take_datagram, search);
    if (search->rounds < ROUNDS && now - search->started_at >= search->rounds * ROUND_SECONDS) {
        // A long frame must not use up the time for the answers.
        search->started_at = now - search->rounds++ * ROUND_SECONDS;
        for (uint32_t i = 0; i < search->targets.count; i++) {
            ask(search, now, &search->targets.items[i], FW_NO_CHALLENGE);
        }
    } else if (now - search->started_at >= FW_LAN_SEARCH_SECONDS) {
        close_port(search);
    }
}
