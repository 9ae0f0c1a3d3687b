// A jump in an entity's pose that is shown as a glide. Unlike fw_smoothing it has its own length, and turns about any
// axis.
#pragma once

#include "sim/handling.h"

// The zero value hides nothing.
typedef struct fw_drift {
    fw_vec3 shift, twist; // Of the middle of its bounds, and about that
    float left;           // From 1 to 0
    float seconds;        // That all of it takes
} fw_drift;

fw_pose fw_drifted(const fw_drift *drift, fw_bounds shape, fw_pose pose);
// It joins what is left of the last one.
void fw_drift_from(fw_drift *drift, fw_bounds shape, fw_pose believed, fw_pose actual, float seconds);
void fw_fade_drift(fw_drift *drift, float dt);
// With its middle moved, and turned about that by so many radians.
fw_pose fw_pose_after(fw_bounds shape, fw_pose pose, fw_vec3 shift, fw_vec3 twist);
