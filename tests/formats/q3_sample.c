#include "formats/q3_sample.h"

#include "base/text.h"

void put_at(bsp *file, uint32_t offset, uint32_t value) {
    for (uint32_t i = 0; i < 4; i++) {
        file->bytes[offset + i] = (uint8_t)(value >> 8 * i);
    }
}

static void grow(bsp *file, size_t size) {
    file->size += (uint32_t)size;
    put_at(file, 12 + 8 * file->lump, file->size - file->offsets[file->lump]);
}

static void put_words(bsp *file, const void *words, size_t size) {
    for (size_t i = 0; i < size; i += 4) {
        uint32_t word;
        memcpy(&word, (const char *)words + i, 4);
        put_at(file, file->size, word);
        grow(file, 4);
    }
}

#define INTS(...) put_words(file, (int32_t[]){__VA_ARGS__}, sizeof((int32_t[]){__VA_ARGS__}))
#define FLOATS(...) put_words(file, (float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__}))

static void put_text(bsp *file, const char *text, size_t size) {
    fw_copy_text((char *)file->bytes + file->size, size, text);
    grow(file, size);
}

static void begin(bsp *file, q3_lump lump) {
    file->lump = lump;
    file->offsets[lump] = file->size;
    put_at(file, 8 + 8 * lump, file->size);
}

static void put_vertex(bsp *file, float x, float y, float z) {
    FLOATS(x, y, z, x / 64, y / 64, NAN, 0.5f, 0, 0, 1);
    INTS(0x7f302010);
}

// A floor triangle, a flare and an arch.
static void put_surfaces(bsp *file) {
    begin(file, Q3_VERTICES);
    put_vertex(file, 0, 0, 0), put_vertex(file, 0, 64, 0), put_vertex(file, 64, 0, 0);
    for (int y = 0; y < 3; y++) {
        for (int x = 0; x < 3; x++) {
            put_vertex(file, 32 * (float)x, 32 * (float)y, x == 1 ? 64 : 0);
        }
    }
    begin(file, Q3_INDICES);
    INTS(0, 1, 2);
    begin(file, Q3_SURFACES);
    INTS(0, 0, 1, 0, 3, 0, 3, 0), grow(file, 72);
    INTS(0, -1, 4, 0, 0, 0, 0, -1), grow(file, 72);
    INTS(0, 7, 2, 3, 9, 0, 0, -3), grow(file, 64), INTS(3, 3);
}

// One box serves as a floor, a fog volume and a door.
static void put_brushes(bsp *file) {
    begin(file, Q3_MATERIALS);
    put_text(file, "textures/test/floor", 64), INTS(0x1002, 1);
    put_text(file, "textures/test/fog", 64), INTS(0, 0x40);
    put_text(file, "textures/test/hint", 64), INTS(0x80, 0x10000000);
    begin(file, Q3_PLANES);
    FLOATS(-1, 0, 0, 0, 1, 0, 0, 64, 0, -1, 0, 0, 0, 1, 0, 64, 0, 0, -1, 16, 0, 0, 1, 0);
    begin(file, Q3_BRUSH_SIDES);
    INTS(5, 0, 0, 0, 1, 0, 2, 0, 3, 0, 4, -1);
    begin(file, Q3_BRUSHES);
    INTS(0, 6, 0, 0, 6, 1, 0, 6, 2);
    begin(file, Q3_FOGS);
    put_text(file, "textures/test/fog", 64), INTS(1, 0);
    begin(file, Q3_MODELS);
    FLOATS(0, 0, -16, 64, 32, 32), INTS(0, 3, 0, 2);
    FLOATS(0, 0, -16, 64, 64, 0), INTS(3, 0, 2, 1);
}

bsp *make_bsp(void) {
    bsp *file = FW_NEW(FW_MEM_GENERAL, bsp);
    memcpy(file->bytes, "IBSP\x2e", 5);
    file->size = 8 + 8 * Q3_LUMP_COUNT;
    put_brushes(file);
    put_surfaces(file);
    begin(file, Q3_NODES);
    INTS(5, ~0, ~1), grow(file, 24);
    begin(file, Q3_LEAVES);
    INTS(1, 0, 0, 0, 0, 64, 64, 64, 0, 3, 0, 0);
    INTS(-1, 0, 0, 0, -16, 64, 64, 0, 0, 0, 0, 0);
    begin(file, Q3_LEAF_SURFACES);
    INTS(2, 1, 0);
    begin(file, Q3_VISIBILITY);
    INTS(2, 4, 3, 2);
    begin(file, Q3_LIGHT_GRID);
    INTS(51, 64 << 16, 102, 64 << 16);
    begin(file, Q3_ENTITIES);
    put_text(
        file,
        "{\n\"classname\" \"worldspawn\"\n}\n{\"classname\" \"team_CTF_redspawn\" \"origin\" \"8 16 24\" \"angle\" "
        "\"90\"}\n{\"classname\" \"func_door\" \"model\" \"*1\"}",
        144);
    begin(file, Q3_LIGHTMAPS);
    grow(file, Q3_LIGHTMAP_SIZE);
    return file;
}
