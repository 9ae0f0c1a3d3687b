// Which command each key runs.
#pragma once

#include "console/console.h"
#include "console/keys.h"

typedef struct fw_binds fw_binds;

// Adds the commands bind, unbind, unbindall and bind_list, which post requests of the same names.
fw_binds *fw_binds_create(fw_console *console);
void fw_binds_destroy(fw_binds *binds);
// Whether a request is one of those four.
bool fw_binds_take(const char *kind);
void fw_binds_answer(fw_binds *binds, const fw_request *request);

// "" if the key is not bound.
const char *fw_binds_text(const fw_binds *binds, fw_key key);
// "" unbinds it, and FW_KEY_NONE does nothing. The text must be one that a config can hold.
void fw_binds_set(fw_binds *binds, fw_key key, const char *text);
// Remembers the binds as they are, before the player's own configs run.
void fw_binds_keep_as_defaults(fw_binds *binds);
const char *fw_binds_default(const fw_binds *binds, fw_key key);
// Queues the key's command. A "+button" gets the key's number as its argument, and the release runs the "-button" of
// the text that was pressed, even if the key was bound anew meanwhile. A repeated press and a stray release do nothing.
void fw_binds_key(fw_binds *binds, fw_key key, bool down);
// Whether the key's bind is that command, or has it among others.
bool fw_binds_runs(const fw_binds *binds, fw_key key, const char *command);
// Releases every key that is held.
void fw_binds_release_all(fw_binds *binds);

// Appends the commands that restore the binds.
void fw_binds_save(const fw_binds *binds, fw_string *config);
