#include "base/turn.h"

#define PACKING_STEPS 2048.0f

fw_turn fw_angles_to_turn(fw_angles angles) {
    fw_turn yaw = FW_NO_TURN, pitch = FW_NO_TURN, roll = FW_NO_TURN;
    fw_sin_cos(angles.yaw / 2, &yaw.v.z, &yaw.w);
    fw_sin_cos(angles.pitch / 2, &pitch.v.y, &pitch.w);
    fw_sin_cos(angles.roll / 2, &roll.v.x, &roll.w);
    return fw_turn_by(yaw, fw_turn_by(pitch, roll));
}

fw_axes fw_turn_to_axes(fw_turn turn) {
    float x = turn.v.x, y = turn.v.y, z = turn.v.z, w = turn.w;
    return (fw_axes){{1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)},
                     {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)},
                     {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)}};
}

// Roll is measured from the yaw that was found, so that near a pole, where yaw is mostly noise, the two errors cancel.
fw_angles fw_turn_to_angles(fw_turn turn) {
    fw_axes axes = fw_turn_to_axes(turn);
    fw_angles angles = fw_direction_to_angles(axes.forward);
    fw_axes level = fw_angles_to_axes(angles);
    angles.roll = fw_atan2(fw_dot(axes.left, level.up), fw_dot(axes.left, level.left));
    return angles;
}

fw_turn fw_turn_about(fw_vec3 radians) {
    float angle = fw_length(radians);
    float sine, cosine;
    fw_sin_cos(angle / (2 * FW_RADIANS_PER_DEGREE), &sine, &cosine);
    return angle > 0 ? (fw_turn){fw_scale(radians, sine / angle), cosine} : FW_NO_TURN;
}

fw_vec3 fw_turn_between(fw_turn from, fw_turn to) {
    fw_turn step = fw_turn_by(to, fw_turn_back(from));
    float angle = 2 * FW_RADIANS_PER_DEGREE * fw_atan2(fw_length(step.v), fabsf(step.w));
    return fw_scale(fw_normalize(step.v), step.w < 0 ? -angle : angle);
}

fw_turn fw_turn_slerp(fw_turn from, fw_turn to, float t) {
    return fw_turn_by(fw_turn_about(fw_scale(fw_turn_between(from, to), t)), from);
}

fw_packed_turn fw_pack_turn(fw_turn turn) {
    const float parts[4] = {turn.w, turn.v.x, turn.v.y, turn.v.z};
    fw_packed_turn packed = {0};
    for (int i = 1; i < 4; i++) {
        packed.largest = fabsf(parts[i]) > fabsf(parts[packed.largest]) ? i : packed.largest;
    }
    float steps = parts[packed.largest] < 0 ? -PACKING_STEPS : PACKING_STEPS;
    for (int i = 0; i < 3; i++) {
        packed.rest[i] = (int)roundf(parts[i + (i >= packed.largest)] * steps);
    }
    return packed;
}

fw_turn fw_unpack_turn(fw_packed_turn packed) {
    int largest = packed.largest & 3;
    float parts[4];
    float left = 1;
    for (int i = 0; i < 3; i++) {
        float part = (float)packed.rest[i] / PACKING_STEPS;
        parts[i + (i >= largest)] = part;
        left -= part * part;
    }
    parts[largest] = sqrtf(fw_max(left, 0));
    return fw_turn_normalize((fw_turn){{parts[1], parts[2], parts[3]}, parts[0]});
}
