// A shell as a child process, on pipes or on a terminal of its own. One runs at a time.
#pragma once

#include <sys/types.h>

#include "support/support.h"

// For a command line that runs in the user folder.
#define SERVER TEST_BIN_DIR "/flywheel-server --user-dir . --bind 127.0.0.1 --port 0"

typedef struct child {
    pid_t id;
    int input, output;
    fw_string text; // All that it has written
    size_t seen;    // What await() has passed
} child;

// A user folder whose project starts no map, and has a small one named "flat".
const char *small_folder(void);
child *start_piped(const char *folder, const char *line);
// An interactive shell, with job control.
child *start_on_terminal(const char *folder);
// Kills it, if it still runs.
int end_child(void **unused);

void type(child *running, const char *text);
// Reads on until this comes after what was last awaited, and gives what follows it.
const char *await(child *running, const char *text);
// Without reading. The exit status, or minus the signal.
int await_exit(child *running);
// Good until the next call. "" if it is missing.
const char *file_text(const char *folder, const char *name);
void await_file(const char *folder, const char *name, const char *text);
int count_files(const char *folder, const char *subfolder);
// The folder's log files, joined in order. Good until the next call.
const char *joined_logs(const char *folder);
