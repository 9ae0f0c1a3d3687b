// A thread that waits to be given one task at a time, and so is always free to begin it.
#pragma once

typedef struct fw_worker fw_worker;

// NULL if the system refuses.
fw_worker *fw_worker_start(const char *name, void (*task)(void *user), void *user);
// It must be idle. NULL does nothing.
void fw_worker_stop(fw_worker *worker);
// Has it run its task once. Each of these two orders memory as a lock does.
void fw_worker_begin(fw_worker *worker);
void fw_worker_wait(fw_worker *worker);
