// Taking in what the server sent, a snapshot at a time.
#include "client/client.h"

enum {
    // Of what waits to be read. It is reached only when frames stop.
    PAYLOAD_LIMIT = 1024,
    MESSAGE_BYTE_LIMIT = 64 << 20,
};

void fw_client_take_payload(fw_client *client, double now, fw_reader payload) {
    fw_inbox *inbox = &client->map.inbox;
    if (!client->map.mirror.replica) {
        return;
    }
    if (inbox->arrivals.count == PAYLOAD_LIMIT) {
        inbox->has_overflowed = true;
        return;
    }
    fw_parcels_add(&inbox->payloads, payload.data + payload.position, fw_reader_left(&payload));
    fw_array_push(&inbox->arrivals, FW_MEM_CLIENT, now);
}

void fw_client_take_message(fw_client *client, fw_reader message) {
    fw_parcels *messages = &client->map.inbox.messages;
    if (messages->bytes.count > MESSAGE_BYTE_LIMIT) {
        fw_error_set(&client->map.fault, "the server sent over %d MiB of messages in one frame",
                     MESSAGE_BYTE_LIMIT >> 20);
    } else if (client->map.level) {
        fw_parcels_add(messages, message.data + message.position, fw_reader_left(&message));
    }
}

static void note_stamp(fw_client_map *map, fw_stamp stamp) {
    uint32_t place = map->stamps.count;
    while (place > 0 && map->stamps.items[place - 1] > stamp) {
        place--;
    }
    if (place > 0 && map->stamps.items[place - 1] == stamp) {
        return;
    }
    fw_array_reserve(&map->stamps, FW_MEM_CLIENT, FW_STAMP_HISTORY);
    fw_stamp *stamps = map->stamps.items;
    memmove(stamps + place + 1, stamps + place, (map->stamps.count++ - place) * sizeof *stamps);
    stamps[place] = stamp;
    if (map->stamps.count == FW_STAMP_HISTORY) {
        map->stamps.count /= 2;
        memmove(stamps, stamps + map->stamps.count, map->stamps.count * sizeof *stamps);
    }
}

static void take_updates(fw_client *client, const fw_snapshot *snapshot) {
    fw_mirror *mirror = &client->map.mirror;
    for (uint32_t i = 0; i < snapshot->updates.count; i++) {
        uint32_t object = snapshot->updates.items[i].object;
        fw_version version = fw_replica_version(mirror->replica, object, UINT32_MAX);
        if (version.stamp != snapshot->stamp) {
            continue; // The snapshot is late, and a later one has told of this already
        }
        fw_mirror_take(mirror, object, version, fw_client_tell_news, client);
        if (!version.is_absent &&
            fw_layout_at(fw_replica_schema(mirror->replica), version.layout)->kind == FW_LAYOUT_OWNER) {
            fw_client_take_owner(client, version);
        }
    }
}

static void begin_update_stage(fw_client *client, fw_stage marker, fw_frame_stage stage) {
    fw_mark_stage(client->desc.stages, marker);
    fw_client_tell_stage(client, stage);
}

void fw_client_read_snapshot(fw_client *client, const fw_snapshot *snapshot) {
    fw_client_map *map = &client->map;
    fw_stage_tracer *stages = client->desc.stages;
    if (!fw_replica_store(map->mirror.replica, snapshot)) {
        fw_error_set(&map->fault, "the server's entities take more memory than a client allows");
        return;
    }
    fw_record_snapshot(client, snapshot);
    note_stamp(map, snapshot->stamp);
    fw_mark_stage(stages, FW_STAGE_PREDICT_PRE_PACKET);
    map->poses_valid = false;
    begin_update_stage(client, FW_STAGE_UPDATE_START, FW_FRAME_UPDATE_START);
    begin_update_stage(client, FW_STAGE_UPDATE_PRE_DATA, FW_FRAME_UPDATE_PRE_DATA);
    take_updates(client, snapshot);
    begin_update_stage(client, FW_STAGE_UPDATE_POST_DATA_START, FW_FRAME_UPDATE_POST_DATA_START);
    begin_update_stage(client, FW_STAGE_UPDATE_POST_DATA, FW_FRAME_UPDATE_POST_DATA);
    begin_update_stage(client, FW_STAGE_UPDATE_POST_DATA_END, FW_FRAME_UPDATE_POST_DATA_END);
    fw_mark_stage(stages, FW_STAGE_PREDICT_POST_PACKET);
    fw_client_keep_temporary_events(map, snapshot);
    begin_update_stage(client, FW_STAGE_UPDATE_TRANSMIT_CHANGES, FW_FRAME_UPDATE_TRANSMIT_CHANGES);
    fw_mirror_add_and_drop(&map->mirror, fw_client_tell_news, client);
    fw_client_reconcile(client);
    map->poses_valid = fw_client_is_playing(client);
    begin_update_stage(client, FW_STAGE_UPDATE_END, FW_FRAME_UPDATE_END);
    fw_mark_stage(stages, FW_STAGE_PREDICT_POST_NETWORK);
    client->stats.snapshots++;
}

static void ask_for_resync(fw_client *client, fw_stamp failed) {
    fw_write_resync(&client->scratch, failed);
    fw_channel_send_message(client->channel, client->scratch.items, client->scratch.count);
    client->stats.resyncs++;
}

static void read_payload(fw_client *client, fw_reader payload, double arrival) {
    fw_client_map *map = &client->map;
    fw_decoding result = fw_replica_decode(map->mirror.replica, payload, &map->snapshot);
    if (result == FW_DECODED) {
        fw_client_read_snapshot(client, &map->snapshot);
        fw_client_time_snapshot(client, &map->snapshot, arrival);
        client->stats.snapshot_bytes = (uint32_t)payload.size;
    } else if (result == FW_DECODING_NO_BASELINE) {
        ask_for_resync(client, map->snapshot.stamp);
    } else if (result == FW_DECODING_MALFORMED) {
        fw_error_set(&map->fault, "the server sent a malformed snapshot");
    }
}

static void read_payloads(fw_client *client) {
    fw_inbox *inbox = &client->map.inbox;
    for (uint32_t i = 0; i < inbox->arrivals.count && client->channel && !fw_client_fault(client); i++) {
        read_payload(client, fw_parcel_at(&inbox->payloads, i), inbox->arrivals.items[i]);
    }
    if (inbox->has_overflowed && client->channel) {
        ask_for_resync(client, UINT32_MAX);
    }
    fw_parcels_clear(&inbox->payloads);
    inbox->arrivals.count = 0;
    inbox->has_overflowed = false;
}

static void read_copy(fw_client *client) {
    fw_local_link *link = client->desc.link;
    const fw_client_map *map = &client->map;
    if (map->stamps.count > 0 && link->snapshot.stamp > map->stamps.items[map->stamps.count - 1]) {
        fw_stamp ticks = link->snapshot.stamp - map->stamps.items[map->stamps.count - 1];
        fw_age_debug_shapes(&client->server_debug, (float)(ticks / map->info.tick_rate));
    }
    for (uint32_t i = 0; i < link->debug.shapes.count; i++) {
        fw_debug_add(&client->server_debug, &link->debug.shapes.items[i]);
    }
    if (map->mirror.replica) {
        fw_client_read_snapshot(client, &link->snapshot);
    }
    fw_snapshot_clear(&link->snapshot);
    link->debug.shapes.count = 0;
    link->snapshot_sent = false;
}

void fw_client_read(fw_client *client) {
    bool is_local = client->desc.link->snapshot_sent;
    fw_parcels *messages = is_local ? &client->desc.link->messages : &client->map.inbox.messages;
    for (uint32_t i = 0; i < messages->ends.count && !fw_client_fault(client); i++) {
        fw_client_read_state_message(client, fw_parcel_at(messages, i));
    }
    if (is_local) {
        read_copy(client);
    } else {
        read_payloads(client);
    }
    for (uint32_t i = 0; i < messages->ends.count && !fw_client_fault(client); i++) {
        fw_client_read_news_message(client, fw_parcel_at(messages, i));
    }
    fw_parcels_clear(messages);
}
