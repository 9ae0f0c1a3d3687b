#include "net/rcon_frame.h"

enum {
    EMPTY_SIZE = 10, // The id, the type and two zeros
    LONGEST_CHARACTER = 4,
};

fw_rcon_reading fw_read_rcon_frame(fw_reader *stream, fw_rcon_frame *frame) {
    fw_reader rest = *stream;
    uint32_t size = fw_read_u32(&rest);
    if (rest.overrun) {
        return FW_RCON_PARTIAL;
    }
    if (size < EMPTY_SIZE || size > EMPTY_SIZE + FW_RCON_BODY_LIMIT) {
        return FW_RCON_BROKEN;
    }
    frame->id = fw_read_i32(&rest);
    frame->type = fw_read_i32(&rest);
    frame->length = size - EMPTY_SIZE;
    frame->body = (const char *)fw_read_span(&rest, frame->length);
    uint16_t ending = fw_read_u16(&rest);
    if (rest.overrun) {
        return FW_RCON_PARTIAL;
    }
    if (ending != 0) {
        return FW_RCON_BROKEN;
    }
    *stream = rest;
    return FW_RCON_WHOLE;
}

static void append_number(fw_string *stream, uint32_t value) {
    const char bytes[] = {(char)value, (char)(value >> 8), (char)(value >> 16), (char)(value >> 24)};
    fw_string_append(stream, bytes, sizeof bytes);
}

// Some clients decode each frame by itself.
static size_t first_part(const char *body, size_t length) {
    if (length <= FW_RCON_BODY_LIMIT) {
        return length;
    }
    size_t part = FW_RCON_BODY_LIMIT;
    for (int i = 1; i < LONGEST_CHARACTER && (body[part] & 0xc0) == 0x80; i++) {
        part--;
    }
    return part;
}

void fw_write_rcon_frames(fw_string *stream, const fw_rcon_frame *frame) {
    const char *body = frame->length ? frame->body : "";
    size_t left = frame->length;
    do {
        size_t part = first_part(body, left);
        append_number(stream, (uint32_t)part + EMPTY_SIZE);
        append_number(stream, (uint32_t)frame->id);
        append_number(stream, (uint32_t)frame->type);
        fw_string_append(stream, body, part);
        fw_string_append(stream, "\0", 2);
        body += part;
        left -= part;
    } while (left > 0);
}
