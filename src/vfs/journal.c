#include "vfs/journal.h"

#include "base/hash.h"
#include "base/text.h"

enum {
    // Names that were only tried are many, so each search looks at one part of them.
    MISSING_PARTS = 8,
    COMPARED_SIZE_LIMIT = 512 << 20,
};

static uint64_t hash_of(const fw_bytes *bytes) {
    return bytes ? fw_hash_file(FW_HASH_START, bytes->data, bytes->size) | 1 : 0;
}

void fw_journal_note(fw_journal *journal, const char *path, const fw_bytes *bytes) {
    uint64_t content = hash_of(bytes);
    fw_lock(&journal->mutex);
    uint32_t place = journal->entries.count;
    if (!fw_name_map_get(&journal->places, path, &place) && place < FW_JOURNAL_LIMIT) {
        char *copy = fw_strdup(FW_MEM_FILES, path);
        journal->places.tag = FW_MEM_FILES;
        fw_name_map_set(&journal->places, copy, place);
        fw_array_push(&journal->entries, FW_MEM_FILES, (fw_journal_entry){.path = copy});
    }
    if (place < journal->entries.count) {
        fw_journal_entry *entry = &journal->entries.items[place];
        *entry = (fw_journal_entry){entry->path, content, .era = journal->era};
    }
    fw_unlock(&journal->mutex);
}

uint32_t fw_journal_begin_era(fw_journal *journal) {
    fw_lock(&journal->mutex);
    uint32_t era = ++journal->era;
    fw_unlock(&journal->mutex);
    return era;
}

// A file that has gone is no change: editors remove one for a moment as they save it.
static bool has_changed(fw_journal_entry *entry, fw_file_finder finder) {
    char os_path[FW_OS_PATH_SIZE];
    uint64_t stamp = finder.find(finder.vfs, entry->path, os_path) && *os_path ? fw_os_change_stamp(os_path) : 0;
    // One that differs from one search to the next is still being written.
    bool is_steady = stamp == entry->new_stamp || entry->content == 0;
    entry->new_stamp = stamp;
    fw_bytes bytes;
    fw_error error;
    if (stamp == 0 || stamp == entry->stamp || !is_steady ||
        !fw_os_read_file(os_path, COMPARED_SIZE_LIMIT, &bytes, &error)) {
        return false;
    }
    uint64_t before = entry->content;
    entry->content = hash_of(&bytes);
    entry->stamp = stamp;
    fw_free(bytes.data);
    return entry->content != before;
}

bool fw_journal_find_change(fw_journal *journal, fw_file_finder finder, uint32_t era, char path[FW_VFS_PATH_SIZE]) {
    bool found = false;
    fw_lock(&journal->mutex);
    journal->turn++;
    for (uint32_t i = 0; i < journal->entries.count && !found; i++) {
        fw_journal_entry *entry = &journal->entries.items[i];
        found = entry->era >= era && (entry->content != 0 || (i + journal->turn) % MISSING_PARTS == 0) &&
                has_changed(entry, finder);
        if (found) {
            fw_copy_text(path, FW_VFS_PATH_SIZE, entry->path);
        }
    }
    fw_unlock(&journal->mutex);
    return found;
}

void fw_journal_free(fw_journal *journal) {
    for (uint32_t i = 0; i < journal->entries.count; i++) {
        fw_free(journal->entries.items[i].path);
    }
    fw_array_free(&journal->entries);
    fw_name_map_free(&journal->places);
}
