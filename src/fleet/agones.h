// Keeps Agones's sidecar told of the server's state, from a thread of its own.
#pragma once

#include "fleet/figures.h"

// Seconds between rounds of requests. A request is given up after two.
#define FW_AGONES_PERIOD 1.0

typedef struct fw_agones fw_agones;

// NULL if the system gives no thread.
fw_agones *fw_agones_start(uint16_t port, double period, const fw_figures *first);
void fw_agones_post(fw_agones *agones, const fw_figures *figures);
// Whether it has been seen to be allocated, by itself or by anyone else.
bool fw_agones_is_allocated(const fw_agones *agones);
// Reports the shutdown, which it tries for half a second.
void fw_agones_stop(fw_agones *agones);
