// An empty dedicated server sleeps between frames, and those run no ticks.
#include "base/waiting.h"
#include "engine/operation.h"

// Seconds. The shortest keeps a flood, or input that nobody reads, from having a core to itself.
#define LONGEST_SLEEP 0.2
#define SHORTEST_SLEEP 0.001

void fw_add_hibernation_convars(fw_engine *engine) {
    fw_operation *operation = engine->operation;
    operation->hibernates =
        fw_add_convar(engine->console, &(fw_convar_desc){"sv_hibernate_when_empty", "1",
                                                         "A dedicated server runs no ticks while it has no clients",
                                                         FW_CVAR_INTEGER, .max = 1});
    operation->hibernation_delay = fw_add_convar(
        engine->console,
        &(fw_convar_desc){"sv_hibernate_postgame_delay", "5",
                          "Seconds of ticks after the last client, a new map or a command, before hibernating",
                          .max = 86400});
}

void fw_engine_wake_on(fw_engine *engine, int descriptor, bool wakes) {
    fw_operation *operation = engine->operation;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < operation->wakers.count; i++) {
        operation->wakers.items[kept] = operation->wakers.items[i];
        kept += operation->wakers.items[i] != descriptor;
    }
    operation->wakers.count = kept;
    if (wakes) {
        fw_array_push(&operation->wakers, FW_MEM_GENERAL, descriptor);
    }
}

void fw_note_port(fw_engine *engine, int descriptor) {
    engine->operation->port_descriptor = descriptor;
}

void fw_stir(void *user, const char *command) {
    // Monitoring tools send these all day.
    static const char *const onlookers[] = {"status",       "stats",       "net_stats", "listip",        "mem",
                                            "version",      "maps",        "echo",      "cvarlist",      "find",
                                            "help",         "path",        "timeleft",  "sv_state_hash", "profile",
                                            "profile_dump", "plugin_print"};
    for (size_t i = 0; command && i < FW_COUNT(onlookers); i++) {
        if (fw_name_equal(command, onlookers[i])) {
            return;
        }
    }
    ((fw_engine *)user)->operation->was_stirred = true;
}

static bool may_hibernate(fw_engine *engine) {
    fw_operation *operation = engine->operation;
    double clock = engine->network.clock;
    bool is_needed = engine->network.peers.all.count > 0 || operation->was_stirred ||
                     operation->load_generation != engine->load_generation || fw_engine_map_is_pending(engine) ||
                     fw_console_has_text(engine->console);
    operation->was_stirred = false;
    operation->load_generation = engine->load_generation;
    operation->stirred_at = is_needed ? clock : operation->stirred_at;
    return !is_needed && !engine->client && fw_convar_bool(operation->hibernates) &&
           clock - operation->stirred_at >= fw_convar_float(operation->hibernation_delay);
}

bool fw_engine_hibernate(fw_engine *engine) {
    bool was_hibernating = engine->hibernating;
    engine->hibernating = may_hibernate(engine);
    if (engine->hibernating != was_hibernating) {
        fw_print("%s", engine->hibernating ? "Hibernating until a client connects" : "Awake");
    }
    // The first such frame comes at once, so that whoever asks for a waking has been able to.
    if (engine->hibernating && was_hibernating) {
        fw_operation *operation = engine->operation;
        double start = fw_os_time();
        fw_array_push(&operation->wakers, FW_MEM_GENERAL, engine->network.peers.port ? operation->port_descriptor : -1);
        fw_wait_for_input(operation->wakers.items, operation->wakers.count, LONGEST_SLEEP);
        operation->wakers.count--;
        if (fw_os_time() < start + SHORTEST_SLEEP) {
            fw_os_sleep_until(start + SHORTEST_SLEEP);
        }
    }
    return engine->hibernating;
}

bool fw_engine_is_hibernating(const fw_engine *engine) {
    return engine->hibernating;
}
