// Rotations as unit quaternions, which blend and add up without the poles that angles have.
#pragma once

#include "flywheel/math.h"

#define FW_RADIANS_PER_DEGREE ((float)(FW_PI / 180))

typedef struct fw_turn {
    fw_vec3 v;
    float w;
} fw_turn;

#define FW_NO_TURN ((fw_turn){{0, 0, 0}, 1})

static inline float fw_turn_dot(fw_turn a, fw_turn b) {
    return fw_dot(a.v, b.v) + a.w * b.w;
}

// What has no direction gives no turn.
static inline fw_turn fw_turn_normalize(fw_turn turn) {
    float length = sqrtf(fw_turn_dot(turn, turn));
    return length > 0 && isfinite(length) ? (fw_turn){fw_scale(turn.v, 1 / length), turn.w / length} : FW_NO_TURN;
}

// `inner` first, then `outer`.
static inline fw_turn fw_turn_by(fw_turn outer, fw_turn inner) {
    return (fw_turn){fw_add_scaled(fw_add_scaled(fw_cross(outer.v, inner.v), inner.v, outer.w), outer.v, inner.w),
                     outer.w * inner.w - fw_dot(outer.v, inner.v)};
}

static inline fw_turn fw_turn_back(fw_turn turn) {
    return (fw_turn){fw_scale(turn.v, -1), turn.w};
}

fw_turn fw_angles_to_turn(fw_angles angles);
fw_axes fw_turn_to_axes(fw_turn turn);
fw_angles fw_turn_to_angles(fw_turn turn);
// About the vector, by its length in radians.
fw_turn fw_turn_about(fw_vec3 radians);
// The vector that leads from one to the other the short way.
fw_vec3 fw_turn_between(fw_turn from, fw_turn to);
// At an even speed, the short way.
fw_turn fw_turn_slerp(fw_turn from, fw_turn to, float t);

// A turn in four small numbers, to within 0.1 degrees: which part is the largest, and the other three, rounded.
// Zero is no turn.
typedef struct fw_packed_turn {
    int largest;
    int rest[3];
} fw_packed_turn;

fw_packed_turn fw_pack_turn(fw_turn turn);
// Any numbers give some turn.
fw_turn fw_unpack_turn(fw_packed_turn packed);
