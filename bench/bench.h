// What the benchmarks share. Each prints one JSON line per result on standard output, and gives the exit status.
#pragma once

#include <stddef.h>

#include "base/os.h"
#include "vfs/vfs.h"

enum {
    BENCH_CONTENT_LIMIT = 16
};

typedef struct bench_arguments {
    const char *content[BENCH_CONTENT_LIMIT]; // From --content DIR
    int content_count;
    char **words; // The other arguments after the benchmark's name
    int word_count;
} bench_arguments;

bool bench_mount_content(const bench_arguments *arguments, fw_vfs *vfs, fw_error *error);
bool bench_read_whole(const char *text, int low, int high, int *value);
// If it is the first word.
bool bench_take_flag(bench_arguments *arguments, const char *flag);
// A new temporary one. The path is empty on failure, and is then not removed.
bool bench_make_folder(char path[FW_OS_PATH_SIZE], fw_error *error);
void bench_remove_folder(const char *path);

int bench_trace(const bench_arguments *arguments);
int bench_move(const bench_arguments *arguments);
int bench_entities(const bench_arguments *arguments);
int bench_props(const bench_arguments *arguments);
int bench_load(const bench_arguments *arguments);
int bench_bake(const bench_arguments *arguments);
int bench_server(const bench_arguments *arguments);
int bench_idle(const bench_arguments *arguments);
int bench_soak_simulated(const bench_arguments *arguments);
int bench_soak_real(const bench_arguments *arguments);
int bench_flood(const bench_arguments *arguments);
int bench_frame(const bench_arguments *arguments);
int bench_stream(const bench_arguments *arguments);
int bench_match(const bench_arguments *arguments);
int bench_threads(const bench_arguments *arguments);

// Sorts the samples. `fraction` 0.5 gives the median.
double bench_percentile(double *samples, size_t count, double fraction);
