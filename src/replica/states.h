// What the engine itself replicates. A layout sends one of these structs, and then the game's networked fields.
#pragma once

#include "base/steps.h"
#include "base/turn.h"
#include "entity/handling.h"
#include "entity/trajectory.h"
#include "flywheel/player.h"
#include "level/actor.h"

// FW_LAYOUT_ENTITY: anything but a player.
typedef struct fw_entity_state {
    // With `is_loose`, its pose in its parent's frame, rounded. Clients draw it interpolated.
    fw_pose loose_pose;
    // For a rigid body those angles are zero and that origin is the place of `pivot`, a point in its own frame. Its
    // true origin may be far away, where rounding and blending a turn would show.
    bool tumbles;
    fw_packed_turn turn;
    fw_vec3 pivot;
    // Otherwise, exact; while it is still, `from` is that pose. Clients predict it.
    fw_trajectory trajectory;
    bool is_loose, unstoppable;
    int mover_order; // Movers step in this order
    int placements;  // Counts its jumps, which are not drawn blended
    fw_entity entity, parent, owner;
    const char *model;
    int brush_model;  // 0 for none
    fw_bounds bounds; // Exact. Zero with a brush model or a `model_shape`
    int solid;        // An fw_solid
    bool visible;
    fw_color color;
    int team;
    bool has_model_file;
    float model_scale;  // 0 for 1
    int model_shape;    // One more than an fw_model_shape; 0 for a box
    int model_checksum; // Of the model file's solids; 0 while it has none
    int model_skin;
    fw_clip_run playback; // Zero unless the model has that clip
} fw_entity_state;

static inline fw_pose fw_pose_about_pivot(fw_vec3 pivot, fw_vec3 place, fw_turn turn) {
    fw_axes axes = fw_turn_to_axes(turn);
    return (fw_pose){fw_sub(place, fw_rotate(&axes, pivot)), fw_turn_to_angles(turn)};
}

static inline fw_pose fw_loose_pose(const fw_entity_state *state) {
    return state->tumbles ? fw_pose_about_pivot(state->pivot, state->loose_pose.origin, fw_unpack_turn(state->turn))
                          : state->loose_pose;
}

// FW_LAYOUT_PLAYER: a player as others see them. Lengths and angles are rounded.
typedef struct fw_player_state {
    fw_vec3 origin;
    float yaw, pitch;
    float height; // Of the figure, which sinks as it ducks
    float width, hull_height;
    bool on_ground, ducked, dead, solid;
    int placements;
    fw_entity entity;
    const char *model;
    fw_color color;
    int team;
    fw_entity carrier; // These three are an fw_seat
    fw_vec3 seat;
    float grip;
} fw_player_state;

// FW_LAYOUT_OWNER: a player as their own client predicts them, exact.
typedef struct fw_owner_state {
    int64_t tick;     // That its last command was for
    fw_player player; // Of `command`, only the buttons; `view_angles` is zero for a remote client
    int health;
    int placements;
    int view_serial; // Changes when the view is set to `forced_view`
    fw_angles forced_view;
    float carried_yaw;    // How far turning floors have turned the player in all, wrapped
    fw_vec3 previous_eye; // A tick earlier. Zero for a remote client, which has predicted that tick
    fw_handling handling; // Its speeds are rounded
    bool is_rationed;     // Updates for this client have lately been postponed
} fw_owner_state;

// FW_LAYOUT_PROJECTILE: an entity as its owner's client predicts it, exact.
typedef struct fw_projectile_state {
    fw_pose pose;
    fw_vec3 velocity;
    int age;
    int serial; // Counts its owner's projectiles
    fw_entity entity;
    const char *model;
} fw_projectile_state;
