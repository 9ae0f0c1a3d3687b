// Server plugins: shared libraries that an operator adds to any game's server. A plugin links nothing of Flywheel's.
// It defines `flywheel_plugin`, and reaches the engine through the table of functions that its `load` is given.
// Every callback is optional, and none runs at the same time as another, or as the tick.
#ifndef FLYWHEEL_PLUGIN_H
#define FLYWHEEL_PLUGIN_H

#include "flywheel/engine.h"
#include "flywheel/log.h"
#include "flywheel/player.h"

/// A server loads the plugins of its own version and of every earlier one. Each version only adds members, at the end
/// of the structs here. The other headers' structs stay, for a plugin, as they were in the version that it states.
#define FW_PLUGIN_VERSION 1

typedef struct fw_plugin_host fw_plugin_host;

/// A remote client. The struct and its strings last until the callback returns.
typedef struct fw_plugin_client {
    int user_id;         ///< As in `status`. It lasts through map changes, and no two clients have the same
    const char *name;    ///< One line of printable UTF-8, chosen by a stranger
    const char *address; ///< With its port
    fw_entity player;    ///< None while it is not in a map, as in `client_connect`
} fw_plugin_client;

/// Those that take no host are the functions of the same name, after `fw_`, in the other headers.
typedef struct fw_plugin_api {
    uint32_t version; ///< The server's

    /// What these two add is removed when the plugin is unloaded.
    fw_convar *(*add_convar)(fw_plugin_host *host, const fw_convar_desc *desc);
    bool (*add_command)(fw_plugin_host *host, const fw_command_desc *desc);
    fw_engine *(*engine)(fw_plugin_host *host);
    /// Visits the remote clients that have been let in, in the order that they came.
    void (*visit_clients)(fw_plugin_host *host, void (*visit)(const fw_plugin_client *client, void *user), void *user);
    /// False if there is no such client.
    bool (*kick)(fw_plugin_host *host, int user_id, const char *reason);

    void (*log)(fw_log_level level, const char *format, ...) FW_PRINTF(2, 3);
    fw_console *(*engine_console)(fw_engine *engine);
    fw_world *(*engine_world)(fw_engine *engine);
    void (*engine_chat)(fw_engine *engine, fw_entity recipient, const char *line);
    void (*engine_request_map)(fw_engine *engine, const char *name);
    const char *(*current_map)(const fw_engine *engine);
    bool (*map_exists)(fw_engine *engine, const char *name);
    char *(*read_text_file)(fw_engine *engine, const char *path);
    void (*free_text)(char *text);
    bool (*write_text_file)(fw_engine *engine, const char *path, const char *text);

    bool (*console_queue)(fw_console *console, const char *text);
    fw_convar *(*find_convar)(const fw_console *console, const char *name);
    float (*convar_float)(const fw_convar *convar);
    const char *(*convar_text)(const fw_convar *convar);
    bool (*convar_set)(fw_convar *convar, const char *text);

    int64_t (*tick)(const fw_world *world);
    float (*tick_interval)(const fw_world *world);
    fw_entity (*next_player)(const fw_world *world, fw_entity previous);
    /// Possibly a copy: ask again after changing the player, and in each callback.
    const fw_player *(*player_of)(const fw_world *world, fw_entity entity);
    const fw_player_info *(*player_info_of)(const fw_world *world, fw_entity player);
    const char *(*userinfo)(const fw_world *world, fw_entity player, const char *name);
    int (*find_all)(fw_world *world, const char *target, const fw_signal *context, fw_entity *found, int capacity);
    const fw_common *(*common_of)(const fw_world *world, fw_entity entity);
    fw_value (*get_field)(const fw_world *world, fw_entity entity, const char *name);
    bool (*set_field)(fw_world *world, fw_entity entity, const char *name, fw_value value);
    fw_entity (*spawn)(fw_world *world, const char *classname, const fw_key_value *keys, int key_count);
    void (*remove)(fw_world *world, fw_entity entity);
    void (*fire_at)(fw_world *world, fw_entity entity, const char *input, const fw_signal *signal, float delay);
    void (*teleport)(fw_world *world, fw_entity entity, const fw_vec3 *origin, const fw_angles *angles,
                     const fw_vec3 *velocity);
    fw_trace (*trace_sweep)(fw_world *world, const fw_sweep *sweep, fw_entity ignored);
    bool (*deal_damage)(fw_world *world, fw_entity victim, const fw_damage *damage);
    void (*emit_event)(fw_world *world, const fw_game_event *event);
} fw_plugin_api;

typedef struct fw_plugin {
    uint32_t version; ///< FW_PLUGIN_VERSION
    const char *description;

    /// `api` and `host` last until `unload` returns, and `*user` is given to the other callbacks. After false the
    /// plugin is unloaded with no call of `unload`.
    bool (*load)(const fw_plugin_api *api, fw_plugin_host *host, void **user);
    void (*unload)(void *user);
    void (*map_loaded)(fw_world *world, void *user); ///< Its entities have spawned; players have not
    void (*frame)(fw_world *world, void *user);      ///< Before each tick, at `server.plugins`
    /// Once, before it first joins. Give NULL to let it in, or else the reason that it is told.
    const char *(*client_connect)(const fw_plugin_client *client, void *user);
    /// For each client that all plugins let in, even one that came before this plugin did.
    void (*client_disconnect)(const fw_plugin_client *client, const char *reason, void *user);
    /// Any command that a remote client sends, with `say`. True keeps it from later plugins and from the server.
    /// The first word is in lower case. Information and warnings that it logs go to that client instead.
    bool (*client_command)(const fw_plugin_client *client, const fw_command_call *call, void *user);
    void (*event)(fw_world *world, const fw_game_event *event, void *user);
} fw_plugin;

/// The one name that the server looks for.
__attribute__((visibility("default"))) extern const fw_plugin flywheel_plugin;

#endif
