// The places of a level from which the eye may be sent far away, as its entity keys tell them.
#pragma once

#include "level/level.h"

typedef struct fw_shortcut {
    fw_bounds entrance; // A trigger or a button
    fw_vec3 exit;
} fw_shortcut;

typedef FW_ARRAY(fw_shortcut) fw_shortcuts;

// Follows each brush entity's `target` and outputs, a few steps deep, to teleports and cameras.
fw_shortcuts fw_find_shortcuts(const fw_level *level);
