// Agones's sidecar, after its published REST interface, with a counter named "players". There is one at a time.
#pragma once

#include "loopback.h"

typedef struct sidecar_state {
    const char *state; // The GameServer's
    int healths, readies, allocations, shutdowns, updates;
    long long count, capacity;
    int mistakes; // Requests with a wrong path, method, type or body
    int failures; // Requests that it was told to fail
} sidecar_state;

// Takes over a socket from hold_port().
void stand_in_start(int held);
void stand_in_stop(void);
sidecar_state stand_in(void);
// As a GameServerAllocation does.
void stand_in_allocate(void);
// Paths that start with this get status 500. NULL ends that.
void stand_in_fail(const char *path);
