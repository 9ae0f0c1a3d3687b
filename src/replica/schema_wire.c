#include "replica/tables.h"

enum {
    COUNT_ORDER = 2,
    ORDER_BITS = 5,
    FIELD_WORD_LIMIT = 255,
    SCHEMA_FIELD_LIMIT = 1 << 18,
};

static void put_table(fw_bit_writer *out, const fw_table *table) {
    fw_put_number(out, table->field_count, COUNT_ORDER);
    for (uint32_t i = 0; i < table->field_count; i++) {
        const fw_wire_field *field = &table->fields[i];
        fw_put_text(out, NULL, field->name);
        fw_put_number(out, field->type, COUNT_ORDER);
        fw_put_number(out, field->words - 1u, 0);
        fw_put_float(out, field->step);
        fw_put_bits(out, field->order, ORDER_BITS);
        fw_put_flag(out, field->is_hot);
    }
}

void fw_put_schema(fw_bit_writer *out, const fw_schema *schema) {
    fw_put_number(out, FW_LAYOUT_KINDS, COUNT_ORDER);
    for (int kind = 0; kind < FW_LAYOUT_KINDS; kind++) {
        put_table(out, &schema->engine[kind]);
    }
    fw_put_number(out, schema->packings.count, COUNT_ORDER);
    for (uint32_t i = 0; i < schema->packings.count; i++) {
        const fw_packing *packing = &schema->packings.items[i];
        fw_put_number(out, packing->layout.kind, 0);
        fw_put_text(out, NULL, packing->layout.class_name);
        put_table(out, &packing->own);
    }
}

typedef struct schema_reader {
    fw_bit_reader *in;
    fw_schema *schema;
    uint32_t fields_left;
    FW_ARRAY(fw_wire_field) fields;
    fw_text_buffer name;
} schema_reader;

static const char *get_name(schema_reader *reader) {
    return fw_arena_strdup(&reader->schema->arena, fw_get_text(reader->in, NULL, reader->name));
}

static uint32_t local_offset(const fw_wire_field *field, fw_struct_fields engine, const fw_entity_class *type) {
    for (uint32_t i = 0; i < engine.count; i++) {
        if (engine.items[i].type == field->type && strcmp(engine.items[i].name, field->name) == 0) {
            return engine.items[i].offset;
        }
    }
    const fw_class_field *own = type ? fw_find_field(type, field->name) : NULL;
    return own && fw_field_travels(own) && own->desc.type == field->type ? (uint32_t)own->desc.offset : FW_UNBOUND;
}

// Bound to the engine's fields, or to a class's.
static fw_table get_table(schema_reader *reader, fw_struct_fields engine, const fw_entity_class *type) {
    fw_bit_reader *in = reader->in;
    uint32_t count = fw_get_number_to(in, COUNT_ORDER, reader->fields_left), words = 0;
    reader->fields_left -= count;
    reader->fields.count = 0;
    for (uint32_t i = 0; i < count && !in->failed; i++) {
        fw_wire_field field = {.name = get_name(reader)};
        field.type = fw_get_number(in, COUNT_ORDER);
        field.words = (uint8_t)(fw_get_number_to(in, 0, FIELD_WORD_LIMIT - 1) + 1);
        field.step = fw_get_float(in);
        field.order = (uint8_t)fw_get_bits(in, ORDER_BITS);
        field.is_hot = fw_get_flag(in);
        field.offset = field.words == fw_words_in_type(field.type) ? local_offset(&field, engine, type) : FW_UNBOUND;
        words += field.words;
        if (words > FW_TABLE_WORD_LIMIT) {
            fw_bits_fail(in);
        } else {
            fw_array_push(&reader->fields, FW_MEM_NET, field);
        }
    }
    return fw_schema_make_table(reader->schema, reader->fields.items, reader->fields.count);
}

fw_schema *fw_get_schema(fw_bit_reader *in, const fw_registry *registry) {
    fw_schema *schema = FW_NEW(FW_MEM_NET, fw_schema);
    schema->arena.tag = FW_MEM_NET;
    schema_reader reader = {.in = in, .schema = schema, .fields_left = SCHEMA_FIELD_LIMIT};
    uint32_t kinds = fw_get_number_to(in, COUNT_ORDER, FW_LAYOUT_KINDS);
    for (uint32_t kind = 0; kind < FW_LAYOUT_KINDS; kind++) {
        schema->engine[kind] = kind < kinds ? get_table(&reader, fw_engine_fields((fw_layout_kind)kind), NULL)
                                            : fw_schema_make_table(schema, NULL, 0);
    }
    uint32_t count = fw_get_number_to(in, COUNT_ORDER, FW_LAYOUT_LIMIT);
    for (uint32_t i = 0; i < count && !in->failed; i++) {
        fw_layout layout = {.kind = (fw_layout_kind)fw_get_number_to(in, 0, FW_LAYOUT_KINDS - 1)};
        layout.class_name = get_name(&reader);
        layout.type = *layout.class_name ? fw_find_class(registry, layout.class_name) : registry->classes.items[0];
        fw_schema_add_layout(schema, layout, get_table(&reader, (fw_struct_fields){0}, layout.type));
        if (schema->total_words > FW_SCHEMA_WORD_LIMIT) {
            fw_bits_fail(in);
        }
    }
    fw_array_free(&reader.fields);
    if (in->failed) {
        fw_schema_destroy(schema);
        return NULL;
    }
    return schema;
}
