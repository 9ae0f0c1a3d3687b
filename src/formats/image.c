#include "formats/image.h"

#include <stb_image.h>
#include <stb_image_write.h>

#include "base/memory.h"
#include "base/text.h"

enum {
    JPEG_SCAN_LIMIT = 500,
    DEFLATE_RATIO = 1032, // The most that it expands
    HARMLESS_PNG_DATA_SIZE = 32 << 10,
};

static size_t level_size(uint32_t width, uint32_t height) {
    return (size_t)width * height * 4;
}

static uint32_t halved(uint32_t side) {
    return side > 1 ? side / 2 : 1;
}

fw_image fw_image_create(uint32_t width, uint32_t height) {
    return (fw_image){width, height, 1, fw_alloc(FW_MEM_IMAGES, level_size(width, height))};
}

static bool starts_with(const uint8_t *data, size_t size, const char *magic) {
    return size >= strlen(magic) && memcmp(data, magic, strlen(magic)) == 0;
}

// TGA has no signature. Telling it here keeps files away from stb_image's other decoders.
static bool looks_like_tga(const uint8_t *data, size_t size) {
    return size >= 18 && data[1] <= 1 && (data[2] & ~11) == 0 && (data[2] & 3) != 0;
}

// stb_image makes up the missing part of a TGA file without a word.
static bool tga_is_whole(const uint8_t *data, size_t size, size_t pixel_count) {
    fw_reader reader = fw_reader_of(data, size);
    size_t palette_size = data[1] ? (size_t)(data[5] | data[6] << 8) * ((data[7] + 7u) / 8) : 0;
    size_t pixel_size = (data[16] + 7u) / 8;
    fw_read_span(&reader, 18u + data[0] + palette_size);
    if (!(data[2] & 8)) {
        return fw_read_span(&reader, pixel_count * pixel_size) && !reader.overrun;
    }
    for (size_t done = 0; done < pixel_count && !reader.overrun;) {
        uint8_t packet = fw_read_u8(&reader);
        size_t run = (packet & 127u) + 1;
        fw_read_span(&reader, packet & 128 ? pixel_size : run * pixel_size);
        done += run;
    }
    return !reader.overrun;
}

// stb_image takes the memory that a header or a chunk asks for before it reads any of it. A pixel is at least a bit.
static bool png_may_be_whole(const uint8_t *data, size_t size, size_t pixel_count) {
    fw_reader reader = fw_reader_of(data, size);
    fw_read_span(&reader, 8);
    while (!reader.overrun) {
        size_t length = __builtin_bswap32(fw_read_u32(&reader));
        const uint8_t *kind = fw_read_span(&reader, 4);
        if (kind && starts_with(kind, 4, "IEND")) {
            break;
        }
        if (length > fw_reader_left(&reader)) {
            return false;
        }
        fw_read_span(&reader, length + 4);
    }
    return pixel_count / 8 / DEFLATE_RATIO <= size;
}

// stb_image makes up what a JPEG file lacks too. A block of 8 x 8 pixels is at least a bit.
static bool jpeg_may_be_whole(size_t size, size_t pixel_count) {
    return pixel_count / 64 / 8 <= size;
}

// stb_image inflates all of a PNG's data, however little of it the pixels need.
static bool png_inflates_within_its_size(const uint8_t *data, size_t size, size_t width, size_t height) {
    fw_reader reader = fw_reader_of(data, size);
    fw_string packed = {0};
    fw_read_span(&reader, 8);
    while (!reader.overrun) {
        size_t length = __builtin_bswap32(fw_read_u32(&reader));
        const uint8_t *chunk = fw_read_span(&reader, length + 8);
        if (chunk && starts_with(chunk, 4, "IDAT")) {
            fw_string_append(&packed, (const char *)chunk + 4, length);
        }
    }
    bool fits = packed.count <= HARMLESS_PNG_DATA_SIZE;
    if (!fits) {
        size_t room = 8 * (width + 8) * (height + 8); // Sixteen-bit RGBA, interlaced
        char *inflated = fw_realloc(FW_MEM_IMAGES, NULL, room);
        fits = stbi_zlib_decode_buffer(inflated, (int)room, packed.items, (int)packed.count) >= 0;
        fw_free(inflated);
    }
    fw_array_free(&packed);
    return fits;
}

// A scan takes a few bytes, and a pass over the whole image to decode.
static size_t count_jpeg_scans(const uint8_t *data, size_t size) {
    size_t count = 0;
    for (const uint8_t *at = data; (at = memchr(at, 0xff, size - 1 - (size_t)(at - data))); at++) {
        count += at[1] == 0xda;
    }
    return count;
}

bool fw_decode_image(const char *path, const uint8_t *data, size_t size, fw_image *image, fw_error *error) {
    bool is_tga = looks_like_tga(data, size);
    bool is_jpeg = starts_with(data, size, "\xff\xd8");
    bool is_png = starts_with(data, size, "\x89PNG");
    if (!is_tga && !is_jpeg && !is_png) {
        return fw_fail(error, "%s: not a TGA, JPEG or PNG image", path);
    }
    if (size > FW_IMAGE_FILE_LIMIT) {
        return fw_fail(error, "%s: the file is over the limit of %d bytes", path, FW_IMAGE_FILE_LIMIT);
    }
    int width = 0, height = 0, channels = 0;
    if (!stbi_info_from_memory(data, (int)size, &width, &height, &channels) || width < 1 || height < 1) {
        return fw_fail(error, "%s: the image's header is damaged, or its size is out of range", path);
    }
    if (width > FW_IMAGE_SIDE_LIMIT || height > FW_IMAGE_SIDE_LIMIT) {
        return fw_fail(error, "%s: %d x %d pixels is over the limit of %d a side", path, width, height,
                       FW_IMAGE_SIDE_LIMIT);
    }
    size_t pixel_count = (size_t)width * (size_t)height;
    if (is_tga && !tga_is_whole(data, size, pixel_count)) {
        return fw_fail(error, "%s: the file ends before its last pixel", path);
    }
    if (is_png && !png_inflates_within_its_size(data, size, (size_t)width, (size_t)height)) {
        return fw_fail(error, "%s: the image's data is damaged, or more than its pixels need", path);
    }
    if (is_jpeg && count_jpeg_scans(data, size) > JPEG_SCAN_LIMIT) {
        return fw_fail(error, "%s: the image has more than the limit of %d scans", path, JPEG_SCAN_LIMIT);
    }
    if ((is_png && !png_may_be_whole(data, size, pixel_count)) || (is_jpeg && !jpeg_may_be_whole(size, pixel_count))) {
        return fw_fail(error, "%s: the image is damaged (cut short)", path);
    }
    uint8_t *pixels = stbi_load_from_memory(data, (int)size, &width, &height, &channels, 4);
    if (!pixels) {
        const char *cause = stbi_failure_reason();
        return fw_fail(error, "%s: the image is damaged (%s)", path, cause && *cause ? cause : "cut short");
    }
    size_t pixels_size = level_size((uint32_t)width, (uint32_t)height);
    *image = (fw_image){(uint32_t)width, (uint32_t)height, 1, fw_realloc(FW_MEM_IMAGES, NULL, pixels_size)};
    memcpy(image->pixels, pixels, pixels_size);
    stbi_image_free(pixels);
    return true;
}

fw_image fw_image_level(const fw_image *image, uint32_t level) {
    fw_image view = {image->width, image->height, 1, image->pixels};
    for (uint32_t i = 0; i < level; i++) {
        view =
            (fw_image){halved(view.width), halved(view.height), 1, view.pixels + level_size(view.width, view.height)};
    }
    return view;
}

// A pixel's four channels, 16 bits apart, so that one addition sums them all.
static uint64_t spread_channels(const uint8_t *pixel) {
    uint32_t packed;
    memcpy(&packed, pixel, sizeof packed);
    return (packed | (uint64_t)packed << 24) & UINT64_C(0x00ff00ff00ff00ff);
}

static void shrink(fw_image from, fw_image to) {
    size_t right = from.width > 1 ? 4 : 0;
    size_t down = from.height > 1 ? (size_t)from.width * 4 : 0;
    uint8_t *out = to.pixels;
    for (uint32_t y = 0; y < to.height; y++) {
        const uint8_t *in = from.pixels + 2 * down * y;
        for (uint32_t x = 0; x < to.width; x++, in += 2 * right, out += 4) {
            uint64_t sum = spread_channels(in) + spread_channels(in + right) + spread_channels(in + down) +
                           spread_channels(in + down + right) + UINT64_C(0x0002000200020002);
            uint64_t mean = sum >> 2 & UINT64_C(0x00ff00ff00ff00ff);
            uint32_t packed = (uint32_t)(mean | mean >> 24);
            memcpy(out, &packed, sizeof packed);
        }
    }
}

void fw_image_add_mipmaps(fw_image *image, uint32_t level_limit) {
    if (image->levels > 1) {
        return;
    }
    uint32_t width = image->width, height = image->height;
    size_t size = level_size(width, height);
    for (; (width > 1 || height > 1) && image->levels < level_limit; image->levels++) {
        width = halved(width);
        height = halved(height);
        size += level_size(width, height);
    }
    image->pixels = fw_realloc(FW_MEM_IMAGES, image->pixels, size);
    for (uint32_t level = 1; level < image->levels; level++) {
        shrink(fw_image_level(image, level - 1), fw_image_level(image, level));
    }
}

static void append_bytes(void *file, void *data, int size) {
    fw_string_append(file, data, (size_t)size);
}

fw_bytes fw_encode_png(const uint8_t *rgb, uint32_t width, uint32_t height) {
    fw_string file = {0};
    stbi_write_png_to_func(append_bytes, &file, (int)width, (int)height, 3, rgb, (int)width * 3);
    return (fw_bytes){(uint8_t *)file.items, file.count};
}
