#include "base/waiting.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/os.h"
#include "base/text.h"

int fw_wait_for_input(const int *descriptors, uint32_t count, double seconds) {
    struct pollfd watched[FW_WAIT_LIMIT];
    count = count < FW_WAIT_LIMIT ? count : FW_WAIT_LIMIT;
    for (uint32_t i = 0; i < count; i++) {
        watched[i] = (struct pollfd){.fd = descriptors[i], .events = POLLIN};
    }
    poll(watched, count, (int)ceil(1000 * fmin(fmax(seconds, 0), 3600)));
    for (uint32_t i = 0; i < count; i++) {
        if (watched[i].revents) {
            return (int)i;
        }
    }
    return -1;
}

void fw_ask_for_exact_sleep(void) {
    prctl(PR_SET_TIMERSLACK, 1UL);
}

int fw_bell_open(void) {
    return eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
}

void fw_bell_ring(int bell) {
    eventfd_write(bell, 1);
}

void fw_bell_hush(int bell) {
    eventfd_t rings;
    eventfd_read(bell, &rings);
}

void fw_bell_close(int bell) {
    if (bell >= 0) {
        close(bell);
    }
}

int fw_lock_folder_of(const char *path) {
    char folder[FW_OS_PATH_SIZE];
    fw_format(folder, sizeof folder, "%.*s.", (int)(fw_last_part(path) - path), path);
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock >= 0) {
        flock(lock, LOCK_EX);
    }
    return lock;
}

void fw_unlock_folder(int lock) {
    if (lock >= 0) {
        close(lock);
    }
}
