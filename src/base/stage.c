#include "base/stage.h"

#include "flywheel/log.h"

#define STAGE_NAME(id, name) name,
static const char *const names[] = {FW_STAGES(STAGE_NAME)};

void fw_trace_stage(fw_stage_tracer *tracer, fw_stage stage) {
    bool frame_begins = stage == FW_STAGE_HOST_INPUT || (stage == FW_STAGE_FRAME_LOGS && !tracer->after_host_input);
    if (stage <= FW_STAGE_FRAME_LOGS) {
        tracer->after_host_input = stage == FW_STAGE_HOST_INPUT;
    }
    if (frame_begins) {
        tracer->printing = tracer->frames_wanted > 0;
        tracer->frames_wanted -= tracer->printing;
    }
    if (tracer->printing) {
        fw_print("stage %s", names[stage]);
    }
}
