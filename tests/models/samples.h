// Small model files, and a file system to read them from.
#pragma once

#include "formats/model.h"
#include "support/support.h"

// An OBJ object that is a box in the map's axes.
// clang-format off
#define OBJ_BOX(name, x0, y0, z0, x1, y1, z1) "o " name "\n" \
    "v " #y0 " " #z0 " " #x0 "\nv " #y0 " " #z0 " " #x1 "\nv " #y1 " " #z0 " " #x1 "\nv " #y1 " " #z0 " " #x0 "\n" \
    "v " #y0 " " #z1 " " #x0 "\nv " #y0 " " #z1 " " #x1 "\nv " #y1 " " #z1 " " #x1 "\nv " #y1 " " #z1 " " #x0 "\n" \
    "f -5 -6 -7 -8\nf -4 -3 -2 -1\nf -8 -7 -3 -4\nf -7 -6 -2 -3\nf -6 -5 -1 -2\nf -5 -8 -4 -1\n"
// Two posts and a beam, to walk through along X.
#define OBJ_ARCH(prefix) OBJ_BOX(prefix "left", -8, 40, 0, 8, 56, 100) OBJ_BOX(prefix "right", -8, -56, 0, 8, -40, 100) \
    OBJ_BOX(prefix "beam", -8, -56, 100, 8, 56, 116)
// clang-format on

// Starts again with an empty folder, and gives it.
const char *fresh_files(void);
fw_vfs *files(void);
void put_text(const char *name, const char *text);
void put_bytes(const char *name, fw_bytes bytes);

// These give bytes for fw_free(). Each is one triangle with corners 1 from the origin along each of the file's axes.
fw_bytes sample_buffer(void);
// `rest` is more members, each with a comma after it. They hide the sample's own of the same key.
fw_bytes sample_gltf(const char *rest);
fw_bytes sample_glb(const char *rest);
fw_bytes sample_md3(const char *shader);

fw_model_data *load_model(const char *name);
// The message, which names the file.
const char *refusal_of(const char *name);
// Fails unless every index is in range and every number finite.
void check_model(const fw_model_data *model);
// Positive if the triangles run anticlockwise from outside.
double volume_of(const fw_model_data *model);
