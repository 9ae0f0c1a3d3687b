#include "net/query.h"

#include "net/session_messages.h"
#include "net/wire.h"

#define WHOLE_MARK UINT32_C(0xffffffff)
#define SPLIT_MARK UINT32_C(0xfffffffe)
#define INFO_PHRASE "Source Engine Query"

enum {
    CHALLENGE_REPLY = 'A',
    INFO_REPLY = 'I',
    PLAYERS_REPLY = 'D',
    RULES_REPLY = 'E',
    PROTOCOL = 17,
    // It stands for no game on Steam. With 0, qstat expects the older layout of split replies.
    APP_ID = 32767,
    COUNT_PLACE = 5,
    VALUE_SIZE = 1024,
    // Clients differ on which of the higher bits of an id means compression.
    ID_MASK = 0x7fff,

    HAS_PORT = 0x80,
    HAS_RELAY = 0x40,
    HAS_TAGS = 0x20,
    HAS_ID = 0x10,
};

static uint8_t read_kind(fw_reader *bytes) {
    return fw_read_u32(bytes) == WHOLE_MARK ? fw_read_u8(bytes) : 0;
}

bool fw_read_query(fw_reader bytes, fw_query *query) {
    uint8_t kind = read_kind(&bytes);
    if (kind == FW_QUERY_INFO) {
        const uint8_t *phrase = fw_read_span(&bytes, sizeof INFO_PHRASE);
        *query = (fw_query){FW_QUERY_INFO, fw_reader_left(&bytes) >= 4 ? fw_read_u32(&bytes) : FW_NO_CHALLENGE};
        return phrase && memcmp(phrase, INFO_PHRASE, sizeof INFO_PHRASE) == 0;
    }
    *query = (fw_query){kind == FW_QUERY_PLAYERS ? FW_QUERY_PLAYERS : FW_QUERY_RULES, fw_read_u32(&bytes)};
    return kind == query->kind && !bytes.overrun;
}

bool fw_read_query_challenge(fw_reader bytes, uint32_t *challenge) {
    bool is_challenge = read_kind(&bytes) == CHALLENGE_REPLY;
    *challenge = fw_read_u32(&bytes);
    return is_challenge && !bytes.overrun;
}

static void read_text(fw_reader *bytes, char *text, size_t size) {
    size_t left = fw_reader_left(bytes);
    const char *start = left ? (const char *)bytes->data + bytes->position : "";
    fw_copy_line(text, size, fw_read_span(bytes, strnlen(start, left) + 1) ? start : "");
}

static void read_extras(fw_reader *bytes, fw_server_info *info) {
    uint8_t flags = fw_reader_left(bytes) ? fw_read_u8(bytes) : 0;
    if (flags & HAS_PORT) {
        info->port = fw_read_u16(bytes);
    }
    if (flags & HAS_ID) {
        info->id = fw_read_u32(bytes);
        info->id |= (uint64_t)fw_read_u32(bytes) << 32;
    }
    if (flags & HAS_RELAY) {
        char name[FW_QUERY_TEXT_SIZE];
        fw_read_u16(bytes);
        read_text(bytes, name, sizeof name);
    }
    if (flags & HAS_TAGS) {
        read_text(bytes, info->tags, sizeof info->tags);
    }
}

bool fw_read_server_info(fw_reader bytes, fw_server_info *info) {
    *info = (fw_server_info){0};
    if (read_kind(&bytes) != INFO_REPLY) {
        return false;
    }
    fw_read_u8(&bytes); // The protocol
    read_text(&bytes, info->name, sizeof info->name);
    read_text(&bytes, info->map, sizeof info->map);
    read_text(&bytes, info->folder, sizeof info->folder);
    read_text(&bytes, info->game, sizeof info->game);
    fw_read_u16(&bytes); // Steam's number for the game
    info->players = fw_read_u8(&bytes);
    info->max_players = fw_read_u8(&bytes);
    info->bots = fw_read_u8(&bytes);
    info->is_dedicated = fw_read_u8(&bytes) == 'd';
    fw_read_u8(&bytes); // The platform
    info->has_password = fw_read_u8(&bytes) != 0;
    fw_read_u8(&bytes); // Anti-cheat
    read_text(&bytes, info->version, sizeof info->version);
    read_extras(&bytes, info);
    return !bytes.overrun;
}

static void begin_message(fw_datagram *datagram, uint32_t kind) {
    datagram->size = 0;
    fw_put_u32(datagram, WHOLE_MARK);
    fw_put_u8(datagram, kind);
}

void fw_write_query(fw_datagram *datagram, const fw_query *query) {
    begin_message(datagram, query->kind);
    if (query->kind == FW_QUERY_INFO) {
        fw_put_bytes(datagram, INFO_PHRASE, sizeof INFO_PHRASE);
    }
    if (query->kind != FW_QUERY_INFO || query->challenge != FW_NO_CHALLENGE) {
        fw_put_u32(datagram, query->challenge);
    }
}

void fw_write_query_challenge(fw_datagram *datagram, uint32_t challenge) {
    begin_message(datagram, CHALLENGE_REPLY);
    fw_put_u32(datagram, challenge);
}

static void put_number(fw_query_reply *reply, uint64_t value, int size) {
    for (int i = 0; i < size; i++) {
        fw_array_push(&reply->bytes, FW_MEM_NET, (uint8_t)(value >> 8 * i));
    }
}

static void put_text(fw_query_reply *reply, const char *text) {
    char line[VALUE_SIZE];
    fw_copy_line(line, sizeof line, text);
    uint32_t size = (uint32_t)strlen(line) + 1;
    fw_array_reserve(&reply->bytes, FW_MEM_NET, reply->bytes.count + size);
    memcpy(reply->bytes.items + reply->bytes.count, line, size);
    reply->bytes.count += size;
}

void fw_begin_query_reply(fw_query_reply *reply, fw_query_kind kind) {
    reply->bytes.count = reply->entries = 0;
    put_number(reply, WHOLE_MARK, 4);
    put_number(reply, kind == FW_QUERY_INFO ? INFO_REPLY : kind == FW_QUERY_PLAYERS ? PLAYERS_REPLY : RULES_REPLY, 1);
    put_number(reply, 0, kind == FW_QUERY_INFO ? 0 : kind == FW_QUERY_PLAYERS ? 1 : 2);
}

static int at_most(int count, int limit) {
    return count < limit ? count : limit;
}

void fw_put_server_info(fw_query_reply *reply, const fw_server_info *info) {
    int places = at_most(info->max_players, UINT8_MAX);
    int players = at_most(info->players, places - (info->players < info->max_players));
    int people = at_most(info->players - info->bots, players);
    put_number(reply, PROTOCOL, 1);
    put_text(reply, info->name);
    put_text(reply, info->map);
    put_text(reply, info->folder);
    put_text(reply, info->game);
    put_number(reply, APP_ID, 2);
    const int facts[] = {players, places, players - people, info->is_dedicated ? 'd' : 'l', 'l', info->has_password, 0};
    for (size_t i = 0; i < FW_COUNT(facts); i++) {
        put_number(reply, (uint8_t)facts[i], 1);
    }
    put_text(reply, info->version);
    put_number(reply, HAS_PORT | HAS_ID | HAS_TAGS, 1);
    put_number(reply, info->port, 2);
    put_number(reply, info->id, 8);
    put_text(reply, info->tags);
}

// Counts the entry that starts at `start`, or takes it back.
static bool keep_entry(fw_query_reply *reply, uint32_t start) {
    if (reply->bytes.count > FW_QUERY_REPLY_LIMIT) {
        reply->bytes.count = start;
        return false;
    }
    reply->bytes.items[COUNT_PLACE] = (uint8_t)++reply->entries;
    return true;
}

void fw_put_query_player(fw_query_reply *reply, const char *name, int score, float seconds) {
    if (reply->entries == FW_QUERY_PLAYER_LIMIT) {
        return;
    }
    uint32_t start = reply->bytes.count, seconds_bits;
    memcpy(&seconds_bits, &seconds, sizeof seconds_bits);
    put_number(reply, reply->entries, 1);
    put_text(reply, name);
    put_number(reply, (uint32_t)score, 4);
    put_number(reply, seconds_bits, 4);
    keep_entry(reply, start);
}

void fw_put_query_rule(fw_query_reply *reply, const char *name, const char *value) {
    uint32_t start = reply->bytes.count;
    put_text(reply, name);
    put_text(reply, value);
    if (keep_entry(reply, start)) {
        reply->bytes.items[COUNT_PLACE + 1] = (uint8_t)(reply->entries >> 8);
    }
}

uint32_t fw_query_reply_parts(const fw_query_reply *reply) {
    uint32_t size = reply->bytes.count;
    return size <= FW_DATAGRAM_SIZE ? 1 : (size + FW_QUERY_PART_SIZE - 1) / FW_QUERY_PART_SIZE;
}

void fw_write_query_reply(fw_datagram *datagram, const fw_query_reply *reply, uint32_t id, uint32_t part) {
    uint32_t parts = fw_query_reply_parts(reply), start = part * FW_QUERY_PART_SIZE;
    datagram->size = 0;
    if (parts > 1) {
        fw_put_u32(datagram, SPLIT_MARK);
        fw_put_u32(datagram, id & ID_MASK);
        fw_put_u8(datagram, parts);
        fw_put_u8(datagram, part);
        fw_put_u16(datagram, FW_DATAGRAM_SIZE);
    }
    fw_put_bytes(datagram, reply->bytes.items + start,
                 part + 1 < parts ? FW_QUERY_PART_SIZE : reply->bytes.count - start);
}
