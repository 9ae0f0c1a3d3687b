// A channel's life, from its keys to its end.
#include <math.h>
#include <sodium.h>

#include "base/text.h"
#include "net/channel_state.h"

fw_channel *fw_channel_new(const fw_channel_setup *setup, double now) {
    fw_channel *channel = FW_NEW(FW_MEM_NET, fw_channel);
    channel->phase = setup->slot < 0 ? FW_CHANNEL_UNCONFIRMED : FW_CHANNEL_OPEN;
    channel->slot = setup->slot;
    channel->peer = setup->peer;
    channel->keys = *setup->keys;
    channel->outbox = setup->outbox;
    channel->handler = setup->handler;
    channel->timeout = setup->timeout > 0 ? setup->timeout : FW_DEFAULT_TIMEOUT;
    channel->heard_at = now;
    channel->sent_at = -INFINITY;
    channel->next_sequence = channel->oldest_unsettled = 1;
    memset(channel->lowest_received, 0xff, sizeof channel->lowest_received);
    channel->rate = FW_DEFAULT_RATE;
    channel->credited_at = now - 1; // So that it starts with full credit
    return channel;
}

void fw_channel_free(fw_channel *channel) {
    if (channel) {
        sodium_memzero(&channel->keys, sizeof channel->keys);
        fw_stream_sender_free(&channel->sender);
        fw_stream_receiver_free(&channel->receiver);
        fw_reassembly_free(&channel->reassembly);
        fw_free(channel);
    }
}

void fw_ending_set(fw_ending *ending, fw_end_cause cause, const char *text) {
    ending->cause = cause;
    fw_copy_text(ending->text, sizeof ending->text, text);
    fw_make_printable(ending->text);
    for (char *c = ending->text; *c; c++) {
        if (fw_is_space(*c)) {
            *c = ' ';
        }
    }
}

void fw_channel_end(fw_channel *channel, fw_end_cause cause, const char *text) {
    if (channel->phase == FW_CHANNEL_OPEN) {
        channel->phase = FW_CHANNEL_CLOSED;
        fw_ending_set(&channel->ending, cause, text);
    }
}

void fw_channel_close(fw_channel *channel, const char *reason) {
    fw_channel_end(channel, FW_END_CLOSED, reason);
}

void fw_channel_give_receipt(fw_channel *channel, fw_sent_packet *last, bool is_delivered) {
    last->unacked = 0;
    if (channel->phase == FW_CHANNEL_OPEN && channel->handler->receipt) {
        channel->handler->receipt(channel->handler->user, channel->slot, last->label, is_delivered);
    }
}

fw_channel_stats fw_channel_stats_of(const fw_channel *channel) {
    fw_channel_stats stats = channel->stats;
    stats.backlog = channel->sender.bytes.count - channel->sender.acked_bytes;
    // Only packets that the peer has had the chance to acknowledge count.
    const fw_sequence_window *acked = &channel->acked;
    uint32_t youngest = acked->newest < channel->oldest_unsettled ? 0 : acked->newest - channel->oldest_unsettled + 1;
    uint32_t end = acked->newest < FW_WINDOW_SIZE ? acked->newest : FW_WINDOW_SIZE;
    uint32_t count = end > youngest ? end - youngest : 0, lost = 0;
    for (uint32_t word = 0; word < FW_WINDOW_WORDS; word++) {
        for (uint32_t missing = ~acked->words[word]; missing; missing &= missing - 1) {
            uint32_t age = 32 * word + (uint32_t)__builtin_ctz(missing);
            lost += age >= youngest && age < end;
        }
    }
    stats.loss = count ? (double)lost / count : 0;
    return stats;
}

const fw_address *fw_channel_peer(const fw_channel *channel) {
    return &channel->peer;
}

void fw_channel_set_timeout(fw_channel *channel, double seconds) {
    channel->timeout = seconds;
}

double fw_channel_silence(const fw_channel *channel, double now) {
    return now - channel->heard_at;
}
