// Logs every call that it gets. It states version 1 for ever, as a plugin that was built then would.
#include <flywheel/plugin.h>
#include <string.h>

#ifndef VERSION
#define VERSION 1
#endif

#define SAY(user, ...) ((const fw_plugin_api *)(user))->log(FW_LOG_INFO, __VA_ARGS__)

static fw_plugin_host *own_host;

static void greet(const fw_command_call *call) {
    SAY(call->user, "hello from %s", call->words[0]);
}

static bool load(const fw_plugin_api *api, fw_plugin_host *host, void **user) {
    *user = (void *)api;
    own_host = host;
    api->add_command(host, &(fw_command_desc){"witness_greet", .run = greet, .user = *user});
    api->add_convar(host, &(fw_convar_desc){"witness_level", "7", .flags = FW_CVAR_NOTIFY});
    return strcmp(api->convar_text(api->find_convar(api->engine_console(api->engine(host)), "hostname")), "decline") !=
           0;
}

static void unload(void *user) {
    SAY(user, "witness unload");
}

static void map_loaded(fw_world *world, void *user) {
    (void)world;
    SAY(user, "witness map");
}

static void frame(fw_world *world, void *user) {
    if (((const fw_plugin_api *)user)->tick(world) % 64 == 0) {
        SAY(user, "witness second");
    }
}

static const char *client_connect(const fw_plugin_client *client, void *user) {
    SAY(user, "witness connect %s from %s", client->name, client->address);
    return strcmp(client->name, "Pest") == 0 ? "not\nwelcome" : NULL;
}

static void client_disconnect(const fw_plugin_client *client, const char *reason, void *user) {
    SAY(user, "witness disconnect %s (%s)", client->name, reason);
}

static bool client_command(const fw_plugin_client *client, const fw_command_call *call, void *user) {
    SAY(user, "witness command %s from %s", call->words[0], client->name);
    if (strcmp(call->words[0], "witness_emit") == 0) {
        const fw_plugin_api *api = user;
        api->emit_event(api->engine_world(api->engine(own_host)), &(fw_game_event){.name = "emitted"});
    }
    return strcmp(call->words[0], "say") == 0 && strstr(call->raw, "rude");
}

static void name_spawned(const fw_plugin_client *client, void *user) {
    if (!fw_entity_is_none(client->player)) {
        SAY(user, "witness spawn of client %d", client->user_id);
    }
}

static void event(fw_world *world, const fw_game_event *heard, void *user) {
    (void)world;
    SAY(user, "witness event %s", heard->name);
    if (strcmp(heard->name, "player_spawn") == 0) {
        ((const fw_plugin_api *)user)->visit_clients(own_host, name_spawned, user);
    }
}

const fw_plugin flywheel_plugin = {VERSION,           "Logs",         load, unload, map_loaded, frame, client_connect,
                                   client_disconnect, client_command, event};
