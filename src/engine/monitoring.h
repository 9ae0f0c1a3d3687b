// How a server is doing: for `stats`, for Prometheus and for Agones.
#pragma once

#include "engine/internal.h"

extern const fw_engine_command fw_monitoring_commands[];

// Once there is a console, a server and any client.
void fw_start_monitoring(fw_engine *engine);
void fw_stop_monitoring(fw_engine *engine);
// At the end of a tick that began at `start`, on the thread that ran it.
void fw_time_tick(fw_engine *engine, double start);
// At the end of a frame, and before a map is loaded.
void fw_monitor(fw_engine *engine);
