// What the steps of reading a model share. Assimp trusts its input, so each format has a step that checks a file and
// takes out what the engine does not use, before Assimp sees it.
#pragma once

#include "formats/model.h"

#define FW_UNITS_A_METRE (1 / 0.0254f)

struct aiScene;

// What moves one primitive of one node.
typedef struct fw_binding {
    uint32_t bone;    // Of all of it, if it has no `corners`
    fw_range corners; // Three for each triangle, since Assimp renumbers vertices
} fw_binding;

// Empty for a model that never moves.
typedef struct fw_skinning {
    FW_ARRAY(fw_binding) bindings; // In the order in which a walk of the scene meets them
    FW_ARRAY(fw_influence) corners;
} fw_skinning;

// These rewrite `file`. Their messages do not name it. The first also reads the rig, which Assimp would resample.
bool fw_prepare_gltf(fw_vfs *vfs, fw_bytes *bytes, fw_model_data *model, fw_skinning *skinning, fw_error *error);
bool fw_prepare_md3(fw_bytes *file, fw_error *error);
// These two take decoded text. Their messages start with a line number and a colon.
bool fw_prepare_obj(fw_bytes *file, fw_error *error);
bool fw_prepare_mtl(fw_bytes *file, fw_error *error);

// Imports a prepared file, and those that it names, into a model that has no geometry yet.
bool fw_import_model(fw_vfs *vfs, fw_bytes file, const fw_skinning *skinning, fw_model_data *model, fw_error *error);
bool fw_convert_scene(const struct aiScene *scene, const fw_skinning *skinning, fw_model_data *model, fw_error *error);
// The game path of a file that a model names from its own folder. False if it is absolute or leads out of the game.
bool fw_path_from_model(const char *model_path, const char *name, char path[FW_VFS_PATH_SIZE]);
