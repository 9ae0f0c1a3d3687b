// Audiences, and which objects each subscriber may see.
#include "replica/publisher_state.h"

// Units around a box, for what lies flush with a wall.
#define MARGIN 1.0f

enum {
    VIEW_WORD_LIMIT = 1 << 21 // Past it, clusters share a set
};

static fw_subscribed_block *owners_block(const fw_audience *audience, uint32_t object) {
    // Callers only name an owner, but it is the publisher's own.
    fw_subscriber *owner = (fw_subscriber *)audience->owner;
    fw_subscriber_grow(owner);
    return &owner->blocks.items[object / FW_BLOCK_SIZE];
}

void fw_clear_audience(fw_publisher *publisher, uint32_t object) {
    fw_audience *audience = &publisher->objects.items[object].audience;
    fw_block *block = &publisher->blocks.items[object / FW_BLOCK_SIZE];
    block->in_sight &= ~fw_bit_of(object);
    block->to_all &= ~fw_bit_of(object);
    if (audience->owner) {
        fw_subscribed_block *owners = owners_block(audience, object);
        owners->owned &= ~fw_bit_of(object);
        owners->skipped &= ~fw_bit_of(object);
    }
    audience->kind = FW_AUDIENCE_OWNER;
    audience->owner = NULL;
}

static void find_clusters(fw_publisher *publisher, uint32_t object, fw_bounds bounds, bool is_new) {
    fw_object *held = &publisher->objects.items[object];
    uint32_t clusters[FW_OBJECT_CLUSTERS], count = 0;
    if (publisher->level->visibility.rows) {
        count = fw_level_clusters_in(publisher->level, fw_bounds_expand(bounds, MARGIN), clusters, FW_OBJECT_CLUSTERS);
    }
    if (is_new || count != held->cluster_count || memcmp(clusters, held->clusters, count * sizeof *clusters) != 0) {
        fw_block *block = &publisher->blocks.items[object / FW_BLOCK_SIZE];
        memcpy(held->clusters, clusters, count * sizeof *clusters);
        held->cluster_count = count;
        held->moved_round = block->moved_round = publisher->round;
        block->moved |= fw_bit_of(object);
    }
}

void fw_object_set_audience(fw_publisher *publisher, uint32_t object, const fw_audience *audience) {
    fw_object *held = &publisher->objects.items[object];
    fw_block *block = &publisher->blocks.items[object / FW_BLOCK_SIZE];
    bool is_new = held->audience.kind != FW_AUDIENCE_IN_SIGHT;
    fw_clear_audience(publisher, object);
    if (audience->kind == FW_AUDIENCE_IN_SIGHT) {
        if (is_new || !fw_vec3_equal(audience->bounds.min, held->audience.bounds.min) ||
            !fw_vec3_equal(audience->bounds.max, held->audience.bounds.max)) {
            find_clusters(publisher, object, audience->bounds, is_new);
        }
        block->in_sight |= fw_bit_of(object);
    } else if (audience->kind == FW_AUDIENCE_ALL) {
        block->to_all |= fw_bit_of(object);
    }
    if (audience->owner) {
        fw_subscribed_block *owners = owners_block(audience, object);
        bool is_skipped = audience->skips_owner && audience->kind != FW_AUDIENCE_OWNER;
        *(is_skipped ? &owners->skipped : &owners->owned) |= fw_bit_of(object);
    }
    held->audience = *audience;
}

static bool sees_any(const fw_visibility *visibility, uint32_t from, const uint32_t *clusters, uint32_t count) {
    const uint8_t *row = visibility->rows + (size_t)from * visibility->row_size;
    for (uint32_t i = 0; i < count; i++) {
        if (row[clusters[i] / 8] >> clusters[i] % 8 & 1) {
            return true;
        }
    }
    return count == 0;
}

bool fw_subscriber_sees_clusters(const fw_subscriber *subscriber, const uint32_t *clusters, uint32_t count) {
    for (uint32_t i = 0; i < subscriber->cluster_count; i++) {
        if (sees_any(&subscriber->publisher->level->visibility, subscriber->clusters[i], clusters, count)) {
            return true;
        }
    }
    return subscriber->sees_all || count == 0;
}

static void make_views(fw_publisher *publisher) {
    uint32_t clusters = publisher->level->visibility.cluster_count;
    publisher->view_blocks = publisher->blocks.capacity;
    publisher->view_count = VIEW_WORD_LIMIT / publisher->view_blocks;
    publisher->view_count = clusters < publisher->view_count ? clusters : publisher->view_count;
    fw_free(publisher->views);
    fw_free(publisher->view_sets);
    publisher->views = FW_NEW_ARRAY(FW_MEM_NET, fw_view, publisher->view_count);
    publisher->view_sets = FW_NEW_ARRAY(FW_MEM_NET, uint64_t, publisher->view_count * publisher->view_blocks);
}

// The objects that may be seen from a cluster. Only those that moved since it was last asked for are tested.
static const uint64_t *seen_from(fw_publisher *publisher, uint32_t cluster) {
    if (publisher->view_blocks < publisher->blocks.count) {
        make_views(publisher);
    }
    uint32_t slot = cluster % publisher->view_count;
    uint64_t *set = publisher->view_sets + (size_t)slot * publisher->view_blocks;
    uint64_t since = publisher->views[slot].cluster == cluster ? publisher->views[slot].round : 0;
    for (uint32_t i = 0; since != publisher->round && i < publisher->blocks.count; i++) {
        const fw_block *block = &publisher->blocks.items[i];
        uint64_t doubtful = since + 1 == publisher->round ? block->moved : block->in_sight;
        for (doubtful = block->moved_round > since ? doubtful : 0; doubtful; doubtful &= doubtful - 1) {
            uint32_t number = i * FW_BLOCK_SIZE + fw_lowest_bit(doubtful);
            const fw_object *object = &publisher->objects.items[number];
            if (object->moved_round > since) {
                bool sees = sees_any(&publisher->level->visibility, cluster, object->clusters, object->cluster_count);
                set[i] = (set[i] & ~fw_bit_of(number)) | (sees ? fw_bit_of(number) : 0);
            }
        }
    }
    publisher->views[slot] = (fw_view){cluster, publisher->round};
    return set;
}

static void place_subscriber(fw_subscriber *subscriber, const fw_viewpoints *viewpoints) {
    const fw_level *level = subscriber->publisher->level;
    subscriber->sees_all = !level->visibility.rows;
    subscriber->cluster_count = 0;
    subscriber->eye = viewpoints->count > 0 ? viewpoints->points[0] : subscriber->eye;
    for (int i = 0; i < viewpoints->count && i < FW_VIEWPOINT_LIMIT && !subscriber->sees_all; i++) {
        uint32_t cluster = fw_level_cluster_at(level, viewpoints->points[i]);
        subscriber->clusters[subscriber->cluster_count++] = cluster;
        subscriber->sees_all = cluster == FW_LEVEL_NONE;
    }
    subscriber->cluster_count = subscriber->sees_all ? 0 : subscriber->cluster_count;
}

void fw_subscriber_look(fw_subscriber *subscriber, const fw_viewpoints *viewpoints) {
    fw_publisher *publisher = subscriber->publisher;
    fw_subscriber_grow(subscriber);
    place_subscriber(subscriber, viewpoints);
    fw_subscribed_block *blocks = subscriber->blocks.items;
    const fw_block *shared = publisher->blocks.items;
    uint32_t count = subscriber->blocks.count;
    uint64_t everything = subscriber->sees_all ? UINT64_MAX : 0;
    uint64_t missed = subscriber->looked_round + 1 < publisher->round ? UINT64_MAX : 0;
    for (uint32_t i = 0; i < count; i++) {
        blocks[i].visible =
            ((shared[i].to_all | (shared[i].in_sight & everything)) & ~blocks[i].skipped) | blocks[i].owned;
        blocks[i].changed |= shared[i].changed | missed;
    }
    for (uint32_t view = 0; view < subscriber->cluster_count && count > 0; view++) {
        const uint64_t *set = seen_from(publisher, subscriber->clusters[view]);
        for (uint32_t i = 0; i < count; i++) {
            blocks[i].visible |= set[i] & shared[i].in_sight & ~blocks[i].skipped;
        }
    }
    subscriber->looked_round = publisher->round;
    fw_subscriber_take_events(subscriber);
}

bool fw_subscriber_sees(const fw_subscriber *subscriber, uint32_t object) {
    return object / FW_BLOCK_SIZE < subscriber->blocks.count &&
           subscriber->blocks.items[object / FW_BLOCK_SIZE].visible & fw_bit_of(object);
}

void fw_subscriber_overrule(fw_subscriber *subscriber, uint32_t object, bool sees) {
    if (object / FW_BLOCK_SIZE >= subscriber->blocks.count) {
        return;
    }
    const fw_block *shared = &subscriber->publisher->blocks.items[object / FW_BLOCK_SIZE];
    fw_subscribed_block *block = &subscriber->blocks.items[object / FW_BLOCK_SIZE];
    uint64_t bit = fw_bit_of(object) & (shared->in_sight | shared->to_all) & ~(block->owned | block->skipped);
    block->visible = sees ? block->visible | bit : block->visible & ~bit;
}
