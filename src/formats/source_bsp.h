// The parts of the Source BSP reader. Each step fills some of the level from the file's lumps, or gives false and the
// cause.
#pragma once

#include "base/bytes.h"
#include "level/build.h"

// Those that are read.
typedef enum source_lump {
    SOURCE_ENTITIES,
    SOURCE_PLANES,
    SOURCE_TEXTURES,
    SOURCE_VERTICES,
    SOURCE_VISIBILITY,
    SOURCE_NODES,
    SOURCE_MAPPINGS, // A texture, with the axes of its image and its lightmap
    SOURCE_FACES,
    SOURCE_LUXELS,
    SOURCE_LEAVES,
    SOURCE_EDGES,
    SOURCE_FACE_EDGES,
    SOURCE_MODELS,
    SOURCE_LAMPS,
    SOURCE_LEAF_FACES,
    SOURCE_LEAF_BRUSHES,
    SOURCE_BRUSHES,
    SOURCE_BRUSH_SIDES,
    SOURCE_DISPLACEMENTS,
    SOURCE_DISPLACEMENT_POINTS,
    SOURCE_GAME,
    SOURCE_PRIMITIVES,
    SOURCE_PRIMITIVE_INDICES,
    SOURCE_PAKFILE,
    SOURCE_NAME_BYTES,
    SOURCE_NAMES,
    SOURCE_OVERLAYS,
    SOURCE_LEAF_PROBES,
    SOURCE_PROBES,
    SOURCE_LUMP_COUNT,
} source_lump;

// Of a mapping.
enum {
    SOURCE_SKY = 0x2 | 0x4,
    SOURCE_WARPED = 0x8,
    SOURCE_TRIGGER = 0x40,
    SOURCE_HIDDEN = 0x40 | 0x80 | 0x100 | 0x200, // Trigger, no draw, hint and skip
    SOURCE_BUMPED = 0x800,
};

enum {
    SOURCE_STYLE_COUNT = 256,
    SOURCE_MATERIAL_USES = 4, // Each texture may be drawn, hidden, sky or an overlay
};

typedef struct source_axis {
    fw_vec3 direction;
    float shift;
} source_axis;

typedef struct source_mapping {
    source_axis image[2], light[2]; // In texels and in luxels
    uint32_t flags, texture;
} source_mapping;

typedef struct source_face {
    fw_plane plane;
    fw_range edges, primitives;
    source_mapping mapping;
    uint32_t displacement; // Or FW_LEVEL_NONE
    uint8_t styles[4];
    int32_t light_offset; // In bytes; below zero if it is unlit
    int32_t light_min[2];
    uint32_t light_size[2]; // In luxels
} source_face;

// What became of one of the file's faces.
typedef struct source_face_fate {
    uint32_t lightmap, x, y; // Where its first luxel is; the lightmap may be FW_LEVEL_NONE
    uint32_t surface;        // Or FW_LEVEL_NONE
} source_face_fate;

typedef struct source_leaf {
    uint32_t contents, area;
    int32_t cluster;
    fw_bounds bounds;
    fw_range faces, brushes;
    fw_reader light_cube; // In the oldest leaves; else empty
} source_leaf;

typedef struct source_file {
    fw_reader whole, lumps[SOURCE_LUMP_COUNT];
    uint32_t counts[SOURCE_LUMP_COUNT], record_sizes[SOURCE_LUMP_COUNT];
    FW_ARRAY(uint8_t *) unpacked;
    size_t unpacked_size;
    fw_level *level;
    fw_error *error;

    fw_arena scratch;        // Holds what follows
    uint32_t *materials;     // Plus one, for each texture and use
    bool *is_on_brush;       // For each texture
    source_face_fate *fates; // For each face
    source_leaf *leaves;
    uint32_t *leaf_models; // The model whose tree has the leaf, or FW_LEVEL_NONE
    uint32_t *first_brush; // For each model, and the head of a list through `next_brush`
    uint32_t *next_brush;
    bool *is_sky_brush;
    const char **model_classes;
    FW_ARRAY(uint32_t) unlisted_surfaces; // Of the world, that no leaf of the file lists
    bool is_style_off[SOURCE_STYLE_COUNT];
} source_file;

// source_bsp_lumps.c
bool fw_source_read_header(source_file *file);
// Replaces a lump, or a part of the game lump, that starts with an LZMA header by what it unpacks to.
bool fw_source_unpack(source_file *file, fw_reader *lump, size_t size_limit);
// A reader from the start of a record to the end of its lump.
fw_reader fw_source_records(const source_file *file, source_lump lump, uint32_t first);
// Puts "brush 12: " before the error's cause, and gives false.
bool fw_source_blame(const source_file *file, source_lump lump, uint32_t record);
// These refuse a reference that leads outside `lump`.
bool fw_source_has(const source_file *file, source_lump lump, uint32_t index);
bool fw_source_has_range(const source_file *file, source_lump lump, fw_range range);
bool fw_source_plane(const source_file *file, uint32_t index, fw_plane *plane);
bool fw_source_mapping(const source_file *file, uint32_t index, source_mapping *mapping);
// Finds or adds the level's material.
bool fw_source_material(source_file *file, const source_mapping *mapping, bool is_overlay, uint32_t *material);

static inline void *fw_source_scratch(source_file *file, size_t count, size_t size) {
    return fw_arena_alloc(&file->scratch, count * size);
}

// source_bsp_tree.c: the first also finds each model's brushes.
bool fw_source_read_tree(source_file *file);
bool fw_source_read_visibility(source_file *file);
// source_bsp_brushes.c
bool fw_source_add_brushes(source_file *file, uint32_t model);
// source_bsp_faces.c
bool fw_source_read_face(const source_file *file, uint32_t index, source_face *face);
bool fw_source_add_face(source_file *file, uint32_t index);
// source_bsp_overlays.c: after the world's faces.
bool fw_source_add_overlays(source_file *file);
// source_bsp_lightmaps.c
bool fw_source_read_lightmaps(source_file *file);
// source_bsp_leaf_light.c
bool fw_source_read_leaf_light(source_file *file);
// source_bsp_props.c
bool fw_source_read_static_props(source_file *file);
