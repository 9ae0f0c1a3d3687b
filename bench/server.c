// What a real flywheel-server costs while this process plays its clients, over UDP on loopback.
#include <stdio.h>
#include <time.h>

#include "base/log.h"
#include "load_client.h"
#include "server_process.h"

enum {
    CLIENT_LIMIT = 512,
    ALL_DECODE_LIMIT = 64,
    USUAL_DECODERS = 8,     // Past that
    JOINS_PER_SECOND = 128, // Half of the key exchanges that a server allows
    JOIN_SECONDS = 60,
    ANSWER_SECONDS = 30,
    WARM_UP_SECONDS = 3,
};

typedef struct load_run {
    const char *map;
    int wanted_clients, tick_rate;
    int decoders; // How many clients decode whole snapshots
    double seconds;

    server_process server;
    load_commons commons;
    load_client *clients[CLIENT_LIMIT];
    int client_count;
    double start;
    int64_t ticks;
} load_run;

typedef struct reading {
    double time, own_cpu;
    server_usage server;
} reading;

static reading take_reading(const load_run *run) {
    return (reading){fw_os_time(), (double)clock() / CLOCKS_PER_SEC, server_process_usage(&run->server)};
}

// The clients' turns are spread evenly over the tick. Ticks that this process misses are not made up for.
static bool play_tick(load_run *run, fw_error *error) {
    double now = fw_os_time();
    for (int i = 0; i < run->client_count || i == 0; i++) {
        double phase = i / fmax(run->wanted_clients, 1);
        double due = run->start + ((double)run->ticks + phase) / run->tick_rate;
        if (now < due) {
            fw_os_sleep_until(due);
            now = fw_os_time();
        }
        if (i < run->client_count) {
            load_client_turn(run->clients[i], now, run->ticks + (int64_t)((now - due) * run->tick_rate));
            now = fw_os_time();
        }
    }
    run->ticks = (int64_t)fmax((double)run->ticks + 1, (now - run->start) * run->tick_rate);
    return server_process_listen(&run->server, error) &&
           (!*run->commons.fault.message || fw_fail(error, "%s", run->commons.fault.message));
}

static bool play_for(load_run *run, double seconds, fw_error *error) {
    bool fine = true;
    for (double end = fw_os_time() + seconds; fine && fw_os_time() < end;) {
        fine = play_tick(run, error);
    }
    return fine;
}

static bool join(load_run *run, fw_error *error) {
    run->commons.server = run->server.address;
    run->start = fw_os_time();
    while (run->commons.playing < run->wanted_clients) {
        double now = fw_os_time();
        while (run->client_count < fmin(run->wanted_clients, (now - run->start) * JOINS_PER_SECOND)) {
            bool skims = run->client_count * run->decoders % run->wanted_clients >= run->decoders;
            load_client *client = load_client_open(&run->commons, run->client_count, skims, now);
            if (!client) {
                return fw_fail(error, "%s", run->commons.fault.message);
            }
            run->clients[run->client_count++] = client;
        }
        if (!play_tick(run, error)) {
            return false;
        }
        if (now - run->start > JOIN_SECONDS) {
            return fw_fail(error, "%d of %d clients have joined after %d s", run->commons.playing, run->wanted_clients,
                           JOIN_SECONDS);
        }
    }
    return true;
}

// Plays on until the server has answered `command`, which ends with net_stats.
static bool ask_for_stats(load_run *run, const char *command, char *line, size_t size, fw_error *error) {
    const char *answer = NULL;
    bool fine = server_process_tell(&run->server, command, error);
    for (double deadline = fw_os_time() + ANSWER_SECONDS; fine && !answer;) {
        fine = play_tick(run, error) && (fw_os_time() < deadline || fw_fail(error, "the server does not answer"));
        answer = server_process_answer(&run->server, "prediction_errors");
    }
    if (fine) {
        fw_format(line, size, "%.*s", (int)strcspn(answer, "\n"), answer);
    }
    return fine;
}

// Not a number if the line lacks it.
static double stat_in(const char *line, const char *name) {
    char key[64];
    fw_format(key, sizeof key, " %s ", name);
    const char *found = strstr(line, key);
    double value;
    return found && fw_scan_number(found + strlen(key), &value) ? value : NAN;
}

static void print_figure(const char *name, double value) {
    if (isfinite(value)) {
        printf(",\"%s\":%.3f", name, value);
    }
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

static bool measure(load_run *run, fw_error *error) {
    char first[1024], last[1024];
    if (!play_for(run, fmin(WARM_UP_SECONDS, run->seconds), error) ||
        !ask_for_stats(run, "net_stats reset; net_stats", first, sizeof first, error)) {
        return false;
    }
    run->commons.counts = (load_counts){0};
    reading before = take_reading(run);
    if (!play_for(run, run->seconds, error)) {
        return false;
    }
    reading after = take_reading(run);
    load_counts counts = run->commons.counts;
    if (!ask_for_stats(run, "net_stats", last, sizeof last, error)) {
        return false;
    }
    double seconds = after.time - before.time, ticks = seconds * run->tick_rate;
    printf("{\"bench\":\"server\",\"map\":\"%s\",\"players\":%d,\"decoders\":%.0f,\"deaths\":%.0f", run->map,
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

static bool read_whole(const char *text, int low, int high, int *value) {
    double number;
    bool valid = fw_parse_number(text, &number) && number >= low && number <= high && number == floor(number);
    *value = valid ? (int)number : 0;
    return valid;
}

static bool read_arguments(const bench_arguments *arguments, load_run *run) {
    const char *words[3];
    int count = 0;
    for (int i = 0; i < arguments->word_count; i++) {
        if (strcmp(arguments->words[i], "--tickrate") == 0) {
            if (++i == arguments->word_count || !read_whole(arguments->words[i], 10, 1000, &run->tick_rate)) {
                return false;
            }
        } else if (strcmp(arguments->words[i], "--decoders") == 0) {
            if (++i == arguments->word_count || !read_whole(arguments->words[i], 1, CLIENT_LIMIT, &run->decoders)) {
                return false;
            }
        } else if (count++ < 3) {
            words[count - 1] = arguments->words[i];
        }
    }
    run->map = count == 3 ? words[0] : NULL;
    return run->map && read_whole(words[1], 0, CLIENT_LIMIT, &run->wanted_clients) &&
           fw_parse_number(words[2], &run->seconds) && run->seconds > 0 && run->seconds <= 3600;
}

int bench_server(const bench_arguments *arguments) {
    load_run run = {.tick_rate = 64};
    if (!read_arguments(arguments, &run)) {
        fw_log(FW_LOG_ERROR, "CLIENTS is 0 to %d, SECONDS at most 3600, and the tick rate 10 to 1000", CLIENT_LIMIT);
        return 2;
    }
    if (run.decoders == 0) {
        run.decoders = run.wanted_clients <= ALL_DECODE_LIMIT ? run.wanted_clients : USUAL_DECODERS;
    }
    fw_registry *registry = fw_registry_create();
    run.commons.registry = registry;
    fw_error error;
    bool fine = server_process_start(&run.server, arguments, run.map, run.wanted_clients, run.tick_rate, &error) &&
                join(&run, &error) && measure(&run, &error);
    if (!fine) {
        fw_log(FW_LOG_ERROR, "%s", error.message);
    }
    for (int i = 0; i < run.client_count; i++) {
        load_client_close(run.clients[i], fw_os_time());
    }
    server_process_stop(&run.server);
    fw_snapshot_free(&run.commons.snapshot);
    fw_array_free(&run.commons.scratch);
    fw_registry_destroy(registry);
    return fine ? 0 : 1;
}
