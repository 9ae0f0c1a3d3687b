// Making, placing and pushing bodies.
#include "base/hash.h"
#include "props/internal.h"

// A body keeps its leaf of the tree until it has gone this far.
#define LEAF_SLACK 6.0f

fw_rigid_scene *fw_rigid_scene_create(const fw_rigid_scene_desc *desc) {
    fw_rigid_scene *scene = FW_NEW(FW_MEM_PROPS, fw_rigid_scene);
    scene->desc = *desc;
    scene->bullet = fw_bullet_create();
    fw_array_push(&scene->bodies, FW_MEM_PROPS, (fw_rigid){.turn = FW_NO_TURN, .axes = fw_turn_to_axes(FW_NO_TURN)});
    fw_array_push(&scene->joints, FW_MEM_PROPS, (fw_rigid_joint){0});
    return scene;
}

void fw_rigid_scene_destroy(fw_rigid_scene *scene) {
    fw_number_list *lists[] = {&scene->unused_bodies, &scene->unused_joints,  &scene->awake,        &scene->gliding,
                               &scene->moved,         &scene->near_bodies,    &scene->near_parts,   &scene->members,
                               &scene->island_ends,   &scene->solver_numbers, &scene->joint_numbers};
    for (size_t i = 0; i < FW_COUNT(lists); i++) {
        fw_array_free(lists[i]);
    }
    fw_array_free(&scene->bodies);
    fw_array_free(&scene->joints);
    fw_array_free(&scene->tree.nodes);
    fw_array_free(&scene->contacts);
    fw_array_free(&scene->old_contacts);
    fw_array_free(&scene->news);
    fw_array_free(&scene->copied_contacts);
    fw_array_free(&scene->pooled_points);
    fw_array_free(&scene->solver_bodies);
    fw_array_free(&scene->solver_contacts);
    fw_array_free(&scene->solver_joints);
    fw_array_free(&scene->placed.corners);
    fw_array_free(&scene->placed.faces);
    fw_meeting_scratch_free(&scene->meeting);
    fw_bullet_destroy(scene->bullet);
    fw_free(scene);
}

static fw_vec3 absolute(fw_vec3 v) {
    return fw_v3(fabsf(v.x), fabsf(v.y), fabsf(v.z));
}

fw_bounds fw_turned_bounds(fw_bounds bounds, const fw_axes *axes, fw_vec3 offset) {
    fw_axes spans = {absolute(axes->forward), absolute(axes->left), absolute(axes->up)};
    fw_vec3 center = fw_add(offset, fw_rotate(axes, fw_bounds_center(bounds)));
    fw_vec3 half = fw_rotate(&spans, fw_scale(fw_sub(bounds.max, bounds.min), 0.5f));
    return (fw_bounds){fw_sub(center, half), fw_add(center, half)};
}

static fw_vec3 center_offset(const fw_rigid *body) {
    return body->desc.mass > 0 ? fw_rotate(&body->axes, body->desc.form->bulk.center) : fw_v3(0, 0, 0);
}

fw_vec3 fw_rigid_origin(const fw_rigid *body) {
    return fw_sub(body->center, center_offset(body));
}

fw_bounds fw_rigid_bounds(const fw_rigid *body) {
    return fw_turned_bounds(body->desc.form->bounds, &body->axes, fw_rigid_origin(body));
}

float fw_rigid_swing(const fw_rigid *body, float seconds) {
    if (fw_vec3_is_zero(body->spin)) {
        return 0;
    }
    const fw_form *form = body->desc.form;
    fw_bounds both =
        fw_bounds_add_point((fw_bounds){form->bounds.max, form->bounds.max}, fw_scale(form->bounds.min, -1));
    return fw_min(fw_length(body->spin) * seconds, 1) * (body->desc.mass > 0 ? form->bulk.radius : fw_length(both.max));
}

void fw_rigid_update_reach(fw_rigid_scene *scene, uint32_t body, float seconds) {
    fw_rigid *rigid = fw_rigid_at(scene, body);
    fw_bounds now = fw_bounds_expand(fw_rigid_bounds(rigid), FW_CONTACT_MARGIN + fw_rigid_swing(rigid, seconds));
    fw_vec3 motion = fw_scale(rigid->velocity, seconds);
    rigid->reach = fw_bounds_union(now, fw_bounds_move(now, motion));
    if (rigid->leaf) {
        fw_bounds kept = scene->tree.nodes.items[rigid->leaf].bounds, both = fw_bounds_union(kept, rigid->reach);
        if (fw_vec3_equal(both.min, kept.min) && fw_vec3_equal(both.max, kept.max)) {
            return;
        }
        fw_box_tree_remove(&scene->tree, rigid->leaf);
    }
    fw_bounds ahead = fw_bounds_union(rigid->reach, fw_bounds_move(rigid->reach, fw_scale(motion, 3)));
    rigid->leaf = fw_box_tree_add(&scene->tree, fw_bounds_expand(ahead, rigid->leaf ? LEAF_SLACK : 0), body);
}

uint32_t fw_rigid_add(fw_rigid_scene *scene, const fw_rigid_desc *desc) {
    if (scene->unused_bodies.count == 0) {
        fw_array_push(&scene->unused_bodies, FW_MEM_PROPS, scene->bodies.count);
        fw_array_push(&scene->bodies, FW_MEM_PROPS, (fw_rigid){0});
    }
    uint32_t body = scene->unused_bodies.items[--scene->unused_bodies.count];
    fw_rigid *rigid = fw_rigid_at(scene, body);
    *rigid = (fw_rigid){.desc = *desc, .gravity_scale = 1, .is_listed = rigid->is_listed};
    if (desc->mass > 0) {
        fw_form_weigh(desc->form);
    }
    fw_rigid_place(scene, body, desc->pose);
    return body;
}

void fw_rigid_remove(fw_rigid_scene *scene, uint32_t body) {
    fw_rigid *rigid = fw_rigid_at(scene, body);
    fw_rigid_wake_neighbours(scene, body);
    fw_rigid_set_free(scene, body, false);
    while (rigid->first_joint) {
        fw_rigid_part(scene, rigid->first_joint);
    }
    fw_box_tree_remove(&scene->tree, rigid->leaf);
    *rigid = (fw_rigid){.is_listed = rigid->is_listed};
    fw_array_push(&scene->unused_bodies, FW_MEM_PROPS, body);
}

void fw_rigid_set_free(fw_rigid_scene *scene, uint32_t body, bool is_free) {
    fw_rigid *rigid = fw_rigid_at(scene, body);
    if (is_free == rigid->is_free || !(rigid->desc.mass > 0)) {
        return;
    }
    // That takes it out of its ring.
    if (rigid->next_asleep != body) {
        fw_rigid_wake(scene, body);
    }
    fw_rigid_sleep(scene, body);
    rigid->is_free = is_free;
    rigid->is_gliding = false;
    rigid->next_asleep = body;
}

void fw_rigid_place(fw_rigid_scene *scene, uint32_t body, fw_pose pose) {
    fw_rigid *rigid = fw_rigid_at(scene, body);
    rigid->desc.pose = pose;
    rigid->turn = fw_angles_to_turn(pose.angles);
    rigid->axes = fw_angles_to_axes(pose.angles);
    rigid->center = fw_add(pose.origin, center_offset(rigid));
    rigid->contacts.count = 0;
    fw_rigid_update_reach(scene, body, 0);
}

void fw_rigid_glide(fw_rigid_scene *scene, uint32_t body, fw_pose pose) {
    fw_rigid *rigid = fw_rigid_at(scene, body);
    rigid->desc.pose = pose;
    if (!rigid->is_gliding) {
        rigid->is_gliding = true;
        fw_array_push(&scene->gliding, FW_MEM_PROPS, body);
    }
}

fw_vec3 fw_rigid_velocity_at(const fw_rigid *body, fw_vec3 point) {
    return fw_add(body->velocity, fw_cross(body->spin, fw_sub(point, body->center)));
}

static fw_vec3 limited(fw_vec3 v, float limit) {
    if (fw_dot(v, v) <= limit * limit) {
        return v;
    }
    // Scaled down first, or the square of a huge one would not be finite.
    v = fw_normalize(fw_scale(v, 1 / fw_max(fabsf(v.x), fw_max(fabsf(v.y), fabsf(v.z)))));
    return fw_vec3_is_finite(v) ? fw_scale(v, limit) : fw_v3(0, 0, 0);
}

void fw_rigid_limit_speeds(fw_rigid *body) {
    body->velocity = limited(body->velocity, FW_RIGID_SPEED_LIMIT);
    body->spin = limited(body->spin, FW_RIGID_SPIN_LIMIT);
}

void fw_rigid_set_velocity(fw_rigid_scene *scene, uint32_t body, fw_vec3 velocity, fw_vec3 spin) {
    fw_rigid *rigid = fw_rigid_at(scene, body);
    if (rigid->is_free && fw_vec3_is_finite(velocity) && fw_vec3_is_finite(spin)) {
        fw_rigid_wake(scene, body);
        rigid->velocity = velocity;
        rigid->spin = spin;
        fw_rigid_limit_speeds(rigid);
    }
}

void fw_rigid_push(fw_rigid_scene *scene, uint32_t body, fw_vec3 impulse, fw_vec3 point) {
    const fw_rigid *rigid = fw_rigid_at(scene, body);
    if (!rigid->is_free) {
        return;
    }
    const fw_form_bulk *bulk = &rigid->desc.form->bulk;
    fw_vec3 gain = fw_scale(impulse, 1 / rigid->desc.mass);
    fw_vec3 twist = fw_unrotate(&bulk->axes, fw_unrotate(&rigid->axes, fw_cross(fw_sub(point, rigid->center), gain)));
    twist = fw_v3(twist.x / bulk->gyration.x, twist.y / bulk->gyration.y, twist.z / bulk->gyration.z);
    twist = fw_rotate(&rigid->axes, fw_rotate(&bulk->axes, twist));
    fw_rigid_set_velocity(scene, body, fw_add(rigid->velocity, gain),
                          fw_add_scaled(rigid->spin, twist, 1 / rigid->desc.inertia_scale));
}

void fw_rigid_note_move(fw_rigid_scene *scene, uint32_t body) {
    if (!fw_rigid_at(scene, body)->is_listed) {
        fw_rigid_at(scene, body)->is_listed = true;
        fw_array_push(&scene->moved, FW_MEM_PROPS, body);
    }
}

void fw_rigid_forget_moves(fw_rigid_scene *scene) {
    while (scene->moved.count > 0) {
        fw_rigid_at(scene, scene->moved.items[--scene->moved.count])->is_listed = false;
    }
}

uint64_t fw_rigid_hash(const fw_rigid_scene *scene, uint64_t hash) {
    for (uint32_t i = 1; i < scene->bodies.count; i++) {
        const fw_rigid *body = fw_rigid_at(scene, i);
        if (body->desc.mass > 0) {
            const fw_vec3 vectors[] = {body->center,
                                       body->turn.v,
                                       body->velocity,
                                       body->spin,
                                       {body->turn.w, body->quiet_seconds, body->desc.mass}};
            const uint32_t numbers[] = {body->desc.owner.index, body->is_free, body->awake_place, body->first_joint,
                                        body->crusher};
            hash = fw_hash_value(fw_hash_value(hash, vectors), numbers);
        }
    }
    return hash;
}
