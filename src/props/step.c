// One step of a scene.
#include "props/internal.h"

#define LONGEST_PART 0.0201f // Seconds
// The share of its spin that a body loses in a second.
#define SPIN_DRAG 0.1f

void fw_shift_body(fw_rigid *body, fw_vec3 travel, fw_vec3 radians) {
    body->center = fw_vec3_is_finite(travel) ? fw_add(body->center, travel) : body->center;
    if (!fw_vec3_is_zero(radians)) {
        body->turn = fw_turn_normalize(fw_turn_by(fw_turn_about(radians), body->turn));
        body->axes = fw_turn_to_axes(body->turn);
    }
}

// Contacts foresee only the motion that a body had before the solver. One that was struck or squeezed since may be
// headed anywhere, so its core is swept as well, and stays on its own side of any wall.
static fw_vec3 safe_travel(const fw_rigid_scene *scene, const fw_rigid *body, float seconds) {
    fw_vec3 travel = fw_scale(body->velocity, seconds);
    float core = body->desc.form->bulk.core;
    if (fw_distance(body->velocity, body->old_velocity) * seconds < core / 4 || body->first_joint ||
        (body->desc.passes & FW_GROUP_LEVEL)) {
        return travel;
    }
    fw_sweep sweep = {body->center, fw_add(body->center, travel), fw_bounds_expand((fw_bounds){.min.x = 0}, core / 2),
                      FW_CONTENTS_SOLID};
    fw_trace trace = scene->desc.trace(scene->desc.user, &sweep);
    return trace.start_solid ? travel : fw_scale(travel, trace.fraction);
}

void fw_advance_body(fw_rigid_scene *scene, uint32_t body, float seconds) {
    fw_rigid *rigid = fw_rigid_at(scene, body);
    fw_shift_body(rigid, safe_travel(scene, rigid, seconds), fw_scale(rigid->spin, seconds));
    fw_rigid_note_move(scene, body);
}

static void apply_forces(fw_rigid_scene *scene, uint32_t body, float seconds) {
    fw_rigid *rigid = fw_rigid_at(scene, body);
    rigid->velocity.z -= scene->gravity * rigid->gravity_scale * seconds;
    rigid->spin = fw_scale(rigid->spin, 1 - SPIN_DRAG * seconds);
    if (scene->desc.has_liquid) {
        fw_float_body(scene, rigid, seconds);
    }
    fw_rigid_limit_speeds(rigid);
    fw_rigid_update_reach(scene, body, seconds);
}

static void step_once(fw_rigid_scene *scene, float seconds) {
    for (uint32_t i = 0; i < scene->gliding.count; i++) {
        fw_rigid_update_reach(scene, scene->gliding.items[i], seconds);
        fw_wake_along(scene, scene->gliding.items[i], seconds);
    }
    fw_prune_awake(scene);
    fw_rigid_contacts spare = scene->old_contacts;
    scene->old_contacts = scene->contacts;
    scene->contacts = spare;
    scene->contacts.count = 0;
    // Finding contacts wakes more bodies.
    for (uint32_t turn = 0, pushed = 0; turn < scene->awake.count; turn++) {
        while (pushed < scene->awake.count) {
            apply_forces(scene, scene->awake.items[pushed++], seconds);
        }
        fw_find_contacts(scene, scene->awake.items[turn], seconds);
    }
    fw_solve_islands(scene, seconds);
    for (uint32_t i = 0; i < scene->gliding.count; i++) {
        fw_rigid *body = fw_rigid_at(scene, scene->gliding.items[i]);
        fw_shift_body(body, fw_scale(body->velocity, seconds), fw_scale(body->spin, seconds));
    }
}

static void start_gliding(fw_rigid_scene *scene, float seconds) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < scene->gliding.count; i++) {
        fw_rigid *body = fw_rigid_at(scene, scene->gliding.items[i]);
        if (body->is_gliding) {
            fw_rigid there = *body;
            there.turn = fw_angles_to_turn(body->desc.pose.angles);
            there.axes = fw_turn_to_axes(there.turn);
            body->velocity = fw_scale(fw_sub(body->desc.pose.origin, fw_rigid_origin(&there)), 1 / seconds);
            body->spin = fw_scale(fw_turn_between(body->turn, there.turn), 1 / seconds);
            body->is_gliding = false; // So that it is kept once, should its number be listed twice
            scene->gliding.items[kept++] = scene->gliding.items[i];
        }
    }
    scene->gliding.count = kept;
    for (uint32_t i = 0; i < kept; i++) {
        fw_rigid_at(scene, scene->gliding.items[i])->is_gliding = true;
    }
}

static void end_gliding(fw_rigid_scene *scene) {
    for (uint32_t i = 0; i < scene->gliding.count; i++) {
        fw_rigid *body = fw_rigid_at(scene, scene->gliding.items[i]);
        body->is_gliding = false;
        body->velocity = body->spin = fw_v3(0, 0, 0);
        fw_rigid_place(scene, scene->gliding.items[i], body->desc.pose);
    }
    scene->gliding.count = 0;
}

void fw_rigid_step(fw_rigid_scene *scene, float seconds) {
    int parts = (int)ceilf(seconds / LONGEST_PART);
    start_gliding(scene, seconds);
    for (int i = 0; i < parts; i++) {
        step_once(scene, seconds / (float)parts);
    }
    end_gliding(scene);
    fw_prune_awake(scene);
}
