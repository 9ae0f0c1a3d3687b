// TrenchBroom's layers and groups. Each is a func_group with an id, and an entity names the one that it is in.
#pragma once

#include "level/level.h"

// For each entity, whether it is in a layer marked "Omit From Export", directly or through groups. For fw_free().
// Worldspawn stands for the default layer.
bool *fw_find_omitted_entities(const fw_level *level);
