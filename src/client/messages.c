// The server's reliable messages, and its temporary events.
#include "client/client.h"
#include "client/demo_file.h"

static bool start_world(fw_client *client, fw_reader *message) {
    fw_client_map *map = &client->map;
    fw_error error = {"it has come twice"};
    fw_replica *replica = map->mirror.replica ? NULL : fw_replica_create(message, client->desc.registry, &error);
    if (!replica) {
        fw_error_set(&map->fault, "the server's description of the map is refused: %s", error.message);
        return true;
    }
    fw_add_bytes(&map->world_message, message->data, message->size);
    map->info = *fw_replica_info(replica);
    map->mirror = (fw_mirror){
        .level = map->level,
        .replica = replica,
        .model_cache = client->desc.models,
        .space = {.collision = map->collision,
                  .tick_rate = (float)map->info.tick_rate,
                  .has_ladders = fw_level_has_ladders(map->level)},
    };
    map->history.ring = FW_NEW_ARRAY(FW_MEM_CLIENT, fw_pending_command, FW_COMMAND_HISTORY);
    map->timing.last_send = -INFINITY;
    return true;
}

static bool read_roster_entry(fw_client_map *map, fw_reader *message) {
    fw_roster_entry entry;
    if (!fw_read_roster_entry(message, &entry) || entry.info.entity.index > map->info.player_slots) {
        return false;
    }
    while (map->roster.count <= entry.info.entity.index) {
        fw_array_push(&map->roster, FW_MEM_CLIENT, (fw_player_info){0});
    }
    map->roster.items[entry.info.entity.index] = entry.has_left ? (fw_player_info){0} : entry.info;
    return true;
}

// The first effect whose entity's index is no lower.
static uint32_t place_of_effect(const fw_client_map *map, uint32_t index) {
    uint32_t low = 0;
    for (uint32_t high = map->effects.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (map->effects.items[middle].source.index < index) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool read_effect(fw_client_map *map, fw_reader *message) {
    fw_effect_entry entry;
    if (!fw_read_effect_entry(message, &entry) || entry.source.index >= FW_ENTITY_LIMIT) {
        return false;
    }
    uint32_t place = place_of_effect(map, entry.source.index);
    if (place == map->effects.count || map->effects.items[place].source.index != entry.source.index) {
        fw_array_reserve(&map->effects, FW_MEM_CLIENT, map->effects.count + 1);
        memmove(map->effects.items + place + 1, map->effects.items + place,
                (map->effects.count++ - place) * sizeof entry);
    }
    map->effects.items[place] = entry;
    return true;
}

const fw_move_effect *fw_client_effect_of(const fw_client_map *map, fw_entity source) {
    uint32_t place = place_of_effect(map, source.index);
    const fw_effect_entry *entry = place < map->effects.count ? &map->effects.items[place] : NULL;
    return entry && entry->has_effect && fw_entity_equal(entry->source, source) ? &entry->effect : NULL;
}

static void refuse(fw_client *client, int kind) {
    fw_error_set(&client->map.fault, "the server sent a malformed message of kind %d", kind);
}

void fw_client_read_state_message(fw_client *client, fw_reader message) {
    int kind = fw_read_u8(&message);
    bool is_sound = kind == FW_MESSAGE_EVENT || kind == FW_MESSAGE_USER;
    if (kind == FW_MESSAGE_WORLD) {
        is_sound = start_world(client, &message);
    } else if (kind == FW_MESSAGE_ROSTER) {
        is_sound = read_roster_entry(&client->map, &message);
    } else if (kind == FW_MESSAGE_EFFECT) {
        is_sound = read_effect(&client->map, &message);
    }
    if (!is_sound) {
        refuse(client, kind);
    } else if (kind == FW_MESSAGE_ROSTER) {
        fw_record_message(client, message);
    }
}

void fw_client_read_news_message(fw_client *client, fw_reader message) {
    const fw_client_hooks *hooks = client->desc.hooks;
    int kind = fw_read_u8(&message);
    fw_user_message user_message;
    fw_event_list_clear(&client->heard);
    if ((kind == FW_MESSAGE_EVENT && !fw_read_event(&message, &client->heard)) ||
        (kind == FW_MESSAGE_USER && !fw_read_user_message(&message, &user_message))) {
        refuse(client, kind);
        return;
    }
    if (kind == FW_MESSAGE_EVENT || kind == FW_MESSAGE_USER) {
        fw_record_message(client, message);
    }
    if (kind == FW_MESSAGE_EVENT) {
        fw_client_hear_event(client, &client->heard.items.items[0]);
    } else if (kind == FW_MESSAGE_USER && hooks->message) {
        hooks->message(client, &user_message);
    }
}

void fw_client_keep_temporary_events(fw_client_map *map, const fw_snapshot *snapshot) {
    for (uint32_t i = 0; i < snapshot->events.items.count && map->event_stamps.count < FW_EVENTS_PER_SNAPSHOT; i++) {
        fw_event_list_add(&map->temporary_events, &snapshot->events.items.items[i]);
        fw_array_push(&map->event_stamps, FW_MEM_CLIENT, snapshot->stamp);
    }
}

void fw_client_fire_temporary_events(fw_client *client, double until_tick) {
    fw_client_map *map = &client->map;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < map->event_stamps.count; i++) {
        const fw_game_event *event = &map->temporary_events.items.items[i];
        if ((double)fw_tick_of_stamp(map, map->event_stamps.items[i]) > until_tick) {
            fw_event_list_add(&map->later_events, event);
            map->event_stamps.items[kept++] = map->event_stamps.items[i];
        } else {
            fw_client_hear_event(client, event);
        }
    }
    map->event_stamps.count = kept;
    fw_event_list fired = map->temporary_events;
    map->temporary_events = map->later_events;
    map->later_events = fired;
    fw_event_list_clear(&map->later_events);
}
