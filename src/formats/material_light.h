// What a level's materials do to light, for baking it.
#pragma once

#include "base/jobs.h"
#include "formats/material.h"
#include "level/level.h"
#include "vfs/vfs.h"

// Colours are linear.
typedef struct fw_material_light {
    fw_vec3 color; // Its mean, from 0 to 1; a mid grey if it has no image
    // A colour whose strongest part is 1, times the figure that the mapper wrote: q3map_surfacelight in a script, or
    // the fourth number of its line in lights.rad or the level's own .rad file. Zero for most.
    fw_vec3 emission;
    float opacity;     // The mean share of light that it stops, from 0 to 1
    bool passes_light; // It is blended, has holes or is hidden. Tool textures are left to their brushes' contents
    bool is_scripted;
    bool ignores_light; // Its script has no use for a lightmap
    bool is_sky;
    fw_script_light script;
} fw_material_light;

typedef struct fw_measure_options {
    fw_jobs *jobs;
    const atomic_bool *is_cancelled; // May be NULL. Once it is set, no more images are read
    bool skips_images;               // Quick, and right in all but colours and opacity
} fw_measure_options;

// One for each of the level's materials, for fw_free(). It reads every image, so it is work for a worker. Missing and
// damaged images and .vmt files are not logged.
fw_material_light *fw_measure_materials(fw_vfs *vfs, const fw_level *level);
fw_material_light *fw_measure_materials_with(fw_vfs *vfs, const fw_level *level, const fw_measure_options *options);
