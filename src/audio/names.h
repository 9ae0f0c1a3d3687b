// From a sound's name, as a map or a game writes it, to files.
#pragma once

#include "vfs/vfs.h"

enum {
    FW_VARIANT_LIMIT = 8
};

typedef struct fw_sound_files {
    int count;
    char paths[FW_VARIANT_LIMIT][FW_VFS_PATH_SIZE];
} fw_sound_files;

// The one file of that name, else NAME1, NAME2 and so on, else none.
void fw_find_sound_files(fw_vfs *vfs, const char *name, fw_sound_files *files);
// Whether it is a name from one of Source's sound scripts, such as "Doors.Move1", and not that of a file.
bool fw_is_sound_script(const char *name);
// Whether the stock classes make this name up, so that a game need not have it.
bool fw_is_optional_sound(const char *name);
// The built-in sound that its words suggest, or NULL.
const char *fw_stand_in_for(const char *name);
