#include "formats/vtf_pixels.h"

#include "base/memory.h"

typedef enum storage {
    UNREAD,
    PACKED,
    BLUE_IS_CLEAR, // Packed
    DXT1,
    DXT3,
    DXT5,
    HALF_FLOATS, // These three hold linear light
    FIXED_POINT,
    FLOATS,
} storage;

// Where red, green, blue and alpha are in a packed pixel. With no bits a colour is 0, and alpha is full.
static const struct pixel_format {
    storage storage;
    uint8_t size; // Of a pixel, or of a block of 4 x 4
    uint8_t shifts[4], bits[4];
} formats[] = {
    [0] = {PACKED, 4, {0, 8, 16, 24}, {8, 8, 8, 8}},  // RGBA8888
    [1] = {PACKED, 4, {24, 16, 8, 0}, {8, 8, 8, 8}},  // ABGR8888
    [2] = {PACKED, 3, {0, 8, 16}, {8, 8, 8}},         // RGB888
    [3] = {PACKED, 3, {16, 8, 0}, {8, 8, 8}},         // BGR888
    [4] = {PACKED, 2, {0, 5, 11}, {5, 6, 5}},         // RGB565
    [5] = {PACKED, 1, {0, 0, 0}, {8, 8, 8}},          // I8
    [6] = {PACKED, 2, {0, 0, 0, 8}, {8, 8, 8, 8}},    // IA88
    [8] = {PACKED, 1, {0}, {0, 0, 0, 8}},             // A8
    [9] = {BLUE_IS_CLEAR, 3, {0, 8, 16}, {8, 8, 8}},  // RGB888_BLUESCREEN
    [10] = {BLUE_IS_CLEAR, 3, {16, 8, 0}, {8, 8, 8}}, // BGR888_BLUESCREEN
    [11] = {PACKED, 4, {24, 0, 8, 16}, {8, 8, 8, 8}}, // ARGB8888, which files hold as G, B, A, R
    [12] = {PACKED, 4, {16, 8, 0, 24}, {8, 8, 8, 8}}, // BGRA8888
    [13] = {DXT1, .size = 8},
    [14] = {DXT3, .size = 16},
    [15] = {DXT5, .size = 16},
    [16] = {PACKED, 4, {16, 8, 0}, {8, 8, 8}},        // BGRX8888
    [17] = {PACKED, 2, {11, 5, 0}, {5, 6, 5}},        // BGR565
    [18] = {PACKED, 2, {10, 5, 0}, {5, 5, 5}},        // BGRX5551
    [19] = {PACKED, 2, {8, 4, 0, 12}, {4, 4, 4, 4}},  // BGRA4444
    [20] = {DXT1, .size = 8},                         // DXT1_ONEBITALPHA
    [21] = {PACKED, 2, {10, 5, 0, 15}, {5, 5, 5, 1}}, // BGRA5551
    [22] = {PACKED, 2, {0, 8}, {8, 8}},               // UV88
    [23] = {PACKED, 4, {0, 8, 16, 24}, {8, 8, 8, 8}}, // UVWQ8888
    [24] = {HALF_FLOATS, .size = 8},                  // RGBA16161616F
    [25] = {FIXED_POINT, .size = 8},                  // RGBA16161616
    [26] = {PACKED, 4, {0, 8, 16, 24}, {8, 8, 8, 8}}, // UVLX8888
    [27] = {FLOATS, .size = 4},                       // R32F
    [28] = {FLOATS, .size = 12},                      // RGB323232F
    [29] = {FLOATS, .size = 16},                      // RGBA32323232F
};

static bool is_in_blocks(const struct pixel_format *format) {
    return format->storage == DXT1 || format->storage == DXT3 || format->storage == DXT5;
}

uint64_t fw_vtf_pixels_size(uint32_t format, uint32_t width, uint32_t height) {
    if (format >= FW_COUNT(formats)) {
        return 0;
    }
    uint64_t side = is_in_blocks(&formats[format]) ? 4 : 1;
    return (width + side - 1) / side * ((height + side - 1) / side) * formats[format].size;
}

static uint64_t little_endian(const uint8_t *bytes, size_t size) {
    uint64_t value = 0;
    while (size-- > 0) {
        value = value << 8 | bytes[size];
    }
    return value;
}

static uint8_t widened(uint32_t value, uint32_t bits) {
    uint32_t most = (1u << bits) - 1;
    return (uint8_t)(((value & most) * 255 + most / 2) / most);
}

static void decode_packed(const struct pixel_format *format, const uint8_t *in, uint8_t *out, size_t count) {
    uint8_t values[4][256];
    for (uint32_t i = 0; i < 4 * 256; i++) {
        uint32_t channel = i / 256, bits = format->bits[channel];
        values[channel][i % 256] = bits ? widened(i, bits) : channel == 3 ? 255 : 0;
    }
    for (; count > 0; count--, in += format->size, out += 4) {
        uint64_t pixel = little_endian(in, format->size);
        for (int channel = 0; channel < 4; channel++) {
            out[channel] = values[channel][pixel >> format->shifts[channel] & 255];
        }
        if (format->storage == BLUE_IS_CLEAR && out[0] == 0 && out[1] == 0 && out[2] == 255) {
            memset(out, 0, 4);
        }
    }
}

float fw_half_to_float(uint16_t bits) {
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    float size = exponent ? ldexpf((float)(fraction + 1024), exponent - 25) : ldexpf((float)fraction, -24);
    return bits & 0x8000 ? -size : size;
}

static float read_linear_channel(storage kind, fw_reader *pixel, int channel) {
    if (fw_reader_left(pixel) == 0) {
        return channel == 3 ? 1.0f : 0.0f;
    }
    if (kind == FIXED_POINT) {
        return (float)fw_read_u16(pixel) / 4096;
    }
    return kind == FLOATS ? fw_read_f32(pixel) : fw_half_to_float(fw_read_u16(pixel));
}

static void decode_linear(const struct pixel_format *format, const uint8_t *in, uint8_t *out, size_t count) {
    for (; count > 0; count--, in += format->size) {
        fw_reader pixel = fw_reader_of(in, format->size);
        for (int channel = 0; channel < 4; channel++) {
            float value = read_linear_channel(format->storage, &pixel, channel);
            value = value > 0 ? fw_min(value, 1) : 0;
            *out++ = (uint8_t)lrintf(255 * (channel < 3 ? powf(value, 1 / FW_IMAGE_GAMMA) : value));
        }
    }
}

static void decode_block_colors(const uint8_t *block, bool may_be_clear, uint8_t out[16][4]) {
    uint32_t ends[2] = {(uint32_t)little_endian(block, 2), (uint32_t)little_endian(block + 2, 2)};
    uint8_t colors[4][4] = {{widened(ends[0] >> 11, 5), widened(ends[0] >> 5, 6), widened(ends[0], 5), 255},
                            {widened(ends[1] >> 11, 5), widened(ends[1] >> 5, 6), widened(ends[1], 5), 255}};
    bool has_four = ends[0] > ends[1] || !may_be_clear;
    for (int channel = 0; channel < 4; channel++) {
        int first = colors[0][channel], second = colors[1][channel];
        colors[2][channel] = (uint8_t)(has_four ? (2 * first + second + 1) / 3 : (first + second) / 2);
        colors[3][channel] = (uint8_t)(has_four ? (first + 2 * second + 1) / 3 : 0);
    }
    uint64_t choices = little_endian(block + 4, 4);
    for (int i = 0; i < 16; i++, choices >>= 2) {
        memcpy(out[i], colors[choices & 3], 4);
    }
}

static void decode_block_ramp(const uint8_t *block, uint8_t out[16][4]) {
    uint8_t ramp[8] = {block[0], block[1], [7] = 255};
    int steps = block[0] > block[1] ? 7 : 5;
    for (int i = 1; i < steps; i++) {
        ramp[i + 1] = (uint8_t)(((steps - i) * block[0] + i * block[1] + steps / 2) / steps);
    }
    uint64_t choices = little_endian(block + 2, 6);
    for (int i = 0; i < 16; i++, choices >>= 3) {
        out[i][3] = ramp[choices & 7];
    }
}

static void decode_blocks(const struct pixel_format *format, const uint8_t *in, fw_image into) {
    for (size_t top = 0; top < into.height; top += 4) {
        for (size_t left = 0; left < into.width; left += 4, in += format->size) {
            uint8_t block[16][4];
            decode_block_colors(in + format->size - 8, format->storage == DXT1, block);
            if (format->storage == DXT5) {
                decode_block_ramp(in, block);
            }
            for (int i = 0; format->storage == DXT3 && i < 16; i++) {
                block[i][3] = widened((uint32_t)in[i / 2] >> i % 2 * 4, 4);
            }
            size_t columns = into.width - left < 4 ? into.width - left : 4;
            for (size_t row = 0; row < 4 && top + row < into.height; row++) {
                memcpy(into.pixels + 4 * ((top + row) * into.width + left), (const uint8_t *)block + 16 * row,
                       4 * columns);
            }
        }
    }
}

void fw_decode_vtf_pixels(uint32_t format, const uint8_t *data, fw_image into) {
    const struct pixel_format *known = &formats[format];
    size_t count = (size_t)into.width * into.height;
    if (is_in_blocks(known)) {
        decode_blocks(known, data, into);
    } else if (known->storage >= HALF_FLOATS) {
        decode_linear(known, data, into.pixels, count);
    } else {
        decode_packed(known, data, into.pixels, count);
    }
}
