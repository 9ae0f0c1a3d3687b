#include "base/tty.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "base/crash.h"
#include "base/os.h"
#include "base/text.h"
#include "base/waiting.h"

enum {
    HELD,
    STOPPING,
    LET_GO,
};

// Signal handlers have no other way to it.
static struct {
    struct termios original, editing;
    atomic_int state, bell;
} tty;

void fw_fill_standard_descriptors(void) {
    int descriptor;
    do {
        descriptor = open("/dev/null", O_RDWR);
    } while (descriptor >= 0 && descriptor <= STDERR_FILENO);
    if (descriptor >= 0) {
        close(descriptor);
    }
}

void fw_write_output(const char *text, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write(STDOUT_FILENO, text + done, size - done);
        if (count < 0 && errno == EAGAIN) {
            poll(&(struct pollfd){.fd = STDOUT_FILENO, .events = POLLOUT}, 1, -1);
        } else if (count < 0 && errno != EINTR) {
            return;
        }
        done += count > 0 ? (size_t)count : 0;
    }
}

bool fw_tty_is_lent(void) {
    pid_t foreground = tcgetpgrp(STDIN_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

bool fw_tty_can_edit(void) {
    const char *kind = fw_os_environment("TERM");
    return isatty(STDIN_FILENO) && isatty(STDOUT_FILENO) && kind && strcmp(kind, "dumb") != 0;
}

int fw_tty_columns(void) {
    struct winsize size;
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 1 ? size.ws_col : 80;
}

static void restore(void) {
    if (!fw_tty_is_lent()) {
        tcsetattr(STDIN_FILENO, TCSANOW, &tty.original);
    }
}

static void handle(int number, void (*handler)(int)) {
    sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART | SA_NODEFER}, NULL);
}

static void on_continuing(int number) {
    (void)number;
    int kept = errno;
    tty.state = LET_GO;
    fw_bell_ring(tty.bell);
    errno = kept;
}

// For Ctrl-Z and Ctrl-backslash.
static void on_key_signal(int number) {
    int kept = errno;
    tty.state = STOPPING;
    restore();
    handle(number, SIG_DFL);
    raise(number);
    handle(number, on_key_signal);
    on_continuing(number);
    errno = kept;
}

void fw_tty_guard(int bell) {
    tcgetattr(STDIN_FILENO, &tty.original);
    tty.editing = tty.original;
    tty.bell = bell;
    fw_set_last_act(restore);
    handle(SIGTSTP, on_key_signal);
    handle(SIGQUIT, on_key_signal);
    handle(SIGCONT, on_continuing);
    // Losing the terminal between a check and a read must not stop the server.
    handle(SIGTTIN, SIG_IGN);
    handle(SIGTTOU, SIG_IGN);
}

void fw_tty_unguard(void) {
    if (tty.bell > 0) {
        handle(SIGTSTP, SIG_DFL);
        handle(SIGQUIT, SIG_DFL);
        handle(SIGCONT, SIG_DFL);
        fw_set_last_act(NULL);
        restore();
        tty.bell = -1;
    }
}

void fw_tty_note_editing(void) {
    struct termios modes;
    if (tty.state == HELD && tcgetattr(STDIN_FILENO, &modes) == 0 && !(modes.c_lflag & ICANON)) {
        tty.editing = modes;
    }
}

bool fw_tty_is_held(void) {
    return tty.state == HELD;
}

bool fw_tty_take_back(void) {
    int expected = LET_GO;
    if (fw_tty_is_lent() || !atomic_compare_exchange_strong(&tty.state, &expected, HELD)) {
        return false;
    }
    tcsetattr(STDIN_FILENO, TCSANOW, &tty.editing);
    return true;
}
