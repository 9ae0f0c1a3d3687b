// Streams of bits, the lowest of each byte first, and the Exp-Golomb code for numbers in them.
#pragma once

#include <math.h>

#include "replica/messages.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "streams and states are copied as whole words");

// Called rather than inlined, these would keep their stream in memory.
#define FW_BIT_CODE static inline __attribute__((always_inline))

enum {
    FW_BITS_AT_ONCE = 56,
    FW_HIGHEST_ORDER = 31,
};

static inline uint64_t fw_low_bits(uint64_t bits, uint32_t count) {
    return bits & ((UINT64_C(1) << count) - 1);
}

// The place of the highest one; `bits` is not zero.
static inline uint32_t fw_highest_bit(uint64_t bits) {
    return 63 - (uint32_t)__builtin_clzll(bits);
}

static inline uint32_t fw_lowest_bit(uint64_t bits) {
    return (uint32_t)__builtin_ctzll(bits);
}

static inline uint32_t fw_bits_of_float(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

// Zero for what is not finite.
static inline float fw_finite_float(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return isfinite(value) ? value : 0;
}

// Appends to a buffer, whose count is right once it has finished. Eight bytes can then be loaded from any of them.
typedef struct fw_bit_writer {
    fw_buffer_of_bytes *buffer;
    uint8_t *data;
    size_t size, capacity;
    uint64_t partial; // The bits of the byte at `size`
    uint32_t fill;
} fw_bit_writer;

static inline fw_bit_writer fw_bits_append(fw_buffer_of_bytes *buffer) {
    fw_array_reserve(buffer, FW_MEM_NET, (size_t)buffer->count + 16);
    return (fw_bit_writer){buffer, buffer->items, buffer->count, buffer->capacity, 0, 0};
}

static inline fw_bit_writer fw_bits_replace(fw_buffer_of_bytes *buffer) {
    buffer->count = 0;
    return fw_bits_append(buffer);
}

static inline size_t fw_bits_written(const fw_bit_writer *out) {
    return out->size * 8 + out->fill;
}

static inline void fw_bits_finish(fw_bit_writer *out) {
    out->buffer->count = (uint32_t)out->size + (out->fill > 0);
}

// Up to FW_BITS_AT_ONCE. The bits above `count` are zero.
static inline void fw_put_bits(fw_bit_writer *out, uint64_t bits, uint32_t count) {
    if (__builtin_expect(out->size + 16 > out->capacity, 0)) {
        out->data = fw_array_reserve(out->buffer, FW_MEM_NET, out->size + 16);
        out->capacity = out->buffer->capacity;
    }
    uint64_t partial = out->partial | bits << out->fill;
    uint32_t fill = out->fill + count;
    memcpy(out->data + out->size, &partial, sizeof partial);
    out->size += fill / 8;
    out->partial = partial >> (fill & ~7u);
    out->fill = fill & 7;
}

// Gives the flag.
static inline bool fw_put_flag(fw_bit_writer *out, bool flag) {
    fw_put_bits(out, flag, 1);
    return flag;
}

// From the buffer of another writer.
static inline void fw_put_stream(fw_bit_writer *out, const uint8_t *bytes, uint32_t count) {
    for (; count > 0; bytes += FW_BITS_AT_ONCE / 8) {
        uint32_t part = count < FW_BITS_AT_ONCE ? count : FW_BITS_AT_ONCE;
        uint64_t bits;
        memcpy(&bits, bytes, sizeof bits);
        fw_put_bits(out, fw_low_bits(bits, part), part);
        count -= part;
    }
}

static inline uint32_t fw_number_size(uint32_t number, uint32_t order) {
    return 2 * fw_highest_bit(number + (UINT64_C(1) << order)) - order + 1;
}

// Numbers below 2^order take order + 1 bits, and each doubling two more.
FW_BIT_CODE void fw_put_number(fw_bit_writer *out, uint32_t number, uint32_t order) {
    uint64_t biased = number + (UINT64_C(1) << order);
    uint32_t width = fw_highest_bit(biased), zeros = width - order;
    uint64_t tail = fw_low_bits(biased, width) << 1 | 1;
    if (zeros + width >= FW_BITS_AT_ONCE) {
        fw_put_bits(out, 0, zeros);
        zeros = 0;
    }
    fw_put_bits(out, tail << zeros, zeros + width + 1);
}

// Modulo 2^32, in the order 0, -1, 1, -2.
FW_BIT_CODE void fw_put_difference(fw_bit_writer *out, uint32_t difference, uint32_t order) {
    fw_put_number(out, difference << 1 ^ (0 - (difference >> 31)), order);
}

// Reading past the end, or what no writer writes, gives zeros and sets `failed`.
typedef struct fw_bit_reader {
    const uint8_t *data;
    size_t size, position; // In bytes, and in bits
    bool failed;
} fw_bit_reader;

// Takes all that is left of `bytes`.
static inline fw_bit_reader fw_bits_from(fw_reader *bytes) {
    size_t size = fw_reader_left(bytes);
    const uint8_t *data = size ? fw_read_span(bytes, size) : NULL;
    return (fw_bit_reader){data ? data : (const uint8_t *)"", size, 0, bytes->overrun};
}

static inline bool fw_bits_ended_well(const fw_bit_reader *in) {
    return !in->failed && in->size * 8 - in->position < 8;
}

static inline uint64_t fw_peek_bits(const fw_bit_reader *in) {
    uint64_t bits = 0;
    size_t first = in->position / 8;
    if (__builtin_expect(first + sizeof bits <= in->size, 1)) {
        memcpy(&bits, in->data + first, sizeof bits);
    } else {
        for (size_t i = in->size; i > first; i--) {
            bits = bits << 8 | in->data[i - 1];
        }
    }
    return bits >> in->position % 8;
}

static inline uint32_t fw_bits_fail(fw_bit_reader *in) {
    in->position = in->size * 8;
    in->failed = true;
    return 0;
}

static inline uint64_t fw_get_bits(fw_bit_reader *in, uint32_t count) {
    if (count > in->size * 8 - in->position) {
        return fw_bits_fail(in);
    }
    uint64_t bits = fw_low_bits(fw_peek_bits(in), count);
    in->position += count;
    return bits;
}

static inline bool fw_get_flag(fw_bit_reader *in) {
    return fw_get_bits(in, 1);
}

FW_BIT_CODE uint32_t fw_get_number(fw_bit_reader *in, uint32_t order) {
    uint64_t bits = fw_peek_bits(in);
    uint32_t lead = fw_lowest_bit(bits | UINT64_C(1) << 33) + 1, width = lead - 1 + order;
    if (width > 32 || lead + width > in->size * 8 - in->position) {
        return fw_bits_fail(in);
    }
    in->position += lead;
    bits = lead + width <= FW_BITS_AT_ONCE ? bits >> lead : fw_peek_bits(in);
    in->position += width;
    uint64_t number = (UINT64_C(1) << width | fw_low_bits(bits, width)) - (UINT64_C(1) << order);
    return number > UINT32_MAX ? fw_bits_fail(in) : (uint32_t)number;
}

FW_BIT_CODE uint32_t fw_get_number_to(fw_bit_reader *in, uint32_t order, uint32_t highest) {
    uint32_t number = fw_get_number(in, order);
    return number > highest ? fw_bits_fail(in) : number;
}

FW_BIT_CODE uint32_t fw_get_difference(fw_bit_reader *in, uint32_t order) {
    uint32_t number = fw_get_number(in, order);
    return number >> 1 ^ (0 - (number & 1));
}
