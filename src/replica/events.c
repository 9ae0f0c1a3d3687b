// Temporary events: encoded once, and queued for each subscriber until its next snapshot.
#include "entity/sounds.h"
#include "replica/publisher_state.h"

// Units around an origin, which often lies on a wall.
#define MARGIN 4.0f
// Units that a listener may come nearer while a sound plays.
#define APPROACH 256.0f

enum {
    ROUND_EVENT_LIMIT = 65536,
    ROUND_BYTE_LIMIT = 16 << 20,
    QUEUE_BYTE_LIMIT = 256 << 10,
    LEAD_BITS = 2, // That there is another event, and whether its place is a player's
};

void fw_publish_event(fw_publisher *publisher, const fw_game_event *event, const fw_subscriber *only,
                      const fw_subscriber *skipped) {
    fw_buffer_of_bytes *bytes = &publisher->event_bytes;
    if (publisher->subscribers.count == 0 || publisher->events.count == ROUND_EVENT_LIMIT ||
        bytes->count > ROUND_BYTE_LIMIT) {
        return;
    }
    fw_published_event added = {.only = only, .skipped = skipped, .entity = event->entity, .origin = event->origin};
    added.earshot = fw_earshot_of(event);
    added.is_only_heard = fw_is_sound_event(event);
    added.encoded.start = bytes->count;
    fw_bit_writer out = fw_bits_append(bytes);
    fw_put_event_place(&out, event, true);
    added.encoded.place_size = (uint32_t)fw_bits_written(&out) - 8 * bytes->count;
    fw_bits_finish(&out);
    out = fw_bits_append(bytes);
    fw_put_event_rest(&out, &publisher->terms.dictionary, event);
    added.encoded.rest_size = (uint32_t)fw_bits_written(&out) - 8 * bytes->count;
    fw_bits_finish(&out);
    if (!only && !added.is_only_heard && publisher->level->visibility.rows) {
        fw_bounds box = fw_bounds_expand((fw_bounds){event->origin, event->origin}, MARGIN);
        added.cluster_count = fw_level_clusters_in(publisher->level, box, added.clusters, FW_EVENT_CLUSTERS);
    }
    fw_array_push(&publisher->events, FW_MEM_NET, added);
}

static uint32_t player_at(const fw_publisher *publisher, const fw_published_event *event) {
    if (event->entity.index > publisher->terms.info.player_slots) {
        return FW_NO_OBJECT;
    }
    const fw_player_place *place = &publisher->player_places[event->entity.index];
    return place->round == publisher->round && fw_entity_equal(place->entity, event->entity) &&
                   fw_vec3_equal(place->origin, event->origin) &&
                   publisher->objects.items[place->object].born != publisher->stamp
               ? place->object
               : FW_NO_OBJECT;
}

static void queue_event(fw_subscriber *subscriber, const fw_published_event *event) {
    const fw_publisher *publisher = subscriber->publisher;
    fw_buffer_of_bytes *bytes = &subscriber->event_bytes;
    fw_encoded_event queued = event->encoded;
    uint32_t size = fw_whole_bytes(queued.place_size) + fw_whole_bytes(queued.rest_size);
    if (subscriber->events.count == FW_EVENTS_PER_SNAPSHOT || bytes->count + size > QUEUE_BYTE_LIMIT) {
        return;
    }
    fw_array_reserve(bytes, FW_MEM_NET, bytes->count + size + sizeof(uint64_t));
    memcpy(bytes->items + bytes->count, publisher->event_bytes.items + queued.start, size);
    queued.start = bytes->count;
    queued.player = player_at(publisher, event);
    queued.stamp = publisher->stamp;
    bytes->count += size;
    fw_array_push(&subscriber->events, FW_MEM_NET, queued);
}

static bool notices(const fw_subscriber *subscriber, const fw_published_event *event) {
    fw_vec3 way = fw_sub(event->origin, subscriber->eye);
    float reach = event->earshot + (event->is_only_heard ? APPROACH : 0);
    return fw_dot(way, way) < reach * reach ||
           (!event->is_only_heard && fw_subscriber_sees_clusters(subscriber, event->clusters, event->cluster_count));
}

void fw_subscriber_take_events(fw_subscriber *subscriber) {
    const fw_publisher *publisher = subscriber->publisher;
    for (; subscriber->events_taken < publisher->events.count; subscriber->events_taken++) {
        const fw_published_event *event = &publisher->events.items[subscriber->events_taken];
        if (event->only ? event->only == subscriber : event->skipped != subscriber && notices(subscriber, event)) {
            queue_event(subscriber, event);
        }
    }
}

size_t fw_queued_event_size(const fw_subscriber *subscriber) {
    return 8 * (size_t)subscriber->event_bytes.count + LEAD_BITS * (size_t)subscriber->events.count;
}

// Where the snapshot that is being written has the event's player, or FW_NO_OBJECT.
static uint32_t update_with_place(const fw_sent_snapshot *sent, const fw_encoded_event *event) {
    if (event->stamp != sent->stamp || event->player == FW_NO_OBJECT || sent->blocks.count == 0) {
        return FW_NO_OBJECT;
    }
    const fw_sent_block *listed = sent->blocks.items;
    uint32_t block = event->player / FW_BLOCK_SIZE;
    for (uint32_t count = sent->blocks.count; count > 1; count -= count / 2) {
        listed += listed[count / 2].block <= block ? count / 2 : 0;
    }
    uint64_t bit = fw_bit_of(event->player);
    return listed->block == block && listed->present & bit
               ? listed->first_update + (uint32_t)__builtin_popcountll(listed->objects & (bit - 1))
               : FW_NO_OBJECT;
}

void fw_put_queued_events(fw_bit_writer *out, fw_subscriber *subscriber, const fw_sent_snapshot *sent, size_t limit) {
    uint32_t place_bits = fw_update_place_bits(sent->update_count);
    for (uint32_t i = 0; i < subscriber->events.count; i++) {
        const fw_encoded_event *event = &subscriber->events.items[i];
        const uint8_t *bytes = subscriber->event_bytes.items + event->start;
        uint32_t update = update_with_place(sent, event);
        uint32_t size = LEAD_BITS + (update == FW_NO_OBJECT ? event->place_size : place_bits) + event->rest_size;
        if (fw_bits_written(out) + size >= limit) {
            continue;
        }
        fw_put_flag(out, true);
        if (fw_put_flag(out, update != FW_NO_OBJECT)) {
            fw_put_bits(out, update, place_bits);
        } else {
            fw_put_stream(out, bytes, event->place_size);
        }
        fw_put_stream(out, bytes + fw_whole_bytes(event->place_size), event->rest_size);
    }
    fw_put_flag(out, false);
    subscriber->events.count = subscriber->event_bytes.count = 0;
}

void fw_copy_queued_events(fw_subscriber *subscriber, fw_event_list *list) {
    fw_bit_reader in = {subscriber->event_bytes.items, subscriber->event_bytes.count, 0, false};
    for (uint32_t i = 0; i < subscriber->events.count; i++) {
        const fw_encoded_event *queued = &subscriber->events.items[i];
        fw_game_event event = {.temporary = true};
        in.position = 8 * (size_t)queued->start;
        fw_get_event_place(&in, &event);
        in.position = 8 * (size_t)(queued->start + fw_whole_bytes(queued->place_size));
        fw_get_event_rest(&in, &subscriber->publisher->terms.dictionary, &event, list);
    }
    subscriber->events.count = subscriber->event_bytes.count = 0;
}
