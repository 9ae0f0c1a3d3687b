// What the parts of a step ask of each other.
#pragma once

#include "props/rigid.h"

// Bodies nearer than this have a contact.
#define FW_CONTACT_MARGIN 0.5f

static inline bool fw_rigid_is_asleep(const fw_rigid *body) {
    return body->is_free && !body->awake_place;
}

static inline bool fw_rigid_groups_collide(const fw_rigid *a, const fw_rigid *b) {
    return !(a->desc.passes & b->desc.group) && !(b->desc.passes & a->desc.group);
}

// Which end of a joint a body is.
static inline int fw_joint_end(const fw_rigid_joint *joint, uint32_t body) {
    return joint->bodies[1] == body;
}

static inline uint32_t fw_next_joint(const fw_rigid_scene *scene, uint32_t joint, uint32_t body) {
    return scene->joints.items[joint].next[fw_joint_end(&scene->joints.items[joint], body)];
}

static inline uint32_t fw_joined_body(const fw_rigid_scene *scene, uint32_t joint, uint32_t body) {
    return scene->joints.items[joint].bodies[!fw_joint_end(&scene->joints.items[joint], body)];
}

// bodies.c
// Sets its reach to all that its velocities take it through in that time.
void fw_rigid_update_reach(fw_rigid_scene *scene, uint32_t body, float seconds);
// How far turning takes any point of it in that time, at most.
float fw_rigid_swing(const fw_rigid *body, float seconds);
void fw_rigid_limit_speeds(fw_rigid *body);
void fw_rigid_note_move(fw_rigid_scene *scene, uint32_t body);
fw_bounds fw_turned_bounds(fw_bounds bounds, const fw_axes *axes, fw_vec3 offset);

// contacts.c
// Those of one awake body with the ones that have not had their turn. It wakes the sleeping ones that it meets.
void fw_find_contacts(fw_rigid_scene *scene, uint32_t body, float seconds);
// Whether a free body touches another, or will in that time.
bool fw_rigid_touches(fw_rigid_scene *scene, uint32_t body, uint32_t other, float seconds);

// patches.c: makes the scene's contacts from `first` on the body's own. Those in one plane become one, and each starts
// from its impulses of the last step.
void fw_settle_contacts(fw_rigid_scene *scene, fw_rigid *body, uint32_t first);

// liquids.c
void fw_float_body(const fw_rigid_scene *scene, fw_rigid *body, float seconds);

// islands.c: finds the velocities of all awake bodies, moves them, and lets those that have been still sleep.
void fw_solve_islands(fw_rigid_scene *scene, float seconds);

// step.c
void fw_shift_body(fw_rigid *body, fw_vec3 travel, fw_vec3 radians);
void fw_advance_body(fw_rigid_scene *scene, uint32_t body, float seconds);

// sleep.c
void fw_wake_along(fw_rigid_scene *scene, uint32_t body, float seconds);
void fw_sleep_if_still(fw_rigid_scene *scene, const uint32_t *island, uint32_t count, float seconds);
// Takes those that no longer are off the list `awake`.
void fw_prune_awake(fw_rigid_scene *scene);

// joints.c
fw_bullet_joint fw_joint_for_solver(const fw_rigid_scene *scene, const fw_rigid_joint *joint);
bool fw_joint_keeps_apart(const fw_rigid_scene *scene, uint32_t body, uint32_t other);
