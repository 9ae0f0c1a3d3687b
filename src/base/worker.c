#include "base/worker.h"

#include "base/memory.h"
#include "base/os.h"
#include "base/thread.h"

struct fw_worker {
    void (*task)(void *user);
    void *user;
    fw_thread *thread;
    fw_mutex mutex;
    pthread_cond_t changed;
    bool is_busy, is_stopping;
};

static void set_and_wake(fw_worker *worker, bool *flag, bool value) {
    fw_lock(&worker->mutex);
    *flag = value;
    fw_unlock(&worker->mutex);
    pthread_cond_broadcast(&worker->changed);
}

static bool wait_for_task(fw_worker *worker) {
    fw_lock(&worker->mutex);
    while (!worker->is_busy && !worker->is_stopping) {
        pthread_cond_wait(&worker->changed, &worker->mutex.handle);
    }
    bool has_task = worker->is_busy;
    fw_unlock(&worker->mutex);
    return has_task;
}

static void work(void *user) {
    fw_worker *worker = user;
    while (wait_for_task(worker)) {
        worker->task(worker->user);
        set_and_wake(worker, &worker->is_busy, false);
    }
}

fw_worker *fw_worker_start(const char *name, void (*task)(void *user), void *user) {
    fw_worker *worker = FW_NEW(FW_MEM_GENERAL, fw_worker);
    worker->task = task;
    worker->user = user;
    pthread_cond_init(&worker->changed, NULL);
    worker->thread = fw_thread_start(name, work, worker);
    if (!worker->thread) {
        fw_free(worker);
        return NULL;
    }
    return worker;
}

void fw_worker_stop(fw_worker *worker) {
    if (!worker) {
        return;
    }
    set_and_wake(worker, &worker->is_stopping, true);
    if (fw_thread_join(worker->thread, fw_os_time() + FW_THREAD_STOP_SECONDS)) {
        fw_free(worker);
    }
}

void fw_worker_begin(fw_worker *worker) {
    set_and_wake(worker, &worker->is_busy, true);
}

void fw_worker_wait(fw_worker *worker) {
    fw_lock(&worker->mutex);
    while (worker->is_busy) {
        pthread_cond_wait(&worker->changed, &worker->mutex.handle);
    }
    fw_unlock(&worker->mutex);
}
