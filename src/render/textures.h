// A level's textures: asked for by name, decoded on workers and uploaded as they come.
#pragma once

#include "base/arena.h"
#include "base/array.h"
#include "base/jobs.h"
#include "base/name_map.h"
#include "formats/material_library.h"

typedef struct fw_texture {
    uint32_t handle;
    uint32_t width, height; // In the texels that a level's coordinates count
    const char *path;
    uint32_t number; // In `all`
    bool is_generated, is_stand_in, needs_mipmaps;
    bool is_damaged;
    bool clamps[2]; // Across and down
    uint32_t tint;  // Of a stand-in
    fw_image image; // From decoding until upload
    atomic_bool is_decoded;
    size_t decoded_bytes, gpu_bytes;
    uint32_t next_level, next_row; // Of the image, for the upload
} fw_texture;

typedef struct fw_textures {
    fw_vfs *vfs;
    fw_jobs *jobs;
    fw_material_library library;
    uint32_t side_limit;
    uint32_t stand_in_size; // In texels. With zero, missing textures are checkers
    fw_arena arena;
    fw_name_map by_name, missing_names;
    FW_ARRAY(fw_texture *) all;
    FW_ARRAY(const char *) missing;
    fw_texture *checker;
    fw_job_group decoding;
    atomic_size_t decoded_bytes;
    size_t gpu_bytes;
} fw_textures;

void fw_textures_init(fw_textures *textures, fw_vfs *vfs, fw_jobs *jobs, uint32_t side_limit);
// Before anything is asked for.
void fw_textures_use_level(fw_textures *textures, const fw_level *level);
void fw_textures_free(fw_textures *textures);
// Tries the library, then the generated grids. NULL if there is none.
// The texture is empty until loading has finished.
const fw_texture *fw_textures_find(fw_textures *textures, const char *name, bool needs_mipmaps);
// For the summary.
void fw_textures_note_missing(fw_textures *textures, const char *name);
// The same, and gives a stand-in or the checker.
const fw_texture *fw_textures_report_missing(fw_textures *textures, const char *name);
// Nothing may be asked for once loading has started.
void fw_textures_start_loading(fw_textures *textures);
void fw_textures_finish_loading(fw_textures *textures, const char *level_path);

// Instead of those two, these load textures one at a time. Any thread may decode.
void fw_texture_decode(fw_textures *textures, fw_texture *texture);
// Sends about `bytes` more of it. True once it is whole.
bool fw_texture_upload(fw_textures *textures, fw_texture *texture, size_t bytes);
// What the next call of that will allocate on the GPU.
size_t fw_texture_next_allocation(const fw_textures *textures, const fw_texture *texture);
// From any state after decoding. It can then be decoded again.
void fw_texture_unload(fw_textures *textures, fw_texture *texture);
void fw_textures_warn_of_missing(const fw_textures *textures, const char *level_path);

// Levels wider or higher than `side_limit` are left out.
uint32_t fw_upload_image(const fw_image *image, uint32_t side_limit);
