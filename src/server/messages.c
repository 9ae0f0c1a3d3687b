// Events and messages, from the game to its systems and the clients.
#include "entity/sounds.h"
#include "server/server.h"

enum {
    EVENT_DEPTH_LIMIT = 16,
    MESSAGE_NAME_LIMIT = 255,
};

static void send_bytes(const fw_feed *feed, fw_reader bytes) {
    if (feed->channel) {
        fw_channel_send_message(feed->channel, bytes.data, bytes.size);
    } else {
        fw_parcels_add(&feed->server->desc.link->messages, bytes.data, bytes.size);
    }
}

void fw_feed_send_scratch(const fw_feed *feed) {
    const fw_buffer_of_bytes *scratch = &feed->server->replication.scratch;
    send_bytes(feed, fw_reader_of(scratch->items, scratch->count));
}

static void queue_scratch(fw_replication *replication, fw_entity recipient) {
    if (replication->feeds.count > 0) {
        fw_parcels_add(&replication->messages, replication->scratch.items, replication->scratch.count);
        fw_array_push(&replication->recipients, FW_MEM_SERVER, recipient);
    }
}

void fw_server_send_messages(fw_server *server) {
    fw_replication *replication = &server->replication;
    for (uint32_t i = 0; i < replication->recipients.count; i++) {
        fw_entity recipient = replication->recipients.items[i];
        fw_reader bytes = fw_parcel_at(&replication->messages, i);
        const fw_feed *only = fw_feed_of(server->world, recipient);
        if (only) {
            send_bytes(only, bytes);
        }
        for (uint32_t j = 0; j < replication->feeds.count && fw_entity_is_none(recipient); j++) {
            send_bytes(replication->feeds.items[j], bytes);
        }
    }
    fw_parcels_clear(&replication->messages);
    replication->recipients.count = replication->events_queued = 0;
}

void fw_feed_send_roster(const fw_feed *feed) {
    fw_server *server = feed->server;
    for (uint32_t i = 0; i < server->players.count; i++) {
        fw_write_roster_entry(&server->replication.scratch, &(fw_roster_entry){.info = server->players.items[i]->info});
        fw_feed_send_scratch(feed);
    }
}

void fw_announce_player(fw_server *server, const fw_server_player *player, bool has_left) {
    fw_write_roster_entry(&server->replication.scratch, &(fw_roster_entry){player->info, has_left});
    queue_scratch(&server->replication, FW_NO_ENTITY);
}

bool fw_send_message(fw_world *world, const fw_user_message *message) {
    fw_user_message whole = *message;
    whole.name = message->name ? message->name : "";
    if (message->size > FW_USER_MESSAGE_LIMIT || strlen(whole.name) > MESSAGE_NAME_LIMIT) {
        fw_warn_once(fw_self_of(world, FW_WORLD_ENTITY, NULL),
                     "the message '%.40s' is dropped: the limits are %d bytes, and %d for its name", whole.name,
                     FW_USER_MESSAGE_LIMIT, MESSAGE_NAME_LIMIT);
        return false;
    }
    fw_replication *replication = &world->desc.server->replication;
    fw_write_user_message(&replication->scratch, &whole);
    queue_scratch(replication, message->recipient);
    return true;
}

static void queue_event(fw_replication *replication, const fw_game_event *event, fw_entity predicted_by) {
    if (replication->feeds.count == 0) {
        return;
    }
    if (event->temporary && replication->predicted_by.count < FW_EVENTS_PER_SNAPSHOT) {
        fw_event_list_add(&replication->temporary_events, event);
        fw_array_push(&replication->predicted_by, FW_MEM_SERVER, predicted_by);
    } else if (!event->temporary && replication->events_queued < FW_EVENTS_PER_SNAPSHOT) {
        replication->events_queued++;
        fw_write_event(&replication->scratch, event);
        queue_scratch(replication, event->recipient);
    }
}

void fw_emit_predicted_event(fw_world *world, const fw_game_event *event, fw_entity predicted_by) {
    fw_server *server = world->desc.server;
    fw_game_event whole = *event;
    whole.name = event->name ? event->name : "";
    whole.text = event->text ? event->text : "";
    if (server->event_depth == EVENT_DEPTH_LIMIT) {
        fw_warn_once(fw_self_of(world, FW_WORLD_ENTITY, NULL),
                     "the event '%s' is dropped: events cause each other %d deep", whole.name, EVENT_DEPTH_LIMIT);
        return;
    }
    queue_event(&server->replication, &whole, predicted_by);
    if (fw_is_sound_event(&whole)) {
        return;
    }
    server->event_depth++;
    FW_RUN_SYSTEMS(server->desc.systems, event, world, &whole)
    server->event_depth--;
}

void fw_emit_event(fw_world *world, const fw_game_event *event) {
    fw_emit_predicted_event(world, event, FW_NO_ENTITY);
}
