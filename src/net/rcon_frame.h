// The frames of Source's remote console (RCON), as plain bytes.
#pragma once

#include "base/text.h"

enum {
    FW_RCON_OUTPUT = 0,
    FW_RCON_COMMAND = 2, // From a client
    FW_RCON_VERDICT = 2, // From the server
    FW_RCON_LOGIN = 3,
    FW_RCON_REFUSED_ID = -1,

    FW_RCON_BODY_LIMIT = 4086,
    FW_RCON_FRAME_LIMIT = FW_RCON_BODY_LIMIT + 14,
};

typedef struct fw_rcon_frame {
    int32_t id, type;
    const char *body; // In the stream. A zero follows it, and it may hold more
    size_t length;
} fw_rcon_frame;

typedef enum fw_rcon_reading {
    FW_RCON_WHOLE,
    FW_RCON_PARTIAL,
    FW_RCON_BROKEN,
} fw_rcon_reading;

// Takes any bytes. Only a whole frame moves the reader.
fw_rcon_reading fw_read_rcon_frame(fw_reader *stream, fw_rcon_frame *frame);
// Appends one frame, or for a long body as many as it needs, cut between characters.
void fw_write_rcon_frames(fw_string *stream, const fw_rcon_frame *frame);
