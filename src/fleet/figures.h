// What a frame tells other threads about the server, and how it gets there.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    FW_TICK_BUCKETS = 14,
    FW_FIGURE_TEXT_SIZE = 256,
};

// Seconds without a frame after which a server is unwell: usually, and while it loads a map.
#define FW_STALL_LIMIT 2.0
#define FW_LOAD_LIMIT 120.0

// Upper edges, in seconds. The last is infinite.
extern const double fw_tick_bucket_edges[FW_TICK_BUCKETS];

typedef struct fw_tick_totals {
    uint64_t count, overruns;
    uint64_t buckets[FW_TICK_BUCKETS]; // Each tick is in one
    double seconds, squares;
} fw_tick_totals;

void fw_add_tick(fw_tick_totals *totals, double seconds, double interval);

typedef struct fw_figures {
    double time;       // On fw_os_time()'s clock; 0 before the first frame
    double started_at; // On the calendar
    bool is_loading, is_hibernating;
    bool is_serving; // It has a map and an open port
    bool wants_allocation;
    uint32_t players, bots, slots, entities;
    uint64_t map_changes, connections;
    uint64_t bytes_in, bytes_out, packets_in, packets_out;
    double tick_rate, ping, loss;
    fw_tick_totals ticks;
    const char *version; // Never freed
    char map[FW_FIGURE_TEXT_SIZE], hostname[FW_FIGURE_TEXT_SIZE];
} fw_figures;

bool fw_frames_advance(const fw_figures *figures, double now);

// Takes figures from one thread to one other, and neither ever waits: each owns a copy, and swaps it with a third.
typedef struct fw_figure_box {
    fw_figures copies[3];
    unsigned writing, reading;
    atomic_uint spare;
} fw_figure_box;

void fw_figure_box_start(fw_figure_box *box);
void fw_post_figures(fw_figure_box *box, const fw_figures *figures);
// They last until the next call.
const fw_figures *fw_newest_figures(fw_figure_box *box);
