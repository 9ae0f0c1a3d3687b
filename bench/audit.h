// What the soaks judge by: whether clients have what the server has, and whether memory has grown.
#pragma once

#include "base/array.h"
#include "replica/replica.h"

enum {
    AUDIT_PERIOD = 7, // Ticks, for sv_showdigests
    AUDIT_ROWS = 512,
    AUDIT_SLOTS = 128,
};

typedef struct audit_entry {
    uint8_t epoch;
    bool has_server, has_client;
    fw_stamp stamp;
    uint32_t server, client;
} audit_entry;

// The two ends' digests may come in either order. The zero value is empty.
typedef struct step_audit {
    uint64_t views;    // That clients had at an audited tick
    uint64_t compared; // Those for which the server had postponed nothing
    uint64_t wrong;
    bool spoils; // One bit of one client's state is to be flipped, which the audit should then find
    fw_error first_fault;
    audit_entry entries[AUDIT_ROWS][AUDIT_SLOTS];
} step_audit;

// Takes any line of the server's. False unless it holds digests.
bool audit_take_line(step_audit *audit, const char *line);
// Just after a client has stored a snapshot. True if the server's digest for it is known already.
bool audit_take_view(step_audit *audit, const fw_replica *replica, fw_stamp stamp, uint32_t slot);
bool audit_passes(const step_audit *audit, fw_error *error);

typedef struct memory_reading {
    double tags[FW_MEM_TAG_COUNT], total, resident; // Bytes
} memory_reading;

// Taken at like points.
typedef FW_ARRAY(memory_reading) memory_series;

memory_reading read_own_memory(void);
// From a line of the `mem` command. True with its last.
bool read_memory_line(const char *line, memory_reading *reading);
// As two members of a JSON object.
void print_memory_series(const char *name, const memory_series *series);
// Buffers take a while to reach their size, so the last reading is held against the one a third of the way in.
bool memory_is_steady(const memory_series *series, double allowed_bytes, fw_error *error);
