// The plugins that are loaded, and when they are called.
#pragma once

#include "base/arena.h"
#include "base/library.h"
#include "flywheel/plugin.h"
#include "server/peers.h"

struct fw_plugin_host {
    fw_engine *engine;
    char name[FW_CONSOLE_NAME_SIZE];
    fw_library *library;
    const fw_plugin *plugin;
    void *user;
    fw_string console_names; // What it has added, each ended by a zero
};

// A client ends where no outside code may run, so plugins hear of it later.
typedef struct fw_departure {
    int user_id;
    char name[FW_PLAYER_NAME_SIZE], address[FW_ADDRESS_TEXT_SIZE], reason[FW_REASON_SIZE];
} fw_departure;

typedef struct fw_plugins {
    FW_ARRAY(fw_plugin_host *) loaded;
    FW_ARRAY(fw_departure) departures;
} fw_plugins;

// plugins.c
void fw_start_plugins(fw_engine *engine);
void fw_stop_plugins(fw_engine *engine);
// From the user folder's plugins/.
bool fw_load_plugin(fw_engine *engine, const char *name, fw_error *error);
bool fw_unload_plugin(fw_engine *engine, const char *name);
void fw_run_plugins(fw_engine *engine);
void fw_tell_plugins_of_departures(fw_engine *engine);

// plugin_api.c
extern const fw_plugin_api fw_plugin_functions;
fw_plugin_client fw_plugin_client_of(const fw_engine *engine, const fw_peer *peer, char address[FW_ADDRESS_TEXT_SIZE]);
