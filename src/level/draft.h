// An uncompiled level, as an editor saves it. A reader adds entities to the level, and their brushes and patches here,
// in any order; fw_draft_compile() does the rest. Start one as (fw_draft){.level = ...}.
#pragma once

#include "base/name_map.h"
#include "level/displacement.h"
#include "level/patch.h"
#include "level/tool_textures.h"

enum {
    FW_DRAFT_MAX_NAME = 255,
};

// A texture coordinate is dot(direction, point) + shift.
typedef struct fw_texture_axis {
    fw_dvec3 direction;
    double shift;
} fw_texture_axis;

typedef struct fw_draft_face {
    fw_dplane plane;
    fw_texture_axis axes[2];
    uint32_t material;
    uint32_t displacement; // One more than its index, or zero
    bool in_texels;        // Otherwise in texture widths and heights
    fw_light_hints light_hints;
    // What Quake 2 and 3 say of one face, beyond its texture. Without `contents` the texture decides.
    uint32_t contents;
    bool is_detail, is_see_through, is_hidden, marks_origin;
    bool has_zero_alpha; // In Source, alpha is the share of a blend's second texture, which a plain face lacks
} fw_draft_face;

// A brush, or with no faces a patch, in world space.
typedef struct fw_draft_shape {
    uint32_t entity, line;
    fw_range faces;
    uint32_t patch, patch_material;
} fw_draft_shape;

typedef struct fw_displaced_point {
    fw_vec3 offset;
    uint8_t alpha; // How much of a blended material's second texture shows
} fw_displaced_point;

typedef struct fw_draft {
    fw_level *level;
    FW_ARRAY(fw_draft_face) faces;
    FW_ARRAY(fw_draft_shape) shapes;
    fw_patch_set patches;
    FW_ARRAY(fw_displacement) displacements;
    FW_ARRAY(fw_displaced_point) offsets; // Of their points
    FW_ARRAY(fw_texture_role) roles;      // One for each of the level's materials
    fw_name_map material_indices;
} fw_draft;

// Finds or adds the material "textures/NAME". The name needs no zero after it.
bool fw_draft_material(fw_draft *draft, const char *name, size_t length, uint32_t *material, fw_error *error);
bool fw_draft_begin_brush(fw_draft *draft, uint32_t entity, uint32_t line, fw_error *error);
// To the newest brush.
bool fw_draft_add_face(fw_draft *draft, const fw_draft_face *face, fw_error *error);
// Makes the newest face a displacement, and gives its offsets to fill, row by row; NULL if it is refused. Of a brush
// with displacements, nothing else is drawn or solid.
fw_displaced_point *fw_draft_displace_face(fw_draft *draft, fw_displacement displacement, fw_error *error);
// As fw_patch_set_add(). Its texture coordinates are in texture widths and heights.
fw_vertex *fw_draft_add_patch(fw_draft *draft, uint32_t entity, uint32_t line, uint32_t material, int64_t width,
                              int64_t height, fw_error *error);

// Finishes the level: worldspawn comes first, groups and details join the world, and other entities with shapes get
// models. A degenerate brush is warned about and left out. The error names the file and line.
bool fw_draft_compile(fw_draft *draft, fw_error *error);
// Leaves the level.
void fw_draft_free(fw_draft *draft);
