#include "base/crash.h"

#include <execinfo.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "base/log.h"
#include "base/os.h"
#include "base/text.h"

enum {
    FRAME_LIMIT = 64,
    LOG_LINES = 100,
};

static const struct {
    int number;
    const char *name;
} fatal_signals[] = {
    {SIGSEGV, "SIGSEGV"}, {SIGBUS, "SIGBUS"}, {SIGFPE, "SIGFPE"}, {SIGILL, "SIGILL"}, {SIGABRT, "SIGABRT"}};

static char log_path[FW_OS_PATH_SIZE];
// A stack overflow leaves no room for the handler on the thread's own stack.
static char handler_stack[1 << 16];
static volatile sig_atomic_t termination_asked; // The signal
static void (*_Atomic last_act)(void);

static bool put(int descriptor, const char *text) {
    return write(descriptor, text, strlen(text)) >= 0;
}

static void put_cause(int descriptor, int number) {
    put(descriptor, "crashed with ");
    for (size_t i = 0; i < FW_COUNT(fatal_signals); i++) {
        put(descriptor, fatal_signals[i].number == number ? fatal_signals[i].name : "");
    }
    put(descriptor, "\n\nbacktrace (`addr2line -fe PROGRAM OFFSET` names a frame):\n");
    void *frames[FRAME_LIMIT];
    backtrace_symbols_fd(frames, backtrace(frames, FRAME_LIMIT), descriptor);
}

static void do_last_act(void) {
    void (*act)(void) = last_act;
    if (act) {
        act();
    }
}

static void on_fatal_signal(int number) {
    do_last_act();
    put_cause(STDERR_FILENO, number);
    int file = open(log_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (file >= 0) {
        put_cause(file, number);
        put(file, "\nlast log lines:\n");
        fw_log_write_last_lines(file, LOG_LINES);
        close(file);
        put(STDERR_FILENO, "\ncrash log: ");
        put(STDERR_FILENO, log_path);
        put(STDERR_FILENO, "\n");
    }
    raise(number);
}

static void on_termination_signal(int number) {
    // A terminal that closes may send SIGHUP twice.
    if (termination_asked == number && number != SIGHUP) {
        do_last_act();
        signal(number, SIG_DFL);
        raise(number);
    }
    termination_asked = number;
}

static void handle_once(int number, void (*handler)(int)) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = (int)(SA_RESETHAND | SA_ONSTACK)};
    sigaction(number, &action, NULL);
}

void fw_install_crash_handler(void) {
    // The first backtrace loads the unwinder, which a signal handler must not do.
    void *frame;
    backtrace(&frame, 1);
    stack_t current;
    if (sigaltstack(NULL, &current) == 0 && (current.ss_flags & SS_DISABLE)) {
        sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
    }
    for (size_t i = 0; i < FW_COUNT(fatal_signals); i++) {
        handle_once(fatal_signals[i].number, on_fatal_signal);
    }
    struct sigaction polite = {.sa_handler = on_termination_signal, .sa_flags = SA_ONSTACK}, hangup;
    sigaction(SIGINT, &polite, NULL);
    sigaction(SIGTERM, &polite, NULL);
    // Under nohup it stays ignored.
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) {
        sigaction(SIGHUP, &polite, NULL);
    }
    // A reader of standard output that goes away must not cost the player their config.
    signal(SIGPIPE, SIG_IGN);
    // A file that meets its size limit is a failed write, as on a full disk.
    signal(SIGXFSZ, SIG_IGN);
}

void fw_set_crash_log_folder(const char *folder) {
    fw_format(log_path, sizeof log_path, "%s/crash-%d.log", folder, (int)getpid());
}

void fw_set_last_act(void (*act)(void)) {
    last_act = act;
}

bool fw_termination_asked(void) {
    return termination_asked != 0;
}
