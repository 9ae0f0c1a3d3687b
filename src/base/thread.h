// Threads and locks.
#pragma once

#include <pthread.h>
#include <stdbool.h>

// How long a thread that was told to stop is waited for.
#define FW_THREAD_STOP_SECONDS 5.0

typedef struct fw_thread fw_thread;

// The thread's log lines wait for fw_log_drain(), and it takes no termination signals. NULL if the system refuses.
fw_thread *fw_thread_start(const char *name, void (*run)(void *user), void *user);
// The same for one that nobody waits for. False if the system refuses.
bool fw_thread_start_detached(const char *name, void (*run)(void *user), void *user);
// Waits until `deadline`, on fw_os_time()'s clock. If it is still running then, it is logged and abandoned, the result
// is false, and whatever it uses must not be freed.
bool fw_thread_join(fw_thread *thread, double deadline);

// Has the calling thread, and those that it starts from now on, give way to the others. It cannot be undone.
void fw_thread_give_way(void);

// The zero value is an unlocked mutex.
typedef struct fw_mutex {
    pthread_mutex_t handle;
} fw_mutex;

static inline void fw_lock(fw_mutex *mutex) {
    pthread_mutex_lock(&mutex->handle);
}
static inline void fw_unlock(fw_mutex *mutex) {
    pthread_mutex_unlock(&mutex->handle);
}

// Held by any number of readers or by one writer. The zero value is free.
typedef struct fw_shared_lock {
    pthread_rwlock_t handle;
} fw_shared_lock;

static inline void fw_lock_to_read(fw_shared_lock *lock) {
    pthread_rwlock_rdlock(&lock->handle);
}
static inline void fw_lock_to_write(fw_shared_lock *lock) {
    pthread_rwlock_wrlock(&lock->handle);
}
static inline void fw_unlock_shared(fw_shared_lock *lock) {
    pthread_rwlock_unlock(&lock->handle);
}

// A word from one thread to others, given once. The zero value is not yet raised.
typedef struct fw_flag {
    fw_mutex mutex;
    pthread_cond_t changed;
    bool raised;
} fw_flag;

void fw_flag_raise(fw_flag *flag);
// Whether it was raised by `deadline`, on fw_os_time()'s clock.
bool fw_flag_wait(fw_flag *flag, double deadline);
