#include "formats/mdl.h"

#include "base/text.h"
#include "formats/image_file.h"
#include "formats/vmt_look.h"
#include "level/surface_kinds.h"

#define MASS_LIMIT 50000.0f

enum {
    FIRST_VERSION = 44,
    LAST_VERSION = 49,
    FOLDER_LIMIT = 32,

    HEADER_VERSION = 4,
    HEADER_CHECKSUM = 8,
    HEADER_TEXTURES = 204,
    HEADER_FOLDERS = 212,
    HEADER_SLOT_COUNT = 220, // In each skin
    HEADER_SKINS = 224,
    HEADER_SURFACE = 308,
    HEADER_MASS = 328,
    HEADER_SIZE = 408,
    TEXTURE_SIZE = 64,

    VVD_CHECKSUM = 8,
    VTX_CHECKSUM = 16,
};

typedef struct skin_tables {
    fw_mdl_table textures, folders, skins;
    uint32_t slot_count;
} skin_tables;

// Empty if it is not in the file, or longer than a path. A zero follows the file.
static const char *text_at(const fw_bytes *file, int64_t offset) {
    const char *text = offset > 0 && offset < (int64_t)file->size ? (const char *)file->data + offset : "";
    return strnlen(text, FW_VFS_PATH_SIZE) < FW_VFS_PATH_SIZE ? text : "";
}

static bool check_header(const fw_bytes *mdl, fw_error *error) {
    if (mdl->size < HEADER_VERSION + 4 || memcmp(mdl->data, "IDST", 4) != 0) {
        return fw_fail(error, "not a Source model");
    }
    int32_t version = fw_mdl_number(mdl, HEADER_VERSION);
    if (version < FIRST_VERSION || version > LAST_VERSION) {
        return fw_fail(error, "MDL version %d cannot be read, only %d to %d", version, FIRST_VERSION, LAST_VERSION);
    }
    return mdl->size >= HEADER_SIZE || fw_fail(error, "the file ends within its header");
}

static bool find_sibling(fw_vfs *vfs, const char *model_path, const char *extension, char path[FW_VFS_PATH_SIZE]) {
    return fw_format(path, FW_VFS_PATH_SIZE, "%.*s%s", (int)(strlen(model_path) - strlen(".mdl")), model_path,
                     extension) &&
           fw_vfs_exists(vfs, path);
}

static bool read_siblings(fw_vfs *vfs, const char *model_path, fw_mdl_files *files, fw_error *error) {
    static const char *const strip_extensions[] = {".dx90.vtx", ".vtx", ".dx80.vtx", ".sw.vtx"};
    char path[FW_VFS_PATH_SIZE];
    size_t room = FW_MODEL_FILE_LIMIT - files->mdl.size, kind = 0;
    if (!find_sibling(vfs, model_path, ".vvd", path)) {
        return fw_fail(error, "there is no .vvd beside it");
    }
    if (!fw_vfs_read(vfs, path, room, &files->vvd, error)) {
        return false;
    }
    while (!find_sibling(vfs, model_path, strip_extensions[kind], path)) {
        if (++kind == FW_COUNT(strip_extensions)) {
            return fw_fail(error, "there is no .dx90.vtx, or other .vtx, beside it");
        }
    }
    room -= files->vvd.size;
    if (!fw_vfs_read(vfs, path, room, &files->vtx, error)) {
        return false;
    }
    if (files->vvd.size < 4 || memcmp(files->vvd.data, "IDSV", 4) != 0 || fw_mdl_number(&files->vvd, 4) != 4 ||
        fw_mdl_number(&files->vtx, 0) != 7) {
        return fw_fail(error, "its .vvd is not of version 4, or its .vtx not of version 7");
    }
    int32_t checksum = fw_mdl_number(&files->mdl, HEADER_CHECKSUM);
    if (fw_mdl_number(&files->vvd, VVD_CHECKSUM) != checksum || fw_mdl_number(&files->vtx, VTX_CHECKSUM) != checksum) {
        return fw_fail(error, "its .vvd or .vtx was compiled with another version of it");
    }
    return !find_sibling(vfs, model_path, ".phy", path) ||
           fw_vfs_read(vfs, path, room - files->vtx.size, &files->phy, error);
}

static void follow_description(const fw_material_desc *desc, fw_model_material *material, fw_arena *arena) {
    const fw_layer *layer = desc->layers;
    bool is_modulated = layer->own_factor.behind != 0;
    material->image = layer->frame_count ? fw_arena_strdup(arena, layer->frames[0]) : NULL;
    for (int i = 0; i < 3; i++) {
        material->color[i] = fw_clamp(layer->tint.values[i], 0, 1);
    }
    material->color[3] = layer->opacity.source == FW_SHADE_CONSTANT ? fw_clamp(layer->opacity.values[0], 0, 1) : 1;
    material->is_two_sided = desc->sides == FW_SIDES_BOTH;
    material->alpha_mode = layer->is_blended ? FW_ALPHA_BLENDED : layer->alpha_test ? FW_ALPHA_TESTED : FW_ALPHA_OPAQUE;
    material->alpha_cutoff = layer->alpha_cutoff > 0 ? layer->alpha_cutoff : 0.5f;
    material->is_added = layer->is_blended && layer->behind_factor.alpha == 0;
    material->is_unlit = !layer->is_lit;
    material->is_hidden = desc->is_hidden || is_modulated;
}

// The model lists the folders that its materials may be in.
static fw_model_material find_material(fw_vfs *vfs, const fw_bytes *mdl, const skin_tables *tables, const char *name,
                                       fw_model_data *model) {
    fw_model_material material = {{1, 1, 1, 1}, .is_missing = true};
    fw_arena scratch = {.tag = FW_MEM_MODELS};
    char joined[2 * FW_VFS_PATH_SIZE], path[FW_VFS_PATH_SIZE];
    const fw_vmt *vmt = NULL;
    for (int64_t i = 0; !vmt && i <= tables->folders.count; i++) {
        int64_t folder = i < tables->folders.count ? fw_mdl_number(mdl, fw_mdl_row(&tables->folders, i)) : 0;
        fw_error error;
        fw_format(joined, sizeof joined, "%s%s", text_at(mdl, folder), name);
        vmt = fw_load_vmt(vfs, joined, &scratch, &error);
        if (!vmt && error.message[0]) {
            fw_warn("%s", error.message);
        }
        if (i == 0) {
            material.image = fw_arena_strdup(&model->arena, fw_vmt_path(joined, ".vmt", path) ? path : model->path);
        }
    }
    if (vmt) {
        follow_description(fw_describe_vmt(vfs, vmt, &scratch), &material, &model->arena);
        material.is_missing = material.image && !fw_find_image_file(vfs, material.image, path);
    }
    fw_arena_free(&scratch);
    return material;
}

static bool find_skin_tables(const fw_bytes *mdl, skin_tables *tables, fw_error *error) {
    tables->slot_count = (uint32_t)fw_mdl_number(mdl, HEADER_SLOT_COUNT);
    if (tables->slot_count > FW_MODEL_MATERIAL_LIMIT) {
        return fw_fail(error, "%u materials is over the limit of %d", tables->slot_count, FW_MODEL_MATERIAL_LIMIT);
    }
    if (!fw_mdl_find_table(mdl, 0, HEADER_TEXTURES, TEXTURE_SIZE, &tables->textures) ||
        !fw_mdl_find_table(mdl, 0, HEADER_FOLDERS, 4, &tables->folders) ||
        !fw_mdl_find_table(mdl, 0, HEADER_SKINS, (int64_t)2 * tables->slot_count, &tables->skins)) {
        return fw_fail(error, "its materials or skins lie outside the file");
    }
    return tables->folders.count <= FOLDER_LIMIT ||
           fw_fail(error, "its folders of materials are over the limit of %d", FOLDER_LIMIT);
}

// Leaves one mesh for each slot that has triangles, and its slot as its material.
static bool merge_meshes(fw_model_data *model, uint32_t slot_count, fw_error *error) {
    fw_model_data merged = {0};
    for (uint32_t slot = 0; slot < slot_count; slot++) {
        uint32_t first = merged.indices.count;
        for (uint32_t i = 0; i < model->meshes.count; i++) {
            fw_model_mesh mesh = model->meshes.items[i];
            for (uint32_t j = 0; mesh.material == slot && j < mesh.indices.count; j++) {
                fw_array_push(&merged.indices, FW_MEM_MODELS, model->indices.items[mesh.indices.first + j]);
            }
        }
        if (merged.indices.count > first) {
            fw_array_push(&merged.meshes, FW_MEM_MODELS, (fw_model_mesh){{first, merged.indices.count - first}, slot});
        }
    }
    bool has_all = merged.indices.count == model->indices.count;
    fw_array_free(&model->indices);
    fw_array_free(&model->meshes);
    model->indices = merged.indices;
    model->meshes = merged.meshes;
    return has_all || fw_fail(error, "a mesh has a material that its skins lack");
}

static bool add_materials(fw_vfs *vfs, const fw_bytes *mdl, uint32_t skin, fw_model_data *model, fw_error *error) {
    skin_tables tables;
    if (!find_skin_tables(mdl, &tables, error) || !merge_meshes(model, tables.slot_count, error)) {
        return false;
    }
    model->skin_count = (uint32_t)tables.skins.count;
    int64_t row = fw_mdl_row(&tables.skins, skin < model->skin_count ? skin : 0);
    for (uint32_t i = 0; i < model->meshes.count; i++) {
        uint32_t slot = model->meshes.items[i].material;
        fw_reader choice = fw_mdl_at(mdl, row + (int64_t)2 * slot);
        uint32_t texture = model->skin_count ? fw_read_u16(&choice) : slot;
        if (texture >= tables.textures.count) {
            return fw_fail(error, "a skin has a material that is not there");
        }
        int64_t entry = fw_mdl_row(&tables.textures, texture);
        const char *name = text_at(mdl, entry + fw_mdl_number(mdl, entry));
        fw_model_material material = find_material(vfs, mdl, &tables, name, model);
        fw_array_push(&model->materials, FW_MEM_MODELS, material);
        model->meshes.items[i].material = i;
    }
    return true;
}

static bool add_to_bounds(fw_model_data *model, fw_vec3 point) {
    model->bounds = fw_bounds_add_point(model->bounds, point);
    return fabsf(point.x) <= FW_MODEL_REACH_LIMIT && fabsf(point.y) <= FW_MODEL_REACH_LIMIT &&
           fabsf(point.z) <= FW_MODEL_REACH_LIMIT;
}

static bool measure(fw_model_data *model, fw_error *error) {
    if (model->indices.count == 0 && model->pieces.count == 0) {
        return fw_fail(error, "it has no triangles");
    }
    bool is_within = true;
    model->bounds = fw_bounds_empty();
    for (uint32_t i = 0; i < model->vertices.count; i++) {
        is_within &= add_to_bounds(model, model->vertices.items[i].position);
    }
    for (uint32_t i = 0; i < model->piece_points.count; i++) {
        is_within &= add_to_bounds(model, model->piece_points.items[i]);
    }
    return is_within || fw_fail(error, "a point is past the limit of %d units from its origin", FW_MODEL_REACH_LIMIT);
}

static void read_substance(const fw_mdl_files *files, fw_model_data *model) {
    const char *surface = text_at(&files->mdl, fw_mdl_number(&files->mdl, HEADER_SURFACE));
    fw_reader reader = fw_mdl_at(&files->mdl, HEADER_MASS);
    float mass = fw_read_f32(&reader);
    model->is_scenery = !files->phy.data;
    model->mass = !model->is_scenery && mass > 0 ? fw_min(mass, MASS_LIMIT) : 0;
    if (*surface && !fw_name_equal(surface, "default")) {
        model->surface_flags = fw_surface_kind_flags(fw_surface_kind_of(surface, 0));
    }
}

bool fw_read_mdl(fw_vfs *vfs, fw_bytes file, uint32_t skin, fw_model_data *model, fw_error *error) {
    fw_mdl_files files = {.mdl = file};
    fw_mdl_pose pose;
    bool is_read = check_header(&file, error) && read_siblings(vfs, model->path, &files, error) &&
                   fw_read_mdl_pose(&file, &pose, error) && fw_read_mdl_meshes(&files, &pose, model, error) &&
                   (!files.phy.data || fw_read_phy(&files.phy, &pose, model, error)) && measure(model, error) &&
                   add_materials(vfs, &file, skin, model, error);
    if (is_read) {
        read_substance(&files, model);
    }
    fw_free(files.vvd.data);
    fw_free(files.vtx.data);
    fw_free(files.phy.data);
    return is_read || fw_fail(error, "%s: %s", model->path, error->message);
}
