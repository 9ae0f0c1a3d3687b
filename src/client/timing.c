// A remote client's two clocks. One runs ahead of the server, so that each command arrives just before its tick. The
// other runs behind the snapshots, so that there are two to draw between. Both keep a margin that follows the jitter.
#include "client/client.h"

// Ticks. The server takes commands in once a tick, so the margin is a little more than none.
#define COMMAND_MARGIN 0.75
#define FIRST_MARGIN 2.0
// No more commands are made while those of so many seconds are unanswered.
#define PREDICTION_LIMIT 2.0
// Seconds. Commands are repeated this often while no new one is made.
#define REPEAT_PERIOD 0.05
#define LATENESS_LIMIT 4096.0

static void time_commands(fw_client *client, const fw_command_timing *timing) {
    fw_client_map *map = &client->map;
    const fw_command_history *history = &map->history;
    for (uint32_t back = 0;
         timing->is_known && back < history->made - map->timing.outdated_commands && back < FW_COMMAND_HISTORY;
         back++) {
        const fw_pending_command *command = fw_command_numbered(history, history->made - back);
        if (command->sent.command.tick == timing->tick) {
            // The offset at which it would have been just in time.
            double lateness =
                fmax(fmin((double)timing->arrival - (double)timing->tick, LATENESS_LIMIT), -LATENESS_LIMIT);
            fw_clock_sample(&map->timing.commands, command->clock_offset + lateness, map->info.tick_rate);
            client->stats.command_lead += ((float)(-lateness / map->info.tick_rate) - client->stats.command_lead) / 16;
        }
        if (command->sent.command.tick <= timing->tick) {
            break;
        }
    }
}

static double view_delay(const fw_client *client) {
    const fw_timing *timing = &client->map.timing;
    double least = fw_convar_float(client->convars.interp) * client->map.info.tick_rate;
    return fmax(least, fw_convar_float(client->convars.interp_ratio) * timing->snapshot_spacing +
                           fw_clock_margin(&timing->view));
}

void fw_client_time_snapshot(fw_client *client, const fw_snapshot *snapshot, double arrival) {
    fw_client_map *map = &client->map;
    fw_timing *timing = &map->timing;
    double tick_rate = map->info.tick_rate;
    bool is_first = timing->view.samples == 0;
    double lead = (double)fw_tick_of_stamp(map, snapshot->stamp) - arrival * tick_rate;
    fw_clock_sample(&timing->view, lead, tick_rate);
    // Over the last snapshots, so that those that overtook others do not count as gaps.
    uint32_t count = map->stamps.count < 16 ? map->stamps.count : 16;
    const fw_stamp *recent = map->stamps.items + map->stamps.count - count;
    double spacing = count > 1 ? (double)(recent[count - 1] - recent[0]) / (count - 1) : 1;
    timing->snapshot_spacing += (fmin(spacing, tick_rate) - timing->snapshot_spacing) / (is_first ? 1 : 8);
    if (is_first) {
        timing->view.offset = timing->view.mean - view_delay(client);
    }
    // A clock that a stall left behind the snapshots makes no commands, so nothing would ever correct it.
    if (is_first || timing->commands.offset < lead - 1) {
        double round_trip = fw_channel_stats_of(client->channel).round_trip * tick_rate;
        timing->commands = (fw_steered_clock){.offset = lead + round_trip + FIRST_MARGIN};
        timing->outdated_commands = map->history.made;
    }
    time_commands(client, &snapshot->timing);
}

static void steer(fw_client *client, double seconds) {
    fw_timing *timing = &client->map.timing;
    double tick_rate = client->map.info.tick_rate;
    if (timing->commands.samples > 0) {
        double target = timing->commands.mean + fw_clock_margin(&timing->commands) + COMMAND_MARGIN;
        fw_clock_steer(&timing->commands, target, seconds, tick_rate);
    }
    fw_clock_steer(&timing->view, timing->view.mean - view_delay(client), seconds, tick_rate);
    timing->command_time = timing->now * tick_rate + timing->commands.offset;
    timing->view_time = timing->now * tick_rate + timing->view.offset;
    client->stats.interpolation_delay = (float)((timing->view.mean - timing->view.offset) / tick_rate);
}

static int count_due_ticks(fw_client_map *map) {
    fw_command_history *history = &map->history;
    double most_ahead = fmin(PREDICTION_LIMIT * map->info.tick_rate, FW_COMMAND_HISTORY - 1);
    int64_t newest = (int64_t)fmin(map->timing.command_time, (double)map->prediction.confirmed.tick + most_ahead);
    // After a stall the ticks that were missed get no commands.
    int64_t most = history->made > 0 ? FW_TICKS_PER_FRAME_LIMIT : 1;
    history->last_tick = newest - history->last_tick > most ? newest - most : history->last_tick;
    return newest > history->last_tick ? (int)(newest - history->last_tick) : 0;
}

int fw_client_take_due_ticks(fw_client *client, double now) {
    fw_client_map *map = &client->map;
    double seconds = now - map->timing.now;
    map->timing.now = now;
    if (!map->mirror.replica || !client->channel) {
        return 0;
    }
    int due = 0;
    if (fw_client_is_playing(client)) {
        steer(client, seconds);
        due = count_due_ticks(map);
    }
    if (due == 0 &&
        now >= fmax(map->timing.next_send, map->timing.last_send + 2 / map->info.tick_rate) + REPEAT_PERIOD) {
        fw_client_send_batch(client, now);
    }
    return due;
}

float fw_client_alpha(const fw_client *client) {
    return fw_clamp((float)(client->map.timing.command_time - (double)client->map.history.last_tick), 0, 1);
}
