// Fatal signals leave a crash log; polite ones are noted, so that the program can stop in good order.
#pragma once

#include <stdbool.h>

void fw_install_crash_handler(void);
// From now on a crash is also written to crash-PID.log in this folder, which must exist.
void fw_set_crash_log_folder(const char *folder);
// Called from the handler of a signal that ends the process. NULL for nothing.
void fw_set_last_act(void (*act)(void));
// Whether SIGINT, SIGTERM or SIGHUP has arrived. A second SIGINT or SIGTERM ends the process at once.
bool fw_termination_asked(void);
