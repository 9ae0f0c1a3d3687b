#include "formats/json.h"

#include "base/text.h"

typedef struct parser {
    char *at, *end;
    FW_ARRAY(fw_json) values;
    const char *fault;
} parser;

static bool refuse(parser *p, const char *fault) {
    p->fault = fault;
    return false;
}

static bool take(parser *p, const char *choices) {
    bool is_there = p->at < p->end && *p->at && strchr(choices, *p->at);
    p->at += is_there;
    return is_there;
}

static size_t take_all(parser *p, const char *choices) {
    size_t count = 0;
    while (take(p, choices)) {
        count++;
    }
    return count;
}

static bool take_word(parser *p, const char *word) {
    bool is_there = (size_t)(p->end - p->at) >= strlen(word) && memcmp(p->at, word, strlen(word)) == 0;
    p->at += is_there ? strlen(word) : 0;
    return is_there;
}

static bool take_mark(parser *p, const char *mark) {
    take_all(p, " \t\r\n");
    return take(p, mark);
}

// Below zero if the four digits are not there.
static int read_code_unit(parser *p) {
    int unit = 0;
    for (int i = 0; i < 4; i++) {
        if (!take(p, "0123456789abcdefABCDEF")) {
            return -1;
        }
        unit = unit * 16 + (fw_is_digit(p->at[-1]) ? p->at[-1] - '0' : fw_lower(p->at[-1]) - 'a' + 10);
    }
    return unit;
}

static bool read_escape(parser *p, bool is_key) {
    if (!take(p, "u")) {
        return take(p, "\"\\/bfnrt");
    }
    int unit = read_code_unit(p);
    if (unit >= 0 && unit / 0x400 == 0x36) {
        return take_word(p, "\\u") && read_code_unit(p) / 0x400 == 0x37;
    }
    return unit >= (is_key ? 0x80 : 1) && unit / 0x400 != 0x37;
}

// After the opening quote.
static bool read_string(parser *p, bool is_key, char **text, uint32_t *length) {
    *text = p->at;
    while (p->at < p->end && *p->at != '"' && (uint8_t)*p->at >= ' ') {
        if (*p->at++ == '\\' && !read_escape(p, is_key)) {
            return refuse(p, "a string has a bad escape");
        }
    }
    *length = (uint32_t)(p->at - *text);
    return take(p, "\"") || refuse(p, "a string does not end");
}

static bool read_number(parser *p, fw_json *value) {
    static const char digits[] = "0123456789";
    const char *start = p->at;
    take(p, "-");
    bool is_formed = take(p, "0") || take_all(p, digits) > 0;
    is_formed = is_formed && (!take(p, ".") || take_all(p, digits) > 0);
    if (is_formed && take(p, "eE")) {
        size_t most = take(p, "+-") && p->at[-1] == '-' ? 3 : 2;
        take_all(p, "0");
        is_formed = take_all(p, digits) <= most && fw_is_digit(p->at[-1]);
    }
    char text[64];
    if (!is_formed || !fw_format(text, sizeof text, "%.*s", (int)(p->at - start), start) ||
        !fw_parse_number(text, &value->number)) {
        return refuse(p, "expected a value");
    }
    value->is_digits = !text[strspn(text, digits)];
    return true;
}

static bool read_value(parser *p, fw_json value, int depth);

static bool read_members(parser *p, fw_json *parent, int depth) {
    const char *closer = parent->kind == FW_JSON_OBJECT ? "}" : "]";
    if (take_mark(p, closer)) {
        return true;
    }
    do {
        fw_json member = {0};
        if (parent->kind == FW_JSON_OBJECT &&
            !(take_mark(p, "\"") && read_string(p, true, &member.key, &member.key_length) && take_mark(p, ":"))) {
            return refuse(p, "expected a key and ':'");
        }
        if (!read_value(p, member, depth + 1)) {
            return false;
        }
        parent->count++;
    } while (take_mark(p, ","));
    return take(p, closer) || refuse(p, "expected ',' or a closing bracket");
}

static bool read_value(parser *p, fw_json value, int depth) {
    uint32_t place = p->values.count;
    if (depth > FW_JSON_DEPTH_LIMIT || place == FW_JSON_VALUE_LIMIT) {
        return refuse(p, "it is nested over 64 deep, or has over 2097152 values");
    }
    fw_array_push(&p->values, FW_MEM_FILES, value);
    bool is_read = true;
    if (take_mark(p, "{[")) {
        value.kind = p->at[-1] == '{' ? FW_JSON_OBJECT : FW_JSON_ARRAY;
        is_read = read_members(p, &value, depth);
    } else if (take(p, "\"")) {
        value.kind = FW_JSON_STRING;
        is_read = read_string(p, false, &value.text, &value.length);
    } else if (!take_word(p, "true") && !take_word(p, "false") && !take_word(p, "null")) {
        value.kind = FW_JSON_NUMBER;
        is_read = read_number(p, &value);
    }
    value.size = p->values.count - place;
    p->values.items[place] = value;
    return is_read;
}

fw_json *fw_parse_json(char *text, size_t size, fw_error *error) {
    parser p = {.at = text, .end = text + size};
    if (read_value(&p, (fw_json){0}, 0) && !take_mark(&p, "") && p.at == p.end) {
        return p.values.items;
    }
    uint32_t line = 1;
    for (const char *at = text; at < p.at; at++) {
        line += *at == '\n';
    }
    fw_error_set(error, "line %u of its JSON: %s", line, p.fault ? p.fault : "there is more after the end");
    fw_array_free(&p.values);
    return NULL;
}

const fw_json *fw_json_next(const fw_json *parent, const fw_json *previous) {
    if (!parent) {
        return NULL;
    }
    const fw_json *next = previous ? previous + previous->size : parent + 1;
    return next < parent + parent->size ? next : NULL;
}

bool fw_json_has_key(const fw_json *member, const char *key) {
    return member->key && member->key_length == strlen(key) && memcmp(member->key, key, member->key_length) == 0;
}

const fw_json *fw_json_get(const fw_json *object, const char *key) {
    const fw_json *member = fw_json_next(object, NULL);
    while (member && !fw_json_has_key(member, key)) {
        member = fw_json_next(object, member);
    }
    return member;
}

bool fw_json_is_text(const fw_json *value, const char *text) {
    return value && value->kind == FW_JSON_STRING && value->length == strlen(text) &&
           memcmp(value->text, text, value->length) == 0;
}
