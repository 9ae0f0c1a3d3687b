#include "hud/table.h"

enum {
    FIRST_CAPACITY = 1024,
    CAPACITY_LIMIT = 1 << 17,
};

static fw_hud_entry *slot_for(const fw_hud_table *table, uint64_t key) {
    uint32_t mask = table->capacity - 1, slot = (uint32_t)(key * UINT64_C(0x9e3779b97f4a7c15) >> 44) & mask;
    while (table->entries[slot].key && table->entries[slot].key != key) {
        slot = (slot + 1) & mask;
    }
    return &table->entries[slot];
}

static void make_room(fw_hud_table *table) {
    if (table->capacity == CAPACITY_LIMIT) {
        fw_hud_table_free(table);
    }
    fw_hud_table larger = {.count = table->count, .capacity = table->capacity ? 2 * table->capacity : FIRST_CAPACITY};
    larger.entries = FW_NEW_ARRAY(FW_MEM_UI, fw_hud_entry, larger.capacity);
    for (uint32_t i = 0; i < table->capacity; i++) {
        if (table->entries[i].key) {
            *slot_for(&larger, table->entries[i].key) = table->entries[i];
        }
    }
    fw_free(table->entries);
    *table = larger;
}

fw_hud_entry *fw_hud_table_entry(fw_hud_table *table, uint64_t key, bool *is_new) {
    if (2 * table->count >= table->capacity) {
        make_room(table);
    }
    fw_hud_entry *entry = slot_for(table, key);
    *is_new = !entry->key;
    table->count += *is_new;
    entry->key = key;
    return entry;
}

void fw_hud_table_free(fw_hud_table *table) {
    fw_free(table->entries);
    *table = (fw_hud_table){0};
}
