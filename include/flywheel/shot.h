// Shots, and the hitboxes that they meet. A shot finds other players where its shooter saw them.
#ifndef FLYWHEEL_SHOT_H
#define FLYWHEEL_SHOT_H

#include "flywheel/client.h"
#include "flywheel/player.h"

/// Later releases add groups at the end.
typedef enum fw_hit_group {
    FW_HIT_NONE, ///< Anything but a player
    FW_HIT_HEAD,
    FW_HIT_BODY, ///< With the arms
    FW_HIT_LEGS,
} fw_hit_group;

/// Later releases add members at the end.
typedef struct fw_shot {
    /// On a player it ends on the hitbox, with no stand-off; at `start`, if that is inside one.
    fw_trace trace;
    fw_hit_group group;
} fw_shot;

/// A ray against the hitboxes of the players who are solid, and against all else that FW_MASK_SHOT meets. It passes
/// through `shooter`. If that is a client's player, the others are where that client drew them as it made the command
/// that is running, or that ran last, as far back as `sv_maxunlag` and its link allow; else they are where they are.
/// Nothing is moved for this.
fw_shot fw_trace_shot(fw_world *world, fw_entity shooter, fw_vec3 start, fw_vec3 end);
/// The same for the player of a move hook, on the server or on their client.
fw_shot fw_move_trace_shot(const fw_player_move *move, fw_vec3 start, fw_vec3 end);

/// A turned box in the world.
typedef struct fw_hitbox {
    fw_hit_group group;
    fw_vec3 center;
    fw_axes axes;
    fw_vec3 half_size; ///< Along forward, left and up
} fw_hitbox;

enum {
    FW_HITBOX_LIMIT = 32 ///< For each player
};

/// Fills in a player's hitboxes as they are now, and gives their number: 0 for the dead, and for what is no player.
int fw_player_hitboxes(const fw_world *world, fw_entity player, fw_hitbox boxes[FW_HITBOX_LIMIT]);
/// The same on a client, as last drawn.
int fw_client_entity_hitboxes(const fw_client_entity *entity, fw_hitbox boxes[FW_HITBOX_LIMIT]);

#endif
