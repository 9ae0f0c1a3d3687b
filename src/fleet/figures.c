#include "fleet/figures.h"

#include <math.h>

enum {
    UNREAD = 4 // Beside the spare copy's number
};

// The intervals of 128 and 64 ticks a second are edges.
const double fw_tick_bucket_edges[FW_TICK_BUCKETS] = {0.00005,   0.0001,   0.00025, 0.0005, 0.001, 0.002, 0.004,
                                                      0.0078125, 0.015625, 0.03125, 0.0625, 0.25,  1,     INFINITY};

void fw_add_tick(fw_tick_totals *totals, double seconds, double interval) {
    int bucket = 0;
    while (bucket < FW_TICK_BUCKETS - 1 && seconds > fw_tick_bucket_edges[bucket]) {
        bucket++;
    }
    totals->buckets[bucket]++;
    totals->count++;
    totals->overruns += seconds > interval;
    totals->seconds += seconds;
    totals->squares += seconds * seconds;
}

bool fw_frames_advance(const fw_figures *figures, double now) {
    return figures->time != 0 && now - figures->time < (figures->is_loading ? FW_LOAD_LIMIT : FW_STALL_LIMIT);
}

void fw_figure_box_start(fw_figure_box *box) {
    *box = (fw_figure_box){.writing = 0, .reading = 1, .spare = 2};
}

void fw_post_figures(fw_figure_box *box, const fw_figures *figures) {
    box->copies[box->writing] = *figures;
    box->writing = atomic_exchange(&box->spare, box->writing | UNREAD) % UNREAD;
}

const fw_figures *fw_newest_figures(fw_figure_box *box) {
    if (atomic_load(&box->spare) & UNREAD) {
        box->reading = atomic_exchange(&box->spare, box->reading) % UNREAD;
    }
    return &box->copies[box->reading];
}
