// What every reader needs to fill a level: its limits, and the steps that are the same in every format.
#pragma once

#include "base/error.h"
#include "level/level.h"

enum {
    FW_LEVEL_MAX_MATERIALS = 1 << 16,
    FW_LEVEL_MAX_MODELS = 1 << 16,
    FW_LEVEL_MAX_ENTITIES = 1 << 18,
    FW_LEVEL_MAX_KEYS = 1 << 22,
    FW_LEVEL_MAX_BRUSH_SIDES = 1 << 22,
    FW_LEVEL_MAX_VERTICES = 1 << 22,
    FW_LEVEL_MAX_INDICES = 1 << 24,
    FW_LEVEL_MAX_TRIANGLES = 1 << 21,
    FW_LEVEL_MAX_COORDINATE = 1 << 20,
};

// The contents that make a patch or another thin surface collide.
#define FW_MASK_THIN_SOLID (FW_CONTENTS_SOLID | FW_CONTENTS_PLAYER_CLIP)

// False for NaN.
static inline bool fw_level_holds_point(fw_vec3 point) {
    const float limit = FW_LEVEL_MAX_COORDINATE;
    return fabsf(point.x) <= limit && fabsf(point.y) <= limit && fabsf(point.z) <= limit;
}

// Where a texture coordinate is garbage, the surface is still worth having.
static inline float fw_usable_coordinate(float value) {
    return fabsf(value) <= 1e9f ? value : 0;
}

// The normal of side 0 to 5 of every brush.
static inline fw_vec3 fw_axial_normal(uint32_t side) {
    float sign = side % 2 ? 1 : -1;
    return fw_v3(side / 2 == 0 ? sign : 0, side / 2 == 1 ? sign : 0, side / 2 == 2 ? sign : 0);
}

// Compilers write a brush's axial sides first and in order, but the level promises it.
bool fw_put_axial_sides_first(fw_brush_side *sides, uint32_t count, fw_error *error);

// Whether the level would stay within its limits with this many more of each.
typedef struct fw_level_growth {
    uint64_t brush_sides, vertices, indices, triangles;
} fw_level_growth;
bool fw_level_has_room(const fw_level *level, fw_level_growth growth, fw_error *error);

// Makes a surface of the vertices and indices from `surface.vertices.first` and `surface.indices.first` to the end of
// their arrays. With no indices it drops the vertices instead.
void fw_level_end_surface(fw_level *level, fw_surface surface);
// Makes a model of the brushes, triangles and surfaces added since the last one, and gives its index.
uint32_t fw_level_end_model(fw_level *level);
// Replaces the entity's last value for a key. Only the entity with the newest keys can gain a key in place; another's
// keys are moved to the end first.
void fw_level_set_value(fw_level *level, fw_level_entity *entity, const char *key, const char *value);
// Adds a key after the others, even if it repeats one.
void fw_level_add_value(fw_level *level, fw_level_entity *entity, const char *key, const char *value);
void fw_level_set_origin(fw_level *level, fw_level_entity *entity, fw_vec3 origin);
// The last step: cuts the level into sections, and gives spare memory back.
void fw_level_finish(fw_level *level);
