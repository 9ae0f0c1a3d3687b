// The registered classes as an FGD file, which tells a map editor what can be placed.
#pragma once

#include "base/text.h"
#include "entity/registry.h"

typedef enum fw_editor {
    FW_EDITOR_HAMMER,
    FW_EDITOR_TRENCHBROOM, // It knows no inputs, and outputs are keys there
} fw_editor;

void fw_write_fgd(const fw_registry *registry, fw_editor editor, fw_string *text);
