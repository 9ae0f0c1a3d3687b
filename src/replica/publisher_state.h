// The inside of a publisher and its subscribers. Objects are handled in blocks of 64, as the bits of a word.
#pragma once

#include "replica/format.h"
#include "replica/publisher.h"
#include "replica/stamps.h"

// gcc finds that such a function has no effect, and drops the call unless it is inlined first.
#define FW_PREFETCHER static inline __attribute__((always_inline))

enum {
    FW_OBJECT_CLUSTERS = 32, // What touches more, or none, is seen from everywhere
    FW_EVENT_CLUSTERS = 8,
};

typedef struct fw_undo {
    fw_stamp stamp;
    uint32_t word, old_value;
} fw_undo;

typedef struct fw_object {
    uint32_t layout;
    fw_stamp born, changed;
    FW_ARRAY(uint32_t) words; // Its state, then the stamp at which each word last changed
    fw_undo *undos;           // A ring of a power of two
    uint32_t first_undo, undo_count, undo_capacity;
    fw_stamp history_start; // The oldest state that the undos lead back to

    fw_audience audience;
    uint64_t moved_round; // In which its clusters last changed
    uint32_t cluster_count, clusters[FW_OBJECT_CLUSTERS];
} fw_object;

typedef struct fw_block {
    uint64_t used;
    uint64_t in_sight, to_all; // By audience
    uint64_t changed, moved;   // In this round
    uint64_t moved_round;
    fw_layout_kind kind; // Kinds are kept apart, so that the players' numbers are close together and cheap to send
} fw_block;

// An object's update against one baseline, good for one round.
typedef struct fw_encoding {
    uint64_t round;
    uint32_t object;
    fw_stamp baseline;
    uint64_t bits; // Or, past FW_BITS_AT_ONCE, where they start in `encoded`
    uint32_t size; // In bits
    uint8_t mode;  // An fw_update_mode: FW_UPDATE_USUAL if it follows the trend
    bool wants_trend;
} fw_encoding;

// A temporary event in a buffer: its place, and from the next whole byte the rest.
typedef struct fw_encoded_event {
    uint32_t start, place_size, rest_size; // A byte, and bits
    uint32_t player;                       // The object that has its place at `stamp`, or FW_NO_OBJECT
    fw_stamp stamp;
} fw_encoded_event;

static inline uint32_t fw_whole_bytes(uint32_t bits) {
    return (bits + 7) / 8;
}

typedef struct fw_published_event {
    fw_encoded_event encoded;
    const fw_subscriber *only, *skipped;
    fw_entity entity;
    fw_vec3 origin;
    float earshot;
    bool is_only_heard;
    uint32_t cluster_count, clusters[FW_EVENT_CLUSTERS];
} fw_published_event;

// Where a player's object was last put.
typedef struct fw_player_place {
    fw_entity entity;
    fw_vec3 origin;
    uint32_t object;
    uint64_t round;
} fw_player_place;

typedef struct fw_view {
    uint32_t cluster;
    uint64_t round; // In which its set was last brought up to date; 0 for never
} fw_view;

struct fw_publisher {
    const fw_schema *schema;
    const fw_level *level;
    fw_world_terms terms;
    uint32_t history; // Stamps. Less than a client keeps, to leave time for late snapshots
    uint32_t update_limit;
    fw_stamp stamp;
    uint64_t round;
    uint32_t labels;

    FW_ARRAY(fw_object) objects;
    FW_ARRAY(fw_block) blocks;
    uint32_t first_open_block[FW_LAYOUT_KINDS];
    fw_texts texts;
    bool has_lost_texts;
    FW_ARRAY(fw_subscriber *) subscribers;

    // What may be seen from each cluster, shared by all who stand in it.
    fw_view *views;
    uint64_t *view_sets;
    uint32_t view_count, view_blocks;

    fw_encoding *encodings; // A hash table of a power of two
    uint32_t encoding_mask, encoding_count;
    uint64_t encodings_made;
    fw_buffer_of_bytes encoded;

    FW_ARRAY(fw_published_event) events;
    fw_buffer_of_bytes event_bytes;
    fw_player_place *player_places; // By entity, up to the number of slots

    // For the snapshot that is being written.
    FW_ARRAY(uint64_t) ranking;
    fw_buffer_of_bytes payload;
};

// What one subscriber has of a block's objects.
typedef struct fw_holdings {
    fw_block_stamps acknowledged; // The newest state that arrived
    fw_block_stamps superseded;   // The earliest at which a newer state may have been sent, with `is_superseded`
    fw_block_stamps shown;        // When a state was last sent
    fw_block_stamps outdated;     // A snapshot from then on settles it
    uint64_t is_superseded;
    uint64_t has_trend;               // The state of the stamp before the acknowledged one arrived too
    fw_stamp favoured[FW_BLOCK_SIZE]; // When it last went while others were postponed
    fw_stamp others[4][FW_BLOCK_SIZE];
} fw_holdings;

typedef struct fw_subscribed_block {
    uint64_t visible;
    uint64_t was_visible, changed; // At the last snapshot, and since
    uint64_t unsettled;            // The client is not known to have the truth
    uint64_t owned, skipped;
    fw_holdings *holdings; // NULL until any of them is seen
} fw_subscribed_block;

typedef struct fw_sent_block {
    uint32_t block, first_update;
    uint64_t objects, present;
} fw_sent_block;

typedef struct fw_sent_snapshot {
    uint32_t label, update_count;
    fw_stamp stamp;
    FW_ARRAY(fw_sent_block) blocks;
} fw_sent_snapshot;

struct fw_subscriber {
    fw_publisher *publisher;
    FW_ARRAY(fw_subscribed_block) blocks;
    fw_vec3 eye;
    uint32_t cluster_count, clusters[FW_VIEWPOINT_LIMIT];
    bool sees_all;
    uint64_t looked_round;

    FW_ARRAY(fw_sent_snapshot) sent; // The first `in_flight` await a receipt, and the others keep their memory
    uint32_t in_flight;
    fw_stamp acknowledged, written, forgotten;
    bool has_trend;    // The snapshot of the stamp before the acknowledged one arrived too
    fw_stamp complete; // The last snapshot that postponed nothing

    uint32_t events_taken; // Of the publisher's
    FW_ARRAY(fw_encoded_event) events;
    fw_buffer_of_bytes event_bytes;
};

static inline const fw_packing *fw_packing_of(const fw_publisher *publisher, const fw_object *object) {
    return &publisher->schema->packings.items[object->layout];
}

// The first word from `from` on in which two states differ, or `count`. Most are the same, so it compares four at once.
static inline uint32_t fw_next_difference(const uint32_t *a, const uint32_t *b, uint32_t from, uint32_t count) {
    for (; from + 4 <= count; from += 4) {
        uint64_t left[2], right[2];
        memcpy(left, a + from, sizeof left);
        memcpy(right, b + from, sizeof right);
        uint64_t low = left[0] ^ right[0], high = left[1] ^ right[1];
        if (low | high) {
            return from + (low ? fw_lowest_bit(low) / 32 : 2 + fw_lowest_bit(high) / 32);
        }
    }
    while (from < count && a[from] == b[from]) {
        from++;
    }
    return from;
}

// The objects that came, went or changed in sight since this was last asked.
static inline uint64_t fw_take_news(fw_subscribed_block *block) {
    uint64_t news = (block->changed & block->visible) | (block->visible ^ block->was_visible);
    block->changed = 0;
    block->was_visible = block->visible;
    return news;
}

// With many clients, each one's holdings have left the cache since its last turn. Asked for together, they come
// together.
FW_PREFETCHER void fw_prefetch_holdings(const fw_subscriber *subscriber) {
    for (uint32_t i = 0; i < subscriber->blocks.count; i++) {
        const fw_subscribed_block *block = &subscriber->blocks.items[i];
        if (block->unsettled && block->holdings) {
            __builtin_prefetch(&block->holdings->acknowledged, 1);
            __builtin_prefetch(&block->holdings->shown, 1);
            __builtin_prefetch(&block->holdings->has_trend, 1);
        }
    }
}

// Gives it as many blocks as the publisher has.
void fw_subscriber_grow(fw_subscriber *subscriber);
// Takes an object from its audience.
void fw_clear_audience(fw_publisher *publisher, uint32_t object);
// With no clusters it is true.
bool fw_subscriber_sees_clusters(const fw_subscriber *subscriber, const uint32_t *clusters, uint32_t count);
// A new record, with its label and stamp and no blocks.
fw_sent_snapshot *fw_subscriber_add_sent(fw_subscriber *subscriber);

// Queues the events that are for it, and that it has not yet been offered.
void fw_subscriber_take_events(fw_subscriber *subscriber);
// At most so many bits.
size_t fw_queued_event_size(const fw_subscriber *subscriber);
// These empty the queue. An event that would take the payload past `limit` bits is lost.
void fw_put_queued_events(fw_bit_writer *out, fw_subscriber *subscriber, const fw_sent_snapshot *sent, size_t limit);
void fw_copy_queued_events(fw_subscriber *subscriber, fw_event_list *list);

// Neighbouring objects get neighbouring slots, since they are asked for in turn. The golden ratio keeps the runs of
// recent baselines apart.
static inline uint32_t fw_first_encoding_slot(const fw_publisher *publisher, fw_stamp baseline, bool wants_trend) {
    return (uint32_t)((uint64_t)((2 * baseline + wants_trend) * 0x9e3779b1u) * (publisher->encoding_mask + 1) >> 32);
}

static inline fw_encoding *fw_encoding_slot(const fw_publisher *publisher, uint32_t object, fw_stamp baseline,
                                            bool wants_trend) {
    for (uint32_t place = fw_first_encoding_slot(publisher, baseline, wants_trend) + object;; place += 0x61c88647u) {
        fw_encoding *slot = &publisher->encodings[place & publisher->encoding_mask];
        if (slot->round != publisher->round ||
            (slot->object == object && slot->baseline == baseline && slot->wants_trend == wants_trend)) {
            return slot;
        }
    }
}

const fw_encoding *fw_encode_object(fw_publisher *publisher, uint32_t object, fw_stamp baseline, bool wants_trend);

// Baseline 0 gives the whole state. It is valid until the next call.
static inline const fw_encoding *fw_encoding_of(fw_publisher *publisher, uint32_t object, fw_stamp baseline,
                                                bool wants_trend) {
    const fw_encoding *slot = fw_encoding_slot(publisher, object, baseline, wants_trend);
    return slot->round == publisher->round ? slot : fw_encode_object(publisher, object, baseline, wants_trend);
}
