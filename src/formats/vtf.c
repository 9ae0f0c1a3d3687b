#include "formats/vtf.h"

#include "base/memory.h"
#include "formats/vtf_pixels.h"

enum {
    LAST_MINOR_VERSION = 5,
    CLAMPS_U = 0x4,
    CLAMPS_V = 0x8,
    IS_CUBE = 0x4000,
    HAS_NO_SEVENTH_FACE = 0xffff, // As the first frame
    RESOURCES_START = 80,
    RESOURCE_LIMIT = 32,
    THUMBNAIL_RESOURCE = 0x01,
    PIXELS_RESOURCE = 0x30,
};

static uint32_t side_at(uint32_t side, uint32_t level) {
    return side >> level ? side >> level : 1;
}

static uint32_t full_level_count(uint32_t side) {
    return 32 - (uint32_t)__builtin_clz(side);
}

static uint32_t larger(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

// Of one frame and face.
static uint64_t level_size(const fw_vtf *vtf, uint32_t level) {
    return fw_vtf_pixels_size(vtf->format, side_at(vtf->width, level), side_at(vtf->height, level)) *
           side_at(vtf->depth, level);
}

// The smallest level is stored first, so this is also where the level before `first` starts.
static uint64_t size_of_levels_from(const fw_vtf *vtf, uint32_t first) {
    uint64_t size = 0;
    for (uint32_t level = first; level < vtf->levels; level++) {
        size += level_size(vtf, level);
    }
    return size > FW_IMAGE_FILE_LIMIT ? size : size * vtf->frames * vtf->faces;
}

// Gives the header's size.
static uint32_t read_header(fw_reader *reader, fw_vtf *vtf) {
    uint32_t header_size = fw_read_u32(reader);
    vtf->width = fw_read_u16(reader);
    vtf->height = fw_read_u16(reader);
    uint32_t flags = fw_read_u32(reader);
    vtf->frames = larger(fw_read_u16(reader), 1);
    bool has_seventh_face = fw_read_u16(reader) != HAS_NO_SEVENTH_FACE && vtf->minor_version < 5;
    vtf->faces = flags & IS_CUBE ? 6u + has_seventh_face : 1;
    vtf->clamps[0] = flags & CLAMPS_U;
    vtf->clamps[1] = flags & CLAMPS_V;
    fw_read_span(reader, 4);
    vtf->reflectivity = fw_read_vec3(reader);
    fw_read_span(reader, 8);
    vtf->format = fw_read_u32(reader);
    vtf->levels = larger(fw_read_u8(reader), 1);
    vtf->thumbnail_format = fw_read_u32(reader);
    vtf->thumbnail_width = fw_read_u8(reader);
    vtf->thumbnail_height = fw_read_u8(reader);
    vtf->depth = vtf->minor_version >= 2 ? larger(fw_read_u16(reader), 1) : 1;
    return header_size;
}

static bool check_shape(const fw_vtf *vtf, fw_error *error) {
    if (fw_vtf_pixels_size(vtf->format, 1, 1) == 0) {
        return fw_fail(error, "image format %d cannot be read", (int)vtf->format);
    }
    if (vtf->width == 0 || vtf->height == 0 || larger(vtf->width, vtf->height) > FW_IMAGE_SIDE_LIMIT) {
        return fw_fail(error, "%u x %u pixels is not within the limit of 1 to %d a side", vtf->width, vtf->height,
                       FW_IMAGE_SIDE_LIMIT);
    }
    return vtf->levels <= full_level_count(larger(larger(vtf->width, vtf->height), vtf->depth)) ||
           fw_fail(error, "%u mipmap levels are too many for %u x %u pixels", vtf->levels, vtf->width, vtf->height);
}

// An offset stays zero if there is no such resource.
static bool find_resources(fw_reader *reader, uint64_t *thumbnail, uint64_t *pixels, fw_error *error) {
    fw_read_span(reader, 3);
    uint32_t count = fw_read_u32(reader);
    if (count > RESOURCE_LIMIT) {
        return fw_fail(error, "%u resources is over the limit of %d", count, RESOURCE_LIMIT);
    }
    fw_reader resources = fw_reader_slice(reader, RESOURCES_START, (size_t)8 * count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t tag = fw_read_u32(&resources), offset = fw_read_u32(&resources);
        *thumbnail = tag == THUMBNAIL_RESOURCE ? offset : *thumbnail;
        *pixels = tag == PIXELS_RESOURCE ? offset : *pixels;
    }
    return *pixels != 0 || fw_fail(error, "none of its resources is the image");
}

static const uint8_t *span_at(const fw_reader *reader, uint64_t offset, uint64_t size) {
    fw_reader slice = fw_reader_slice(reader, offset, size);
    return slice.overrun || size == 0 ? NULL : slice.data;
}

static bool read_file(fw_reader *reader, fw_vtf *vtf, fw_error *error) {
    const uint8_t *signature = fw_read_span(reader, 4);
    if (!signature || memcmp(signature, "VTF", 4) != 0) {
        return fw_fail(error, "not a VTF texture");
    }
    uint32_t major_version = fw_read_u32(reader);
    vtf->minor_version = fw_read_u32(reader);
    uint64_t header_size = read_header(reader, vtf);
    if (reader->overrun) {
        return fw_fail(error, "the file ends within its header");
    }
    if (major_version != 7 || vtf->minor_version > LAST_MINOR_VERSION) {
        return fw_fail(error, "VTF version %u.%u cannot be read, only 7.0 to 7.5", major_version, vtf->minor_version);
    }
    uint64_t thumbnail_size = fw_vtf_pixels_size(vtf->thumbnail_format, vtf->thumbnail_width, vtf->thumbnail_height);
    bool has_resources = vtf->minor_version >= 3;
    uint64_t thumbnail = has_resources ? 0 : header_size, pixels = has_resources ? 0 : header_size + thumbnail_size;
    if (!check_shape(vtf, error) || (has_resources && !find_resources(reader, &thumbnail, &pixels, error))) {
        return false;
    }
    vtf->thumbnail = thumbnail ? span_at(reader, thumbnail, thumbnail_size) : NULL;
    if (vtf->faces == 7 && !span_at(reader, pixels, size_of_levels_from(vtf, 0))) {
        vtf->faces = 6; // Some tools leave it out without saying so
    }
    vtf->pixels = span_at(reader, pixels, size_of_levels_from(vtf, 0));
    return vtf->pixels || fw_fail(error, "the file ends before its last pixel");
}

bool fw_read_vtf(const char *path, const uint8_t *data, size_t size, fw_vtf *vtf, fw_error *error) {
    if (size > FW_IMAGE_FILE_LIMIT) {
        return fw_fail(error, "%s: the file is over the limit of %d bytes", path, FW_IMAGE_FILE_LIMIT);
    }
    fw_reader reader = fw_reader_of(data, size);
    *vtf = (fw_vtf){0};
    return read_file(&reader, vtf, error) || fw_fail(error, "%s: %s", path, error->message);
}

static void decode_level(const fw_vtf *vtf, uint32_t frame, uint32_t face, uint32_t level, fw_image into) {
    uint64_t offset = size_of_levels_from(vtf, level + 1) + (frame * vtf->faces + face) * level_size(vtf, level);
    fw_decode_vtf_pixels(vtf->format, vtf->pixels + offset, into);
}

fw_image fw_vtf_level(const fw_vtf *vtf, uint32_t frame, uint32_t face, uint32_t level) {
    fw_image image = fw_image_create(side_at(vtf->width, level), side_at(vtf->height, level));
    decode_level(vtf, frame, face, level, image);
    return image;
}

fw_image fw_vtf_image(const fw_vtf *vtf, uint32_t frame, uint32_t face) {
    bool has_all = vtf->levels == full_level_count(larger(vtf->width, vtf->height));
    fw_image image = {vtf->width, vtf->height, has_all ? vtf->levels : 1, NULL};
    size_t size = 0;
    for (uint32_t level = 0; level < image.levels; level++) {
        size += (size_t)4 * side_at(vtf->width, level) * side_at(vtf->height, level);
    }
    image.pixels = fw_realloc(FW_MEM_IMAGES, NULL, size);
    for (uint32_t level = 0; level < image.levels; level++) {
        decode_level(vtf, frame, face, level, fw_image_level(&image, level));
    }
    return image;
}

fw_image fw_vtf_thumbnail(const fw_vtf *vtf) {
    fw_image image = fw_image_create(vtf->thumbnail_width, vtf->thumbnail_height);
    fw_decode_vtf_pixels(vtf->thumbnail_format, vtf->thumbnail, image);
    return image;
}
