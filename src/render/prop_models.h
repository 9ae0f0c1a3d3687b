// Model files on the GPU, with what their materials are drawn with.
#pragma once

#include "base/jobs.h"
#include "base/name_map.h"
#include "formats/image.h"
#include "formats/material.h"
#include "formats/model.h"

typedef struct fw_prop_image {
    uint32_t handle;
    const char *path;
    const fw_model_material *holder; // If it is embedded
    fw_image decoded;
} fw_prop_image;

typedef struct fw_prop_look {
    fw_range indices;
    uint32_t image; // In `images`; FW_LEVEL_NONE for white
    float color[4];
    float alpha_cutoff;
    fw_sides sides;
    bool is_blended, is_added, is_lit, is_mirror, is_skinned;
} fw_prop_look;

// As the vertex shader takes it.
typedef struct fw_prop_instance {
    float rows[3][4];   // Times a place in the model and 1, its place in the world
    float ambient[4];   // w: 1 / scale
    float directed[4];  // w: its distance from the eye, for sorting
    float direction[4]; // Times a normal and 1, the share of `directed`
    uint8_t color[4];
    uint32_t palette; // Its first bone among all the frame's
    uint32_t model;
} fw_prop_instance;

typedef FW_ARRAY(fw_prop_instance) fw_prop_instances;

typedef struct fw_prop_model {
    const fw_model_data *data;
    uint32_t vertex_array, vertices, paints, indices;
    fw_prop_look *looks;
    uint32_t look_count;
    bool has_opaque, has_blended, has_team, has_instance_attributes;
    uint32_t first_instance; // That those attributes point to
    uint32_t rest_palette;
    uint64_t rest_round;       // Of the list that has it
    fw_prop_instances in_view; // Those that are not tinted translucent
} fw_prop_model;

// Start one with the first three.
typedef struct fw_prop_models {
    fw_vfs *vfs;
    fw_jobs *jobs;
    uint32_t side_limit;
    FW_ARRAY(fw_prop_model) by_number; // With gaps
    FW_ARRAY(uint32_t) waiting;
    FW_ARRAY(fw_prop_image) images;
    fw_name_map images_by_path;
    fw_arena paths;
    uint32_t first_new_image;
    atomic_size_t decoded_bytes;
    bool has_warned_of_missing;
} fw_prop_models;

// prop_mesh.c: once it has a look for each mesh. Those that differ only in colour become one.
void fw_upload_prop_mesh(fw_prop_model *model);

void fw_prop_models_want(fw_prop_models *models, const fw_model_data *data);
// Loads all that are newly wanted together, so that scripts are searched once and images decoded side by side.
void fw_prop_models_load(fw_prop_models *models);
// It does not read the models' data, and leaves it ready for others.
void fw_prop_models_clear(fw_prop_models *models);
