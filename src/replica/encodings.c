// Encodes an object against a baseline, once in a round for all subscribers.
#include "replica/publisher_state.h"

static void grow_table(fw_publisher *publisher) {
    fw_encoding *old = publisher->encodings;
    uint32_t old_count = publisher->encoding_mask + 1;
    publisher->encodings = FW_NEW_ARRAY(FW_MEM_NET, fw_encoding, 2 * old_count);
    publisher->encoding_mask = 2 * old_count - 1;
    for (uint32_t i = 0; i < old_count; i++) {
        if (old[i].round == publisher->round) {
            *fw_encoding_slot(publisher, old[i].object, old[i].baseline, old[i].wants_trend) = old[i];
        }
    }
    fw_free(old);
}

static const fw_encoding *keep(fw_publisher *publisher, fw_encoding encoding) {
    if (3 * ++publisher->encoding_count > publisher->encoding_mask) {
        grow_table(publisher);
    }
    fw_encoding *slot = fw_encoding_slot(publisher, encoding.object, encoding.baseline, encoding.wants_trend);
    *slot = encoding;
    return slot;
}

// Takes back the changes that came after `stamp`, among the first `undo_count` and in the first `word_count` words.
// Gives how many undos are left.
static uint32_t undo_until(const fw_object *object, uint32_t undo_count, fw_stamp stamp, uint32_t *words,
                           uint32_t word_count) {
    for (; undo_count > 0; undo_count--) {
        const fw_undo *undo = &object->undos[(object->first_undo + undo_count - 1) & (object->undo_capacity - 1)];
        if (undo->stamp <= stamp) {
            break;
        }
        if (undo->word < word_count) {
            words[undo->word] = undo->old_value;
        }
    }
    return undo_count;
}

// What the client will apply the changes to.
static void find_base(const fw_object *object, const fw_packing *packing, const fw_encoding *encoding,
                      uint32_t trend_age, uint32_t *base) {
    if (encoding->mode == FW_UPDATE_WHOLE || encoding->mode == FW_UPDATE_PATCH) {
        memset(base, 0, packing->word_count * sizeof *base);
        return;
    }
    memcpy(base, object->words.items, packing->word_count * sizeof *base);
    uint32_t undos_left = undo_until(object, object->undo_count, encoding->baseline, base, packing->word_count);
    if (trend_age) {
        uint32_t before[FW_TABLE_WORD_LIMIT], hot_count = packing->engine->hot_count;
        memcpy(before, base, hot_count * sizeof *before);
        undo_until(object, undos_left, encoding->baseline - 1, before, hot_count);
        fw_follow_trend(packing, base, before, trend_age);
    }
}

static uint32_t find_changes(const fw_object *object, const fw_packing *packing, const fw_encoding *encoding,
                             uint32_t trend_age, fw_change *changes) {
    const uint32_t *words = object->words.items, *stamps = words + packing->word_count;
    uint32_t base[FW_STATE_WORD_LIMIT], count = 0;
    find_base(object, packing, encoding, trend_age, base);
    bool is_patch = encoding->mode == FW_UPDATE_PATCH;
    for (uint32_t i = 0, end = packing->word_count; i < end; i++) {
        i = is_patch ? i : fw_next_difference(words, base, i, end);
        if (is_patch ? stamps[i] > encoding->baseline : i < end) {
            changes[count++] = (fw_change){i, packing->codes[i] <= FW_HIGHEST_ORDER ? words[i] - base[i] : words[i]};
        }
    }
    return count;
}

const fw_encoding *fw_encode_object(fw_publisher *publisher, uint32_t object, fw_stamp baseline, bool wants_trend) {
    const fw_object *held = &publisher->objects.items[object];
    if (baseline != 0 && baseline < held->born) {
        fw_encoding whole = *fw_encoding_of(publisher, object, 0, false);
        whole.baseline = baseline;
        whole.wants_trend = wants_trend;
        return keep(publisher, whole);
    }
    uint32_t trend_age = wants_trend && baseline > held->history_start ? publisher->stamp - baseline : 0;
    fw_encoding encoding = {publisher->round, object, baseline, publisher->encoded.count, .wants_trend = wants_trend};
    encoding.mode = baseline == 0                    ? FW_UPDATE_WHOLE
                    : baseline < held->history_start ? FW_UPDATE_PATCH
                    : trend_age                      ? FW_UPDATE_USUAL
                                                     : FW_UPDATE_DELTA;
    const fw_packing *packing = fw_packing_of(publisher, held);
    fw_change changes[FW_STATE_WORD_LIMIT];
    bool may_differ = held->changed > baseline || (trend_age && held->changed == baseline);
    uint32_t count = may_differ ? find_changes(held, packing, &encoding, trend_age, changes) : 0;

    fw_bit_writer out = fw_bits_append(&publisher->encoded);
    if (encoding.mode == FW_UPDATE_WHOLE) {
        fw_put_number(&out, held->layout, FW_LAYOUT_ORDER);
    }
    fw_put_trend_changes(&out, packing, changes, count, trend_age, &publisher->terms.dictionary, &publisher->texts);
    encoding.size = (uint32_t)(fw_bits_written(&out) - 8 * encoding.bits);
    if (encoding.size <= FW_BITS_AT_ONCE) {
        memcpy(&encoding.bits, out.data + encoding.bits, sizeof encoding.bits);
        encoding.bits = fw_low_bits(encoding.bits, encoding.size);
    } else {
        fw_bits_finish(&out);
    }
    publisher->encodings_made++;
    return keep(publisher, encoding);
}
