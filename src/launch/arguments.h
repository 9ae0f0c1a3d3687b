// The command line.
#pragma once

#include "base/text.h"

typedef FW_ARRAY(const char *) fw_text_list;

typedef struct fw_arguments {
    fw_text_list content, vaults;
    const char *user_folder, *editor_folder, *new_game_folder;
    int64_t headless_frames; // Below zero if not given
    const char *first_map;   // Of the first `+map`, or NULL
    fw_string commands;      // As console text
    bool names_port;         // --port was given
    bool wants_help, wants_version;
} fw_arguments;

// Keeps pointers into `argv`. Free the result after a failure too.
bool fw_parse_arguments(int argc, char *const *argv, bool dedicated, fw_arguments *arguments, fw_error *error);
void fw_arguments_free(fw_arguments *arguments);
void fw_write_usage(const char *program, bool dedicated, bool offers_new_game, fw_string *usage);
