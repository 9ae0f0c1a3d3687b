#include "launch/loops.h"

#include "base/crash.h"
#include "base/waiting.h"

static bool goes_on(const fw_engine *engine) {
    return !fw_engine_wants_quit(engine) && !fw_termination_asked();
}

// Sleeps until a tick after `*due`, and gives the length of the next frame. Frames stand on a fixed grid, so being
// woken late causes no drift, and each is a whole number of ticks long.
static double wait_for_tick(const fw_engine *engine, double *due) {
    double interval = fw_engine_tick_interval(engine);
    double now = fw_os_time();
    double length = interval * fmax(1, floor((now - *due) / interval));
    *due += length;
    while (now < *due && goes_on(engine)) {
        fw_os_sleep_until(*due);
        now = fw_os_time();
    }
    return fmin(length, interval * floor(FW_LONGEST_FRAME / interval));
}

void fw_run_headless(fw_engine *engine, int64_t frames) {
    double due = 0;
    bool is_paced = false;
    // The first frame always runs, so that `+map NAME +quit` tells whether the map loads.
    for (int64_t frame = 0; frame < frames && (frame == 0 || goes_on(engine)); frame++) {
        if (fw_engine_has_company(engine)) {
            due = is_paced ? due : fw_os_time();
            is_paced = true;
            fw_engine_frame(engine, wait_for_tick(engine, &due), NULL);
        } else {
            is_paced = false;
            fw_engine_step(engine);
        }
    }
}

void fw_run_in_real_time(fw_engine *engine, fw_terminal *terminal) {
    fw_ask_for_exact_sleep();
    double due = fw_os_time();
    double length = 0;
    do {
        if (terminal) {
            fw_terminal_serve(terminal, engine);
        }
        fw_engine_frame(engine, length, NULL);
        if (goes_on(engine) && fw_engine_hibernate(engine)) {
            length = fw_os_time() - due;
            due += length;
        } else {
            length = wait_for_tick(engine, &due);
        }
    } while (goes_on(engine));
}
