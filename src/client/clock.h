// A clock that follows a distant one. Everything is in ticks, and an offset is added to the client's own time.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// The zero value has heard nothing.
typedef struct fw_steered_clock {
    double mean, spread; // Of the samples; the spread is their mean deviation
    uint32_t samples;
    int strays; // Samples in a row that were far off
    double offset;
} fw_steered_clock;

// One stray sample is ignored; a few in a row mean that something stalled, and the estimate starts afresh.
void fw_clock_sample(fw_steered_clock *clock, double sample, double tick_rate);
// How far beyond their mean nearly all samples lie.
double fw_clock_margin(const fw_steered_clock *clock);
// Moves the offset towards `target`, too slowly to be seen, unless it is far off.
void fw_clock_steer(fw_steered_clock *clock, double target, double seconds, double tick_rate);
