// Colours, held in vectors.
#pragma once

#include "flywheel/math.h"

#define FW_SCREEN_GAMMA 2.2f

static inline fw_vec3 fw_grey(float level) {
    return fw_v3(level, level, level);
}
static inline fw_vec3 fw_tint(fw_vec3 a, fw_vec3 b) {
    return fw_v3(a.x * b.x, a.y * b.y, a.z * b.z);
}
static inline float fw_strongest(fw_vec3 color) {
    return fw_max(fw_max(fabsf(color.x), fabsf(color.y)), fabsf(color.z));
}
static inline fw_vec3 fw_lighter(fw_vec3 a, fw_vec3 b) {
    return fw_v3(fw_max(a.x, b.x), fw_max(a.y, b.y), fw_max(a.z, b.z));
}
static inline fw_vec3 fw_darker(fw_vec3 a, fw_vec3 b) {
    return fw_v3(fw_min(a.x, b.x), fw_min(a.y, b.y), fw_min(a.z, b.z));
}
// The same hue at full strength. Black gives white.
static inline fw_vec3 fw_hue(fw_vec3 color) {
    color = fw_lighter(color, fw_grey(0));
    return fw_strongest(color) > 1e-6f ? fw_scale(color, 1 / fw_strongest(color)) : fw_grey(1);
}
// What is below zero becomes zero.
static inline fw_vec3 fw_color_power(fw_vec3 color, float power) {
    color = fw_lighter(color, fw_grey(0));
    return power == 1 ? color : fw_v3(powf(color.x, power), powf(color.y, power), powf(color.z, power));
}
