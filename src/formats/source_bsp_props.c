// Source BSP: the static props of the game lump, which become entities again.
#include "base/text.h"
#include "formats/source_bsp.h"

enum {
    STATIC_PROPS = 's' << 24 | 'p' << 16 | 'r' << 8 | 'p',
    ENTRY_SIZE = 16,
    IS_PACKED = 1,
    MAX_SIZE = 1 << 26,
    NAME_SIZE = 128,
    SHORTEST_RECORD = 56,
    COLOR_OFFSET = 64,
    SCALE_OFFSET = 76,
    KEYS_OF_A_PROP = 8,
};

typedef struct prop_lump {
    uint32_t version, name_count;
    const char **names;
    size_t record_size;
} prop_lump;

// Games disagree on what a version number means, so the size of a record decides too: Team Fortress 2's 72 bytes hold
// flags where the others have a colour.
static void add_later_keys(fw_level *level, fw_level_entity *entity, const prop_lump *lump, const fw_reader *record) {
    char text[64];
    fw_reader color = fw_reader_slice(record, COLOR_OFFSET, 4), scale = fw_reader_slice(record, SCALE_OFFSET, 4);
    if (!color.overrun && lump->version >= 7 && (lump->record_size != 72 || lump->version == 9)) {
        fw_format(text, sizeof text, "%d %d %d", color.data[0], color.data[1], color.data[2]);
        fw_level_add_value(level, entity, "rendercolor", text);
    }
    float factor = fw_read_f32(&scale);
    if (lump->version >= 11 && factor > 0 && isfinite(factor)) {
        fw_format(text, sizeof text, "%.9g", factor);
        fw_level_add_value(level, entity, "modelscale", text);
    }
}

static bool add_prop(source_file *file, const prop_lump *lump, fw_reader record) {
    fw_level *level = file->level;
    fw_vec3 origin = fw_read_vec3(&record), angles = fw_read_vec3(&record);
    uint32_t name = fw_read_u16(&record);
    fw_read_u32(&record); // Its leaves
    int solid = fw_read_u16(&record) & 0xff, skin = fw_read_i32(&record);
    if (name >= lump->name_count) {
        return fw_fail(file->error, "it uses model %u, but the lump has %u", name, lump->name_count);
    }
    if (!fw_level_holds_point(origin) || !fw_vec3_is_finite(angles)) {
        return fw_fail(file->error, "its origin or angles are not usable");
    }
    fw_level_entity entity = {.keys.first = level->keys.count, .model = FW_LEVEL_NONE};
    char text[64];
    fw_level_add_value(level, &entity, "classname", "prop_static");
    fw_level_add_value(level, &entity, "model", lump->names[name]);
    fw_level_set_origin(level, &entity, origin);
    fw_format(text, sizeof text, "%.9g %.9g %.9g", angles.x, angles.y, angles.z);
    fw_level_add_value(level, &entity, "angles", text);
    fw_format(text, sizeof text, "%d", solid);
    fw_level_add_value(level, &entity, "solid", text);
    fw_format(text, sizeof text, "%d", skin);
    fw_level_add_value(level, &entity, "skin", text);
    add_later_keys(level, &entity, lump, &record);
    fw_array_push(&level->entities, FW_MEM_LEVEL, entity);
    return true;
}

static bool read_props(source_file *file, fw_reader reader, uint32_t version) {
    prop_lump lump = {.version = version, .name_count = fw_read_u32(&reader)};
    const char *names = (const char *)fw_read_span(&reader, (size_t)lump.name_count * NAME_SIZE);
    fw_read_span(&reader, (size_t)fw_read_u32(&reader) * 2); // Leaves
    uint32_t count = fw_read_u32(&reader);
    if (reader.overrun || !names || count > fw_reader_left(&reader) / SHORTEST_RECORD) {
        return fw_fail(file->error, "it is cut short");
    }
    if (count > FW_LEVEL_MAX_ENTITIES - file->level->entities.count ||
        count > (FW_LEVEL_MAX_KEYS - file->level->keys.count) / KEYS_OF_A_PROP) {
        return fw_fail(file->error, "the level has more than %d entities or %d keys", FW_LEVEL_MAX_ENTITIES,
                       FW_LEVEL_MAX_KEYS);
    }
    lump.record_size = count ? fw_reader_left(&reader) / count : 0;
    lump.names = fw_source_scratch(file, lump.name_count, sizeof *lump.names);
    for (size_t i = 0; i < lump.name_count; i++) {
        lump.names[i] = fw_arena_strndup(&file->scratch, names + i * NAME_SIZE, NAME_SIZE);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!add_prop(file, &lump,
                      fw_reader_slice(&reader, reader.position + i * lump.record_size, lump.record_size))) {
            return fw_fail(file->error, "prop %u: %s", i, file->error->message);
        }
    }
    return true;
}

bool fw_source_read_static_props(source_file *file) {
    fw_reader entries = file->lumps[SOURCE_GAME];
    uint32_t count = fw_read_u32(&entries);
    if (count > fw_reader_left(&entries) / ENTRY_SIZE) {
        return fw_fail(file->error, "the game lump cannot hold %u parts", count);
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t kind = fw_read_u32(&entries), flags = fw_read_u16(&entries), version = fw_read_u16(&entries);
        size_t offset = fw_read_u32(&entries), size = fw_read_u32(&entries);
        if (kind != STATIC_PROPS || size == 0) {
            continue;
        }
        // The size of a packed part is what it unpacks to.
        bool is_packed = (flags & IS_PACKED) && offset <= file->whole.size;
        fw_reader part = fw_reader_slice(&file->whole, offset, is_packed ? file->whole.size - offset : size);
        if (part.overrun) {
            return fw_fail(file->error, "the static prop lump runs past the end of the file");
        }
        return ((!is_packed || fw_source_unpack(file, &part, MAX_SIZE)) && read_props(file, part, version)) ||
               fw_fail(file->error, "the static prop lump: %s", file->error->message);
    }
    return true;
}
