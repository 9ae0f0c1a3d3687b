// The game's files: folders and archives in layers. Names use '/' or '\', ignore letter case, and never lead out of
// what was mounted. Once mounting is over, any thread may read.
#pragma once

#include "base/os.h"

enum {
    FW_VFS_PATH_SIZE = 512
};

typedef struct fw_vfs fw_vfs;

fw_vfs *fw_vfs_create(void);
void fw_vfs_destroy(fw_vfs *vfs);

// Loose files beat archives, and within each kind a later mount beats an earlier one.
// Mounts a folder, and the .pk3, .zip and .vpk archives directly in it in name order. A damaged one is logged and left
// out.
bool fw_vfs_mount_folder(fw_vfs *vfs, const char *os_path, fw_error *error);
bool fw_vfs_mount_archive(fw_vfs *vfs, const char *os_path, fw_error *error);
// Mounts the folder that all writes go to. It need not exist until the first write.
bool fw_vfs_mount_user_folder(fw_vfs *vfs, const char *os_path, fw_error *error);

// Mounts the zip archive that a map carries in place of the previous map's, or with a size of zero none. Other threads
// may be reading. It beats every other mount, but only in the folders of textures, models and sounds, and is not
// listed. The bytes must last until the next call.
bool fw_vfs_mount_map_archive(fw_vfs *vfs, const char *name, const uint8_t *data, size_t size, fw_error *error);
// The same mounts without the map's archive, for reading the next map. It may be given an archive of its own, and must
// be destroyed first.
fw_vfs *fw_vfs_create_view(const fw_vfs *vfs);

bool fw_vfs_exists(fw_vfs *vfs, const char *path);
// Refuses a file of more than `size_limit` bytes before reading it.
bool fw_vfs_read(fw_vfs *vfs, const char *path, size_t size_limit, fw_bytes *bytes, fw_error *error);
// The same, then fw_decode_text().
bool fw_vfs_read_text(fw_vfs *vfs, const char *path, size_t size_limit, fw_bytes *bytes, fw_error *error);
// Visits the path of each file under `folder`, at any depth, that ends with `suffix`: once each, in name order.
void fw_vfs_list(fw_vfs *vfs, const char *folder, const char *suffix, void (*visit)(const char *path, void *user),
                 void *user);
// Replaces a file under the user folder atomically.
bool fw_vfs_write(fw_vfs *vfs, const char *path, const void *data, size_t size, fw_error *error);
// Where a write to `path` would go.
bool fw_vfs_user_path(fw_vfs *vfs, const char *path, char os_path[FW_OS_PATH_SIZE], fw_error *error);
// A new file under the user folder, to append to. NULL on failure, and if it exists there.
fw_os_stream *fw_vfs_create_stream(fw_vfs *vfs, const char *path, fw_error *error);
// Files that are read or looked for from now on belong to the era that this gives.
uint32_t fw_vfs_begin_era(fw_vfs *vfs);
// Finds a loose file of that era or a later one that has appeared, or holds something else, since it was last asked
// for. Each change is found once, by the second call after its writing has ended; a new file by the eighth.
bool fw_vfs_find_change(fw_vfs *vfs, uint32_t era, char path[FW_VFS_PATH_SIZE]);

// Prints the mounts, the strongest first.
void fw_vfs_print_mounts(const fw_vfs *vfs);
