// What a server tells those who query it.
#include "engine/internal.h"
#include "engine/remote.h"
#include "net/responder.h"

typedef struct fw_queries {
    fw_convar *are_allowed, *tags, *host_rate, *window, *total_rate;
    fw_responder *responder; // NULL until the first query
} fw_queries;

const char *fw_engine_game_name(const fw_engine *engine) {
    return engine->owner.game_name ? engine->owner.game_name : "Flywheel";
}

static void describe_info(const fw_engine *engine, fw_query_reply *reply) {
    const fw_server *server = engine->server;
    const fw_peers *peers = &engine->network.peers;
    fw_server_info info = {
        .folder = FW_QUERY_FOLDER,
        .version = FW_VERSION,
        .players = (int)peers->all.count + (server->local_player != NULL),
        .max_players = (int)server->world->desc.player_slots,
        .is_dedicated = !engine->client,
        .has_password = *fw_convar_text(peers->password) != 0,
        .port = peers->port->address.port,
        .id = fw_responder_id(engine->queries->responder),
    };
    for (uint32_t i = 0; i < server->players.count; i++) {
        info.bots += server->players.items[i]->info.is_bot;
    }
    info.players += info.bots;
    fw_copy_line(info.name, sizeof info.name, fw_convar_text(fw_find_convar(engine->console, "hostname")));
    fw_copy_line(info.map, sizeof info.map, engine->map_name);
    fw_copy_line(info.game, sizeof info.game, fw_engine_game_name(engine));
    fw_copy_line(info.tags, sizeof info.tags, fw_convar_text(engine->queries->tags));
    fw_put_server_info(reply, &info);
}

static void put_unconnected_player(const fw_world *world, const fw_server_player *player, fw_query_reply *reply) {
    fw_put_query_player(reply, player->info.name, player->info.score,
                        (float)((double)(world->tick - player->joined_tick) / world->desc.tick_rate));
}

// People come first, as the list may be cut.
static void describe_players(const fw_engine *engine, fw_query_reply *reply) {
    const fw_server *server = engine->server;
    const fw_peers *peers = &engine->network.peers;
    if (server->local_player) {
        put_unconnected_player(server->world, server->local_player, reply);
    }
    for (uint32_t i = 0; i < peers->all.count; i++) {
        const fw_peer *peer = peers->all.items[i];
        int score = peer->feed && peer->feed->player ? peer->feed->player->info.score : 0;
        fw_put_query_player(reply, peer->name, score, (float)(peers->now - peer->connected_at));
    }
    for (uint32_t i = 0; i < server->players.count; i++) {
        if (server->players.items[i]->info.is_bot) {
            put_unconnected_player(server->world, server->players.items[i], reply);
        }
    }
}

static void describe_rule(fw_convar *convar, void *reply) {
    if (!(fw_convar_flags(convar) & FW_CVAR_PROTECTED)) {
        fw_put_query_rule(reply, fw_convar_name(convar), fw_convar_text(convar));
    }
}

static void describe(void *user, fw_query_kind kind, fw_query_reply *reply) {
    const fw_engine *engine = user;
    if (kind == FW_QUERY_INFO) {
        describe_info(engine, reply);
    } else if (kind == FW_QUERY_PLAYERS) {
        describe_players(engine, reply);
    } else {
        fw_console_visit_convars(engine->console, FW_CVAR_NOTIFY, describe_rule, reply);
    }
}

static void answer(void *user, double now, const fw_datagram *request, fw_outbox *outbox) {
    fw_queries *queries = ((fw_engine *)user)->queries;
    if (!fw_convar_bool(queries->are_allowed)) {
        return;
    }
    if (!queries->responder) {
        queries->responder = fw_responder_new(describe, user);
    }
    fw_query_limits limits = {fw_convar_float(queries->host_rate), fw_convar_float(queries->window),
                              fw_convar_float(queries->total_rate)};
    fw_responder_answer(queries->responder, &limits, now, request, outbox);
}

void fw_start_queries(fw_engine *engine) {
    fw_console *console = engine->console;
    fw_queries *queries = engine->queries = FW_NEW(FW_MEM_NET, fw_queries);
    queries->are_allowed = fw_add_convar(
        console, &(fw_convar_desc){"sv_allow_queries", "1", "Answer server browsers, the LAN list and query tools",
                                   FW_CVAR_INTEGER, .max = 1});
    queries->tags =
        fw_add_convar(console, &(fw_convar_desc){"sv_tags", "", "Words for server browsers, apart by commas",
                                                 .flags = FW_CVAR_NOTIFY});
    queries->host_rate = fw_add_convar(
        console, &(fw_convar_desc){"sv_max_queries_sec", "3",
                                   "Queries a second that one address gets answered; 0 is no limit", .max = 1e6});
    queries->window = fw_add_convar(console, &(fw_convar_desc){"sv_max_queries_window", "30",
                                                               "Seconds over which sv_max_queries_sec is averaged",
                                                               .min = 1, .max = 3600});
    queries->total_rate = fw_add_convar(
        console, &(fw_convar_desc){"sv_max_queries_sec_global", "500",
                                   "Datagrams a second in answer to all queries; 0 is no limit", .max = 1e6});
    engine->network.peers.query_taker = (fw_query_taker){engine, answer};
}

void fw_stop_queries(fw_engine *engine) {
    if (engine->queries) {
        fw_responder_free(engine->queries->responder);
    }
    fw_free(engine->queries);
}
