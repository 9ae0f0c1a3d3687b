// The format-neutral level. Readers fill it, and it never changes afterwards, so any thread may read it.
// Every index in a finished level is in range and every number is finite: its users check nothing.
#pragma once

#include "base/arena.h"
#include "base/array.h"
#include "flywheel/entity.h"

#define FW_LEVEL_NONE UINT32_MAX

// The conventions of the game that a level was made for.
typedef enum fw_level_dialect {
    FW_DIALECT_SOURCE,
    FW_DIALECT_QUAKE3, // A smaller hull, shader scripts and Quake 3's entities
} fw_level_dialect;

typedef struct fw_range {
    uint32_t first, count;
} fw_range;

typedef struct fw_material {
    const char *name;       // As the file system knows it, without an extension: "textures/base/wall"
    uint32_t surface_flags; // FW_SURFACE_*
    // What a compiled Source map remembers of the texture, for when it is missing. The size is zero in other levels.
    uint32_t width, height;
    fw_vec3 reflectivity; // Its mean colour in linear light, from 0 to 1
    bool is_overlay;      // Its surfaces lie on others, as stains and signs do
    bool uv_in_widths;    // Even if the level has `uv_in_texels`
} fw_material;

typedef struct fw_brush_side {
    fw_plane plane;
    uint32_t material;
} fw_brush_side;

// A convex solid. Its sides include the bevels that make box sweeps exact, and the first six are axial, facing
// -X, +X, -Y, +Y, -Z and +Z.
typedef struct fw_brush {
    fw_range sides;
    uint32_t contents;
} fw_brush;

// A piece of a solid surface with no volume, such as a patch. Its front is where the corners run anticlockwise.
typedef struct fw_solid_triangle {
    fw_vec3 corners[3];
    uint32_t material;
    uint32_t contents;
} fw_solid_triangle;

typedef struct fw_vertex {
    fw_vec3 position;
    fw_vec3 normal;
    float uv[2]; // In texture widths and heights, or in texels if the level has `uv_in_texels`; v runs down the image
    float lightmap_uv[2];
    uint8_t color[4]; // Vertex lighting, on the lightmaps' scale, and alpha
} fw_vertex;

#define FW_USUAL_LUXEL_SIZE 16.0f

// What an uncompiled level asks of the light baker for a surface. Zero is the default.
typedef struct fw_light_hints {
    float luxel_size; // Units from one lightmap texel to the next
    float glow;       // Quake 2's surface light
} fw_light_hints;

// Drawn triangles of one material. They run anticlockwise from the front.
typedef struct fw_surface {
    fw_bounds bounds;
    fw_range vertices;
    fw_range indices; // Counted from the surface's first vertex
    uint32_t material;
    uint32_t lightmap; // FW_LEVEL_NONE: lit by its vertex colours
    uint32_t fog;      // The fog volume it lies in, or FW_LEVEL_NONE
    uint32_t section;
    fw_light_hints light_hints;
} fw_surface;

// RGB rows, as stored. Multiply by the level's `light_scale` for the factor on the texture's colour.
typedef struct fw_lightmap {
    uint32_t width, height;
    const uint8_t *pixels;
} fw_lightmap;

typedef struct fw_fog_volume {
    fw_bounds bounds;
    uint32_t material;
    bool has_surface;
    fw_plane surface; // The open side, facing out of the fog
} fw_fog_volume;

// Model 0 is the world. The others belong to entities, and are stored around the entity's origin.
typedef struct fw_model {
    fw_bounds bounds;
    fw_range brushes, triangles, surfaces;
} fw_model;

// A part of the world that is built, and dropped, as one. Each surface, and each brush and solid triangle of model 0,
// is in exactly one. A small level is all in section 0. Of a large one, that has only the surfaces of the entities'
// models and what belongs to no one place: the sky, and things much larger than a section.
typedef struct fw_section {
    fw_bounds bounds;            // Around its surfaces of model 0; fw_bounds_empty() if it has none
    fw_bounds solid_bounds;      // Around its brushes and triangles, likewise. Those of neighbours overlap
    fw_range brushes, triangles; // In `section_brushes` and `section_triangles`, in rising order
} fw_section;

// The tree that finds a point's leaf. A child below zero is leaf ~child; a child node comes after its parent.
typedef struct fw_vis_node {
    fw_plane plane;
    int32_t front, back;
} fw_vis_node;

typedef struct fw_vis_leaf {
    fw_bounds bounds;
    uint32_t cluster;  // FW_LEVEL_NONE inside walls and outside the level
    fw_range surfaces; // In `leaf_surfaces`
} fw_vis_leaf;

// With no leaves, or no rows, everything may be visible from everywhere.
typedef struct fw_visibility {
    FW_ARRAY(fw_vis_node) nodes;
    FW_ARRAY(fw_vis_leaf) leaves;
    FW_ARRAY(uint32_t) leaf_surfaces;
    uint32_t cluster_count, row_size;
    const uint8_t *rows; // One per cluster, with a bit for each cluster that it may see
} fw_visibility;

typedef struct fw_light_probe {
    uint8_t ambient[3], directed[3];
    uint8_t polar, azimuth; // Towards the light, in 256ths of a turn from +Z and from +X
} fw_light_probe;

typedef struct fw_light_grid {
    fw_vec3 origin, spacing;
    uint32_t size[3];
    const fw_light_probe *probes; // X varies fastest; NULL if the level has none
} fw_light_grid;

// Fog that fills a whole view. It thickens evenly with depth from `start` to `end`, up to `most`; zero is none.
typedef struct fw_haze {
    fw_vec3 color;
    float start, end, most;
} fw_haze;

// Source's 3D sky: a miniature that is shown behind the level, enlarged about `origin`.
typedef struct fw_sky_room {
    float scale; // Zero if the level has none
    fw_vec3 origin;
    fw_bounds bounds;
    fw_haze haze; // In enlarged units
} fw_sky_room;

// Keys keep their order and may repeat. Entity 0 is worldspawn. A spawn point's origin is at the feet.
typedef struct fw_level_entity {
    fw_range keys;
    uint32_t model; // Its brush model, or FW_LEVEL_NONE
    uint32_t line;  // Where it starts in the entity text, for messages
} fw_level_entity;

typedef struct fw_level {
    fw_arena arena;    // Strings, lightmap pixels, visibility rows and probes
    const char *path;  // "maps/start.map"
    uint64_t checksum; // Of the files that fw_load_level() read for it
    fw_level_dialect dialect;
    bool uv_in_texels;
    // In an uncompiled level, the texels that its editor lays across 128 units by default. Zero in a compiled one.
    uint32_t usual_texture_size;
    float light_scale; // What a lightmap or vertex colour of 255 stands for

    FW_ARRAY(fw_material) materials;
    FW_ARRAY(fw_brush_side) brush_sides;
    FW_ARRAY(fw_brush) brushes;
    FW_ARRAY(uint32_t) occluders; // Of an uncompiled level: the world's brushes that are opaque and not detail
    FW_ARRAY(fw_solid_triangle) triangles;
    FW_ARRAY(fw_vertex) vertices;
    FW_ARRAY(uint32_t) indices;
    FW_ARRAY(fw_surface) surfaces;
    FW_ARRAY(fw_lightmap) lightmaps;
    FW_ARRAY(fw_fog_volume) fogs;
    FW_ARRAY(fw_model) models;
    FW_ARRAY(fw_section) sections;
    FW_ARRAY(uint32_t) section_brushes, section_triangles;
    FW_ARRAY(fw_key_value) keys;
    FW_ARRAY(fw_level_entity) entities;
    fw_visibility visibility;
    fw_light_grid light_grid;
    const struct fw_leaf_light *leaf_light; // What lights models in place of the grid, or NULL
    fw_sky_room sky_room;
    const uint8_t *archive; // The zip archive that the file carries, for fw_mount_level_files()
    size_t archive_size;
} fw_level;

fw_level *fw_level_create(const char *path);
void fw_level_destroy(fw_level *level);

// The entity's last value for a key, in any letter case; `fallback` if it has none.
const char *fw_level_value(const fw_level *level, const fw_level_entity *entity, const char *key, const char *fallback);
// From the keys "origin", and "angles" or "angle". What is missing or malformed is zero.
fw_pose fw_level_entity_pose(const fw_level *level, const fw_level_entity *entity);
// FW_LEVEL_NONE if the level has no leaves.
uint32_t fw_level_leaf_at(const fw_level *level, fw_vec3 point);
// FW_LEVEL_NONE if the point is in a wall or outside, or the level has no visibility.
uint32_t fw_level_cluster_at(const fw_level *level, fw_vec3 point);
// Writes the clusters that a box touches, each once, and gives how many. 0 also if they are more than `capacity`, or
// too much work to find.
uint32_t fw_level_clusters_in(const fw_level *level, fw_bounds box, uint32_t *clusters, uint32_t capacity);
// True if either is FW_LEVEL_NONE.
bool fw_level_cluster_sees(const fw_level *level, uint32_t from, uint32_t to);

// Factors on a texture's colour, with the level's `light_scale` applied.
typedef struct fw_light_sample {
    fw_vec3 ambient, directed;
    fw_vec3 direction; // Towards the light
} fw_light_sample;

// In a level with no lighting, a surface has this light, plus its normal times the slope.
#define FW_UNLIT_SHADE 0.76f
#define FW_UNLIT_SHADE_SLOPE fw_v3(-0.13f, -0.06f, 0.24f)

// Blends the probes around the point, leaving out those in walls. A level with no light grid is evenly lit.
fw_light_sample fw_level_light_at(const fw_level *level, fw_vec3 point);
// From its six axial sides.
fw_bounds fw_brush_bounds(const fw_level *level, const fw_brush *brush);
bool fw_level_has_ladders(const fw_level *level);
