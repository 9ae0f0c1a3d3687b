// Who answers a request: the engine, the host or the game.
#include "engine/internal.h"
#include "engine/monitoring.h"
#include "formats/level_file.h"

static const fw_engine_command *const command_tables[] = {
    fw_general_commands, fw_player_commands,     fw_entity_commands,  fw_lua_commands,  fw_net_commands,
    fw_lan_commands,     fw_rcon_commands,       fw_physics_commands, fw_demo_commands, fw_sound_commands,
    fw_profile_commands, fw_monitoring_commands, fw_plugin_commands,  fw_ban_commands,  fw_log_commands};

static const fw_engine_command *find_command(const char *name) {
    for (size_t i = 0; i < FW_COUNT(command_tables); i++) {
        for (const fw_engine_command *command = command_tables[i]; command->name; command++) {
            if (fw_name_equal(command->name, name)) {
                return command;
            }
        }
    }
    return NULL;
}

static void list_maps(void *engine, fw_visit_text *visit, void *user) {
    fw_list_levels(((fw_engine *)engine)->vfs, visit, user);
}

typedef struct config_listing {
    fw_visit_text *visit;
    void *user;
} config_listing;

static void visit_config(const char *path, void *user) {
    const config_listing *listing = user;
    listing->visit(path + strlen("cfg/"), listing->user);
}

static void list_configs(void *engine, fw_visit_text *visit, void *user) {
    fw_vfs_list(((fw_engine *)engine)->vfs, "cfg", ".cfg", visit_config, &(config_listing){visit, user});
}

void fw_add_engine_commands(fw_engine *engine) {
    fw_console *console = engine->console;
    for (size_t i = 0; i < FW_COUNT(command_tables); i++) {
        for (const fw_engine_command *command = command_tables[i]; command->name; command++) {
            char help[256];
            fw_format(help, sizeof help, "%s%s%s: %s", command->name, *command->usage ? " " : "", command->usage,
                      command->help);
            uint32_t flags = command->flags | (command->needs ? FW_CVAR_NEEDS_MAP : 0);
            fw_add_command(console, &(fw_command_desc){command->name, help, .flags = flags});
        }
    }
    fw_console_set_completer(console, "map", list_maps, engine);
    fw_console_set_completer(console, "changelevel", list_maps, engine);
    fw_console_set_completer(console, "exec", list_configs, engine);
    fw_add_entity_completers(engine);
    fw_add_demo_settings(engine);
    fw_add_profile_convar(engine);
    engine->pause_on_menu = fw_add_convar(
        console,
        &(fw_convar_desc){
            "sv_pause_on_menu", "1",
            "Pause a game of one player while the console or the menu is open, or the window is in the background",
            FW_CVAR_ARCHIVE | FW_CVAR_INTEGER, .max = 1});
    engine->map_commands = fw_add_convar(
        console,
        &(fw_convar_desc){"sv_allow_map_commands", "",
                          .help = "Commands and convars, apart by spaces, that maps may run besides echo and say"});
}

bool fw_call_floats(const fw_engine_call *call, int first, float *values, int count) {
    bool read = call->count >= first + count;
    for (int i = 0; read && i < count; i++) {
        read = fw_parse_floats(call->arguments[first + i], &values[i], 1);
    }
    return read;
}

bool fw_forward_command(void *user, const char *name, const char *command) {
    fw_session *session = ((fw_engine *)user)->network.session;
    const fw_engine_command *own = session ? find_command(name) : NULL;
    if (!session || (own && own->needs & FW_ONLY_READS_PLAYER)) {
        return false;
    }
    fw_session_send_command(session, command);
    return true;
}

// The console has sent those that were typed, so this is for fw_engine_request().
static bool forward_request(fw_engine *engine, const fw_engine_command *command, const fw_request *request) {
    char text[FW_CONSOLE_COMMAND_SIZE];
    fw_format(text, sizeof text, "%s %s", command->name, request->payload);
    return command->flags & FW_CVAR_PLAYER_COMMAND && fw_forward_command(engine, command->name, text);
}

static void run_command(fw_engine *engine, const fw_engine_command *command, const fw_request *request) {
    bool is_remote = fw_engine_is_remote(engine), is_demo = engine->demos.current.playback != NULL;
    if (is_remote && forward_request(engine, command, request)) {
        return;
    }
    fw_world *world = engine->server->world;
    fw_server_player *player = world ? fw_server_player_of(world, request->player) : NULL;
    const fw_player *shown = is_remote || is_demo ? fw_client_player(engine->client) : player ? &player->shared : NULL;
    if (command->needs && !world && !(shown && command->needs & FW_ONLY_READS_PLAYER)) {
        fw_warn("%s: %s", command->name,
                is_demo                      ? "a demo is playing"
                : is_remote && engine->level ? "only the server can do that"
                                             : "no map is loaded");
        return;
    }
    if ((command->needs & FW_NEEDS_PLAYER) && !shown) {
        fw_warn("%s: there is no local player", command->name);
        return;
    }
    if (player) {
        fw_follow_entity(world, player);
    }
    fw_words words;
    bool split = fw_split_words(request->payload, &words);
    if (!command->run(
            &(fw_engine_call){engine, world, player, shown, request->payload, split ? words.count : 0, words.items})) {
        fw_warn("usage: %s %s", command->name, command->usage);
    }
    engine->world_was_edited |= command->needs && (command->flags & FW_CVAR_CHEAT);
}

void fw_hand_requests_to_host(fw_engine *engine) {
    for (uint32_t i = 0; i < engine->host_requests.count; i++) {
        fw_held_request held = engine->host_requests.items[i];
        fw_request request = {.kind = held.kind, .payload = held.payload};
        if (engine->has_host) {
            engine->host.answer_request(engine->host.user, &request);
        } else {
            engine->owner.answer_request(engine->owner.user, &request);
        }
        fw_free(held.kind);
        fw_free(held.payload);
    }
    engine->host_requests.count = 0;
}

static bool offer_to_game(fw_engine *engine, bool (*hook)(fw_engine *, const fw_request *), const char *name,
                          const fw_request *request) {
    if (!hook || !fw_enter_hook(engine, true, name)) {
        return false;
    }
    bool taken = hook(engine, request);
    fw_leave_hook(engine);
    return taken;
}

static void answer_later(fw_engine *engine, const fw_request *request) {
    fw_answer_console_request(engine, request);
}

bool fw_answer_console_request(void *user, const fw_request *request) {
    fw_engine *engine = user;
    const fw_engine_command *command = find_command(request->kind);
    bool is_for_host =
        !command && engine->owner.takes_request && engine->owner.takes_request(engine->owner.user, request->kind);
    // Only the commands about the world and its players may run on the server's thread.
    bool needs_main_thread = is_for_host || (command && !command->needs && !(command->flags & FW_CVAR_PLAYER_COMMAND));
    if (needs_main_thread && fw_leave_errand(engine, answer_later, request)) {
        return true;
    }
    if (command) {
        run_command(engine, command, request);
        return true;
    }
    if (is_for_host) {
        fw_array_push(
            &engine->host_requests, FW_MEM_CONSOLE,
            (fw_held_request){fw_strdup(FW_MEM_CONSOLE, request->kind), fw_strdup(FW_MEM_CONSOLE, request->payload)});
        if (!engine->has_host) {
            fw_hand_requests_to_host(engine);
        }
        return true;
    }
    return offer_to_game(engine, engine->game->console_request, "console_request", request);
}

bool fw_engine_request(fw_engine *engine, const char *kind, const char *payload) {
    fw_settle_server(engine);
    return fw_answer_console_request(
        engine, &(fw_request){kind, payload ? payload : "", .player = fw_server_local_entity(engine->server)});
}

// A map is not trusted with the engine's commands; only these kinds are open to it.
void fw_answer_entity_request(void *user, const fw_request *request) {
    fw_engine *engine = user;
    if (fw_name_equal(request->kind, "changelevel")) {
        fw_engine_request_map(engine, request->payload);
    } else if (fw_name_equal(request->kind, "server_command") || fw_name_equal(request->kind, "client_command")) {
        fw_run_map_command(engine, request);
    } else if (!fw_answer_script_request(engine, request) && !fw_answer_physics_request(engine, request) &&
               !offer_to_game(engine, engine->game->entity_request, "entity_request", request) &&
               fw_first_warning(engine->server->world, request->kind, "request")) {
        char label[FW_LABEL_SIZE];
        fw_warn("nobody took the request '%s' from %s", request->kind,
                fw_entity_label(engine->server->world, request->caller, label));
    }
}
