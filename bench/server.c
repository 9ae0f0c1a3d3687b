// What a real flywheel-server costs while this process plays its clients, over UDP on loopback.
#include <stdio.h>
#include <time.h>

#include "base/log.h"
#include "load_run.h"

enum {
    ALL_DECODE_LIMIT = 64,
    USUAL_DECODERS = 8, // Past that
    WARM_UP_SECONDS = 3,
};

typedef struct reading {
    double time, own_cpu;
    server_usage server;
} reading;

static reading take_reading(const load_run *run) {
    return (reading){fw_os_time(), (double)clock() / CLOCKS_PER_SEC, server_process_usage(&run->server)};
}

static void print_client_figures(const load_run *run, const load_counts *counts, double seconds) {
    double client_seconds = seconds * run->client_count;
    print_figure("down_bytes_per_s", counts->down_bytes / client_seconds);
    print_figure("up_bytes_per_s", counts->up_bytes / client_seconds);
    print_figure("down_packets_per_s", counts->down_packets / client_seconds);
    print_figure("up_packets_per_s", counts->up_packets / client_seconds);
    print_figure("cmds_per_s", counts->commands / client_seconds);
    print_figure("snapshots_per_s", counts->snapshots / client_seconds);
    print_figure("mean_speed", counts->speed / counts->snapshots);
    print_figure("cmd_age_ms", counts->command_age / counts->snapshots * 1000 / run->tick_rate);
    print_figure("players_seen", counts->players_seen / counts->whole_snapshots);
    print_figure("players_updated", counts->players_updated / counts->whole_snapshots);
}

static bool measure(load_run *run, const char *map, double duration, fw_error *error) {
    char first[1024], last[1024];
    if (!load_run_for(run, fmin(WARM_UP_SECONDS, duration), error) ||
        !load_run_ask(run, "net_stats reset; net_stats", first, sizeof first, error)) {
        return false;
    }
    run->commons.counts = (load_counts){0};
    reading before = take_reading(run);
    if (!load_run_for(run, duration, error)) {
        return false;
    }
    reading after = take_reading(run);
    load_counts counts = run->commons.counts;
    if (!load_run_ask(run, "net_stats", last, sizeof last, error)) {
        return false;
    }
    double seconds = after.time - before.time, ticks = seconds * run->tick_rate;
    printf("{\"bench\":\"server\",\"map\":\"%s\",\"players\":%d,\"decoders\":%.0f,\"deaths\":%.0f", map,
           run->client_count, fmin(run->decoders, run->client_count), counts.deaths);
    print_figure("seconds", seconds);
    print_figure("tick_ms", 1000.0 / run->tick_rate);
    print_figure("cpu_ms_per_s", 1000 * (after.server.cpu - before.server.cpu) / seconds);
    print_figure("cpu_ms_per_tick", 1000 * (after.server.cpu - before.server.cpu) / ticks);
    print_figure("user_ms_per_tick", 1000 * (after.server.user - before.server.user) / ticks);
    print_figure("sys_ms_per_tick", 1000 * (after.server.system - before.server.system) / ticks);
    print_figure("tick_ms_p50", stat_in(last, "tick_ms_p50"));
    print_figure("tick_ms_p99", stat_in(last, "tick_ms_p99"));
    print_figure("tick_ms_max", stat_in(last, "tick_ms_max"));
    print_figure("rss_mib", after.server.resident_mib);
    print_client_figures(run, &counts, seconds);
    print_figure("updates_postponed", stat_in(last, "postponed") - stat_in(first, "postponed"));
    print_figure("generator_cpu", (after.own_cpu - before.own_cpu) / seconds);
    puts("}");
    return true;
}

static bool read_arguments(const bench_arguments *arguments, load_run *run, const char **map, double *duration) {
    const char *words[3];
    int count = 0;
    for (int i = 0; i < arguments->word_count; i++) {
        if (strcmp(arguments->words[i], "--tickrate") == 0) {
            if (++i == arguments->word_count || !bench_read_whole(arguments->words[i], 10, 1000, &run->tick_rate)) {
                return false;
            }
        } else if (strcmp(arguments->words[i], "--decoders") == 0) {
            if (++i == arguments->word_count ||
                !bench_read_whole(arguments->words[i], 1, CLIENT_LIMIT, &run->decoders)) {
                return false;
            }
        } else if (count++ < 3) {
            words[count - 1] = arguments->words[i];
        }
    }
    *map = count == 3 ? words[0] : NULL;
    return *map && bench_read_whole(words[1], 0, CLIENT_LIMIT, &run->wanted_clients) &&
           fw_parse_number(words[2], duration) && *duration > 0 && *duration <= 3600;
}

int bench_server(const bench_arguments *arguments) {
    load_run run = {.tick_rate = 64};
    const char *map;
    double duration;
    if (!read_arguments(arguments, &run, &map, &duration)) {
        fw_log(FW_LOG_ERROR, "CLIENTS is 0 to %d, SECONDS at most 3600, and the tick rate 10 to 1000", CLIENT_LIMIT);
        return 2;
    }
    if (run.decoders == 0) {
        run.decoders = run.wanted_clients <= ALL_DECODE_LIMIT ? run.wanted_clients : USUAL_DECODERS;
    }
    fw_error error;
    bool fine = load_run_start(&run, arguments, map, run.wanted_clients, &error) && load_run_join(&run, &error) &&
                measure(&run, map, duration, &error);
    if (!fine) {
        fw_log(FW_LOG_ERROR, "%s", error.message);
    }
    load_run_stop(&run);
    return fine ? 0 : 1;
}
