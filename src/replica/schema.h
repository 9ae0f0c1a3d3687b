// Which fields travel, and how. A server builds its schema from the field tables and sends it; a client binds what it
// gets to its own tables by name and type, so either side may have fields and classes that the other lacks.
#pragma once

#include "base/error.h"
#include "entity/registry.h"
#include "replica/states.h"

typedef enum fw_layout_kind {
    FW_LAYOUT_ENTITY,     // With the class's FW_NETWORKED fields, rounded to their `precision`, less FW_OWNER_ONLY ones
    FW_LAYOUT_PLAYER,     // The same
    FW_LAYOUT_OWNER,      // With all the class's FW_NETWORKED, FW_OWNER_ONLY and FW_PREDICTED fields, exact
    FW_LAYOUT_PROJECTILE, // The same, for classes that have `simulate`
} fw_layout_kind;

typedef struct fw_layout {
    fw_layout_kind kind;
    const char *class_name;
    const fw_entity_class *type; // This side's class of that name, or NULL
} fw_layout;

typedef struct fw_schema fw_schema;

// The registry must outlive a schema.
fw_schema *fw_schema_build(const fw_registry *registry);
void fw_schema_destroy(fw_schema *schema);
// Of a schema that was built here, for a class that has that kind.
uint32_t fw_layout_number(const fw_schema *schema, const fw_entity_class *type, fw_layout_kind kind);
const fw_layout *fw_layout_at(const fw_schema *schema, uint32_t number);
