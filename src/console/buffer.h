// The command buffer: blocks of text that wait their turn, with the aliases and configs that each has opened.
#pragma once

#include "console/console.h"

typedef enum fw_text_kind {
    FW_TEXT_QUEUED,
    FW_TEXT_ALIAS,
    FW_TEXT_CONFIG,
} fw_text_kind;

typedef struct fw_buffer fw_buffer;

// Runs one command. False has it offered again in the next pass, and stops this one unless it has called
// fw_buffer_wait().
typedef bool fw_run_command(void *user, const char *command);

fw_buffer *fw_buffer_create(fw_run_command *run, void *user);
void fw_buffer_destroy(fw_buffer *buffer);
bool fw_buffer_queue(fw_buffer *buffer, const char *text);
// Runs the blocks that are due. Those queued meanwhile are left for the next call.
void fw_buffer_run(fw_buffer *buffer, bool counts_as_pass);
bool fw_buffer_has_due_text(const fw_buffer *buffer);
bool fw_buffer_has_text(const fw_buffer *buffer);
// Moves the block that was queued last to the front, and runs only that.
void fw_buffer_run_newest(fw_buffer *buffer);

// For the running command: puts text ahead of the rest of its block, unless that shows a loop, which is then cut off.
void fw_buffer_insert(fw_buffer *buffer, fw_text_kind kind, const char *name, const char *text, size_t length);
// For the running command: holds the rest of its block.
void fw_buffer_wait(fw_buffer *buffer, uint32_t passes);
// The path of the config that the running command stands in. NULL if it came from anywhere else.
const char *fw_buffer_config(const fw_buffer *buffer);
// Logs a warning, after the file and line of the innermost config if one is running.
void fw_buffer_warn(const fw_buffer *buffer, const char *format, ...) FW_PRINTF(2, 3);
