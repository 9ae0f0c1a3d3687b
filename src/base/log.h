// The logger's other side: where lines go, and the recent ones that the console and the crash log show.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "flywheel/log.h"

enum {
    FW_LOG_HISTORY = 2048,  // Lines kept
    FW_LOG_LINE_SIZE = 512, // A longer line is kept cut; the sink gets it whole
};

typedef struct fw_log_line {
    fw_log_level level;
    char text[FW_LOG_LINE_SIZE];
} fw_log_line;

// Gets one line at a time, without its newline. It must not log.
typedef void fw_log_sink(fw_log_level level, const char *line, void *user);

// NULL restores the default, standard output.
void fw_log_set_sink(fw_log_sink *sink, void *user);
// A second taker of the lines that the sink gets. NULL for none.
void fw_log_set_tap(fw_log_sink *tap, void *user);
// From now on the calling thread's lines wait for fw_log_drain(), so that they never split a command's output.
void fw_log_defer_this_thread(void);
void fw_log_drain(void);

typedef struct fw_log_diversion {
    void (*take)(const char *line, void *user); // It must not log
    void *user;
} fw_log_diversion;

// From now on the calling thread's plain lines and warnings go there instead of into the log; the zero value ends that.
// Gives the diversion that was in force.
fw_log_diversion fw_log_divert(fw_log_diversion next);
// Until it is given the zero value, this gets a copy of each of the calling thread's lines that is not diverted.
void fw_log_overhear(fw_log_diversion listener);

// How many lines there have ever been.
uint64_t fw_log_line_count(void);
// Line `number`, counted from 0. False if it is no longer kept.
bool fw_log_get_line(uint64_t number, fw_log_line *line);
// Takes no lock, so a signal handler may call it.
void fw_log_write_last_lines(int descriptor, unsigned count);
