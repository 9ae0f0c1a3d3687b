#include "base/text.h"
#include "replica/tables.h"

enum {
    EXACT_FLOAT_ORDER = 22,
    ROUNDED_ORDER = 4,
    PLAIN_ORDER = 2,
};

uint32_t fw_words_in_type(uint32_t type) {
    if (type == FW_TYPE_VEC3 || type == FW_TYPE_ANGLES) {
        return 3;
    }
    return type == FW_TYPE_ENTITY || type == FW_TYPE_TICK ? 2 : 1;
}

static bool holds_floats(uint32_t type) {
    return type == FW_TYPE_FLOAT || type == FW_TYPE_VEC3 || type == FW_TYPE_ANGLES;
}

static fw_word word_of(const fw_wire_field *field, uint32_t part) {
    fw_word word = {field->offset + 4 * part, field->step, FW_WORD_PLAIN, field->order};
    if (holds_floats(field->type)) {
        word.form = field->step > 0 ? FW_WORD_ROUNDED : FW_WORD_FLOAT;
    } else if (field->type == FW_TYPE_BOOL) {
        word.form = FW_WORD_BOOL;
        word.code = FW_CODE_BOOL;
    } else if (field->type == FW_TYPE_STRING) {
        word.form = FW_WORD_TEXT;
        word.code = FW_CODE_TEXT;
    }
    return field->offset == FW_UNBOUND ? (fw_word){.code = word.code} : word;
}

fw_table fw_schema_make_table(fw_schema *schema, const fw_wire_field *fields, uint32_t count) {
    fw_wire_field *copies = fw_arena_alloc(&schema->arena, count * sizeof *copies);
    fw_table table = {.fields = copies, .field_count = count};
    for (uint32_t i = 0; i < count; i++) {
        copies[i] = fields[i];
        copies[i].words = fields[i].words ? fields[i].words : (uint8_t)fw_words_in_type(fields[i].type);
        table.word_count += copies[i].words;
        table.hot_count = fields[i].is_hot ? table.word_count : table.hot_count;
    }
    fw_word *word = fw_arena_alloc(&schema->arena, table.word_count * sizeof *word);
    table.words = word;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t part = 0; part < copies[i].words; part++) {
            *word++ = word_of(&copies[i], part);
        }
    }
    return table;
}

void fw_schema_add_layout(fw_schema *schema, fw_layout layout, fw_table own) {
    const fw_table *engine = &schema->engine[layout.kind];
    fw_packing packing = {layout, engine, own, .word_count = engine->word_count + own.word_count};
    uint8_t *codes = fw_arena_alloc(&schema->arena, packing.word_count);
    uint16_t text_words[FW_STATE_WORD_LIMIT];
    for (uint32_t i = 0; i < packing.word_count; i++) {
        codes[i] = i < engine->word_count ? engine->words[i].code : own.words[i - engine->word_count].code;
        if (codes[i] == FW_CODE_TEXT) {
            text_words[packing.text_count++] = (uint16_t)i;
        }
    }
    size_t size = packing.text_count * sizeof *text_words;
    packing.codes = codes;
    packing.text_words = memcpy(fw_arena_alloc(&schema->arena, size), text_words, size);
    packing.longest_text = packing.text_count > 2 ? FW_STATE_TEXT_LIMIT / packing.text_count : FW_TEXT_LIMIT;
    fw_array_push(&schema->packings, FW_MEM_NET, packing);
    schema->total_words += packing.word_count;
    schema->widest = packing.word_count > schema->widest ? packing.word_count : schema->widest;
}

bool fw_field_travels(const fw_class_field *field) {
    return field->declarer && !field->hidden && field->desc.kind == FW_FIELD_VALUE &&
           field->desc.type >= FW_TYPE_BOOL && field->desc.type <= FW_TYPE_TICK &&
           field->desc.flags & (FW_NETWORKED | FW_OWNER_ONLY | FW_PREDICTED);
}

static void add_class_layout(fw_schema *schema, const fw_entity_class *type, fw_layout_kind kind) {
    bool is_exact = kind == FW_LAYOUT_OWNER || kind == FW_LAYOUT_PROJECTILE;
    FW_ARRAY(fw_wire_field) fields = {0};
    uint32_t words = 0;
    for (uint32_t i = 0; i < type->fields.count; i++) {
        const fw_class_field *field = &type->fields.items[i];
        const fw_field *desc = &field->desc;
        if (!fw_field_travels(field) || (!is_exact && (desc->flags & (FW_NETWORKED | FW_OWNER_ONLY)) != FW_NETWORKED)) {
            continue;
        }
        words += fw_words_in_type(desc->type);
        if (words > FW_TABLE_WORD_LIMIT) {
            fw_log(FW_LOG_ERROR, "the class '%s' has over %d networked numbers: '%s' and later fields are not sent",
                   type->desc.name, FW_TABLE_WORD_LIMIT, field->name);
            break;
        }
        fw_wire_field wire = {field->name, desc->type, (uint32_t)desc->offset, .order = PLAIN_ORDER};
        if (holds_floats(desc->type)) {
            wire.step = !is_exact && isfinite(desc->precision) && desc->precision > 0 ? desc->precision : 0;
            wire.order = wire.step > 0 ? ROUNDED_ORDER : EXACT_FLOAT_ORDER;
        }
        fw_array_push(&fields, FW_MEM_NET, wire);
    }
    fw_table own = fw_schema_make_table(schema, fields.items, fields.count);
    fw_schema_add_layout(schema, (fw_layout){kind, type->desc.name, type}, own);
    fw_array_free(&fields);
}

fw_schema *fw_schema_build(const fw_registry *registry) {
    fw_schema *schema = FW_NEW(FW_MEM_NET, fw_schema);
    schema->arena.tag = FW_MEM_NET;
    for (int kind = 0; kind < FW_LAYOUT_KINDS; kind++) {
        fw_struct_fields fields = fw_engine_fields((fw_layout_kind)kind);
        schema->engine[kind] = fw_schema_make_table(schema, fields.items, fields.count);
    }
    for (uint32_t i = 0; i < registry->classes.count; i++) {
        const fw_entity_class *type = registry->classes.items[i];
        bool is_player = fw_name_equal(type->desc.name, "player");
        fw_array_push(&schema->first_layouts, FW_MEM_NET, schema->packings.count);
        add_class_layout(schema, type, is_player ? FW_LAYOUT_PLAYER : FW_LAYOUT_ENTITY);
        if (is_player || type->desc.simulate) {
            add_class_layout(schema, type, is_player ? FW_LAYOUT_OWNER : FW_LAYOUT_PROJECTILE);
        }
    }
    return schema;
}

void fw_schema_destroy(fw_schema *schema) {
    if (schema) {
        fw_arena_free(&schema->arena);
        fw_array_free(&schema->packings);
        fw_array_free(&schema->first_layouts);
        fw_free(schema);
    }
}

uint32_t fw_layout_number(const fw_schema *schema, const fw_entity_class *type, fw_layout_kind kind) {
    return schema->first_layouts.items[type->index] + (kind == FW_LAYOUT_OWNER || kind == FW_LAYOUT_PROJECTILE);
}

const fw_layout *fw_layout_at(const fw_schema *schema, uint32_t number) {
    return &schema->packings.items[number].layout;
}
