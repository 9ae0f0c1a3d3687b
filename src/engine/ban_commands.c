// The commands about bans.
#include "base/calendar.h"
#include "engine/operation.h"

enum {
    MINUTES_LIMIT = 100 * 366 * 24 * 60,
    LISTED_LIMIT = 200,
    ONE_IPV6_HOST = 64, // Bits: a subscriber commonly has all of such a network
};

// Up to a space, or between quotes. The console's own words would be cut at each colon.
static const char *take_word(const char *text, char word[FW_BAN_NOTE_SIZE]) {
    bool is_quoted = *text == '"';
    text += is_quoted;
    size_t length = strcspn(text, is_quoted ? "\"" : " \t");
    fw_format(word, FW_BAN_NOTE_SIZE, "%.*s", (int)length, text);
    return fw_skip_space(text + length + (text[length] == '"'));
}

// NULL if it is no number of minutes.
static const char *take_end(const char *text, int64_t *until) {
    char word[FW_BAN_NOTE_SIZE];
    text = take_word(text, word);
    double minutes;
    if (!fw_parse_number(word, &minutes) || minutes < 0 || minutes > MINUTES_LIMIT) {
        return NULL;
    }
    *until = minutes > 0 ? (int64_t)fw_calendar_time() + (int64_t)ceil(60 * minutes) : FW_BAN_FOR_EVER;
    return text;
}

static fw_bans *bans_of(const fw_engine_call *call) {
    fw_load_bans(call->engine);
    return &call->engine->operation->bans;
}

static void ask_to_save(fw_bans *bans) {
    bans->must_save = bans->needs_sweep = true;
    bans->is_failing = false; // So that a failure is told again
    if (!*bans->path) {
        fw_warn("there is no user folder, so the bans are not saved");
    }
}

// The first list that has the range, or FW_BAN_LISTS.
static int find_range(const fw_bans *bans, const fw_ip_range *range, fw_ban *ban) {
    int list = 0;
    while (list < FW_BAN_LISTS && !fw_ban_list_get(&bans->lists[list], range, ban)) {
        list++;
    }
    return list;
}

static void add_ban(fw_bans *bans, fw_ban ban, const char *raw_reason) {
    uint32_t count = 0;
    for (int i = 0; i < FW_BAN_LISTS; i++) {
        count += bans->lists[i].bans.count;
    }
    if (count >= FW_BAN_LIMIT) {
        fw_warn("nobody is banned: the list is at its limit of %d", FW_BAN_LIMIT);
        return;
    }
    char unquoted[FW_BAN_NOTE_SIZE], reason[FW_BAN_NOTE_SIZE], line[FW_BAN_LINE_SIZE];
    bool is_one_word = !*take_word(raw_reason, unquoted);
    fw_copy_line(reason, sizeof reason, is_one_word ? unquoted : raw_reason);
    ban.reason = reason;
    fw_ban_list_set(&bans->lists[FW_BANS_CHANGED], &ban);
    find_range(bans, &ban.range, &ban);
    fw_print("Banned %s", fw_ban_print(&ban, line));
    ask_to_save(bans);
}

static bool add_address(const fw_engine_call *call) {
    fw_ban ban = {0};
    char address[FW_BAN_NOTE_SIZE];
    const char *rest = take_end(call->raw, &ban.until);
    if (!rest || !*rest) {
        return false;
    }
    rest = take_word(rest, address);
    fw_error error;
    if (fw_ip_range_parse(address, &ban.range, &error)) {
        add_ban(bans_of(call), ban, rest);
    } else {
        fw_warn("addip: %s", error.message);
    }
    return true;
}

// A bare number is always a user id, so that nobody can draw a ban on another, or dodge one, by a name.
static const fw_peer *find_peer(const fw_peers *peers, const char *who, bool is_quoted) {
    double id;
    bool is_id = !is_quoted && fw_parse_number(who + (*who == '#'), &id);
    for (uint32_t i = 0; i < peers->all.count; i++) {
        const fw_peer *peer = peers->all.items[i];
        if (is_id ? peer->user_id == id : *who && fw_name_equal(peer->name, who)) {
            return peer;
        }
    }
    return NULL;
}

static bool add_player(const fw_engine_call *call) {
    fw_ban ban = {0};
    char who[FW_BAN_NOTE_SIZE], word[FW_BAN_NOTE_SIZE];
    const char *named = take_end(call->raw, &ban.until);
    if (!named || !*named) {
        return false;
    }
    const char *rest = take_word(named, who);
    const char *after_kick = take_word(rest, word);
    const fw_peer *peer = find_peer(&call->engine->network.peers, who, *named == '"');
    if (!peer) {
        fw_warn("banid: no remote player has the user id or the name \"%s\"", who);
        return true;
    }
    const fw_address *address = fw_channel_peer(peer->channel);
    ban.range = fw_ip_range_of(address, fw_address_is_v4(address) ? 128 : ONE_IPV6_HOST);
    ban.name = peer->name;
    add_ban(bans_of(call), ban, fw_name_equal(word, "kick") ? after_kick : rest);
    return true;
}

static bool remove_address(const fw_engine_call *call) {
    char word[FW_BAN_NOTE_SIZE], text[FW_ADDRESS_TEXT_SIZE];
    if (*take_word(call->raw, word) || !*word) {
        return false;
    }
    fw_ip_range range;
    fw_error error;
    if (!fw_ip_range_parse(word, &range, &error)) {
        fw_warn("removeip: %s", error.message);
        return true;
    }
    fw_bans *bans = bans_of(call);
    fw_ban ban;
    int64_t now = (int64_t)fw_calendar_time();
    if (find_range(bans, &range, &ban) < FW_BAN_LISTS && ban.until > now) {
        fw_ban_list_set(&bans->lists[FW_BANS_CHANGED], &(fw_ban){range, .until = FW_BAN_LIFTED});
        fw_print("Lifted the ban on %s", fw_ip_range_print(&range, text));
        ask_to_save(bans);
    } else {
        fw_warn("removeip: %s is not in the list", fw_ip_range_print(&range, text));
    }
    fw_address address = {0};
    memcpy(address.ip, range.ip, sizeof address.ip);
    if (fw_find_ban(bans->lists, FW_BAN_LISTS, &address, now, &ban) && ban.range.bits < range.bits) {
        fw_print("It lies in %s, which is banned", fw_ip_range_print(&ban.range, text));
    }
    return true;
}

static bool is_wanted(const fw_ban *ban, const char *text, const fw_address *address) {
    if (address) {
        fw_ip_range around = fw_ip_range_of(address, ban->range.bits);
        return memcmp(&around, &ban->range, sizeof around) == 0;
    }
    return !*text || fw_name_contains(ban->reason, text) || fw_name_contains(ban->name, text);
}

static bool is_replaced(const fw_bans *bans, int list, const fw_ip_range *range) {
    fw_ban newer;
    while (list > 0 && !fw_ban_list_get(&bans->lists[list - 1], range, &newer)) {
        list--;
    }
    return list > 0;
}

static bool list_bans(const fw_engine_call *call) {
    const fw_bans *bans = bans_of(call);
    char text[FW_BAN_NOTE_SIZE], line[FW_BAN_LINE_SIZE];
    take_word(call->raw, text);
    fw_address address;
    fw_error error;
    bool is_address = fw_address_parse(text, 0, &address, &error);
    int64_t now = (int64_t)fw_calendar_time();
    uint32_t count = 0;
    for (int list = 0; list < FW_BAN_LISTS; list++) {
        for (uint32_t i = bans->lists[list].bans.count; i-- > 0;) {
            fw_ban ban = fw_ban_list_at(&bans->lists[list], i);
            if (ban.until > now && is_wanted(&ban, text, is_address ? &address : NULL) &&
                !is_replaced(bans, list, &ban.range) && ++count <= LISTED_LIMIT) {
                fw_print("%s", fw_ban_print(&ban, line));
            }
        }
    }
    fw_print("%u ban%s%s", count, count == 1 ? "" : "s", count > LISTED_LIMIT ? ", of which these are the newest" : "");
    return true;
}

static bool write_bans(const fw_engine_call *call) {
    fw_bans *bans = bans_of(call);
    bans->reports_saving = true;
    ask_to_save(bans);
    return true;
}

// clang-format off
const fw_engine_command fw_ban_commands[] = {
    {"addip", "MINUTES ADDRESS[/PREFIX] [REASON]", "ban an address or a network; 0 minutes is for ever", .run = add_address},
    {"banid", "MINUTES USERID|NAME [kick] [REASON]", "ban a player's address, and drop the player", .run = add_player},
    {"removeip", "ADDRESS[/PREFIX]", "lift a ban", .run = remove_address},
    {"listip", "[ADDRESS|TEXT]", "list the bans, or those on an address, or with this in the reason or name", .run = list_bans},
    {"writeip", "", "save the bans now, as every change does anyway", .run = write_bans},
    {0},
};
// clang-format on
