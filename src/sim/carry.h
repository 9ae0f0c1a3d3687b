// How a mover's step moves a player: a pure function of the space, so that both sides can run it.
#pragma once

#include "flywheel/player.h"
#include "sim/space.h"

// A body that has just moved, and where from.
typedef struct fw_moved_body {
    const fw_body *body;
    fw_pose from;
} fw_moved_body;

// A player on the way through a mover's step, which may be taken in several parts.
typedef struct fw_carry {
    fw_entity player;
    fw_entity floor; // What it stands on, itself or by way of other players
    fw_bounds box;
    fw_vec3 origin;
    float turn;       // Of a rider's yaw
    fw_entity pusher; // The last body that ran into it
    bool is_dead;
    bool blocked;   // It could not give way, and stayed where it was
    fw_entity held; // A prop that is not in its way
} fw_carry;

// The bodies move as one: a mover and its children.
void fw_carry_player(const fw_space *space, const fw_moved_body *group, uint32_t count, fw_carry *carry);
