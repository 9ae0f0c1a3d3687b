#include "base/memory.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/os.h"

enum {
    CACHE_LINE = 64,
    LARGE_BLOCK_SIZE = 3 << 20,
};

// Stands just before every block.
typedef struct header {
    size_t size;
    uint32_t tag;
    uint32_t offset; // From the start of the system's allocation to the block
} header;

static struct {
    atomic_size_t bytes, peak_bytes, blocks;
    atomic_uint_fast64_t allocations;
} counters[FW_MEM_TAG_COUNT];

static const char *const tag_names[FW_MEM_TAG_COUNT] = {
    [FW_MEM_GENERAL] = "general", [FW_MEM_CONSOLE] = "console",     [FW_MEM_FILES] = "files",
    [FW_MEM_LEVEL] = "level",     [FW_MEM_COLLISION] = "collision", [FW_MEM_ENTITIES] = "entities",
    [FW_MEM_SCRIPT] = "script",   [FW_MEM_SERVER] = "server",       [FW_MEM_CLIENT] = "client",
    [FW_MEM_IMAGES] = "images",   [FW_MEM_RENDER] = "render",       [FW_MEM_UI] = "ui",
    [FW_MEM_NET] = "net",         [FW_MEM_SOUND] = "sound",         [FW_MEM_MODELS] = "models",
    [FW_MEM_PROPS] = "props",     [FW_MEM_BAKE] = "bake",
};

static _Noreturn void out_of_memory(fw_memory_tag tag, size_t size) {
    fprintf(stderr, "out of memory: %zu bytes for %s\n", size, tag_names[tag]);
    abort();
}

static size_t with_room(fw_memory_tag tag, size_t size, size_t room) {
    if (size > PTRDIFF_MAX - room) {
        out_of_memory(tag, size);
    }
    return size + room;
}

static void *adopt(char *allocation, uint32_t offset, fw_memory_tag tag, size_t size) {
    if (!allocation) {
        out_of_memory(tag, size);
    }
    if (size >= LARGE_BLOCK_SIZE) {
        fw_os_prefer_large_pages(allocation + offset, size);
    }
    header *block = (header *)(allocation + offset);
    block[-1] = (header){.size = size, .tag = tag, .offset = offset};
    size_t bytes = atomic_fetch_add(&counters[tag].bytes, size) + size;
    size_t peak = atomic_load(&counters[tag].peak_bytes);
    while (bytes > peak && !atomic_compare_exchange_weak(&counters[tag].peak_bytes, &peak, bytes)) {
    }
    atomic_fetch_add(&counters[tag].blocks, 1);
    atomic_fetch_add(&counters[tag].allocations, 1);
    return block;
}

static void *disown(void *block) {
    if (!block) {
        return NULL;
    }
    const header *info = (header *)block - 1;
    atomic_fetch_sub(&counters[info->tag].bytes, info->size);
    atomic_fetch_sub(&counters[info->tag].blocks, 1);
    return (char *)block - info->offset;
}

void *fw_alloc(fw_memory_tag tag, size_t size) {
    return adopt(calloc(1, with_room(tag, size, sizeof(header))), sizeof(header), tag, size);
}

void *fw_alloc_aligned(fw_memory_tag tag, size_t size) {
    char *allocation = calloc(1, with_room(tag, size, CACHE_LINE));
    return adopt(allocation, CACHE_LINE - (uint32_t)((uintptr_t)allocation % CACHE_LINE), tag, size);
}

void *fw_realloc(fw_memory_tag tag, void *block, size_t size) {
    return adopt(realloc(disown(block), with_room(tag, size, sizeof(header))), sizeof(header), tag, size);
}

void fw_free(void *block) {
    free(disown(block));
}

char *fw_strdup(fw_memory_tag tag, const char *text) {
    size_t size = strlen(text) + 1;
    return memcpy(fw_alloc(tag, size), text, size);
}

fw_memory_usage fw_memory_usage_of(fw_memory_tag tag) {
    return (fw_memory_usage){
        .name = tag_names[tag],
        .bytes = atomic_load(&counters[tag].bytes),
        .peak_bytes = atomic_load(&counters[tag].peak_bytes),
        .blocks = atomic_load(&counters[tag].blocks),
        .allocations = atomic_load(&counters[tag].allocations),
    };
}
