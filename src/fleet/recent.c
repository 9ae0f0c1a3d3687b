#include "fleet/recent.h"

#include <math.h>

bool fw_wants_reading(const fw_recent *recent, double now) {
    return recent->count == 0 || now - recent->readings[(recent->count - 1) % FW_RECENT_SECONDS].time >= 1;
}

void fw_keep_reading(fw_recent *recent, const fw_reading *reading) {
    recent->readings[recent->count++ % FW_RECENT_SECONDS] = *reading;
}

fw_rates fw_rates_until(const fw_recent *recent, const fw_reading *now) {
    uint64_t first = recent->count > FW_RECENT_SECONDS ? recent->count - FW_RECENT_SECONDS : 0;
    const fw_reading *then = &recent->readings[first % FW_RECENT_SECONDS];
    double seconds = now->time - then->time;
    if (recent->count == 0 || seconds <= 0) {
        return (fw_rates){0};
    }
    double ticks = (double)(now->ticks.count - then->ticks.count);
    double mean = (now->ticks.seconds - then->ticks.seconds) / fmax(ticks, 1);
    double mean_square = (now->ticks.squares - then->ticks.squares) / fmax(ticks, 1);
    fw_rates rates = {
        .cpu = (now->cpu_seconds - then->cpu_seconds) / seconds,
        .bytes_in = (double)(now->bytes_in - then->bytes_in) / seconds,
        .bytes_out = (double)(now->bytes_out - then->bytes_out) / seconds,
        .ticks = ticks / seconds,
        .tick_mean = mean,
        .tick_deviation = sqrt(fmax(mean_square - mean * mean, 0)),
        .longest_tick = now->longest_tick,
    };
    for (uint64_t i = first + 1; i < recent->count; i++) {
        rates.longest_tick = fmax(rates.longest_tick, recent->readings[i % FW_RECENT_SECONDS].longest_tick);
    }
    return rates;
}
