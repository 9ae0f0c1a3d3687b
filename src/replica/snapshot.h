// A snapshot in memory: what the local link copies, and what a payload decodes to.
#pragma once

#include "replica/messages.h"
#include "replica/texts.h"

// Counts a map's ticks from 1, which is the tick before its first. 0 is none.
typedef uint32_t fw_stamp;

// How early the commands that arrived since the last snapshot were, at worst.
typedef struct fw_command_timing {
    bool is_known;
    int64_t tick;    // Of that command
    int64_t arrival; // The first tick that could have run it
} fw_command_timing;

typedef struct fw_update {
    uint32_t object;
    bool is_absent; // Removed, or out of sight
    uint32_t layout;
    uint32_t first_word; // Of its whole state
} fw_update;

// The zero value is empty. It owns all that it refers to.
typedef struct fw_snapshot {
    fw_stamp stamp;
    fw_command_timing timing;
    FW_ARRAY(fw_update) updates; // In the order of their objects
    FW_ARRAY(uint32_t) words;
    fw_event_list events; // The temporary ones
    fw_texts texts;       // That its words name
} fw_snapshot;

void fw_snapshot_clear(fw_snapshot *snapshot);
void fw_snapshot_free(fw_snapshot *snapshot);
