// Strict JSON, as a list of values that point into the text.
#pragma once

#include "base/array.h"
#include "base/error.h"

enum {
    FW_JSON_DEPTH_LIMIT = 64,
    FW_JSON_VALUE_LIMIT = 1 << 21,
};

typedef enum fw_json_kind {
    FW_JSON_WORD, // true, false or null
    FW_JSON_NUMBER,
    FW_JSON_STRING,
    FW_JSON_ARRAY,
    FW_JSON_OBJECT,
} fw_json_kind;

// The members of an array or an object follow it.
typedef struct fw_json {
    fw_json_kind kind;
    uint32_t size;  // In values, with itself and all that it holds
    uint32_t count; // Of members
    uint32_t key_length, length;
    char *key, *text; // Without quotes, and with escapes as written
    double number;
    bool is_digits; // A number with no sign, point or exponent
} fw_json;

// Gives the top value, for fw_free(); NULL if it fails. A key that writes an ASCII character as \u is refused, so keys
// can be compared as they stand.
fw_json *fw_parse_json(char *text, size_t size, fw_error *error);

// These take NULL for a value that is absent. Start with a `previous` of NULL, and stop at NULL.
const fw_json *fw_json_next(const fw_json *parent, const fw_json *previous);
// The first member with this key.
const fw_json *fw_json_get(const fw_json *object, const char *key);
bool fw_json_has_key(const fw_json *member, const char *key);
bool fw_json_is_text(const fw_json *value, const char *text);
