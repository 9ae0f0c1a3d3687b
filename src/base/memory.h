// Heap memory, counted by tag. Running out of it ends the process, so sizes that come from outside are checked first.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define FW_COUNT(array) (sizeof(array) / sizeof((array)[0]))

typedef enum fw_memory_tag {
    FW_MEM_GENERAL,
    FW_MEM_CONSOLE,
    FW_MEM_FILES,
    FW_MEM_LEVEL,
    FW_MEM_COLLISION,
    FW_MEM_ENTITIES,
    FW_MEM_SCRIPT,
    FW_MEM_SERVER,
    FW_MEM_CLIENT,
    FW_MEM_IMAGES,
    FW_MEM_RENDER,
    FW_MEM_UI,
    FW_MEM_NET,
    FW_MEM_SOUND,
    FW_MEM_MODELS,
    FW_MEM_PROPS,
    FW_MEM_BAKE,
    FW_MEM_TAG_COUNT,
} fw_memory_tag;

typedef struct fw_memory_usage {
    const char *name;
    size_t bytes, peak_bytes, blocks;
    uint64_t allocations; // Ever made; it stands still while nothing allocates
} fw_memory_usage;

// Zeroed, and aligned to 16 bytes.
void *fw_alloc(fw_memory_tag tag, size_t size) __attribute__((returns_nonnull));
// Zeroed, and aligned to a 64-byte cache line. It cannot be resized.
void *fw_alloc_aligned(fw_memory_tag tag, size_t size) __attribute__((returns_nonnull));
// `block` may be NULL. Added bytes are not zeroed.
void *fw_realloc(fw_memory_tag tag, void *block, size_t size) __attribute__((returns_nonnull));
void fw_free(void *block);
char *fw_strdup(fw_memory_tag tag, const char *text) __attribute__((returns_nonnull));
fw_memory_usage fw_memory_usage_of(fw_memory_tag tag);

#define FW_NEW(tag, type) ((type *)fw_alloc(tag, sizeof(type)))
#define FW_NEW_ARRAY(tag, type, count) ((type *)fw_alloc(tag, sizeof(type) * (size_t)(count)))
