// The frame loops that need no devices. Both end early on `quit` or a termination signal.
#pragma once

#include "engine/engine.h"

// One tick a frame, as fast as it goes, except while other programs are connected.
void fw_run_headless(fw_engine *engine, int64_t frames);
// A frame for each tick as it falls due, with lines from standard input as commands.
void fw_run_in_real_time(fw_engine *engine);
