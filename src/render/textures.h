// A level's textures: asked for by name, decoded on workers and uploaded as they come.
#pragma once

#include "base/arena.h"
#include "base/array.h"
#include "base/jobs.h"
#include "base/name_map.h"
#include "formats/image.h"
#include "vfs/vfs.h"

typedef struct fw_texture {
    uint32_t handle;
    uint32_t width, height; // In the texels that a level's coordinates count
    const char *path;
    bool is_generated, is_stand_in, needs_mipmaps;
    uint32_t tint;  // Of a stand-in
    fw_image image; // From decoding until upload
    atomic_bool is_decoded;
} fw_texture;

typedef struct fw_textures {
    fw_vfs *vfs;
    fw_jobs *jobs;
    uint32_t side_limit;
    uint32_t stand_in_size; // In texels. With zero, missing textures are checkers
    fw_arena arena;
    fw_name_map by_name, missing_names;
    FW_ARRAY(fw_texture *) all;
    FW_ARRAY(const char *) missing;
    fw_texture *checker;
    fw_job_group decoding;
    atomic_size_t decoded_bytes;
} fw_textures;

void fw_textures_init(fw_textures *textures, fw_vfs *vfs, fw_jobs *jobs, uint32_t side_limit);
void fw_textures_free(fw_textures *textures);
// Tries the name's own extension, then .tga, .jpg, .png and .jpeg, then the generated grids. NULL if there is none.
// The texture is empty until loading has finished.
const fw_texture *fw_textures_find(fw_textures *textures, const char *name, bool needs_mipmaps);
// Notes the name for the summary, and gives a stand-in or the checker.
const fw_texture *fw_textures_report_missing(fw_textures *textures, const char *name);
// Nothing may be asked for once loading has started.
void fw_textures_start_loading(fw_textures *textures);
void fw_textures_finish_loading(fw_textures *textures, const char *level_path);

// Tries the name's own extension, then the others that are read.
bool fw_find_image_file(fw_vfs *vfs, const char *name, char path[FW_VFS_PATH_SIZE]);
// Levels wider or higher than `side_limit` are left out.
uint32_t fw_upload_image(const fw_image *image, uint32_t side_limit);
