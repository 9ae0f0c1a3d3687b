// Line editing through libedit, which is loaded only when there is a terminal. It runs on the terminal's thread.
#pragma once

#include "base/text.h"

typedef struct fw_line_editor_desc {
    void *user;
    int bell;                 // Has input when there is output
    const char *history_path; // Empty for none
    // Replaces `text` with whole lines to show. False if they are the last.
    bool (*take_output)(void *user, fw_string *text);
    // False if the line must not be remembered.
    bool (*enter)(void *user, const char *line);
    // Each whole line that it could become, ended by a newline. Good until the next call.
    const char *(*complete)(void *user, const char *line);
} fw_line_editor_desc;

// Returns after the last output, when the terminal has gone, or with false at once if libedit is missing.
bool fw_edit_lines(const fw_line_editor_desc *desc, fw_error *error);
