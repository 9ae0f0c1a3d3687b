#include "formats/source_sample.h"

#include <libdeflate.h>
#include <lzma.h>

#include "support/support.h"

typedef FW_ARRAY(uint8_t) buffer;

enum {
    HEADER_SIZE = 1036,
    FLOOR_TEXTURE = 0,
    SKY_TEXTURE,
    TOOL_TEXTURE,
    STAIN_TEXTURE,
};

static void put(buffer *to, const void *data, size_t size) {
    for (size_t i = 0; i < size; i++) {
        fw_array_push(to, FW_MEM_GENERAL, data ? ((const uint8_t *)data)[i] : 0);
    }
}

#define PUT(to, type, ...) put(to, (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__}))
#define PUT8(to, ...) PUT(to, uint8_t, __VA_ARGS__)
#define PUT16(to, ...) PUT(to, int16_t, __VA_ARGS__)
#define PUT32(to, ...) PUT(to, int32_t, __VA_ARGS__)
#define PUTF(to, ...) PUT(to, float, __VA_ARGS__)

// The properties, then the stream.
static buffer compress(const void *data, size_t size) {
    lzma_options_lzma options;
    lzma_lzma_preset(&options, 0);
    options.dict_size = 1 << 12;
    const lzma_filter filters[] = {{LZMA_FILTER_LZMA1, &options}, {LZMA_VLI_UNKNOWN, NULL}};
    buffer packed = {0};
    put(&packed, NULL, 2 * size + 64);
    size_t end = 5;
    require(lzma_properties_encode(filters, packed.items) == LZMA_OK &&
                lzma_raw_buffer_encode(filters, NULL, data, size, packed.items, &end, packed.count) == LZMA_OK,
            "cannot compress");
    packed.count = (uint32_t)end;
    return packed;
}

static void pack(buffer *lump) {
    buffer packed = compress(lump->items, lump->count);
    int32_t size = (int32_t)lump->count;
    lump->count = 0;
    put(lump, "LZMA", 4);
    PUT32(lump, size, (int32_t)packed.count - 5);
    put(lump, packed.items, packed.count);
    fw_array_free(&packed);
}

static void put_pakfile(buffer *zip) {
    static const char *const names[] = {"materials/plain.txt", "materials/packed.txt", "cfg/sneak.cfg"};
    const int32_t size = sizeof SAMPLE_TEXT - 1;
    buffer directory = {0};
    for (size_t i = 0; i < FW_COUNT(names); i++) {
        buffer body = {0}, common = {0}, packed = compress(SAMPLE_TEXT, size);
        if (i == 1) {
            PUT16(&body, 0x1409, 5);
        }
        put(&body, i == 1 ? packed.items : (const uint8_t *)SAMPLE_TEXT, i == 1 ? packed.count : (size_t)size);
        PUT16(&common, 10, 0, i == 1 ? 14 : 0, 0, 33);
        PUT32(&common, (int32_t)libdeflate_crc32(0, SAMPLE_TEXT, size), (int32_t)body.count, size);
        PUT16(&common, (int16_t)strlen(names[i]), 0);
        put(&directory, "PK\1\2\24", 6);
        put(&directory, common.items, common.count);
        put(&directory, NULL, 10);
        PUT32(&directory, (int32_t)zip->count);
        put(&directory, names[i], strlen(names[i]));
        put(zip, "PK\3\4", 4);
        put(zip, common.items, common.count);
        put(zip, names[i], strlen(names[i]));
        put(zip, body.items, body.count);
        fw_array_free(&body);
        fw_array_free(&common);
        fw_array_free(&packed);
    }
    int32_t start = (int32_t)zip->count;
    put(zip, directory.items, directory.count);
    put(zip, "PK\5\6", 4);
    PUT16(zip, 0, 0, FW_COUNT(names), FW_COUNT(names));
    PUT32(zip, (int32_t)directory.count, start);
    PUT16(zip, 0);
    fw_array_free(&directory);
}

static int16_t put_plane(buffer *lumps, fw_vec3 normal, float distance) {
    PUTF(&lumps[1], normal.x, normal.y, normal.z, distance, 0);
    return (int16_t)(lumps[1].count / 20 - 1);
}

// With a mapping of the same number: a texel to a unit, and a luxel to 256.
static void put_texture(buffer *lumps, const char *name, int32_t flags) {
    int32_t number = (int32_t)lumps[44].count / 4;
    PUT32(&lumps[44], (int32_t)lumps[43].count);
    put(&lumps[43], name, strlen(name) + 1);
    PUTF(&lumps[2], 0.5f, 0.25f, 0.125f);
    PUT32(&lumps[2], number, 256, 128, 256, 128);
    PUTF(&lumps[6], 1, 0, 0, 0, 0, 1, 0, 0, 1.0f / 256, 0, 0, 0, 0, 1.0f / 256, 0, 0);
    PUT32(&lumps[6], flags, number);
}

static void put_brush(buffer *lumps, fw_bounds box, int32_t contents, int16_t mapping) {
    PUT16(&lumps[17], (int16_t)(lumps[18].count / 12));
    PUT32(&lumps[18], (int32_t)lumps[19].count / 8, 6, contents);
    for (int side = 6; side-- > 0;) {
        float sign = side % 2 ? 1 : -1;
        fw_vec3 normal = {side / 2 == 0 ? sign : 0, side / 2 == 1 ? sign : 0, side / 2 == 2 ? sign : 0};
        int16_t plane = put_plane(lumps, normal, fw_dot(normal, side % 2 ? box.max : box.min));
        PUT16(&lumps[19], plane, (int16_t)(side ? mapping : -1), 0, 0);
    }
}

// A square at height 0 whose light, of 3 x 3 luxels, is the lump's next.
static void put_face(buffer *lumps, float low, float high, bool is_displaced) {
    int16_t first = (int16_t)(lumps[3].count / 12), plane = put_plane(lumps, fw_v3(0, 0, 1), 0);
    PUTF(&lumps[3], low, low, 0, low, high, 0, high, high, 0, high, low, 0);
    for (int16_t i = 0; i < 4; i++) {
        int16_t from = (int16_t)(first + i), to = (int16_t)(first + (i + 1) % 4);
        PUT16(&lumps[12], (int16_t)(i % 2 ? to : from), (int16_t)(i % 2 ? from : to));
        PUT32(&lumps[13], i % 2 ? -from : from);
    }
    PUT16(&lumps[7], plane, 0, first, 0, 4, FLOOR_TEXTURE, is_displaced ? 0 : -1, -1);
    PUT8(&lumps[7], 0, 32, 33, 255);
    PUT32(&lumps[7], (int32_t)lumps[8].count, 0, -1, -1, 2, 2, -1, !is_displaced, 0);
    // Red, green and blue from three styles, each followed by three maps for bumps.
    for (int i = 0; i < 3 * 4 * 9; i++) {
        uint8_t bumped = i % 36 >= 9 ? 255 : 0;
        PUT8(&lumps[8], i / 36 == 0 ? 255 : bumped, i / 36 == 1 ? 255 : bumped, i / 36 == 2 ? 255 : bumped, 0);
    }
}

static void put_surfaces(buffer *lumps) {
    put_face(lumps, -256, 256, false);
    PUT16(&lumps[37], 0, 0, 6, 0, 0);
    PUT16(&lumps[39], 1, 2, 3, 1, 3, 0);
    put_face(lumps, 64, 192, true);
    PUTF(&lumps[26], 64, 64, 0);
    PUT32(&lumps[26], 0, 0, 2, INT32_MIN, 0, 1, 1);
    put(&lumps[26], NULL, 176 - lumps[26].count);
    for (int i = 0; i < 25; i++) {
        PUTF(&lumps[33], 0, 0, 1, i == 8 ? 40 : 8, i == 8 ? 255 : 0); // Row 1, column 3
    }
    PUT32(&lumps[45], 0, STAIN_TEXTURE | 1 << 16);
    put(&lumps[45], NULL, 256);
    PUTF(&lumps[45], 0, 1, 1, 0, -16, -8, 1, -16, 8, 0, 16, 8, 0, 16, -8, 0, -128, -128, 0, 0, 0, 1);
}

static void put_cube(buffer *to) {
    for (int i = 0; i < 6; i++) {
        PUT8(to, 64, 64, 64, (uint8_t)-8);
    }
}

static void put_leaf(buffer *lumps, int version, int16_t cluster, int16_t first_brush, int16_t brushes) {
    PUT32(&lumps[10], cluster < 0);
    PUT16(&lumps[10], cluster, (int16_t)(1 + cluster), cluster == 0 ? 0 : -256, -256, 0, cluster == 1 ? 0 : 256, 256,
          512);
    PUT16(&lumps[10], 0, cluster >= 0, first_brush, brushes, -1);
    if (version == 19) {
        put_cube(&lumps[10]);
    } else {
        PUT16(&lumps[52], cluster >= 0, (int16_t)(lumps[56].count / 28));
        put_cube(&lumps[56]);
        PUT8(&lumps[56], 128, 128, 128, 0);
    }
    PUT16(&lumps[10], 0);
}

static void put_node(buffer *lumps, fw_vec3 normal, float distance, int32_t front, int32_t back) {
    int16_t plane = put_plane(lumps, normal, distance);
    PUT32(&lumps[5], plane, front, back, 0, 0, 0, 0, 0);
}

static void put_solids(buffer *lumps, int version) {
    put_brush(lumps, (fw_bounds){{-256, -256, -16}, {256, 256, 0}}, 0x1, FLOOR_TEXTURE);
    put_brush(lumps, (fw_bounds){{-256, -256, 512}, {256, 256, 528}}, 0x1, SKY_TEXTURE);
    put_brush(lumps, (fw_bounds){{-256, 128, 0}, {-128, 256, 128}}, 0x10000020, FLOOR_TEXTURE);
    put_brush(lumps, (fw_bounds){{128, -256, 0}, {136, -128, 400}}, 0x30000008, TOOL_TEXTURE);
    put_brush(lumps, (fw_bounds){{-256, -256, 0}, {-240, -240, 64}}, 0x8010000, TOOL_TEXTURE);
    put_brush(lumps, (fw_bounds){{-8, -8, -8}, {8, 8, 8}}, 0x1, TOOL_TEXTURE);
    put_leaf(lumps, version, -1, 0, 1);
    put_leaf(lumps, version, -1, 1, 1);
    put_leaf(lumps, version, 0, 3, 1);
    put_leaf(lumps, version, 1, 2, 3);
    put_leaf(lumps, version, -1, 5, 1);
    PUT16(&lumps[16], 0);
    put_node(lumps, fw_v3(0, 0, 1), 0, 1, ~0);
    put_node(lumps, fw_v3(0, 0, 1), 512, ~1, 2);
    put_node(lumps, fw_v3(1, 0, 0), 0, ~2, ~3);
    put_node(lumps, fw_v3(1, 0, 0), 8, ~0, ~4);
    PUT32(&lumps[14], 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 3, 2, 0);
    PUT32(&lumps[4], 2, 20, 20, 21, 21);
    PUT8(&lumps[4], 3, 0, 1); // The second cluster sees nothing
    // The sun, straight overhead.
    PUTF(&lumps[15], 0, 0, 0, 0.75f, 0.75f, 0.75f, 0, 0, -1);
    put(&lumps[15], NULL, version == 21 ? 12 : 0);
    PUT32(&lumps[15], 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
}

// It is the file's first lump, since its parts are found from the start of the file.
static void put_game_lump(buffer *lump, const sample_desc *desc) {
    buffer props = {0};
    char name[128] = "models/crate.mdl";
    PUT32(&props, 1);
    put(&props, name, sizeof name);
    PUT32(&props, 2, 0, 2);
    for (int i = 0; i < 2; i++) {
        uint32_t start = props.count;
        PUTF(&props, -100, 50 * (float)i, 0, 0, 90, 0);
        PUT16(&props, 0, 0, 1, 6, 3, 0);
        put(&props, NULL, 28);
        PUT8(&props, 10, 20, 30, 255);
        PUTF(&props, 0, 0, 1.5f);
        props.count = start + (uint32_t)(desc->prop_size ? desc->prop_size : 72);
    }
    put(lump, "\1\0\0\0prps", 8);
    PUT16(lump, desc->is_packed, (int16_t)(desc->prop_version ? desc->prop_version : 10));
    PUT32(lump, HEADER_SIZE + 20, (int32_t)props.count);
    if (desc->is_packed) {
        pack(&props);
    }
    put(lump, props.items, props.count);
    fw_array_free(&props);
}

static void put_entities(buffer *lump, const char *more) {
    const char *text = "{\n\"classname\" \"worldspawn\"\n}\n"
                       "{\n\"classname\" \"info_player_start\"\n\"origin\" \"32 -192 1\"\n}\n"
                       "{\n\"classname\" \"trigger_multiple\"\n\"model\" \"*1\"\n\"origin\" \"0 0 300\"\n}\n"
                       "{\n\"classname\" \"light\"\n\"style\" \"33\"\n\"spawnflags\" \"1\"\n}\n";
    put(lump, text, strlen(text));
    put(lump, more, strlen(more) + 1);
}

static void join(sample *file, buffer *lumps, const sample_desc *desc, int version) {
    buffer whole = {0};
    put(&whole, "VBSP", 4);
    PUT32(&whole, version);
    put(&whole, NULL, HEADER_SIZE - 8);
    for (uint32_t step = 0; step < SAMPLE_LUMP_COUNT; step++) {
        uint32_t i = (35 + step) % SAMPLE_LUMP_COUNT;
        if (desc->is_packed && lumps[i].count > 0 && i != 35 && i != 40) {
            pack(&lumps[i]);
        }
        uint32_t lump_version = (i == 10 || i == 55 || i == 56) ? version > 19 : (i == 15 || i == 54) && version == 21;
        const uint32_t entry[] = {lump_version, whole.count, lumps[i].count, lump_version};
        memcpy(whole.items + 8 + 16 * (size_t)i, entry + !desc->is_reordered, 12);
        file->offsets[i] = whole.count;
        file->sizes[i] = lumps[i].count;
        put(&whole, lumps[i].items, lumps[i].count);
        fw_array_free(&lumps[i]);
    }
    memcpy(&file->bytes, &whole, sizeof whole);
}

sample write_sample(const sample_desc *desc) {
    buffer lumps[SAMPLE_LUMP_COUNT] = {0};
    int version = desc->version ? desc->version : 20;
    put_entities(&lumps[0], desc->more_entities ? desc->more_entities : "");
    put_texture(lumps, "Brick\\Floor", 0x800);
    put_texture(lumps, "TOOLS/TOOLSSKYBOX", 0x404);
    put_texture(lumps, "TOOLS/TOOLSTRIGGER", 0x440);
    put_texture(lumps, "overlays/stain", 0);
    put_solids(lumps, version);
    put_surfaces(lumps);
    put_game_lump(&lumps[35], desc);
    put_pakfile(&lumps[40]);
    static const int hdr_twins[][2] = {{8, 53}, {15, 54}, {52, 51}, {56, 55}, {7, 58}};
    for (size_t i = 0; desc->is_hdr_only && i < FW_COUNT(hdr_twins); i++) {
        lumps[hdr_twins[i][1]] = lumps[hdr_twins[i][0]];
        lumps[hdr_twins[i][0]] = (buffer){0};
    }
    sample file = {0};
    join(&file, lumps, desc, version);
    return file;
}
