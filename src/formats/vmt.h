// Valve's material files, as a shader's name and its parameters. Conditions, fallback blocks and patches are resolved
// for a PC with DirectX 9 features and no HDR.
#pragma once

#include "base/arena.h"
#include "base/array.h"
#include "vfs/vfs.h"

enum {
    FW_VMT_FILE_LIMIT = 1 << 20,
    FW_VMT_KEY_LIMIT = 1024, // In one file, with its blocks
    FW_VMT_DEPTH_LIMIT = 16,
    FW_VMT_PATCH_LIMIT = 10, // Patches of patches
};

// A material is a block named for its shader. Its keys are distinct.
typedef struct fw_vmt {
    const char *name;
    const char *value; // NULL for a block
    struct fw_vmt *first, *next;
} fw_vmt;

// The file that a level's material, or a name such as "brick/wall", would have. False if it is too long.
bool fw_vmt_path(const char *name, const char *extension, char path[FW_VFS_PATH_SIZE]);
// In `arena`. NULL if it fails; the message is empty if the file, or one that it patches, is just not there.
const fw_vmt *fw_load_vmt(fw_vfs *vfs, const char *name, fw_arena *arena, fw_error *error);

// Names ignore letter case. What is missing or malformed gives the fallback.
const fw_vmt *fw_vmt_find(const fw_vmt *block, const char *key);
const char *fw_vmt_text(const fw_vmt *block, const char *key, const char *fallback);
float fw_vmt_number(const fw_vmt *block, const char *key, float fallback);
bool fw_vmt_flag(const fw_vmt *block, const char *key);
// "[1 0.5 0]", "{255 128 0}" or one number for all three.
fw_vec3 fw_vmt_color(const fw_vmt *block, const char *key, fw_vec3 fallback);
