// Joints between bodies.
#include "props/internal.h"

uint32_t fw_rigid_join(fw_rigid_scene *scene, const fw_rigid_joint *desc, fw_vec3 origin, fw_turn turn) {
    if (scene->unused_joints.count == 0) {
        fw_array_push(&scene->unused_joints, FW_MEM_PROPS, scene->joints.count);
        fw_array_push(&scene->joints, FW_MEM_PROPS, (fw_rigid_joint){0});
    }
    uint32_t number = scene->unused_joints.items[--scene->unused_joints.count];
    fw_rigid_joint *joint = &scene->joints.items[number];
    *joint = *desc;
    for (int end = 0; end < 2; end++) {
        fw_rigid *body = fw_rigid_at(scene, joint->bodies[end]);
        joint->arms[end] = fw_unrotate(&body->axes, fw_sub(origin, body->center));
        joint->frames[end] = fw_turn_by(fw_turn_back(body->turn), turn);
        joint->next[end] = body->first_joint;
        body->first_joint = joint->bodies[end] ? number : 0;
    }
    return number;
}

void fw_rigid_part(fw_rigid_scene *scene, uint32_t joint) {
    fw_rigid_joint *parted = &scene->joints.items[joint];
    for (int end = 0; end < 2 && parted->bodies[end]; end++) {
        uint32_t body = parted->bodies[end];
        uint32_t *link = &fw_rigid_at(scene, body)->first_joint;
        while (*link != joint) {
            link = &scene->joints.items[*link].next[fw_joint_end(&scene->joints.items[*link], body)];
        }
        *link = parted->next[end];
        fw_rigid_wake(scene, body);
    }
    *parted = (fw_rigid_joint){0};
    fw_array_push(&scene->unused_joints, FW_MEM_PROPS, joint);
}

bool fw_joint_keeps_apart(const fw_rigid_scene *scene, uint32_t body, uint32_t other) {
    uint32_t wanted = fw_rigid_at(scene, other)->desc.group == FW_GROUP_LEVEL ? 0 : other;
    for (uint32_t joint = fw_rigid_at(scene, body)->first_joint; joint; joint = fw_next_joint(scene, joint, body)) {
        if (!scene->joints.items[joint].collides && fw_joined_body(scene, joint, body) == wanted) {
            return true;
        }
    }
    return false;
}

fw_bullet_joint fw_joint_for_solver(const fw_rigid_scene *scene, const fw_rigid_joint *joint) {
    fw_bullet_joint solved = {.kind = joint->kind,
                              .low = joint->low,
                              .high = joint->high,
                              .motor_speed = joint->motor_speed,
                              .motor_torque = joint->motor_torque};
    for (int end = 0; end < 2; end++) {
        const fw_rigid *body = fw_rigid_at(scene, joint->bodies[end]);
        solved.arms[end] = fw_rotate(&body->axes, joint->arms[end]);
        solved.frames[end] = fw_turn_to_axes(fw_turn_by(body->turn, joint->frames[end]));
    }
    return solved;
}
