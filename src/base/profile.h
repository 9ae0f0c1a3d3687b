// Where the time goes: the newest stage markers with their times, and their sums over the last second.
#pragma once

#include "base/stage.h"
#include "base/text.h"

typedef struct fw_stage_cost {
    fw_stage stage;
    double seconds, longest; // In all, and of one turn
} fw_stage_cost;

typedef struct fw_profile_summary {
    uint32_t frames;
    double seconds; // That those frames span
    uint32_t count;
    fw_stage_cost costs[FW_STAGE_COUNT]; // The dearest first, without sleep
} fw_profile_summary;

fw_profile *fw_profile_create(void);
void fw_profile_destroy(fw_profile *profile);
// No other thread may be marking. The calling thread is the main one from here on; one other may mark beside it.
void fw_profile_begin_frame(fw_profile *profile, double now);
// The calling thread's last stage ends, and this one begins. FW_STAGE_COUNT begins none.
void fw_profile_mark(fw_profile *profile, fw_stage stage, double now);
// For the main thread. It is renewed once a second.
const fw_profile_summary *fw_profile_summary_of(const fw_profile *profile);
// Chrome's trace event format. No other thread may be marking. Gives the seconds that it covers.
double fw_profile_write_trace(const fw_profile *profile, fw_string *json);
