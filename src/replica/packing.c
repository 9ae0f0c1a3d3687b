#include <float.h>

#include "replica/tables.h"

static uint32_t steps_in(float value, float step) {
    double steps = (double)value / step;
    if (!(fabs(steps) < INT32_MAX)) {
        return steps > 0 ? INT32_MAX : steps < 0 ? (uint32_t)-INT32_MAX : 0;
    }
    return (uint32_t)(int32_t)(steps + copysign(0.5, steps));
}

static float value_of(uint32_t steps, float step) {
    double value = (double)(int32_t)steps * step;
    return (float)(fabs(value) < FLT_MAX ? value : copysign(FLT_MAX, value));
}

static bool pack_text(const char *text, uint32_t limit, fw_texts *texts, uint32_t *word) {
    text = text ? text : "";
    if (strcmp(text, fw_text_at(texts, *word)) == 0) {
        return true;
    }
    uint32_t number = fw_texts_add(texts, text, fw_fitting_length(text, limit));
    *word = number == FW_NO_TEXT ? 0 : number;
    return number != FW_NO_TEXT;
}

static bool pack_table(const fw_table *table, const char *source, uint32_t longest_text, fw_texts *texts,
                       uint32_t *words) {
    bool fits = true;
    for (const fw_word *word = table->words, *end = word + table->word_count; word < end; word++, words++) {
        const void *member = source + word->offset;
        if (word->form == FW_WORD_FLOAT || word->form == FW_WORD_PLAIN) {
            memcpy(words, member, sizeof *words);
        } else if (word->form == FW_WORD_ROUNDED) {
            *words = steps_in(*(const float *)member, word->step);
        } else if (word->form == FW_WORD_BOOL) {
            *words = *(const uint8_t *)member != 0;
        } else if (word->form == FW_WORD_TEXT) {
            fits &= pack_text(*(const char *const *)member, longest_text, texts, words);
        }
    }
    return fits;
}

bool fw_pack_state(const fw_packing *packing, const void *state, const void *data, fw_texts *texts, uint32_t *words) {
    bool fits = pack_table(packing->engine, state, packing->longest_text, texts, words);
    return pack_table(&packing->own, data, packing->longest_text, texts, words + packing->engine->word_count) && fits;
}

static void unpack_table(const fw_table *table, const uint32_t *words, const fw_texts *texts, char *target) {
    for (const fw_word *word = table->words, *end = word + table->word_count; word < end; word++, words++) {
        void *member = target + word->offset;
        switch ((fw_word_form)word->form) {
        case FW_WORD_SKIPPED:
            break;
        case FW_WORD_PLAIN:
            memcpy(member, words, sizeof *words);
            break;
        case FW_WORD_BOOL:
            *(bool *)member = *words != 0;
            break;
        case FW_WORD_FLOAT:
            *(float *)member = fw_finite_float(*words);
            break;
        case FW_WORD_ROUNDED:
            *(float *)member = value_of(*words, word->step);
            break;
        case FW_WORD_TEXT:
            *(const char **)member = fw_text_at(texts, *words);
            break;
        }
    }
}

void fw_unpack_state(const fw_packing *packing, const uint32_t *words, const fw_texts *texts, void *state, void *data) {
    fw_layout_kind kind = packing->layout.kind;
    memset(state, 0, fw_engine_fields(kind).size);
    if (kind == FW_LAYOUT_ENTITY) {
        ((fw_entity_state *)state)->model = "";
    } else if (kind == FW_LAYOUT_PLAYER) {
        ((fw_player_state *)state)->model = "";
    } else if (kind == FW_LAYOUT_PROJECTILE) {
        ((fw_projectile_state *)state)->model = "";
    }
    unpack_table(packing->engine, words, texts, state);
    if (data) {
        unpack_table(&packing->own, words + packing->engine->word_count, texts, data);
    }
}

bool fw_move_texts(const fw_packing *packing, uint32_t *words, const fw_texts *from, fw_texts *to) {
    bool fits = true;
    for (uint32_t i = 0; i < packing->text_count; i++) {
        uint32_t *word = &words[packing->text_words[i]];
        if (*word) {
            const char *text = fw_text_at(from, *word);
            *word = 0;
            fits &= pack_text(text, packing->longest_text, to, word);
        }
    }
    return fits;
}
