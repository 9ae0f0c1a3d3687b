// A round of snapshots: what each client may see, and sending it.
#include "replica/digest.h"
#include "server/server.h"

// For which a client is told that updates are being postponed. It draws them up to this much later.
#define RATIONED_SECONDS 2.0f

enum {
    // A snapshot is lost if any of its datagrams is, so a lossy link gets smaller ones.
    DATAGRAM_BYTES = 1150,
    DATAGRAM_LIMIT = 16,
    DIGESTS_PER_LINE = 32,
};
#define TOLERABLE_SNAPSHOT_LOSS 0.25

void fw_replication_start(fw_server *server) {
    fw_replication *replication = &server->replication;
    const fw_world_desc *world = &server->world->desc;
    replication->schema = replication->schema ? replication->schema : fw_schema_build(server->desc.registry);
    replication->publisher = fw_publisher_create(
        replication->schema, world->level,
        &(fw_world_info){++replication->epoch, world->tick_rate, world->first_tick, world->player_slots});
}

void fw_replication_end(fw_server *server) {
    fw_replication *replication = &server->replication;
    fw_publisher_destroy(replication->publisher);
    fw_array_free(&replication->feeds);
    fw_array_free(&replication->captures);
    fw_array_free(&replication->orphans);
    fw_array_free(&replication->effect_sources);
    fw_array_free(&replication->free_effect_sources);
    fw_parcels_free(&replication->messages);
    fw_array_free(&replication->recipients);
    fw_event_list_free(&replication->temporary_events);
    fw_array_free(&replication->predicted_by);
    fw_array_free(&replication->scratch);
    *replication = (fw_replication){.schema = replication->schema,
                                    .show_digests = replication->show_digests,
                                    .epoch = replication->epoch,
                                    .postponed = replication->postponed};
}

static fw_stamp stamp_of(const fw_world *world) {
    return (fw_stamp)(world->tick - world->desc.first_tick + 1);
}

static void look(fw_feed *feed) {
    fw_world *world = feed->server->world;
    const fw_player *player = &feed->player->shared;
    const fw_common *camera = fw_common_of(world, player->camera);
    fw_viewpoints *viewpoints = &(fw_viewpoints){1, {camera ? camera->pose.origin : fw_player_eye(player)}};
    if (feed->server->desc.game->rules.visibility) {
        feed->server->desc.game->rules.visibility(world, player->entity, viewpoints);
        viewpoints->count = (int)fw_clamp((float)viewpoints->count, 0, FW_VIEWPOINT_LIMIT);
    }
    const fw_sky_room *sky = &world->desc.level->sky_room;
    if (sky->scale > 0 && viewpoints->count > 0 && viewpoints->count < FW_VIEWPOINT_LIMIT) {
        viewpoints->points[viewpoints->count++] = sky->origin;
    }
    fw_subscriber_look(feed->subscriber, viewpoints);
}

void fw_server_find_viewpoints(fw_server *server) {
    fw_replication *replication = &server->replication;
    if (replication->feeds.count == 0) {
        return;
    }
    // Remote clients may have had this tick already, so for them a change between ticks belongs to the next.
    fw_publisher_begin(replication->publisher, stamp_of(server->world) + replication->is_between_ticks);
    fw_capture_world(server);
    for (uint32_t i = 0; i < replication->feeds.count; i++) {
        look(replication->feeds.items[i]);
    }
}

// A transmit set is its feed.
bool fw_is_transmitted(const fw_transmit_set *set, fw_entity entity) {
    const fw_feed *feed = (const fw_feed *)set;
    uint32_t object = fw_object_of(feed->server, entity);
    return object != FW_NO_OBJECT && fw_subscriber_sees(feed->subscriber, object);
}

void fw_set_transmitted(fw_transmit_set *set, fw_entity entity, bool transmitted) {
    fw_feed *feed = (fw_feed *)set;
    uint32_t object = fw_object_of(feed->server, entity);
    fw_entity player = fw_feed_player(feed);
    if (object != FW_NO_OBJECT && !fw_entity_equal(entity, player) &&
        !fw_entity_equal(fw_capture_of(feed->server, entity)->owner, player)) {
        fw_subscriber_overrule(feed->subscriber, object, transmitted);
    }
}

void fw_server_check_transmit(fw_server *server) {
    const fw_rules *rules = &server->desc.game->rules;
    for (uint32_t i = 0; i < server->replication.feeds.count && rules->check_transmit; i++) {
        fw_feed *feed = server->replication.feeds.items[i];
        rules->check_transmit(server->world, fw_feed_player(feed), (fw_transmit_set *)feed);
    }
}

// The local client does not play effects as it predicts.
static const fw_feed *predictor_of(const fw_server *server, uint32_t event) {
    const fw_feed *feed = fw_feed_of(server->world, server->replication.predicted_by.items[event]);
    return feed && feed->channel ? feed : NULL;
}

static void publish_events(fw_server *server) {
    fw_replication *replication = &server->replication;
    for (uint32_t i = 0; i < replication->predicted_by.count; i++) {
        const fw_game_event *event = &replication->temporary_events.items.items[i];
        const fw_feed *only = fw_feed_of(server->world, event->recipient);
        const fw_feed *skipped = predictor_of(server, i);
        if (only ? only != skipped : fw_entity_is_none(event->recipient)) {
            fw_publish_event(replication->publisher, event, only ? only->subscriber : NULL,
                             skipped ? skipped->subscriber : NULL);
        }
    }
}

static bool take_turn(fw_feed *feed) {
    const fw_world *world = feed->server->world;
    double tick = (double)world->tick;
    if (!feed->is_ready || tick < feed->next_snapshot) {
        return false;
    }
    feed->next_snapshot =
        fmax(feed->next_snapshot, tick - 1) + (feed->update_rate > 0 ? world->desc.tick_rate / feed->update_rate : 0);
    return true;
}

static void send_payload(fw_feed *feed, double now) {
    size_t budget = fw_channel_budget(feed->channel, now);
    if (budget == 0) {
        return;
    }
    double loss = feed->was_large ? fw_channel_stats_of(feed->channel).loss : 0;
    size_t datagrams = (size_t)fmax(TOLERABLE_SNAPSHOT_LOSS / fmax(loss, TOLERABLE_SNAPSHOT_LOSS / DATAGRAM_LIMIT), 1);
    budget = budget < datagrams * DATAGRAM_BYTES ? budget : datagrams * DATAGRAM_BYTES;
    fw_written_snapshot written = fw_subscriber_write(feed->subscriber, &feed->timing, budget);
    feed->timing.is_known = false;
    feed->server->replication.postponed += written.postponed;
    if (written.postponed > 0) {
        feed->rationed_until = feed->server->world->tick + fw_ticks_in(feed->server->world, RATIONED_SECONDS);
    }
    feed->was_large = written.postponed > 0 || written.bytes.size > DATAGRAM_BYTES;
    if (!fw_channel_send_payload(feed->channel, now, written.bytes.data, written.bytes.size, written.label)) {
        fw_subscriber_take_receipt(feed->subscriber, written.label, false);
    }
}

static void copy_to_local_client(fw_server *server) {
    fw_local_link *link = server->desc.link;
    fw_feed *feed = server->local_player->feed;
    if (link->client_predicts && !link->effects_are_known) {
        fw_feed_review_known_effects(feed);
    }
    if (link->client_predicts) {
        fw_feed_review_effects(feed);
    }
    link->effects_are_known = link->client_predicts;
    fw_subscriber_copy(feed->subscriber, &link->snapshot);
    link->snapshot.stamp = stamp_of(server->world);
    link->snapshot_sent = true;
    for (uint32_t i = 0; i < server->debug.shapes.count; i++) {
        fw_debug_add(&link->debug, &server->debug.shapes.items[i]);
    }
}

static void print_digests(const fw_server *server) {
    const fw_replication *replication = &server->replication;
    fw_stamp stamp = stamp_of(server->world), period = (fw_stamp)fw_convar_int(replication->show_digests);
    for (uint32_t i = 0; period > 0 && stamp % period == 0 && i < replication->feeds.count;) {
        char line[16 * DIGESTS_PER_LINE] = "";
        for (uint32_t end = i + DIGESTS_PER_LINE; i < end && i < replication->feeds.count; i++) {
            const fw_feed *feed = replication->feeds.items[i];
            size_t length = strlen(line);
            uint32_t digest;
            if (fw_subscriber_digest(feed->subscriber, &digest)) {
                fw_format(line + length, sizeof line - length, " %u:%08x", fw_feed_player(feed).index, digest);
            }
        }
        fw_print("digests %u %u%s", replication->epoch, stamp, line);
    }
}

void fw_server_send_snapshot(fw_server *server, double now) {
    fw_replication *replication = &server->replication;
    bool is_for_all = !replication->is_between_ticks;
    if (is_for_all || replication->feeds.count == 1) {
        publish_events(server);
        fw_event_list_clear(&replication->temporary_events);
        replication->predicted_by.count = 0;
    }
    for (uint32_t i = 0; i < replication->feeds.count && is_for_all; i++) {
        fw_feed *feed = replication->feeds.items[i];
        if (feed->channel) {
            fw_feed_review_effects(feed); // First, so that what it sends shares the snapshot's packet
        }
        if (feed->channel && take_turn(feed)) {
            send_payload(feed, now);
        }
    }
    if (is_for_all) {
        print_digests(server);
    }
    if (server->local_player) {
        copy_to_local_client(server);
    }
    server->debug.shapes.count = 0;
}

void fw_server_refresh_local_client(fw_server *server) {
    server->replication.is_between_ticks = true;
    fw_server_send_messages(server);
    fw_server_find_viewpoints(server);
    fw_server_check_transmit(server);
    fw_server_send_snapshot(server, 0);
    server->replication.is_between_ticks = false;
}
