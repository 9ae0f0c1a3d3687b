// Where an entity's solids are: in the map's level for a brush model, or in a small level of a model file's own.
#pragma once

#include "collide/collision.h"

// It is valid until the map ends. The solids lie around the entity's origin, already scaled.
typedef struct fw_shape {
    const fw_level *level; // NULL for a plain box
    const fw_collision *collision;
    uint32_t model;
} fw_shape;
