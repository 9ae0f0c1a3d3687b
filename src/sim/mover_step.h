// One tick of a mover, with the players that it carries or pushes.
#pragma once

#include "entity/trajectory.h"
#include "sim/carry.h"
#include "sim/course.h"

typedef struct fw_mover_step {
    const fw_space *space;
    fw_moved_body *group; // The solid bodies of the mover and its children, still where they were
    uint32_t body_count;
    fw_pose before, after; // In its parent's frame
    fw_vec3 pivot;         // Its origin in the world
    bool unstoppable;
    // Moves it and its children, in the space too.
    void (*place)(void *owner, fw_pose local_pose);
    void *owner;
} fw_mover_step;

// Only players who overlap this can be concerned.
fw_bounds fw_mover_reach(const fw_mover_step *step);
// False if it is not. `lowest` is the player at the bottom of its stack.
bool fw_begin_carry(fw_bounds reach, const fw_player *player, const fw_player *lowest, fw_carry *carry);
// Gives the first living player who was in the way. Unless the mover is unstoppable, it has then stayed where it was,
// and the carries count for nothing.
fw_entity fw_take_mover_step(const fw_mover_step *step, fw_carry *carries, uint32_t count);
// True if the player moved.
bool fw_finish_carry(const fw_carry *carry, fw_move_state *state, fw_course *course);

// The share of a tick that was left when a motion ended in it, so that whoever jumps just as a train gets to a point of
// its path takes its whole speed along.
float fw_rest_of_tick(const fw_trajectory *trajectory, int64_t tick);
