// Quake 3 BSP, version 46: the header, materials, models and entities, and the order of the steps.
#include "formats/q3_bsp.h"

#include "formats/entity_text.h"
#include "formats/level_file.h"

enum {
    VERSION = 46,
    BOUNDS_SIZE = 24,
    SPAWN_HEIGHT = 24, // Of a player's origin above the feet
};

static const struct {
    const char *record_name;
    uint32_t record_size, limit;
} lump_kinds[Q3_LUMP_COUNT] = {
    [Q3_ENTITIES] = {"entity text byte", 1, 1 << 26},
    [Q3_MATERIALS] = {"material", 72, FW_LEVEL_MAX_MATERIALS},
    [Q3_PLANES] = {"plane", 16, 1 << 22},
    [Q3_NODES] = {"node", 36, 1 << 20},
    [Q3_LEAVES] = {"leaf", 48, 1 << 20},
    [Q3_LEAF_SURFACES] = {"leaf surface", 4, 1 << 22},
    [Q3_LEAF_BRUSHES] = {"leaf brush", 4, 1 << 24},
    [Q3_MODELS] = {"model", 40, FW_LEVEL_MAX_MODELS},
    [Q3_BRUSHES] = {"brush", 12, 1 << 20},
    [Q3_BRUSH_SIDES] = {"brush side", 8, FW_LEVEL_MAX_BRUSH_SIDES},
    [Q3_VERTICES] = {"vertex", 44, FW_LEVEL_MAX_VERTICES},
    [Q3_INDICES] = {"index", 4, FW_LEVEL_MAX_INDICES},
    [Q3_FOGS] = {"fog", 72, 256},
    [Q3_SURFACES] = {"surface", 104, 1 << 20},
    [Q3_LIGHTMAPS] = {"lightmap", Q3_LIGHTMAP_SIZE, 4096},
    [Q3_LIGHT_GRID] = {"light probe", 8, 1 << 24},
    [Q3_VISIBILITY] = {"visibility byte", 1, 1 << 28},
};

typedef struct flag_pair {
    uint32_t theirs, ours;
} flag_pair;

static const flag_pair content_flags[] = {
    {0x1, FW_CONTENTS_SOLID},          {0x8, FW_CONTENTS_LAVA}, {0x10, FW_CONTENTS_SLIME},
    {0x20, FW_CONTENTS_WATER},         {0x40, FW_CONTENTS_FOG}, {0x10000, FW_CONTENTS_PLAYER_CLIP},
    {0x40000000, FW_CONTENTS_TRIGGER},
};

static const flag_pair surface_flags[] = {
    {0x1, FW_SURFACE_NO_FALL_DAMAGE}, {0x2, FW_SURFACE_SLICK},    {0x4, FW_SURFACE_SKY},
    {0x8, FW_SURFACE_LADDER},         {0x80, FW_SURFACE_NO_DRAW}, {0x1000, FW_SURFACE_METAL},
    {0x2000, FW_SURFACE_NO_STEPS},
};

fw_reader fw_q3_records(const q3_file *file, q3_lump lump, uint32_t first) {
    fw_reader reader = file->lumps[lump];
    fw_read_span(&reader, (size_t)first * lump_kinds[lump].record_size);
    return reader;
}

bool fw_q3_blame(const q3_file *file, q3_lump lump, uint32_t record) {
    return fw_fail(file->error, "%s %u: %s", lump_kinds[lump].record_name, record, file->error->message);
}

bool fw_q3_read_index(const q3_file *file, fw_reader *reader, q3_lump lump, uint32_t *index) {
    *index = fw_read_u32(reader);
    return *index < file->counts[lump] || fw_fail(file->error, "it uses %s %d, but the file has %u",
                                                  lump_kinds[lump].record_name, (int32_t)*index, file->counts[lump]);
}

bool fw_q3_read_range(const q3_file *file, fw_reader *reader, q3_lump lump, fw_range *range) {
    uint32_t first = fw_read_u32(reader), count = fw_read_u32(reader);
    *range = (fw_range){count ? first : 0, count};
    return (uint64_t)range->first + count <= file->counts[lump] ||
           fw_fail(file->error, "it uses %d records from %s %d, but the file has %u", (int32_t)count,
                   lump_kinds[lump].record_name, (int32_t)first, file->counts[lump]);
}

bool fw_q3_read_plane(const q3_file *file, fw_reader *reader, fw_plane *plane) {
    uint32_t index;
    if (!fw_q3_read_index(file, reader, Q3_PLANES, &index)) {
        return false;
    }
    fw_reader record = fw_q3_records(file, Q3_PLANES, index);
    plane->normal = fw_read_vec3(&record);
    plane->distance = fw_read_f32(&record);
    bool is_unit = fabsf(fw_dot(plane->normal, plane->normal) - 1) < 0.01f;
    return (is_unit && fabsf(plane->distance) <= 2 * FW_LEVEL_MAX_COORDINATE) ||
           fw_fail(file->error, "plane %u has a bad normal or distance", index);
}

static bool check_version(fw_reader *header, fw_error *error) {
    const uint8_t *magic = fw_read_span(header, 4);
    int32_t version = fw_read_i32(header);
    if (!magic || header->overrun) {
        return fw_fail(error, "the file is too short to be a BSP");
    }
    fw_reader start = fw_reader_of(magic, 4);
    uint32_t bare_version = fw_read_u32(&start);
    const char *kind = "";
    if (memcmp(magic, "IBSP", 4) == 0) {
        if (version == VERSION) {
            return true;
        }
        kind = version == 38 ? "Quake 2" : version == 47 ? "Quake Live or Wolfenstein" : "foreign id Tech";
    } else if (memcmp(magic, "RBSP", 4) == 0 || memcmp(magic, "FBSP", 4) == 0) {
        kind = "Raven or Qfusion";
    } else if (bare_version == 29 || bare_version == 30 || memcmp(magic, "BSP2", 4) == 0) {
        kind = bare_version == 30 ? "Half-Life" : "Quake";
        version = bare_version <= 30 ? (int32_t)bare_version : 2;
    } else {
        return fw_fail(error, "this is not a BSP file");
    }
    return fw_fail(error, "this is a %s BSP (version %d); only Quake 3's version %d and Source's are supported", kind,
                   version, VERSION);
}

static bool read_header(q3_file *file, fw_reader header) {
    if (!check_version(&header, file->error)) {
        return false;
    }
    for (int lump = 0; lump < Q3_LUMP_COUNT; lump++) {
        const char *name = lump_kinds[lump].record_name;
        uint32_t offset = fw_read_u32(&header), size = fw_read_u32(&header);
        file->lumps[lump] = fw_reader_slice(&header, size ? offset : 0, size);
        file->counts[lump] = size / lump_kinds[lump].record_size;
        if (header.overrun || file->lumps[lump].overrun) {
            return fw_fail(file->error, "the %s lump runs past the end of the file, which may be cut short", name);
        }
        if (size % lump_kinds[lump].record_size != 0) {
            return fw_fail(file->error, "the %s lump's %u bytes are not a whole number of records", name, size);
        }
        if (file->counts[lump] > lump_kinds[lump].limit) {
            return fw_fail(file->error, "the %s lump has more than %u records", name, lump_kinds[lump].limit);
        }
    }
    return file->counts[Q3_MODELS] > 0 || fw_fail(file->error, "it has no world model");
}

static uint32_t translate(uint32_t flags, const flag_pair *pairs, size_t count) {
    uint32_t ours = 0;
    for (size_t i = 0; i < count; i++) {
        ours |= flags & pairs[i].theirs ? pairs[i].ours : 0;
    }
    return ours;
}

static void read_materials(q3_file *file) {
    fw_level *level = file->level;
    fw_reader reader = file->lumps[Q3_MATERIALS];
    file->material_contents = FW_NEW_ARRAY(FW_MEM_LEVEL, uint32_t, file->counts[Q3_MATERIALS]);
    for (uint32_t i = 0; i < file->counts[Q3_MATERIALS]; i++) {
        fw_material material = {
            .name = fw_arena_strndup(&level->arena, (const char *)fw_read_span(&reader, Q3_NAME_SIZE), Q3_NAME_SIZE)};
        material.surface_flags = translate(fw_read_u32(&reader), surface_flags, FW_COUNT(surface_flags));
        uint32_t contents = translate(fw_read_u32(&reader), content_flags, FW_COUNT(content_flags));
        file->material_contents[i] = contents ? contents : FW_CONTENTS_OTHER;
        fw_array_push(&level->materials, FW_MEM_LEVEL, material);
    }
}

// Each model takes the next brushes and surfaces or later ones, so that no record is added twice.
static bool add_model(q3_file *file, uint32_t index, uint32_t *next_brush, uint32_t *next_surface) {
    fw_reader reader = fw_q3_records(file, Q3_MODELS, index);
    fw_read_span(&reader, BOUNDS_SIZE);
    fw_range surfaces, brushes;
    if (!fw_q3_read_range(file, &reader, Q3_SURFACES, &surfaces) ||
        !fw_q3_read_range(file, &reader, Q3_BRUSHES, &brushes)) {
        return fw_q3_blame(file, Q3_MODELS, index);
    }
    if ((brushes.count && brushes.first < *next_brush) || (surfaces.count && surfaces.first < *next_surface)) {
        return fw_fail(file->error, "model %u: its brushes or surfaces do not follow the previous model's", index);
    }
    for (uint32_t i = brushes.first; i < brushes.first + brushes.count; i++) {
        if (!fw_q3_add_brush(file, i)) {
            return fw_q3_blame(file, Q3_BRUSHES, i);
        }
        *next_brush = i + 1;
    }
    for (uint32_t i = surfaces.first; i < surfaces.first + surfaces.count; i++) {
        if (!fw_q3_add_surface(file, i)) {
            return fw_q3_blame(file, Q3_SURFACES, i);
        }
        *next_surface = i + 1;
    }
    fw_level_end_model(file->level);
    return true;
}

static bool read_models(q3_file *file) {
    fw_level *level = file->level;
    fw_array_reserve(&level->brush_sides, FW_MEM_LEVEL, file->counts[Q3_BRUSH_SIDES]);
    fw_array_reserve(&level->vertices, FW_MEM_LEVEL, file->counts[Q3_VERTICES] + file->patches.controls.count);
    fw_array_reserve(&level->surfaces, FW_MEM_LEVEL, file->counts[Q3_SURFACES]);
    uint32_t next_brush = 0, next_surface = 0;
    for (uint32_t i = 0; i < file->counts[Q3_MODELS]; i++) {
        if (!add_model(file, i, &next_brush, &next_surface)) {
            return false;
        }
    }
    return true;
}

// The intermission point is a camera, which has no feet.
static bool is_spawn_class(const char *name) {
    if (fw_name_starts_with(name, "team_")) {
        return fw_name_ends_with(name, "player") || fw_name_ends_with(name, "spawn");
    }
    return fw_name_starts_with(name, "info_player_") && !fw_name_equal(name, "info_player_intermission");
}

static void adapt_entity(fw_level *level, fw_level_entity *entity) {
    const char *model = fw_level_value(level, entity, "model", "");
    double number;
    if (model[0] == '*') {
        if (fw_parse_number(model + 1, &number) && number >= 1 && number < level->models.count) {
            entity->model = (uint32_t)number;
        } else {
            fw_warn("%s: entity text:%u: there is no brush model %s", level->path, entity->line, model);
        }
    }
    if (is_spawn_class(fw_level_value(level, entity, "classname", ""))) {
        fw_vec3 origin = fw_level_entity_pose(level, entity).origin;
        fw_level_set_origin(level, entity, fw_sub(origin, fw_v3(0, 0, SPAWN_HEIGHT)));
    }
}

static bool read_entities(q3_file *file) {
    fw_level *level = file->level;
    const fw_reader *lump = &file->lumps[Q3_ENTITIES];
    char *text = memcpy(fw_alloc(FW_MEM_LEVEL, lump->size + 1), lump->data, lump->size);
    fw_lexer lexer = fw_lexer_of(text, "entity text", file->error);
    bool read = fw_read_entities(&lexer, level);
    fw_free(text);
    if (!read) {
        return false;
    }
    if (level->entities.count == 0 || !fw_entity_has_class(level, level->entities.items, "worldspawn")) {
        return fw_fail(file->error, "the first entity is not worldspawn");
    }
    level->entities.items[0].model = 0;
    for (uint32_t i = 1; i < level->entities.count; i++) {
        adapt_entity(level, &level->entities.items[i]);
    }
    return true;
}

static bool read_lumps(q3_file *file) {
    read_materials(file);
    fw_q3_read_lightmaps(file);
    if (!fw_q3_plan_patches(file) || !read_models(file) || !fw_q3_read_fogs(file) || !fw_q3_read_visibility(file) ||
        !read_entities(file)) {
        return false;
    }
    fw_q3_read_light_grid(file);
    fw_level_finish(file->level);
    return true;
}

fw_level *fw_read_q3_bsp(const char *path, const uint8_t *data, size_t size, fw_error *error) {
    q3_file file = {.level = fw_level_create(path), .error = error};
    file.level->dialect = FW_DIALECT_QUAKE3;
    file.level->light_scale = 4;
    bool read = read_header(&file, fw_reader_of(data, size)) && read_lumps(&file);
    fw_free(file.material_contents);
    fw_free(file.fates);
    fw_patch_set_free(&file.patches);
    if (!read) {
        fw_error_set(error, "%s: %s", path, error->message);
        fw_level_destroy(file.level);
        return NULL;
    }
    return file.level;
}
