// What space is filled with, and what a box or a ray meets on its way through it.
#ifndef FLYWHEEL_TRACE_H
#define FLYWHEEL_TRACE_H

#include <stdint.h>

#include "flywheel/math.h"

/// Names an entity. The zero value names none, and a handle to a removed entity never names a later one.
typedef struct fw_entity {
    uint32_t index;
    uint32_t generation;
} fw_entity;

/// The entity that stands for the level's fixed geometry.
#define FW_WORLD_ENTITY ((fw_entity){0, 1})

static inline bool fw_entity_is_none(fw_entity entity) {
    return entity.generation == 0;
}
static inline bool fw_entity_equal(fw_entity a, fw_entity b) {
    return a.index == b.index && a.generation == b.generation;
}

enum {
    FW_CONTENTS_SOLID = 1 << 0,
    FW_CONTENTS_PLAYER_CLIP = 1 << 1,
    FW_CONTENTS_WATER = 1 << 2,
    FW_CONTENTS_SLIME = 1 << 3,
    FW_CONTENTS_LAVA = 1 << 4,
    FW_CONTENTS_LADDER = 1 << 5, ///< Beside SOLID or PLAYER_CLIP: every face can be climbed
    FW_CONTENTS_TRIGGER = 1 << 6,
    FW_CONTENTS_FOG = 1 << 7,
    FW_CONTENTS_PLAYER = 1 << 8, ///< A living player's hull
    FW_CONTENTS_OTHER = 1 << 9,  ///< A brush that is none of these, which still gives a trigger its shape

    FW_MASK_LIQUID = FW_CONTENTS_WATER | FW_CONTENTS_SLIME | FW_CONTENTS_LAVA,
    FW_MASK_PLAYER_SOLID = FW_CONTENTS_SOLID | FW_CONTENTS_PLAYER_CLIP | FW_CONTENTS_PLAYER,
    FW_MASK_SHOT = FW_CONTENTS_SOLID | FW_CONTENTS_PLAYER,
    FW_MASK_ALL = 0xffff,
};

enum {
    FW_SURFACE_SKY = 1 << 0,
    FW_SURFACE_NO_DRAW = 1 << 1,
    FW_SURFACE_LADDER = 1 << 2,
    FW_SURFACE_SLICK = 1 << 3,
    FW_SURFACE_NO_FALL_DAMAGE = 1 << 4,
    FW_SURFACE_NO_STEPS = 1 << 5,
    FW_SURFACE_METAL = 1 << 6,
};

/// How far short of a surface a trace stops, along the surface's normal.
#define FW_TRACE_STAND_OFF 0.03125f

typedef struct fw_sweep {
    fw_vec3 start, end;
    fw_bounds box; ///< Around the moving point. All zero makes a ray
    uint32_t mask; ///< The FW_CONTENTS_* that stop it, such as FW_MASK_SHOT. With 0 nothing does
} fw_sweep;

typedef struct fw_trace {
    float fraction;         ///< How far it got; 1 if nothing stopped it
    fw_vec3 end;            ///< Where the moving point stopped
    fw_vec3 normal;         ///< Of the surface that stopped it; zero if none did
    bool start_solid;       ///< It began inside something
    bool all_solid;         ///< It never left that thing; `fraction` is 0
    uint32_t contents;      ///< FW_CONTENTS_* of what stopped it
    uint32_t surface_flags; ///< FW_SURFACE_* of the surface. Bits 12 to 15 are the engine's
    uint32_t material;      ///< The surface's index among the level's materials
    fw_entity entity;       ///< What stopped it
} fw_trace;

#endif
