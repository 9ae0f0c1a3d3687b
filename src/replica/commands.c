#include "replica/commands.h"

#include "replica/bits.h"

#define TICK_LIMIT (INT64_C(1) << 48)

enum {
    COUNT_BITS = 6,
    NUMBER_ORDER = 14,
};

// Its ticks are counted from each other, so that they seldom change between commands.
typedef struct packed_command {
    fw_angles view_angles;
    float forward, side, up, fraction, mover_lag;
    uint32_t buttons, impulse;
    uint64_t view_serial, tick_less_place, tick_less_from, to_less_from;
} packed_command;

static const uint8_t orders[] = {20, 20, 20, 28, 28, 28, 22, 22, 4, 0, 0, 0, 0, 0, 0, 0, 0, 0};

enum {
    WORD_COUNT = FW_COUNT(orders)
};

typedef union command_words {
    packed_command packed;
    uint32_t words[WORD_COUNT];
} command_words;

_Static_assert(sizeof(packed_command) == WORD_COUNT * sizeof(uint32_t), "each word has an order");

static command_words pack(const fw_sent_command *sent, uint32_t place) {
    const fw_user_command *command = &sent->command;
    uint64_t tick = (uint64_t)command->tick, from = (uint64_t)sent->seen.from;
    return (command_words){{command->view_angles, command->forward, command->side, command->up, sent->seen.fraction,
                            sent->seen.mover_lag, command->buttons, command->impulse, (uint32_t)sent->view_serial,
                            tick - place, tick - from, (uint64_t)sent->seen.to - from}};
}

static fw_sent_command unpack(const packed_command *packed, uint32_t first_number, uint32_t place) {
    uint64_t tick = packed->tick_less_place + place, from = tick - packed->tick_less_from;
    return (fw_sent_command){
        {first_number + place, (int64_t)tick, packed->view_angles, packed->forward, packed->side, packed->up,
         packed->buttons, (uint8_t)packed->impulse},
        (int)(uint32_t)packed->view_serial,
        {(int64_t)from, (int64_t)(from + packed->to_less_from), packed->fraction, packed->mover_lag}};
}

void fw_write_commands(fw_buffer_of_bytes *out, const fw_command_batch *batch) {
    fw_bit_writer bits = fw_bits_replace(out);
    fw_put_bits(&bits, batch->epoch, 8);
    fw_put_bits(&bits, batch->count, COUNT_BITS);
    if (batch->count > 0) {
        fw_put_number(&bits, batch->items[0].command.number, NUMBER_ORDER);
    }
    command_words before = {.words = {0}};
    for (uint32_t i = 0; i < batch->count; i++) {
        command_words now = pack(&batch->items[i], i);
        for (size_t word = 0; word < WORD_COUNT; word++) {
            if (fw_put_flag(&bits, now.words[word] != before.words[word])) {
                fw_put_difference(&bits, now.words[word] - before.words[word], orders[word]);
            }
        }
        before = now;
    }
    fw_bits_finish(&bits);
}

static bool is_between(int64_t tick, int64_t lowest) {
    return tick >= lowest && tick <= TICK_LIMIT;
}

// Reads flags up to the first that is set. Most are not, and a server reads each command several times.
static inline uint32_t next_changed_word(fw_bit_reader *in, uint32_t word) {
    uint32_t left = WORD_COUNT - word, unchanged = fw_lowest_bit(fw_peek_bits(in) | UINT64_C(1) << left);
    fw_get_bits(in, unchanged + (unchanged < left));
    return word + unchanged;
}

bool fw_read_commands(fw_reader *payload, fw_command_batch *batch) {
    fw_bit_reader in = fw_bits_from(payload);
    batch->epoch = (uint8_t)fw_get_bits(&in, 8);
    batch->count = 0;
    uint32_t count = (uint32_t)fw_get_bits(&in, COUNT_BITS);
    if (count > FW_COMMANDS_PER_PAYLOAD) {
        return false;
    }
    uint32_t first_number = count > 0 ? fw_get_number(&in, NUMBER_ORDER) : 0;
    command_words now = {.words = {0}};
    int64_t lowest_tick = 0;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t word = 0; (word = next_changed_word(&in, word)) < WORD_COUNT; word++) {
            now.words[word] += fw_get_difference(&in, orders[word]);
        }
        const fw_sent_command *sent = &batch->items[i];
        batch->items[i] = unpack(&now.packed, first_number, i);
        if (!is_between(sent->command.tick, lowest_tick) || !is_between(sent->seen.from, -TICK_LIMIT) ||
            !is_between(sent->seen.to, -TICK_LIMIT)) {
            return false;
        }
        lowest_tick = sent->command.tick + 1;
    }
    batch->count = count;
    return fw_bits_ended_well(&in);
}
