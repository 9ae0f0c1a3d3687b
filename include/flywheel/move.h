// The state and parameters of player movement. Lengths are in map units and times in seconds.
#ifndef FLYWHEEL_MOVE_H
#define FLYWHEEL_MOVE_H

#include "flywheel/command.h"
#include "flywheel/trace.h"

typedef struct fw_hull {
    float width;
    float height, eye_height;
    float ducked_height, ducked_eye_height;
} fw_hull;

/// Convars give the defaults, and a game may change them for each player. Later releases add members at the end.
typedef struct fw_move_params {
    fw_hull hull;
    float gravity;
    float max_speed;
    float jump_speed;
    bool auto_bunny_hop;
    bool scaled_fall_damage; ///< Else every harmful fall does `flat_fall_damage`

    float accelerate, air_accelerate; ///< In wished speeds a second
    float air_wish_speed;             ///< Air control adds nothing along a direction already moved in this fast
    float friction, stop_speed;
    float slick_friction;      ///< The factor on friction and acceleration on a slick floor
    float deadstrafe_friction; ///< The factor on air control while rising slowly
    float bounce;
    float max_velocity;     ///< Along each axis
    float jump_speed_limit; ///< In top speeds: a jump cuts horizontal speed to this. 0 is no limit
    float step_size;
    float floor_normal;                    ///< The least upward part of a floor's normal
    float lift_off_speed;                  ///< Rising faster than this, a player is not on the ground
    float speed_key_scale, walk_key_scale; ///< Factors on the top speed under +speed and +walk

    float duck_time, stand_time;
    float ducked_speed_scale;
    float air_duck_lift; ///< The share of the hulls' difference by which ducking in the air lifts the feet
    float dead_eye_height;

    float ladder_speed, ladder_jump_speed;
    float ladder_side_scale; ///< The factor on sideways motion while facing the ladder
    float swim_speed_scale, sink_speed;
    float water_jump_speed, slime_jump_speed;
    float water_exit_speed, water_exit_push;
    float noclip_speed, noclip_accelerate; ///< The speed is in top speeds

    float safe_fall_speed, fatal_fall_speed, flat_fall_damage;
    float footstep_stride, footstep_speed; ///< Slower than the speed, steps are silent

    float mass;                   ///< In kg, as it weighs on a prop
    float push_force, push_speed; ///< Newtons, and the speed up to which a prop is pushed
    float carry_mass, carry_size; ///< The most that can be picked up: kg, and the length of its longest side
    float carry_force;            ///< Newtons
    float throw_speed;            ///< Of a prop of up to 15 kg; a heavier one gets the same energy

    bool passes_players; ///< Other players are no obstacle. Shots still meet them
} fw_move_params;

typedef enum fw_move_mode {
    FW_MOVE_WALK,
    FW_MOVE_LADDER,
    FW_MOVE_NOCLIP,
    FW_MOVE_FROZEN,
} fw_move_mode;

/// All that one command leaves for the next. Later releases add members at the end.
typedef struct fw_move_state {
    fw_vec3 origin; ///< At the feet
    fw_vec3 velocity;
    fw_vec3 push;          ///< What conveyors and push triggers ask of the next command, which clears it
    fw_vec3 base_velocity; ///< The horizontal part of the push that the last command moved with
    fw_entity ground;      ///< None while airborne
    fw_move_mode mode;
    float eye_height;
    float gravity_scale; ///< 0 means 1
    uint32_t old_buttons;
    int water_level; ///< 0 dry, 1 feet, 2 waist, 3 eyes
    bool ducked;     ///< The hull is the short one
    bool dead;       ///< Input is ignored and the eyes are low

    float duck_progress;    ///< From 0, upright, to 1
    float surface_friction; ///< The factor on friction and acceleration for the next command
    float stride;           ///< Distance since the last footstep
    uint32_t liquid;        ///< FW_CONTENTS_* of what the feet are in
    float water_exit_time;  ///< Left of a climb out of water
    fw_vec3 wall_normal;    ///< Of the ladder that is held, or the bank that is climbed
    float thrown_speed;     ///< Until the next landing, `max_velocity` is at least this
    fw_vec3 head_start;     ///< How far movers have pushed the player in this tick. The command clears it
} fw_move_state;

/// What happened during one command. Later releases add members at the end.
typedef struct fw_move_events {
    bool jumped, landed, footstep;
    float landing_speed; ///< Downward, relative to the floor
    float fall_damage;
    uint32_t surface_flags; ///< Of the floor, with `landed` or `footstep`
    uint32_t material;
    int touch_count;
    fw_entity touches[8]; ///< The entities, other than the world, that the hull ran into or stood on
} fw_move_events;

#endif
