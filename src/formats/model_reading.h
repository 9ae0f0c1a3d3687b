// What the steps of reading a model share. Assimp trusts its input, so each format has a step that checks a file and
// takes out what the engine does not use, before Assimp sees it.
#pragma once

#include "formats/model.h"

struct aiScene;

// These rewrite `file`. Their messages do not name it.
bool fw_prepare_gltf(fw_bytes *bytes, bool is_binary, fw_error *error);
bool fw_prepare_md3(fw_bytes *file, fw_error *error);
// These two take decoded text. Their messages start with a line number and a colon.
bool fw_prepare_obj(fw_bytes *file, fw_error *error);
bool fw_prepare_mtl(fw_bytes *file, fw_error *error);

// Imports a prepared file, and those that it names, into a model that has only its path.
bool fw_import_model(fw_vfs *vfs, fw_bytes file, fw_model_data *model, fw_error *error);
bool fw_convert_scene(const struct aiScene *scene, fw_model_data *model, fw_error *error);
// The game path of a file that a model names from its own folder. False if it is absolute or leads out of the game.
bool fw_path_from_model(const char *model_path, const char *name, char path[FW_VFS_PATH_SIZE]);
