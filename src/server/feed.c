// Clients coming and going, and what they send.
#include "server/server.h"

// A command for a later tick than this is ignored.
#define FUTURE_SECONDS 2
// A client is taken at its word about its own delays, up to these.
#define LONGEST_OWN_DELAY 0.5f
#define HIGHEST_INTERP_RATIO 5.0f

static void apply_settings(fw_feed *feed, const fw_feed_settings *settings) {
    feed->update_rate = settings->update_rate > 0 ? fw_max(settings->update_rate, 1) : 0;
    feed->lag_compensation = settings->lag_compensation;
    float tick = fw_tick_interval(feed->server->world);
    float spacing = feed->update_rate > 0 ? fw_max(1 / feed->update_rate, tick) : tick;
    float interpolation = fw_max(settings->interp, fw_clamp(settings->interp_ratio, 1, HIGHEST_INTERP_RATIO) * spacing);
    float batching = settings->command_rate > 0 ? 1 / fw_max(settings->command_rate, 1) : 0;
    feed->own_delay = fw_min(interpolation + batching, LONGEST_OWN_DELAY);
}

fw_feed *fw_feed_open(fw_server *server, fw_channel *channel, const fw_feed_settings *settings, void *owner) {
    uint32_t slot = channel ? fw_make_room_for_person(server) : 1;
    if (slot == 0) {
        return NULL;
    }
    fw_replication *replication = &server->replication;
    fw_feed *feed = FW_NEW(FW_MEM_SERVER, fw_feed);
    *feed = (fw_feed){
        .server = server,
        .channel = channel,
        .owner = owner,
        .subscriber = fw_subscribe(replication->publisher),
        .effect_turn = slot,
        .is_ready = !channel,
        .heard_tick = server->world->tick,
    };
    apply_settings(feed, settings);
    fw_write_world(&replication->scratch, replication->publisher);
    fw_feed_send_scratch(feed);
    fw_feed_send_roster(feed);
    fw_array_push(&replication->feeds, FW_MEM_SERVER, feed);
    fw_server_join(server, slot, settings->name, feed);
    return feed;
}

void fw_feed_close(fw_feed *feed) {
    fw_replication *replication = &feed->server->replication;
    feed->player->feed = NULL;
    feed->player->leaving = true;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < replication->feeds.count; i++) {
        replication->feeds.items[kept] = replication->feeds.items[i];
        kept += replication->feeds.items[i] != feed;
    }
    replication->feeds.count = kept;
    if (feed->owner_object) {
        fw_array_push(&replication->orphans, FW_MEM_SERVER, feed->owner_object - 1);
    }
    fw_unsubscribe(feed->subscriber);
    fw_array_free(&feed->commands);
    fw_array_free(&feed->sent_effects);
    fw_free(feed);
}

void fw_feed_set(fw_feed *feed, const fw_feed_settings *settings) {
    apply_settings(feed, settings);
    fw_name_player(feed->server, feed->player, settings->name);
}

fw_entity fw_feed_player(const fw_feed *feed) {
    return feed->player->shared.entity;
}

fw_feed *fw_feed_of(const fw_world *world, fw_entity player) {
    const fw_server_player *found = world ? fw_server_player_of(world, player) : NULL;
    return found ? found->feed : NULL;
}

void *fw_feed_owner_of(const fw_server *server, fw_entity player) {
    const fw_feed *feed = fw_feed_of(server->world, player);
    return feed ? feed->owner : NULL;
}

// No tick gets two commands and none runs early, so a client that sends faster gains nothing.
static void take_command(fw_feed *feed, const fw_sent_command *sent) {
    const fw_world *world = feed->server->world;
    int64_t tick = sent->command.tick;
    if (tick <= feed->newest_tick) {
        return;
    }
    fw_command_timing *worst = &feed->timing;
    if (!worst->is_known || tick - (world->tick + 1) < worst->tick - worst->arrival) {
        *worst = (fw_command_timing){true, tick, world->tick + 1};
    }
    if ((double)(tick - world->tick) > FUTURE_SECONDS * world->desc.tick_rate) {
        return;
    }
    feed->newest_tick = tick;
    feed->heard_tick = world->tick;
    if (tick > feed->player->course.tick) {
        fw_array_push(&feed->commands, FW_MEM_SERVER, *sent);
        fw_sanitize_command(&feed->commands.items[feed->commands.count - 1].command);
    }
}

bool fw_feed_take_payload(fw_feed *feed, fw_reader payload) {
    fw_command_batch batch;
    if (!fw_read_commands(&payload, &batch)) {
        return false;
    }
    if (batch.epoch == feed->server->replication.epoch) {
        feed->is_ready = true;
        for (uint32_t i = 0; i < batch.count; i++) {
            take_command(feed, &batch.items[i]);
        }
    }
    return true;
}

void fw_server_read_commands(fw_server *server) {
    fw_local_link *link = server->desc.link;
    if (link && server->local_player) {
        for (uint32_t i = 0; i < link->commands.count; i++) {
            take_command(server->local_player->feed, &link->commands.items[i]);
        }
        link->commands.count = 0;
    }
}

bool fw_feed_take_message(fw_feed *feed, fw_reader message) {
    fw_stamp failed;
    if (fw_read_u8(&message) != FW_MESSAGE_RESYNC || !fw_read_resync(&message, &failed)) {
        return false;
    }
    fw_subscriber_resync(feed->subscriber, failed);
    return true;
}

void fw_feed_take_receipt(fw_feed *feed, uint32_t label, bool is_delivered) {
    fw_subscriber_take_receipt(feed->subscriber, label, is_delivered);
}
