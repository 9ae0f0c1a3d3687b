// A small compiled Source map with one of everything, in each of the format's variants.
//
// Its floor is at height 0, from -256 to 256, with water, a ladder and a clip on it and the sky over it. The plane x =
// 0 parts two clusters. A displaced hill stands from 64 to 192 in x and y, an overlay lies about (-128, -128), and
// model 1 is a trigger.
#pragma once

#include "base/array.h"
#include "base/bytes.h"

enum {
    SAMPLE_LUMP_COUNT = 64
};

typedef struct sample_desc {
    int version;       // 0 for 20
    bool is_reordered; // As in Left 4 Dead 2
    bool is_packed;    // With LZMA
    bool is_hdr_only;
    int prop_version, prop_size; // 0 for 10 and 72
    const char *more_entities;
} sample_desc;

typedef struct sample {
    FW_ARRAY(uint8_t) bytes;
    uint32_t offsets[SAMPLE_LUMP_COUNT], sizes[SAMPLE_LUMP_COUNT];
} sample;

// Free its bytes with fw_array_free(). Its pakfile holds materials/plain.txt, materials/packed.txt and cfg/sneak.cfg,
// each of which says SAMPLE_TEXT.
sample write_sample(const sample_desc *desc);
#define SAMPLE_TEXT "echo from the map, from the map, from the map"
