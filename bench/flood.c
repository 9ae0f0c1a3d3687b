// What a stream of bad datagrams costs a full server and its players: the same seconds without it, and with it.
#include <stdio.h>

#include "base/log.h"
#include "flooder.h"
#include "load_run.h"

enum {
    DECODERS = 4, // The flood needs the processor
    WARM_UP_SECONDS = 2,
};

typedef FW_ARRAY(double) sample_list;

// The server's clock is read once in each of this process's ticks. After a missed tick that spans several of the
// server's, so such a sample is left out.
static bool play_and_sample(load_run *run, double seconds, sample_list *cpu, fw_error *error) {
    double before = server_process_cpu(&run->server), then = fw_os_time();
    for (double end = then + seconds; then < end;) {
        if (!load_run_tick(run, error)) {
            return false;
        }
        double after = server_process_cpu(&run->server), now = fw_os_time();
        if ((now - then) * run->tick_rate < 1.5) {
            fw_array_push(cpu, FW_MEM_GENERAL, 1000 * (after - before));
        }
        before = after;
        then = now;
    }
    return true;
}

static void print_flood(const flood_counts *sent, double seconds) {
    print_figure("flood_datagrams_per_s", sent->datagrams / seconds);
    print_figure("flood_mb_per_s", sent->bytes / seconds / 1e6);
    print_figure("flood_handshakes_per_s", sent->handshakes / seconds);
    print_figure("flood_cpu", sent->cpu / seconds);
}

static bool measure(load_run *run, const char *name, double seconds, const flood_plan *plan, fw_error *error) {
    char line[1024];
    flooder child;
    if (!load_run_ask(run, "net_stats reset; net_stats", line, sizeof line, error) ||
        (plan && !flooder_start(&child, plan, error))) {
        return false;
    }
    double start = fw_os_time(), cpu = server_process_cpu(&run->server), packets = stat_in(line, "packets_in");
    sample_list samples = {0};
    run->commons.counts = (load_counts){0};
    bool fine =
        play_and_sample(run, seconds, &samples, error) && load_run_ask(run, "net_stats", line, sizeof line, error);
    double spent = fw_os_time() - start, client_seconds = spent * run->client_count;
    cpu = server_process_cpu(&run->server) - cpu;
    flood_counts sent = {0};
    fine = (!plan || flooder_finish(&child, &sent, error)) && fine;
    if (fine) {
        const load_counts *counts = &run->commons.counts;
        printf("{\"bench\":\"flood\",\"phase\":\"%s\",\"players\":%.0f", name, stat_in(line, "clients"));
        print_flood(&sent, seconds);
        print_figure("tick_ms", 1000.0 / run->tick_rate);
        print_figure("cpu_ms_per_tick", 1000 * cpu / (spent * run->tick_rate));
        print_figure("cpu_ms_max", samples.count ? bench_percentile(samples.items, samples.count, 1) : NAN);
        print_figure("tick_ms_p50", stat_in(line, "tick_ms_p50"));
        print_figure("tick_ms_p99", stat_in(line, "tick_ms_p99"));
        print_figure("tick_ms_max", stat_in(line, "tick_ms_max"));
        print_figure("snapshots_per_s", counts->snapshots / client_seconds);
        print_figure("cmds_per_s", counts->commands / client_seconds);
        print_figure("packets_sent_per_s", counts->up_packets / client_seconds);
        print_figure("packets_taken_per_s", (stat_in(line, "packets_in") - packets) / client_seconds);
        print_figure("cmd_age_ms", counts->command_age / counts->snapshots * 1000 / run->tick_rate);
        puts("}");
    }
    fw_array_free(&samples);
    return fine;
}

static bool compare(load_run *run, double seconds, bool has_insider, fw_error *error) {
    if (!load_run_for(run, fmin(WARM_UP_SECONDS, seconds), error) || !measure(run, "quiet", seconds, NULL, error)) {
        return false;
    }
    fw_datagram *samples = FW_NEW_ARRAY(FW_MEM_GENERAL, fw_datagram, run->client_count);
    for (int i = 0; i < run->client_count; i++) {
        samples[i] = *load_client_last_packet(run->clients[i]);
    }
    flood_plan plan = {run->server.address, seconds, samples, run->client_count,
                       has_insider ? load_client_port(run->clients[0]) : NULL};
    bool fine = measure(run, has_insider ? "insider" : "flood", seconds, &plan, error);
    fw_free(samples);
    return fine;
}

int bench_flood(const bench_arguments *arguments) {
    bench_arguments rest = *arguments;
    bool has_insider = bench_take_flag(&rest, "--insider");
    load_run run = {.tick_rate = 64, .decoders = DECODERS};
    double seconds;
    if (rest.word_count != 3 || !bench_read_whole(rest.words[1], 1, CLIENT_LIMIT, &run.wanted_clients) ||
        !fw_parse_number(rest.words[2], &seconds) || seconds <= 0 || seconds > 20) {
        return 2;
    }
    fw_error error;
    bool fine = load_run_start(&run, arguments, rest.words[0], run.wanted_clients, &error) &&
                load_run_join(&run, &error) && compare(&run, seconds, has_insider, &error);
    if (!fine) {
        fw_log(FW_LOG_ERROR, "%s", error.message);
    }
    load_run_stop(&run);
    return fine ? 0 : 1;
}
