#include "client/drift.h"

// Less than these cannot be seen, and would only keep a glide from ending.
#define LEAST_SHIFT 0.01f
#define LEAST_TWIST 0.0005f

fw_pose fw_pose_after(fw_bounds shape, fw_pose pose, fw_vec3 shift, fw_vec3 twist) {
    if (fw_vec3_is_zero(twist)) {
        return (fw_pose){fw_add(pose.origin, shift), pose.angles};
    }
    fw_turn turn = fw_turn_normalize(fw_turn_by(fw_turn_about(twist), fw_angles_to_turn(pose.angles)));
    fw_axes axes = fw_turn_to_axes(turn);
    return (fw_pose){fw_sub(fw_add(fw_middle_at(shape, pose), shift), fw_rotate(&axes, fw_bounds_center(shape))),
                     fw_turn_to_angles(turn)};
}

fw_pose fw_drifted(const fw_drift *drift, fw_bounds shape, fw_pose pose) {
    return drift->left > 0
               ? fw_pose_after(shape, pose, fw_scale(drift->shift, drift->left), fw_scale(drift->twist, drift->left))
               : pose;
}

static fw_drift between(fw_bounds shape, fw_pose believed, fw_pose actual, float seconds) {
    return (fw_drift){fw_sub(fw_middle_at(shape, believed), fw_middle_at(shape, actual)),
                      fw_turn_between(fw_angles_to_turn(actual.angles), fw_angles_to_turn(believed.angles)), 1,
                      seconds};
}

void fw_drift_from(fw_drift *drift, fw_bounds shape, fw_pose believed, fw_pose actual, float seconds) {
    fw_drift error = between(shape, believed, actual, seconds);
    if (fw_length(error.shift) > LEAST_SHIFT || fw_length(error.twist) > LEAST_TWIST) {
        // A long glide that is cut short would end in a rush.
        seconds = fw_max(seconds, drift->left * drift->seconds / 2);
        *drift = between(shape, fw_drifted(drift, shape, believed), actual, seconds);
    }
}

void fw_fade_drift(fw_drift *drift, float dt) {
    drift->left = drift->left * drift->seconds > dt ? drift->left - dt / drift->seconds : 0;
}
