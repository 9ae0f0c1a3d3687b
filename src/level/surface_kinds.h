// What a surface is made of, for its sounds and for how things slide and bounce on it.
#pragma once

#include <stdint.h>

// Events carry these numbers, so new kinds go at the end.
typedef enum fw_surface_kind {
    FW_KIND_STONE,
    FW_KIND_METAL,
    FW_KIND_WOOD,
    FW_KIND_GLASS,
    FW_KIND_DIRT,
    FW_KIND_FLESH,
    FW_KIND_PLASTIC,
    FW_KIND_RUBBER,
    FW_KIND_ICE,
    FW_KIND_COUNT,
} fw_surface_kind;

// Surface flags that say the kind. They are above the public FW_SURFACE_* ones.
uint32_t fw_surface_kind_flags(fw_surface_kind kind);
// From surface flags, else the last telling word in the name of a material or a model, else stone.
fw_surface_kind fw_surface_kind_of(const char *name, uint32_t surface_flags);
// "stone", "metal" and so on. fw_surface_kind_of() gives the kind back.
const char *fw_surface_kind_name(fw_surface_kind kind);
