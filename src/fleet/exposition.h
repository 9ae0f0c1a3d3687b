// Prometheus's text format, version 0.0.4.
#pragma once

#include "base/text.h"
#include "fleet/figures.h"

// Adds the process's own figures as they are now.
void fw_write_metrics(const fw_figures *figures, double now, fw_string *page);
