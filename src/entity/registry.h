// The registered classes, each with its inherited and common fields worked in.
#pragma once

#include "base/arena.h"
#include "base/array.h"
#include "base/name_map.h"
#include "flywheel/entity.h"

#define FW_NO_INPUT UINT32_MAX

typedef struct fw_class_field {
    fw_field desc;
    const char *name;     // The key, else the member
    const char *declarer; // The class whose table has it; NULL for a common field
    bool hidden;          // By a later field of the same name
} fw_class_field;

typedef struct fw_entity_class {
    fw_class desc;
    const struct fw_entity_class *base;
    uint32_t index;
    bool is_networked;   // Whatever its shape
    size_t added_offset; // Of the struct that its own table describes
    FW_ARRAY(fw_class_field) fields;
    fw_name_map named_fields;                // All but inputs
    FW_ARRAY(const fw_class_field *) inputs; // By the input's number in the registry
    void *defaults;
} fw_entity_class;

struct fw_registry {
    fw_arena arena;
    FW_ARRAY(fw_entity_class *) classes; // The first has the common fields alone, and stands in for unknown classes
    fw_name_map class_names, input_numbers;
    bool failed;
};

fw_registry *fw_registry_create(void);
void fw_registry_destroy(fw_registry *registry);
// NULL if there is none.
const fw_entity_class *fw_find_class(const fw_registry *registry, const char *name);
const fw_class_field *fw_find_field(const fw_entity_class *type, const char *name);
uint32_t fw_input_number(const fw_registry *registry, const char *name);

static inline const fw_class_field *fw_find_input(const fw_entity_class *type, uint32_t number) {
    return number < type->inputs.count ? type->inputs.items[number] : NULL;
}

// The table of what every entity has. Its offsets are into fw_entity_record.
const fw_field *fw_common_fields(int *count);
