// TCP ports of the test's own, and waiting for other threads.
#pragma once

#include "base/log.h"
#include "support/support.h"

// A socket on a free port of 127.0.0.1, which refuses connections until it is made to listen.
int hold_port(uint16_t *port);
int connect_to(uint16_t port);
void pause_for(double seconds);

// Does `step` until the condition holds. The limit is only there to end a test that has failed.
#define step_until(step, condition)                                                                                    \
    for (double give_up = fw_os_time() + 60; fw_log_drain(), !(condition); (step))                                     \
    require(fw_os_time() < give_up, "never true: %s\n%s", #condition, captured_log())
#define wait_until(condition) step_until(pause_for(0.005), condition)
