// What a Source material means: how it looks, and what it makes of a brush.
#pragma once

#include "formats/material.h"
#include "formats/vmt.h"
#include "level/draft.h"

// In `arena`, which must also hold the material.
fw_material_desc *fw_describe_vmt(fw_vfs *vfs, const fw_vmt *vmt, fw_arena *arena);
// `role` is what the material's name says.
fw_texture_role fw_vmt_role(const fw_vmt *vmt, fw_texture_role role);
// Gives the draft's materials their files' %compile keys and $surfaceprop, and adds what that does to the solids to the
// level's checksum. `vfs` may be NULL.
void fw_apply_vmt_roles(fw_vfs *vfs, fw_draft *draft);
// For a compiled level, whose materials need only $surfaceprop.
void fw_apply_vmt_surface_kinds(fw_vfs *vfs, fw_level *level);
