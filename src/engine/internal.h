// What the engine's own files share.
#pragma once

#include "client/client.h"
#include "engine/demos.h"
#include "engine/engine.h"
#include "engine/menu_rows.h"
#include "engine/network.h"
#include "engine/plugins.h"
#include "engine/threads.h"
#include "script/script.h"
#include "server/server.h"

typedef struct fw_running_module {
    fw_module desc;
    fw_module_thread *thread;
} fw_running_module;

typedef struct fw_held_request {
    char *kind, *payload;
} fw_held_request;

typedef struct fw_reload {
    uint32_t era; // Of the running map's files
    double next_search;
    char complaint[FW_NOTICE_SIZE];
} fw_reload;

struct fw_engine {
    const fw_game *game;
    fw_engine_owner owner;
    bool has_owner, has_host;
    fw_host_hooks host;

    fw_vfs *vfs;
    fw_console *console;
    fw_registry *registry;
    fw_jobs *jobs;
    fw_server *server;
    fw_scripts *scripts;
    fw_client *client; // NULL on a dedicated server
    fw_local_link link;
    fw_network network;
    fw_server_thread thread;
    fw_demos demos;
    fw_plugins plugins;
    struct fw_operation *operation;
    struct fw_queries *queries;
    struct fw_lan *lan;
    struct fw_rcon *rcon;
    struct fw_rcon_visit *rcon_visit;
    struct fw_monitoring *monitoring;
    fw_systems systems;
    fw_menu_rows menu_rows;
    FW_ARRAY(fw_running_module) modules;
    uint32_t modules_started;
    bool was_set_up;
    const char *running_hook; // The game's top-level hook that is under way
    fw_stage_tracer stages;
    fw_convar *pause_on_menu, *map_commands, *profiling;

    char pending_map[FW_VFS_PATH_SIZE], map_name[FW_VFS_PATH_SIZE];
    bool unload_pending;
    bool runs_server_config;
    fw_level *level;
    fw_collision *collision;
    fw_model_cache *models;
    uint32_t load_generation;
    bool first_map_failed;
    fw_reload reload;

    double sounded_at;
    double due_ticks; // The accumulator
    bool in_frame, paused, hibernating, wants_quit;
    bool input_was_taken;  // By the console, the menu or another window, in the last frame
    bool world_was_edited; // By a command, since the last snapshot
    FW_ARRAY(fw_held_request) host_requests;
};

// engine.c: brackets a call of one of the game's top-level hooks. False if it is missing or must be skipped.
bool fw_enter_hook(fw_engine *engine, bool exists, const char *name);
void fw_leave_hook(fw_engine *engine);
void fw_call_hook(fw_engine *engine, void (*hook)(fw_engine *engine), const char *name);

// modules.c
bool fw_start_modules(fw_engine *engine);
void fw_stop_modules(fw_engine *engine);

// maps.c
void fw_load_pending_map(fw_engine *engine);
void fw_unload_map(fw_engine *engine);
// Serves a level that has been read, instead of the running one.
void fw_start_map(fw_engine *engine, fw_level *level);
// Takes over a level in place of the last one, with no server or client started on it yet.
void fw_adopt_level(fw_engine *engine, fw_level *level);
// Shows the client the world as it is, outside the tick: after a load, and after a command while no tick runs.
void fw_refresh_client(fw_engine *engine);

// frame.c: the server's share of `net.poll`, and its stages from `server.think` to `server.post_send`.
void fw_poll_peers(fw_engine *engine);
void fw_run_server_stages(fw_engine *engine, bool is_last_tick);

// operation.c
void fw_start_operation(fw_engine *engine, const char *user_folder);
// A file in the user folder which, unlike content, may be a link to anywhere. False if there is no user folder,
// or the path itself leaves it.
bool fw_operator_path(fw_engine *engine, const char *path, char os_path[FW_OS_PATH_SIZE]);
void fw_stop_operation(fw_engine *engine);
// Once a frame, after the console and any change of map.
void fw_operate(fw_engine *engine);
void fw_add_operation_convars(fw_engine *engine);
bool fw_excuses_unknown_command(void *user, const char *config);

// hibernation.c
// Keeps an empty server ticking for a while, so that a command or, with NULL, a changed convar can take effect.
void fw_stir(void *user, const char *command);
void fw_note_port(fw_engine *engine, int descriptor);

// reload.c
void fw_reload_changed_files(fw_engine *engine);

// tick.c
void fw_run_tick(fw_engine *engine);

// requests.c
enum {
    FW_NEEDS_WORLD = 1 << 0,
    FW_NEEDS_PLAYER = 1 << 1,
    FW_ONLY_READS_PLAYER = 1 << 2, // So a remote client answers it from its own prediction
};

typedef struct fw_engine_call {
    fw_engine *engine;
    fw_world *world;
    fw_server_player *player; // Who issued it, if anyone
    const fw_player *shown;   // The same, or on a remote client the predicted player
    const char *raw;
    int count; // Of arguments
    const char *const *arguments;
} fw_engine_call;

// One of the engine's commands. The console knows only its name, and posts it as a request.
typedef struct fw_engine_command {
    const char *name;
    const char *usage; // Its arguments
    const char *help;
    bool (*run)(const fw_engine_call *call); // False prints the usage
    uint32_t needs;
    uint32_t flags; // FW_CVAR_*
} fw_engine_command;

// Each ends with a row of zeros.
extern const fw_engine_command fw_general_commands[], fw_player_commands[], fw_entity_commands[], fw_net_commands[],
    fw_physics_commands[], fw_demo_commands[], fw_plugin_commands[], fw_ban_commands[], fw_log_commands[];

void fw_add_engine_commands(fw_engine *engine);
void fw_add_entity_completers(fw_engine *engine);
bool fw_forward_command(void *user, const char *name, const char *command);
bool fw_answer_console_request(void *user, const fw_request *request);
void fw_answer_entity_request(void *user, const fw_request *request);
void fw_hand_requests_to_host(fw_engine *engine);
// Reads `count` numbers from the argument `first` on.
bool fw_call_floats(const fw_engine_call *call, int first, float *values, int count);

// profile_commands.c
extern const fw_engine_command fw_profile_commands[];
void fw_add_profile_convar(fw_engine *engine);
// Between frames.
void fw_follow_profile_convar(fw_engine *engine);

// lan.c, rcon_command.c
extern const fw_engine_command fw_lan_commands[], fw_rcon_commands[];

// sound.c
extern const fw_engine_command fw_sound_commands[];
void fw_run_sound_stage(fw_engine *engine, float dt);

// scripts.c
extern const fw_engine_command fw_lua_commands[];
void fw_create_scripts(fw_engine *engine);
// False if an entity's request is of another kind.
bool fw_answer_script_request(fw_engine *engine, const fw_request *request);

// physics_commands.c: the same.
bool fw_answer_physics_request(fw_engine *engine, const fw_request *request);

// map_commands.c: runs console text from a map, if every command in it is allowed.
void fw_run_map_command(fw_engine *engine, const fw_request *request);

// From the stock classes, which know nothing of the engine but its public headers.
void fw_register_stock_classes(fw_registry *registry);
