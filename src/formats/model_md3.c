// Checks that every part of an MD3 file lies within it.
#include "formats/model_reading.h"

enum {
    VERSION = 15,
    NAME_SIZE = 64,
    HEADER_SIZE = 108, // Of the file, and of a surface
    SHADER_SIZE = 68,
    TRIANGLE_SIZE = 12,
    VERTEX_SIZE = 8, // Of a place and normal, and of texture coordinates
    SURFACE_LIMIT = 256,
};

typedef struct totals {
    uint64_t vertices, triangles;
} totals;

// Assimp reads in place, so parts must be aligned too.
static bool holds(const fw_reader *reader, uint32_t offset, uint64_t count, size_t size) {
    return offset % 4 == 0 && count <= reader->size && !fw_reader_slice(reader, offset, count * size).overrun;
}

// Gives the surface's size, or 0 if it is damaged.
static uint32_t check_surface(uint8_t *start, size_t room, totals *sum) {
    fw_reader reader = fw_reader_of(start, room);
    fw_read_span(&reader, 4 + NAME_SIZE + 8);
    uint32_t shaders = fw_read_u32(&reader), vertices = fw_read_u32(&reader), triangles = fw_read_u32(&reader);
    uint32_t triangles_at = fw_read_u32(&reader), shaders_at = fw_read_u32(&reader), uvs_at = fw_read_u32(&reader);
    uint32_t places_at = fw_read_u32(&reader), size = fw_read_u32(&reader);
    if (reader.overrun || size < HEADER_SIZE || !holds(&reader, size, 0, 0)) {
        return 0;
    }
    reader = fw_reader_of(start, size);
    if (!holds(&reader, triangles_at, triangles, TRIANGLE_SIZE) || !holds(&reader, shaders_at, shaders, SHADER_SIZE) ||
        !holds(&reader, uvs_at, vertices, VERTEX_SIZE) || !holds(&reader, places_at, vertices, VERTEX_SIZE) ||
        (shaders > 0 && !memchr(start + shaders_at, 0, NAME_SIZE)) || !memchr(start + 4, 0, NAME_SIZE)) {
        return 0;
    }
    reader.position = triangles_at;
    for (uint64_t i = 0; i < 3 * (uint64_t)triangles; i++) {
        if (fw_read_u32(&reader) >= vertices) {
            return 0;
        }
    }
    sum->triangles += triangles;
    sum->vertices += 3 * (uint64_t)triangles;
    return size;
}

bool fw_prepare_md3(fw_bytes *file, fw_error *error) {
    fw_reader reader = fw_reader_of(file->data, file->size);
    const uint8_t *magic = fw_read_span(&reader, 4);
    if (!magic || memcmp(magic, "IDP3", 4) != 0 || fw_read_u32(&reader) != VERSION) {
        return fw_fail(error, "it is not an MD3 model of version %d", VERSION);
    }
    fw_read_span(&reader, NAME_SIZE + 4);
    uint32_t frames = fw_read_u32(&reader);
    uint8_t *tag_count = file->data + reader.position;
    fw_read_u32(&reader);
    uint32_t surfaces = fw_read_u32(&reader);
    fw_read_span(&reader, 12);
    uint32_t at = fw_read_u32(&reader);
    fw_read_u32(&reader);
    if (reader.overrun || frames == 0 || surfaces > SURFACE_LIMIT || at < HEADER_SIZE || !holds(&reader, at, 0, 0)) {
        return fw_fail(error, "its header is damaged, or it has over %d surfaces", SURFACE_LIMIT);
    }
    totals sum = {0};
    for (uint32_t i = 0; i < surfaces; i++) {
        uint32_t size = check_surface(file->data + at, file->size - at, &sum);
        if (size == 0) {
            return fw_fail(error, "surface %u, at byte %u, is damaged or cut short", i, at);
        }
        at += size;
    }
    if (sum.triangles == 0 || sum.vertices > FW_MODEL_VERTEX_LIMIT) {
        return fw_fail(error, "it has no triangles, or over %d", FW_MODEL_VERTEX_LIMIT / 3);
    }
    memset(tag_count, 0, 4);
    // Assimp drops the folder from a shader's name if the model's own name has the same.
    memcpy(file->data + 8, "?/?", 4);
    return true;
}
