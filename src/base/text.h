// UTF-8 strings. Nothing here depends on the locale, and only ASCII letters have a case.
#pragma once

#include <stdarg.h>

#include "base/array.h"
#include "base/bytes.h"
#include "base/error.h"

static inline char fw_lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}
static inline bool fw_is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}
static inline const char *fw_skip_space(const char *text) {
    while (fw_is_space(*text)) {
        text++;
    }
    return text;
}
static inline bool fw_is_digit(char c) {
    return c >= '0' && c <= '9';
}

// The name functions ignore letter case.
int fw_name_compare(const char *a, const char *b);
static inline bool fw_name_equal(const char *a, const char *b) {
    return fw_name_compare(a, b) == 0;
}
bool fw_name_starts_with(const char *name, const char *prefix);
bool fw_name_ends_with(const char *name, const char *suffix);
bool fw_name_contains(const char *name, const char *part);

// What follows the last slash, or all of it.
static inline const char *fw_last_part(const char *name) {
    const char *slash = strrchr(name, '/');
    return slash ? slash + 1 : name;
}

// These always end the buffer with a zero, and give false if the text had to be cut.
bool fw_copy_text(char *buffer, size_t size, const char *text);
bool fw_format(char *buffer, size_t size, const char *format, ...) FW_PRINTF(3, 4);
bool fw_vformat(char *buffer, size_t size, const char *format, va_list arguments) FW_PRINTF(3, 0);

// Reads a finite decimal number after any white space, and gives where it ends. NULL if there is none.
const char *fw_scan_number(const char *text, double *value);
// The whole text, apart from white space, must be one number, or `count` of them that each fit a float.
bool fw_parse_number(const char *text, double *value);
bool fw_parse_floats(const char *text, float *values, int count);

// Replaces control characters, other than tabs and newlines, and broken UTF-8 with '?'.
void fw_make_printable(char *text);
// Makes a text file's bytes plain UTF-8 in place: drops a BOM, and converts UTF-16 that has one. Zero bytes are
// refused.
bool fw_decode_text(fw_bytes *bytes, const char *file_name, fw_error *error);

// Continues a hash over a decoded text file, whatever its line ends and with or without a last one. It spoils the
// bytes.
uint64_t fw_hash_text_file(uint64_t hash, fw_bytes *bytes);

// Text that grows; `items` ends with a zero once anything has been added. Free it with fw_array_free().
typedef FW_ARRAY(char) fw_string;
void fw_string_append(fw_string *string, const char *text, size_t length);
void fw_string_format(fw_string *string, const char *format, ...) FW_PRINTF(2, 3);
