// A child process that sends a server on loopback bad datagrams, from many 127.x addresses, as fast as it can.
#pragma once

#include <sys/types.h>

#include "net/port.h"

typedef struct flood_counts {
    double datagrams, bytes;
    double handshakes; // Whole ones, up to the server's refusal for lack of room
    double cpu;        // Seconds
} flood_counts;

typedef struct flood_plan {
    fw_address server;
    double seconds;
    const fw_datagram *samples; // Real packets, to cut and corrupt
    int sample_count;
    fw_port *insider; // NULL, or the port of the player who sent the first sample. It then sends half of the flood
} flood_plan;

typedef struct flooder {
    pid_t id;
    int results;
} flooder;

bool flooder_start(flooder *child, const flood_plan *plan, fw_error *error);
// Waits for it to end.
bool flooder_finish(flooder *child, flood_counts *counts, fw_error *error);
