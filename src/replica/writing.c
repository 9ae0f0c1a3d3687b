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

static fw_holdings *make_holdings(void) {
    fw_holdings *holdings = FW_NEW(FW_MEM_NET, fw_holdings);
    holdings->acknowledged.others = holdings->others[0];
    holdings->superseded.others = holdings->others[1];
    holdings->shown.others = holdings->others[2];
    holdings->outdated.others = holdings->others[3];
    return holdings;
}

static void list_unsettled(fw_subscriber *subscriber, fw_sent_snapshot *sent) {
    for (uint32_t i = 0; i < subscriber->blocks.count; i++) {
        fw_subscribed_block *block = &subscriber->blocks.items[i];
        uint64_t news = fw_take_news(block), gone = news & ~block->visible;
        if (!(news | block->unsettled)) {
            continue;
        }
        block->holdings = block->holdings ? block->holdings : make_holdings();
        uint64_t never_shown = gone & ~fw_stamped_after(&block->holdings->shown, gone, 0);
        block->unsettled = (block->unsettled | news) & ~never_shown;
        fw_set_stamps(&block->holdings->outdated, news, sent->stamp);
        fw_array_push(&sent->blocks, FW_MEM_NET, (fw_sent_block){.block = i, .objects = block->unsettled});
    }
}

static void count_updates(const fw_subscriber *subscriber, fw_sent_snapshot *sent) {
    sent->update_count = 0;
    for (uint32_t i = 0; i < sent->blocks.count; i++) {
        fw_sent_block *listed = &sent->blocks.items[i];
        listed->first_update = sent->update_count;
        listed->present = listed->objects & subscriber->blocks.items[listed->block].visible;
        sent->update_count += (uint32_t)__builtin_popcountll(listed->objects);
    }
}

static bool follows_trend(const fw_subscriber *subscriber) {
    return subscriber->has_trend && subscriber->publisher->stamp - subscriber->acknowledged <= FW_TREND_AGE_LIMIT;
}

static fw_encoding update_for(const fw_subscriber *subscriber, uint32_t object) {
    fw_publisher *publisher = subscriber->publisher;
    const fw_subscribed_block *block = &subscriber->blocks.items[object / FW_BLOCK_SIZE];
    const fw_holdings *holdings = block->holdings;
    if (!(block->visible & fw_bit_of(object))) {
        return (fw_encoding){.mode = FW_UPDATE_ABSENT};
    }
    // A client drops a state some time after it got a newer one.
    bool is_kept = !(holdings->is_superseded & fw_bit_of(object)) ||
                   publisher->stamp - fw_stamp_of(&holdings->superseded, object) < publisher->history;
    fw_stamp baseline = is_kept ? fw_stamp_of(&holdings->acknowledged, object) : 0;
    bool is_usual = baseline == subscriber->acknowledged, has_trend = follows_trend(subscriber);
    fw_encoding update =
        *fw_encoding_of(publisher, object, baseline, is_usual && has_trend && holdings->has_trend & fw_bit_of(object));
    if (update.mode == FW_UPDATE_DELTA && is_usual && !has_trend) {
        update.mode = FW_UPDATE_USUAL;
    }
    return update;
}

static bool names_baseline(const fw_encoding *update) {
    return update->mode == FW_UPDATE_DELTA || update->mode == FW_UPDATE_PATCH;
}

// In bits, less its object's number.
static uint32_t size_of(const fw_encoding *update, fw_stamp now) {
    return (update->mode == FW_UPDATE_USUAL ? 1u : 1u + FW_MODE_BITS) +
           (names_baseline(update) ? fw_number_size(now - 1 - update->baseline, FW_AGE_ORDER) : 0) + update->size;
}

static inline void put_encoding(fw_bit_writer *out, const fw_publisher *publisher, const fw_encoding *update) {
    if (update->size <= FW_BITS_AT_ONCE) {
        fw_put_bits(out, update->bits, update->size);
    } else {
        fw_put_stream(out, publisher->encoded.items + update->bits, update->size);
    }
}

// The writer goes by value, so that the caller's can stay in registers.
__attribute__((noinline)) static fw_bit_writer put_any_update(fw_bit_writer out, const fw_subscriber *subscriber,
                                                              uint32_t object, uint32_t gap) {
    fw_encoding update = update_for(subscriber, object);
    fw_put_number(&out, gap, 0);
    if (!fw_put_flag(&out, update.mode == FW_UPDATE_USUAL)) {
        fw_put_bits(&out, update.mode, FW_MODE_BITS);
    }
    if (names_baseline(&update)) {
        fw_put_number(&out, subscriber->publisher->stamp - 1 - update.baseline, FW_AGE_ORDER);
    }
    put_encoding(&out, subscriber->publisher, &update);
    return out;
}

// Gives up, with false, once the payload is over `limit` bits.
static bool put_updates(fw_bit_writer *writer, const fw_subscriber *subscriber, const fw_sent_snapshot *sent,
                        size_t limit) {
    const fw_publisher *publisher = subscriber->publisher;
    fw_bit_writer out = *writer;
    fw_stamp baseline = subscriber->acknowledged;
    bool is_recent = publisher->stamp - baseline < publisher->history, has_trend = follows_trend(subscriber);
    fw_update_mode usual_mode = has_trend ? FW_UPDATE_USUAL : FW_UPDATE_DELTA;
    uint32_t next = 0, first_slot = fw_first_encoding_slot(publisher, baseline, has_trend);
    for (uint32_t i = 0; i < sent->blocks.count && fw_bits_written(&out) <= limit; i++) {
        const fw_sent_block *listed = &sent->blocks.items[i];
        const fw_holdings *holdings = subscriber->blocks.items[listed->block].holdings;
        const fw_block_stamps *acknowledged = &holdings->acknowledged;
        uint64_t usual =
            is_recent && acknowledged->latest_stamp == baseline ? acknowledged->latest & listed->present : 0;
        usual &= has_trend ? holdings->has_trend : UINT64_MAX;
        uint32_t first = listed->block * FW_BLOCK_SIZE;
        for (uint64_t left = listed->objects; left; left &= left - 1) {
            uint32_t object = first + fw_lowest_bit(left), gap = object - next;
            const fw_encoding *shared = &publisher->encodings[(first_slot + object) & publisher->encoding_mask];
            next = object + 1;
            if (usual & fw_bit_of(object) && shared->round == publisher->round && shared->object == object &&
                shared->baseline == baseline && shared->mode == usual_mode) {
                // The gap and the flag at once: the flag takes the place of the gap's highest bit.
                uint32_t width = fw_highest_bit(gap + 1), lead_size = 2 * width + 2;
                uint64_t lead = ((uint64_t)(gap + 1) << 1 | 1) << width;
                if (lead_size + shared->size <= FW_BITS_AT_ONCE) {
                    fw_put_bits(&out, lead | shared->bits << lead_size, lead_size + shared->size);
                } else {
                    fw_put_bits(&out, lead, lead_size);
                    put_encoding(&out, publisher, shared);
                }
            } else {
                out = put_any_update(out, subscriber, object, gap);
            }
        }
    }
    *writer = out;
    return fw_bits_written(&out) <= limit;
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
    fw_stamp favoured = block->holdings->favoured[object % FW_BLOCK_SIZE];
    uint32_t waited =
        subscriber->publisher->stamp - (favoured > subscriber->complete ? favoured : subscriber->complete);
    float urgency = (float)waited / (HALVING_DISTANCE + distance);
    return (is_own ? UINT64_C(1) << 63 : 0) | (uint64_t)fw_bits_of_float(urgency) << 32 | ~place;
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
static void postpone(fw_subscriber *subscriber, fw_sent_snapshot *sent, size_t limit) {
    fw_publisher *publisher = subscriber->publisher;
    uint64_t *heap = fw_array_reserve(&publisher->ranking, FW_MEM_NET, sent->update_count + 1);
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
        fw_encoding update = update_for(subscriber, listed->block * FW_BLOCK_SIZE + place % FW_BLOCK_SIZE);
        size += size_of(&update, sent->stamp);
        // Objects' numbers take most room when they are evenly spread.
        size_t numbers = (size_t)taken * (2 * fw_highest_bit(range / taken) + 3);
        if (size + numbers > (is_own || !has_other ? PAYLOAD_BITS - HEADER_BITS : limit)) {
            return;
        }
        has_other |= !is_own;
        listed->objects |= fw_bit_of(place);
        subscriber->blocks.items[listed->block].holdings->favoured[place % FW_BLOCK_SIZE] = sent->stamp;
        heap[0] = heap[--count];
        sift_down(heap, count, 0);
    }
}

static void note_shown(fw_subscriber *subscriber, const fw_sent_snapshot *sent) {
    for (uint32_t i = 0; i < sent->blocks.count; i++) {
        const fw_sent_block *listed = &sent->blocks.items[i];
        fw_holdings *holdings = subscriber->blocks.items[listed->block].holdings;
        fw_set_stamps(&holdings->shown, listed->present, sent->stamp);
        fw_set_stamps(&holdings->superseded, listed->present & ~holdings->is_superseded, sent->stamp);
        holdings->is_superseded |= listed->present;
    }
}

static size_t put_header(fw_bit_writer *out, const fw_subscriber *subscriber, const fw_command_timing *timing,
                         uint32_t update_count) {
    fw_publisher *publisher = subscriber->publisher;
    fw_snapshot_header header = {publisher->stamp, subscriber->acknowledged, .update_count = update_count,
                                 .has_trend = follows_trend(subscriber)};
    header.timing = timing ? *timing : header.timing;
    *out = fw_bits_replace(&publisher->payload);
    fw_put_bits(out, publisher->terms.info.epoch, 8);
    fw_put_snapshot_header(out, &publisher->terms.info, &header);
    return fw_bits_written(out);
}

fw_written_snapshot fw_subscriber_write(fw_subscriber *subscriber, const fw_command_timing *timing, size_t budget) {
    fw_publisher *publisher = subscriber->publisher;
    fw_prefetch_holdings(subscriber);
    fw_sent_snapshot *sent = fw_subscriber_add_sent(subscriber);
    list_unsettled(subscriber, sent);
    count_updates(subscriber, sent);
    fw_subscriber_take_events(subscriber);

    // Events get what the updates leave, and a quarter of the budget if both want more.
    size_t limit = budget < FW_PAYLOAD_LIMIT ? 8 * budget : PAYLOAD_BITS, events = fw_queued_event_size(subscriber);
    size_t room = limit - (events < limit / 4 ? events : limit / 4) - (limit > 0);
    uint32_t waiting = sent->update_count;
    fw_bit_writer out;
    size_t header = put_header(&out, subscriber, timing, waiting);
    if (waiting > publisher->update_limit || !put_updates(&out, subscriber, sent, room)) {
        postpone(subscriber, sent, room > header ? room - header : 0);
        count_updates(subscriber, sent);
        put_header(&out, subscriber, timing, sent->update_count);
        put_updates(&out, subscriber, sent, SIZE_MAX);
    }
    subscriber->complete = sent->update_count == waiting ? sent->stamp : subscriber->complete;
    note_shown(subscriber, sent);
    fw_put_queued_events(&out, subscriber, sent, limit);
    fw_bits_finish(&out);
    return (fw_written_snapshot){fw_reader_of(publisher->payload.items, publisher->payload.count), sent->label,
                                 sent->update_count, waiting - sent->update_count};
}
