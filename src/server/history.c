#include "server/history.h"

#include <string.h>

#include "base/memory.h"

// Seconds. A client could pick snapshots far apart, or go far past one, to put a player where they never were.
#define LONGEST_GAP 0.25
#define LONGEST_EXTRAPOLATION 0.25

static size_t row_start(const fw_history *history, int64_t tick) {
    return (size_t)(tick % history->rows) * history->slots;
}

fw_sighting *fw_history_add(fw_history *history, int64_t tick, uint32_t slots, double tick_rate, double seconds) {
    uint32_t rows = (uint32_t)((seconds + LONGEST_GAP) * tick_rate) + 2;
    if (rows != history->rows || slots != history->slots) {
        fw_free(history->sightings);
        *history = (fw_history){fw_alloc(FW_MEM_SERVER, sizeof(fw_sighting) * rows * slots), slots, rows, tick,
                                .tick_rate = tick_rate};
    }
    history->newest = tick;
    history->oldest += tick - history->oldest == rows;
    return memset(&history->sightings[row_start(history, tick)], 0, sizeof(fw_sighting) * slots);
}

const fw_sighting *fw_history_row(const fw_history *history, int64_t tick) {
    return &history->sightings[row_start(history, tick)];
}

bool fw_history_admit(const fw_history *history, int64_t earliest, fw_view_time *seen) {
    earliest = earliest > history->oldest ? earliest : history->oldest;
    if (!history->sightings || earliest > history->newest || seen->to <= 0 || seen->to > history->newest ||
        seen->from < 0 || seen->from > seen->to || !(seen->fraction >= 0)) {
        return false;
    }
    double gap = (double)(seen->to - seen->from);
    seen->fraction = fw_min(seen->fraction, (float)(1 + LONGEST_EXTRAPOLATION * history->tick_rate / fmax(gap, 1)));
    double instant = (double)seen->from + gap * seen->fraction;
    if (instant < (double)earliest || seen->from < history->oldest || gap > LONGEST_GAP * history->tick_rate) {
        instant = fmin(fmax(instant, (double)earliest), (double)history->newest);
        *seen = (fw_view_time){(int64_t)instant, (int64_t)ceil(instant), (float)(instant - floor(instant)),
                               seen->mover_lag};
    }
    return true;
}

void fw_history_free(fw_history *history) {
    fw_free(history->sightings);
    *history = (fw_history){0};
}
