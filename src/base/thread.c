#include "base/thread.h"

#include <signal.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "base/log.h"
#include "base/os.h"
#include "base/text.h"

struct fw_thread {
    pthread_t handle;
    char name[16];
    void (*run)(void *user);
    void *user;
    bool is_detached;
};

static void *run_thread(void *argument) {
    fw_thread *thread = argument;
    fw_log_defer_this_thread();
    pthread_setname_np(pthread_self(), thread->name);
    thread->run(thread->user);
    if (thread->is_detached) {
        pthread_detach(pthread_self());
        fw_free(thread);
    }
    return NULL;
}

// A detached one may be gone by the time that this returns.
static fw_thread *start(const char *name, void (*run)(void *user), void *user, bool is_detached) {
    fw_thread *thread = FW_NEW(FW_MEM_GENERAL, fw_thread);
    *thread = (fw_thread){.run = run, .user = user, .is_detached = is_detached};
    fw_copy_text(thread->name, sizeof thread->name, name);

    sigset_t blocked, previous;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGINT);
    sigaddset(&blocked, SIGTERM);
    sigaddset(&blocked, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &blocked, &previous);
    pthread_t unkept;
    int failure = pthread_create(is_detached ? &unkept : &thread->handle, NULL, run_thread, thread);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (failure) {
        fw_free(thread);
        return NULL;
    }
    return thread;
}

fw_thread *fw_thread_start(const char *name, void (*run)(void *user), void *user) {
    return start(name, run, user, false);
}

bool fw_thread_start_detached(const char *name, void (*run)(void *user), void *user) {
    return start(name, run, user, true) != NULL;
}

static struct timespec wall_time_in(double seconds) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    double end = (double)now.tv_sec + (double)now.tv_nsec * 1e-9 + fmin(fmax(seconds, 0), 1e9);
    return (struct timespec){.tv_sec = (time_t)end, .tv_nsec = (long)((end - floor(end)) * 1e9)};
}

bool fw_thread_join(fw_thread *thread, double deadline) {
    // Even past the deadline, a thread that is only just ending gets a moment.
    struct timespec wall = wall_time_in(fmax(deadline - fw_os_time(), 0.01));
    if (pthread_timedjoin_np(thread->handle, NULL, &wall) != 0) {
        fw_log(FW_LOG_ERROR, "thread '%s' did not stop when asked; abandoning it", thread->name);
        pthread_detach(thread->handle);
        return false;
    }
    fw_free(thread);
    return true;
}

void fw_thread_give_way(void) {
    // Not the lowest priority, at which a software rasteriser would leave it nothing.
    id_t thread = (id_t)gettid();
    setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + 5);
}

void fw_flag_raise(fw_flag *flag) {
    fw_lock(&flag->mutex);
    flag->raised = true;
    pthread_cond_broadcast(&flag->changed);
    fw_unlock(&flag->mutex);
}

bool fw_flag_wait(fw_flag *flag, double deadline) {
    struct timespec wall = wall_time_in(deadline - fw_os_time());
    fw_lock(&flag->mutex);
    while (!flag->raised && pthread_cond_timedwait(&flag->changed, &flag->mutex.handle, &wall) == 0) {
    }
    bool raised = flag->raised;
    fw_unlock(&flag->mutex);
    return raised;
}
