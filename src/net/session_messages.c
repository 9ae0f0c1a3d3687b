#include "net/session_messages.h"

#include "base/text.h"

enum {
    HAS_SERIAL = 1 << 0,
    HAS_CHECKSUM = 1 << 1,
    HAS_NAME = 1 << 2,
    HAS_TEXT = 1 << 3,
};

static const uint8_t members_of_kind[] = {
    [FW_SESSION_SETTING] = HAS_NAME | HAS_TEXT,
    [FW_SESSION_READY] = HAS_SERIAL,
    [FW_SESSION_COMMAND] = HAS_TEXT,
    [FW_SESSION_MAP] = HAS_SERIAL | HAS_CHECKSUM | HAS_TEXT,
    [FW_SESSION_CONVAR] = HAS_NAME | HAS_TEXT,
    [FW_SESSION_PRINT] = HAS_TEXT,
    [FW_SESSION_CHAT] = HAS_TEXT,
};

// U+2028 to U+202E and U+2066 to U+2069: line breaks, embeddings, overrides and isolates.
static bool starts_layout_control(const char *text) {
    const uint8_t *c = (const uint8_t *)text;
    return c[0] == 0xe2 &&
           ((c[1] == 0x80 && c[2] >= 0xa8 && c[2] <= 0xae) || (c[1] == 0x81 && c[2] >= 0xa6 && c[2] <= 0xa9));
}

void fw_copy_line(char *line, size_t size, const char *text) {
    size_t length = strnlen(text, size - 1);
    while (length > 0 && (text[length] & 0xc0) == 0x80) {
        length--;
    }
    memcpy(line, text, length);
    line[length] = 0;
    for (char *c = line; *c; c++) {
        if (fw_is_space(*c)) {
            *c = ' ';
        } else if (starts_layout_control(c)) {
            memset(c, '?', 3);
        }
    }
    fw_make_printable(line);
}

static uint8_t *put_number(uint8_t *out, uint64_t number, int size) {
    for (int i = 0; i < size; i++) {
        *out++ = (uint8_t)(number >> 8 * i);
    }
    return out;
}

static uint8_t *put_line(uint8_t *out, const char *text, size_t size) {
    fw_copy_line((char *)out, size, text);
    return out + strlen((char *)out) + 1;
}

void fw_send_session_message(fw_channel *channel, const fw_session_message *message) {
    uint8_t bytes[1 + 4 + 8 + FW_SESSION_NAME_SIZE + FW_SESSION_TEXT_SIZE];
    unsigned members = members_of_kind[message->kind];
    uint8_t *end = put_number(bytes, message->kind, 1);
    end = members & HAS_SERIAL ? put_number(end, message->serial, 4) : end;
    end = members & HAS_CHECKSUM ? put_number(end, message->checksum, 8) : end;
    end = members & HAS_NAME ? put_line(end, message->name, FW_SESSION_NAME_SIZE) : end;
    end = members & HAS_TEXT ? put_line(end, message->text, FW_SESSION_TEXT_SIZE) : end;
    fw_channel_send_message(channel, bytes, (size_t)(end - bytes));
}

// NULL unless it is a line that the writer could have made.
static const char *read_line(fw_reader *bytes, size_t size) {
    size_t length = strnlen((const char *)bytes->data + bytes->position, fw_reader_left(bytes));
    const char *text = (const char *)fw_read_span(bytes, length + 1);
    if (!text) {
        return NULL;
    }
    char line[FW_SESSION_TEXT_SIZE];
    fw_copy_line(line, size, text);
    return strcmp(line, text) == 0 ? text : NULL;
}

bool fw_read_session_message(fw_reader bytes, fw_session_message *message) {
    uint8_t kind = fw_read_u8(&bytes);
    unsigned members = kind < FW_COUNT(members_of_kind) ? members_of_kind[kind] : 0;
    *message = (fw_session_message){.kind = kind};
    message->serial = members & HAS_SERIAL ? fw_read_u32(&bytes) : 0;
    if (members & HAS_CHECKSUM) {
        message->checksum = fw_read_u32(&bytes);
        message->checksum |= (uint64_t)fw_read_u32(&bytes) << 32;
    }
    message->name = members & HAS_NAME ? read_line(&bytes, FW_SESSION_NAME_SIZE) : "";
    message->text = members & HAS_TEXT ? read_line(&bytes, FW_SESSION_TEXT_SIZE) : "";
    return members && message->name && message->text && !bytes.overrun && fw_reader_left(&bytes) == 0;
}

bool fw_is_session_message(fw_reader bytes) {
    return fw_read_u8(&bytes) < FW_SESSION_KIND_LIMIT;
}
