// The figures about connections, and about how long ticks take.
#include <inttypes.h>

#include "engine/internal.h"

fw_net_readout fw_engine_net_readout(const fw_engine *engine) {
    const fw_network *network = &engine->network;
    bool is_beside_server = engine->thread.is_away;
    fw_net_readout readout = {
        .is_remote = network->session != NULL,
        .remote_clients = is_beside_server ? engine->thread.peer_count : (int)network->peers.all.count,
        .tick_rate = 1 / fw_engine_tick_interval(engine),
        .clock = network->clock,
    };
    if (engine->client) {
        readout.client = fw_client_stats_of(engine->client);
    }
    if (!network->session) {
        readout.channel = is_beside_server ? engine->thread.peer_stats : fw_peers_stats(&network->peers);
    } else if (network->session->channel) {
        readout.channel = fw_channel_stats_of(network->session->channel);
    }
    return readout;
}

void fw_count_tick_time(fw_tick_times *times, double seconds) {
    int exponent;
    double fraction = frexp(fmin(fmax(seconds * 1e6, 1), (1 << FW_TIME_OCTAVES) - 1), &exponent);
    times->counts[(exponent - 1) * FW_TIME_STEPS + (int)((2 * fraction - 1) * FW_TIME_STEPS)]++;
    times->count++;
    times->total += seconds;
    times->longest = fmax(times->longest, seconds);
}

// The upper edge of the step that holds it, so that it is never too low.
static double percentile_ms(const fw_tick_times *times, double share) {
    uint64_t below = 0;
    int step = 0;
    while ((double)(below += times->counts[step]) < share * (double)times->count) {
        step++;
    }
    double edge = ldexp(1 + (step % FW_TIME_STEPS + 1.0) / FW_TIME_STEPS, step / FW_TIME_STEPS) / 1000;
    return fmin(edge, 1000 * times->longest);
}

static void add_client_figures(fw_string *line, const fw_client_stats *c) {
    fw_string_format(
        line, "commands %" PRIu64 " snapshots %" PRIu64 " predicted_commands %" PRIu64 " prediction_errors %" PRIu64,
        c->commands, c->snapshots, c->predicted_commands, c->prediction_errors);
    fw_string_format(line, " last_error %.3f pending_commands %u resyncs %" PRIu64 " extrapolated_frames %" PRIu64,
                     c->last_error, c->pending_commands, c->resyncs, c->extrapolated_frames);
    fw_string_format(line, " entities %u snapshot_bytes %u interp_ms %.1f lead_ms %.1f", c->entities, c->snapshot_bytes,
                     1000 * c->interpolation_delay, 1000 * c->command_lead);
}

static void add_channel_figures(fw_string *line, const fw_channel_stats *c) {
    fw_string_format(line, " ping_ms %.1f jitter_ms %.1f loss_percent %.1f", 1000 * c->round_trip, 1000 * c->jitter,
                     100 * c->loss);
    fw_string_format(line, " packets_in %" PRIu64 " packets_out %" PRIu64 " bytes_in %" PRIu64 " bytes_out %" PRIu64,
                     c->packets_received, c->packets_sent, c->bytes_received, c->bytes_sent);
    fw_string_format(line, " choked %" PRIu64 " backlog %zu", c->payloads_choked, c->backlog);
}

void fw_print_net_stats(const fw_engine *engine) {
    fw_net_readout readout = fw_engine_net_readout(engine);
    fw_string line = {0};
    add_client_figures(&line, &readout.client);
    add_channel_figures(&line, &readout.channel);
    if (!readout.is_remote) {
        const fw_tick_times *times = &engine->network.tick_times;
        fw_string_format(
            &line, " clients %d ticks %" PRIu64 " tick_ms_mean %.4f tick_ms_p50 %.4f tick_ms_p99 %.4f tick_ms_max %.4f",
            readout.remote_clients, times->count, 1000 * times->total / fmax(1, (double)times->count),
            percentile_ms(times, 0.5), percentile_ms(times, 0.99), 1000 * times->longest);
        fw_string_format(&line, " postponed %" PRIu64, engine->server->replication.postponed);
    }
    fw_print("%s", line.items);
    fw_array_free(&line);
}
