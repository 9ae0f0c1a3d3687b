#pragma once

#include "flywheel/math.h"

// Units and degrees to which what others see is rounded. Half a step is less than a trace's stand-off, so players who
// touch never overlap on a client.
#define FW_PLACE_STEP (1.0f / 32)
#define FW_PLAYER_ANGLE_STEP (360.0f / 1024)
#define FW_ANGLE_STEP (360.0f / 4096)
#define FW_GRIP_STEP (1.0f / 256)

static inline float fw_rounded(float value, float step) {
    return roundf(value / step) * step;
}

static inline fw_vec3 fw_rounded_place(fw_vec3 place) {
    return fw_v3(fw_rounded(place.x, FW_PLACE_STEP), fw_rounded(place.y, FW_PLACE_STEP),
                 fw_rounded(place.z, FW_PLACE_STEP));
}
