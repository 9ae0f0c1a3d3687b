#include "entity/registry.h"

#include "base/text.h"
#include "entity/value.h"

enum {
    ARRAY_FIELD_LIMIT = 99
};

const fw_entity_class *fw_find_class(const fw_registry *registry, const char *name) {
    uint32_t index;
    return fw_name_map_get(&registry->class_names, name, &index) ? registry->classes.items[index] : NULL;
}

const fw_class_field *fw_find_field(const fw_entity_class *type, const char *name) {
    uint32_t index;
    return fw_name_map_get(&type->named_fields, name, &index) ? &type->fields.items[index] : NULL;
}

uint32_t fw_input_number(const fw_registry *registry, const char *name) {
    uint32_t number = FW_NO_INPUT;
    fw_name_map_get(&registry->input_numbers, name, &number);
    return number;
}

static size_t stored_size(const fw_field *field) {
    if (field->kind == FW_FIELD_OUTPUT) {
        return sizeof(fw_output);
    }
    return field->kind == FW_FIELD_VALUE ? fw_type_size(field->type) : 0;
}

static void add_fields(fw_registry *registry, fw_entity_class *type, const fw_field *fields, int count,
                       const char *declarer) {
    for (const fw_field *field = fields; field < fields + count; field++) {
        fw_class_field added = {.desc = *field, .name = field->key ? field->key : field->member, .declarer = declarer};
        added.desc.offset += type->added_offset;
        if (field->count == 0) {
            fw_array_push(&type->fields, FW_MEM_ENTITIES, added);
        }
        for (int i = 0; i < field->count; i++) {
            char key[128];
            fw_format(key, sizeof key, "%s%02d", field->key, i + 1);
            added.name = added.desc.key = fw_arena_strdup(&registry->arena, key);
            added.desc.offset = type->added_offset + field->offset + (size_t)i * stored_size(field);
            fw_array_push(&type->fields, FW_MEM_ENTITIES, added);
        }
    }
}

static void add_input(fw_registry *registry, fw_entity_class *type, const char *name, fw_class_field *field) {
    uint32_t number = fw_input_number(registry, name);
    if (number == FW_NO_INPUT) {
        number = registry->input_numbers.count;
        fw_name_map_set(&registry->input_numbers, name, number);
    }
    while (type->inputs.count <= number) {
        fw_array_push(&type->inputs, FW_MEM_ENTITIES, NULL);
    }
    const fw_class_field *earlier = type->inputs.items[number];
    if (earlier && earlier->desc.kind == FW_FIELD_INPUT) {
        type->fields.items[earlier - type->fields.items].hidden = true;
    }
    type->inputs.items[number] = field;
}

static void index_fields(fw_registry *registry, fw_entity_class *type) {
    for (uint32_t i = 0; i < type->fields.count; i++) {
        fw_class_field *field = &type->fields.items[i];
        if (field->desc.kind == FW_FIELD_INPUT) {
            add_input(registry, type, field->name, field);
        } else if (field->desc.kind != FW_FIELD_SPAWNFLAG) {
            uint32_t earlier;
            if (fw_name_map_get(&type->named_fields, field->name, &earlier)) {
                type->fields.items[earlier].hidden = true;
            }
            fw_name_map_set(&type->named_fields, field->name, i);
        }
        if (field->desc.kind == FW_FIELD_VALUE && field->desc.input) {
            add_input(registry, type, field->desc.input, field);
        }
    }
}

static bool initial_value(const fw_field *field, fw_value *value) {
    if (field->initial_text) {
        return fw_parse_value(field->initial_text, field->type, value);
    }
    *value = FW_FLOAT_VALUE((float)field->initial);
    if (field->type == FW_TYPE_INT) {
        *value = FW_INT_VALUE((int)field->initial);
    } else if (!fw_convert_number(value, field->type)) {
        *value =
            field->type == FW_TYPE_STRING ? FW_STRING_VALUE("") : (fw_value){.type = field->type, .vector = {0, 0, 0}};
    }
    return true;
}

static void fill_defaults(fw_registry *registry, fw_entity_class *type) {
    type->defaults = fw_arena_alloc(&registry->arena, type->desc.size);
    for (uint32_t i = 0; i < type->fields.count; i++) {
        const fw_class_field *field = &type->fields.items[i];
        fw_value value;
        if (field->declarer && field->desc.kind == FW_FIELD_VALUE && initial_value(&field->desc, &value)) {
            fw_store_value((char *)type->defaults + field->desc.offset, &value);
        }
    }
}

static void inherit(fw_class *desc, const fw_class *base) {
#define INHERIT(member) (desc->member = desc->member ? desc->member : base->member)
    INHERIT(size);
    INHERIT(spawn);
    INHERIT(activate);
    INHERIT(think);
    INHERIT(destroy);
    INHERIT(use);
    INHERIT(damaged);
    INHERIT(admits);
    INHERIT(start_touch);
    INHERIT(touch);
    INHERIT(end_touch);
    INHERIT(move_effect);
    INHERIT(arrived);
    INHERIT(blocked);
    INHERIT(unblocked);
    INHERIT(usable);
    INHERIT(reparented);
    INHERIT(simulate);
    INHERIT(impact);
    INHERIT(woke);
    INHERIT(slept);
    INHERIT(left_world);
    INHERIT(constraint_broke);
    INHERIT(picked_up);
    INHERIT(dropped);
#undef INHERIT
    desc->flags |= base->flags & ~(uint32_t)FW_CLASS_ABSTRACT;
}

static const char *field_fault(const fw_field *field, size_t class_size) {
    fw_value value;
    if (field->kind != FW_FIELD_SPAWNFLAG && !field->key && !field->member) {
        return "it has no name";
    }
    if (field->kind == FW_FIELD_INPUT && !field->receive) {
        return "an input needs a function";
    }
    if (field->count < 0 || field->count > ARRAY_FIELD_LIMIT || (field->count > 0 && !field->key)) {
        return "an array needs a key, and at most 99 elements";
    }
    if (field->offset + stored_size(field) * (size_t)(field->count ? field->count : 1) > class_size) {
        return "it lies outside the class's size";
    }
    if (field->kind == FW_FIELD_VALUE && !initial_value(field, &value)) {
        return "its initial text does not fit its type";
    }
    return NULL;
}

static bool check_class(const fw_class *desc, const fw_entity_class *base, fw_error *error) {
    if (!desc->name || !*desc->name) {
        return fw_fail(error, "it has no name");
    }
    if (!base) {
        return fw_fail(error, "its base '%s' is not registered", desc->base);
    }
    if (desc->size && desc->added_size) {
        return fw_fail(error, "it has both a size and an added size");
    }
    if (desc->size && desc->size < base->desc.size) {
        return fw_fail(error, "it is smaller than its base '%s'; `added_size` is for a struct of its own", desc->base);
    }
    size_t described_size = desc->size + desc->added_size;
    for (int i = 0; i < desc->field_count; i++) {
        const char *fault = field_fault(&desc->fields[i], described_size ? described_size : base->desc.size);
        if (fault) {
            return fw_fail(error, "row %d of its field table: %s", i + 1, fault);
        }
    }
    return true;
}

static fw_entity_class *add_class(fw_registry *registry, const fw_class *desc) {
    fw_entity_class *type = fw_arena_alloc(&registry->arena, sizeof *type);
    *type = (fw_entity_class){.desc = *desc, .index = registry->classes.count, .named_fields.tag = FW_MEM_ENTITIES};
    type->desc.fields = NULL;
    fw_array_push(&registry->classes, FW_MEM_ENTITIES, type);
    return type;
}

static bool is_networked(const fw_entity_class *type) {
    bool found = type->desc.simulate || (type->desc.flags & (FW_CLASS_NETWORKED | FW_CLASS_ALWAYS_SENT));
    for (uint32_t i = 0; i < type->fields.count; i++) {
        found |= (type->fields.items[i].desc.flags & FW_NETWORKED) != 0;
    }
    return found;
}

bool fw_register_class(fw_registry *registry, const fw_class *desc) {
    const fw_entity_class *base = desc->base ? fw_find_class(registry, desc->base) : registry->classes.items[0];
    fw_error error;
    if (!check_class(desc, base, &error)) {
        fw_log(FW_LOG_ERROR, "cannot register the class '%s': %s", desc->name ? desc->name : "", error.message);
        registry->failed = true;
        return false;
    }
    fw_entity_class *type = add_class(registry, desc);
    if (desc->base) {
        type->base = base;
        inherit(&type->desc, &base->desc);
    }
    if (desc->added_size) {
        size_t alignment = _Alignof(max_align_t);
        type->added_offset = (base->desc.size + alignment - 1) / alignment * alignment;
        type->desc.size = type->added_offset + desc->added_size;
    }
    for (uint32_t i = 0; i < base->fields.count; i++) {
        fw_array_push(&type->fields, FW_MEM_ENTITIES, base->fields.items[i]);
    }
    if (desc->fields) {
        add_fields(registry, type, desc->fields, desc->field_count, desc->name);
    }
    index_fields(registry, type);
    fill_defaults(registry, type);
    type->is_networked = is_networked(type);
    fw_name_map_set(&registry->class_names, desc->name, type->index);
    return true;
}

fw_registry *fw_registry_create(void) {
    fw_registry *registry = FW_NEW(FW_MEM_ENTITIES, fw_registry);
    registry->arena.tag = registry->class_names.tag = registry->input_numbers.tag = FW_MEM_ENTITIES;
    fw_entity_class *plain = add_class(registry, &(fw_class){.name = "", .flags = FW_CLASS_ANY_KEYS});
    int count;
    const fw_field *common = fw_common_fields(&count);
    add_fields(registry, plain, common, count, NULL);
    index_fields(registry, plain);
    fill_defaults(registry, plain);
    return registry;
}

void fw_registry_destroy(fw_registry *registry) {
    if (!registry) {
        return;
    }
    for (uint32_t i = 0; i < registry->classes.count; i++) {
        fw_entity_class *type = registry->classes.items[i];
        fw_array_free(&type->fields);
        fw_array_free(&type->inputs);
        fw_name_map_free(&type->named_fields);
    }
    fw_array_free(&registry->classes);
    fw_name_map_free(&registry->class_names);
    fw_name_map_free(&registry->input_numbers);
    fw_arena_free(&registry->arena);
    fw_free(registry);
}
