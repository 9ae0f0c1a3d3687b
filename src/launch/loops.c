#include "launch/loops.h"

#include "base/crash.h"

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

typedef struct terminal {
    char line[FW_CONSOLE_COMMAND_SIZE];
    size_t length;
    bool ended;
} terminal;

static void end_line(terminal *input, fw_console *console) {
    if (input->length >= sizeof input->line) {
        fw_warn("a line of over %zu bytes is dropped", sizeof input->line - 1);
    } else if (input->length > 0) {
        input->line[input->length] = 0;
        bool has_byte_order_mark = strncmp(input->line, "\xef\xbb\xbf", 3) == 0;
        fw_console_queue(console, input->line + (has_byte_order_mark ? 3 : 0));
    }
    input->length = 0;
}

static void read_commands(terminal *input, fw_console *console) {
    char bytes[4096];
    int count = input->ended ? 0 : fw_os_read_input(bytes, sizeof bytes);
    for (int i = 0; i < count; i++) {
        if (bytes[i] == '\n') {
            end_line(input, console);
        } else if (input->length < sizeof input->line) {
            input->line[input->length++] = bytes[i];
        }
    }
    if (count < 0) {
        input->ended = true;
        end_line(input, console);
    }
}

void fw_run_in_real_time(fw_engine *engine) {
    terminal input = {0};
    double due = fw_os_time();
    double length = 0;
    do {
        read_commands(&input, fw_engine_console(engine));
        fw_engine_frame(engine, length, NULL);
        length = wait_for_tick(engine, &due);
    } while (goes_on(engine));
}
