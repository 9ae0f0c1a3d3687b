// Rigid bodies, on the server. Masses are in kg, impulses in kg u/s, and a spin is a vector along its axis, in degrees
// a second. Given an entity without a body, or numbers that are not finite, a function does nothing.
#ifndef FLYWHEEL_PHYSICS_H
#define FLYWHEEL_PHYSICS_H

#include "flywheel/entity.h"

enum {
    FW_PHYSICS_LIMIT = 16384 ///< Entities with a body
};

/// Later releases add members at the end.
typedef struct fw_physics_desc {
    float mass;                      ///< 0 is its volume times the density of its surface
    float mass_scale, inertia_scale; ///< 0 is 1
    /// "wood", "metal" and so on, or a name with such a word in it. NULL takes it from its model or its faces.
    const char *surface;
    bool asleep, frozen;
    bool debris;       ///< It passes through players and other bodies
    bool passes_level; ///< But not through entities
} fw_physics_desc;

/// The entity then falls and collides, with the shape of its brushes, its model or its box, and replaces any body that
/// it had. While it has a parent or a motion it follows that instead. False, with a warning, past the limit, for the
/// world or a player, and if it has no shape. `desc` may be NULL.
bool fw_add_physics(fw_world *world, fw_entity entity, const fw_physics_desc *desc);
/// It stays where it is.
void fw_remove_physics(fw_world *world, fw_entity entity);

/// Later releases add members at the end.
typedef struct fw_physics_state {
    float mass;     ///< 0 if the entity has no body
    fw_vec3 center; ///< Of mass, in the world
    fw_vec3 velocity, spin;
    const char *surface; ///< "wood", "metal" and so on
    bool asleep, frozen, debris;
} fw_physics_state;

fw_physics_state fw_physics_of(fw_world *world, fw_entity entity);

/// At a point in the world; NULL is its centre of mass. This and the next wake it.
void fw_apply_impulse(fw_world *world, fw_entity entity, fw_vec3 impulse, const fw_vec3 *point);
/// NULL leaves that part be.
void fw_set_physics_velocity(fw_world *world, fw_entity entity, const fw_vec3 *velocity, const fw_vec3 *spin);
void fw_wake_physics(fw_world *world, fw_entity entity);
/// It stops, even in the air, until it is woken or something that is awake touches it.
void fw_sleep_physics(fw_world *world, fw_entity entity);
/// A frozen body is as fixed as a wall. Thawing wakes it.
void fw_freeze_physics(fw_world *world, fw_entity entity, bool frozen);

/// The player then carries it, as `held` of fw_player shows. It should be in reach and in sight, or is soon dropped.
/// False if it is not free to move, is held or stood on, or is past the player's limits; if they are dead, have their
/// hands full, or have jumped off a prop and not landed; and if the rule `may_pick_up` refuses.
bool fw_pick_up(fw_world *world, fw_entity holder, fw_entity entity);
/// These two do nothing unless `holder` is a player who holds something.
void fw_drop_held(fw_world *world, fw_entity holder);
void fw_throw_held(fw_world *world, fw_entity holder);
/// None if nobody holds it.
fw_entity fw_holder_of(fw_world *world, fw_entity entity);

/// What a class's `impact` hears. Later releases add members at the end.
struct fw_impact {
    fw_entity other;
    fw_entity attacker;    ///< Who set either of the two going; may be none
    fw_vec3 point, normal; ///< The normal is towards the one who hears
    float speed;           ///< At which they closed, along the normal
    /// That of the body, against what is fixed; else the product of both masses over their sum, with a player as 85.
    float mass;
};

typedef enum fw_constraint_kind {
    FW_CONSTRAINT_FIXED,
    FW_CONSTRAINT_BALL,
    FW_CONSTRAINT_HINGE,
} fw_constraint_kind;

/// Later releases add members at the end.
typedef struct fw_constraint_desc {
    fw_constraint_kind kind;
    fw_entity entities[2]; ///< One needs a body. The other may be any solid entity, or none for the world
    fw_vec3 point;         ///< In the world, as they lie now
    fw_vec3 axis;          ///< Of a hinge
    /// How far the first may turn on a hinge from where it is now, anticlockwise about the axis, within 180 degrees
    /// either way. There is no limit unless the least is below the most.
    float least_angle, most_angle;
    float friction; ///< The torque that a hinge resists with, in kg u^2/s^2
    /// It breaks above this force, in kg u/s^2, or this torque. 0 is never.
    float force_limit, torque_limit;
    bool no_collision; ///< The two pass through each other
} fw_constraint_desc;

/// An entity owns at most one constraint, which ends with it or with either end. False if the ends are not as above.
bool fw_set_constraint(fw_world *world, fw_entity owner, const fw_constraint_desc *desc);
void fw_remove_constraint(fw_world *world, fw_entity owner);

#endif
