// Chooses the updates of a snapshot, and copies their shared encodings into its payload.
#include "net/fragments.h"
#include "replica/publisher_state.h"

// Something this far away is sent half as often as what is at hand, when the budget is short.
#define HALVING_DISTANCE 512.0f
#define FARTHEST 32768.0f

enum {
    HEADER_BITS = 280, // At most, with the end of the events
    PAYLOAD_BITS = 8 * FW_PAYLOAD_LIMIT,
};

// Lists every block that has something to tell, and gives how many objects that is.
static uint32_t list_unsettled(fw_subscriber *subscriber, fw_sent_snapshot *sent) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < subscriber->blocks.count; i++) {
        fw_subscribed_block *block = &subscriber->blocks.items[i];
        uint64_t news = fw_take_news(block);
        if (!(news | block->unsettled)) {
            continue;
        }
        if (!block->holdings) {
            block->holdings = FW_NEW_ARRAY(FW_MEM_NET, fw_holding, FW_BLOCK_SIZE);
        }
        block->unsettled |= news;
        for (uint64_t gone = news & ~block->visible; gone; gone &= gone - 1) {
            uint32_t bit = fw_lowest_bit(gone);
            block->unsettled &= block->holdings[bit].shown ? UINT64_MAX : ~fw_bit_of(bit);
        }
        for (; news; news &= news - 1) {
            block->holdings[fw_lowest_bit(news)].outdated = sent->stamp;
        }
        fw_array_push(&sent->blocks, FW_MEM_NET, (fw_sent_block){i, block->unsettled, block->visible});
        count += (uint32_t)__builtin_popcountll(block->unsettled);
    }
    return count;
}

// Gives its size in bits, less its object's number.
static inline uint32_t make_update(const fw_subscriber *subscriber, const fw_subscribed_block *block, uint32_t object,
                                   fw_encoding *update) {
    fw_publisher *publisher = subscriber->publisher;
    if (!(block->visible & fw_bit_of(object))) {
        *update = (fw_encoding){.object = object, .mode = FW_UPDATE_ABSENT};
        return 1 + FW_MODE_BITS;
    }
    // A client drops a state some time after it got a newer one.
    const fw_holding *holding = &block->holdings[object % FW_BLOCK_SIZE];
    bool is_kept = !holding->superseded || publisher->stamp - holding->superseded < publisher->history;
    *update = *fw_encoding_of(publisher, object, is_kept ? holding->acknowledged : 0);
    if (update->mode == FW_UPDATE_DELTA && update->baseline == subscriber->acknowledged) {
        update->mode = FW_UPDATE_USUAL;
        return 1 + update->size;
    }
    uint32_t age_size = fw_number_size(publisher->stamp - 1 - update->baseline, FW_AGE_ORDER);
    return 1 + FW_MODE_BITS + (update->mode == FW_UPDATE_WHOLE ? 0 : age_size) + update->size;
}

// Fills `chosen` with the listed objects. False if they take more than `limit` bits.
static bool make_updates(fw_subscriber *subscriber, const fw_sent_snapshot *sent, size_t limit) {
    fw_encoding *first = subscriber->publisher->chosen.items, *update = first;
    size_t size = 0;
    uint32_t next = 0;
    for (uint32_t i = 0; i < sent->blocks.count; i++) {
        const fw_sent_block *listed = &sent->blocks.items[i];
        const fw_subscribed_block *block = &subscriber->blocks.items[listed->block];
        for (uint64_t left = listed->objects; left; left &= left - 1) {
            uint32_t object = listed->block * FW_BLOCK_SIZE + fw_lowest_bit(left);
            size += fw_number_size(object - next, 0) + make_update(subscriber, block, object, update++);
            next = object + 1;
        }
        if (size > limit) {
            return false;
        }
    }
    subscriber->publisher->chosen.count = (uint32_t)(update - first);
    return true;
}

// From the top: whether it is the subscriber's own, its urgency, and its place in the list, the lowest first.
static uint64_t rank_of(const fw_subscriber *subscriber, uint32_t object, uint32_t place) {
    const fw_subscribed_block *block = &subscriber->blocks.items[object / FW_BLOCK_SIZE];
    fw_bounds box = subscriber->publisher->objects.items[object].audience.bounds;
    fw_vec3 eye = subscriber->eye;
    fw_vec3 nearest = fw_v3(fw_clamp(eye.x, box.min.x, box.max.x), fw_clamp(eye.y, box.min.y, box.max.y),
                            fw_clamp(eye.z, box.min.z, box.max.z));
    bool is_own = block->owned & fw_bit_of(object), is_absent = !(block->visible & fw_bit_of(object));
    float distance = is_own || is_absent ? 0 : fw_min(fw_distance(eye, nearest), FARTHEST);
    uint32_t waited = subscriber->publisher->stamp - block->holdings[object % FW_BLOCK_SIZE].written;
    float urgency = (float)waited / (HALVING_DISTANCE + distance);
    return (uint64_t)is_own << 63 | (uint64_t)fw_bits_of_float(urgency) << 32 | ~place;
}

static void sift_down(uint64_t *heap, uint32_t count, uint32_t place) {
    uint64_t rank = heap[place];
    for (uint32_t child = 2 * place + 1; child < count; place = child, child = 2 * place + 1) {
        child += child + 1 < count && heap[child + 1] > heap[child];
        if (heap[child] <= rank) {
            break;
        }
        heap[place] = heap[child];
    }
    heap[place] = rank;
}

// Leaves the most urgent objects listed: those that fit in `limit` bits, and those that always go.
static void postpone(fw_subscriber *subscriber, fw_sent_snapshot *sent, uint32_t waiting, size_t limit) {
    fw_publisher *publisher = subscriber->publisher;
    uint64_t *heap = fw_array_reserve(&publisher->ranking, FW_MEM_NET, waiting + 1);
    uint32_t count = 0, range = 0;
    for (uint32_t i = 0; i < sent->blocks.count; i++) {
        fw_sent_block *listed = &sent->blocks.items[i];
        for (; listed->objects; listed->objects &= listed->objects - 1) {
            uint32_t bit = fw_lowest_bit(listed->objects), object = listed->block * FW_BLOCK_SIZE + bit;
            heap[count++] = rank_of(subscriber, object, i * FW_BLOCK_SIZE + bit);
            range = object + 1;
        }
    }
    for (uint32_t i = count / 2; i-- > 0;) {
        sift_down(heap, count, i);
    }
    size_t size = 0;
    bool has_other = false;
    for (uint32_t taken = 1; count > 0 && taken <= publisher->update_limit; taken++) {
        uint32_t place = ~(uint32_t)heap[0];
        bool is_own = heap[0] >> 63;
        fw_sent_block *listed = &sent->blocks.items[place / FW_BLOCK_SIZE];
        fw_encoding update;
        size += make_update(subscriber, &subscriber->blocks.items[listed->block],
                            listed->block * FW_BLOCK_SIZE + place % FW_BLOCK_SIZE, &update);
        // Objects' numbers take most room when they are evenly spread.
        size_t numbers = (size_t)taken * (2 * fw_highest_bit(range / taken) + 3);
        if (size + numbers > (is_own || !has_other ? PAYLOAD_BITS - HEADER_BITS : limit)) {
            return;
        }
        has_other |= !is_own;
        listed->objects |= fw_bit_of(place);
        heap[0] = heap[--count];
        sift_down(heap, count, 0);
    }
}

static void put_updates(fw_bit_writer *writer, fw_subscriber *subscriber) {
    const fw_publisher *publisher = subscriber->publisher;
    fw_subscribed_block *blocks = subscriber->blocks.items;
    fw_bit_writer out = *writer; // A copy stays in registers
    fw_stamp now = publisher->stamp;
    uint32_t next = 0;
    for (const fw_encoding *update = publisher->chosen.items, *end = update + publisher->chosen.count; update < end;
         update++) {
        fw_holding *holding = &blocks[update->object / FW_BLOCK_SIZE].holdings[update->object % FW_BLOCK_SIZE];
        holding->written = now;
        if (update->mode != FW_UPDATE_ABSENT) {
            holding->shown = now;
            holding->superseded = holding->superseded ? holding->superseded : now;
        }
        fw_put_number(&out, update->object - next, 0);
        next = update->object + 1;
        if (!fw_put_flag(&out, update->mode == FW_UPDATE_USUAL)) {
            fw_put_bits(&out, update->mode, FW_MODE_BITS);
            if (update->mode == FW_UPDATE_DELTA || update->mode == FW_UPDATE_PATCH) {
                fw_put_number(&out, now - 1 - update->baseline, FW_AGE_ORDER);
            }
        }
        if (update->size <= FW_BITS_AT_ONCE) {
            fw_put_bits(&out, update->bits, update->size);
        } else {
            fw_put_stream(&out, publisher->encoded.items + update->bits, update->size);
        }
    }
    *writer = out;
}

static size_t put_header(fw_bit_writer *out, const fw_subscriber *subscriber, const fw_command_timing *timing,
                         uint32_t update_count) {
    fw_publisher *publisher = subscriber->publisher;
    fw_snapshot_header header = {publisher->stamp, subscriber->acknowledged, .update_count = update_count};
    header.timing = timing ? *timing : header.timing;
    *out = fw_bits_replace(&publisher->payload);
    fw_put_bits(out, publisher->terms.info.epoch, 8);
    fw_put_snapshot_header(out, &publisher->terms.info, &header);
    return fw_bits_written(out);
}

fw_written_snapshot fw_subscriber_write(fw_subscriber *subscriber, const fw_command_timing *timing, size_t budget) {
    fw_publisher *publisher = subscriber->publisher;
    fw_sent_snapshot *sent = fw_subscriber_add_sent(subscriber);
    uint32_t waiting = list_unsettled(subscriber, sent);
    uint32_t most = waiting < publisher->update_limit ? waiting : publisher->update_limit;
    fw_array_reserve(&publisher->chosen, FW_MEM_NET, most + 1);
    fw_subscriber_take_events(subscriber);

    // Events get what the updates leave, and a quarter of the budget if both want more.
    fw_bit_writer out;
    size_t limit = budget < FW_PAYLOAD_LIMIT ? 8 * budget : PAYLOAD_BITS, events = fw_queued_event_size(subscriber);
    size_t reserved = put_header(&out, subscriber, timing, most) + 1 + (events < limit / 4 ? events : limit / 4);
    size_t room = limit > reserved ? limit - reserved : 0;
    if (waiting > most || !make_updates(subscriber, sent, room)) {
        postpone(subscriber, sent, waiting, room);
        make_updates(subscriber, sent, SIZE_MAX);
        put_header(&out, subscriber, timing, publisher->chosen.count);
    }
    put_updates(&out, subscriber);
    fw_put_queued_events(&out, subscriber, limit);
    fw_bits_finish(&out);
    return (fw_written_snapshot){fw_reader_of(publisher->payload.items, publisher->payload.count), sent->label,
                                 publisher->chosen.count, waiting - publisher->chosen.count};
}
