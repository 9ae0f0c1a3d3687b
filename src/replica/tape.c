#include "replica/tape.h"

#include "replica/publisher.h"

enum {
    WORD_LIMIT = 1 << 24,
    COUNT_ORDER = 2,
    // The reader must learn the same texts as the writer did, so these two are part of the format.
    LEARNED_TEXTS = 1024,
    LEARNED_LENGTH = 255,
};

void fw_tape_rewind(fw_tape *tape, const fw_schema *schema) {
    tape->schema = schema;
    tape->stamp = tape->objects.count = tape->words.count = 0;
    fw_texts_clear(&tape->texts);
    fw_texts_clear(&tape->dictionary);
}

void fw_tape_free(fw_tape *tape) {
    fw_array_free(&tape->objects);
    fw_array_free(&tape->words);
    fw_texts_free(&tape->texts);
    fw_texts_free(&tape->dictionary);
}

uint32_t *fw_snapshot_add(fw_snapshot *snapshot, const fw_schema *schema, uint32_t object, uint32_t layout) {
    uint32_t first = snapshot->words.count, count = schema->packings.items[layout].word_count;
    fw_array_push(&snapshot->updates, FW_MEM_NET, (fw_update){object, false, layout, first});
    snapshot->words.count += count;
    fw_array_reserve(&snapshot->words, FW_MEM_NET, snapshot->words.count + 1);
    return memset(snapshot->words.items + first, 0, count * sizeof(uint32_t));
}

static fw_taped_object *object_at(fw_tape *tape, uint32_t object) {
    while (tape->objects.count <= object) {
        fw_array_push(&tape->objects, FW_MEM_NET, (fw_taped_object){0});
    }
    return &tape->objects.items[object];
}

// Gives it a state of zeros. False past the limit.
static bool start_afresh(fw_tape *tape, fw_taped_object *held, uint32_t layout) {
    uint32_t count = tape->schema->packings.items[layout].word_count;
    if (count > held->room) {
        if (tape->words.count + count > WORD_LIMIT) {
            return false;
        }
        *held = (fw_taped_object){.first_word = tape->words.count, .room = count};
        tape->words.count += count;
    }
    fw_array_reserve(&tape->words, FW_MEM_NET, tape->words.count + 1);
    memset(tape->words.items + held->first_word, 0, count * sizeof(uint32_t));
    held->layout = layout + 1;
    return true;
}

static void learn_texts(fw_tape *tape, const fw_game_event *event) {
    const char *const texts[] = {event->name, event->text};
    for (size_t i = 0; i < FW_COUNT(texts) && tape->dictionary.items.count < LEARNED_TEXTS; i++) {
        if (strlen(texts[i]) <= LEARNED_LENGTH) {
            fw_texts_add(&tape->dictionary, texts[i], strlen(texts[i]));
        }
    }
}

static bool put_state(fw_tape *tape, fw_bit_writer *out, const fw_snapshot *snapshot, const fw_update *update) {
    fw_taped_object *held = object_at(tape, update->object);
    if (!fw_put_flag(out, !update->is_absent && held->layout == update->layout + 1)) {
        held->layout = 0;
        fw_put_number(out, update->is_absent ? 0 : update->layout + 1, FW_LAYOUT_ORDER);
        if (update->is_absent || !start_afresh(tape, held, update->layout)) {
            return update->is_absent;
        }
    }
    const fw_packing *packing = &tape->schema->packings.items[update->layout];
    uint32_t words[FW_STATE_WORD_LIMIT], *old = tape->words.items + held->first_word, count = 0;
    fw_change changes[FW_STATE_WORD_LIMIT];
    memcpy(words, snapshot->words.items + update->first_word, packing->word_count * sizeof *words);
    bool fits = fw_move_texts(packing, words, &snapshot->texts, &tape->texts);
    for (uint32_t i = 0; i < packing->word_count; i++) {
        if (words[i] != old[i]) {
            changes[count++] = (fw_change){i, packing->codes[i] <= FW_HIGHEST_ORDER ? words[i] - old[i] : words[i]};
            old[i] = words[i];
        }
    }
    fw_put_changes(out, packing, changes, count, NULL, &tape->texts);
    return fits;
}

bool fw_tape_write(fw_tape *tape, const fw_snapshot *snapshot, fw_buffer_of_bytes *out) {
    fw_bit_writer bits = fw_bits_replace(out);
    bool fits = snapshot->words.count <= WORD_LIMIT;
    fw_put_difference(&bits, snapshot->stamp - tape->stamp - 1, 0);
    tape->stamp = snapshot->stamp;
    fw_put_number(&bits, snapshot->updates.count, COUNT_ORDER);
    for (uint32_t i = 0, next = 0; i < snapshot->updates.count && fits; i++) {
        const fw_update *update = &snapshot->updates.items[i];
        fw_put_number(&bits, update->object - next, 0);
        fits = put_state(tape, &bits, snapshot, update);
        next = update->object + 1;
    }
    for (uint32_t i = 0; fw_put_flag(&bits, i < snapshot->events.items.count); i++) {
        const fw_game_event *event = &snapshot->events.items.items[i];
        fw_put_event_place(&bits, event, false);
        fw_put_event_rest(&bits, &tape->dictionary, event);
        learn_texts(tape, event);
    }
    fw_bits_finish(&bits);
    return fits;
}

static bool get_state(fw_tape *tape, fw_bit_reader *in, uint32_t object, fw_snapshot *snapshot) {
    fw_taped_object *held = object_at(tape, object);
    if (!fw_get_flag(in)) {
        held->layout = fw_get_number_to(in, FW_LAYOUT_ORDER, tape->schema->packings.count);
        if (held->layout == 0) {
            fw_array_push(&snapshot->updates, FW_MEM_NET, (fw_update){.object = object, .is_absent = true});
            return true;
        }
        if (!start_afresh(tape, held, held->layout - 1)) {
            return false;
        }
    }
    if (held->layout == 0) {
        return false;
    }
    const fw_packing *packing = &tape->schema->packings.items[held->layout - 1];
    uint32_t *words = tape->words.items + held->first_word;
    fw_get_changes(in, packing, false, words, NULL, &tape->texts);
    uint32_t *copy = fw_snapshot_add(snapshot, tape->schema, object, held->layout - 1);
    memcpy(copy, words, packing->word_count * sizeof *words);
    return fw_move_texts(packing, copy, &tape->texts, &snapshot->texts);
}

bool fw_tape_read(fw_tape *tape, fw_reader bytes, fw_snapshot *snapshot) {
    fw_bit_reader in = fw_bits_from(&bytes);
    fw_snapshot_clear(snapshot);
    snapshot->stamp = tape->stamp += fw_get_difference(&in, 0) + 1;
    uint32_t count = fw_get_number_to(&in, COUNT_ORDER, FW_OBJECT_LIMIT);
    for (uint32_t i = 0, next = 0; i < count && !in.failed; i++) {
        uint32_t object = next + fw_get_number_to(&in, 0, FW_OBJECT_LIMIT);
        if (object >= FW_OBJECT_LIMIT || !get_state(tape, &in, object, snapshot)) {
            return false;
        }
        next = object + 1;
    }
    for (uint32_t i = 0; fw_get_flag(&in); i++) {
        fw_game_event event = {.temporary = true};
        fw_get_event_place(&in, &event);
        fw_get_event_rest(&in, &tape->dictionary, &event, &snapshot->events);
        if (snapshot->events.items.count != i + 1) {
            return false;
        }
        learn_texts(tape, &snapshot->events.items.items[i]);
    }
    return snapshot->stamp != 0 && fw_bits_ended_well(&in);
}
