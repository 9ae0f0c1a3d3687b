// Uncompiled levels for these tests: written here, generated, or OpenArena's.
#pragma once

#include "base/hash.h"
#include "collide/collision.h"
#include "formats/level_file.h"
#include "support/play.h"

fw_vfs *mount_folder(const char *folder);
fw_level *level_of_text(const char *text);
// A .map or .vmf at any path.
fw_level *level_of_file(fw_vfs *vfs, const char *path);
// One of the 13 that come with their sources.
fw_level *openarena_source(fw_vfs *vfs, const char *name);

// Appends a brush: the box, turned about its centre.
void write_box(fw_string *text, const char *texture, fw_bounds box, fw_angles turn);

typedef struct spot {
    fw_vec3 position, normal;
    uint32_t surface;
    float uv[2];
} spot;

// On a triangle of the world, away from its edges.
spot random_spot(fw_random *random, const fw_level *level);
fw_trace trace_ray(const fw_collision *collision, fw_vec3 from, fw_vec3 to);
