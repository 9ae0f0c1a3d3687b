// Works out what may be seen from where in an uncompiled level. The answer is conservative: it never hides a point that
// a straight line can reach.
#pragma once

#include "base/jobs.h"
#include "level/level.h"

typedef struct fw_visibility_options {
    fw_jobs *jobs;
    // Called on the calling thread, with a share that rises from 0 to 1. False gives up. May be NULL.
    bool (*progress)(void *user, float share);
    void *user;
    // Limits on the work, zero for the usual ones. Less hides less.
    uint32_t most_cells;
    uint64_t most_steps;
} fw_visibility_options;

// Fills `visibility`, whose arrays the caller frees and whose rows are in `arena`. The same level gives the same bytes
// on any number of threads. False, with nothing to free, only if `progress` gave up.
bool fw_compute_visibility(const fw_level *level, const fw_visibility_options *options, fw_arena *arena,
                           fw_visibility *visibility);
