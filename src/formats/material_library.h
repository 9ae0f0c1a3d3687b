// From the names of a level's materials to their descriptions and images: Source's materials, loose images and WAD
// files. It never changes once it is open, so any thread may use it.
#pragma once

#include "formats/image_file.h"
#include "formats/material.h"
#include "formats/wad_set.h"

enum {
    FW_TEXTURE_FOLDER_LIMIT = 256, // In a level's _tb_textures
};

typedef struct fw_material_library {
    fw_vfs *vfs;
    const fw_level *level;
    fw_wad_set wads;
    FW_ARRAY(const char *) folders;
} fw_material_library;

// It logs nothing: `wads` says what went wrong.
void fw_open_material_library(fw_material_library *library, fw_vfs *vfs, const fw_level *level);
void fw_close_material_library(fw_material_library *library);

// In `arena`. NULL if there is nothing to say but "the image of its name, lit", and then the message is empty unless a
// file is at fault. Quake 3's scripts are not searched.
const fw_material_desc *fw_library_describe(const fw_material_library *library, const fw_material *material,
                                            fw_arena *arena, fw_error *error);
// From the name in a layer, or a material's, to the one name that its image has.
bool fw_library_find_image(const fw_material_library *library, const char *name, char path[FW_VFS_PATH_SIZE]);
// As fw_read_image_file().
bool fw_library_read_image(const fw_material_library *library, const char *path, uint32_t enough, fw_picture *picture,
                           fw_error *error);
