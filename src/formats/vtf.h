// Valve's textures, versions 7.0 to 7.5.
#pragma once

#include "formats/image.h"

// A checked file. It points into the bytes that it was read from.
typedef struct fw_vtf {
    uint32_t minor_version, format;
    uint32_t width, height, depth, levels, frames;
    uint32_t faces; // A cube has six, towards +X, -X, +Y, -Y, +Z and -Z, and in older files a seventh
    bool clamps[2];
    fw_vec3 reflectivity; // Its mean colour, linear
    const uint8_t *pixels;
    const uint8_t *thumbnail; // Or NULL
    uint32_t thumbnail_format, thumbnail_width, thumbnail_height;
} fw_vtf;

// `path` is for messages.
bool fw_read_vtf(const char *path, const uint8_t *data, size_t size, fw_vtf *vtf, fw_error *error);
// One of its frames and faces, and of a volume the first slice. It has the file's mipmaps if they go down to one pixel.
fw_image fw_vtf_image(const fw_vtf *vtf, uint32_t frame, uint32_t face);
// One level of that.
fw_image fw_vtf_level(const fw_vtf *vtf, uint32_t frame, uint32_t face, uint32_t level);
// For a file that has one.
fw_image fw_vtf_thumbnail(const fw_vtf *vtf);
