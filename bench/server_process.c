#include "server_process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    START_SECONDS = 120,
    QUIT_SECONDS = 30,
    LAST_WORDS = 300, // Bytes
    // Of /proc/ID/stat, counted from 1.
    FIELD_OF_NAME = 2,
    FIELD_OF_USER_TIME = 14,
    FIELD_OF_SYSTEM_TIME = 15,
    FIELD_OF_RESIDENT_PAGES = 24,
};

static bool spawn(server_process *server, const char *const *words, fw_error *error) {
    int input[2], output[2];
    if (pipe2(input, O_CLOEXEC) != 0 || pipe2(output, O_CLOEXEC) != 0) {
        return fw_fail(error, "cannot make a pipe: %s", strerror(errno));
    }
    pid_t id = fork();
    if (id == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(input[0], STDIN_FILENO);
        dup2(output[1], STDOUT_FILENO);
        dup2(output[1], STDERR_FILENO);
        execv(words[0], (char *const *)words);
        perror(words[0]);
        _exit(1);
    }
    if (id < 0) {
        return fw_fail(error, "cannot start %s: %s", words[0], strerror(errno));
    }
    close(input[0]);
    close(output[1]);
    fcntl(output[0], F_SETFL, O_NONBLOCK);
    signal(SIGPIPE, SIG_IGN);
    server->id = id;
    server->input = input[1];
    server->output = output[0];
    return true;
}

static bool wait_for_address(server_process *server, fw_error *error) {
    const char *answer;
    for (double deadline = fw_os_time() + START_SECONDS; !(answer = server_process_answer(server, "Listening on "));) {
        fw_os_sleep_until(fw_os_time() + 0.01);
        if (!server_process_listen(server, error)) {
            return false;
        }
        if (fw_os_time() > deadline) {
            return fw_fail(error, "the server is not listening after %d s", START_SECONDS);
        }
    }
    char address[FW_ADDRESS_TEXT_SIZE];
    fw_format(address, sizeof address, "%.*s", (int)strcspn(answer, "\n"), answer);
    return fw_address_parse(address, 0, &server->address, error);
}

bool server_process_start(server_process *server, const bench_arguments *content, const char *map, int players,
                          int tick_rate, fw_error *error) {
    char folder[FW_OS_PATH_SIZE] = ".", program[FW_OS_PATH_SIZE], player_count[16], rate[16];
    fw_os_program_folder(folder);
    fw_format(program, sizeof program, "%s/flywheel-server", folder);
    fw_format(player_count, sizeof player_count, "%d", players > 1 ? players : 1);
    fw_format(rate, sizeof rate, "%d", tick_rate);
    if (!bench_make_folder(server->user_folder, error)) {
        return false;
    }
    const char *words[24 + 2 * BENCH_CONTENT_LIMIT] = {program,
                                                       "--bind",
                                                       "127.0.0.1",
                                                       "--port",
                                                       "0",
                                                       "--user-dir",
                                                       server->user_folder,
                                                       "-maxplayers",
                                                       player_count,
                                                       "+sv_tickrate",
                                                       rate,
                                                       "+mp_respawn_time",
                                                       "1",
                                                       "+map",
                                                       map};
    const char **next = words;
    while (*next) {
        next++;
    }
    for (int i = 0; i < content->content_count; i++) {
        *next++ = "--content";
        *next++ = content->content[i];
    }
    fw_string_append(&server->log, "", 0);
    return spawn(server, words, error) && wait_for_address(server, error);
}

void server_process_stop(server_process *server) {
    if (server->id > 0) {
        kill(server->id, SIGKILL);
        waitpid(server->id, NULL, 0);
        close(server->input);
        close(server->output);
    }
    bench_remove_folder(server->user_folder);
    fw_array_free(&server->log);
    *server = (server_process){0};
}

bool server_process_quit(server_process *server, fw_error *error) {
    kill(server->id, SIGTERM);
    for (double deadline = fw_os_time() + QUIT_SECONDS; server_process_listen(server, error);) {
        if (fw_os_time() > deadline) {
            return fw_fail(error, "the server has not quit after %d s", QUIT_SECONDS);
        }
        fw_os_sleep_until(fw_os_time() + 0.01);
    }
    siginfo_t end = {0};
    waitid(P_PID, (id_t)server->id, &end, WEXITED | WNOWAIT);
    return end.si_code == CLD_EXITED && end.si_status == 0;
}

const char *server_process_next_line(server_process *server) {
    const char *line = server->log.items + server->lines_taken, *end = strchr(line, '\n');
    server->lines_taken += end ? (size_t)(end + 1 - line) : 0;
    return end ? line : NULL;
}

bool server_process_listen(server_process *server, fw_error *error) {
    char bytes[4096];
    ssize_t count;
    while ((count = read(server->output, bytes, sizeof bytes)) > 0) {
        fw_string_append(&server->log, bytes, (size_t)count);
    }
    const fw_string *log = &server->log;
    return count < 0 || fw_fail(error, "the server has stopped:\n%s",
                                log->items + (log->count > LAST_WORDS ? log->count - LAST_WORDS : 0));
}

bool server_process_tell(server_process *server, const char *command, fw_error *error) {
    if (!server_process_listen(server, error)) {
        return false;
    }
    server->answered = server->log.count;
    return dprintf(server->input, "%s\n", command) > 0 || fw_fail(error, "the server takes no commands");
}

const char *server_process_answer(const server_process *server, const char *start) {
    const char *found = strstr(server->log.items + server->answered, start);
    return found && strchr(found, '\n') ? found + strlen(start) : NULL;
}

// The name may hold spaces, but ends with the line's last parenthesis.
static double status_field(const char *status, int field) {
    const char *place = strrchr(status, ')');
    for (int i = FIELD_OF_NAME; i < field && place; i++) {
        place = strchr(place + 1, ' ');
    }
    double value = 0;
    return place && fw_scan_number(place, &value) ? value : 0;
}

double server_process_cpu(const server_process *server) {
    clockid_t clock;
    struct timespec cpu = {0};
    if (clock_getcpuclockid(server->id, &clock) == 0) {
        clock_gettime(clock, &cpu);
    }
    return (double)cpu.tv_sec + (double)cpu.tv_nsec * 1e-9;
}

server_usage server_process_usage(const server_process *server) {
    char path[64], status[1024] = "";
    fw_format(path, sizeof path, "/proc/%d/stat", (int)server->id);
    FILE *file = fopen(path, "re");
    if (file) {
        status[fread(status, 1, sizeof status - 1, file)] = 0;
        fclose(file);
    }
    double clock_ticks = (double)sysconf(_SC_CLK_TCK);
    return (server_usage){
        .cpu = server_process_cpu(server),
        .user = status_field(status, FIELD_OF_USER_TIME) / clock_ticks,
        .system = status_field(status, FIELD_OF_SYSTEM_TIME) / clock_ticks,
        .resident_mib = status_field(status, FIELD_OF_RESIDENT_PAGES) * (double)sysconf(_SC_PAGESIZE) / (1 << 20),
    };
}
