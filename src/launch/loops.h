// The frame loops that need no devices. Both end early on `quit` or a termination signal.
#pragma once

#include "launch/terminal.h"

// One tick a frame, as fast as it goes, except while other programs are connected.
void fw_run_headless(fw_engine *engine, int64_t frames);
// A frame for each tick as it falls due, unless the server hibernates. The terminal may be NULL.
void fw_run_in_real_time(fw_engine *engine, fw_terminal *terminal);
