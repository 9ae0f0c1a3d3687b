// A subscriber's life, and what it is known to have.
#include "replica/publisher_state.h"

enum {
    IN_FLIGHT_LIMIT = 1024, // Past it, the oldest snapshot counts as lost
    LABEL_COUNT_BITS = 24,
};

fw_subscriber *fw_subscribe(fw_publisher *publisher) {
    fw_subscriber *subscriber = FW_NEW(FW_MEM_NET, fw_subscriber);
    subscriber->publisher = publisher;
    subscriber->events_taken = publisher->events.count;
    fw_array_push(&publisher->subscribers, FW_MEM_NET, subscriber);
    return subscriber;
}

void fw_unsubscribe(fw_subscriber *subscriber) {
    if (!subscriber) {
        return;
    }
    fw_publisher *publisher = subscriber->publisher;
    for (uint32_t i = 0; i < subscriber->blocks.count; i++) {
        fw_subscribed_block *block = &subscriber->blocks.items[i];
        for (uint64_t named = block->owned | block->skipped; named; named &= named - 1) {
            publisher->objects.items[i * FW_BLOCK_SIZE + fw_lowest_bit(named)].audience.owner = NULL;
        }
        fw_free(block->holdings);
    }
    for (uint32_t i = 0; i < subscriber->sent.count; i++) {
        fw_array_free(&subscriber->sent.items[i].blocks);
    }
    for (uint32_t i = 0; i < publisher->subscribers.count; i++) {
        if (publisher->subscribers.items[i] == subscriber) {
            publisher->subscribers.items[i] = publisher->subscribers.items[--publisher->subscribers.count];
        }
    }
    fw_array_free(&subscriber->blocks);
    fw_array_free(&subscriber->sent);
    fw_array_free(&subscriber->events);
    fw_array_free(&subscriber->event_bytes);
    fw_free(subscriber);
}

void fw_subscriber_grow(fw_subscriber *subscriber) {
    while (subscriber->blocks.count < subscriber->publisher->blocks.count) {
        fw_array_push(&subscriber->blocks, FW_MEM_NET, (fw_subscribed_block){0});
    }
}

static void drop_sent(fw_subscriber *subscriber, uint32_t place) {
    fw_sent_snapshot *sent = subscriber->sent.items, dropped = sent[place];
    subscriber->in_flight--;
    memmove(sent + place, sent + place + 1, (subscriber->in_flight - place) * sizeof *sent);
    sent[subscriber->in_flight] = dropped;
}

fw_sent_snapshot *fw_subscriber_add_sent(fw_subscriber *subscriber) {
    fw_publisher *publisher = subscriber->publisher;
    if (subscriber->in_flight == IN_FLIGHT_LIMIT) {
        drop_sent(subscriber, 0);
    }
    if (subscriber->in_flight == subscriber->sent.count) {
        fw_array_push(&subscriber->sent, FW_MEM_NET, (fw_sent_snapshot){0});
    }
    fw_sent_snapshot *sent = &subscriber->sent.items[subscriber->in_flight++];
    sent->label = (uint32_t)publisher->terms.info.epoch << LABEL_COUNT_BITS |
                  (uint32_t)fw_low_bits(++publisher->labels, LABEL_COUNT_BITS);
    sent->stamp = subscriber->written = publisher->stamp;
    sent->blocks.count = 0;
    return sent;
}

static void acknowledge(fw_subscribed_block *block, const fw_sent_block *sent, fw_stamp stamp) {
    fw_holdings *holdings = block->holdings;
    uint64_t newer = sent->present & ~fw_stamped_after(&holdings->acknowledged, sent->present, stamp);
    uint64_t superseded = fw_stamped_after(&holdings->shown, newer, stamp);
    uint64_t has_trend = stamp > 1 ? fw_stamped_after(&holdings->acknowledged, newer, stamp - 2) : 0;
    holdings->has_trend = (holdings->has_trend & ~newer) | has_trend;
    fw_set_stamps(&holdings->acknowledged, newer, stamp);
    fw_set_stamps(&holdings->superseded, superseded, stamp + 1);
    holdings->is_superseded = (holdings->is_superseded & ~newer) | superseded;
    block->unsettled &= ~sent->objects | fw_stamped_after(&holdings->outdated, sent->objects, stamp);
}

void fw_subscriber_take_receipt(fw_subscriber *subscriber, uint32_t label, bool is_delivered) {
    fw_prefetch_holdings(subscriber);
    for (uint32_t place = 0; place < subscriber->in_flight; place++) {
        const fw_sent_snapshot *sent = &subscriber->sent.items[place];
        if (sent->label != label) {
            continue;
        }
        for (uint32_t i = 0; is_delivered && i < sent->blocks.count; i++) {
            acknowledge(&subscriber->blocks.items[sent->blocks.items[i].block], &sent->blocks.items[i], sent->stamp);
        }
        if (is_delivered && sent->stamp > subscriber->acknowledged) {
            subscriber->has_trend = subscriber->acknowledged > 0 && sent->stamp == subscriber->acknowledged + 1;
            subscriber->acknowledged = sent->stamp;
        }
        drop_sent(subscriber, place);
        return;
    }
}

void fw_subscriber_resync(fw_subscriber *subscriber, fw_stamp failed) {
    if (failed <= subscriber->forgotten || failed > subscriber->written) {
        return;
    }
    subscriber->forgotten = subscriber->written;
    subscriber->acknowledged = 0;
    subscriber->has_trend = false;
    subscriber->in_flight = 0;
    for (uint32_t i = 0; i < subscriber->blocks.count; i++) {
        fw_subscribed_block *block = &subscriber->blocks.items[i];
        if (block->holdings) {
            // The client may also have missed that something went.
            block->unsettled |= fw_stamped_after(&block->holdings->shown, UINT64_MAX, 0);
            fw_set_stamps(&block->holdings->acknowledged, UINT64_MAX, 0);
        }
    }
}

static void copy_object(const fw_publisher *publisher, uint32_t number, bool is_absent, fw_snapshot *snapshot) {
    fw_update update = {.object = number, .is_absent = is_absent};
    if (!is_absent) {
        const fw_object *object = &publisher->objects.items[number];
        const fw_packing *packing = fw_packing_of(publisher, object);
        update.layout = object->layout;
        update.first_word = snapshot->words.count;
        snapshot->words.count += packing->word_count;
        fw_array_reserve(&snapshot->words, FW_MEM_NET, snapshot->words.count);
        uint32_t *words = snapshot->words.items + update.first_word;
        memcpy(words, object->words.items, packing->word_count * sizeof *words);
        fw_move_texts(packing, words, &publisher->texts, &snapshot->texts);
    }
    fw_array_push(&snapshot->updates, FW_MEM_NET, update);
}

void fw_subscriber_copy(fw_subscriber *subscriber, fw_snapshot *snapshot) {
    for (uint32_t i = 0; i < subscriber->blocks.count; i++) {
        fw_subscribed_block *block = &subscriber->blocks.items[i];
        for (uint64_t left = fw_take_news(block) | block->unsettled; left; left &= left - 1) {
            uint32_t number = i * FW_BLOCK_SIZE + fw_lowest_bit(left);
            copy_object(subscriber->publisher, number, !(block->visible & fw_bit_of(number)), snapshot);
        }
        block->unsettled = 0;
    }
    fw_subscriber_take_events(subscriber);
    fw_copy_queued_events(subscriber, &snapshot->events);
}
