#include "base/text.h"

#include <float.h>
#include <iconv.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/hash.h"

int fw_name_compare(const char *a, const char *b) {
    while (*a && fw_lower(*a) == fw_lower(*b)) {
        a++;
        b++;
    }
    return (unsigned char)fw_lower(*a) - (unsigned char)fw_lower(*b);
}

bool fw_name_starts_with(const char *name, const char *prefix) {
    while (*prefix && fw_lower(*name) == fw_lower(*prefix)) {
        name++;
        prefix++;
    }
    return !*prefix;
}

bool fw_name_ends_with(const char *name, const char *suffix) {
    size_t length = strlen(name);
    size_t suffix_length = strlen(suffix);
    return length >= suffix_length && fw_name_equal(name + length - suffix_length, suffix);
}

bool fw_name_contains(const char *name, const char *part) {
    while (!fw_name_starts_with(name, part)) {
        if (!*name++) {
            return false;
        }
    }
    return true;
}

bool fw_copy_text(char *buffer, size_t size, const char *text) {
    size_t length = strnlen(text, size - 1);
    bool whole = !text[length];
    memmove(buffer, text, length);
    buffer[length] = 0;
    return whole;
}

// A game may set any locale. The C library hands out its built-in "C" one without allocating.
static locale_t plain_locale(void) {
    return newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

FW_PRINTF(3, 0) static size_t format_plainly(char *buffer, size_t size, const char *format, va_list arguments) {
    locale_t previous = uselocale(plain_locale());
    int length = vsnprintf(buffer, size, format, arguments);
    freelocale(uselocale(previous));
    return length < 0 ? 0 : (size_t)length;
}

bool fw_vformat(char *buffer, size_t size, const char *format, va_list arguments) {
    return format_plainly(buffer, size, format, arguments) < size;
}

bool fw_format(char *buffer, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    bool whole = fw_vformat(buffer, size, format, arguments);
    va_end(arguments);
    return whole;
}

const char *fw_scan_number(const char *text, double *value) {
    text = fw_skip_space(text);
    const char *digits = text + (*text == '-' || *text == '+');
    if ((!fw_is_digit(*digits) && *digits != '.') || fw_name_starts_with(digits, "0x")) {
        return NULL;
    }
    locale_t locale = plain_locale();
    char *end;
    double number = strtod_l(text, &end, locale);
    freelocale(locale);
    if (end == text || !isfinite(number)) {
        return NULL;
    }
    *value = number;
    return end;
}

bool fw_parse_number(const char *text, double *value) {
    const char *end = fw_scan_number(text, value);
    return end && !*fw_skip_space(end);
}

bool fw_parse_floats(const char *text, float *values, int count) {
    for (int i = 0; i < count; i++) {
        double number;
        text = fw_scan_number(text, &number);
        if (!text || fabs(number) > FLT_MAX || (*text && !fw_is_space(*text))) {
            return false;
        }
        values[i] = (float)number;
    }
    return !*fw_skip_space(text);
}

// The length of the well-formed, printable character at `text`, or 0.
static int printable_length(const uint8_t *text) {
    if (text[0] < 0x80) {
        return (text[0] >= ' ' && text[0] != 0x7f) || text[0] == '\t' || text[0] == '\n';
    }
    int length = text[0] >= 0xf0 ? 4 : text[0] >= 0xe0 ? 3 : 2;
    uint32_t code = text[0] & (0x7fu >> length);
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | (text[i] & 0x3fu);
    }
    // Two-byte codes below 0xa0 are control characters, which terminals obey like escapes.
    static const uint32_t lowest[] = {0, 0, 0xa0, 0x800, 0x10000};
    bool valid = text[0] >= 0xc2 && text[0] <= 0xf4 && code >= lowest[length] && code <= 0x10ffff &&
                 (code < 0xd800 || code > 0xdfff);
    return valid ? length : 0;
}

void fw_make_printable(char *text) {
    while (*text) {
        int length = printable_length((const uint8_t *)text);
        if (length == 0) {
            *text++ = '?';
        }
        text += length;
    }
}

static bool convert_utf16(fw_bytes *bytes, const char *file_name, fw_error *error) {
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1) {
        return fw_fail(error, "%s: this system cannot convert UTF-16; save the file as UTF-8", file_name);
    }
    size_t capacity = bytes->size / 2 * 3;
    uint8_t *converted = fw_alloc(FW_MEM_FILES, capacity + 1);
    char *in = (char *)bytes->data;
    char *out = (char *)converted;
    size_t in_left = bytes->size;
    size_t out_left = capacity;
    size_t result = iconv(converter, &in, &in_left, &out, &out_left);
    iconv_close(converter);
    if (result == (size_t)-1) {
        fw_free(converted);
        return fw_fail(error, "%s: byte %zu: broken UTF-16", file_name, bytes->size - in_left);
    }
    fw_free(bytes->data);
    *bytes = (fw_bytes){converted, capacity - out_left};
    return true;
}

bool fw_decode_text(fw_bytes *bytes, const char *file_name, fw_error *error) {
    if (bytes->size >= 3 && memcmp(bytes->data, "\xef\xbb\xbf", 3) == 0) {
        bytes->size -= 3;
        memmove(bytes->data, bytes->data + 3, bytes->size + 1);
    } else if (bytes->size >= 2 &&
               (memcmp(bytes->data, "\xff\xfe", 2) == 0 || memcmp(bytes->data, "\xfe\xff", 2) == 0)) {
        if (!convert_utf16(bytes, file_name, error)) {
            return false;
        }
    }
    // Some editors end a file with a zero.
    while (bytes->size > 0 && bytes->data[bytes->size - 1] == 0) {
        bytes->size--;
    }
    size_t length = strlen((const char *)bytes->data);
    if (length < bytes->size) {
        return fw_fail(error, "%s: byte %zu is zero: this is not UTF-8 text, nor UTF-16 with a byte order mark",
                       file_name, length);
    }
    return true;
}

uint64_t fw_hash_text_file(uint64_t hash, fw_bytes *bytes) {
    size_t kept = 0;
    for (size_t i = 0; i < bytes->size; i++) {
        bytes->data[kept] = bytes->data[i];
        kept += bytes->data[i] != '\r';
    }
    // The zero byte after the text leaves room.
    if (kept > 0 && bytes->data[kept - 1] != '\n') {
        bytes->data[kept++] = '\n';
    }
    return fw_hash_file(hash, bytes->data, kept);
}

void fw_string_append(fw_string *string, const char *text, size_t length) {
    fw_array_reserve(string, FW_MEM_GENERAL, string->count + length + 1);
    memcpy(string->items + string->count, text, length);
    string->count += (uint32_t)length;
    string->items[string->count] = 0;
}

void fw_string_format(fw_string *string, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = format_plainly(NULL, 0, format, arguments);
    va_end(arguments);
    fw_array_reserve(string, FW_MEM_GENERAL, string->count + length + 1);
    va_start(arguments, format);
    format_plainly(string->items + string->count, length + 1, format, arguments);
    va_end(arguments);
    string->count += (uint32_t)length;
}
