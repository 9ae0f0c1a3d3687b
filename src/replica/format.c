#include "replica/format.h"

#define FIRST_TICK_LIMIT (INT64_C(1) << 48)

enum {
    SMALL_ORDER = 2,
    COUNT_ORDER = 5,
    STAMP_ORDER = 14,
    SLOT_LIMIT = 4096,
    TICK_RATE_LIMIT = 100000,
};

static void put_64(fw_bit_writer *out, const void *value) {
    uint32_t halves[2];
    memcpy(halves, value, sizeof halves);
    fw_put_bits(out, halves[0], 32);
    fw_put_bits(out, halves[1], 32);
}

static void get_64(fw_bit_reader *in, void *value) {
    uint64_t bits = fw_get_bits(in, 32);
    bits |= fw_get_bits(in, 32) << 32;
    memcpy(value, &bits, sizeof bits);
}

void fw_put_world_terms(fw_bit_writer *out, const fw_world_terms *terms) {
    fw_put_bits(out, FW_PROTOCOL_VERSION, 8);
    fw_put_bits(out, terms->info.epoch, 8);
    put_64(out, &terms->info.tick_rate);
    put_64(out, &terms->info.first_tick);
    fw_put_number(out, terms->info.player_slots, COUNT_ORDER);
    fw_put_number(out, terms->kept_stamps, COUNT_ORDER);
    fw_put_number(out, terms->dictionary.items.count, COUNT_ORDER);
    for (uint32_t i = 0; i < terms->dictionary.items.count; i++) {
        fw_put_text(out, NULL, terms->dictionary.items.items[i]);
    }
}

bool fw_get_world_terms(fw_bit_reader *in, fw_world_terms *terms, fw_error *error) {
    fw_world_info *info = &terms->info;
    uint32_t version = (uint32_t)fw_get_bits(in, 8);
    if (version != FW_PROTOCOL_VERSION) {
        return fw_fail(error, "it is of protocol %u, not %d", version, FW_PROTOCOL_VERSION);
    }
    info->epoch = (uint8_t)fw_get_bits(in, 8);
    get_64(in, &info->tick_rate);
    get_64(in, &info->first_tick);
    info->player_slots = fw_get_number_to(in, COUNT_ORDER, SLOT_LIMIT);
    terms->kept_stamps = fw_get_number_to(in, COUNT_ORDER, FW_KEPT_STAMP_LIMIT);
    if (in->failed || !(info->tick_rate >= 1 && info->tick_rate <= TICK_RATE_LIMIT) ||
        info->first_tick < -FIRST_TICK_LIMIT || info->first_tick > FIRST_TICK_LIMIT) {
        return fw_fail(error, "its clock or its number of players is out of range");
    }
    uint32_t count = fw_get_number_to(in, COUNT_ORDER, FW_DICTIONARY_LIMIT);
    for (uint32_t number = 1; number <= count && !in->failed; number++) {
        fw_text_buffer buffer;
        const char *text = fw_get_text(in, NULL, buffer);
        size_t length = strlen(text);
        if (length > FW_DICTIONARY_TEXT_LIMIT || fw_texts_add(&terms->dictionary, text, length) != number) {
            fw_bits_fail(in);
        }
    }
    return !in->failed || fw_fail(error, "its dictionary is malformed");
}

static int32_t nearest_32(int64_t number) {
    return number > INT32_MAX ? INT32_MAX : number < INT32_MIN ? INT32_MIN : (int32_t)number;
}

void fw_put_snapshot_header(fw_bit_writer *out, const fw_world_info *info, const fw_snapshot_header *header) {
    fw_put_number(out, header->stamp - 1, STAMP_ORDER);
    fw_put_number(out, header->baseline ? header->stamp - header->baseline : 0, SMALL_ORDER);
    if (fw_put_flag(out, header->timing.is_known)) {
        int64_t tick = info->first_tick + header->stamp - 1;
        fw_put_difference(out, (uint32_t)nearest_32(header->timing.tick - tick), SMALL_ORDER);
        fw_put_difference(out, (uint32_t)nearest_32(header->timing.arrival - tick), 0);
    }
    fw_put_number(out, header->update_count, COUNT_ORDER);
}

fw_snapshot_header fw_get_snapshot_header(fw_bit_reader *in, const fw_world_info *info) {
    fw_snapshot_header header = {.stamp = fw_get_number_to(in, STAMP_ORDER, UINT32_MAX - 1) + 1};
    uint32_t age = fw_get_number_to(in, SMALL_ORDER, header.stamp - 1);
    header.baseline = age ? header.stamp - age : 0;
    header.timing.is_known = fw_get_flag(in);
    if (header.timing.is_known) {
        int64_t tick = info->first_tick + header.stamp - 1;
        header.timing.tick = tick + (int32_t)fw_get_difference(in, SMALL_ORDER);
        header.timing.arrival = tick + (int32_t)fw_get_difference(in, 0);
    }
    header.update_count = fw_get_number_to(in, COUNT_ORDER, FW_UPDATE_LIMIT);
    return header;
}

static void put_change(fw_bit_writer *out, uint32_t code, uint32_t value, const fw_texts *dictionary,
                       const fw_texts *texts) {
    if (code <= FW_HIGHEST_ORDER) {
        fw_put_difference(out, value, code);
    } else if (code == FW_CODE_BOOL) {
        fw_put_flag(out, value);
    } else {
        fw_put_text(out, dictionary, fw_text_at(texts, value));
    }
}

void fw_put_changes(fw_bit_writer *out, const fw_packing *packing, const fw_change *changes, uint32_t count,
                    const fw_texts *dictionary, const fw_texts *texts) {
    const fw_change *end = changes + count;
    uint32_t word = 0;
    for (; word < packing->engine->hot_count; word++) {
        if (fw_put_flag(out, changes < end && changes->word == word)) {
            put_change(out, packing->codes[word], changes->value, dictionary, texts);
            changes++;
        }
    }
    for (; fw_put_flag(out, changes < end); changes++) {
        fw_put_number(out, changes->word - word, 0);
        put_change(out, packing->codes[changes->word], changes->value, dictionary, texts);
        word = changes->word + 1;
    }
}

static uint32_t get_text_number(fw_bit_reader *in, const fw_packing *packing, const fw_texts *dictionary,
                                fw_texts *texts) {
    fw_text_buffer buffer;
    const char *text = fw_get_text(in, dictionary, buffer);
    uint32_t number = fw_texts_add(texts, text, fw_fitting_length(text, packing->longest_text));
    return number == FW_NO_TEXT ? fw_bits_fail(in) : number;
}

void fw_get_changes(fw_bit_reader *in, const fw_packing *packing, bool is_patch, uint32_t *words,
                    const fw_texts *dictionary, fw_texts *texts) {
    for (uint32_t word = 0;; word++) {
        bool is_hot = word < packing->engine->hot_count;
        if (!fw_get_flag(in)) {
            if (is_hot) {
                continue;
            }
            return;
        }
        word += is_hot ? 0 : fw_get_number_to(in, 0, FW_STATE_WORD_LIMIT);
        if (word >= packing->word_count) {
            fw_bits_fail(in);
            return;
        }
        uint32_t code = packing->codes[word];
        if (code <= FW_HIGHEST_ORDER) {
            words[word] = (is_patch ? 0 : words[word]) + fw_get_difference(in, code);
        } else {
            words[word] = code == FW_CODE_BOOL ? fw_get_flag(in) : get_text_number(in, packing, dictionary, texts);
        }
    }
}
