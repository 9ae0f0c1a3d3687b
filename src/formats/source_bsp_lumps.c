// Source BSP: the header, LZMA lumps, and the records that several others refer to.
#include "base/text.h"
#include "formats/source_bsp.h"
#include "level/tool_textures.h"
#include "vfs/lzma.h"
#include "vfs/vfs.h"

enum {
    OLDEST_VERSION = 19,
    NEWEST_VERSION = 21,
    ENTRY_COUNT = 64,
    ENTRY_SIZE = 16,
    HEADER_SIZE = 8 + ENTRY_COUNT * ENTRY_SIZE + 4,
    LZMA_HEADER_SIZE = 12,
    MAX_UNPACKED = 512 << 20,
    // Small lumps, such as a dark room's light, honestly shrink a thousandfold. Large ones do not.
    ANY_RATIO_SIZE = 16 << 20,
    RATIO_LIMIT = 200,
    NAME_LIMIT = 255,
    TEXTURE_SIDE_LIMIT = 1 << 15,
};

static const struct {
    const char *record_name;
    uint8_t entry, hdr_entry; // The second is zero if there is only one
    uint32_t record_size, limit;
} lump_kinds[SOURCE_LUMP_COUNT] = {
    [SOURCE_ENTITIES] = {"entity text byte", 0, 0, 1, 1 << 26},
    [SOURCE_PLANES] = {"plane", 1, 0, 20, 1 << 20},
    [SOURCE_TEXTURES] = {"texture", 2, 0, 32, FW_LEVEL_MAX_MATERIALS / SOURCE_MATERIAL_USES - 1},
    [SOURCE_VERTICES] = {"vertex", 3, 0, 12, 1 << 20},
    [SOURCE_VISIBILITY] = {"visibility byte", 4, 0, 1, 1 << 27},
    [SOURCE_NODES] = {"node", 5, 0, 32, 1 << 20},
    [SOURCE_MAPPINGS] = {"texinfo", 6, 0, 72, 1 << 16},
    [SOURCE_FACES] = {"face", 7, 58, 56, 1 << 20},
    [SOURCE_LUXELS] = {"luxel", 8, 53, 4, 1 << 26},
    [SOURCE_LEAVES] = {"leaf", 10, 0, 32, 1 << 20},
    [SOURCE_EDGES] = {"edge", 12, 0, 4, 1 << 22},
    [SOURCE_FACE_EDGES] = {"face edge", 13, 0, 4, 1 << 22},
    [SOURCE_MODELS] = {"model", 14, 0, 48, FW_LEVEL_MAX_MODELS},
    [SOURCE_LAMPS] = {"world light", 15, 54, 88, 1 << 16},
    [SOURCE_LEAF_FACES] = {"leaf face", 16, 0, 2, 1 << 20},
    [SOURCE_LEAF_BRUSHES] = {"leaf brush", 17, 0, 2, 1 << 20},
    [SOURCE_BRUSHES] = {"brush", 18, 0, 12, 1 << 16},
    [SOURCE_BRUSH_SIDES] = {"brush side", 19, 0, 8, FW_LEVEL_MAX_BRUSH_SIDES},
    [SOURCE_DISPLACEMENTS] = {"displacement", 26, 0, 176, 1 << 16},
    [SOURCE_DISPLACEMENT_POINTS] = {"displacement point", 33, 0, 20, FW_LEVEL_MAX_VERTICES},
    [SOURCE_GAME] = {"game byte", 35, 0, 1, 1 << 28},
    [SOURCE_PRIMITIVES] = {"primitive", 37, 0, 10, 1 << 20},
    [SOURCE_PRIMITIVE_INDICES] = {"primitive index", 39, 0, 2, 1 << 20},
    [SOURCE_PAKFILE] = {"pakfile byte", 40, 0, 1, 1 << 29},
    [SOURCE_NAME_BYTES] = {"texture name byte", 43, 0, 1, 1 << 24},
    [SOURCE_NAMES] = {"texture name", 44, 0, 4, 1 << 20},
    [SOURCE_OVERLAYS] = {"overlay", 45, 0, 352, 1 << 14},
    [SOURCE_LEAF_PROBES] = {"ambient index", 52, 51, 4, 1 << 20},
    [SOURCE_PROBES] = {"ambient sample", 56, 55, 28, 1 << 21},
};

fw_reader fw_source_records(const source_file *file, source_lump lump, uint32_t first) {
    fw_reader reader = file->lumps[lump];
    fw_read_span(&reader, (size_t)first * file->record_sizes[lump]);
    return reader;
}

bool fw_source_blame(const source_file *file, source_lump lump, uint32_t record) {
    return fw_fail(file->error, "%s %u: %s", lump_kinds[lump].record_name, record, file->error->message);
}

bool fw_source_has(const source_file *file, source_lump lump, uint32_t index) {
    return index < file->counts[lump] || fw_fail(file->error, "it uses %s %d, but the file has %u",
                                                 lump_kinds[lump].record_name, (int32_t)index, file->counts[lump]);
}

bool fw_source_has_range(const source_file *file, source_lump lump, fw_range range) {
    return range.count == 0 || (uint64_t)range.first + range.count <= file->counts[lump] ||
           fw_fail(file->error, "it uses %d records from %s %d, but the file has %u", (int32_t)range.count,
                   lump_kinds[lump].record_name, (int32_t)range.first, file->counts[lump]);
}

bool fw_source_plane(const source_file *file, uint32_t index, fw_plane *plane) {
    fw_reader record = fw_source_records(file, SOURCE_PLANES, index);
    plane->normal = fw_read_vec3(&record);
    plane->distance = fw_read_f32(&record);
    bool is_unit = fabsf(fw_dot(plane->normal, plane->normal) - 1) < 0.01f;
    return fw_source_has(file, SOURCE_PLANES, index) &&
           ((is_unit && fabsf(plane->distance) <= 2 * FW_LEVEL_MAX_COORDINATE) ||
            fw_fail(file->error, "plane %u has a bad normal or distance", index));
}

bool fw_source_mapping(const source_file *file, uint32_t index, source_mapping *mapping) {
    fw_reader record = fw_source_records(file, SOURCE_MAPPINGS, index);
    for (int i = 0; i < 4; i++) {
        source_axis *axis = i < 2 ? &mapping->image[i] : &mapping->light[i - 2];
        axis->direction = fw_read_vec3(&record);
        axis->shift = fw_read_f32(&record);
    }
    mapping->flags = fw_read_u32(&record);
    mapping->texture = fw_read_u32(&record);
    return fw_source_has(file, SOURCE_MAPPINGS, index) &&
           (fw_source_has(file, SOURCE_TEXTURES, mapping->texture) || fw_source_blame(file, SOURCE_MAPPINGS, index));
}

// Named as the same material is in a .vmf.
static bool read_name(source_file *file, uint32_t index, const char **name) {
    fw_reader table = fw_source_records(file, SOURCE_NAMES, index);
    uint32_t offset = fw_read_u32(&table);
    if (!fw_source_has(file, SOURCE_NAMES, index) || !fw_source_has(file, SOURCE_NAME_BYTES, offset)) {
        return false;
    }
    fw_reader bytes = fw_source_records(file, SOURCE_NAME_BYTES, offset);
    char path[FW_VFS_PATH_SIZE] = "textures/";
    size_t start = strlen(path), length = start;
    for (char c; (c = (char)fw_read_u8(&bytes));) {
        if (length - start == NAME_LIMIT) {
            return fw_fail(file->error, "its name is over %d bytes", NAME_LIMIT);
        }
        path[length++] = (char)(c == '\\' ? '/' : fw_lower(c));
    }
    fw_make_printable(path);
    *name = fw_arena_strndup(&file->level->arena, path, length - (fw_name_ends_with(path, ".vmt") ? 4 : 0));
    return true;
}

static uint32_t read_texture_side(fw_reader *record) {
    uint32_t side = fw_read_u32(record);
    return side >= 1 && side <= TEXTURE_SIDE_LIMIT ? side : 512;
}

bool fw_source_material(source_file *file, const source_mapping *mapping, bool is_overlay, uint32_t *material) {
    static const uint32_t flags_by_use[SOURCE_MATERIAL_USES] = {0, FW_SURFACE_NO_DRAW, FW_SURFACE_SKY, 0};
    uint32_t use = is_overlay ? 3 : mapping->flags & SOURCE_SKY ? 2 : (mapping->flags & SOURCE_HIDDEN) != 0;
    uint32_t *known = &file->materials[mapping->texture * SOURCE_MATERIAL_USES + use];
    if (!*known) {
        fw_reader record = fw_source_records(file, SOURCE_TEXTURES, mapping->texture);
        fw_vec3 mean = fw_read_vec3(&record);
        fw_material added = {.surface_flags = flags_by_use[use],
                             .reflectivity = {fw_clamp(mean.x, 0, 1), fw_clamp(mean.y, 0, 1), fw_clamp(mean.z, 0, 1)},
                             .is_overlay = is_overlay};
        if (!read_name(file, fw_read_u32(&record), &added.name)) {
            return fw_source_blame(file, SOURCE_TEXTURES, mapping->texture);
        }
        // Some tools, such as the invisible displacement, are left for their material to hide, which may be missing.
        if (fw_name_starts_with(added.name, "textures/tools/")) {
            added.surface_flags |=
                fw_texture_role_of(added.name + strlen("textures/")).surface_flags & FW_SURFACE_NO_DRAW;
        }
        added.width = read_texture_side(&record);
        added.height = read_texture_side(&record);
        fw_array_push(&file->level->materials, FW_MEM_LEVEL, added);
        *known = file->level->materials.count;
    }
    *material = *known - 1;
    return true;
}

bool fw_source_unpack(source_file *file, fw_reader *lump, size_t size_limit) {
    fw_reader header = *lump;
    const uint8_t *magic = fw_read_span(&header, 4);
    if (!magic || memcmp(magic, "LZMA", 4) != 0) {
        return true;
    }
    size_t size = fw_read_u32(&header), packed_size = fw_read_u32(&header);
    fw_reader packed = fw_reader_slice(lump, LZMA_HEADER_SIZE, FW_LZMA_PROPERTIES_SIZE + packed_size);
    if (packed.overrun) {
        return fw_fail(file->error, "its LZMA data runs past its end");
    }
    if (size > size_limit) {
        return fw_fail(file->error, "it would unpack to %zu bytes, over the limit of %zu", size, size_limit);
    }
    file->unpacked_size += size;
    if (file->unpacked_size > MAX_UNPACKED) {
        return fw_fail(file->error, "the lumps would unpack to more than %d MiB", MAX_UNPACKED >> 20);
    }
    if (file->unpacked_size > ANY_RATIO_SIZE && file->unpacked_size / RATIO_LIMIT > file->whole.size) {
        return fw_fail(file->error, "the lumps would unpack to more than %d times the file's size", RATIO_LIMIT);
    }
    fw_bytes bytes;
    if (!fw_unpack_lzma(packed, size, &bytes, file->error)) {
        return false;
    }
    fw_array_push(&file->unpacked, FW_MEM_LEVEL, bytes.data);
    *lump = fw_reader_of(bytes.data, bytes.size);
    return true;
}

typedef struct lump_entry {
    uint32_t offset, size, version;
} lump_entry;

static lump_entry read_entry(const source_file *file, uint32_t entry, bool starts_with_version) {
    fw_reader reader = fw_reader_slice(&file->whole, 8 + (size_t)entry * ENTRY_SIZE, ENTRY_SIZE);
    uint32_t first = fw_read_u32(&reader), second = fw_read_u32(&reader), third = fw_read_u32(&reader);
    return starts_with_version ? (lump_entry){second, third, first} : (lump_entry){first, second, third};
}

// Left 4 Dead 2 puts each lump's version first. No lump can start inside the header, and every map has planes.
static bool entries_start_with_version(const source_file *file, int32_t version) {
    lump_entry planes = read_entry(file, lump_kinds[SOURCE_PLANES].entry, true);
    return version == 21 && planes.version < HEADER_SIZE && planes.offset >= HEADER_SIZE;
}

static uint32_t record_size_of(const source_file *file, source_lump lump, uint32_t version) {
    if (lump == SOURCE_LEAVES && version == 0) {
        return 56; // With a light cube
    }
    if (lump == SOURCE_LAMPS && version > 0) {
        return 100; // With an offset for shadows
    }
    if (lump == SOURCE_PROBES && version == 0 && file->counts[SOURCE_LEAF_PROBES] == 0) {
        return 24; // One for each leaf, with no place
    }
    return lump_kinds[lump].record_size;
}

static bool read_lump(source_file *file, source_lump lump, lump_entry entry) {
    const char *name = lump_kinds[lump].record_name;
    uint32_t record_size = file->record_sizes[lump] = record_size_of(file, lump, entry.version);
    fw_reader *bytes = &file->lumps[lump];
    *bytes = fw_reader_slice(&file->whole, entry.size ? entry.offset : 0, entry.size);
    if (bytes->overrun) {
        return fw_fail(file->error, "the %s lump runs past the end of the file, which may be cut short", name);
    }
    if (!fw_source_unpack(file, bytes, (size_t)record_size * lump_kinds[lump].limit)) {
        return fw_fail(file->error, "the %s lump: %s", name, file->error->message);
    }
    if (bytes->size % record_size != 0) {
        return fw_fail(file->error, "the %s lump's %zu bytes are not a whole number of records", name, bytes->size);
    }
    file->counts[lump] = (uint32_t)(bytes->size / record_size);
    return file->counts[lump] <= lump_kinds[lump].limit ||
           fw_fail(file->error, "the %s lump has more than %u records", name, lump_kinds[lump].limit);
}

bool fw_source_read_header(source_file *file) {
    fw_reader header = fw_reader_slice(&file->whole, 4, 4);
    int32_t version = fw_read_i32(&header);
    if (!header.overrun && (version < OLDEST_VERSION || version > NEWEST_VERSION)) {
        return fw_fail(file->error, "this is a Source BSP (version %d); only versions %d to %d are supported", version,
                       OLDEST_VERSION, NEWEST_VERSION);
    }
    if (file->whole.size < HEADER_SIZE) {
        return fw_fail(file->error, "the file is too short to be a Source BSP");
    }
    bool is_reordered = entries_start_with_version(file, version);
    // HDR light is made for an eye that adapts, so it is the second choice.
    bool is_hdr = read_entry(file, lump_kinds[SOURCE_LUXELS].entry, is_reordered).size == 0 &&
                  read_entry(file, lump_kinds[SOURCE_LUXELS].hdr_entry, is_reordered).size > 0;
    for (int lump = 0; lump < SOURCE_LUMP_COUNT; lump++) {
        uint32_t entry = lump_kinds[lump].entry, hdr_entry = lump_kinds[lump].hdr_entry;
        entry = is_hdr && hdr_entry && read_entry(file, hdr_entry, is_reordered).size > 0 ? hdr_entry : entry;
        if (!read_lump(file, (source_lump)lump, read_entry(file, entry, is_reordered))) {
            return false;
        }
    }
    return file->counts[SOURCE_MODELS] > 0 || fw_fail(file->error, "it has no world model");
}
