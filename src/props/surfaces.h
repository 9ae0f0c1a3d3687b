// How heavy, rough and springy each kind of surface is.
#pragma once

#include "level/surface_kinds.h"

typedef struct fw_surface_traits {
    float density; // kg in a cubic metre
    float friction, bounce;
} fw_surface_traits;

static inline fw_surface_traits fw_traits_of(fw_surface_kind kind) {
    static const fw_surface_traits traits[FW_KIND_COUNT] = {
        [FW_KIND_STONE] = {2400, 0.7f, 0.1f},   [FW_KIND_METAL] = {2700, 0.5f, 0.15f},
        [FW_KIND_WOOD] = {600, 0.6f, 0.2f},     [FW_KIND_GLASS] = {2500, 0.4f, 0.2f},
        [FW_KIND_DIRT] = {1600, 0.9f, 0.02f},   [FW_KIND_FLESH] = {950, 0.8f, 0.05f},
        [FW_KIND_PLASTIC] = {400, 0.5f, 0.35f}, [FW_KIND_RUBBER] = {1100, 1.2f, 0.75f},
        [FW_KIND_ICE] = {900, 0.01f, 0.1f},
    };
    return traits[kind];
}
