// The engine as the launcher and the host see it.
#pragma once

#include "base/jobs.h"
#include "base/os.h"
#include "base/stage.h"
#include "client/remote.h"
#include "console/console.h"
#include "engine/host_hooks.h"
#include "flywheel/engine.h"
#include "level/level.h"
#include "net/port.h"
#include "vfs/vfs.h"

// Seconds. A loop that measures its own frames reports none as longer.
#define FW_LONGEST_FRAME 0.25

// What the launcher adds to an engine. Any member may be NULL.
typedef struct fw_engine_owner {
    void *user;
    // Adds commands and convars as soon as there is a console, so that configs can use them.
    void (*add_commands)(void *user, fw_console *console);
    // Whether a request is the host's. It is then never offered to the game.
    bool (*takes_request)(void *user, const char *kind);
    // Answers those while there are no host hooks: headless, and before the window opens.
    void (*answer_request)(void *user, const fw_request *request);
    // Console text that runs before config.cfg.
    const char *settings;
    // Loaded unless a config or the commands ask for another.
    const char *start_map;
    const char *required_map; // Its first load counts as the first map, even if another came before
    // Whether a server opens its port even though neither `ip` nor `hostport` was set.
    bool may_listen;
    // Between `settings` and config.cfg.
    void (*settings_have_run)(void *user);
    const char *game_name; // For server queries
} fw_engine_owner;

fw_engine *fw_engine_create_owned(const fw_engine_desc *desc, const fw_engine_owner *owner);
// Copies the hooks. With them the frame has its host stages; NULL ends that.
void fw_engine_set_host_hooks(fw_engine *engine, const fw_host_hooks *hooks);
// A frame of exactly one tick, whatever the tick rate turns out to be.
void fw_engine_step(fw_engine *engine);
// The folder of the content that comes with the engine.
bool fw_find_builtin_content(char path[FW_OS_PATH_SIZE]);
// For host.input and host.sleep, which lie outside fw_engine_frame().
void fw_engine_mark_stage(fw_engine *engine, fw_stage stage);

fw_vfs *fw_engine_vfs(fw_engine *engine);
fw_jobs *fw_engine_jobs(fw_engine *engine);
// NULL while no map is loaded. It is freed when the next one has loaded.
const fw_level *fw_engine_level(const fw_engine *engine);
// A lit copy of it, for the light on players. It must be taken back, with NULL, before it is freed.
void fw_engine_set_lit_level(fw_engine *engine, const fw_level *lit);
// Changes with every load, also of the same map.
uint32_t fw_engine_load_generation(const fw_engine *engine);
// As it was asked for, without an extension; "" while no map is loaded.
const char *fw_engine_map_name(const fw_engine *engine);
bool fw_engine_map_is_pending(const fw_engine *engine);
// Whether the first map failed to load, or a dedicated server could not open its port. An engine with an owner then
// wants to quit.
bool fw_engine_first_map_failed(const fw_engine *engine);

// What the HUD shows of the local player.
typedef struct fw_player_readout {
    fw_vec3 origin, velocity;
    fw_angles view_angles;
    int health;
} fw_player_readout;

// False if there is no local player in a map.
bool fw_engine_player_readout(const fw_engine *engine, fw_player_readout *readout);
// Offers a key, by its name in binds, to the client game. True if that took it.
bool fw_engine_offer_key(fw_engine *engine, const char *key, bool down);

// The figures of `net_stats` and `net_graph`.
typedef struct fw_net_readout {
    bool is_remote;           // Connected to a server elsewhere
    fw_client_stats client;   // Zeros on a dedicated server
    fw_channel_stats channel; // Of that connection; on a server the counts are totals, and the rest means
    int remote_clients;
    double tick_rate;
    double clock; // The engine's, in seconds, for turning counts into rates
} fw_net_readout;

fw_net_readout fw_engine_net_readout(const fw_engine *engine);
// NULL while `host_profile` is 0.
const struct fw_profile_summary *fw_engine_profile(const fw_engine *engine);

// Gives ports instead of UDP, such as those of a network in memory.
typedef struct fw_port_opener {
    void *user;
    fw_port *(*open)(void *user, const fw_address *local, fw_error *error);
} fw_port_opener;

// Before the first frame.
void fw_engine_set_port_opener(fw_engine *engine, fw_port_opener opener);
// Whether it is a remote server's client, or on its way to being one.
bool fw_engine_is_remote(const fw_engine *engine);
// From `connect` until it plays, or has failed.
bool fw_engine_is_connecting(const fw_engine *engine);
// As `connect` was given them: the last address, and the same only while it is that server's client. Otherwise "".
const char *fw_engine_last_address(const fw_engine *engine);
const char *fw_engine_server_address(const fw_engine *engine);
// Why the last connection failed or ended; "" once another or a map has been started.
const char *fw_engine_farewell(const fw_engine *engine);
// Whether another program depends on its frames keeping to real time.
bool fw_engine_has_company(const fw_engine *engine);
// Whether input on a descriptor ends a hibernating server's sleep with a frame, which must then read it. Take it back
// before it is closed, and while it is not being read. The game's port wakes it anyway.
void fw_engine_wake_on(fw_engine *engine, int descriptor, bool wakes);
// For a loop, after each frame. If the server is empty it sleeps until there is input or a frame is due, and gives
// true: the next frame then runs no ticks.
bool fw_engine_hibernate(fw_engine *engine);
// Whether frames run no ticks, because the server is empty.
bool fw_engine_is_hibernating(const fw_engine *engine);
bool fw_engine_is_banned(const fw_engine *engine, const fw_address *address);
// True too if there is no such file.
bool fw_engine_can_read_config(fw_engine *engine, const char *path, fw_error *error);

enum {
    FW_NOTICE_SIZE = 640,
    FW_CHAT_HISTORY = 8,
};

// Why the last file that was saved could not be reloaded; empty if it could.
const char *fw_engine_reload_complaint(const fw_engine *engine);
// Writes what TrenchBroom and Hammer need to know of the game into a folder of the system's.
bool fw_engine_export_editor_config(const fw_engine *engine, const char *folder, const char *game_name,
                                    fw_error *error);

// What the player should know of the connection: that it is being made, is silent, or why it ended. False if nothing.
bool fw_engine_notice(const fw_engine *engine, char text[FW_NOTICE_SIZE]);

// The position and length of the demo that is playing. False if there is none, or it is not to be shown.
bool fw_engine_demo_line(const fw_engine *engine, char text[FW_NOTICE_SIZE]);
// Frames should then not wait.
bool fw_engine_is_timing_demo(const fw_engine *engine);

typedef struct fw_chat_line {
    double time;
    char text[320];
} fw_chat_line;

// Counting back from the newest, with its age in seconds. NULL past the oldest that is kept.
const fw_chat_line *fw_engine_chat_line(const fw_engine *engine, uint32_t back, double *age);
