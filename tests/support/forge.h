// Writing Source's and Quake's binary files, and spoiling them.
#pragma once

#include "base/hash.h"
#include "support/support.h"

typedef struct blob {
    size_t size;
    uint8_t data[16 << 10];
} blob;

// These two give where they wrote. Numbers are little-endian.
size_t blob_add(blob *file, const void *data, size_t size);
size_t blob_add_number(blob *file, uint64_t value, size_t size);
// These grow the file as needed.
void blob_set(blob *file, size_t offset, uint64_t value, size_t size);
void blob_set_floats(blob *file, size_t offset, const float *values, size_t count);
// Changes a few bytes or words, and sometimes cuts it short.
blob blob_spoiled(const blob *file, fw_random *random);
// Quicker than write_file(), where the folders exist.
void blob_write(const char *folder, const char *name, const blob *file);

enum {
    VTF_RGBA = 0,
    VTF_CLAMPS_U = 4,
    VTF_CLAMPS_V = 8,
    VTF_CUBE = 0x4000,
};

typedef struct vtf_desc {
    uint32_t minor_version, format, width, height, flags, frames, levels, depth;
    bool has_thumbnail; // Of 4 x 4 red pixels
} vtf_desc;

// All but the pixels, which are to follow.
blob vtf_header(vtf_desc desc);
// 16 x 16 pixels. Each frame is two colours, as 0xRRGGBBAA, for its left and right halves.
void write_vtf(const char *folder, const char *name, uint32_t flags, uint32_t frames, const uint32_t *colors);

typedef struct wad_item {
    const char *name;
    uint8_t left, right; // The palette's indices for its halves
    uint32_t width;      // Its height is 16
} wad_item;

// Colour i of a WAD3's palettes is (i, 255 - i, 7). The items end with one that has no name.
blob wad_of(int version, const wad_item *items);
// Colour i is (255 - i, i, 9).
void write_palette(const char *folder);

typedef struct mdl_desc {
    int version;
    bool is_widened; // Its strips and groups are as some games of version 49 have them
    bool has_runs;   // Its vertices are stored out of order
    bool is_folded;  // Its triangles are strips
    int turn_flags;  // If not zero, it has a bone that its first frame turns by a yaw of 90, stored in this way
} mdl_desc;

typedef struct mdl_files {
    blob mdl, vvd, vtx, phy;
} mdl_files;

// Two squares 32 units wide and high that face -X, at x = 0 and x = 8, from y = 0 and z = 0. Their materials, in
// "models/kit/", are "front" and "back", and in the second skin "gold" and "back". Its pieces are the boxes from
// (0 0 0) to (8 32 8), and from (0 0 24) to (8 32 32). It is of wood, and weighs 12 kg.
const mdl_files *mdl_of(mdl_desc desc);
// As models/NAME.mdl and so on. An empty file is left out.
void write_mdl(const char *folder, const char *name, const mdl_files *files);
