#include "engine/plugins.h"

#include "base/log.h"
#include "console/syntax.h"
#include "engine/internal.h"

#define EACH_PLUGIN(host, engine)                                                                                      \
    for (uint32_t place = 0;                                                                                           \
         place < (engine)->plugins.loaded.count && ((host) = (engine)->plugins.loaded.items[place]); place++)

enum {
    PLUGIN_LIMIT = 64
};

static void tell_map(fw_world *world, void *user) {
    const fw_plugin_host *host;
    EACH_PLUGIN(host, (fw_engine *)user) {
        if (host->plugin->map_loaded) {
            host->plugin->map_loaded(world, host->user);
        }
    }
}

static void tell_event(fw_world *world, const fw_game_event *event, void *user) {
    const fw_plugin_host *host;
    EACH_PLUGIN(host, (fw_engine *)user) {
        if (host->plugin->event) {
            // What it logs is no answer to the client whose command caused the event.
            fw_log_diversion diversion = fw_log_divert((fw_log_diversion){0});
            host->plugin->event(world, event, host->user);
            fw_log_divert(diversion);
        }
    }
}

static const char *judge_client(void *user, const fw_peer *peer) {
    char address[FW_ADDRESS_TEXT_SIZE];
    fw_plugin_client client = fw_plugin_client_of(user, peer, address);
    const fw_plugin_host *host;
    EACH_PLUGIN(host, (fw_engine *)user) {
        const char *refusal = host->plugin->client_connect ? host->plugin->client_connect(&client, host->user) : NULL;
        if (refusal) {
            return refusal;
        }
    }
    return NULL;
}

static bool offer_command(void *user, const fw_peer *peer, const char *command) {
    fw_engine *engine = user;
    if (engine->plugins.loaded.count == 0) {
        return false;
    }
    // Chat may have more words than the limit, and must not get past a plugin for that.
    fw_words words;
    fw_split_words(command, &words);
    // Nor for the letter case of its name, which the server ignores.
    for (char *c = words.storage; words.count > 0 && *c; c++) {
        *c = fw_lower(*c);
    }
    char address[FW_ADDRESS_TEXT_SIZE];
    fw_plugin_client client = fw_plugin_client_of(user, peer, address);
    fw_command_call call = {engine->console, words.count, words.items, fw_after_first_word(command),
                            client.player,   NULL};
    const fw_plugin_host *host;
    EACH_PLUGIN(host, engine) {
        if (call.count > 0 && host->plugin->client_command &&
            host->plugin->client_command(&client, &call, host->user)) {
            return true;
        }
    }
    return false;
}

static void note_departure(void *user, const fw_peer *peer, const char *reason) {
    fw_plugins *plugins = &((fw_engine *)user)->plugins;
    if (plugins->loaded.count > 0) {
        fw_departure departure = {.user_id = peer->user_id};
        fw_copy_text(departure.name, sizeof departure.name, peer->name);
        fw_address_print(fw_channel_peer(peer->channel), departure.address);
        fw_copy_text(departure.reason, sizeof departure.reason, reason);
        fw_array_push(&plugins->departures, FW_MEM_SERVER, departure);
    }
}

void fw_tell_plugins_of_departures(fw_engine *engine) {
    for (uint32_t i = 0; i < engine->plugins.departures.count; i++) {
        fw_departure gone = engine->plugins.departures.items[i];
        const fw_plugin_host *host;
        EACH_PLUGIN(host, engine) {
            if (host->plugin->client_disconnect) {
                host->plugin->client_disconnect(
                    &(fw_plugin_client){gone.user_id, gone.name, gone.address, FW_NO_ENTITY}, gone.reason, host->user);
            }
        }
    }
    engine->plugins.departures.count = 0;
}

void fw_run_plugins(fw_engine *engine) {
    fw_tell_plugins_of_departures(engine);
    const fw_plugin_host *host;
    EACH_PLUGIN(host, engine) {
        if (host->plugin->frame) {
            host->plugin->frame(engine->server->world, host->user);
        }
    }
}

void fw_start_plugins(fw_engine *engine) {
    engine->network.peers.doorman = (fw_doorman){engine, judge_client, offer_command, note_departure};
    fw_add_system(engine, &(fw_system){"plugins", engine, .map_loaded = tell_map, .event = tell_event});
}

static void free_host(fw_plugin_host *host) {
    const fw_string *names = &host->console_names;
    for (size_t at = 0; at < names->count; at += strlen(names->items + at) + 1) {
        fw_console_remove(host->engine->console, names->items + at);
    }
    fw_array_free(&host->console_names);
    fw_close_library(host->library);
    fw_free(host);
}

// Plain letters alone, so that no name leads out of the folder.
static bool read_name(const char *given, char name[FW_CONSOLE_NAME_SIZE], fw_error *error) {
    size_t length = strspn(given, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-");
    if (length == 0 || length >= FW_CONSOLE_NAME_SIZE || (given[length] && strcmp(given + length, ".so") != 0)) {
        return fw_fail(error, "a plugin's name has 1 to %d letters, digits, '_' and '-', and no folder",
                       FW_CONSOLE_NAME_SIZE - 1);
    }
    return fw_format(name, FW_CONSOLE_NAME_SIZE, "%.*s", (int)length, given);
}

// The count, if it is not loaded.
static uint32_t place_of(const fw_plugins *plugins, const char *name) {
    uint32_t place = 0;
    while (place < plugins->loaded.count && !fw_name_equal(plugins->loaded.items[place]->name, name)) {
        place++;
    }
    return place;
}

static bool open_plugin(fw_plugin_host *host, fw_error *error) {
    char path[FW_VFS_PATH_SIZE], os_path[FW_OS_PATH_SIZE];
    fw_format(path, sizeof path, "plugins/%s.so", host->name);
    if (!fw_operator_path(host->engine, path, os_path)) {
        return fw_fail(error, "there is no user folder");
    }
    if (fw_os_path_kind(os_path) != FW_PATH_FILE) {
        return fw_fail(error, "there is no %s", os_path);
    }
    host->library = fw_open_library(os_path, error);
    if (!host->library) {
        return false;
    }
    host->plugin = fw_library_symbol(host->library, "flywheel_plugin");
    if (!host->plugin) {
        return fw_fail(error, "%s is no plugin: it does not define flywheel_plugin", os_path);
    }
    if (host->plugin->version < 1 || host->plugin->version > FW_PLUGIN_VERSION) {
        return fw_fail(error, "%s is for version %u of the interface, and this server has version %d", os_path,
                       host->plugin->version, FW_PLUGIN_VERSION);
    }
    return !host->plugin->load || host->plugin->load(&fw_plugin_functions, host, &host->user) ||
           fw_fail(error, "%s declined to load", os_path);
}

bool fw_load_plugin(fw_engine *engine, const char *name, fw_error *error) {
    fw_plugins *plugins = &engine->plugins;
    fw_plugin_host wanted = {.engine = engine};
    if (!read_name(name, wanted.name, error)) {
        return false;
    }
    // server.cfg runs with every map.
    if (place_of(plugins, wanted.name) < plugins->loaded.count) {
        return true;
    }
    if (plugins->loaded.count == PLUGIN_LIMIT) {
        return fw_fail(error, "%d plugins are loaded, which is the limit", PLUGIN_LIMIT);
    }
    fw_plugin_host *host = FW_NEW(FW_MEM_SERVER, fw_plugin_host);
    *host = wanted;
    if (!open_plugin(host, error)) {
        free_host(host);
        return false;
    }
    fw_array_push(&plugins->loaded, FW_MEM_SERVER, host);
    fw_print("Loaded the plugin %s", host->name);
    return true;
}

static void unload_at(fw_engine *engine, uint32_t place) {
    fw_plugins *plugins = &engine->plugins;
    fw_tell_plugins_of_departures(engine);
    fw_plugin_host *host = plugins->loaded.items[place];
    memmove(plugins->loaded.items + place, plugins->loaded.items + place + 1,
            (--plugins->loaded.count - place) * sizeof(fw_plugin_host *));
    if (host->plugin->unload) {
        host->plugin->unload(host->user);
    }
    fw_print("Unloaded the plugin %s", host->name);
    free_host(host);
}

bool fw_unload_plugin(fw_engine *engine, const char *name) {
    char plain[FW_CONSOLE_NAME_SIZE];
    uint32_t count = engine->plugins.loaded.count;
    uint32_t place = read_name(name, plain, &(fw_error){0}) ? place_of(&engine->plugins, plain) : count;
    if (place < count) {
        unload_at(engine, place);
    }
    return place < count;
}

void fw_stop_plugins(fw_engine *engine) {
    while (engine->plugins.loaded.count > 0) {
        unload_at(engine, engine->plugins.loaded.count - 1);
    }
    fw_array_free(&engine->plugins.loaded);
    fw_array_free(&engine->plugins.departures);
}
