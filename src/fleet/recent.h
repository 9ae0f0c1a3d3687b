// Rates over the last seconds, from totals that only grow.
#pragma once

#include "fleet/figures.h"

enum {
    FW_RECENT_SECONDS = 10
};

typedef struct fw_reading {
    double time, cpu_seconds;
    uint64_t bytes_in, bytes_out;
    fw_tick_totals ticks;
    double longest_tick; // Since the reading before
} fw_reading;

typedef struct fw_recent {
    fw_reading readings[FW_RECENT_SECONDS];
    uint64_t count;
} fw_recent;

typedef struct fw_rates {
    double cpu, bytes_in, bytes_out, ticks;         // In a second
    double tick_mean, tick_deviation, longest_tick; // Seconds
} fw_rates;

bool fw_wants_reading(const fw_recent *recent, double now);
void fw_keep_reading(fw_recent *recent, const fw_reading *reading);
// From the oldest reading that is kept.
fw_rates fw_rates_until(const fw_recent *recent, const fw_reading *now);
