// A scene of rigid bodies. A step costs what its awake bodies do, however many sleep.
// Lengths are in map units, masses in kg and angles in radians. Numbers that are not finite are ignored.
#pragma once

#include "base/turn.h"
#include "props/form.h"
#include "props/meeting.h"

#define FW_RIGID_SPEED_LIMIT 6000.0f
#define FW_RIGID_SPIN_LIMIT 40.0f

// Two bodies collide unless either passes through the other's group.
enum {
    FW_GROUP_LEVEL = 1 << 0,
    FW_GROUP_SOLID = 1 << 1, // Entities that are no props
    FW_GROUP_PLAYER = 1 << 2,
    FW_GROUP_PROP = 1 << 3,
    FW_GROUP_DEBRIS = 1 << 4,
};

typedef struct fw_rigid_desc {
    fw_entity owner;
    fw_form *form; // It must outlive the body
    fw_pose pose;
    uint32_t group, passes;
    float mass; // 0 for one that is never free. Otherwise its form needs a volume
    float inertia_scale;
    bool has_kind; // Without, each face has its own
    fw_surface_kind kind;
} fw_rigid_desc;

// Read it freely; change `desc.passes`, `gravity_scale`, `belt` and `carrier` at will, and the rest through the
// functions below.
typedef struct fw_rigid {
    fw_rigid_desc desc; // `form` is NULL while the slot is unused; `pose` is the last that it was given
    bool is_free;       // Otherwise it moves only as it is told, and nothing resists that
    fw_vec3 center;     // Of mass
    fw_turn turn;
    fw_axes axes;
    fw_vec3 velocity, spin;
    float gravity_scale;
    fw_vec3 belt;    // The velocity of its surface
    fw_bounds reach; // Its bounds; while it is awake, all that it may reach in the step

    uint32_t carrier; // A body that it is fixed to, and so does not collide with

    uint32_t leaf;
    uint32_t awake_place; // One more than its place in `awake`; 0 while it sleeps or is not free
    uint32_t next_asleep; // Those that fell asleep together form a ring, and wake together
    uint32_t first_joint;
    bool is_gliding, is_listed;
    uint32_t crusher;   // A mover that is passing through it
    uint32_t leaned_on; // A player whom it touches
    fw_entity holder;   // A player whom it passes through; set it at will
    fw_range contacts;  // Those that it found in the last step
    float quiet_seconds;
    fw_vec3 quiet_center;
    fw_turn quiet_turn;
    // Within a step.
    uint32_t island, solver_place;
    fw_vec3 old_velocity;
    bool is_disturbed;
} fw_rigid;

typedef struct fw_rigid_joint {
    fw_entity owner;
    fw_bullet_joint_kind kind;
    uint32_t bodies[2];              // The second may be 0 for the world. The first is 0 while the slot is unused
    bool collides;                   // The two with each other
    float low, high;                 // As in fw_bullet_joint
    float motor_speed, motor_torque; // Likewise
    float force_limit, torque_limit; // It breaks above either; 0 is never

    fw_vec3 arms[2]; // In each body's own frame
    fw_turn frames[2];
    uint32_t next[2]; // In each body's list
} fw_rigid_joint;

typedef enum fw_rigid_news_kind {
    FW_RIGID_WOKE,
    FW_RIGID_SLEPT,
    FW_RIGID_HIT,
    FW_RIGID_CRUSHED, // By `other`, a mover
    FW_RIGID_LOST,    // The owner of the scene decides that
    FW_RIGID_BROKE,   // The joint whose owner is `entity`; it is gone
} fw_rigid_news_kind;

typedef struct fw_rigid_news {
    fw_rigid_news_kind kind;
    fw_entity entity, other;
    fw_vec3 point, normal; // The normal is towards `entity`
    float speed;           // At which they closed
    fw_vec3 velocity;      // Of `entity`, before
    fw_surface_kind other_kind;
} fw_rigid_news;

typedef struct fw_rigid_contact {
    fw_bullet_contact solved; // Its `bodies` count within the island
    uint32_t bodies[2], parts[2];
    float gaps[FW_CONTACT_POINT_LIMIT], closing[FW_CONTACT_POINT_LIMIT], kept_impulses[FW_CONTACT_POINT_LIMIT];
    float bounce;
    fw_surface_kind other_kind;
} fw_rigid_contact;

typedef FW_ARRAY(fw_rigid_contact) fw_rigid_contacts;

typedef struct fw_rigid_scene_desc {
    // Against the level and the entities that are neither props nor players.
    fw_trace (*trace)(void *user, const fw_sweep *sweep);
    void *user;
    bool has_liquid;
} fw_rigid_scene_desc;

typedef struct fw_rigid_scene {
    fw_rigid_scene_desc desc;
    float gravity;
    FW_ARRAY(fw_rigid) bodies; // Body 0 and joint 0 stand for none
    FW_ARRAY(fw_rigid_joint) joints;
    fw_number_list unused_bodies, unused_joints, awake, gliding;
    fw_box_tree tree;
    fw_rigid_contacts contacts, old_contacts;
    // For the owner to read and to empty.
    fw_number_list moved; // Empty it with fw_rigid_forget_moves()
    FW_ARRAY(fw_rigid_news) news;

    // Scratch.
    fw_bullet *bullet;
    fw_meeting_scratch meeting;
    fw_convex placed;
    fw_number_list near_bodies, near_parts, members, island_ends, solver_numbers, joint_numbers;
    FW_ARRAY(fw_bullet_point) pooled_points;
    FW_ARRAY(fw_bullet_contact) copied_contacts;
    FW_ARRAY(fw_bullet_body) solver_bodies;
    FW_ARRAY(fw_bullet_contact *) solver_contacts;
    FW_ARRAY(fw_bullet_joint) solver_joints;
} fw_rigid_scene;

// bodies.c
fw_rigid_scene *fw_rigid_scene_create(const fw_rigid_scene_desc *desc);
void fw_rigid_scene_destroy(fw_rigid_scene *scene);
// Valid until a body is added.
static inline fw_rigid *fw_rigid_at(const fw_rigid_scene *scene, uint32_t body) {
    return &scene->bodies.items[body];
}
// It starts not free, and wakes nothing.
uint32_t fw_rigid_add(fw_rigid_scene *scene, const fw_rigid_desc *desc);
// With its joints. What it touched wakes.
void fw_rigid_remove(fw_rigid_scene *scene, uint32_t body);
// One that is set free is asleep.
void fw_rigid_set_free(fw_rigid_scene *scene, uint32_t body, bool is_free);
// At once, and it wakes nothing.
void fw_rigid_place(fw_rigid_scene *scene, uint32_t body, fw_pose pose);
// One that is not free goes there during the next fw_rigid_step(), pushing and carrying what it touches.
void fw_rigid_glide(fw_rigid_scene *scene, uint32_t body, fw_pose pose);
fw_vec3 fw_rigid_origin(const fw_rigid *body);
fw_bounds fw_rigid_bounds(const fw_rigid *body);
fw_vec3 fw_rigid_velocity_at(const fw_rigid *body, fw_vec3 point);
// These two wake a free body, and do nothing to any other.
void fw_rigid_set_velocity(fw_rigid_scene *scene, uint32_t body, fw_vec3 velocity, fw_vec3 spin);
void fw_rigid_push(fw_rigid_scene *scene, uint32_t body, fw_vec3 impulse, fw_vec3 point);
void fw_rigid_forget_moves(fw_rigid_scene *scene);
uint64_t fw_rigid_hash(const fw_rigid_scene *scene, uint64_t hash);

// sleep.c
void fw_rigid_wake(fw_rigid_scene *scene, uint32_t body);
// It wakes again in the next step if an awake body touches it.
void fw_rigid_sleep(fw_rigid_scene *scene, uint32_t body);
// Wakes what touches it or is joined to it; if it is a player, only what leans on them.
void fw_rigid_wake_neighbours(fw_rigid_scene *scene, uint32_t body);
void fw_rigid_set_gravity(fw_rigid_scene *scene, float gravity);

// joints.c: the joint is made as the bodies lie now, at the frame `origin` and `turn`.
uint32_t fw_rigid_join(fw_rigid_scene *scene, const fw_rigid_joint *desc, fw_vec3 origin, fw_turn turn);
void fw_rigid_part(fw_rigid_scene *scene, uint32_t joint);

// islands.c: whether two awake bodies touched or were joined, by way of any others. Ask right after a step.
bool fw_rigid_are_linked(const fw_rigid_scene *scene, uint32_t body, uint32_t other);

// step.c: in as many parts as it takes to keep each short.
void fw_rigid_step(fw_rigid_scene *scene, float seconds);
