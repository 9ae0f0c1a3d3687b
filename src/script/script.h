// Lua map scripts. A map gets its Lua state when it first runs code, and loses it when it ends.
#pragma once

#include "flywheel/world.h"
#include "vfs/vfs.h"

typedef struct fw_scripts fw_scripts;

typedef enum fw_script_request {
    FW_SCRIPT_CODE, // CODE
    FW_SCRIPT_CALL, // FUNCTION [ARGS]
    FW_SCRIPT_FILE, // NAME
} fw_script_request;

// What the code sees as the globals of these names.
typedef struct fw_script_context {
    fw_entity self, caller, activator;
} fw_script_context;

// Adds the convars. `map_name` is read whenever it is needed.
fw_scripts *fw_scripts_create(fw_console *console, fw_vfs *vfs, const char *map_name);
void fw_scripts_destroy(fw_scripts *scripts);

// Runs the map's own files, if it has any.
void fw_scripts_start_map(fw_scripts *scripts, fw_world *world);
// Whether a file compiles. Nothing is run.
bool fw_scripts_check_file(const fw_scripts *scripts, const char *path, fw_error *error);
void fw_scripts_end_map(fw_scripts *scripts);
// Due timers, then `on_tick`.
void fw_scripts_tick(fw_scripts *scripts);
void fw_scripts_hear_event(fw_scripts *scripts, const fw_game_event *event);
// Continues a hash over the script's variables and timers.
uint64_t fw_scripts_hash(fw_scripts *scripts, uint64_t hash);
// What is `typed` at the console has a tick's allowances to itself, and its error is always shown.
void fw_scripts_run(fw_scripts *scripts, fw_world *world, fw_script_request request, const char *text,
                    fw_script_context context, bool typed);
