#include "child.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/waiting.h"
#include "support/play.h"

enum {
    PATIENCE = 60 // Seconds
};

static child current;

const char *small_folder(void) {
    const char *folder = scratch_folder();
    write_text_file(folder, "flywheel.project", "name test\nstart_map \"\"\n");
    write_text_file(folder, "maps/flat.map", FLAT_WORLD);
    return folder;
}

child *start_piped(const char *folder, const char *line) {
    end_child(NULL);
    int input[2], output[2];
    require(pipe2(input, O_CLOEXEC) == 0 && pipe2(output, O_CLOEXEC) == 0, "no pipe");
    pid_t id = fork();
    if (id == 0) {
        dup2(input[0], STDIN_FILENO);
        dup2(output[1], STDOUT_FILENO);
        dup2(output[1], STDERR_FILENO);
        signal(SIGPIPE, SIG_DFL);
        _exit(chdir(folder) || execl("/bin/sh", "sh", "-c", line, (char *)NULL));
    }
    require(id > 0, "no process");
    close(input[0]);
    close(output[1]);
    signal(SIGPIPE, SIG_IGN);
    current = (child){id, input[1], .output = output[0]};
    return &current;
}

child *start_on_terminal(const char *folder) {
    end_child(NULL);
    int master = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    char name[64];
    require(master >= 0 && unlockpt(master) == 0 && ptsname_r(master, name, sizeof name) == 0, "no terminal");
    ioctl(master, TIOCSWINSZ, &(struct winsize){.ws_row = 24, .ws_col = 80});
    pid_t id = fork();
    if (id == 0) {
        setsid();
        int terminal = open(name, O_RDWR | O_CLOEXEC);
        for (int i = 0; i < 3; i++) {
            dup2(terminal, i);
        }
        _exit(chdir(folder) || execle("/bin/sh", "sh", "-i", (char *)NULL,
                                      (char *[]){"TERM=xterm", "LC_ALL=C", "PS1=shell> ", "HOME=.", NULL}));
    }
    require(id > 0, "no process");
    current = (child){id, master, .output = dup(master)};
    return &current;
}

int end_child(void **unused) {
    (void)unused;
    if (current.input) {
        pid_t job = tcgetpgrp(current.input);
        if (job > 0) {
            kill(-job, SIGKILL);
        }
        close(current.input);
        close(current.output);
    }
    if (current.id) {
        kill(current.id, SIGKILL);
        waitpid(current.id, NULL, 0);
    }
    fw_array_free(&current.text);
    current = (child){0};
    return 0;
}

void type(child *running, const char *text) {
    assert_int_equal(write(running->input, text, strlen(text)), strlen(text));
}

const char *await(child *running, const char *text) {
    fw_string_append(&running->text, "", 0);
    for (size_t from = running->seen;;) {
        const char *found = strstr(running->text.items + from, text);
        if (found) {
            running->seen = (size_t)(found - running->text.items) + strlen(text);
            return found + strlen(text);
        }
        from = running->text.count > from + strlen(text) ? running->text.count - strlen(text) : from;
        char bytes[1 << 16];
        bool has_input = fw_wait_for_input(&running->output, 1, PATIENCE) == 0;
        ssize_t count = has_input ? read(running->output, bytes, sizeof bytes) : 0;
        require(count > 0, "no \"%s\" in:\n%.2000s", text, running->text.items + running->seen);
        fw_string_append(&running->text, bytes, (size_t)count);
    }
}

int await_exit(child *running) {
    int status = 0;
    for (double end = fw_os_time() + PATIENCE; waitpid(running->id, &status, WNOHANG) == 0;) {
        require(fw_os_time() < end, "it did not end");
        fw_os_sleep_until(fw_os_time() + 0.005);
    }
    running->id = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

const char *file_text(const char *folder, const char *name) {
    static fw_bytes text;
    char path[FW_OS_PATH_SIZE];
    fw_error error;
    fw_format(path, sizeof path, "%s/%s", folder, name);
    fw_free(text.data);
    text = (fw_bytes){0};
    return fw_os_read_file(path, 64 << 20, &text, &error) ? (const char *)text.data : "";
}

void await_file(const char *folder, const char *name, const char *text) {
    for (double end = fw_os_time() + PATIENCE; !strstr(file_text(folder, name), text);) {
        require(fw_os_time() < end, "no \"%s\" in %s:\n%.2000s", text, name, file_text(folder, name));
        fw_os_sleep_until(fw_os_time() + 0.005);
    }
}

static void count_file(const char *name, void *count) {
    (void)name;
    ++*(int *)count;
}

int count_files(const char *folder, const char *subfolder) {
    char path[FW_OS_PATH_SIZE];
    fw_format(path, sizeof path, "%s/%s", folder, subfolder);
    int count = 0;
    fw_os_list_folder(path, count_file, &count);
    return count;
}

static fw_string logs;

static void add_log(const char *name, void *folder) {
    fw_string_format(&logs, "%s", fw_name_ends_with(name, ".log") ? file_text(folder, name) : "");
}

const char *joined_logs(const char *folder) {
    char path[FW_OS_PATH_SIZE];
    fw_format(path, sizeof path, "%s/logs", folder);
    logs.count = 0;
    fw_string_append(&logs, "", 0);
    fw_os_list_folder(path, add_log, path);
    return logs.items;
}
