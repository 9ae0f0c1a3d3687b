// One mounted folder of loose files, seen without regard to letter case. Paths are clean ones (vfs/path.h). Any thread
// may use it, and it sees changes made on disk.
#pragma once

#include "base/os.h"
#include "vfs/path.h"

typedef struct fw_folder fw_folder;

// The folder need not exist.
fw_folder *fw_folder_open(const char *os_path);
void fw_folder_close(fw_folder *folder);
const char *fw_folder_os_path(const fw_folder *folder);

typedef enum fw_folder_match {
    FW_FOLDER_MISSING,
    FW_FOLDER_OUTSIDE, // There is such a file, but a link leads out of the folder to it
    FW_FOLDER_FOUND,
} fw_folder_match;

fw_folder_match fw_folder_find(fw_folder *folder, const char *path, char os_path[FW_OS_PATH_SIZE]);
// Visits the files whose paths start with `prefix`, which is empty or ends with a slash.
void fw_folder_list(const fw_folder *folder, const char *prefix, fw_vfs_visitor *visit, void *user);
// Where to write a file. Keeps the spelling of the file and its folders where they exist already.
bool fw_folder_find_place(fw_folder *folder, const char *path, char os_path[FW_OS_PATH_SIZE], fw_error *error);
