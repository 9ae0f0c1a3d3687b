// Files of baked data: beside a map, or in the cache. Each says what it was made from, and has a checksum.
#pragma once

#include "level/level.h"
#include "vfs/vfs.h"

enum {
    FW_STORED_VERSION = 1,
    FW_STORED_SIZE_LIMIT = 256 << 20,
    FW_BAKE_CACHE_BYTES = 256 << 20,
};

#define FW_BAKE_CACHE_FOLDER "cache/light"

typedef struct fw_stored {
    uint64_t key;     // A hash of what it was made from
    uint64_t colors;  // Of light: a hash of the materials' colours
    fw_bytes payload; // For fw_free()
} fw_stored;

// The level's path with another extension.
void fw_path_beside(const fw_level *level, const char *extension, char path[FW_VFS_PATH_SIZE]);
// False if it is missing or has another key or version, or with one warning that ends in `remedy` if it is damaged.
bool fw_read_stored(fw_vfs *vfs, const char *path, uint64_t key, const char *remedy, fw_stored *stored);
bool fw_write_stored(fw_vfs *vfs, const char *path, const fw_stored *stored, fw_error *error);
// Removes the cache's oldest files, but never the newest, until the rest come to at most `bytes`.
void fw_trim_bake_cache(fw_vfs *vfs, uint64_t bytes);
