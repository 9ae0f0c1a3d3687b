// An operator's tools beside the game: a query, an RCON command and a scrape of the metrics, none of which waits.
#pragma once

#include "server_process.h"

typedef enum probe_kind {
    PROBE_QUERY,
    PROBE_RCON,
    PROBE_METRICS,
    PROBE_KINDS,
} probe_kind;

typedef struct probe {
    bool is_open;
    int descriptor;
    uint16_t port;
    fw_string reply;
} probe;

// The zero value is idle.
typedef struct probes {
    probe each[PROBE_KINDS];
    double deadline;
    int rounds; // In which all were answered
} probes;

// Tells the server to offer RCON and metrics, on 127.0.0.1, and waits until it does.
bool probes_turn_on(probes *all, server_process *server, fw_error *error);
bool probes_are_idle(const probes *all);
bool probes_begin(probes *all, fw_error *error);
// Takes in answers. False if one is overdue.
bool probes_advance(probes *all, fw_error *error);
void probes_stop(probes *all);
