// Computed visibility, kept in a file beside an uncompiled map.
#pragma once

#include "level/level.h"
#include "vfs/vfs.h"

// As fw_load_level(), with the visibility that was baked for the map if its geometry is still the same.
fw_level *fw_load_baked_level(fw_vfs *vfs, const char *name, fw_error *error);
// Writes it beside the map's name in the user folder, and gives that path.
bool fw_save_visibility(fw_vfs *vfs, const fw_level *level, const fw_visibility *visibility,
                        char path[FW_VFS_PATH_SIZE], fw_error *error);
void fw_visibility_free(fw_visibility *visibility);
