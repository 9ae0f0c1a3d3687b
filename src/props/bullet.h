// Bullet's rigid bodies, contact manifolds, joints and solver, for C. It is handed one island at a time and remembers
// nothing between calls. Lengths are in map units, masses in kg and angles in radians.
#pragma once

#include <stdint.h>

#include "flywheel/math.h"

#ifdef __cplusplus
extern "C" {
#endif

#define FW_METRES_PER_UNIT 0.0254f

enum {
    FW_CONTACT_POINT_LIMIT = 4
};

typedef struct fw_bullet fw_bullet;

typedef struct fw_bullet_body {
    fw_vec3 center;
    fw_axes axes; // Its principal ones
    float mass;   // With 0, nothing changes its velocities
    fw_vec3 inertia;
    fw_vec3 velocity, spin; // In and out
} fw_bullet_body;

typedef struct fw_bullet_point {
    fw_vec3 arms[2];   // From each body's centre
    float least_speed; // At which they part; below zero they may still close
    float impulse;     // In, a guess; out, the answer
    fw_vec3 grip;      // The same for the impulse of friction on the first
} fw_bullet_point;

typedef struct fw_bullet_contact {
    uint32_t bodies[2];
    fw_vec3 normal; // Towards the first
    float friction;
    uint32_t count;
    fw_bullet_point points[FW_CONTACT_POINT_LIMIT];
} fw_bullet_contact;

typedef enum fw_bullet_joint_kind {
    FW_BULLET_WELD,
    FW_BULLET_BALL,
    FW_BULLET_HINGE, // About `up`
} fw_bullet_joint_kind;

typedef struct fw_bullet_joint {
    fw_bullet_joint_kind kind;
    uint32_t bodies[2];
    fw_vec3 arms[2]; // The joint's frame as each body carries it, along the world's axes
    fw_axes frames[2];
    float low, high;     // Of the first body's turn on a hinge; there is no limit unless low < high
    float motor_speed;   // Of that turn
    float motor_torque;  // The most that is spent to reach it
    float force, torque; // Out: what it bore
} fw_bullet_joint;

typedef struct fw_bullet_island {
    fw_bullet_body *bodies;
    fw_bullet_contact **contacts;
    fw_bullet_joint *joints;
    uint32_t body_count, contact_count, joint_count;
    float seconds;
    int iterations; // At most
} fw_bullet_island;

fw_bullet *fw_bullet_create(void);
void fw_bullet_destroy(fw_bullet *bullet);
void fw_bullet_solve(fw_bullet *bullet, const fw_bullet_island *island);
// Of a symmetric tensor: gives its principal moments, and writes their axes over it.
fw_vec3 fw_bullet_principal_axes(fw_axes *tensor);

#ifdef __cplusplus
}
#endif
