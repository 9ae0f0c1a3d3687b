// Numbers in an entity's keys. What is missing or malformed gives the fallback.
#pragma once

#include "base/text.h"
#include "level/level.h"

// Gives how many numbers the value starts with, up to four. Each is kept within a million.
static inline int fw_key_numbers(const fw_level *level, const fw_level_entity *entity, const char *key,
                                 float numbers[4]) {
    const char *text = fw_level_value(level, entity, key, "");
    int count = 0;
    for (double number; count < 4 && (text = fw_scan_number(text, &number));) {
        numbers[count++] = (float)fmin(fmax(number, -1e6), 1e6);
    }
    return count;
}

static inline float fw_key_number(const fw_level *level, const fw_level_entity *entity, const char *key,
                                  float fallback) {
    float numbers[4];
    return fw_key_numbers(level, entity, key, numbers) > 0 ? numbers[0] : fallback;
}
