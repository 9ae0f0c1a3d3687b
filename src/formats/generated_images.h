// Images that need no file: the development grids, and what stands for a missing texture.
#pragma once

#include "formats/image.h"

enum {
    FW_GENERATED_IMAGE_SPAN = 128 // Map units across one, at a texture scale of 1
};

bool fw_is_grid_image(const char *name);
// `name` is one that fw_is_grid_image() accepts.
fw_image fw_generate_grid_image(const char *name);
// A missing texture's name picks one of a few tints, so that a level needs few images however many it lacks.
uint32_t fw_stand_in_tint_of(const char *name);
fw_image fw_generate_stand_in_image(uint32_t tint);
fw_image fw_generate_checker_image(void);
