// Waiting for descriptors and for other processes.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    FW_WAIT_LIMIT = 256
};

// Until one of the descriptors has input, a signal arrives, or the seconds have passed. Gives the place of the first
// that has, or -1. Negative descriptors, and those past FW_WAIT_LIMIT, are passed over.
int fw_wait_for_input(const int *descriptors, uint32_t count, double seconds);
// The system no longer delays this thread's wakings to gather them with others.
void fw_ask_for_exact_sleep(void);

// A descriptor that has input from when it is rung until it is hushed. -1 if the system refuses.
int fw_bell_open(void);
// A signal handler may call it.
void fw_bell_ring(int bell);
void fw_bell_hush(int bell);
void fw_bell_close(int bell);

// Waits until no other process holds the folder that a file is in. Where there are no locks, it does not wait.
int fw_lock_folder_of(const char *path);
void fw_unlock_folder(int lock);
