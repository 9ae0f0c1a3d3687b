// Texts by number. Equal ones share a number, letter case counts, and 0 is the empty text. The zero value is empty.
#pragma once

#include "base/arena.h"
#include "base/array.h"

#define FW_NO_TEXT UINT32_MAX

enum {
    FW_TEXT_LIMIT = 16383,     // Bytes of one text on the wire
    FW_TEXTS_LIMIT = 64 << 20, // Bytes of a table, counting 32 more for each text
};

typedef struct fw_texts {
    fw_arena arena;
    FW_ARRAY(const char *) items; // From number 1
    FW_ARRAY(uint32_t) slots;     // Numbers by hash; 0 is free
    size_t bytes;
} fw_texts;

// It lasts until the table is cleared.
static inline const char *fw_text_at(const fw_texts *texts, uint32_t number) {
    return number ? texts->items.items[number - 1] : "";
}

// FW_NO_TEXT if it is not there.
uint32_t fw_texts_find(const fw_texts *texts, const char *text, size_t length);
// FW_NO_TEXT past the limit.
uint32_t fw_texts_add(fw_texts *texts, const char *text, size_t length);
void fw_texts_clear(fw_texts *texts);
void fw_texts_free(fw_texts *texts);

// How much of a text fits in `limit` bytes, without part of a character.
size_t fw_fitting_length(const char *text, size_t limit);
