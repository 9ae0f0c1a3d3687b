// What a channel sends, and when.
#include <math.h>

#include "base/text.h"
#include "net/channel_state.h"
#include "net/wire.h"

enum {
    ACK_HEADER_SIZE = 6,
    CHUNK_HEADER_SIZE = 6,
    FRAGMENT_HEADER_SIZE = 2,
    LONGEST_OVERHEAD = FW_PACKET_HEADER_SIZE + ACK_HEADER_SIZE + 4 * FW_WINDOW_WORDS + FW_TAG_SIZE,
    USUAL_OVERHEAD = FW_IP_OVERHEAD + FW_PACKET_HEADER_SIZE + ACK_HEADER_SIZE + 4 + FW_TAG_SIZE,
    MOST_FRAGMENTS = (FW_PAYLOAD_LIMIT + FW_FRAGMENT_SIZE - 1) / FW_FRAGMENT_SIZE,
    CHUNKS_PER_FLUSH = 32,
    FIRST_GOODBYES = 3,
};
_Static_assert(LONGEST_OVERHEAD + FRAGMENT_HEADER_SIZE + FW_FRAGMENT_SIZE <= FW_DATAGRAM_SIZE, "a fragment must fit");
_Static_assert(LONGEST_OVERHEAD + CHUNK_HEADER_SIZE + FW_CHUNK_SIZE <= FW_DATAGRAM_SIZE, "a chunk must fit");

// Seconds
static const double keep_alive_interval = 0.2;
static const double goodbye_interval = 0.1;
static const double linger_time = 1;
static const double burst_time = 0.1;

// A sequence number is a nonce, so it must never wrap. The margin leaves room for the goodbyes.
static const uint32_t last_sequence = UINT32_MAX - 65536;

// Payloads and the stream each get half of the rate while both want it, and whatever the other leaves.
static void earn_credit(fw_channel *channel, double now) {
    double earned = channel->rate * (now - channel->credited_at);
    double most = fmax(channel->rate * burst_time, FW_DATAGRAM_SIZE);
    double stream_share = fw_stream_can_send(&channel->sender) ? fmin(earned / 2, most - channel->stream_credit) : 0;
    double payload_credit = channel->payload_credit + earned - fmax(0, stream_share);
    channel->credited_at = now;
    channel->payload_credit = fmin(most, payload_credit);
    channel->stream_credit = fmin(most, channel->stream_credit + stream_share + fmax(0, payload_credit - most));
}

void fw_channel_set_rate(fw_channel *channel, uint32_t bytes_per_second) {
    channel->rate = fmax(bytes_per_second, FW_LOWEST_RATE);
}

static bool has_history_for(const fw_channel *channel, uint32_t packets) {
    return channel->next_sequence - channel->oldest_unsettled + packets <= FW_SENT_HISTORY;
}

static fw_sent_packet *next_record(fw_channel *channel) {
    return &channel->sent[channel->next_sequence % FW_SENT_HISTORY];
}

// Enough that every packet is acknowledged several times, however many came in a burst.
static uint32_t ack_words(const fw_channel *channel) {
    uint32_t lowest = channel->received.newest;
    for (int i = 0; i < FW_ACK_REPEATS; i++) {
        lowest = channel->lowest_received[i] < lowest ? channel->lowest_received[i] : lowest;
    }
    uint32_t words = (channel->received.newest - lowest) / 32 + 1;
    return words < FW_WINDOW_WORDS ? words : FW_WINDOW_WORDS;
}

static fw_datagram *begin_packet(fw_channel *channel, double now, uint32_t body) {
    fw_datagram *packet = fw_outbox_add(channel->outbox, now, &channel->peer);
    fw_put_u8(packet, FW_PACKET_MARK | (uint32_t)channel->slot >> 8);
    fw_put_u8(packet, (uint32_t)channel->slot);
    fw_put_u32(packet, channel->next_sequence);

    uint32_t words = ack_words(channel);
    fw_put_u8(packet, body | (words - 1));
    fw_put_u32(packet, channel->received.newest);
    fw_put_u8(packet, (uint32_t)fmin(fmax(0, (now - channel->newest_received_at) * 1000 + 0.5), FW_LONGEST_ACK_DELAY));
    for (uint32_t i = 0; i < words; i++) {
        fw_put_u32(packet, channel->received.words[i]);
    }
    // Packets sent together are often lost together, so they count as one telling.
    if (now != channel->sent_at) {
        memmove(channel->lowest_received + 1, channel->lowest_received, (FW_ACK_REPEATS - 1) * sizeof(uint32_t));
        channel->lowest_received[0] = UINT32_MAX;
    }
    channel->owes_ack = false;
    channel->sent_at = now;
    *next_record(channel) = (fw_sent_packet){.time = now};
    return packet;
}

// Gives the packet's cost in bytes.
static int finish_packet(fw_channel *channel, fw_datagram *packet) {
    uint8_t *plain = packet->data + FW_PACKET_HEADER_SIZE;
    fw_seal(&channel->keys.sending, channel->next_sequence, packet->data, FW_PACKET_HEADER_SIZE, plain,
            (size_t)packet->size - FW_PACKET_HEADER_SIZE, plain);
    packet->size += FW_TAG_SIZE;
    if (++channel->next_sequence == last_sequence) {
        fw_channel_end(channel, FW_END_OVERFLOW, "the connection has used all its packet numbers");
    }
    channel->stats.packets_sent++;
    channel->stats.bytes_sent += (uint64_t)packet->size + FW_IP_OVERHEAD;
    return packet->size + FW_IP_OVERHEAD;
}

// Adds a chunk if one fits before `reserved` more bytes, and gives the bytes added.
static int add_chunk(fw_channel *channel, fw_datagram *packet, size_t reserved) {
    size_t used = (size_t)packet->size + CHUNK_HEADER_SIZE + reserved + FW_TAG_SIZE;
    fw_chunk chunk;
    if (used >= FW_DATAGRAM_SIZE || !fw_stream_take(&channel->sender, FW_DATAGRAM_SIZE - used, &chunk)) {
        return 0;
    }
    packet->data[FW_PACKET_HEADER_SIZE] |= FW_HAS_CHUNK;
    fw_put_u32(packet, chunk.number);
    fw_put_u16(packet, chunk.size);
    fw_put_bytes(packet, chunk.data, chunk.size);
    next_record(channel)->has_chunk = true;
    next_record(channel)->chunk = chunk.number;
    return CHUNK_HEADER_SIZE + chunk.size;
}

size_t fw_channel_budget(fw_channel *channel, double now) {
    earn_credit(channel, now);
    if (channel->phase != FW_CHANNEL_OPEN || !has_history_for(channel, MOST_FRAGMENTS)) {
        return 0;
    }
    double packets = ceil(channel->payload_credit / (FW_FRAGMENT_SIZE + USUAL_OVERHEAD));
    double bytes = channel->payload_credit - fmax(1, packets) * USUAL_OVERHEAD;
    return (size_t)fmin(fmax(0, bytes), FW_PAYLOAD_LIMIT);
}

bool fw_channel_send_payload(fw_channel *channel, double now, const void *data, size_t size, uint32_t label) {
    if (size > FW_PAYLOAD_LIMIT || fw_channel_budget(channel, now) == 0) {
        channel->stats.payloads_choked++;
        return false;
    }
    uint32_t count = size ? (uint32_t)(size + FW_FRAGMENT_SIZE - 1) / FW_FRAGMENT_SIZE : 1;
    for (uint32_t index = 0; index < count; index++) {
        fw_datagram *packet = begin_packet(channel, now, count == 1 ? FW_BODY_PAYLOAD : FW_BODY_FRAGMENT);
        size_t offset = (size_t)index * FW_FRAGMENT_SIZE, header = count > 1 ? FRAGMENT_HEADER_SIZE : 0;
        bool is_last = index + 1 == count;
        size_t part = is_last ? size - offset : FW_FRAGMENT_SIZE;
        int chunk_cost = is_last && channel->stream_credit > 0 ? add_chunk(channel, packet, header + part) : 0;
        if (count > 1) {
            fw_put_u8(packet, index);
            fw_put_u8(packet, count);
        }
        fw_put_bytes(packet, offset ? (const uint8_t *)data + offset : data, part);
        fw_sent_packet *record = next_record(channel);
        record->label = label;
        record->packets_to_last = (uint8_t)(count - 1 - index);
        record->unacked = (uint8_t)count;
        channel->stream_credit -= chunk_cost;
        channel->payload_credit -= finish_packet(channel, packet) - chunk_cost;
    }
    return true;
}

bool fw_channel_send_message(fw_channel *channel, const void *data, size_t size) {
    if (channel->phase == FW_CHANNEL_OPEN && !fw_stream_add(&channel->sender, data, size)) {
        char text[FW_REASON_SIZE];
        if (size > FW_MESSAGE_LIMIT) {
            fw_format(text, sizeof text, "a reliable message of %zu bytes is over the limit of %d", size,
                      FW_MESSAGE_LIMIT);
        } else {
            fw_format(text, sizeof text, "more than %d bytes of reliable messages are waiting", FW_BACKLOG_LIMIT);
        }
        fw_channel_end(channel, FW_END_OVERFLOW, text);
    }
    return channel->phase == FW_CHANNEL_OPEN;
}

// A packet is given up soon once a later one is acknowledged; otherwise the peer may only be slow to answer.
static bool is_overdue(const fw_channel *channel, uint32_t sequence, double age) {
    if (!channel->has_round_trip) {
        return age > 1;
    }
    double trip = channel->stats.round_trip;
    double expected = trip + fmax(4 * channel->stats.jitter, trip / 4) + 0.04;
    return age > fmin(3, sequence < channel->acked.newest ? expected : expected + trip + keep_alive_interval);
}

static void settle_sent_packets(fw_channel *channel, double now) {
    for (; channel->oldest_unsettled != channel->next_sequence; channel->oldest_unsettled++) {
        uint32_t sequence = channel->oldest_unsettled;
        const fw_sent_packet *record = &channel->sent[sequence % FW_SENT_HISTORY];
        if (record->is_acked) {
            continue;
        }
        if (!is_overdue(channel, sequence, now - record->time)) {
            return;
        }
        if (record->has_chunk) {
            fw_stream_lost(&channel->sender, record->chunk);
        }
        fw_sent_packet *last = &channel->sent[(sequence + record->packets_to_last) % FW_SENT_HISTORY];
        if (last->unacked) {
            fw_channel_give_receipt(channel, last, false);
        }
    }
}

static void send_due_packets(fw_channel *channel, double now) {
    earn_credit(channel, now);
    for (int i = 0; i < CHUNKS_PER_FLUSH && channel->stream_credit > 0 && fw_stream_can_send(&channel->sender) &&
                    has_history_for(channel, 2 * MOST_FRAGMENTS);
         i++) {
        fw_datagram *packet = begin_packet(channel, now, FW_BODY_NONE);
        add_chunk(channel, packet, 0);
        channel->stream_credit -= finish_packet(channel, packet);
    }
    if ((channel->owes_ack || now - channel->sent_at >= keep_alive_interval) && has_history_for(channel, 1)) {
        finish_packet(channel, begin_packet(channel, now, FW_BODY_NONE));
    }
}

static void send_goodbye(fw_channel *channel, double now) {
    fw_datagram *packet = begin_packet(channel, now, FW_BODY_GOODBYE);
    if (!channel->peer_said_goodbye) {
        fw_put_bytes(packet, channel->ending.text, strlen(channel->ending.text));
    }
    finish_packet(channel, packet);
}

void fw_channel_flush(fw_channel *channel, double now) {
    if (now - channel->heard_at > channel->timeout && channel->phase == FW_CHANNEL_OPEN) {
        char text[FW_REASON_SIZE];
        fw_format(text, sizeof text, "timed out: nothing arrived for %.0f s", channel->timeout);
        fw_channel_end(channel, FW_END_TIMED_OUT, text);
    }
    if (channel->phase == FW_CHANNEL_OPEN) {
        settle_sent_packets(channel, now);
    }
    if (channel->phase == FW_CHANNEL_OPEN) {
        send_due_packets(channel, now);
    }
    if (channel->phase == FW_CHANNEL_CLOSED) {
        // Several at once, in case the program ends now.
        for (int i = 0; i < FIRST_GOODBYES; i++) {
            send_goodbye(channel, now);
        }
        channel->phase = FW_CHANNEL_LINGERING;
        channel->linger_until = now + linger_time;
        if (channel->handler->ended) {
            channel->handler->ended(channel->handler->user, channel->slot, &channel->ending);
        }
    }
    if (channel->phase == FW_CHANNEL_LINGERING) {
        if (channel->peer_said_goodbye || now >= channel->linger_until) {
            channel->phase = FW_CHANNEL_FINISHED;
        } else if (now - channel->sent_at >= goodbye_interval) {
            send_goodbye(channel, now);
        }
    }
}
