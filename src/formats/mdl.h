// The steps of reading a Source model: NAME.mdl, with its vertices in .vvd, triangles in .vtx and solids in .phy.
#pragma once

#include "formats/model.h"

enum {
    FW_MDL_BONE_LIMIT = 256
};

typedef struct fw_mdl_transform {
    fw_axes axes;
    fw_vec3 origin;
} fw_mdl_transform;

// The first frame of the first sequence.
typedef struct fw_mdl_pose {
    uint32_t bone_count;                       // Zero for a static prop, whose vertices are stored in place
    fw_mdl_transform bones[FW_MDL_BONE_LIMIT]; // From each bone's space into the model's
    fw_mdl_transform skins[FW_MDL_BONE_LIMIT]; // From where a vertex is stored to where each bone takes it
} fw_mdl_pose;

static inline fw_vec3 fw_mdl_place(const fw_mdl_transform *transform, fw_vec3 point) {
    return fw_add(transform->origin, fw_rotate(&transform->axes, point));
}

// These files are records that point at each other. This reads from one to the file's end.
static inline fw_reader fw_mdl_at(const fw_bytes *file, int64_t offset) {
    fw_reader whole = fw_reader_of(file->data, file->size);
    return fw_reader_slice(&whole, (size_t)offset, file->size - (size_t)offset);
}

// Zero if it is not in the file.
static inline int32_t fw_mdl_number(const fw_bytes *file, int64_t offset) {
    fw_reader reader = fw_mdl_at(file, offset);
    return fw_read_i32(&reader);
}

typedef struct fw_mdl_table {
    int64_t start, count, stride;
} fw_mdl_table;

// From a count at `field`, and after it an offset from `base`. False, and empty, unless the file holds all of it.
static inline bool fw_mdl_find_table(const fw_bytes *file, int64_t base, int64_t field, int64_t stride,
                                     fw_mdl_table *table) {
    fw_reader reader = fw_mdl_at(file, base + field);
    int64_t count = fw_read_i32(&reader), start = base + fw_read_i32(&reader);
    bool is_whole =
        !reader.overrun && (count == 0 || (count > 0 && start >= 0 && start + count * stride <= (int64_t)file->size));
    *table = (fw_mdl_table){start, is_whole ? count : 0, stride};
    return is_whole;
}

static inline int64_t fw_mdl_row(const fw_mdl_table *table, int64_t index) {
    return table->start + index * table->stride;
}

typedef struct fw_mdl_files {
    fw_bytes mdl, vvd, vtx, phy;
} fw_mdl_files;

// Into a model that has only its path. A skin that it does not have is its first.
bool fw_read_mdl(fw_vfs *vfs, fw_bytes file, uint32_t skin, fw_model_data *model, fw_error *error);

// The messages of these do not name the model.
bool fw_read_mdl_pose(const fw_bytes *mdl, fw_mdl_pose *pose, fw_error *error);
// The first choice of each body part, in full detail. The meshes come unmerged, each with its slot in a skin as its
// material.
bool fw_read_mdl_meshes(const fw_mdl_files *files, const fw_mdl_pose *pose, fw_model_data *model, fw_error *error);
// With more pieces than a model may have, it gives none.
bool fw_read_phy(const fw_bytes *phy, const fw_mdl_pose *pose, fw_model_data *model, fw_error *error);
