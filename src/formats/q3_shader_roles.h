// What Quake 3's shader scripts say about the brushes of an uncompiled level.
#pragma once

#include "level/draft.h"
#include "vfs/vfs.h"

// A script's word replaces the guess from a material's name. What changes the solids goes into the level's checksum.
// Faults in scripts are left for whatever draws the level to report. `vfs` may be NULL.
void fw_apply_shader_roles(fw_vfs *vfs, fw_draft *draft);
