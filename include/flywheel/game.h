// A game: a struct of callbacks, every one optional. Later releases add members at the end of each struct here.
#ifndef FLYWHEEL_GAME_H
#define FLYWHEEL_GAME_H

#include "flywheel/client.h"
#include "flywheel/engine.h"

/// Decisions about players. Where a hook is missing the engine's own rule holds.
typedef struct fw_rules {
    void (*think)(fw_world *world);                           ///< At `tick.rules`
    void (*player_joined)(fw_world *world, fw_entity player); ///< Before its first spawn on each map
    void (*player_left)(fw_world *world, fw_entity player);
    /// Sets where the feet go and gives true, or gives false for the engine's choice.
    bool (*choose_spawn)(fw_world *world, fw_entity player, fw_pose *spawn);
    void (*player_spawned)(fw_world *world, fw_entity player);
    /// Each tick, given the convars' values, before the player's commands run.
    void (*move_params)(fw_world *world, fw_entity player, fw_move_params *params);
    /// It may change the blow. False refuses it.
    bool (*player_damaged)(fw_world *world, fw_entity player, fw_damage *damage);
    void (*player_died)(fw_world *world, fw_entity player, const fw_damage *damage);
    /// Asked each tick of a dead player, instead of waiting `mp_respawn_time`.
    bool (*may_respawn)(fw_world *world, fw_entity player, float seconds_dead);
    /// For each client and snapshot, given the player's eye or camera. It must change nothing else.
    void (*visibility)(fw_world *world, fw_entity player, fw_viewpoints *viewpoints);
    /// Then this may overrule what the level's visibility gave.
    void (*check_transmit)(fw_world *world, fw_entity player, fw_transmit_set *set);
    /// Asked once the engine's own limits allow it. False refuses.
    bool (*may_pick_up)(fw_world *world, fw_entity player, fw_entity prop);
} fw_rules;

struct fw_game {
    void *user; ///< For fw_engine_user() and fw_world_user()

    // The top-level hooks, in the order of their first call. They do not nest: one that would is logged and skipped.
    void (*classes)(fw_registry *registry);
    void (*modules)(fw_engine *engine); ///< For fw_add_module()
    void (*setup)(fw_engine *engine);   ///< For convars, commands and systems; the configs run next
    void (*map_loaded)(fw_engine *engine);
    void (*pre_tick)(fw_engine *engine); ///< Before players move
    void (*tick)(fw_engine *engine);     ///< After entity I/O
    /// A request that neither the engine nor the host takes. False has it reported on the console.
    bool (*console_request)(fw_engine *engine, const fw_request *request);
    bool (*entity_request)(fw_engine *engine, const fw_request *request);
    void (*shutdown)(fw_engine *engine); ///< Only if `setup`'s turn had come

    void (*server_think)(fw_world *world); ///< Once a frame, before its last tick
    void (*post_send)(fw_world *world);    ///< Once a frame, after snapshots have gone
    fw_rules rules;
    fw_player_desc player;
    fw_client_hooks client;
};

typedef struct fw_module_thread fw_module_thread;

/// A service that lives as long as the engine. Modules start in the order added, after the engine's own, and stop in
/// reverse.
typedef struct fw_module {
    const char *name;
    void *user;
    bool (*start)(fw_engine *engine, void *user); ///< False stops those before it, and the engine does not start
    void (*stop)(fw_engine *engine, void *user);
    /// Runs on a thread of its own after `start`. It should return soon after fw_module_should_stop() says so, which is
    /// before `stop`. After 5 s it is logged and abandoned, and `stop` is not called.
    void (*thread)(fw_module_thread *thread, void *user);
} fw_module;

/// Only from the game's `modules` hook.
void fw_add_module(fw_engine *engine, const fw_module *module);
/// Waits up to `seconds` for the word to stop.
bool fw_module_should_stop(fw_module_thread *thread, double seconds);

/// A part of the game that wants a turn in each tick. Systems run in the order added.
typedef struct fw_system {
    const char *name;
    void *user;
    void (*map_loaded)(fw_world *world, void *user); ///< Its entities have spawned; players have not
    void (*map_ending)(fw_world *world, void *user);
    void (*pre_think)(fw_world *world, void *user);
    void (*post_think)(fw_world *world, void *user);
    void (*pre_client_update)(fw_world *world, void *user);
    void (*event)(fw_world *world, const fw_game_event *event, void *user);
    void (*client_update)(fw_client *client, float dt, void *user); ///< At `hud.update`
} fw_system;

/// Only from the game's `modules` or `setup` hook.
void fw_add_system(fw_engine *engine, const fw_system *system);

void *fw_engine_user(const fw_engine *engine);
/// Asks the engine, as a command would, and has it answered now. False if nobody took it. With `host_thread_mode 1`, a
/// tick's request that is for the host, or for a command that needs no map, is answered later in the frame.
bool fw_engine_request(fw_engine *engine, const char *kind, const char *payload);

typedef struct fw_launch_options {
    int argc;
    char **argv;
    const char *project_file; ///< NULL: the first flywheel.project that is found
    bool offers_new_game;     ///< It takes `--new-game`, as Flywheel's own programs do
} fw_launch_options;

/// Runs the game as a whole program and gives its exit status: in a window or headless when linked with
/// flywheel::client, as a dedicated server with flywheel::server.
int fw_launch(const fw_game *game, const fw_launch_options *options);

#endif
