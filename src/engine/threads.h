// host_thread_mode 1: a frame's ticks run on a worker while the main thread predicts and draws.
#pragma once

#include "base/worker.h"
#include "engine/engine.h"

// What the worker leaves for the main thread to do.
typedef struct fw_errand {
    void (*run)(fw_engine *engine, const fw_request *request);
    char *kind, *payload;
    fw_entity player;
} fw_errand;

typedef struct fw_server_thread {
    fw_convar *mode;
    fw_worker *worker; // NULL until it is first needed
    bool is_away;      // The worker has the server

    // Counts of this frame's ticks.
    int due, commanded, done;
    int consoles_passed, consoles_run; // Those whose `input.console` has come, and has had its effect

    FW_ARRAY(fw_errand) errands;
    // As they were when the worker began, for the main thread's readouts.
    fw_channel_stats peer_stats;
    int peer_count;
} fw_server_thread;

void fw_add_thread_convar(fw_engine *engine);
void fw_stop_server_thread(fw_engine *engine);
// Follows the convar. True if this frame's ticks are to run on the worker.
bool fw_choose_thread_mode(fw_engine *engine);
// Makes the commands of so many ticks, and sets the worker going on them.
void fw_fork_ticks(fw_engine *engine, int ticks);
// Waits for the ticks, lets what each side has changed cross, and has the client read the results.
void fw_join_ticks(fw_engine *engine);

// The main thread calls this before it touches the server. It waits for the ticks that have commands; anywhere else,
// and when no tick is owed, it does nothing. The frame goes on as with one thread. `user` is the engine.
void fw_settle_server(void *user);
// On the worker, it leaves the request for the main thread and gives true. Anywhere else it gives false.
bool fw_leave_errand(fw_engine *engine, void (*run)(fw_engine *engine, const fw_request *request),
                     const fw_request *request);
