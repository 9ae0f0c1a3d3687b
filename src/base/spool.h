// Lines on their way to a thread that writes them, so that whoever makes them never waits for a disk or a reader.
#pragma once

#include "base/text.h"
#include "base/thread.h"

enum {
    FW_SPOOL_LIMIT = 4 << 20
};

typedef struct fw_spool {
    int bell; // Has input while there is something to take
    fw_mutex mutex;
    fw_string text;
    uint64_t dropped;
    bool is_closed;
} fw_spool;

// False if the system refuses.
bool fw_spool_open(fw_spool *spool);
void fw_spool_free(fw_spool *spool);
// Adds the three as one line. While FW_SPOOL_LIMIT bytes wait, it is only counted.
void fw_spool_add(fw_spool *spool, const char *before, const char *line, const char *after);
void fw_spool_close(fw_spool *spool);
// Replaces `text` with what waits, and gives the count of the lines that were dropped after that. False if it is the
// last.
bool fw_spool_take(fw_spool *spool, fw_string *text, uint64_t *dropped);
