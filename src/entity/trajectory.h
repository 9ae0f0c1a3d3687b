// A mover's pose as a function of time. Whoever has the trajectory knows the pose at any tick, to the bit.
#pragma once

#include "entity/moment.h"
#include "flywheel/math.h"

enum {
    FW_HIERARCHY_DEPTH_LIMIT = 64
};

typedef enum fw_trajectory_kind {
    FW_TRAJECTORY_STILL,
    FW_TRAJECTORY_SEGMENT, // From `from` to `goal` in `length`
    FW_TRAJECTORY_STEADY,  // From `from`, by `goal` in each `length`
    FW_TRAJECTORY_SWING,   // About `from`, by up to `goal`, with the period `length`
} fw_trajectory_kind;

typedef struct fw_trajectory {
    fw_moment start, length;
    fw_pose from, goal;
    fw_trajectory_kind kind;
} fw_trajectory;

fw_pose fw_trajectory_pose(const fw_trajectory *trajectory, fw_moment moment);
// From a parent's frame to the world.
fw_pose fw_pose_in_parent(fw_pose parent, fw_pose local);
// Finite, and no farther out than sums of places can bear.
bool fw_pose_is_sane(fw_pose pose);

static inline bool fw_poses_equal(fw_pose a, fw_pose b) {
    return fw_vec3_equal(a.origin, b.origin) && a.angles.pitch == b.angles.pitch && a.angles.yaw == b.angles.yaw &&
           a.angles.roll == b.angles.roll;
}

static inline bool fw_trajectory_has_ended(const fw_trajectory *trajectory, fw_moment moment) {
    return trajectory->kind == FW_TRAJECTORY_SEGMENT && moment >= trajectory->start + trajectory->length;
}
