// What a server costs with nobody on it, how evenly it ticks, and what a long ban list does to a frame.
#include <stdio.h>

#include "flywheel/game.h"
#include "launch/loops.h"
#include "server_process.h"

enum {
    TICK_RATE = 64,
    PACED_TICKS = 10 * TICK_RATE,
    BANS = 100000,
    BAN_FRAMES = 5 * TICK_RATE,
};

#define IDLE_SECONDS 10.0

static bool await(server_process *server, const char *text, fw_error *error) {
    for (double deadline = fw_os_time() + 60; !server_process_answer(server, text);) {
        fw_os_sleep_until(fw_os_time() + 0.01);
        if (!server_process_listen(server, error)) {
            return false;
        }
        if (fw_os_time() > deadline) {
            return fw_fail(error, "the server never said \"%s\"", text);
        }
    }
    return true;
}

static bool measure_idling(server_process *server, const char *map, bool hibernates, fw_error *error) {
    if (!(hibernates || server_process_tell(server, "sv_hibernate_when_empty 0", error)) ||
        !await(server, hibernates ? "Hibernating" : "Awake", error)) {
        return false;
    }
    double start = fw_os_time(), used = server_process_usage(server).cpu;
    fw_os_sleep_until(start + IDLE_SECONDS);
    server_usage usage = server_process_usage(server);
    printf("{\"bench\":\"idle\",\"map\":\"%s\",\"hibernating\":%s,\"core_percent\":%.4f,\"resident_mib\":%.1f}\n", map,
           hibernates ? "true" : "false", 100 * (usage.cpu - used) / (fw_os_time() - start), usage.resident_mib);
    return server_process_listen(server, error);
}

typedef struct pacing {
    fw_engine *engine;
    int count;
    double starts[PACED_TICKS];
} pacing;

static void note_tick(fw_world *world, void *user) {
    (void)world;
    pacing *ticks = user;
    if (ticks->count < PACED_TICKS) {
        ticks->starts[ticks->count++] = fw_os_time();
    } else {
        fw_engine_request(ticks->engine, "quit", "");
    }
}

static fw_engine *start_engine(const bench_arguments *arguments, const char *user_folder) {
    char commands[FW_VFS_PATH_SIZE + 64];
    fw_format(commands, sizeof commands, "sv_hibernate_when_empty 0; map \"%s\"", arguments->words[0]);
    return fw_engine_create(&(fw_engine_desc){.role = FW_ROLE_DEDICATED,
                                              .content = arguments->content,
                                              .content_count = arguments->content_count,
                                              .user_folder = user_folder,
                                              .commands = commands});
}

static bool measure_pacing(const bench_arguments *arguments, fw_error *error) {
    pacing ticks = {.engine = start_engine(arguments, NULL)};
    if (!ticks.engine) {
        return fw_fail(error, "the engine does not start");
    }
    fw_add_system(ticks.engine, &(fw_system){"pacing", &ticks, .pre_think = note_tick});
    fw_engine_frame(ticks.engine, 0, NULL);
    fw_run_in_real_time(ticks.engine, NULL);
    fw_engine_destroy(ticks.engine);
    double errors[PACED_TICKS - 1];
    for (int i = 0; i < PACED_TICKS - 1; i++) {
        errors[i] = 1e6 * fabs(ticks.starts[i + 1] - ticks.starts[i] - 1.0 / TICK_RATE);
    }
    printf("{\"bench\":\"pacing\",\"jitter_us_p50\":%.0f,\"jitter_us_p99\":%.0f,\"jitter_us_max\":%.0f,"
           "\"drift_us\":%.0f}\n",
           bench_percentile(errors, PACED_TICKS - 1, 0.5), bench_percentile(errors, PACED_TICKS - 1, 0.99),
           bench_percentile(errors, PACED_TICKS - 1, 1),
           1e6 * (ticks.starts[PACED_TICKS - 1] - ticks.starts[0] - (PACED_TICKS - 1.0) / TICK_RATE));
    return true;
}

// A ban is added, and so the file saved, twice a second.
static void time_frames_with_bans(fw_engine *engine) {
    double start = fw_os_thread_time(), frames[BAN_FRAMES];
    fw_engine_request(engine, "removeip", "10.0.0.0");
    double loading = fw_os_thread_time() - start;
    for (int i = 0; i < BAN_FRAMES; i++) {
        char command[64];
        fw_format(command, sizeof command, "addip 0 192.0.2.%d", i / (TICK_RATE / 2));
        fw_console_queue(fw_engine_console(engine), i % (TICK_RATE / 2) ? "" : command);
        start = fw_os_thread_time();
        fw_engine_step(engine);
        frames[i] = 1e3 * (fw_os_thread_time() - start);
        fw_os_sleep_until(fw_os_time() + 1.0 / TICK_RATE);
    }
    int found = 0;
    start = fw_os_thread_time();
    for (int i = 0; i < 2 * BANS; i++) {
        fw_address address = fw_address_v4(10, (uint8_t)(i >> 16), (uint8_t)(i >> 8), (uint8_t)i, 1);
        found += fw_engine_is_banned(engine, &address);
    }
    double lookup = (fw_os_thread_time() - start) / (2 * BANS);
    printf("{\"bench\":\"bans\",\"bans\":%d,\"load_ms\":%.0f,\"lookup_ns\":%.0f,\"frame_cpu_ms_p50\":%.3f,"
           "\"frame_cpu_ms_max\":%.3f}\n",
           found, 1e3 * loading, 1e9 * lookup, bench_percentile(frames, BAN_FRAMES, 0.5),
           bench_percentile(frames, BAN_FRAMES, 1));
}

static bool measure_bans(const bench_arguments *arguments, const char *user_folder, fw_error *error) {
    fw_string text = {0};
    for (int i = 0; i <= BANS; i++) {
        fw_string_format(&text, "10.%d.%d.%d permanent \"a reason\" \"a name\"\n", i >> 16, i >> 8 & 255, i & 255);
    }
    char folder[FW_OS_PATH_SIZE], path[FW_OS_PATH_SIZE];
    fw_format(folder, sizeof folder, "%s/other", user_folder);
    fw_format(path, sizeof path, "%s/cfg/bans.txt", folder);
    fw_engine *engine = fw_os_write_file(path, text.items, text.count, error) ? start_engine(arguments, folder) : NULL;
    fw_array_free(&text);
    if (engine) {
        fw_engine_frame(engine, 0, NULL);
        time_frames_with_bans(engine);
    }
    fw_engine_destroy(engine);
    return engine != NULL;
}

int bench_idle(const bench_arguments *arguments) {
    if (arguments->word_count != 1) {
        return 2;
    }
    const char *map = arguments->words[0];
    server_process server = {0};
    fw_error error = {"the engine does not start"};
    bool succeeded = server_process_start(&server, arguments, map, 32, TICK_RATE, &error) &&
                     measure_idling(&server, map, true, &error) && measure_idling(&server, map, false, &error) &&
                     measure_pacing(arguments, &error) && measure_bans(arguments, server.user_folder, &error);
    server_process_stop(&server);
    if (!succeeded) {
        fprintf(stderr, "%s\n", error.message);
    }
    return !succeeded;
}
