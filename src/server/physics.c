// The functions of flywheel/physics.h.
#include "server/props.h"

// However light a prop is, a blow throws it at most this many times as fast as it would a player.
#define KNOCKBACK_GAIN_LIMIT 3.0f

static fw_rigid_scene *scene_of(const fw_world *world) {
    return world->desc.server->props->scene;
}

fw_prop *fw_prop_of(fw_world *world, fw_entity entity) {
    const fw_entity_record *record = fw_record_of(world, entity);
    fw_prop *prop = record ? fw_find_prop(world->desc.server->props, entity) : NULL;
    if (!prop || !prop->is_prop) {
        return NULL;
    }
    if (record->changed[FW_WATCHER_PROPS]) {
        fw_sync_prop(world->desc.server->props, record);
    }
    return prop->body ? prop : NULL;
}

static void set_loose(fw_world *world, fw_entity_record *record, bool is_loose) {
    fw_capture *capture = fw_capture_of(world->desc.server, record->handle);
    capture->is_loose = capture->tumbles = is_loose;
    fw_note_change(world, record);
}

void fw_remove_physics(fw_world *world, fw_entity entity) {
    fw_entity_record *record = fw_record_of(world, entity);
    fw_props *props = record ? world->desc.server->props : NULL;
    fw_prop *prop = props ? fw_find_prop(props, entity) : NULL;
    if (prop && prop->is_prop) {
        fw_drop_body(props, prop);
        fw_drop_touches(props, prop);
        prop->is_prop = false;
        props->prop_count--;
        set_loose(world, record, false);
    }
}

bool fw_add_physics(fw_world *world, fw_entity entity, const fw_physics_desc *desc) {
    fw_entity_record *record = fw_record_of(world, entity);
    if (!record || world->ending) {
        return false;
    }
    fw_self self = fw_self_for(world, record);
    if (entity.index <= world->desc.player_slots) {
        fw_warn_once(self, "the world and players cannot be rigid bodies");
        return false;
    }
    fw_props *props = fw_props_of(world->desc.server);
    fw_remove_physics(world, entity);
    fw_prop *prop = fw_ensure_prop(props, entity);
    if (props->prop_count >= FW_PHYSICS_LIMIT) {
        fw_warn_once(self, "it stays where it is: the limit is %d rigid bodies", FW_PHYSICS_LIMIT);
        return false;
    }
    fw_drop_body(props, prop);
    fw_drop_touches(props, prop);
    props->prop_count++;
    prop->is_prop = true;
    prop->is_trigger = false;
    prop->desc = desc ? *desc : (fw_physics_desc){0};
    prop->has_kind = prop->desc.surface && *prop->desc.surface;
    prop->kind = prop->has_kind ? fw_surface_kind_of(prop->desc.surface, 0) : FW_KIND_STONE;
    prop->desc.surface = NULL;
    set_loose(world, record, true);
    if (!fw_prop_of(world, entity)) {
        fw_remove_physics(world, entity);
        fw_warn_once(self, "it has no brushes, model or box to make a rigid body of");
    }
    return prop->is_prop;
}

fw_physics_state fw_physics_of(fw_world *world, fw_entity entity) {
    const fw_prop *prop = fw_prop_of(world, entity);
    if (!prop) {
        return (fw_physics_state){.surface = ""};
    }
    const fw_rigid *body = fw_rigid_at(scene_of(world), prop->body);
    return (fw_physics_state){
        .mass = body->desc.mass,
        .center = body->center,
        .velocity = body->velocity,
        .spin = fw_scale(body->spin, 1 / FW_RADIANS_PER_DEGREE),
        .surface = fw_surface_kind_name(body->desc.kind),
        .asleep = !body->awake_place,
        .frozen = prop->desc.frozen,
        .debris = prop->desc.debris,
    };
}

void fw_apply_impulse(fw_world *world, fw_entity entity, fw_vec3 impulse, const fw_vec3 *point) {
    const fw_prop *prop = fw_prop_of(world, entity);
    if (prop) {
        fw_rigid_push(scene_of(world), prop->body, impulse,
                      point ? *point : fw_rigid_at(scene_of(world), prop->body)->center);
    }
}

void fw_set_physics_velocity(fw_world *world, fw_entity entity, const fw_vec3 *velocity, const fw_vec3 *spin) {
    const fw_prop *prop = fw_prop_of(world, entity);
    if (prop) {
        const fw_rigid *body = fw_rigid_at(scene_of(world), prop->body);
        fw_rigid_set_velocity(scene_of(world), prop->body, velocity ? *velocity : body->velocity,
                              spin ? fw_scale(*spin, FW_RADIANS_PER_DEGREE) : body->spin);
    }
}

void fw_wake_physics(fw_world *world, fw_entity entity) {
    const fw_prop *prop = fw_prop_of(world, entity);
    if (prop) {
        fw_rigid_wake(scene_of(world), prop->body);
    }
}

void fw_sleep_physics(fw_world *world, fw_entity entity) {
    const fw_prop *prop = fw_prop_of(world, entity);
    if (prop) {
        fw_rigid_sleep(scene_of(world), prop->body);
    }
}

void fw_freeze_physics(fw_world *world, fw_entity entity, bool frozen) {
    fw_prop *prop = fw_prop_of(world, entity);
    if (prop) {
        prop->desc.frozen = frozen;
        fw_sync_prop(world->desc.server->props, fw_record_of(world, entity));
    }
}

void fw_knock_prop(fw_world *world, fw_entity victim, const fw_damage *damage) {
    fw_prop *prop = fw_vec3_is_zero(damage->knockback) ? NULL : fw_prop_of(world, victim);
    if (prop) {
        float mass = fw_min(FW_PLAYER_MASS, fw_rigid_at(scene_of(world), prop->body)->desc.mass * KNOCKBACK_GAIN_LIMIT);
        prop->attacker = damage->attacker;
        fw_apply_impulse(world, victim, fw_scale(damage->knockback, mass),
                         fw_vec3_is_zero(damage->point) ? NULL : &damage->point);
    }
}

void fw_remove_constraint(fw_world *world, fw_entity owner) {
    fw_prop *prop = world ? fw_find_prop(world->desc.server->props, owner) : NULL;
    // It may have broken, or gone with a body, and its number may be another's by now.
    if (prop && prop->joint && fw_entity_equal(scene_of(world)->joints.items[prop->joint].owner, owner)) {
        fw_rigid_part(scene_of(world), prop->joint);
        prop->joint = 0;
    }
}

// False if the entity cannot be an end. The world's body is 0.
static bool find_end(fw_props *props, fw_entity entity, uint32_t *body) {
    const fw_entity_record *record = fw_record_of(props->server->world, entity);
    if (record) {
        fw_sync_prop(props, record);
    }
    const fw_prop *prop = record ? fw_find_prop(props, entity) : NULL;
    *body = prop ? prop->body : 0;
    return *body || entity.index == 0;
}

static float positive(float value) {
    return fw_clamp(value, 0, 1e30f);
}

bool fw_set_constraint(fw_world *world, fw_entity owner, const fw_constraint_desc *desc) {
    static const fw_bullet_joint_kind kinds[] = {FW_BULLET_WELD, FW_BULLET_BALL, FW_BULLET_HINGE};
    bool is_hinge = desc->kind == FW_CONSTRAINT_HINGE;
    fw_vec3 axis = is_hinge ? fw_normalize(desc->axis) : fw_v3(0, 0, 1);
    fw_rigid_joint joint = {
        .owner = owner,
        .collides = !desc->no_collision,
        .low = fw_clamp(desc->least_angle, -180, 180) * FW_RADIANS_PER_DEGREE,
        .high = fw_clamp(desc->most_angle, -180, 180) * FW_RADIANS_PER_DEGREE,
        .motor_torque = is_hinge ? positive(desc->friction) : 0,
        .force_limit = positive(desc->force_limit),
        .torque_limit = positive(desc->torque_limit),
    };
    if (!fw_exists(world, owner) || (unsigned)desc->kind >= FW_COUNT(kinds) || !(fw_length(axis) > 0.5f) ||
        !(fw_length(desc->point) < FW_PLACE_LIMIT) ||
        !(fw_prop_of(world, desc->entities[0]) || fw_prop_of(world, desc->entities[1]))) {
        return false;
    }
    fw_props *props = world->desc.server->props;
    if (!find_end(props, desc->entities[0], &joint.bodies[0]) ||
        !find_end(props, desc->entities[1], &joint.bodies[1]) || joint.bodies[0] == joint.bodies[1]) {
        return false;
    }
    if (!joint.bodies[0]) {
        joint.bodies[0] = joint.bodies[1];
        joint.bodies[1] = 0;
        axis = fw_scale(axis, -1);
    }
    joint.kind = kinds[desc->kind];
    fw_remove_constraint(world, owner);
    fw_angles upright = fw_direction_to_angles(axis);
    upright.pitch += 90;
    fw_ensure_prop(props, owner)->joint = fw_rigid_join(props->scene, &joint, desc->point, fw_angles_to_turn(upright));
    return true;
}
