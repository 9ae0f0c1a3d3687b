// Becoming a remote server's client, following its maps, and leaving it.
#include <inttypes.h>

#include "bake/stored_visibility.h"
#include "engine/internal.h"
#include "formats/level_file.h"

// Seconds
static const double worrying_silence = 2;

bool fw_is_connecting(void *user) {
    const fw_engine *engine = user;
    const fw_session *session = engine->network.session;
    return engine->network.connect_pending ||
           (session && (session->wants_map || !fw_client_is_playing(engine->client)));
}

// A port for talking to this machine is not opened to others.
static fw_address local_address_for(const fw_address *server) {
    static const fw_address v6_loopback = {.ip = {[15] = 1}};
    if (fw_address_is_v4(server)) {
        return server->ip[12] == 127 ? fw_address_v4(127, 0, 0, 1, 0) : fw_address_v4(0, 0, 0, 0, 0);
    }
    return memcmp(server->ip, v6_loopback.ip, sizeof server->ip) == 0 ? v6_loopback : (fw_address){0};
}

static void report_failure(fw_network *network, const char *what, const char *cause) {
    fw_format(network->farewell, sizeof network->farewell, "%s %s: %s", what, network->host, cause);
    fw_warn("%s", network->farewell);
}

static bool dial(fw_engine *engine, fw_error *error) {
    fw_network *network = &engine->network;
    fw_session_desc desc = {.client = engine->client,
                            .console = engine->console,
                            .user = engine,
                            .chat = fw_announce,
                            .timeout = fw_convar_float(network->timeout)};
    if (!fw_lookup_result(network->lookup, &desc.server, error)) {
        return false;
    }
    fw_leave_network(engine, "connecting anew", "the host has left");
    engine->load_generation++;
    fw_address local = local_address_for(&desc.server);
    desc.password = fw_convar_text(network->password);
    desc.port = fw_open_port(engine, &local, error);
    network->session = desc.port ? fw_session_open(&desc, network->clock, error) : NULL;
    return network->session != NULL;
}

static fw_level *read_servers_map(fw_engine *engine, const fw_session *session, fw_error *error) {
    fw_level *level = fw_load_baked_level(engine->vfs, session->map, error);
    if (!level) {
        fw_error_set(error, "cannot load the server's map: %s", error->message);
    } else if (level->checksum != session->map_checksum) {
        fw_error_set(error, "%s differs from the server's (checksum %016" PRIx64 ", not %016" PRIx64 ")", level->path,
                     level->checksum, session->map_checksum);
        fw_level_destroy(level);
        return NULL;
    }
    return level;
}

static void load_servers_map(fw_engine *engine, fw_session *session) {
    session->wants_map = false;
    fw_error error;
    fw_level *level = read_servers_map(engine, session, &error);
    if (level) {
        fw_adopt_level(engine, level);
        fw_print("Loaded %s", level->path);
        fw_client_start_map(engine->client, level, engine->collision);
        fw_session_say_ready(session);
    } else {
        fw_session_close(session, error.message);
    }
    fw_session_flush(session, engine->network.clock);
}

void fw_drop_lookup(fw_engine *engine) {
    fw_lookup_free(engine->network.lookup);
    engine->network.lookup = NULL;
}

void fw_follow_connection(fw_engine *engine) {
    fw_network *network = &engine->network;
    fw_session *session = network->session;
    if (session && session->wants_map && !session->has_ended) {
        load_servers_map(engine, session);
    }
    if (session && session->has_ended) {
        report_failure(network, session->was_connected ? "Disconnected from" : "Cannot connect to",
                       session->ending.text);
        fw_leave_network(engine, "", "");
    }
    if (network->connect_pending && !network->lookup) {
        *network->farewell = 0;
        fw_print("Connecting to %s...", network->host);
        network->lookup = fw_lookup_start(network->host, FW_DEFAULT_PORT);
    }
    if (network->connect_pending && fw_lookup_is_done(network->lookup)) {
        network->connect_pending = false;
        fw_error error;
        if (!dial(engine, &error)) {
            report_failure(network, "Cannot connect to", error.message);
            engine->load_generation += engine->load_generation == 0; // A later bad map is then not the first
        }
    }
    if (!network->connect_pending) {
        fw_drop_lookup(engine);
    }
}

bool fw_engine_is_connecting(const fw_engine *engine) {
    return fw_is_connecting((void *)engine);
}

const char *fw_engine_last_address(const fw_engine *engine) {
    return engine->network.host;
}

const char *fw_engine_server_address(const fw_engine *engine) {
    return engine->network.session && !engine->network.connect_pending ? engine->network.host : "";
}

const char *fw_engine_farewell(const fw_engine *engine) {
    return engine->network.farewell;
}

bool fw_engine_notice(const fw_engine *engine, char text[FW_NOTICE_SIZE]) {
    const fw_network *network = &engine->network;
    const fw_session *session = network->session;
    double silence = session && session->channel ? fw_channel_silence(session->channel, network->clock) : 0;
    if (silence > worrying_silence) {
        fw_format(text, FW_NOTICE_SIZE, "Nothing has come from the server for %d s", (int)silence);
    } else if (fw_engine_is_connecting(engine)) {
        fw_format(text, FW_NOTICE_SIZE, "Connecting to %s...", network->host);
    } else {
        fw_copy_text(text, FW_NOTICE_SIZE, engine->level ? "" : network->farewell);
    }
    return *text != 0;
}
