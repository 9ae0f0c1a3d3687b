// The server must meet every change at the same tick as with one thread. So whatever would have come between two ticks
// (console text, or a convar that an input hook sets) makes the ticks before it run first, and what the main thread
// changes while it draws takes effect after the last.
#include "base/log.h"
#include "engine/internal.h"
#include "engine/monitoring.h"

void fw_add_thread_convar(fw_engine *engine) {
    engine->thread.mode =
        fw_add_convar(engine->console, &(fw_convar_desc){"host_thread_mode", "0",
                                                         "Run a listen server's ticks on a thread beside the drawing",
                                                         FW_CVAR_INTEGER, .max = 1});
}

void fw_stop_server_thread(fw_engine *engine) {
    fw_worker_stop(engine->thread.worker);
    engine->thread.worker = NULL;
    fw_array_free(&engine->thread.errands);
}

// The worker's task. Only the main thread runs console text, so it stops for that.
static void run_ticks(void *user) {
    fw_engine *engine = user;
    fw_server_thread *thread = &engine->thread;
    do {
        double start = fw_os_time();
        fw_poll_peers(engine);
        fw_run_server_stages(engine, ++thread->done == thread->due);
        fw_time_tick(engine, start);
    } while (thread->done < thread->commanded && !fw_console_has_due_text(engine->console));
    fw_end_stages(&engine->stages);
}

bool fw_choose_thread_mode(fw_engine *engine) {
    fw_server_thread *thread = &engine->thread;
    bool is_wanted = engine->client && !fw_engine_is_remote(engine) && fw_convar_bool(thread->mode);
    if (is_wanted && !thread->worker && !(thread->worker = fw_worker_start("server", run_ticks, engine))) {
        fw_warn("host_thread_mode: the system gave no thread");
        fw_convar_set(thread->mode, "0");
    }
    engine->link.client_predicts = is_wanted && thread->worker;
    // A prediction needs to know the triggers, so after a switch one more snapshot is made the plain way.
    return engine->link.client_predicts && engine->link.effects_are_known;
}

bool fw_leave_errand(fw_engine *engine, void (*run)(fw_engine *engine, const fw_request *request),
                     const fw_request *request) {
    if (!engine->thread.is_away || fw_console_is_front(engine->console)) {
        return false;
    }
    fw_array_push(&engine->thread.errands, FW_MEM_CONSOLE,
                  (fw_errand){run, fw_strdup(FW_MEM_CONSOLE, request->kind),
                              fw_strdup(FW_MEM_CONSOLE, request->payload), request->player});
    return true;
}

static void run_errands(fw_engine *engine) {
    for (uint32_t i = 0; i < engine->thread.errands.count; i++) {
        fw_errand errand = engine->thread.errands.items[i];
        errand.run(engine, &(fw_request){errand.kind, errand.payload, .player = errand.player});
        fw_free(errand.kind);
        fw_free(errand.payload);
    }
    engine->thread.errands.count = 0;
}

// The work of the next tick's `input.console`, once that stage has come.
static void run_console_turn(fw_engine *engine) {
    fw_server_thread *thread = &engine->thread;
    if (thread->consoles_run <= thread->done && thread->done < thread->consoles_passed) {
        thread->consoles_run = thread->done + 1;
        fw_console_run_due(engine->console);
    }
}

static void hand_over(fw_engine *engine) {
    fw_server_thread *thread = &engine->thread;
    thread->peer_stats = fw_peers_stats(&engine->network.peers);
    thread->peer_count = (int)engine->network.peers.all.count;
    thread->is_away = true;
    fw_console_split(engine->console);
    fw_worker_begin(thread->worker);
}

static void take_back(fw_engine *engine) {
    fw_worker_wait(engine->thread.worker);
    engine->thread.is_away = false;
    fw_console_unite(engine->console);
    fw_log_drain();
    run_errands(engine);
    run_console_turn(engine);
}

void fw_settle_server(void *user) {
    fw_engine *engine = user;
    if (!fw_console_is_front(engine->console)) {
        return;
    }
    take_back(engine);
    while (engine->thread.done < engine->thread.commanded) {
        hand_over(engine);
        take_back(engine);
    }
    fw_console_replay(engine->console);
}

static void settle_if_changed(fw_engine *engine) {
    if (fw_console_has_journal(engine->console) || fw_console_has_due_text(engine->console)) {
        fw_settle_server(engine);
    }
}

// While earlier ticks are owed, the console is split, so that they do not see what the hooks change.
static void make_command(fw_engine *engine) {
    fw_server_thread *thread = &engine->thread;
    if (thread->done < thread->commanded) {
        fw_console_split(engine->console);
    }
    fw_engine_mark_stage(engine, FW_STAGE_INPUT_HUD);
    fw_client_show_hud_input(engine->client);
    settle_if_changed(engine);
    fw_engine_mark_stage(engine, FW_STAGE_INPUT_CONSOLE);
    thread->consoles_passed++;
    run_console_turn(engine);
    fw_engine_mark_stage(engine, FW_STAGE_INPUT_CREATE_MOVE);
    fw_client_create_move(engine->client);
    settle_if_changed(engine);
    if (fw_console_is_front(engine->console)) {
        fw_console_unite(engine->console);
    }
    fw_engine_mark_stage(engine, FW_STAGE_INPUT_SEND);
    fw_client_send_command(engine->client, engine->network.clock);
    thread->commanded++;
}

void fw_fork_ticks(fw_engine *engine, int ticks) {
    fw_server_thread *thread = &engine->thread;
    thread->due = ticks;
    thread->commanded = thread->done = thread->consoles_passed = thread->consoles_run = 0;
    while (thread->commanded < ticks) {
        make_command(engine);
    }
    if (engine->world_was_edited) {
        fw_refresh_client(engine); // So that the prediction starts from the edited world
    }
    fw_engine_mark_stage(engine, FW_STAGE_FRAME_FORK);
    hand_over(engine);
}

void fw_join_ticks(fw_engine *engine) {
    fw_engine_mark_stage(engine, FW_STAGE_FRAME_JOIN);
    fw_settle_server(engine);
    fw_engine_mark_stage(engine, FW_STAGE_CLIENT_READ);
    fw_client_read(engine->client);
    if (engine->world_was_edited) {
        fw_refresh_client(engine);
    }
}
