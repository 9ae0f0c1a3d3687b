// Source BSP, versions 19 to 21: entities, models, and the order of the steps.
#include "formats/source_bsp.h"

#include "formats/entity_text.h"
#include "formats/level_file.h"
#include "level/leaf_light.h"
#include "level/sky_room.h"

enum {
    MODEL_FACES_OFFSET = 40,
    FIRST_SWITCHED_STYLE = 32,
    STARTS_DARK = 1,
};

static uint32_t whole_value(const fw_level *level, const fw_level_entity *entity, const char *key) {
    double number;
    bool is_usable = fw_parse_number(fw_level_value(level, entity, key, ""), &number) && number >= 0;
    return is_usable && number <= UINT32_MAX ? (uint32_t)number : 0;
}

static void adapt_entity(source_file *file, fw_level_entity *entity) {
    fw_level *level = file->level;
    const char *class_name = fw_level_value(level, entity, "classname", "");
    const char *model = fw_level_value(level, entity, "model", "");
    double number;
    if (model[0] == '*') {
        if (fw_parse_number(model + 1, &number) && number >= 1 && number < file->counts[SOURCE_MODELS]) {
            entity->model = (uint32_t)number;
            file->model_classes[entity->model] = class_name;
        } else {
            fw_warn("%s: entity text:%u: its brush model is not in the file", level->path, entity->line);
        }
    }
    uint32_t style = whole_value(level, entity, "style");
    if (fw_name_starts_with(class_name, "light") && style >= FIRST_SWITCHED_STYLE && style < SOURCE_STYLE_COUNT) {
        file->is_style_off[style] = whole_value(level, entity, "spawnflags") & STARTS_DARK;
    }
}

static bool read_entities(source_file *file) {
    fw_level *level = file->level;
    const fw_reader *lump = &file->lumps[SOURCE_ENTITIES];
    char *text = memcpy(fw_source_scratch(file, lump->size + 1, 1), lump->data, lump->size);
    fw_lexer lexer = fw_lexer_of(text, "entity text", file->error);
    if (!fw_read_entities(&lexer, level)) {
        return false;
    }
    if (level->entities.count == 0 || !fw_entity_has_class(level, level->entities.items, "worldspawn")) {
        return fw_fail(file->error, "the first entity is not worldspawn");
    }
    level->entities.items[0].model = 0;
    file->model_classes = fw_source_scratch(file, file->counts[SOURCE_MODELS], sizeof *file->model_classes);
    for (uint32_t i = 1; i < level->entities.count; i++) {
        adapt_entity(file, &level->entities.items[i]);
    }
    return true;
}

// Each model takes the next faces or later ones, so that none is added twice.
static bool add_model(source_file *file, uint32_t index, uint32_t *next_face) {
    fw_reader reader = fw_source_records(file, SOURCE_MODELS, index);
    fw_read_span(&reader, MODEL_FACES_OFFSET);
    fw_range faces = {.first = fw_read_u32(&reader)};
    faces.count = fw_read_u32(&reader);
    if (!fw_source_has_range(file, SOURCE_FACES, faces)) {
        return fw_source_blame(file, SOURCE_MODELS, index);
    }
    if (faces.count && faces.first < *next_face) {
        return fw_fail(file->error, "model %u: its faces do not follow the previous model's", index);
    }
    if (!fw_source_add_brushes(file, index)) {
        return false;
    }
    for (uint32_t i = faces.first; i < faces.first + faces.count; i++) {
        if (!fw_source_add_face(file, i)) {
            return fw_source_blame(file, SOURCE_FACES, i);
        }
        *next_face = i + 1;
    }
    if (index == 0 && !fw_source_add_overlays(file)) {
        return false;
    }
    fw_level_end_model(file->level);
    return true;
}

static bool read_models(source_file *file) {
    fw_level *level = file->level;
    fw_array_reserve(&level->brush_sides, FW_MEM_LEVEL, file->counts[SOURCE_BRUSH_SIDES]);
    fw_array_reserve(&level->surfaces, FW_MEM_LEVEL, file->counts[SOURCE_FACES]);
    uint32_t next_face = 0;
    for (uint32_t i = 0; i < file->counts[SOURCE_MODELS]; i++) {
        if (!add_model(file, i, &next_face)) {
            return false;
        }
    }
    return true;
}

// The compiler gives each sealed part of a map an area of its own. A map that leaks has none, and is searched as an
// uncompiled one is.
static void read_sky_room(source_file *file) {
    fw_level *level = file->level;
    const fw_level_entity *camera = fw_find_sky_camera(level);
    if (!camera) {
        return;
    }
    uint32_t home = fw_level_leaf_at(level, fw_level_entity_pose(level, camera).origin);
    uint32_t area = home == FW_LEVEL_NONE ? 0 : file->leaves[home].area;
    fw_bounds room = fw_bounds_empty();
    for (uint32_t i = 0; area && i < file->counts[SOURCE_LEAVES]; i++) {
        const fw_vis_leaf *leaf = &level->visibility.leaves.items[i];
        if (leaf->cluster != FW_LEVEL_NONE && file->leaves[i].area == area) {
            room = fw_bounds_union(room, leaf->bounds);
        }
    }
    fw_set_sky_room(level, camera, room);
}

static void keep_pakfile(source_file *file) {
    const fw_reader *lump = &file->lumps[SOURCE_PAKFILE];
    file->level->archive = memcpy(fw_arena_alloc(&file->level->arena, lump->size), lump->data, lump->size);
    file->level->archive_size = lump->size;
}

static bool read_lumps(source_file *file) {
    size_t textures = file->counts[SOURCE_TEXTURES];
    file->materials = fw_source_scratch(file, textures * SOURCE_MATERIAL_USES, sizeof *file->materials);
    file->is_on_brush = fw_source_scratch(file, textures, sizeof *file->is_on_brush);
    if (!read_entities(file) || !fw_source_read_tree(file) || !fw_source_read_lightmaps(file) || !read_models(file) ||
        !fw_source_read_visibility(file) || !fw_source_read_leaf_light(file) || !fw_source_read_static_props(file)) {
        return false;
    }
    read_sky_room(file);
    keep_pakfile(file);
    fw_level_finish(file->level);
    return true;
}

fw_level *fw_read_source_bsp(const char *path, const uint8_t *data, size_t size, fw_error *error) {
    source_file file = {
        .whole = fw_reader_of(data, size), .level = fw_level_create(path), .error = error, .scratch.tag = FW_MEM_LEVEL};
    file.level->light_scale = FW_BRIGHTEST_SHOWN_LIGHT;
    bool read = fw_source_read_header(&file) && read_lumps(&file);
    for (uint32_t i = 0; i < file.unpacked.count; i++) {
        fw_free(file.unpacked.items[i]);
    }
    fw_array_free(&file.unpacked);
    fw_array_free(&file.unlisted_surfaces);
    fw_arena_free(&file.scratch);
    if (!read) {
        fw_error_set(error, "%s: %s", path, error->message);
        fw_level_destroy(file.level);
        return NULL;
    }
    return file.level;
}
