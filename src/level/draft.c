#include "level/draft.h"

#include "base/text.h"

enum {
    MAX_SHAPES = 1 << 20
};

#define TEXTURE_FOLDER "textures/"

bool fw_draft_material(fw_draft *draft, const char *name, size_t length, uint32_t *material, fw_error *error) {
    if (length > FW_DRAFT_MAX_NAME) {
        return fw_fail(error, "a texture's name is longer than %d bytes", FW_DRAFT_MAX_NAME);
    }
    char buffer[sizeof TEXTURE_FOLDER + FW_DRAFT_MAX_NAME] = TEXTURE_FOLDER;
    char *written = buffer + strlen(TEXTURE_FOLDER);
    for (size_t i = 0; i < length; i++) {
        written[i] = (char)(name[i] == '\\' ? '/' : fw_lower(name[i]));
    }
    const char *path = fw_name_starts_with(written, TEXTURE_FOLDER) ? written : buffer;
    if (fw_name_map_get(&draft->material_indices, path, material)) {
        return true;
    }
    fw_level *level = draft->level;
    if (level->materials.count >= FW_LEVEL_MAX_MATERIALS) {
        return fw_fail(error, "the level has more than %d materials", FW_LEVEL_MAX_MATERIALS);
    }
    fw_texture_role role = fw_texture_role_of(path + strlen(TEXTURE_FOLDER));
    path = fw_arena_strdup(&level->arena, path);
    *material = level->materials.count;
    fw_array_push(&level->materials, FW_MEM_LEVEL, (fw_material){.name = path, .surface_flags = role.surface_flags});
    fw_array_push(&draft->roles, FW_MEM_LEVEL, role);
    draft->material_indices.tag = FW_MEM_LEVEL;
    fw_name_map_set(&draft->material_indices, path, *material);
    return true;
}

static bool add_shape(fw_draft *draft, fw_draft_shape shape, fw_error *error) {
    if (draft->shapes.count >= MAX_SHAPES) {
        return fw_fail(error, "the level has more than %d brushes and patches", MAX_SHAPES);
    }
    fw_array_push(&draft->shapes, FW_MEM_LEVEL, shape);
    return true;
}

bool fw_draft_begin_brush(fw_draft *draft, uint32_t entity, uint32_t line, fw_error *error) {
    fw_draft_shape brush = {.entity = entity, .line = line, .faces.first = draft->faces.count, .patch = FW_LEVEL_NONE};
    return add_shape(draft, brush, error);
}

bool fw_draft_add_face(fw_draft *draft, const fw_draft_face *face, fw_error *error) {
    fw_range *faces = &draft->shapes.items[draft->shapes.count - 1].faces;
    if (faces->count >= FW_HULL_MAX_FACES) {
        return fw_fail(error, "a brush has more than %d faces", FW_HULL_MAX_FACES);
    }
    if (draft->faces.count >= FW_LEVEL_MAX_BRUSH_SIDES) {
        return fw_fail(error, "the level has more than %d brush sides", FW_LEVEL_MAX_BRUSH_SIDES);
    }
    fw_array_push(&draft->faces, FW_MEM_LEVEL, *face);
    faces->count++;
    return true;
}

fw_displaced_point *fw_draft_displace_face(fw_draft *draft, fw_displacement displacement, fw_error *error) {
    if (displacement.power < 1 || displacement.power > FW_DISPLACEMENT_MAX_POWER) {
        fw_error_set(error, "a displacement's power must be from 1 to %d", FW_DISPLACEMENT_MAX_POWER);
        return NULL;
    }
    uint32_t side = fw_displacement_side(&displacement), end = draft->offsets.count + side * side;
    if (!fw_level_has_room(draft->level, (fw_level_growth){.vertices = end}, error)) {
        return NULL;
    }
    displacement.first_offset = draft->offsets.count;
    fw_array_reserve(&draft->offsets, FW_MEM_LEVEL, end);
    draft->offsets.count = end;
    fw_array_push(&draft->displacements, FW_MEM_LEVEL, displacement);
    draft->faces.items[draft->faces.count - 1].displacement = draft->displacements.count;
    return &draft->offsets.items[displacement.first_offset];
}

fw_vertex *fw_draft_add_patch(fw_draft *draft, uint32_t entity, uint32_t line, uint32_t material, int64_t width,
                              int64_t height, fw_error *error) {
    fw_draft_shape patch = {
        .entity = entity, .line = line, .patch = draft->patches.patches.count, .patch_material = material};
    fw_vertex *controls = fw_patch_set_add(&draft->patches, width, height, error);
    return controls && add_shape(draft, patch, error) ? controls : NULL;
}

void fw_draft_free(fw_draft *draft) {
    fw_array_free(&draft->faces);
    fw_array_free(&draft->shapes);
    fw_array_free(&draft->displacements);
    fw_array_free(&draft->offsets);
    fw_array_free(&draft->roles);
    fw_patch_set_free(&draft->patches);
    fw_name_map_free(&draft->material_indices);
}
