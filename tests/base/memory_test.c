// Tagged memory and the containers built on it.
#include "base/arena.h"
#include "base/hash.h"
#include "base/name_map.h"
#include "base/process.h"
#include "support/support.h"

static void memory_is_counted_by_tag(void **unused) {
    (void)unused;
    fw_memory_usage before = fw_memory_usage_of(FW_MEM_UI);
    char *block = fw_alloc(FW_MEM_UI, 100);
    assert_int_equal(block[99], 0);
    block[99] = 7;
    block = fw_realloc(FW_MEM_UI, block, 5000);
    assert_int_equal(block[99], 7);
    assert_int_equal(fw_memory_usage_of(FW_MEM_UI).bytes, before.bytes + 5000);
    assert_int_equal(fw_memory_usage_of(FW_MEM_UI).blocks, before.blocks + 1);
    fw_free(block);
    fw_free(NULL);
    fw_memory_usage after = fw_memory_usage_of(FW_MEM_UI);
    assert_int_equal(after.bytes, before.bytes);
    assert_int_equal(after.allocations, before.allocations + 2);
    assert_true(after.peak_bytes >= 5000);
    for (fw_memory_tag tag = 0; tag < FW_MEM_TAG_COUNT; tag++) {
        assert_non_null(fw_memory_usage_of(tag).name);
    }
}

static void aligned_blocks_start_on_a_cache_line(void **unused) {
    (void)unused;
    void *blocks[32];
    for (size_t i = 0; i < FW_COUNT(blocks); i++) {
        blocks[i] = memset(fw_alloc_aligned(FW_MEM_UI, i * 7), 1, i * 7);
        assert_int_equal((uintptr_t)blocks[i] % 64, 0);
    }
    for (size_t i = 0; i < FW_COUNT(blocks); i++) {
        fw_free(blocks[i]);
    }
    assert_int_equal(fw_memory_usage_of(FW_MEM_UI).bytes, 0);
}

static void arena_allocations_are_zeroed_aligned_and_apart(void **unused) {
    (void)unused;
    fw_arena arena = {.tag = FW_MEM_UI};
    fw_random random = {1};
    for (int round = 0; round < 3; round++) {
        uint8_t *blocks[200];
        size_t sizes[200];
        for (int i = 0; i < 200; i++) {
            sizes[i] = i == 100 ? 3 << 20 : 1 + fw_random_below(&random, 3000);
            assert_string_equal(fw_arena_strndup(&arena, "odd length", 4), "odd ");
            blocks[i] = fw_arena_alloc(&arena, sizes[i]);
            assert_int_equal((uintptr_t)blocks[i] % 16 + blocks[i][0] + blocks[i][sizes[i] - 1], 0);
            memset(blocks[i], i, sizes[i]);
        }
        for (int i = 0; i < 200; i++) {
            assert_true(blocks[i][0] == i && blocks[i][sizes[i] - 1] == i);
        }
        fw_arena_reset(&arena);
    }
    fw_arena_free(&arena);
    assert_int_equal(fw_memory_usage_of(FW_MEM_UI).blocks, 0);
}

static void a_reset_arena_stops_allocating(void **unused) {
    (void)unused;
    fw_arena arena = {.tag = FW_MEM_UI};
    uint64_t settled = 0;
    for (int round = 0; round < 10; round++) {
        settled = round == 5 ? fw_memory_usage_of(FW_MEM_UI).allocations : settled;
        for (int i = 0; i < 1000; i++) {
            fw_arena_alloc(&arena, 100);
        }
        fw_arena_reset(&arena);
    }
    assert_int_equal(fw_memory_usage_of(FW_MEM_UI).allocations, settled);
    fw_arena_free(&arena);
}

static void arrays_keep_their_items_and_seldom_grow(void **unused) {
    (void)unused;
    FW_ARRAY(uint32_t) numbers = {0};
    uint64_t before = fw_memory_usage_of(FW_MEM_UI).allocations;
    for (uint32_t i = 0; i < 100000; i++) {
        fw_array_push(&numbers, FW_MEM_UI, i * 3);
    }
    assert_in_range(fw_memory_usage_of(FW_MEM_UI).allocations - before, 1, 30);
    for (uint32_t i = 0; i < 100000; i++) {
        assert_int_equal(numbers.items[i], i * 3);
    }
    fw_array_free(&numbers);
    assert_true(!numbers.items && numbers.count == 0 && numbers.capacity == 0);
}

static void a_name_map_agrees_with_a_plain_table(void **unused) {
    (void)unused;
    enum {
        NAMES = 300
    };
    static char spellings[NAMES][2][16];
    uint32_t table[NAMES] = {0};
    for (int i = 0; i < NAMES; i++) {
        fw_format(spellings[i][0], 16, "name%d", i);
        fw_format(spellings[i][1], 16, "NAME%d", i);
    }
    fw_name_map map = {.tag = FW_MEM_UI};
    fw_random random = {2};
    uint32_t count = 0;
    for (uint32_t step = 1; step < 50000; step++) {
        uint32_t which = fw_random_below(&random, NAMES);
        const char *name = spellings[which][fw_random_below(&random, 2)];
        uint32_t value = 0;
        assert_int_equal(fw_name_map_get(&map, name, &value), table[which] != 0);
        assert_int_equal(value, table[which]);
        count -= table[which] != 0;
        table[which] = fw_random_below(&random, 2) ? step : 0;
        count += table[which] != 0;
        if (table[which]) {
            fw_name_map_set(&map, name, step);
        } else {
            fw_name_map_remove(&map, name);
        }
        assert_int_equal(map.count, count);
    }
    fw_name_map_free(&map);
}

static void freed_pages_below_a_living_block_go_back_to_the_system(void **unused) {
    (void)unused;
#if defined(__SANITIZE_ADDRESS__) || !defined(__GLIBC__)
    skip();
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
    skip();
#endif
#endif
    enum {
        SIZE = 16 << 10
    };
    void *blocks[1024];
    for (size_t i = 0; i < FW_COUNT(blocks); i++) {
        blocks[i] = memset(fw_alloc(FW_MEM_GENERAL, SIZE), 1, SIZE);
    }
    size_t before = fw_os_resident_bytes();
    for (size_t i = 0; i + 1 < FW_COUNT(blocks); i++) {
        fw_free(blocks[i]);
    }
    fw_process_shrink();
    assert_true(fw_os_resident_bytes() + FW_COUNT(blocks) * SIZE / 2 < before);
    fw_free(blocks[FW_COUNT(blocks) - 1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memory_is_counted_by_tag),
        cmocka_unit_test(aligned_blocks_start_on_a_cache_line),
        cmocka_unit_test(arena_allocations_are_zeroed_aligned_and_apart),
        cmocka_unit_test(a_reset_arena_stops_allocating),
        cmocka_unit_test(arrays_keep_their_items_and_seldom_grow),
        cmocka_unit_test(a_name_map_agrees_with_a_plain_table),
        cmocka_unit_test(freed_pages_below_a_living_block_go_back_to_the_system),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
