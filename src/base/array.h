// Growable typed arrays. The zero value is empty. The macros evaluate `array` more than once.
#pragma once

#include "base/memory.h"

// NOLINTNEXTLINE(bugprone-macro-parentheses): a type cannot stand in parentheses
#define FW_ARRAY(type)                                                                                                 \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        uint32_t count, capacity;                                                                                      \
    }

// For qsort().
static inline int fw_compare_u64(const void *first, const void *second) {
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

void *fw_array_grow(void *items, uint32_t *capacity, size_t wanted, size_t item_size, fw_memory_tag tag)
    __attribute__((returns_nonnull));

static inline void *fw_array_room(void *items, uint32_t *capacity, size_t wanted, size_t item_size, fw_memory_tag tag) {
    return items && wanted <= *capacity ? items : fw_array_grow(items, capacity, wanted, item_size, tag);
}

// Makes room for `wanted` items in all. The new room is not zeroed.
#define fw_array_reserve(array, tag, wanted)                                                                           \
    ((array)->items = fw_array_room((array)->items, &(array)->capacity, (wanted), sizeof *(array)->items, (tag)))

// The value must not read the array.
#define fw_array_push(array, tag, ...)                                                                                 \
    (fw_array_reserve(array, tag, (size_t)(array)->count + 1), (array)->items[(array)->count++] = (__VA_ARGS__))

#define fw_array_free(array) (fw_free((array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0)
