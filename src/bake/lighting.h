// Lights an uncompiled level while it is played. The level itself never changes: this makes lit copies of it to draw,
// which differ in their lightmaps and probes, and share the rest.
#pragma once

#include "level/level.h"
#include "vfs/vfs.h"

typedef struct fw_lighting fw_lighting;

// The level and the files must outlast the lighting.
typedef struct fw_lighting_desc {
    const fw_level *level;
    fw_vfs *vfs;
    fw_vec3 eye;    // Light comes first near here
    int threads;    // Zero is one for each core
    bool is_afresh; // Neither read stored light nor write to the cache
} fw_lighting_desc;

typedef enum fw_bake_stage {
    FW_BAKE_CHECKING, // Stored light is shown, while the textures are compared with those that it was baked from
    FW_BAKE_PREPARING,
    FW_BAKE_DIRECT,
    FW_BAKE_BOUNCES,
    FW_BAKE_REFINING,
    FW_BAKE_DONE,
} fw_bake_stage;

typedef struct fw_bake_progress {
    fw_bake_stage stage;
    float share;     // From 0 to 1
    bool was_stored; // Done with no baking
    uint32_t texels, probes;
} fw_bake_progress;

// Lays out the lightmaps, takes stored light if there is any, and starts threads for the rest. NULL if the level is
// compiled or has no lights.
fw_lighting *fw_lighting_start(const fw_lighting_desc *desc);
// Cancels what is running, and frees the lit levels. It may be NULL.
void fw_lighting_stop(fw_lighting *lighting);

const fw_level *fw_lighting_level(const fw_lighting *lighting);
// True if fw_lighting_level() is now a newer one. The one before it lasts until the next call.
bool fw_lighting_update(fw_lighting *lighting);
fw_bake_progress fw_lighting_progress(const fw_lighting *lighting);
// In plain words, such as "bounces".
const char *fw_bake_stage_name(fw_bake_stage stage);
// Whether it was done within `seconds`.
bool fw_lighting_wait(fw_lighting *lighting, double seconds);
// Once it is done: writes the light beside the map's name in the user folder, and gives that path.
bool fw_lighting_save(fw_lighting *lighting, char path[FW_VFS_PATH_SIZE], fw_error *error);
