#include <stdio.h>
#include <string.h>

#include "base/log.h"
#include "bench.h"

static const struct benchmark {
    const char *name;
    const char *usage;
    int (*run)(const bench_arguments *arguments);
} benchmarks[] = {
    {"trace", "MAP [WORKLOAD_DIR]", bench_trace},
    {"move", "MAP...", bench_move},
    {"entities", "", bench_entities},
    {"props", "[SCENE]", bench_props},
    {"load", "MAP", bench_load},
    {"bake", "MAP [THREADS]", bench_bake},
    {"server", "MAP CLIENTS SECONDS [--tickrate N] [--decoders N]", bench_server},
    {"idle", "MAP", bench_idle},
    {"soak-simulated", "[--spoil | --leak] HOURS MAP_CHANGES MAP...", bench_soak_simulated},
    {"soak-real", "[--spoil] CLIENTS SECONDS ROUNDS MAP...", bench_soak_real},
    {"flood", "[--insider] MAP CLIENTS SECONDS", bench_flood},
#ifdef BENCH_HAS_WINDOW
    {"frame", "MAP [X Y Z PITCH YAW] [--frames N] [--png FILE] [+CONVAR VALUE]...", bench_frame},
    {"stream", "[--speed N] [--seconds N] [--open] [--keep DIR] [+CONVAR VALUE]...", bench_stream},
    {"match", "MAP BOTS SECONDS [+COMMAND ARGUMENTS]...", bench_match},
    {"threads", "MAP BOTS", bench_threads},
#endif
    {0},
};

static int print_usage(void) {
    fputs("usage: flywheel-bench NAME [--content DIR]... ARGUMENTS\n", stderr);
    for (const struct benchmark *benchmark = benchmarks; benchmark->name; benchmark++) {
        fprintf(stderr, "  %s %s\n", benchmark->name, benchmark->usage);
    }
    return 2;
}

// Standard output is for results alone.
static void log_problems(fw_log_level level, const char *line, void *user) {
    (void)user;
    if (level == FW_LOG_WARNING || level == FW_LOG_ERROR) {
        fprintf(stderr, "%s\n", line);
    }
}

int main(int argc, char **argv) {
    if (argc < 2) {
        return print_usage();
    }
    bench_arguments arguments = {.words = argv + 2};
    for (int i = 2; i < argc; i++) {
        if (strcmp(argv[i], "--content") != 0) {
            arguments.words[arguments.word_count++] = argv[i];
        } else if (i + 1 < argc && arguments.content_count < BENCH_CONTENT_LIMIT) {
            arguments.content[arguments.content_count++] = argv[++i];
        } else {
            return print_usage();
        }
    }
    fw_log_set_sink(log_problems, NULL);
    for (const struct benchmark *benchmark = benchmarks; benchmark->name; benchmark++) {
        if (strcmp(argv[1], benchmark->name) == 0) {
            int status = benchmark->run(&arguments);
            return status == 2 ? print_usage() : status;
        }
    }
    return print_usage();
}
