// A client's payload: its newest commands, each sent several times. They arrive to the bit.
#pragma once

#include "replica/messages.h"

enum {
    FW_COMMANDS_PER_PAYLOAD = 32
};

// Others were drawn `fraction` of the way from one snapshot's tick to another's. Over 1, they were extrapolated.
typedef struct fw_view_time {
    int64_t from, to;
    float fraction;
    float mover_lag; // Movers were drawn so many ticks before the command's
} fw_view_time;

typedef struct fw_sent_command {
    fw_user_command command;
    int view_serial; // The setting of the view that its angles start from
    fw_view_time seen;
} fw_sent_command;

// Oldest first. Numbers rise by one, and ticks by at least one. With no commands it says that the client is ready.
typedef struct fw_command_batch {
    uint8_t epoch;
    uint32_t count;
    fw_sent_command items[FW_COMMANDS_PER_PAYLOAD];
} fw_command_batch;

// Replaces what `out` holds.
void fw_write_commands(fw_buffer_of_bytes *out, const fw_command_batch *batch);
// False if it is malformed, or a tick is below zero or over 2^48. The floats are not checked.
bool fw_read_commands(fw_reader *payload, fw_command_batch *batch);
