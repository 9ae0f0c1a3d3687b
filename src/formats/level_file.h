// Levels from files. Each function gives a finished level, or NULL and an error that names the file, place and cause.
#pragma once

#include "level/level.h"
#include "vfs/vfs.h"

// "NAME" is the first of maps/NAME.bsp, .vmf and .map that exists; with an extension, it is that file in maps/.
fw_level *fw_load_level(fw_vfs *vfs, const char *name, fw_error *error);
bool fw_level_file_exists(fw_vfs *vfs, const char *name);
// Mounts the files that a level carries, in place of the previous level's. Call it again, with NULL or another level,
// before this one is destroyed. A damaged archive is warned about and left out.
void fw_mount_level_files(fw_vfs *vfs, const fw_level *level);
// Visits each name that fw_load_level() would find, once, in order.
void fw_list_levels(fw_vfs *vfs, void (*visit)(const char *name, void *user), void *user);

// `path` is for messages.
fw_level *fw_read_q3_bsp(const char *path, const uint8_t *data, size_t size, fw_error *error);
fw_level *fw_read_source_bsp(const char *path, const uint8_t *data, size_t size, fw_error *error);
fw_level *fw_read_map(const char *path, const char *text, fw_error *error);
// The same, with what the game's .vmt files say of its materials.
fw_level *fw_read_map_among(fw_vfs *vfs, const char *path, const char *text, fw_error *error);
// Instances are read from `vfs`, by their place beside `path`.
fw_level *fw_read_vmf(fw_vfs *vfs, const char *path, const char *text, fw_error *error);
