// The format-neutral model: map units, X forward, Y left, Z up. It never changes once it is read, so any thread may
// read it. Every index is in range and every number is finite.
#pragma once

#include "formats/rig.h"
#include "vfs/vfs.h"

enum {
    FW_MODEL_FILE_LIMIT = 128 << 20, // Bytes of a model's file and those that it names, images aside
    FW_MODEL_VERTEX_LIMIT = 1 << 21,
    FW_MODEL_TRIANGLE_LIMIT = 1 << 20,
    FW_MODEL_MATERIAL_LIMIT = 1024,
    FW_MODEL_PART_LIMIT = 16384, // Of nodes, and of meshes
    FW_MODEL_DEPTH_LIMIT = 128,
    FW_MODEL_PIECE_LIMIT = 128,
    FW_MODEL_REACH_LIMIT = 32768, // Units from the origin along an axis, also when scaled
};

typedef enum fw_model_format {
    FW_MODEL_NONE, // The name is not a model file's
    FW_MODEL_GLTF,
    FW_MODEL_OBJ,
    FW_MODEL_MD3,
    FW_MODEL_MDL,
} fw_model_format;

typedef struct fw_model_vertex {
    fw_vec3 position, normal;
    float uv[2]; // v runs down the image
} fw_model_vertex;

typedef enum fw_alpha_mode {
    FW_ALPHA_OPAQUE,
    FW_ALPHA_TESTED,
    FW_ALPHA_BLENDED,
} fw_alpha_mode;

typedef struct fw_model_material {
    float color[4];    // A factor on the image, as it is displayed, and opacity
    const char *image; // A game path, or NULL. With `embedded` it only names the image
    const uint8_t *embedded;
    size_t embedded_size;
    bool may_be_shader; // A Quake 3 script of the image's name describes it instead
    bool is_two_sided;
    fw_alpha_mode alpha_mode;
    float alpha_cutoff;
    float glow[3]; // Added to its lit colour
    bool is_team;  // If a model has such materials, only they take its tint
    bool is_added, is_unlit, is_hidden;
    bool is_missing; // A Source material that the game lacks. `image` is the file that was looked for
} fw_model_material;

// All the triangles of one material. They run anticlockwise from the front.
typedef struct fw_model_mesh {
    fw_range indices;
    uint32_t material;
} fw_model_mesh;

typedef struct fw_model_data {
    fw_arena arena;
    const char *path;
    uint32_t number;  // In its cache
    fw_bounds bounds; // Of what is drawn and of the pieces
    FW_ARRAY(fw_model_vertex) vertices;
    FW_ARRAY(uint32_t) indices;
    FW_ARRAY(fw_model_mesh) meshes;
    FW_ARRAY(fw_model_material) materials;
    // Made for collision and not drawn. Each is the convex hull of a range of `piece_points`.
    FW_ARRAY(fw_range) pieces;
    FW_ARRAY(fw_vec3) piece_points;
    size_t embedded_size;
    // Only glTF's have these. `vertices` are in the rest pose.
    fw_rig rig;
    const char *rig_fault; // Why it has none though it should, or NULL
    // Only Source's models have these.
    uint32_t skin_count;
    uint32_t surface_flags; // For fw_surface_kind_of()
    float mass;             // In kilograms
    bool is_scenery;        // It was made to be passed through
} fw_model_data;

// By the name's extension.
fw_model_format fw_model_format_of(const char *name);
// It has at least one triangle or piece. NULL if it fails.
fw_model_data *fw_load_model(fw_vfs *vfs, const char *path, fw_error *error);
// The same, with the materials of another of its skins.
fw_model_data *fw_load_model_skin(fw_vfs *vfs, const char *path, uint32_t skin, fw_error *error);
// A cube that stands in for a model that cannot be loaded.
fw_model_data *fw_placeholder_model(void);
void fw_model_destroy(fw_model_data *model);
