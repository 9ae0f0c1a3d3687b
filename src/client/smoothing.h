// A correction that is shown gradually: what is drawn starts where it was, and fades to where it is.
#pragma once

#include "flywheel/math.h"

// The zero value hides nothing.
typedef struct fw_smoothing {
    fw_pose offset;
    float left; // From 1 to 0
} fw_smoothing;

static inline fw_pose fw_smoothed(const fw_smoothing *smoothing, fw_pose pose) {
    float share = smoothing->left;
    const fw_angles *turn = &smoothing->offset.angles;
    if (share <= 0) {
        return pose;
    }
    return (fw_pose){fw_add_scaled(pose.origin, smoothing->offset.origin, share),
                     {pose.angles.pitch + turn->pitch * share, pose.angles.yaw + turn->yaw * share,
                      pose.angles.roll + turn->roll * share}};
}

// It joins what is left of the last one.
static inline void fw_smooth_from(fw_smoothing *smoothing, fw_pose believed, fw_pose actual) {
    fw_pose error = {fw_sub(believed.origin, actual.origin),
                     {fw_wrap_angle(believed.angles.pitch - actual.angles.pitch),
                      fw_wrap_angle(believed.angles.yaw - actual.angles.yaw),
                      fw_wrap_angle(believed.angles.roll - actual.angles.roll)}};
    if (!fw_vec3_is_zero(error.origin) || !fw_angles_are_zero(error.angles)) {
        *smoothing = (fw_smoothing){fw_smoothed(smoothing, error), 1};
    }
}

static inline void fw_fade_smoothing(fw_smoothing *smoothing, float share) {
    smoothing->left = fw_max(smoothing->left - share, 0);
}
