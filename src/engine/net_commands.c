// The commands about connections and the players on them.
#include <inttypes.h>

#include "console/syntax.h"
#include "engine/internal.h"

enum {
    QUOTED_NAME_SIZE = 2 * FW_PLAYER_NAME_SIZE + 2
};

// The arguments as typed, without quotes that stand around them all. Words would be cut at each colon and bracket.
static void copy_unquoted(char *text, size_t size, const char *raw) {
    const char *closing = *raw == '"' ? strchr(raw + 1, '"') : NULL;
    bool is_quoted = closing && !closing[1];
    fw_format(text, size, "%.*s", (int)strlen(raw) - (is_quoted ? 2 : 0), raw + is_quoted);
}

static bool retry(const fw_engine_call *call) {
    fw_engine *engine = call->engine;
    if (!engine->client) {
        fw_warn("a dedicated server cannot connect to another");
    } else if (!*engine->network.host) {
        fw_warn("retry: there has been no connect");
    } else {
        fw_drop_lookup(engine);
        engine->network.connect_pending = true;
        engine->pending_map[0] = 0;
    }
    return true;
}

static bool connect_to(const fw_engine_call *call) {
    char host[FW_CONSOLE_COMMAND_SIZE];
    copy_unquoted(host, sizeof host, call->raw);
    if (!*host || strpbrk(host, " \t\"") || strlen(host) >= FW_HOST_TEXT_SIZE) {
        return false;
    }
    fw_copy_line(call->engine->network.host, FW_HOST_TEXT_SIZE, host);
    return retry(call);
}

static bool disconnect(const fw_engine_call *call) {
    call->engine->pending_map[0] = 0;
    call->engine->network.connect_pending = false;
    call->engine->unload_pending = true;
    return true;
}

static bool say_as(const fw_engine_call *call, fw_entity speaker, bool to_team) {
    char text[FW_CONSOLE_COMMAND_SIZE];
    copy_unquoted(text, sizeof text, call->raw);
    if (*fw_skip_space(text)) {
        fw_say(call->engine, speaker, text, to_team);
    }
    return *fw_skip_space(text) != 0;
}

static bool say(const fw_engine_call *call) {
    return say_as(call, call->player ? call->player->shared.entity : FW_NO_ENTITY, false);
}

static bool say_to_team(const fw_engine_call *call) {
    return say_as(call, call->player->shared.entity, true);
}

static bool is_server(const fw_engine_call *call) {
    if (fw_engine_is_remote(call->engine)) {
        fw_warn("only the server can do that");
    }
    return !fw_engine_is_remote(call->engine);
}

static bool say_as_console(const fw_engine_call *call) {
    return !is_server(call) || say_as(call, FW_NO_ENTITY, false);
}

// No name can close its own quotes, and so pass for further columns.
static void quote_name(const char *name, char quoted[QUOTED_NAME_SIZE]) {
    *quoted++ = '"';
    for (; *name; name++) {
        if (*name == '"' || *name == '\\') {
            *quoted++ = '\\';
        }
        *quoted++ = *name;
    }
    memcpy(quoted, "\"", 2);
}

static void print_row(int user_id, const char *name, const char *state) {
    char id[16] = "-", quoted[QUOTED_NAME_SIZE];
    if (user_id) {
        fw_format(id, sizeof id, "%d", user_id);
    }
    quote_name(name, quoted);
    fw_print("# %6s %-33s %9s %5s %5s %s", id, quoted, "-", "-", "-", state);
}

static void print_peer(const fw_peer *peer, double now, bool with_address) {
    fw_channel_stats stats = fw_channel_stats_of(peer->channel);
    char quoted[QUOTED_NAME_SIZE], address[FW_ADDRESS_TEXT_SIZE] = "";
    quote_name(peer->name, quoted);
    if (with_address) {
        fw_address_print(fw_channel_peer(peer->channel), address);
    }
    int seconds = (int)(now - peer->connected_at);
    const char *state = !peer->feed ? "loading" : with_address ? "active " : "active";
    fw_print("# %6d %-33s %6d:%02d %5.0f %4.0f%% %s%s%s", peer->user_id, quoted, seconds / 60, seconds % 60,
             1000 * stats.round_trip, 100 * stats.loss, state, with_address ? " " : "", address);
}

static bool print_status(const fw_engine_call *call) {
    const fw_server *server = call->engine->server;
    const fw_peers *peers = &call->engine->network.peers;
    bool is_operator = !call->player || !fw_peer_of(server, call->player->shared.entity);
    char address[FW_ADDRESS_TEXT_SIZE];
    fw_print("hostname: %s", fw_convar_text(fw_find_convar(call->engine->console, "hostname")));
    if (peers->port && is_operator) {
        fw_print("address: %s", fw_address_print(&peers->port->address, address));
    }
    fw_print("map: %s", call->engine->map_name);
    fw_print("tick: %" PRId64 " at %g a second", call->world->tick, fw_server_tick_rate(server));
    fw_print("players: %u of %u", server->players.count, call->world->desc.player_slots);
    fw_print("entities: %u", call->world->entity_count);
    fw_print("# %6s %-33s %9s %5s %5s %s", "userid", "name", "connected", "ping", "loss",
             is_operator ? "state   address" : "state");
    for (uint32_t i = 0; i < server->players.count; i++) {
        const fw_server_player *player = server->players.items[i];
        const fw_player_info *info = fw_player_info_of(call->world, player->shared.entity);
        if (info && (info->is_bot || player == server->local_player)) {
            print_row(info->is_bot ? 0 : FW_LOCAL_USER_ID, info->name, info->is_bot ? "bot" : "host");
        }
    }
    for (uint32_t i = 0; i < peers->all.count; i++) {
        print_peer(peers->all.items[i], call->engine->network.clock, is_operator);
    }
    return true;
}

static void kick_peer(fw_peer *peer, const char *raw_reason) {
    char given[FW_REASON_SIZE], reason[FW_REASON_SIZE];
    copy_unquoted(given, sizeof given, raw_reason);
    fw_format(reason, sizeof reason, "kicked%s%s", *given ? ": " : "", given);
    fw_peer_drop(peer, reason);
}

static bool kick_named(const fw_engine_call *call, const char *name, const char *reason) {
    const fw_peers *peers = &call->engine->network.peers;
    for (uint32_t i = 0; i < peers->all.count; i++) {
        if (*name && fw_name_equal(peers->all.items[i]->name, name)) {
            kick_peer(peers->all.items[i], reason);
            return true;
        }
    }
    const fw_server *server = call->engine->server;
    for (uint32_t i = 0; i < server->players.count; i++) {
        const fw_player_info *info = fw_player_info_of(call->world, server->players.items[i]->shared.entity);
        if (info && info->is_bot && fw_name_equal(info->name, name)) {
            fw_remove_bot(call->world, info->entity);
            return true;
        }
    }
    return false;
}

static bool kick(const fw_engine_call *call) {
    if (call->count > 0 && !kick_named(call, call->raw, "") &&
        !kick_named(call, call->arguments[0], fw_after_first_word(call->raw))) {
        fw_warn("kick: no remote player or bot is named \"%.64s\"", call->arguments[0]);
    }
    return call->count > 0;
}

static bool kick_by_id(const fw_engine_call *call) {
    double id;
    if (call->count == 0 || !fw_parse_number(call->arguments[0], &id)) {
        return false;
    }
    const fw_peers *peers = &call->engine->network.peers;
    for (uint32_t i = 0; i < peers->all.count; i++) {
        if (peers->all.items[i]->user_id == id) {
            kick_peer(peers->all.items[i], fw_after_first_word(call->raw));
            return true;
        }
    }
    fw_warn("kickid: no remote player has the user id %s", call->arguments[0]);
    return true;
}

static bool net_stats(const fw_engine_call *call) {
    if (call->count == 0) {
        fw_print_net_stats(call->engine);
    } else if (fw_name_equal(call->arguments[0], "reset")) {
        call->engine->network.tick_times = (fw_tick_times){0};
    } else {
        return false;
    }
    return true;
}

// clang-format off
const fw_engine_command fw_net_commands[] = {
    {"connect", "HOST[:PORT]", "play on a remote server", .run = connect_to},
    {"retry", "", "connect to the last server again", .run = retry},
    {"disconnect", "", "leave the map, and the server or the clients", .run = disconnect},
    {"status", "", "describe the server and its players", print_status, FW_NEEDS_WORLD, FW_CVAR_PLAYER_COMMAND},
    {"say", "TEXT", "say something to all players", say, .flags = FW_CVAR_PLAYER_COMMAND | FW_CVAR_SERVER_CAN_EXECUTE},
    {"say_team", "TEXT", "say it to your team; without one, to all", say_to_team, FW_NEEDS_PLAYER, FW_CVAR_PLAYER_COMMAND},
    {"sv_say", "TEXT", "say it as the console, also on a listen server", .run = say_as_console},
    {"kick", "NAME [REASON]", "drop a player or a bot", kick, .needs = FW_NEEDS_WORLD},
    {"kickid", "USERID [REASON]", "drop the client that has this number in status", kick_by_id, .needs = FW_NEEDS_WORLD},
    {"net_stats", "[reset]", "print the network's counters, or start the tick times afresh", .run = net_stats},
    {0},
};
// clang-format on
