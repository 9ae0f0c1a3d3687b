// A flywheel-server, and the clients that this process plays on it.
#pragma once

#include "load_client.h"
#include "server_process.h"

enum {
    CLIENT_LIMIT = 512
};

typedef struct load_run {
    int wanted_clients, tick_rate;
    int decoders; // How many clients decode whole snapshots

    server_process server;
    load_commons commons;
    load_client *clients[CLIENT_LIMIT]; // With gaps
    int client_count;
    double start;
    int64_t ticks;
} load_run;

// Starts the server, with room for `players`. Stop the run whether or not this succeeds.
bool load_run_start(load_run *run, const bench_arguments *content, const char *map, int players, fw_error *error);
void load_run_stop(load_run *run);
// Plays until all the clients that are wanted have joined.
bool load_run_join(load_run *run, fw_error *error);
// The clients' turns are spread evenly over the tick. Ticks that this process misses are not made up for.
bool load_run_tick(load_run *run, fw_error *error);
bool load_run_for(load_run *run, double seconds, fw_error *error);
// Plays on until the server has answered `command`, which ends with net_stats.
bool load_run_ask(load_run *run, const char *command, char *line, size_t size, fw_error *error);
// Not a number if the line lacks it.
double stat_in(const char *line, const char *name);
// As a member of a JSON object, unless it is not a number.
void print_figure(const char *name, double value);
