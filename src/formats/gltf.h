// A glTF file's JSON, for the steps that check it and read its rig.
#pragma once

#include "formats/json.h"
#include "formats/model_reading.h"

enum {
    FW_GLTF_I8 = 5120,
    FW_GLTF_U8 = 5121,
    FW_GLTF_I16 = 5122,
    FW_GLTF_U16 = 5123,
    FW_GLTF_U32 = 5125,
    FW_GLTF_FLOAT = 5126,
    FW_GLTF_TRIANGLES = 4,
    FW_GLTF_BUFFER_LIMIT = 256,
};

#define FW_GLTF_GREATEST_NUMBER 1e6f // In a rig

typedef enum fw_gltf_list {
    BUFFERS,
    VIEWS,
    ACCESSORS,
    IMAGES,
    MATERIALS,
    MESHES,
    NODES,
    SCENES,
    LIST_COUNT
} fw_gltf_list;

typedef struct fw_gltf {
    const fw_json *root;
    FW_ARRAY(const fw_json *) lists[LIST_COUNT];
    int64_t vertices, corners, primitives, image_bytes;
    const uint8_t *data; // A .glb file's own buffer
    int64_t data_size;
    fw_error *error;

    fw_vfs *vfs;
    fw_model_data *model;
    fw_bytes buffers[FW_GLTF_BUFFER_LIMIT]; // Each is read when it is first needed
} fw_gltf;

static inline bool is_kind(const fw_json *value, fw_json_kind kind) {
    return value && value->kind == kind;
}

// -1 if it is anything but a whole number that is written as one.
static inline int64_t whole(const fw_json *value) {
    return is_kind(value, FW_JSON_NUMBER) && value->is_digits && value->number <= INT32_MAX ? (int64_t)value->number
                                                                                            : -1;
}

static inline int64_t whole_in(const fw_json *object, const char *key, int64_t fallback) {
    const fw_json *value = fw_json_get(object, key);
    return value ? whole(value) : fallback;
}

static inline const fw_json *item(const fw_gltf *file, fw_gltf_list list, int64_t index) {
    return index >= 0 && index < file->lists[list].count ? file->lists[list].items[index] : NULL;
}

static inline fw_vec3 fw_from_gltf(const float *xyz) {
    return fw_v3(xyz[2], xyz[0], xyz[1]);
}

// gltf_values.c, for a file that has passed its checks.
typedef struct fw_gltf_values {
    const uint8_t *first;
    uint32_t count, stride, type;
} fw_gltf_values;

// `shape` is such as "VEC3".
bool fw_open_gltf_values(fw_gltf *file, const fw_json *reference, const char *shape, fw_gltf_values *values);
double fw_gltf_number(const fw_gltf_values *values, uint32_t index, uint32_t part);
// With whole types scaled to 1.
float fw_gltf_share(const fw_gltf_values *values, uint32_t index, uint32_t part);
// With its escapes undone, in the model's arena. NULL if it is not a string.
const char *fw_gltf_text(const fw_gltf *file, const fw_json *value);

// gltf_rig.c: fills the model's rig, all but its vertices.
bool fw_read_gltf_rig(fw_gltf *file, fw_skinning *skinning);
// gltf_clips.c. `places` has, for each of the file's nodes, one more than its place in the rig, or 0.
bool fw_read_gltf_clips(fw_gltf *file, const uint32_t *places);
