#include "replica/format.h"

#define FIRST_TICK_LIMIT (INT64_C(1) << 48)

enum {
    SMALL_ORDER = 2,
    COUNT_ORDER = 5,
    STAMP_ORDER = 14,
    TREND_SAVING = 6,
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
    fw_put_flag(out, header->has_trend);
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
    header.has_trend = fw_get_flag(in);
    if (header.has_trend && (header.baseline < 2 || age > FW_TREND_AGE_LIMIT)) {
        header.has_trend = fw_bits_fail(in);
    }
    header.timing.is_known = fw_get_flag(in);
    if (header.timing.is_known) {
        int64_t tick = info->first_tick + header.stamp - 1;
        header.timing.tick = tick + (int32_t)fw_get_difference(in, SMALL_ORDER);
        header.timing.arrival = tick + (int32_t)fw_get_difference(in, 0);
    }
    header.update_count = fw_get_number_to(in, COUNT_ORDER, FW_UPDATE_LIMIT);
    return header;
}

// How much lower the orders of hot numbers are. A steady acceleration misses a trend by age * (age + 1) / 2.
static uint32_t saving_of(uint32_t age) {
    uint32_t growth = age ? fw_highest_bit(age * (age + 1) / 2) : TREND_SAVING;
    return growth < TREND_SAVING ? TREND_SAVING - growth : 0;
}

static uint32_t hot_code(uint32_t code, uint32_t saving) {
    return code > FW_HIGHEST_ORDER ? code : code > saving ? code - saving : 0;
}

static inline void put_change(fw_bit_writer *out, uint32_t code, uint32_t value, const fw_texts *dictionary,
                              const fw_texts *texts) {
    if (code <= FW_HIGHEST_ORDER) {
        fw_put_difference(out, value, code);
    } else if (code == FW_CODE_BOOL) {
        fw_put_flag(out, value);
    } else {
        fw_put_text(out, dictionary, fw_text_at(texts, value));
    }
}

void fw_put_trend_changes(fw_bit_writer *out, const fw_packing *packing, const fw_change *changes, uint32_t count,
                          uint32_t age, const fw_texts *dictionary, const fw_texts *texts) {
    const fw_change *end = changes + count;
    uint32_t word = 0, saving = saving_of(age);
    for (; word < packing->engine->hot_count; word++) {
        if (fw_put_flag(out, changes < end && changes->word == word)) {
            put_change(out, hot_code(packing->codes[word], saving), changes->value, dictionary, texts);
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

// The reader goes by value, so that the caller's can stay in registers.
__attribute__((noinline)) static fw_bit_reader get_other_word(fw_bit_reader in, const fw_packing *packing,
                                                              uint32_t code, uint32_t *word, const fw_texts *dictionary,
                                                              fw_texts *texts) {
    *word = code == FW_CODE_BOOL ? fw_get_flag(&in) : get_text_number(&in, packing, dictionary, texts);
    return in;
}

void fw_get_trend_changes(fw_bit_reader *in, const fw_packing *packing, bool is_patch, uint32_t age, uint32_t *words,
                          const fw_texts *dictionary, fw_texts *texts) {
    fw_bit_reader bits = *in;
    uint32_t hot_count = packing->engine->hot_count, saving = saving_of(age);
    for (uint32_t word = 0;; word++) {
        bool is_hot = word < hot_count;
        if (!fw_get_flag(&bits)) {
            if (is_hot) {
                continue;
            }
            break;
        }
        word += is_hot ? 0 : fw_get_number_to(&bits, 0, FW_STATE_WORD_LIMIT);
        if (word >= packing->word_count) {
            fw_bits_fail(&bits);
            break;
        }
        uint32_t code = hot_code(packing->codes[word], is_hot ? saving : 0);
        if (code <= FW_HIGHEST_ORDER) {
            words[word] = (is_patch ? 0 : words[word]) + fw_get_difference(&bits, code);
        } else {
            bits = get_other_word(bits, packing, code, &words[word], dictionary, texts);
        }
    }
    *in = bits;
}

void fw_put_changes(fw_bit_writer *out, const fw_packing *packing, const fw_change *changes, uint32_t count,
                    const fw_texts *dictionary, const fw_texts *texts) {
    fw_put_trend_changes(out, packing, changes, count, 0, dictionary, texts);
}

void fw_get_changes(fw_bit_reader *in, const fw_packing *packing, bool is_patch, uint32_t *words,
                    const fw_texts *dictionary, fw_texts *texts) {
    fw_get_trend_changes(in, packing, is_patch, 0, words, dictionary, texts);
}
