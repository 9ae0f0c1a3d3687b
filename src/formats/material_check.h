// Whether a file that materials are made of can be read.
#pragma once

#include "vfs/vfs.h"

// An image, a .vmt or a .wad. Any other file passes.
bool fw_check_material_file(fw_vfs *vfs, const char *path, fw_error *error);
