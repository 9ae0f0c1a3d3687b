#include "base/text.h"
#include "formats/mdl.h"
#include "formats/model_reading.h"
#include "vfs/path.h"

#define PLACEHOLDER_HALF_SIZE 8.0f

fw_model_format fw_model_format_of(const char *name) {
    static const struct {
        const char *extension;
        fw_model_format format;
    } known[] = {{".gltf", FW_MODEL_GLTF},
                 {".glb", FW_MODEL_GLTF},
                 {".obj", FW_MODEL_OBJ},
                 {".md3", FW_MODEL_MD3},
                 {".mdl", FW_MODEL_MDL}};
    for (size_t i = 0; i < FW_COUNT(known); i++) {
        if (fw_name_ends_with(name, known[i].extension)) {
            return known[i].format;
        }
    }
    return FW_MODEL_NONE;
}

static char *start_of_last_part(const char *path, char *end) {
    while (end > path && end[-1] != '/') {
        end--;
    }
    return end;
}

bool fw_path_from_model(const char *model_path, const char *name, char path[FW_VFS_PATH_SIZE]) {
    char joined[2 * FW_VFS_PATH_SIZE];
    if (*name == '/' || *name == '\\' || strlen(name) >= FW_VFS_PATH_SIZE ||
        !fw_copy_text(joined, FW_VFS_PATH_SIZE, model_path)) {
        return false;
    }
    char *end = start_of_last_part(joined, joined + strlen(joined));
    while (*name) {
        size_t length = strcspn(name, "/\\");
        bool is_folder = name[length] != 0;
        if (length == 2 && name[0] == '.' && name[1] == '.') {
            if (end == joined) {
                return false;
            }
            end = start_of_last_part(joined, end - 1);
        } else if (length > 1 || (length == 1 && name[0] != '.')) {
            memcpy(end, name, length);
            end[length] = '/';
            end += length + is_folder;
        }
        name += length + is_folder;
    }
    *end = 0;
    return !fw_vfs_clean_path(joined, path);
}

static fw_model_data *create_model(const char *path) {
    fw_model_data *model = FW_NEW(FW_MEM_MODELS, fw_model_data);
    model->arena.tag = FW_MEM_MODELS;
    model->path = fw_arena_strdup(&model->arena, path);
    return model;
}

static bool prepare(fw_vfs *vfs, fw_bytes *file, fw_model_data *model, fw_skinning *skinning, fw_error *error) {
    const char *path = model->path;
    fw_model_format format = fw_model_format_of(path);
    bool is_binary = format == FW_MODEL_MD3 || fw_name_ends_with(path, ".glb");
    if (!is_binary && !fw_decode_text(file, path, error)) {
        return false;
    }
    if (format == FW_MODEL_OBJ) {
        return fw_prepare_obj(file, error) || fw_fail(error, "%s:%s", path, error->message);
    }
    bool is_sound =
        format == FW_MODEL_MD3 ? fw_prepare_md3(file, error) : fw_prepare_gltf(vfs, file, model, skinning, error);
    return is_sound || fw_fail(error, "%s: %s", path, error->message);
}

fw_model_data *fw_load_model(fw_vfs *vfs, const char *path, fw_error *error) {
    return fw_load_model_skin(vfs, path, 0, error);
}

fw_model_data *fw_load_model_skin(fw_vfs *vfs, const char *path, uint32_t skin, fw_error *error) {
    fw_model_format format = fw_model_format_of(path);
    if (format == FW_MODEL_NONE) {
        fw_error_set(error, "%s: only .gltf, .glb, .obj, .md3 and .mdl models can be read", path);
        return NULL;
    }
    char clean[FW_VFS_PATH_SIZE];
    fw_bytes file;
    if (!fw_vfs_read(vfs, path, FW_MODEL_FILE_LIMIT, &file, error)) {
        return NULL;
    }
    fw_model_data *model = create_model(fw_vfs_clean_path(path, clean) ? path : clean);
    fw_skinning skinning = {0};
    bool is_read = format == FW_MODEL_MDL ? fw_read_mdl(vfs, file, skin, model, error)
                                          : prepare(vfs, &file, model, &skinning, error) &&
                                                fw_import_model(vfs, file, &skinning, model, error);
    fw_array_free(&skinning.bindings);
    fw_array_free(&skinning.corners);
    if (!is_read) {
        fw_make_printable(error->message);
        fw_model_destroy(model);
        model = NULL;
    }
    fw_free(file.data);
    return model;
}

fw_model_data *fw_placeholder_model(void) {
    static const float corners[4][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    static const uint32_t order[] = {0, 1, 2, 0, 2, 3};
    static const fw_vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    fw_model_data *model = create_model("placeholder");
    for (uint32_t face = 0; face < 6; face++) {
        float side = face % 2 ? 1 : -1;
        fw_vec3 normal = fw_scale(axes[face / 2], side), across = fw_scale(axes[(face / 2 + 1) % 3], side);
        for (size_t i = 0; i < FW_COUNT(corners); i++) {
            fw_vec3 corner = fw_add_scaled(fw_add_scaled(normal, across, 2 * corners[i][0] - 1),
                                           axes[(face / 2 + 2) % 3], 2 * corners[i][1] - 1);
            fw_array_push(
                &model->vertices, FW_MEM_MODELS,
                (fw_model_vertex){fw_scale(corner, PLACEHOLDER_HALF_SIZE), normal, {corners[i][0], corners[i][1]}});
        }
        for (size_t i = 0; i < FW_COUNT(order); i++) {
            fw_array_push(&model->indices, FW_MEM_MODELS, 4 * face + order[i]);
        }
    }
    // The renderer draws its checker for an image with no name.
    fw_array_push(&model->materials, FW_MEM_MODELS, (fw_model_material){{1, 1, 1, 1}, .image = ""});
    fw_array_push(&model->meshes, FW_MEM_MODELS, (fw_model_mesh){{0, model->indices.count}, 0});
    model->bounds = fw_bounds_expand((fw_bounds){0}, PLACEHOLDER_HALF_SIZE);
    return model;
}

void fw_model_destroy(fw_model_data *model) {
    if (!model) {
        return;
    }
    fw_array_free(&model->vertices);
    fw_array_free(&model->indices);
    fw_array_free(&model->meshes);
    fw_array_free(&model->materials);
    fw_array_free(&model->pieces);
    fw_array_free(&model->piece_points);
    fw_rig_free(&model->rig);
    fw_arena_free(&model->arena);
    fw_free(model);
}
