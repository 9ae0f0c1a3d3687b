// How the player saw one frame: all that the picture takes from prediction, the controls and the clocks.
#pragma once

#include "replica/messages.h"

typedef struct fw_sight {
    int64_t time;     // Microseconds into a demo
    double own_time;  // Ticks, that movers are drawn at
    double view_time; // Ticks, that others are drawn at
    fw_pose eye;      // Before a camera entity and the game's `view` hook have their say
    float fov;
    bool is_remote;         // Temporary events wait for the view time
    bool is_predicted;      // The own player is ahead of the snapshots
    bool jumped, was_aimed; // Since the frame before: the eye, or its angles, must not be blended
} fw_sight;

// The tick that it is on its way to.
int64_t fw_tick_in_sight(const fw_sight *sight);
// The tick up to which temporary events are fired.
double fw_events_due_in(const fw_sight *sight);
// `to` but for its clocks, its eye and its fov, which are a share of the way from `from`.
fw_sight fw_sight_lerp(const fw_sight *from, const fw_sight *to, double share);

enum {
    FW_SIGHT_NUMBERS = 10
};

// Sights are kept as whole numbers, each as its difference from where the last two point. The zero value starts a run.
typedef struct fw_sight_coder {
    uint64_t last[FW_SIGHT_NUMBERS], step[FW_SIGHT_NUMBERS];
    bool has_started;
} fw_sight_coder;

// Replaces what `out` holds.
void fw_write_sight(fw_sight_coder *coder, const fw_sight *sight, fw_buffer_of_bytes *out);
// False if it is malformed.
bool fw_read_sight(fw_sight_coder *coder, fw_reader bytes, fw_sight *sight);
