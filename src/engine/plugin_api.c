// What a plugin can call.
#include "engine/internal.h"
#include "flywheel/files.h"

static void keep_name(fw_plugin_host *host, const char *name) {
    fw_string_append(&host->console_names, name, strlen(name) + 1);
}

static fw_convar *add_convar(fw_plugin_host *host, const fw_convar_desc *desc) {
    fw_convar *convar = fw_add_convar(host->engine->console, desc);
    if (convar) {
        keep_name(host, desc->name);
    }
    return convar;
}

static bool add_command(fw_plugin_host *host, const fw_command_desc *desc) {
    bool is_added = fw_add_command(host->engine->console, desc);
    if (is_added) {
        keep_name(host, desc->name);
    }
    return is_added;
}

static fw_engine *engine_of(fw_plugin_host *host) {
    return host->engine;
}

// While its player first spawns, a peer has yet to be given its feed.
static fw_entity player_of_peer(const fw_server *server, const fw_peer *peer) {
    for (uint32_t i = 0; !peer->feed && peer->is_ready && i < server->players.count; i++) {
        if (fw_peer_of(server, server->players.items[i]->shared.entity) == peer) {
            return server->players.items[i]->shared.entity;
        }
    }
    return peer->feed ? fw_feed_player(peer->feed) : FW_NO_ENTITY;
}

fw_plugin_client fw_plugin_client_of(const fw_engine *engine, const fw_peer *peer, char address[FW_ADDRESS_TEXT_SIZE]) {
    return (fw_plugin_client){peer->user_id, peer->name, fw_address_print(fw_channel_peer(peer->channel), address),
                              player_of_peer(engine->server, peer)};
}

static void visit_clients(fw_plugin_host *host, void (*visit)(const fw_plugin_client *client, void *user), void *user) {
    const fw_peers *peers = &host->engine->network.peers;
    for (uint32_t i = 0; i < peers->all.count; i++) {
        if (peers->all.items[i]->is_admitted) {
            char address[FW_ADDRESS_TEXT_SIZE];
            fw_plugin_client client = fw_plugin_client_of(host->engine, peers->all.items[i], address);
            visit(&client, user);
        }
    }
}

static bool kick(fw_plugin_host *host, int user_id, const char *reason) {
    const fw_peers *peers = &host->engine->network.peers;
    for (uint32_t i = 0; i < peers->all.count; i++) {
        if (peers->all.items[i]->user_id == user_id) {
            char line[FW_REASON_SIZE];
            fw_copy_line(line, sizeof line, reason && *reason ? reason : "kicked");
            fw_peer_drop(peers->all.items[i], line);
            return true;
        }
    }
    return false;
}

const fw_plugin_api fw_plugin_functions = {
    .version = FW_PLUGIN_VERSION,
    .add_convar = add_convar,
    .add_command = add_command,
    .engine = engine_of,
    .visit_clients = visit_clients,
    .kick = kick,
    .log = fw_log,
    .engine_console = fw_engine_console,
    .engine_world = fw_engine_world,
    .engine_chat = fw_engine_chat,
    .engine_request_map = fw_engine_request_map,
    .current_map = fw_current_map,
    .map_exists = fw_map_exists,
    .read_text_file = fw_read_text_file,
    .free_text = fw_free_text,
    .write_text_file = fw_write_text_file,
    .console_queue = fw_console_queue,
    .find_convar = fw_find_convar,
    .convar_float = fw_convar_float,
    .convar_text = fw_convar_text,
    .convar_set = fw_convar_set,
    .tick = fw_tick,
    .tick_interval = fw_tick_interval,
    .next_player = fw_next_player,
    .player_of = fw_player_of,
    .player_info_of = fw_player_info_of,
    .userinfo = fw_userinfo,
    .find_all = fw_find_all,
    .common_of = fw_common_of,
    .get_field = fw_get_field,
    .set_field = fw_set_field,
    .spawn = fw_spawn,
    .remove = fw_remove,
    .fire_at = fw_fire_at,
    .teleport = fw_teleport,
    .trace_sweep = fw_trace_sweep,
    .deal_damage = fw_deal_damage,
    .emit_event = fw_emit_event,
};
