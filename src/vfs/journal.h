// Which files have been asked for, and what they held, so that a change on disk can be noticed. Any thread may use it.
#pragma once

#include "base/array.h"
#include "base/name_map.h"
#include "base/thread.h"
#include "vfs/vfs.h"

enum {
    FW_JOURNAL_LIMIT = 32768 // Files past it are not watched
};

typedef struct fw_journal_entry {
    char *path;
    uint64_t content; // A hash; 0 if there was no such loose file
    uint64_t stamp;   // Of the loose file when it was last compared; 0 if it has yet to be
    uint64_t new_stamp;
    uint32_t era; // In which it was last asked for
} fw_journal_entry;

typedef struct fw_journal {
    fw_mutex mutex;
    FW_ARRAY(fw_journal_entry) entries;
    fw_name_map places;
    uint32_t era, turn;
} fw_journal;

// Where a file is now.
typedef struct fw_file_finder {
    fw_vfs *vfs;
    // False if there is none. `os_path` is empty for one in an archive.
    bool (*find)(fw_vfs *vfs, const char *path, char os_path[FW_OS_PATH_SIZE]);
} fw_file_finder;

// Of a loose file; NULL if there is none of that name.
void fw_journal_note(fw_journal *journal, const char *path, const fw_bytes *bytes);
uint32_t fw_journal_begin_era(fw_journal *journal);
bool fw_journal_find_change(fw_journal *journal, fw_file_finder finder, uint32_t era, char path[FW_VFS_PATH_SIZE]);
void fw_journal_free(fw_journal *journal);
