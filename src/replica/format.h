// What both ends know of FW_MESSAGE_WORLD and of a snapshot's payload. See docs/protocol.md.
// Stored demos hold the terms, with the protocol's version, and the changes: see tape.h before changing those.
#pragma once

#include "replica/snapshot.h"
#include "replica/tables.h"

enum {
    FW_UPDATE_LIMIT = 16384,          // In a payload
    FW_SNAPSHOT_WORD_LIMIT = 1 << 22, // That a payload decodes to
    FW_KEPT_STAMP_LIMIT = 1024,
    FW_AGE_ORDER = 3,
    FW_LAYOUT_ORDER = 5,
    FW_MODE_BITS = 2,
    FW_TREND_AGE_LIMIT = 16, // Stamps. A trend says little about a later state
};

// How an update gives an object's state.
typedef enum fw_update_mode {
    FW_UPDATE_ABSENT,
    FW_UPDATE_WHOLE, // Differences from zeros
    FW_UPDATE_DELTA, // Differences from a baseline
    FW_UPDATE_PATCH, // The words that were written since a baseline that is older than the server's history
    FW_UPDATE_USUAL, // A delta from the snapshot's own baseline, or from its trend
} fw_update_mode;

typedef struct fw_world_terms {
    fw_world_info info;
    uint32_t kept_stamps; // A client keeps versions for so long, and the last state before that
    fw_texts dictionary;
} fw_world_terms;

void fw_put_world_terms(fw_bit_writer *out, const fw_world_terms *terms);
bool fw_get_world_terms(fw_bit_reader *in, fw_world_terms *terms, fw_error *error);

// It follows the epoch.
typedef struct fw_snapshot_header {
    fw_stamp stamp, baseline;
    fw_command_timing timing;
    uint32_t update_count;
    bool has_trend; // Usual updates differ from where the baseline and the state before it lead
} fw_snapshot_header;

void fw_put_snapshot_header(fw_bit_writer *out, const fw_world_info *info, const fw_snapshot_header *header);
fw_snapshot_header fw_get_snapshot_header(fw_bit_reader *in, const fw_world_info *info);

typedef struct fw_change {
    uint32_t word;
    uint32_t value; // A number's difference; a bool or a text itself
} fw_change;

// Takes the hot numbers of a baseline `age` stamps further, at the pace that they had since the stamp before it.
static inline void fw_follow_trend(const fw_packing *packing, uint32_t *words, const uint32_t *before, uint32_t age) {
    for (uint32_t i = 0; i < packing->engine->hot_count; i++) {
        words[i] += packing->codes[i] <= FW_HIGHEST_ORDER ? age * (words[i] - before[i]) : 0;
    }
}

// The changes are in the order of their words.
void fw_put_changes(fw_bit_writer *out, const fw_packing *packing, const fw_change *changes, uint32_t count,
                    const fw_texts *dictionary, const fw_texts *texts);
// Applies them to `words`, whose texts are in `texts`. A patch's numbers replace the old ones.
void fw_get_changes(fw_bit_reader *in, const fw_packing *packing, bool is_patch, uint32_t *words,
                    const fw_texts *dictionary, fw_texts *texts);
// The same, in shorter codes, for differences from a trend that was followed for `age` stamps. With 0 there is none.
void fw_put_trend_changes(fw_bit_writer *out, const fw_packing *packing, const fw_change *changes, uint32_t count,
                          uint32_t age, const fw_texts *dictionary, const fw_texts *texts);
void fw_get_trend_changes(fw_bit_reader *in, const fw_packing *packing, bool is_patch, uint32_t age, uint32_t *words,
                          const fw_texts *dictionary, fw_texts *texts);

// Of the field in which an event names the update that has its place.
static inline uint32_t fw_update_place_bits(uint32_t update_count) {
    return update_count > 1 ? fw_highest_bit(update_count - 1) + 1 : 0;
}
