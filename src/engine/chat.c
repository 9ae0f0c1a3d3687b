// What players say, and the news of their coming and going.
#include "base/log.h"
#include "engine/internal.h"

enum {
    SAYING_SIZE = 256,
    SAYING_BURST = 5,
    SAYINGS_A_SECOND = 1,
};

static void show_line(fw_engine *engine, const fw_request *request) {
    fw_network *network = &engine->network;
    fw_chat_line *kept = &network->chat[network->chat_count++ % FW_CHAT_HISTORY];
    kept->time = network->clock;
    fw_copy_line(kept->text, sizeof kept->text, request->payload);
    if (engine->client) {
        fw_record_chat(engine->client, kept->text);
    }
}

static void show_here(fw_engine *engine, const char *line) {
    fw_request request = {"say", .payload = line};
    if (!fw_leave_errand(engine, show_line, &request)) {
        show_line(engine, &request);
    }
    // It belongs in this log even while a client's command runs.
    fw_log_diversion diversion = fw_log_divert((fw_log_diversion){0});
    // On a server the mark keeps a line that starts with a player's name from passing for any other.
    fw_print("%s%s", engine->client ? "" : "[chat] ", line);
    fw_log_divert(diversion);
}

void fw_announce(void *user, const char *line) {
    fw_engine *engine = user;
    show_here(engine, line);
    fw_peers_broadcast(&engine->network.peers, &(fw_session_message){FW_SESSION_CHAT, .text = line});
}

void fw_engine_chat(fw_engine *engine, fw_entity recipient, const char *line) {
    fw_settle_server(engine);
    char clean[FW_SESSION_TEXT_SIZE];
    fw_copy_line(clean, sizeof clean, line);
    fw_peer *peer = fw_peer_of(engine->server, recipient);
    if (fw_entity_is_none(recipient)) {
        fw_announce(engine, clean);
    } else if (peer) {
        fw_send_session_message(peer->channel, &(fw_session_message){FW_SESSION_CHAT, .text = clean});
    } else if (fw_entity_equal(fw_server_local_entity(engine->server), recipient)) {
        show_here(engine, clean);
    }
}

static void tell_team(fw_engine *engine, int team, const char *line) {
    const fw_server *server = engine->server;
    for (uint32_t i = 0; i < server->players.count; i++) {
        if (server->players.items[i]->info.team == team) {
            fw_engine_chat(engine, server->players.items[i]->shared.entity, line);
        }
    }
    if (!engine->client) {
        show_here(engine, line);
    }
}

void fw_say(fw_engine *engine, fw_entity speaker, const char *text, bool to_team) {
    fw_world *world = engine->server->world;
    fw_peer *peer = fw_peer_of(engine->server, speaker);
    if (peer && !fw_quota_take(&peer->chat_quota, engine->network.clock, SAYING_BURST, SAYINGS_A_SECOND)) {
        fw_warn("say: not so fast; nobody heard that");
        return;
    }
    const fw_player_info *info = world ? fw_player_info_of(world, speaker) : NULL;
    char saying[FW_SESSION_TEXT_SIZE - 2 * FW_PLAYER_NAME_SIZE], line[FW_SESSION_TEXT_SIZE];
    fw_copy_line(saying, info ? SAYING_SIZE : sizeof saying, text);
    to_team = to_team && info && info->team != 0;
    fw_format(line, sizeof line, "%s%s: %s", to_team ? "(team) " : "",
              info && (engine->network.peers.port || engine->server->players.count > 1) ? info->name : "Console",
              saying);
    if (to_team) {
        tell_team(engine, info->team, line);
    } else {
        fw_announce(engine, line);
    }
    if (world) {
        // What the game logs on hearing it is no answer to the speaker.
        fw_log_diversion diversion = fw_log_divert((fw_log_diversion){0});
        fw_emit_event(world,
                      &(fw_game_event){.name = "player_say", .entity = speaker, .text = saying, .values = {to_team}});
        fw_log_divert(diversion);
    }
}

const fw_chat_line *fw_engine_chat_line(const fw_engine *engine, uint32_t back, double *age) {
    const fw_network *network = &engine->network;
    if (back >= FW_CHAT_HISTORY || back >= network->chat_count) {
        return NULL;
    }
    const fw_chat_line *line = &network->chat[(network->chat_count - 1 - back) % FW_CHAT_HISTORY];
    *age = network->clock - line->time;
    return line;
}
