// Pictures in memory, from TGA, JPEG and PNG files and to PNG.
#pragma once

#include "base/bytes.h"
#include "base/error.h"

// Pixels hold linear light to the power of one over this.
#define FW_IMAGE_GAMMA 2.2f

enum {
    FW_IMAGE_SIDE_LIMIT = 8192,
    FW_IMAGE_FILE_LIMIT = 272 << 20, // Holds the largest image uncompressed
};

// RGBA rows from the top. Each mipmap level follows the one before it. Free `pixels` with fw_free().
typedef struct fw_image {
    uint32_t width, height, levels;
    uint8_t *pixels;
} fw_image;

// One level of transparent black.
fw_image fw_image_create(uint32_t width, uint32_t height);
// The format is told by the bytes; `path` is for messages. A size past the limit is refused before decoding.
bool fw_decode_image(const char *path, const uint8_t *data, size_t size, fw_image *image, fw_error *error);
// Halves an image of one level until it is one pixel or has `level_limit` levels. One with more is left alone.
void fw_image_add_mipmaps(fw_image *image, uint32_t level_limit);
// A view of one level, which owns nothing.
fw_image fw_image_level(const fw_image *image, uint32_t level);
// From RGB rows, the top one first.
fw_bytes fw_encode_png(const uint8_t *rgb, uint32_t width, uint32_t height);
