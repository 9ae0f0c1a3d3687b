// A listening TCP socket and its connections, behind one descriptor. Nothing here blocks.
#pragma once

#include "base/address.h"

typedef struct fw_switchboard {
    int descriptor; // Readable while the listener has a caller, or a connection can do what it waits for
    int listener, alarm;
    bool is_v4;
    fw_address address; // With the port that the system chose
} fw_switchboard;

typedef struct fw_caller {
    int descriptor;
    uint32_t awaited;
    fw_address peer;
} fw_caller;

// On [::] it speaks both IPv6 and IPv4.
bool fw_switchboard_open(fw_switchboard *board, const fw_address *local, fw_error *error);
// After its callers.
void fw_switchboard_close(fw_switchboard *board);
bool fw_switchboard_has_work(const fw_switchboard *board);
// The descriptor becomes readable after so long, and stays so until the next call. 0 is never.
void fw_switchboard_set_alarm(fw_switchboard *board, int milliseconds);
// False if nobody is waiting.
bool fw_switchboard_accept(fw_switchboard *board, fw_caller *caller);

// A connection of its own, on no switchboard. Until it is made, no bytes move.
bool fw_caller_dial(fw_caller *caller, const fw_address *peer, fw_error *error);
void fw_caller_await(const fw_switchboard *board, fw_caller *caller, bool input, bool room_to_send);
// These give the count of bytes moved, or -1 once there can be no more.
int fw_caller_receive(const fw_caller *caller, void *bytes, size_t size);
int fw_caller_send(const fw_caller *caller, const void *bytes, size_t size);
void fw_caller_close(fw_caller *caller);
