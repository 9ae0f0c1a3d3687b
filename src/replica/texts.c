#include "replica/texts.h"

#include <string.h>

#include "base/hash.h"

enum {
    BYTES_BESIDE_TEXT = 32
};

static uint32_t *slot_for(const fw_texts *texts, const char *text, size_t length) {
    // The table's address keeps a stranger from choosing texts that collide. Numbers do not depend on it.
    fw_random mixer = {fw_hash_bytes(FW_HASH_START ^ (uintptr_t)texts->slots.items, text, length)};
    for (uint64_t place = fw_random_next(&mixer);; place++) {
        uint32_t *slot = &texts->slots.items[place & (texts->slots.count - 1)];
        const char *held = fw_text_at(texts, *slot);
        if (*slot == 0 || (strncmp(held, text, length) == 0 && held[length] == '\0')) {
            return slot;
        }
    }
}

uint32_t fw_texts_find(const fw_texts *texts, const char *text, size_t length) {
    uint32_t number = length && texts->slots.count ? *slot_for(texts, text, length) : 0;
    return number || !length ? number : FW_NO_TEXT;
}

static void grow(fw_texts *texts) {
    texts->slots.count = texts->slots.count ? 2 * texts->slots.count : 16;
    fw_array_reserve(&texts->slots, FW_MEM_NET, texts->slots.count);
    memset(texts->slots.items, 0, texts->slots.count * sizeof(uint32_t));
    for (uint32_t number = 1; number <= texts->items.count; number++) {
        const char *text = fw_text_at(texts, number);
        *slot_for(texts, text, strlen(text)) = number;
    }
}

uint32_t fw_texts_add(fw_texts *texts, const char *text, size_t length) {
    if (length == 0) {
        return 0;
    }
    if (2 * texts->items.count >= texts->slots.count) {
        grow(texts);
    }
    uint32_t *slot = slot_for(texts, text, length);
    if (*slot == 0) {
        if (texts->bytes + length + BYTES_BESIDE_TEXT > FW_TEXTS_LIMIT) {
            return FW_NO_TEXT;
        }
        texts->bytes += length + BYTES_BESIDE_TEXT;
        texts->arena.tag = FW_MEM_NET;
        fw_array_push(&texts->items, FW_MEM_NET, fw_arena_strndup(&texts->arena, text, length));
        *slot = texts->items.count;
    }
    return *slot;
}

void fw_texts_clear(fw_texts *texts) {
    fw_arena_reset(&texts->arena);
    texts->items.count = texts->slots.count = 0;
    texts->bytes = 0;
}

void fw_texts_free(fw_texts *texts) {
    fw_arena_free(&texts->arena);
    fw_array_free(&texts->items);
    fw_array_free(&texts->slots);
    texts->bytes = 0;
}

size_t fw_fitting_length(const char *text, size_t limit) {
    size_t length = strnlen(text, limit);
    for (int i = 0; i < 3 && length > 0 && ((uint8_t)text[length] & 0xc0) == 0x80; i++) {
        length--;
    }
    return length;
}
