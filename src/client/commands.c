// Making and sending one command for each tick.
#include "client/client.h"

void fw_client_show_hud_input(fw_client *client) {
    if (client->desc.hooks->hud_input) {
        client->desc.hooks->hud_input(client, fw_controls_buttons(&client->controls));
    }
}

void fw_client_create_move(fw_client *client) {
    fw_client_map *map = &client->map;
    fw_command_history *history = &map->history;
    if (!fw_client_is_playing(client)) {
        return;
    }
    fw_user_command command = fw_controls_make_command(&client->controls, (float)(1 / map->info.tick_rate));
    uint32_t number = command.number = history->made + 1;
    int64_t tick = command.tick = history->last_tick + 1;
    if (client->desc.hooks->create_move) {
        client->desc.hooks->create_move(client, &command);
        fw_angles view = command.view_angles;
        client->controls.view_angles =
            (fw_angles){fw_wrap_angle(view.pitch), fw_wrap_angle(view.yaw), fw_wrap_angle(view.roll)};
    }
    command.number = history->made = number;
    command.tick = history->last_tick = tick;
    map->seen.mover_lag = (float)((double)tick - map->own_time);
    *fw_command_numbered(history, number) = (fw_pending_command){
        .sent = {command, map->prediction.shown.view_serial, map->seen},
        .clock_offset = map->timing.commands.offset,
    };
}

void fw_client_send_command(fw_client *client, double now) {
    const fw_command_history *history = &client->map.history;
    if (!fw_client_is_playing(client)) {
        return;
    }
    client->stats.commands++;
    if (!client->channel) {
        fw_array_push(&client->desc.link->commands, FW_MEM_CLIENT, fw_command_numbered(history, history->made)->sent);
    } else if (now >= client->map.timing.next_send) {
        fw_client_send_batch(client, now);
    }
}

void fw_client_send_batch(fw_client *client, double now) {
    fw_client_map *map = &client->map;
    const fw_command_history *history = &map->history;
    uint32_t unanswered = history->made - history->answered;
    fw_command_batch batch;
    batch.epoch = map->info.epoch;
    batch.count = unanswered < FW_COMMANDS_PER_PAYLOAD ? unanswered : FW_COMMANDS_PER_PAYLOAD;
    for (uint32_t i = 0; i < batch.count; i++) {
        batch.items[i] = fw_command_numbered(history, history->made - batch.count + 1 + i)->sent;
    }
    fw_write_commands(&client->scratch, &batch);
    fw_channel_send_payload(client->channel, now, client->scratch.items, client->scratch.count, 0);
    // However low the rate, each command goes in two packets.
    double rate = fw_convar_float(client->convars.command_rate);
    double ticks = rate > 0 ? fmin(map->info.tick_rate / rate, FW_COMMANDS_PER_PAYLOAD / 2.0) : 0;
    map->timing.next_send = now + (ticks > 1 ? (ticks - 0.5) / map->info.tick_rate : 0);
    map->timing.last_send = now;
}
