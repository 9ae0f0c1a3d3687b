// Creation and shutdown, in mirrored order.
#include "base/log.h"
#include "base/profile.h"
#include "engine/internal.h"
#include "engine/monitoring.h"
#include "engine/remote.h"

bool fw_enter_hook(fw_engine *engine, bool exists, const char *name) {
    if (exists && engine->running_hook) {
        fw_log(FW_LOG_ERROR, "the game's '%s' hook is skipped: its '%s' hook is still running", name,
               engine->running_hook);
        return false;
    }
    engine->running_hook = exists ? name : engine->running_hook;
    return exists;
}

void fw_leave_hook(fw_engine *engine) {
    engine->running_hook = NULL;
}

void fw_call_hook(fw_engine *engine, void (*hook)(fw_engine *engine), const char *name) {
    if (fw_enter_hook(engine, hook != NULL, name) && hook) {
        hook(engine);
        fw_leave_hook(engine);
    }
}

static bool mount_files(fw_vfs *vfs, const fw_engine_desc *desc, fw_error *error) {
    char builtin[FW_OS_PATH_SIZE];
    if (!fw_find_builtin_content(builtin)) {
        fw_warn("the built-in content is missing: it belongs in share/flywheel, beside the program's folder");
    } else if (!fw_vfs_mount_folder(vfs, builtin, error)) {
        return false;
    }
    for (int i = 0; i < desc->content_count; i++) {
        if (!fw_vfs_mount_folder(vfs, desc->content[i], error)) {
            return false;
        }
    }
    for (int i = 0; i < desc->vault_count; i++) {
        if (!fw_vfs_mount_archive(vfs, desc->vaults[i], error)) {
            return false;
        }
    }
    return !desc->user_folder || fw_vfs_mount_user_folder(vfs, desc->user_folder, error);
}

static bool read_config(void *engine, const char *path, fw_bytes *text, fw_error *error) {
    // UTF-16 takes two bytes for most characters.
    return fw_vfs_read_text(((fw_engine *)engine)->vfs, path, 2 * (size_t)FW_CONSOLE_BUFFER_LIMIT, text, error);
}

// A link that leads out of the user folder counts, or a server.cfg with its passwords would be passed over in silence.
static bool config_exists(void *engine, const char *path) {
    char os_path[FW_OS_PATH_SIZE];
    return fw_vfs_exists(((fw_engine *)engine)->vfs, path) ||
           (fw_operator_path(engine, path, os_path) && fw_os_path_kind(os_path) == FW_PATH_FILE);
}

bool fw_engine_can_read_config(fw_engine *engine, const char *path, fw_error *error) {
    fw_bytes text = {0};
    bool can_read =
        !config_exists(engine, path) || fw_vfs_read_text(engine->vfs, path, FW_CONSOLE_BUFFER_LIMIT, &text, error);
    fw_free(text.data);
    return can_read;
}

static bool map_is_pending(void *engine) {
    return fw_engine_map_is_pending(engine);
}

static fw_entity local_player(void *engine) {
    const fw_server *server = ((fw_engine *)engine)->server;
    return server ? fw_server_local_entity(server) : FW_NO_ENTITY;
}

static void create_console(fw_engine *engine, fw_role role) {
    engine->console = fw_console_create(&(fw_console_desc){
        .user = engine,
        .read_config = read_config,
        .config_exists = config_exists,
        .answer = fw_answer_console_request,
        .map_is_pending = map_is_pending,
        .local_player = local_player,
        .is_connecting = fw_is_connecting,
        .forward = fw_forward_command,
        .convar_changed = fw_tell_convar_change,
        .end_split = fw_settle_server,
        .note_command = fw_stir,
        .excuses_unknown = fw_excuses_unknown_command,
    });
    fw_add_engine_commands(engine);
    fw_add_thread_convar(engine);
    fw_create_scripts(engine);
    engine->registry = fw_registry_create();
    bool listens = role == FW_ROLE_LISTEN;
    engine->server =
        fw_server_create(&(fw_server_desc){engine->console, engine->game, engine->registry, &engine->systems,
                                           listens ? &engine->link : NULL, .models = engine->models});
    if (listens) {
        engine->client = fw_client_create(&(fw_client_desc){engine->console, &engine->game->client,
                                                            &engine->game->player, engine->registry, &engine->link,
                                                            &engine->stages, .models = engine->models});
    }
    fw_start_network(engine);
    fw_start_remote(engine);
    fw_start_monitoring(engine);
    fw_add_operation_convars(engine);
    if (engine->owner.add_commands) {
        engine->owner.add_commands(engine->owner.user, engine->console);
    }
}

static bool register_classes(fw_engine *engine) {
    fw_register_engine_classes(&engine->game->player, engine->registry);
    fw_register_stock_classes(engine->registry);
    const fw_entity_class *player = fw_find_class(engine->registry, "player");
    if (engine->game->classes && fw_enter_hook(engine, true, "classes")) {
        engine->game->classes(engine->registry);
        fw_leave_hook(engine);
    }
    const fw_entity_class *games_player = fw_find_class(engine->registry, "player");
    if (player && games_player != player) {
        fw_log(FW_LOG_ERROR, "the class 'player' is the engine's: add fields to it through the game's `player` member");
    }
    return !engine->registry->failed && games_player == player;
}

static void run_text(fw_engine *engine, const char *text) {
    if (text && fw_console_queue(engine->console, text)) {
        fw_console_run_due(engine->console);
    }
}

static bool start(fw_engine *engine, const fw_engine_desc *desc) {
    fw_error error;
    engine->vfs = fw_vfs_create();
    engine->models = fw_model_cache_create(engine->vfs);
    if (!mount_files(engine->vfs, desc, &error)) {
        fw_log(FW_LOG_ERROR, "%s", error.message);
        return false;
    }
    create_console(engine, desc->role);
    if (!register_classes(engine) || !fw_start_modules(engine)) {
        return false;
    }
    if (engine->owner.start_map) {
        fw_engine_request_map(engine, engine->owner.start_map);
    }
    engine->was_set_up = true;
    fw_call_hook(engine, engine->game->setup, "setup");
    fw_start_plugins(engine);
    run_text(engine, engine->owner.settings);
    if (engine->owner.settings_have_run) {
        engine->owner.settings_have_run(engine->owner.user);
    }
    run_text(engine, "execifexists config.cfg");
    run_text(engine, "execifexists autoexec.cfg");
    run_text(engine, desc->commands);
    return true;
}

fw_engine *fw_engine_create_owned(const fw_engine_desc *desc, const fw_engine_owner *owner) {
    static const fw_game empty_game;
    fw_engine *engine = FW_NEW(FW_MEM_GENERAL, fw_engine);
    engine->game = desc->game ? desc->game : &empty_game;
    if (owner) {
        engine->owner = *owner;
        engine->has_owner = true;
    }
    fw_start_operation(engine, desc->user_folder);
    engine->in_frame = true;
    bool started = start(engine, desc);
    engine->in_frame = false;
    if (!started) {
        fw_engine_destroy(engine);
        return NULL;
    }
    return engine;
}

fw_engine *fw_engine_create(const fw_engine_desc *desc) {
    return fw_engine_create_owned(desc, NULL);
}

void fw_engine_destroy(fw_engine *engine) {
    if (!engine) {
        return;
    }
    engine->in_frame = true;
    if (engine->was_set_up) {
        fw_call_hook(engine, engine->game->shutdown, "shutdown");
        fw_leave_network(engine, "quit", "the server has shut down");
        fw_stop_plugins(engine);
    }
    fw_stop_server_thread(engine);
    fw_drop_requested_demo(engine);
    fw_stop_modules(engine);
    fw_engine_set_host_hooks(engine, NULL);
    if (engine->client) {
        fw_client_destroy(engine->client);
    }
    if (engine->console) {
        fw_scripts_destroy(engine->scripts);
        fw_server_destroy(engine->server);
        fw_console_destroy(engine->console);
    }
    fw_stop_monitoring(engine);
    fw_registry_destroy(engine->registry);
    fw_model_cache_destroy(engine->models);
    fw_vfs_destroy(engine->vfs);
    fw_profile_destroy(engine->stages.profile);
    fw_drop_lookup(engine);
    fw_stop_remote(engine);
    fw_menu_rows_free(&engine->menu_rows);
    fw_array_free(&engine->systems);
    fw_array_free(&engine->host_requests);
    fw_stop_operation(engine);
    fw_free(engine);
    fw_log_drain();
}

void fw_add_system(fw_engine *engine, const fw_system *system) {
    if (engine->load_generation > 0) {
        fw_log(FW_LOG_ERROR, "the system '%s' comes too late: add it in the game's `setup`",
               system->name ? system->name : "");
        return;
    }
    fw_array_push(&engine->systems, FW_MEM_GENERAL, *system);
}

void fw_engine_set_host_hooks(fw_engine *engine, const fw_host_hooks *hooks) {
    // What a departing host has not answered goes to the owner, so that a last `bind` is not lost.
    engine->host = hooks ? *hooks : (fw_host_hooks){0};
    engine->has_host = hooks != NULL;
    if (!hooks) {
        fw_hand_requests_to_host(engine);
    }
    if (engine->client) {
        engine->client->hearing.is_on = hooks && hooks->sound;
        engine->client->effects.is_on = hooks != NULL;
    }
}

const fw_game *fw_engine_game(const fw_engine *engine) {
    // Beside the ticks, the hook that runs is the other thread's.
    return !fw_console_is_front(engine->console) && engine->running_hook ? NULL : engine->game;
}

void *fw_engine_user(const fw_engine *engine) {
    return engine->game->user;
}

fw_client *fw_engine_client(fw_engine *engine) {
    return engine->client;
}

fw_console *fw_engine_console(fw_engine *engine) {
    return engine->console;
}

fw_world *fw_engine_world(fw_engine *engine) {
    fw_settle_server(engine);
    return engine->server->world;
}

fw_vfs *fw_engine_vfs(fw_engine *engine) {
    return engine->vfs;
}

fw_jobs *fw_engine_jobs(fw_engine *engine) {
    return engine->jobs;
}

bool fw_engine_wants_quit(const fw_engine *engine) {
    return engine->wants_quit;
}

bool fw_engine_player_readout(const fw_engine *engine, fw_player_readout *readout) {
    const fw_player *player = engine->client ? fw_client_player(engine->client) : NULL;
    if (player) {
        *readout = (fw_player_readout){player->move.origin, player->move.velocity, engine->client->controls.view_angles,
                                       fw_client_health(engine->client)};
    }
    return player != NULL;
}

bool fw_engine_offer_key(fw_engine *engine, const char *key, bool down) {
    return engine->client && engine->game->client.key && engine->game->client.key(engine->client, key, down);
}
