// How an engine is reached from outside the game, and finds others: server queries, the LAN list and RCON.
#pragma once

#include "engine/engine.h"
#include "net/lan_search.h"

// What queries give as the game's folder. It tells these servers from others that speak the protocol.
#define FW_QUERY_FOLDER "flywheel"

// remote.c. Starting adds the convars, and stopping comes after the console has gone.
void fw_start_remote(fw_engine *engine);
void fw_stop_remote(fw_engine *engine);
// Once a frame, where a map may be loaded.
void fw_serve_remote(fw_engine *engine);

// queries.c
void fw_start_queries(fw_engine *engine);
void fw_stop_queries(fw_engine *engine);
const char *fw_engine_game_name(const fw_engine *engine);

// lan.c
void fw_start_lan(fw_engine *engine);
void fw_stop_lan(fw_engine *engine);
void fw_poll_lan(fw_engine *engine);
// Starts afresh, with the addresses of `cl_lan_addresses`.
bool fw_engine_search_lan(fw_engine *engine, fw_error *error);
// The last search.
const fw_lan_search *fw_engine_lan(const fw_engine *engine);

// rcon.c
void fw_start_rcon(fw_engine *engine);
void fw_stop_rcon(fw_engine *engine);
void fw_serve_rcon(fw_engine *engine);

// rcon_command.c
void fw_start_rcon_command(fw_engine *engine);
void fw_stop_rcon_command(fw_engine *engine);
void fw_poll_rcon_command(fw_engine *engine);
