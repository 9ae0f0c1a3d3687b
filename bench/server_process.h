// The flywheel-server beside this program, as a child process on 127.0.0.1, and what it has used.
#pragma once

#include <sys/types.h>

#include "base/address.h"
#include "base/os.h"
#include "base/text.h"
#include "bench.h"

// The zero value is not running.
typedef struct server_process {
    pid_t id;
    int input, output;
    fw_address address;
    fw_string log;
    size_t answered; // Where the log stood at the last command
    size_t lines_taken;
    char user_folder[FW_OS_PATH_SIZE];
} server_process;

// Waits until the map is loaded. Stop it whether or not this succeeds.
bool server_process_start(server_process *server, const bench_arguments *content, const char *map, int players,
                          int tick_rate, fw_error *error);
void server_process_stop(server_process *server);
// Sends SIGTERM and waits. False unless it exits with 0.
bool server_process_quit(server_process *server, fw_error *error);
// Each line that it has printed, once, ended by its newline. NULL if there is no more yet.
const char *server_process_next_line(server_process *server);
// Takes in what it has printed. False, with its last words, if it has ended.
bool server_process_listen(server_process *server, fw_error *error);
bool server_process_tell(server_process *server, const char *command, fw_error *error);
// What follows `start` in the first whole line that has it since the last command. NULL if there is none yet.
const char *server_process_answer(const server_process *server, const char *start);

typedef struct server_usage {
    double cpu, user, system; // Seconds, of all its threads. The last two are coarse
    double resident_mib;
} server_usage;

double server_process_cpu(const server_process *server);
server_usage server_process_usage(const server_process *server);
