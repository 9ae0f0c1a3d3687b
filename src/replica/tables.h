// The inside of a schema: tables of fields, and what each word of a packed state is.
#pragma once

#include "replica/schema.h"
#include "replica/values.h"

#define FW_UNBOUND UINT32_MAX

enum {
    FW_LAYOUT_KINDS = FW_LAYOUT_PROJECTILE + 1,
    FW_TABLE_WORD_LIMIT = 1024, // Of a class's fields, and of an engine struct
    FW_STATE_WORD_LIMIT = 2 * FW_TABLE_WORD_LIMIT,
    FW_STATE_TEXT_LIMIT = 32768, // Bytes, shared evenly between a state's texts
    FW_LAYOUT_LIMIT = 16384,
    FW_SCHEMA_WORD_LIMIT = 1 << 22, // Of all layouts together
    // How a word is coded. Lower codes are the order of a difference.
    FW_CODE_BOOL = FW_HIGHEST_ORDER + 1,
    FW_CODE_TEXT,
};

typedef struct fw_wire_field {
    const char *name;
    uint32_t type;   // An fw_type, or one of a later release
    uint32_t offset; // In this side's struct, or FW_UNBOUND
    float step;      // 0 for exact
    uint8_t order;
    bool is_hot;   // Changes most ticks. Hot fields come first
    uint8_t words; // 0 for as many as its type has
} fw_wire_field;

typedef struct fw_struct_fields {
    const fw_wire_field *items;
    uint32_t count;
    size_t size; // Of the struct
} fw_struct_fields;

fw_struct_fields fw_engine_fields(fw_layout_kind kind);

typedef enum fw_word_form {
    FW_WORD_SKIPPED,
    FW_WORD_PLAIN,
    FW_WORD_BOOL,
    FW_WORD_FLOAT,
    FW_WORD_ROUNDED,
    FW_WORD_TEXT,
} fw_word_form;

typedef struct fw_word {
    uint32_t offset;
    float step;
    uint8_t form, code;
} fw_word;

typedef struct fw_table {
    const fw_wire_field *fields;
    const fw_word *words;
    uint32_t field_count, word_count, hot_count;
} fw_table;

// A state is the engine's words, then the class's.
typedef struct fw_packing {
    fw_layout layout;
    const fw_table *engine;
    fw_table own;
    const uint8_t *codes;
    const uint16_t *text_words;
    uint32_t word_count, text_count, longest_text;
} fw_packing;

struct fw_schema {
    fw_arena arena;
    fw_table engine[FW_LAYOUT_KINDS];
    FW_ARRAY(fw_packing) packings;
    FW_ARRAY(uint32_t) first_layouts; // By class
    uint32_t total_words, widest;
};

uint32_t fw_words_in_type(uint32_t type);
fw_table fw_schema_make_table(fw_schema *schema, const fw_wire_field *fields, uint32_t count);
void fw_schema_add_layout(fw_schema *schema, fw_layout layout, fw_table own);
// Whether any layout sends it.
bool fw_field_travels(const fw_class_field *field);

void fw_put_schema(fw_bit_writer *out, const fw_schema *schema);
// NULL if it is malformed.
fw_schema *fw_get_schema(fw_bit_reader *in, const fw_registry *registry);

// `words` holds the state before, whose texts are kept where they are the same. False if `texts` is full, which leaves
// those that did not fit empty.
bool fw_pack_state(const fw_packing *packing, const void *state, const void *data, fw_texts *texts, uint32_t *words);
void fw_unpack_state(const fw_packing *packing, const uint32_t *words, const fw_texts *texts, void *state, void *data);
// Renumbers a state's texts for another table. False if that is full, as above.
bool fw_move_texts(const fw_packing *packing, uint32_t *words, const fw_texts *from, fw_texts *to);
