#include "level/surface_kinds.h"

#include "base/text.h"
#include "flywheel/trace.h"

enum {
    KIND_SHIFT = 12 // A step event carries 16 bits of flags
};

// The first word of each is its name.
static const char *const words[FW_KIND_COUNT][13] = {
    [FW_KIND_STONE] = {"stone", "concrete", "brick", "rock", "tile", "marble", "plaster", "cement"},
    [FW_KIND_METAL] = {"metal", "steel", "iron", "grate", "rust", "pipe", "vent", "chrome", "barrel", "clang", "chain",
                       "canister"},
    [FW_KIND_WOOD] = {"wood", "plank", "crate", "timber", "bark", "cardboard", "pallet"},
    [FW_KIND_GLASS] = {"glass", "window", "bottle", "mirror"},
    [FW_KIND_DIRT] = {"dirt", "grass", "sand", "mud", "gravel", "snow", "soil", "moss", "carpet", "earth"},
    [FW_KIND_FLESH] = {"flesh", "meat", "organic"},
    [FW_KIND_PLASTIC] = {"plastic"},
    [FW_KIND_RUBBER] = {"rubber", "tire", "tyre"},
    [FW_KIND_ICE] = {"ice"},
};

static bool is_letter(char c) {
    return fw_lower(c) >= 'a' && fw_lower(c) <= 'z';
}

// A short word counts only at the start of one, since "office" is not ice and "environment" not iron.
static bool tells(const char *name, const char *at, const char *word) {
    return fw_lower(*at) == *word && fw_name_starts_with(at, word) &&
           (at == name || !is_letter(at[-1]) || strlen(word) > 4 || fw_name_equal(word, "wood"));
}

uint32_t fw_surface_kind_flags(fw_surface_kind kind) {
    return ((uint32_t)kind + 1) << KIND_SHIFT;
}

fw_surface_kind fw_surface_kind_of(const char *name, uint32_t surface_flags) {
    uint32_t told = (surface_flags >> KIND_SHIFT) - 1;
    if (told < FW_KIND_COUNT) {
        return (fw_surface_kind)told;
    }
    if (surface_flags & FW_SURFACE_METAL) {
        return FW_KIND_METAL;
    }
    for (size_t place = strlen(name); place-- > 0;) {
        for (int kind = 0; kind < FW_KIND_COUNT; kind++) {
            for (const char *const *word = words[kind]; *word; word++) {
                if (tells(name, name + place, *word)) {
                    return (fw_surface_kind)kind;
                }
            }
        }
    }
    return FW_KIND_STONE;
}

const char *fw_surface_kind_name(fw_surface_kind kind) {
    return words[(unsigned)kind < FW_KIND_COUNT ? kind : FW_KIND_STONE][0];
}
