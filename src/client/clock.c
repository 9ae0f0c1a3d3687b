#include "client/clock.h"

#include <math.h>

enum {
    MEMORY = 32, // Samples
    STRAY_LIMIT = 4,
};
#define SPREADS_OF_MARGIN 2.5
// Seconds, and at least so many ticks.
#define FAR_OFF 0.1
#define FAR_OFF_TICKS 3
// The clock runs at most this much faster or slower, and closes a small gap in about half a second.
#define MOST_SLEW 0.05
#define STEERING_RATE 2.0

static double far_off(double tick_rate) {
    return fmax(FAR_OFF * tick_rate, FAR_OFF_TICKS);
}

void fw_clock_sample(fw_steered_clock *clock, double sample, double tick_rate) {
    if (clock->samples > 0 && fabs(sample - clock->mean) > far_off(tick_rate) + 4 * clock->spread) {
        if (++clock->strays < STRAY_LIMIT) {
            return;
        }
        clock->samples = 0;
    }
    clock->strays = 0;
    clock->mean = clock->samples == 0 ? sample : clock->mean;
    clock->samples += clock->samples < MEMORY;
    double deviation = sample - clock->mean;
    clock->mean += deviation / clock->samples;
    clock->spread += (fabs(deviation) - clock->spread) / clock->samples;
}

double fw_clock_margin(const fw_steered_clock *clock) {
    return SPREADS_OF_MARGIN * clock->spread;
}

void fw_clock_steer(fw_steered_clock *clock, double target, double seconds, double tick_rate) {
    double gap = target - clock->offset;
    double most = MOST_SLEW * seconds * tick_rate;
    double step = fmax(-most, fmin(most, gap * fmin(seconds * STEERING_RATE, 1)));
    clock->offset += fabs(gap) > far_off(tick_rate) ? gap : step;
}
