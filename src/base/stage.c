#include "base/stage.h"

#include "base/os.h"
#include "base/profile.h"
#include "flywheel/log.h"

#define STAGE_NAME(id, name) name,
static const char *const names[] = {FW_STAGES(STAGE_NAME)};

const char *fw_stage_name(fw_stage stage) {
    return names[stage];
}

void fw_end_stages(fw_stage_tracer *tracer) {
    if (tracer->profile) {
        fw_profile_mark(tracer->profile, FW_STAGE_COUNT, fw_os_time());
    }
}

void fw_trace_stage(fw_stage_tracer *tracer, fw_stage stage) {
    bool frame_begins = stage == FW_STAGE_HOST_INPUT || (stage == FW_STAGE_FRAME_LOGS && !tracer->after_host_input);
    if (stage <= FW_STAGE_FRAME_LOGS) {
        tracer->after_host_input = stage == FW_STAGE_HOST_INPUT;
    }
    if (frame_begins) {
        tracer->printing = tracer->frames_wanted > 0;
        tracer->frames_wanted -= tracer->printing;
    }
    if (tracer->profile) {
        double now = fw_os_time();
        if (frame_begins) {
            fw_profile_begin_frame(tracer->profile, now);
        }
        fw_profile_mark(tracer->profile, stage, now);
    }
    if (tracer->printing) {
        fw_print("stage %s", names[stage]);
    }
}
