// The messages of Source's server queries (A2S), as plain bytes.
#pragma once

#include "base/text.h"
#include "base/udp.h"

// Each is the letter of its request.
typedef enum fw_query_kind {
    FW_QUERY_INFO = 'T',
    FW_QUERY_PLAYERS = 'U',
    FW_QUERY_RULES = 'V',
} fw_query_kind;

enum {
    FW_QUERY_TEXT_SIZE = 128,
    FW_QUERY_TAGS_SIZE = 512,
    FW_QUERY_PLAYER_LIMIT = 255,
    FW_QUERY_PART_SIZE = FW_DATAGRAM_SIZE - 12,
    FW_QUERY_REPLY_LIMIT = 32 * FW_QUERY_PART_SIZE,
};

#define FW_NO_CHALLENGE UINT32_MAX

typedef struct fw_query {
    fw_query_kind kind;
    uint32_t challenge;
} fw_query;

typedef struct fw_server_info {
    char name[FW_QUERY_TEXT_SIZE], map[FW_QUERY_TEXT_SIZE], folder[FW_QUERY_TEXT_SIZE], game[FW_QUERY_TEXT_SIZE];
    char version[FW_QUERY_TEXT_SIZE], tags[FW_QUERY_TAGS_SIZE];
    int players, max_players, bots; // Bots are among the players
    bool is_dedicated, has_password;
    uint16_t port;
    uint64_t id; // Tells one running server from another
} fw_server_info;

// These three take any bytes. Texts come out cut to their sizes, each as one printable line.
bool fw_read_query(fw_reader bytes, fw_query *query);
bool fw_read_query_challenge(fw_reader bytes, uint32_t *challenge);
bool fw_read_server_info(fw_reader bytes, fw_server_info *info);

void fw_write_query(fw_datagram *datagram, const fw_query *query);
// No longer than any request that fw_read_query() accepts.
void fw_write_query_challenge(fw_datagram *datagram, uint32_t challenge);

// A whole reply, before it is split.
typedef struct fw_query_reply {
    FW_ARRAY(uint8_t) bytes;
    uint32_t entries;
} fw_query_reply;

void fw_begin_query_reply(fw_query_reply *reply, fw_query_kind kind);
// Counts over 255 are lowered so that a server with room never looks full, and people go before bots.
void fw_put_server_info(fw_query_reply *reply, const fw_server_info *info);
// Past the limits these two add nothing.
void fw_put_query_player(fw_query_reply *reply, const char *name, int score, float seconds);
void fw_put_query_rule(fw_query_reply *reply, const char *name, const char *value);
uint32_t fw_query_reply_parts(const fw_query_reply *reply);
// `id` tells its parts from those of other replies.
void fw_write_query_reply(fw_datagram *datagram, const fw_query_reply *reply, uint32_t id, uint32_t part);
