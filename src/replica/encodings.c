// Encodes an object against a baseline, once in a round for all subscribers.
#include "replica/publisher_state.h"

static void grow_table(fw_publisher *publisher) {
    fw_encoding *old = publisher->encodings;
    uint32_t old_count = publisher->encoding_mask + 1;
    publisher->encodings = FW_NEW_ARRAY(FW_MEM_NET, fw_encoding, 2 * old_count);
    publisher->encoding_mask = 2 * old_count - 1;
    for (uint32_t i = 0; i < old_count; i++) {
        if (old[i].round == publisher->round) {
            *fw_encoding_slot(publisher, old[i].object, old[i].baseline) = old[i];
        }
    }
    fw_free(old);
}

static const fw_encoding *keep(fw_publisher *publisher, fw_encoding encoding) {
    if (3 * ++publisher->encoding_count > publisher->encoding_mask) {
        grow_table(publisher);
    }
    fw_encoding *slot = fw_encoding_slot(publisher, encoding.object, encoding.baseline);
    *slot = encoding;
    return slot;
}

static uint32_t find_changes(const fw_object *object, const fw_packing *packing, fw_update_mode mode, fw_stamp baseline,
                             fw_change *changes) {
    const uint32_t *words = object->words.items, *stamps = words + packing->word_count;
    uint32_t old[FW_STATE_WORD_LIMIT], count = 0;
    memset(old, 0, packing->word_count * sizeof *old);
    for (uint32_t i = object->undo_count; mode == FW_UPDATE_DELTA && i-- > 0;) {
        const fw_undo *undo = &object->undos[(object->first_undo + i) & (object->undo_capacity - 1)];
        if (undo->stamp <= baseline) {
            break;
        }
        old[undo->word] = undo->old_value;
    }
    for (uint32_t i = 0; i < packing->word_count; i++) {
        if (stamps[i] > baseline && (words[i] != old[i] || mode == FW_UPDATE_PATCH)) {
            changes[count++] = (fw_change){i, packing->codes[i] <= FW_HIGHEST_ORDER ? words[i] - old[i] : words[i]};
        }
    }
    return count;
}

const fw_encoding *fw_encode_object(fw_publisher *publisher, uint32_t object, fw_stamp baseline) {
    const fw_object *held = &publisher->objects.items[object];
    if (baseline != 0 && baseline < held->born) {
        fw_encoding whole = *fw_encoding_of(publisher, object, 0);
        whole.baseline = baseline;
        return keep(publisher, whole);
    }
    fw_encoding encoding = {publisher->round, object, baseline, .bits = publisher->encoded.count};
    encoding.mode = baseline == 0                    ? FW_UPDATE_WHOLE
                    : baseline < held->history_start ? FW_UPDATE_PATCH
                                                     : FW_UPDATE_DELTA;
    const fw_packing *packing = fw_packing_of(publisher, held);
    fw_change changes[FW_STATE_WORD_LIMIT];
    uint32_t count = held->changed > baseline ? find_changes(held, packing, encoding.mode, baseline, changes) : 0;

    fw_bit_writer out = fw_bits_append(&publisher->encoded);
    if (encoding.mode == FW_UPDATE_WHOLE) {
        fw_put_number(&out, held->layout, FW_LAYOUT_ORDER);
    }
    fw_put_changes(&out, packing, changes, count, &publisher->terms.dictionary, &publisher->texts);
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
