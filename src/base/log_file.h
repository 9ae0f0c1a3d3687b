// A copy of the log in a folder of files, written by a thread of its own. A process has one at a time.
#pragma once

#include "base/os.h"

typedef struct fw_log_file fw_log_file;

typedef struct fw_log_file_settings {
    char folder[FW_OS_PATH_SIZE];
    uint64_t file_size;  // A new file starts here, and at midnight UTC
    uint64_t total_size; // The oldest files are removed to stay under this
} fw_log_file_settings;

// NULL if the system refuses. Trouble with the files is logged later, once.
fw_log_file *fw_log_file_open(const fw_log_file_settings *settings);
// Waits for what has been logged to be written. NULL does nothing.
void fw_log_file_close(fw_log_file *file);
