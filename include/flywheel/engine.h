// The engine: the whole simulation, with no window, sound or input device. Several can live in one process.
// fw_launch() makes and runs one; a program with a loop of its own, such as a test, can do that with these.
#ifndef FLYWHEEL_ENGINE_H
#define FLYWHEEL_ENGINE_H

#include "flywheel/console.h"

typedef struct fw_client fw_client;
typedef struct fw_engine fw_engine;
typedef struct fw_game fw_game;
typedef struct fw_world fw_world;

typedef enum fw_role {
    FW_ROLE_LISTEN,    ///< A server and a local player
    FW_ROLE_DEDICATED, ///< A server alone
} fw_role;

/// Zero means the default. Later releases add members at the end.
typedef struct fw_engine_desc {
    const fw_game *game; ///< Must outlive the engine
    fw_role role;
    const char *const *content; ///< Folders to mount, each over those before
    int content_count;
    const char *const *vaults; ///< Archives to mount
    int vault_count;
    const char *user_folder; ///< Where files are written. NULL: nowhere
    const char *commands;    ///< Console text, run after config.cfg and autoexec.cfg
} fw_engine_desc;

/// What the devices did since the last frame. Keys arrive as console commands. Later releases add members at the end.
typedef struct fw_input {
    float mouse_x, mouse_y;           ///< Counts to the right and down
    float stick_forward, stick_side;  ///< -1 to 1; positive `stick_side` is to the right
    float stick_look_x, stick_look_y; ///< -1 to 1, to the right and down
    bool console_open, menu_open;
    bool in_background;
} fw_input;

/// Logs the cause and gives NULL if it cannot start.
fw_engine *fw_engine_create(const fw_engine_desc *desc);
void fw_engine_destroy(fw_engine *engine);

/// Runs one frame that took `real_dt` seconds, with as many ticks as are due. `input` may be NULL.
void fw_engine_frame(fw_engine *engine, double real_dt, const fw_input *input);
/// How far the frame is between the last two ticks, 0 to 1.
float fw_engine_alpha(const fw_engine *engine);
/// Seconds a tick. A frame of exactly this length runs one tick.
double fw_engine_tick_interval(const fw_engine *engine);
/// Whether a game with no remote players stands still, for the menu, the console or a window in the background.
bool fw_engine_is_paused(const fw_engine *engine);
bool fw_engine_wants_quit(const fw_engine *engine);

fw_console *fw_engine_console(fw_engine *engine);
/// The server's entities. NULL while no map is loaded; each map has a new one.
fw_world *fw_engine_world(fw_engine *engine);
/// The client's side, for a test to look at between frames. NULL on a dedicated server.
fw_client *fw_engine_client(fw_engine *engine);
/// NULL while one of the game's top-level hooks runs, since those do not nest.
const fw_game *fw_engine_game(const fw_engine *engine);
/// Asks for a map, as the `map` command does. It loads at the next `frame.pending_map`.
void fw_engine_request_map(fw_engine *engine, const char *name);
/// Puts one line in the chat of a player, or with none of all players.
void fw_engine_chat(fw_engine *engine, fw_entity recipient, const char *line);

#endif
