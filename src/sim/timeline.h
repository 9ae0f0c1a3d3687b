// Movers at ticks other than the world's own: ahead of it for a client's prediction, and behind it for a server's late
// commands. It steps them as the server does, for one player, and changes only the space.
#pragma once

#include "sim/mover_step.h"

#define FW_NO_PART UINT32_MAX

typedef struct fw_timeline_part {
    fw_body body;
    uint32_t parent;          // An earlier part, or FW_NO_PART
    fw_trajectory trajectory; // While it is still, `from` is its pose in its parent's frame
    int order;
    bool unstoppable;
    // The timeline's to fill.
    fw_pose local_pose;
    uint32_t first_child, next_sibling;
} fw_timeline_part;

// The zero value is empty.
typedef struct fw_timeline {
    FW_ARRAY(fw_timeline_part) parts;
    FW_ARRAY(uint64_t) movers; // The order, then the part
    FW_ARRAY(fw_moved_body) group;
} fw_timeline;

void fw_timeline_clear(fw_timeline *timeline);
void fw_timeline_free(fw_timeline *timeline);
uint32_t fw_timeline_add(fw_timeline *timeline, const fw_timeline_part *part);

// Puts the parts, and the space's clock, at the end of a tick.
void fw_timeline_start(fw_timeline *timeline, fw_space *space, int64_t tick);
// Steps them on to a later one. A mover that the player holds up has its trajectory put off.
void fw_timeline_advance(fw_timeline *timeline, fw_space *space, int64_t tick, fw_player *player, fw_course *course);
