// The images that the engine makes for effects, side by side in one, so that one draw call covers them all.
#pragma once

#include "formats/image.h"

enum {
    FW_MADE_IMAGE_SIDE = 128,
    FW_MADE_COLUMNS = 4,
    FW_MADE_ROWS = 2,
};

// In the order of fw_made_image, row by row. Each is clear at its edges.
fw_image fw_make_effect_images(void);
