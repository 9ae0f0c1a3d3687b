// Images in the game's files, by name. "NAME.vtf#2" is a texture's third frame, and "NAME.vtf#2o" the same made opaque.
#pragma once

#include "base/arena.h"
#include "formats/image.h"
#include "vfs/vfs.h"

typedef struct fw_picture {
    fw_image image;
    bool clamps[2]; // It is not to repeat across, or down
} fw_picture;

// Tries the name's own extension, then .tga, .jpg, .png and .jpeg.
bool fw_find_image_file(fw_vfs *vfs, const char *name, char path[FW_VFS_PATH_SIZE]);
// Of a VTF file's mipmaps, it skips those that are more than `enough` pixels a side; zero skips none.
bool fw_read_image_file(fw_vfs *vfs, const char *path, uint32_t enough, fw_picture *picture, fw_error *error);

// An opaque material's alpha is a mask for something else, so it is kept only on request.
const char *fw_vtf_image_name(const char *path, uint32_t frame, bool keeps_alpha, fw_arena *arena);
// Of the part that names a file.
size_t fw_image_file_name_length(const char *name);
// 1 if the file cannot be read.
uint32_t fw_count_vtf_frames(fw_vfs *vfs, const char *path);
