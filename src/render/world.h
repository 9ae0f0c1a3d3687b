// All that the renderer has built for a level, and the device that the streamer fills.
#pragma once

#include "render/banks.h"
#include "render/sky.h"
#include "stream/streamer.h"

typedef struct fw_render_section {
    fw_section_build build; // A worker's, and then on its way into `arriving`
    fw_lease arriving, lease;
    fw_clumps clumps;
} fw_render_section;

typedef struct fw_render_world {
    const fw_level *level;
    fw_arena arena;
    fw_textures textures;
    const fw_look *looks;
    fw_section_plan plan;
    fw_banks banks;
    fw_render_section *sections;
    uint32_t section_count;
    const fw_clump **clumps; // For each surface; NULL if it is never drawn or its section is not there
    uint64_t changes;        // Counts those of `clumps`
    fw_sky sky;
    fw_streamer *streamer;
    size_t peak_bytes;
} fw_render_world;

// Reads the scripts, and sets the workers to build section 0 and decode its textures.
fw_render_world *fw_render_world_start(const fw_level *level, fw_vfs *vfs, fw_jobs *jobs, uint32_t side_limit,
                                       float distance);
// Waits for the workers, and uploads what they made.
void fw_render_world_finish(fw_render_world *world);
// Waits for builds that are reading the level.
void fw_render_world_destroy(fw_render_world *world);
fw_stream_report fw_render_world_report(const fw_render_world *world);
