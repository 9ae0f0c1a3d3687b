// The console on standard input and output. A thread of its own writes the log, so that no reader can hold up a tick.
#pragma once

#include "engine/engine.h"

typedef struct fw_terminal fw_terminal;

// The history is kept in the user folder, which may be NULL.
fw_terminal *fw_terminal_start(const char *user_folder);
// Before each frame: queues what has been typed.
void fw_terminal_serve(fw_terminal *terminal, fw_engine *engine);
// Gives the reader a moment to take the last lines. NULL does nothing.
void fw_terminal_stop(fw_terminal *terminal);
