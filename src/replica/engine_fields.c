// A field's name is its member's path, and demos bind by it: a member that is renamed must keep its old name here.
#include "replica/tables.h"

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses)
#define TYPE_OF(member) _Generic(((STRUCT *)0)->member, \
    bool: FW_TYPE_BOOL, int: FW_TYPE_INT, unsigned: FW_TYPE_INT, int64_t: FW_TYPE_TICK, float: FW_TYPE_FLOAT, \
    fw_vec3: FW_TYPE_VEC3, fw_angles: FW_TYPE_ANGLES, fw_color: FW_TYPE_COLOR, const char *: FW_TYPE_STRING, \
    fw_entity: FW_TYPE_ENTITY)
#define USUAL_ORDER(member) _Generic(((STRUCT *)0)->member, float: 24, fw_vec3: 24, fw_angles: 24, default: 1)
#define FIELD(member, step, order, is_hot) {#member, TYPE_OF(member), offsetof(STRUCT, member), step, order, is_hot, 0}
#define HOT(member, step, order) FIELD(member, step, order, true)
#define ROUNDED(member, step, order) FIELD(member, step, order, false)
#define EXACT(member) FIELD(member, 0, USUAL_ORDER(member), false)
#define NEAR_PROP(i) \
    EXACT(handling.props[i].pose.origin), EXACT(handling.props[i].pose.angles), \
    ROUNDED(handling.props[i].velocity, 1.0f / 16, 6), ROUNDED(handling.props[i].spin, 1.0f / 512, 6), \
    ROUNDED(handling.props[i].braking, 4, 3), EXACT(handling.props[i].falls), EXACT(handling.props[i].mass), \
    EXACT(handling.props[i].entity)
_Static_assert(FW_NEAR_PROP_LIMIT == 4, "each near prop is listed below");
// NOLINTEND(bugprone-macro-parentheses)

// What changes more often comes earlier, where it is cheaper to name.
#define STRUCT fw_entity_state
static const fw_wire_field entity_fields[] = {
    HOT(loose_pose.origin, FW_PLACE_STEP, 8),
    HOT(loose_pose.angles, FW_ANGLE_STEP, 6),
    HOT(turn.rest[0], 0, 6),
    HOT(turn.rest[1], 0, 6),
    HOT(turn.rest[2], 0, 6),
    EXACT(turn.largest),
    EXACT(trajectory.kind),
    EXACT(trajectory.start),
    EXACT(trajectory.length),
    EXACT(trajectory.from.origin),
    EXACT(trajectory.from.angles),
    EXACT(trajectory.goal.origin),
    EXACT(trajectory.goal.angles),
    EXACT(is_loose),
    EXACT(tumbles),
    EXACT(pivot),
    EXACT(unstoppable),
    EXACT(mover_order),
    EXACT(placements),
    EXACT(entity),
    EXACT(parent),
    EXACT(owner),
    EXACT(model),
    EXACT(brush_model),
    EXACT(bounds.min),
    EXACT(bounds.max),
    EXACT(solid),
    EXACT(visible),
    EXACT(color),
    EXACT(team),
    EXACT(has_model_file),
    EXACT(model_scale),
    EXACT(model_shape),
    EXACT(model_checksum),
    EXACT(model_skin),
    EXACT(playback.clip),
    EXACT(playback.tick),
    EXACT(playback.seconds),
    EXACT(playback.rate),
    EXACT(playback.loops),
};
#undef STRUCT

#define STRUCT fw_player_state
static const fw_wire_field player_fields[] = {
    HOT(origin.x, FW_PLACE_STEP, 9),
    HOT(origin.y, FW_PLACE_STEP, 9),
    HOT(origin.z, FW_PLACE_STEP, 8),
    HOT(yaw, FW_PLAYER_ANGLE_STEP, 5),
    HOT(pitch, FW_PLAYER_ANGLE_STEP, 3),
    EXACT(on_ground),
    ROUNDED(seat, FW_PLACE_STEP, 9),
    ROUNDED(height, FW_PLACE_STEP, 9),
    EXACT(ducked),
    ROUNDED(hull_height, FW_PLACE_STEP, 11),
    ROUNDED(width, FW_PLACE_STEP, 11),
    ROUNDED(grip, FW_GRIP_STEP, 6),
    EXACT(carrier),
    EXACT(dead),
    EXACT(solid),
    EXACT(placements),
    EXACT(entity),
    EXACT(model),
    EXACT(color),
    EXACT(team),
};
#undef STRUCT

#define STRUCT fw_owner_state
static const fw_wire_field owner_fields[] = {
    HOT(tick, 0, 3),
    HOT(player.move.origin, 0, 18),
    HOT(player.move.velocity, 0, 22),
    HOT(player.move.stride, 0, 23),
    EXACT(player.command.buttons),
    EXACT(player.view_angles),
    EXACT(previous_eye),
    EXACT(player.move.push),
    EXACT(player.move.base_velocity),
    EXACT(player.move.ground),
    EXACT(player.move.mode),
    EXACT(player.move.eye_height),
    EXACT(player.move.gravity_scale),
    EXACT(player.move.old_buttons),
    EXACT(player.move.water_level),
    EXACT(player.move.ducked),
    EXACT(player.move.dead),
    EXACT(player.move.duck_progress),
    EXACT(player.move.surface_friction),
    EXACT(player.move.liquid),
    EXACT(player.move.water_exit_time),
    EXACT(player.move.wall_normal),
    EXACT(player.move.thrown_speed),
    EXACT(player.move.head_start),
    EXACT(health),
    EXACT(placements),
    EXACT(view_serial),
    EXACT(forced_view),
    EXACT(carried_yaw),
    EXACT(player.entity),
    EXACT(player.camera),
    EXACT(player.max_health),
    EXACT(player.is_bot),
    EXACT(player.params.hull.width),
    EXACT(player.params.hull.height),
    EXACT(player.params.hull.eye_height),
    EXACT(player.params.hull.ducked_height),
    EXACT(player.params.hull.ducked_eye_height),
    EXACT(player.params.gravity),
    EXACT(player.params.max_speed),
    EXACT(player.params.jump_speed),
    EXACT(player.params.auto_bunny_hop),
    EXACT(player.params.scaled_fall_damage),
    EXACT(player.params.accelerate),
    EXACT(player.params.air_accelerate),
    EXACT(player.params.air_wish_speed),
    EXACT(player.params.friction),
    EXACT(player.params.stop_speed),
    EXACT(player.params.slick_friction),
    EXACT(player.params.deadstrafe_friction),
    EXACT(player.params.bounce),
    EXACT(player.params.max_velocity),
    EXACT(player.params.jump_speed_limit),
    EXACT(player.params.step_size),
    EXACT(player.params.floor_normal),
    EXACT(player.params.lift_off_speed),
    EXACT(player.params.speed_key_scale),
    EXACT(player.params.walk_key_scale),
    EXACT(player.params.duck_time),
    EXACT(player.params.stand_time),
    EXACT(player.params.ducked_speed_scale),
    EXACT(player.params.air_duck_lift),
    EXACT(player.params.dead_eye_height),
    EXACT(player.params.ladder_speed),
    EXACT(player.params.ladder_jump_speed),
    EXACT(player.params.ladder_side_scale),
    EXACT(player.params.swim_speed_scale),
    EXACT(player.params.sink_speed),
    EXACT(player.params.water_jump_speed),
    EXACT(player.params.slime_jump_speed),
    EXACT(player.params.water_exit_speed),
    EXACT(player.params.water_exit_push),
    EXACT(player.params.noclip_speed),
    EXACT(player.params.noclip_accelerate),
    EXACT(player.params.safe_fall_speed),
    EXACT(player.params.fatal_fall_speed),
    EXACT(player.params.flat_fall_damage),
    EXACT(player.params.footstep_stride),
    EXACT(player.params.footstep_speed),
    EXACT(player.params.mass),
    EXACT(player.params.push_force),
    EXACT(player.params.push_speed),
    EXACT(player.params.carry_mass),
    EXACT(player.params.carry_size),
    EXACT(player.params.carry_force),
    EXACT(player.params.throw_speed),
    EXACT(player.params.passes_players),
    NEAR_PROP(0),
    NEAR_PROP(1),
    NEAR_PROP(2),
    NEAR_PROP(3),
    EXACT(player.held),
    EXACT(handling.grip.place),
    EXACT(handling.grip.angles),
    EXACT(handling.attack_is_spent),
    EXACT(is_rationed),
};
#undef STRUCT

#define STRUCT fw_projectile_state
static const fw_wire_field projectile_fields[] = {
    HOT(pose.origin, 0, 19),
    HOT(velocity, 0, 20),
    HOT(age, 0, 3),
    EXACT(pose.angles),
    EXACT(serial),
    EXACT(entity),
    EXACT(model),
};
#undef STRUCT
// clang-format on

fw_struct_fields fw_engine_fields(fw_layout_kind kind) {
    static const fw_struct_fields structs[FW_LAYOUT_KINDS] = {
        [FW_LAYOUT_ENTITY] = {entity_fields, FW_COUNT(entity_fields), sizeof(fw_entity_state)},
        [FW_LAYOUT_PLAYER] = {player_fields, FW_COUNT(player_fields), sizeof(fw_player_state)},
        [FW_LAYOUT_OWNER] = {owner_fields, FW_COUNT(owner_fields), sizeof(fw_owner_state)},
        [FW_LAYOUT_PROJECTILE] = {projectile_fields, FW_COUNT(projectile_fields), sizeof(fw_projectile_state)},
    };
    return structs[kind];
}
