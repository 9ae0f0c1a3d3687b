// A real flywheel-server in real time, with its services on, and UDP clients that fight, come and go on lossy links.
#include <inttypes.h>
#include <stdio.h>

#include "base/hash.h"
#include "base/log.h"
#include "load_run.h"
#include "probes.h"

#define LOSS 0.1
#define EMPTY_ALLOWANCE (64.0 * 1024)

enum {
    SPARE_SLOTS = 24, // For those who have gone silent, and are not yet dropped
    // Seconds
    TIMEOUT = 10,
    PATIENCE = 30,
    MEAN_VISIT = 60,
    MEAN_QUIET = 20, // Between a client's lines and new names
    PROBE_PERIOD = 2,
};

typedef struct soak {
    load_run load;
    char **maps;
    int map_count, next_map;
    double round_seconds;
    fw_random random;
    int joins, goodbyes, silences, lines, changes;
    double player_ticks, ticks;
    memory_reading reading;
    bool has_reading;
    memory_series full, empty;
    probes probes;
    double next_probe;
    step_audit audit;
} soak;

static bool tick(soak *run, fw_error *error) {
    bool fine = load_run_tick(&run->load, error) && probes_advance(&run->probes, error);
    for (const char *line; (line = server_process_next_line(&run->load.server));) {
        run->has_reading |= !audit_take_line(&run->audit, line) && read_memory_line(line, &run->reading);
    }
    return fine && (run->audit.wrong == 0 || audit_passes(&run->audit, error));
}

static bool happens(soak *run, double mean_seconds) {
    return fw_random_between(&run->random, 0, 1) * mean_seconds * run->load.tick_rate < 1;
}

static void speak(soak *run, load_client *client) {
    bool renames = ++run->lines % 2;
    char text[64];
    fw_format(text, sizeof text, renames ? "a\"%%n;%d" : "say line %d", run->lines);
    load_client_send(
        client, &(fw_session_message){renames ? FW_SESSION_SETTING : FW_SESSION_COMMAND, .name = "name", .text = text});
}

// Whoever leaves is soon replaced.
static bool direct_client(soak *run, int index, fw_error *error) {
    load_client **client = &run->load.clients[index];
    double now = fw_os_time();
    if (!*client) {
        *client = happens(run, 0.25) ? load_client_open(&run->load.commons, index, false, now) : NULL;
        run->joins += *client != NULL;
    } else if (now - load_client_heard_at(*client) > PATIENCE) {
        return fw_fail(error, "client %d has had no snapshot for %d s", index, PATIENCE);
    } else if (happens(run, MEAN_VISIT)) {
        bool is_silent = fw_random_below(&run->random, 3) == 0;
        (is_silent ? load_client_vanish : load_client_close)(*client, now);
        ++*(is_silent ? &run->silences : &run->goodbyes);
        *client = NULL;
    } else if (happens(run, MEAN_QUIET)) {
        speak(run, *client);
    }
    return true;
}

static bool play_for(soak *run, double seconds, fw_error *error) {
    bool fine = true;
    for (double end = fw_os_time() + seconds; fine && fw_os_time() < end;) {
        for (int i = 0; fine && i < run->load.client_count; i++) {
            fine = direct_client(run, i, error);
        }
        if (fine && fw_os_time() >= run->next_probe && probes_are_idle(&run->probes)) {
            run->next_probe = fw_os_time() + PROBE_PERIOD;
            fine = probes_begin(&run->probes, error);
        }
        fine = fine && tick(run, error);
        run->player_ticks += run->load.commons.playing;
        run->ticks++;
    }
    return fine;
}

static bool change_map(soak *run, const char *map, fw_error *error) {
    char command[FW_VFS_PATH_SIZE + 16];
    fw_format(command, sizeof command, "changelevel %s", map);
    run->changes++;
    return server_process_tell(&run->load.server, command, error);
}

static bool read_memory(soak *run, memory_series *series, fw_error *error) {
    run->has_reading = false;
    bool fine = server_process_tell(&run->load.server, "mem", error);
    for (double deadline = fw_os_time() + PATIENCE; fine && !run->has_reading;) {
        fine = tick(run, error) && (fw_os_time() < deadline || fw_fail(error, "the server does not answer"));
    }
    fw_array_push(series, FW_MEM_GENERAL, run->reading);
    return fine;
}

static bool empty_the_server(soak *run, fw_error *error) {
    for (int i = 0; i < run->load.client_count; i++) {
        if (run->load.clients[i]) {
            load_client_close(run->load.clients[i], fw_os_time());
            run->load.clients[i] = NULL;
            run->goodbyes++;
        }
    }
    char line[1024];
    double deadline = fw_os_time() + PATIENCE;
    do {
        if (!load_run_for(&run->load, 0.1, error) || !tick(run, error) ||
            !load_run_ask(&run->load, "net_stats", line, sizeof line, error)) {
            return false;
        }
    } while ((stat_in(line, "clients") != 0 || !probes_are_idle(&run->probes)) && fw_os_time() < deadline);
    return stat_in(line, "clients") == 0 || fw_fail(error, "the server keeps clients that have gone");
}

// Each ends on the first map, where memory is read while it is full, and again when it has been loaded empty.
static bool play_round(soak *run, fw_error *error) {
    double third = run->round_seconds / 3;
    run->next_map = run->map_count > 1 ? run->next_map % (run->map_count - 1) + 1 : 0;
    return play_for(run, third, error) && change_map(run, run->maps[run->next_map], error) &&
           play_for(run, third, error) && change_map(run, run->maps[0], error) && play_for(run, third, error) &&
           read_memory(run, &run->full, error) && empty_the_server(run, error) &&
           change_map(run, run->maps[0], error) && load_run_for(&run->load, fmin(2, third), error) &&
           read_memory(run, &run->empty, error);
}

static void report(const soak *run, const char *stats, server_usage usage) {
    const load_counts *counts = &run->load.commons.counts;
    double seconds = fw_os_time() - run->load.start;
    printf("{\"bench\":\"soak_real\",\"joins\":%d,\"goodbyes\":%d,\"silences\":%d,\"names_and_lines\":%d,"
           "\"map_changes\":%d,\"probes\":%d",
           run->joins, run->goodbyes, run->silences, run->lines, run->changes, run->probes.rounds);
    printf(",\"deaths\":%.0f,\"snapshots\":%.0f,\"resyncs\":%.0f,\"views\":%" PRIu64 ",\"views_compared\":%" PRIu64
           ",\"out_of_step\":%" PRIu64,
           counts->deaths, counts->snapshots, counts->resyncs, run->audit.views, run->audit.compared, run->audit.wrong);
    print_figure("seconds", seconds);
    print_figure("mean_players", run->player_ticks / run->ticks);
    print_figure("cpu_ms_per_s", 1000 * usage.cpu / seconds);
    print_figure("tick_ms_p50", stat_in(stats, "tick_ms_p50"));
    print_figure("tick_ms_p99", stat_in(stats, "tick_ms_p99"));
    print_memory_series("empty", &run->empty);
    print_memory_series("full", &run->full);
    puts("}");
}

static bool play(soak *run, int rounds, fw_error *error) {
    char line[1024];
    fw_format(line, sizeof line, "mp_fraglimit 0; sv_timeout %.0f; sv_showdigests %d; log on",
              fmin(TIMEOUT, fmax(3, run->round_seconds)), AUDIT_PERIOD);
    bool fine =
        server_process_tell(&run->load.server, line, error) && probes_turn_on(&run->probes, &run->load.server, error);
    for (int round = 0; fine && round < rounds; round++) {
        fine = play_round(run, error);
    }
    fine = fine && load_run_ask(&run->load, "net_stats", line, sizeof line, error);
    report(run, fine ? line : "", server_process_usage(&run->load.server));
    return fine && server_process_quit(&run->load.server, error) && audit_passes(&run->audit, error) &&
           memory_is_steady(&run->empty, EMPTY_ALLOWANCE, error);
}

int bench_soak_real(const bench_arguments *arguments) {
    bench_arguments rest = *arguments;
    bool spoils = bench_take_flag(&rest, "--spoil");
    int clients, seconds, rounds;
    if (rest.word_count < 4 || !bench_read_whole(rest.words[0], 1, AUDIT_SLOTS - SPARE_SLOTS - 1, &clients) ||
        !bench_read_whole(rest.words[1], 1, 86400, &seconds) || !bench_read_whole(rest.words[2], 1, seconds, &rounds)) {
        return 2;
    }
    soak *run = FW_NEW(FW_MEM_GENERAL, soak);
    run->maps = rest.words + 3;
    run->map_count = rest.word_count - 3;
    run->round_seconds = (double)seconds / rounds;
    run->audit.spoils = spoils;
    run->load.tick_rate = 64;
    run->load.wanted_clients = run->load.client_count = clients;
    run->load.commons.link.loss = LOSS;
    run->load.commons.audit = &run->audit;
    fw_error error;
    bool fine =
        load_run_start(&run->load, arguments, run->maps[0], clients + SPARE_SLOTS, &error) && play(run, rounds, &error);
    if (!fine) {
        fw_log(FW_LOG_ERROR, "%s", error.message);
    }
    probes_stop(&run->probes);
    load_run_stop(&run->load);
    fw_array_free(&run->full);
    fw_array_free(&run->empty);
    fw_free(run);
    return fine ? 0 : 1;
}
