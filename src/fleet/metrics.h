// An HTTP server for /metrics and /healthz, on threads of its own.
#pragma once

#include "base/address.h"
#include "fleet/figures.h"

enum {
    FW_METRICS_CONNECTION_LIMIT = 16,
    FW_METRICS_IDLE_SECONDS = 5,
};

typedef struct fw_metrics fw_metrics;

// It logs when it is listening, or why it cannot. NULL if the system gives no thread.
fw_metrics *fw_metrics_start(const fw_address *address, const fw_figures *first);
void fw_metrics_post(fw_metrics *metrics, const fw_figures *figures);
bool fw_metrics_has_failed(const fw_metrics *metrics);
void fw_metrics_stop(fw_metrics *metrics);
