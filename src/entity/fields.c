// Reading and writing an entity's fields by name.
#include "base/text.h"
#include "entity/world.h"

static bool convert_to_text(fw_world *world, fw_value *value) {
    if (value->type == FW_TYPE_ENTITY) {
        const fw_common *common = fw_common_of(world, value->entity);
        *value = FW_STRING_VALUE(common ? common->name : "");
    } else {
        *value = FW_STRING_VALUE(fw_format_value(value, world->converted_text));
    }
    return true;
}

bool fw_convert_value(fw_world *world, fw_value *value, fw_type type) {
    if (type == FW_TYPE_NONE) {
        *value = FW_NO_VALUE;
    }
    if (type == FW_TYPE_STRING) {
        return convert_to_text(world, value);
    }
    if (value->type == FW_TYPE_VEC3 || value->type == FW_TYPE_ANGLES) {
        value->type = type == FW_TYPE_VEC3 || type == FW_TYPE_ANGLES ? type : value->type;
        return (value->type == type || type == FW_TYPE_ANY) && fw_vec3_is_finite(value->vector);
    }
    if (type == FW_TYPE_ANY || (value->type == type && type != FW_TYPE_FLOAT)) {
        return true;
    }
    if (value->type == FW_TYPE_STRING) {
        const char *text = value->text ? value->text : "";
        if (type != FW_TYPE_ENTITY) {
            return fw_parse_value(text, type, value);
        }
        *value = FW_ENTITY_VALUE(fw_find(world, text, NULL));
        return true;
    }
    return fw_convert_number(value, type);
}

void fw_write_field(fw_world *world, fw_entity_record *record, const fw_class_field *field, fw_value value) {
    if (value.type == FW_TYPE_STRING) {
        value.text = fw_keep_text(world, value.text);
    }
    fw_store_value(fw_field_address(record, field), &value);
    if (!field->declarer || record->type->is_networked) {
        fw_note_news(world, record);
    }
    // The engine's own fields keep indexes true, so theirs run before the spawn too.
    if (field->desc.changed && (record->spawned || !field->declarer)) {
        field->desc.changed(fw_self_for(world, record));
    }
}

static const fw_class_field *value_field(const fw_entity_record *record, const char *name) {
    const fw_class_field *field = record ? fw_find_field(record->type, name) : NULL;
    return field && field->desc.kind == FW_FIELD_VALUE ? field : NULL;
}

fw_value fw_get_field(const fw_world *world, fw_entity entity, const char *name) {
    fw_entity_record *record = fw_record_of(world, entity);
    const fw_class_field *field = value_field(record, name);
    return field ? fw_load_value(fw_field_address(record, field), field->desc.type) : FW_NO_VALUE;
}

bool fw_set_field(fw_world *world, fw_entity entity, const char *name, fw_value value) {
    fw_entity_record *record = fw_record_of(world, entity);
    const fw_class_field *field = value_field(record, name);
    if (!field || (field->desc.flags & FW_READ_ONLY) || !fw_convert_value(world, &value, field->desc.type)) {
        return false;
    }
    fw_write_field(world, record, field, value);
    return true;
}

// Quake's one angle: a yaw, or -1 for up and -2 for down. On brushes it is a direction of travel, never a rotation.
static bool set_single_angle(fw_world *world, fw_entity_record *record, const char *text) {
    fw_value angle;
    if (!fw_parse_value(text, FW_TYPE_FLOAT, &angle)) {
        return false;
    }
    fw_value angles = {.type = FW_TYPE_ANGLES, .angles = {0, angle.number, 0}};
    if (angle.number == -1 || angle.number == -2) {
        angles.angles = (fw_angles){angle.number == -1 ? -90.0f : 90.0f, 0, 0};
    }
    fw_set_field(world, record->handle, record->common.has_brushes ? "movedir" : "angles", angles);
    return true;
}

static bool set_unlisted_key(fw_world *world, fw_entity_record *record, const char *key, const char *text) {
    if (fw_name_equal(key, "angle") && set_single_angle(world, record, text)) {
        return true;
    }
    // A leading underscore marks a key for the map compiler or the editor.
    bool expected = *key == '_' || (record->type->desc.flags & FW_CLASS_ANY_KEYS);
    if (!expected && fw_first_warning(world, record->common.classname, key)) {
        fw_warn_about(world, record, "unknown key '%s'", key);
    }
    return expected;
}

bool fw_set_key(fw_world *world, fw_entity entity, const char *key, const char *value) {
    fw_entity_record *record = fw_record_of(world, entity);
    if (!record) {
        return false;
    }
    // A .map cannot repeat a key, so it numbers them: "OnTrigger#2".
    char name[128];
    fw_copy_text(name, sizeof name, key);
    name[strcspn(name, "#")] = 0;
    const fw_class_field *field = fw_find_field(record->type, name);
    if (!field) {
        return set_unlisted_key(world, record, name, value);
    }
    if (field->desc.kind == FW_FIELD_OUTPUT) {
        return fw_add_connection(world, record, fw_field_address(record, field), value);
    }
    // A blank number leaves the default, as in an editor.
    bool has_no_effect = field->desc.kind == FW_FIELD_UNUSED_KEY || (!*value && field->desc.type != FW_TYPE_STRING);
    if (has_no_effect || fw_set_field(world, entity, name, FW_STRING_VALUE(value))) {
        return true;
    }
    if (fw_first_warning(world, record->common.classname, name)) {
        if (field->desc.flags & FW_READ_ONLY) {
            fw_warn_about(world, record, "the key '%s' cannot be set", name);
        } else {
            fw_warn_about(world, record, "the key '%s' takes %s, not \"%s\"", name, fw_type_name(field->desc.type),
                          value);
        }
    }
    return false;
}

void fw_set_health(fw_world *world, fw_entity entity, int health) {
    fw_entity_record *record = fw_record_of(world, entity);
    if (record) {
        record->common.health = health;
    }
}

void fw_set_team(fw_world *world, fw_entity entity, int team) {
    fw_set_field(world, entity, "TeamNum", FW_INT_VALUE(team));
}

void fw_set_solid(fw_world *world, fw_entity entity, fw_solid solid) {
    fw_entity_record *record = fw_record_of(world, entity);
    if (record && record->common.solid != solid) {
        record->common.solid = solid;
        fw_note_change(world, record);
    }
}

void fw_set_visible(fw_world *world, fw_entity entity, bool visible) {
    fw_entity_record *record = fw_record_of(world, entity);
    if (record && record->common.visible != visible) {
        record->common.visible = visible;
        fw_note_change(world, record);
    }
}

void fw_set_box(fw_world *world, fw_entity entity, fw_bounds box) {
    fw_entity_record *record = fw_record_of(world, entity);
    if (record && !record->common.has_brushes && fw_vec3_is_finite(box.min) && fw_vec3_is_finite(box.max)) {
        record->common.bounds = fw_bounds_add_point((fw_bounds){box.min, box.min}, box.max);
        record->has_own_box = true;
        fw_refresh_model_shape(world, record);
    }
}
