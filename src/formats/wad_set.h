// The textures that a level uses from the WAD files that it names. The rest of those files is not kept.
#pragma once

#include "base/name_map.h"
#include "formats/wad.h"
#include "level/level.h"
#include "vfs/vfs.h"

enum {
    FW_WAD_LIMIT = 64, // Named by one level
    FW_WAD_KEPT_LIMIT = 512 << 20,
};

typedef struct fw_wad_set {
    fw_arena arena;
    fw_name_map by_name;
    FW_ARRAY(fw_wad_texture) textures;
    const uint8_t *palette;         // The game's, or NULL
    FW_ARRAY(const char *) missing; // The names of files that were not found
    FW_ARRAY(const char *) faults;  // Messages
} fw_wad_set;

// Logs nothing. Of two textures with one name, that of the earlier file counts.
void fw_load_wads(fw_wad_set *set, fw_vfs *vfs, const fw_level *level);
void fw_wad_set_free(fw_wad_set *set);
// By the last part of the name. NULL if there is none.
const fw_wad_texture *fw_find_wad_texture(const fw_wad_set *set, const char *name);
