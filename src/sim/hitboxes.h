// The boxes that a stance gives a player, and the search for the first that a shot meets.
#pragma once

#include "flywheel/shot.h"
#include "sim/space.h"
#include "sim/stance.h"

enum {
    FW_PART_HEAD,
    FW_PART_TORSO,
    FW_PART_LEFT_ARM,
    FW_PART_RIGHT_ARM,
    FW_PART_LEFT_LEG,
    FW_PART_RIGHT_LEG,
    FW_PART_COUNT,
};

// At any yaw they stay within the stance's width and height, and leave no gap between them.
void fw_stance_hitboxes(const fw_stance *stance, fw_hitbox boxes[FW_PART_COUNT]);

typedef struct fw_shot_search {
    fw_entity shooter;
    fw_vec3 start, path;
    float inverse_square; // Of the path's length
    fw_shot nearest;
} fw_shot_search;

// Traces all but the players. Each side then tries those, in the order of their slots.
fw_shot_search fw_begin_shot(const fw_space *space, fw_entity shooter, fw_vec3 start, fw_vec3 end);
void fw_shot_try_player(fw_shot_search *search, fw_entity player, const fw_stance *stance);

// False if it surely misses a figure of at most this size, which spares working out the stance.
static inline bool fw_shot_comes_near(const fw_shot_search *search, fw_vec3 feet, float width, float height) {
    const float slack = 1;
    fw_vec3 middle = fw_sub(fw_v3(feet.x, feet.y, feet.z + height / 2), search->start);
    float nearest = fw_clamp(fw_dot(middle, search->path) * search->inverse_square, 0, search->nearest.trace.fraction);
    fw_vec3 apart = fw_add_scaled(middle, search->path, -nearest);
    float reach = (width + height) / 2 + slack;
    return fw_dot(apart, apart) <= reach * reach;
}
