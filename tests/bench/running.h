// Runs flywheel-bench as a shell would.
#pragma once

#include "support/support.h"

typedef struct bench_output {
    char text[4096];
} bench_output;

// Gives the exit status.
int run_bench(const char *arguments, bench_output *output);
// The first of that name. Fails if there is none.
double figure(const bench_output *output, const char *name);
