#include "entity/fgd.h"

#include "entity/value.h"

// What the level's readers and the light baker take, which no field table has.
static const char compiler_classes[] =
    "@SolidClass = func_detail : \"Brushes that join the world, and hide nothing from computed visibility.\" []\n\n"
    "@SolidClass = func_ladder : \"Brushes that join the world as a ladder.\" []\n\n";
static const char *const light_keys[] = {
    [FW_EDITOR_HAMMER] =
        "    _light(color255) : \"Brightness\" : \"255 255 255 200\" : \"Red, green, blue and strength\"\n",
    [FW_EDITOR_TRENCHBROOM] = "    light(integer) : \"Brightness\" : 300 : \"About how far it reaches\"\n"
                              "    _color(color255) : \"Colour\" : \"255 255 255\"\n",
};

// An FGD has no escapes, and Hammer ends a string at a line's end.
static void write_quoted(fw_string *text, const char *words) {
    fw_string_append(text, "\"", 1);
    for (const char *c = words ? words : ""; *c; c++) {
        fw_string_append(text, *c == '"' || *c == '`' ? "'" : *c == '\\' ? "/" : fw_is_space(*c) ? " " : c, 1);
    }
    fw_string_append(text, "\"", 1);
}

static bool is_word(const char *name) {
    bool is = *name != 0;
    for (const char *c = name; *c; c++) {
        is &= *c == '_' || fw_is_digit(*c) || (fw_lower(*c) >= 'a' && fw_lower(*c) <= 'z');
    }
    return is;
}

static const char *string_type(const char *key, fw_editor editor) {
    static const char *const targets[] = {"target", "parentname", "filtername", "damagefilter", "landmark", "altpath"};
    for (size_t i = 0; i < FW_COUNT(targets); i++) {
        if (fw_name_equal(key, targets[i])) {
            return "target_destination";
        }
    }
    if (fw_name_equal(key, "model") && editor == FW_EDITOR_HAMMER) {
        return "studio";
    }
    return fw_name_equal(key, "targetname") ? "target_source" : "string";
}

static const char *key_type(const fw_class_field *field, fw_editor editor) {
    bool is_hammer = editor == FW_EDITOR_HAMMER;
    switch (field->desc.type) {
    case FW_TYPE_BOOL:
        return "choices";
    case FW_TYPE_INT:
    case FW_TYPE_TICK:
        return "integer";
    case FW_TYPE_FLOAT:
        return "float";
    case FW_TYPE_COLOR:
        return "color255";
    case FW_TYPE_VEC3:
        return is_hammer ? "vector" : "string";
    case FW_TYPE_ANGLES:
        return is_hammer ? "angle" : "string";
    case FW_TYPE_ENTITY:
        return "target_destination";
    default:
        return string_type(field->name, editor);
    }
}

static void write_key(fw_string *text, const fw_class_field *field, fw_editor editor) {
    const fw_field *desc = &field->desc;
    fw_string_format(text, "    %s(%s) : \"%s\" : ", field->name, key_type(field, editor), field->name);
    fw_value value = FW_FLOAT_VALUE((float)desc->initial);
    char digits[FW_VALUE_TEXT_SIZE];
    if (desc->type == FW_TYPE_BOOL || desc->type == FW_TYPE_INT || desc->type == FW_TYPE_TICK) {
        value = FW_INT_VALUE((int)desc->initial);
        if (desc->initial_text) {
            fw_parse_value(desc->initial_text, FW_TYPE_INT, &value);
        }
        fw_string_format(text, "%d", value.integer);
    } else if (desc->initial_text || desc->type == FW_TYPE_FLOAT) {
        write_quoted(text, desc->initial_text ? desc->initial_text : fw_format_value(&value, digits));
    } else {
        write_quoted(text, desc->type == FW_TYPE_VEC3 || desc->type == FW_TYPE_ANGLES ? "0 0 0" : "");
    }
    fw_string_append(text, " : ", 3);
    write_quoted(text, desc->help);
    fw_string_format(text, desc->type == FW_TYPE_BOOL ? " = [ 0 : \"No\" 1 : \"Yes\" ]\n" : "\n");
}

static void write_wire(fw_string *text, const char *kind, const char *name, fw_type type, const char *help) {
    static const char *const types[FW_TYPE_ANY + 1] = {[FW_TYPE_NONE] = "void",
                                                       [FW_TYPE_BOOL] = "bool",
                                                       [FW_TYPE_INT] = "integer",
                                                       [FW_TYPE_FLOAT] = "float",
                                                       [FW_TYPE_COLOR] = "color255"};
    fw_string_format(text, "    %s %s(%s) : ", kind, name, types[type] ? types[type] : "string");
    write_quoted(text, help);
    fw_string_append(text, "\n", 1);
}

// The editor writes these itself, and a brush entity has no model of its own and is built already turned.
static bool is_offered(const fw_entity_class *type, const fw_class_field *field) {
    const char *name = field->name;
    bool is_brush = type->desc.flags & FW_CLASS_BRUSH;
    return field->desc.key && !(field->desc.flags & FW_READ_ONLY) && !fw_name_equal(name, "classname") &&
           !fw_name_equal(name, "spawnflags") && !fw_name_equal(name, "origin") &&
           !(is_brush && (fw_name_equal(name, "model") || fw_name_equal(name, "angles")));
}

static void write_field(fw_string *text, const fw_entity_class *type, const fw_class_field *field, fw_editor editor) {
    const fw_field *desc = &field->desc;
    bool is_hammer = editor == FW_EDITOR_HAMMER;
    if (desc->kind == FW_FIELD_VALUE && is_offered(type, field)) {
        write_key(text, field, editor);
    }
    if (desc->kind == FW_FIELD_OUTPUT && !is_hammer) {
        fw_string_format(text, "    %s(string) : \"Output: target,input,value,delay,times\" : \"\" : ", field->name);
        write_quoted(text, desc->help);
        fw_string_append(text, "\n", 1);
    } else if (desc->kind == FW_FIELD_OUTPUT) {
        write_wire(text, "output", field->name, FW_TYPE_NONE, desc->help);
    } else if (is_hammer && (desc->kind == FW_FIELD_INPUT || (desc->input && is_word(desc->input)))) {
        write_wire(text, "input", desc->kind == FW_FIELD_INPUT ? field->name : desc->input, desc->type, desc->help);
    }
}

// A later row for the same bit wins.
static void write_flags(fw_string *text, const fw_entity_class *type) {
    bool has_any = false;
    for (int bit = 0; bit < 31; bit++) {
        const fw_field *found = NULL;
        for (uint32_t i = 0; i < type->fields.count; i++) {
            const fw_field *desc = &type->fields.items[i].desc;
            found = desc->kind == FW_FIELD_SPAWNFLAG && desc->initial == (double)(1 << bit) ? desc : found;
        }
        if (found) {
            fw_string_format(text, "%s        %d : ", has_any ? "" : "    spawnflags(flags) =\n    [\n", 1 << bit);
            write_quoted(text, found->help);
            // A trigger that admits nobody is of no use, so a new one admits players.
            fw_string_format(text, " : %d\n", bit == 0 && fw_name_starts_with(type->desc.name, "trigger_"));
            has_any = true;
        }
    }
    fw_string_format(text, "%s", has_any ? "    ]\n" : "");
}

static void write_heading(fw_string *text, const fw_entity_class *type, fw_editor editor) {
    const fw_class *desc = &type->desc;
    if ((desc->flags & FW_CLASS_BRUSH) || fw_name_equal(desc->name, "worldspawn")) {
        fw_string_format(text, "@SolidClass");
    } else if (desc->flags & FW_CLASS_SPAWN_POINT) {
        fw_string_format(text, "@PointClass size(-16 -16 0, 16 16 72) color(80 220 100)");
    } else if (fw_name_starts_with(desc->name, "prop_")) {
        fw_string_format(text, "@PointClass %s",
                         editor == FW_EDITOR_HAMMER
                             ? "studio()"
                             : "size(-16 -16 -16, 16 16 16) color(220 150 70) model({ \"path\": model })");
    } else {
        fw_string_format(text, "@PointClass size(-8 -8 -8, 8 8 8) color(%s)",
                         fw_name_starts_with(desc->name, "light") ? "255 240 150" : "150 170 230");
    }
    fw_string_format(text, " = %s : ", desc->name);
    write_quoted(text, desc->help);
    fw_string_format(text, "\n[\n");
}

static bool can_be_placed(const fw_registry *registry, const fw_entity_class *type) {
    const fw_class *desc = &type->desc;
    return is_word(desc->name) && fw_find_class(registry, desc->name) == type && !(desc->flags & FW_CLASS_ABSTRACT) &&
           !desc->simulate && !fw_name_starts_with(desc->name, "q3_") && !fw_name_equal(desc->name, "player");
}

// Each class is written whole, since the two editors differ over what a base's flags and defaults become.
void fw_write_fgd(const fw_registry *registry, fw_editor editor, fw_string *text) {
    fw_string_format(text, "// Written by --export-editor-config from the game's field tables.\n\n");
    bool has_detail = false;
    for (uint32_t i = 0; i < registry->classes.count; i++) {
        const fw_entity_class *type = registry->classes.items[i];
        if (!can_be_placed(registry, type)) {
            continue;
        }
        has_detail |= fw_name_equal(type->desc.name, "func_detail") || fw_name_equal(type->desc.name, "func_ladder");
        write_heading(text, type, editor);
        bool is_world = fw_name_equal(type->desc.name, "worldspawn");
        for (uint32_t j = 0; j < type->fields.count; j++) {
            const fw_class_field *field = &type->fields.items[j];
            if (!field->hidden && field->name && is_word(field->name) && (field->declarer || !is_world)) {
                write_field(text, type, field, editor);
            }
        }
        if (fw_name_starts_with(type->desc.name, "light") && !fw_find_field(type, "_light")) {
            fw_string_format(text, "%s", light_keys[editor]);
        }
        write_flags(text, type);
        fw_string_format(text, "]\n\n");
    }
    fw_string_format(text, "%s", has_detail ? "" : compiler_classes);
}
