#include "load_run.h"

#include <stdio.h>

enum {
    JOINS_PER_SECOND = 128, // Half of the key exchanges that a server allows
    JOIN_SECONDS = 60,
    ANSWER_SECONDS = 30,
};

bool load_run_start(load_run *run, const bench_arguments *content, const char *map, int players, fw_error *error) {
    run->commons.registry = fw_registry_create();
    bool started = server_process_start(&run->server, content, map, players, run->tick_rate, error);
    run->commons.server = run->server.address;
    run->start = fw_os_time();
    return started;
}

void load_run_stop(load_run *run) {
    for (int i = 0; i < run->client_count; i++) {
        if (run->clients[i]) {
            load_client_close(run->clients[i], fw_os_time());
        }
    }
    server_process_stop(&run->server);
    fw_snapshot_free(&run->commons.snapshot);
    fw_array_free(&run->commons.scratch);
    fw_registry_destroy(run->commons.registry);
}

bool load_run_tick(load_run *run, fw_error *error) {
    double now = fw_os_time();
    for (int i = 0; i < run->client_count || i == 0; i++) {
        double phase = i / fmax(run->wanted_clients, 1);
        double due = run->start + ((double)run->ticks + phase) / run->tick_rate;
        if (now < due) {
            fw_os_sleep_until(due);
            now = fw_os_time();
        }
        if (run->clients[i]) {
            load_client_turn(run->clients[i], now, run->ticks + (int64_t)((now - due) * run->tick_rate));
            now = fw_os_time();
        }
    }
    run->ticks = (int64_t)fmax((double)run->ticks + 1, (now - run->start) * run->tick_rate);
    return server_process_listen(&run->server, error) &&
           (!*run->commons.fault.message || fw_fail(error, "%s", run->commons.fault.message));
}

bool load_run_for(load_run *run, double seconds, fw_error *error) {
    bool fine = true;
    for (double end = fw_os_time() + seconds; fine && fw_os_time() < end;) {
        fine = load_run_tick(run, error);
    }
    return fine;
}

bool load_run_join(load_run *run, fw_error *error) {
    while (run->commons.playing < run->wanted_clients) {
        double now = fw_os_time();
        while (run->client_count < fmin(run->wanted_clients, (now - run->start) * JOINS_PER_SECOND)) {
            bool skims = run->client_count * run->decoders % run->wanted_clients >= run->decoders;
            load_client *client = load_client_open(&run->commons, run->client_count, skims, now);
            if (!client) {
                return fw_fail(error, "%s", run->commons.fault.message);
            }
            run->clients[run->client_count++] = client;
        }
        if (!load_run_tick(run, error)) {
            return false;
        }
        if (now - run->start > JOIN_SECONDS) {
            return fw_fail(error, "%d of %d clients have joined after %d s", run->commons.playing, run->wanted_clients,
                           JOIN_SECONDS);
        }
    }
    return true;
}

bool load_run_ask(load_run *run, const char *command, char *line, size_t size, fw_error *error) {
    const char *answer = NULL;
    bool fine = server_process_tell(&run->server, command, error);
    for (double deadline = fw_os_time() + ANSWER_SECONDS; fine && !answer;) {
        fine = load_run_tick(run, error) && (fw_os_time() < deadline || fw_fail(error, "the server does not answer"));
        answer = server_process_answer(&run->server, "prediction_errors");
    }
    if (fine) {
        fw_format(line, size, "%.*s", (int)strcspn(answer, "\n"), answer);
    }
    return fine;
}

double stat_in(const char *line, const char *name) {
    char key[64];
    fw_format(key, sizeof key, " %s ", name);
    const char *found = strstr(line, key);
    double value;
    return found && fw_scan_number(found + strlen(key), &value) ? value : NAN;
}

void print_figure(const char *name, double value) {
    if (isfinite(value)) {
        printf(",\"%s\":%.3f", name, value);
    }
}
