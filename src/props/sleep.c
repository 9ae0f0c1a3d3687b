// Sleeping and waking. A sleeping body is on no list, so a step never visits it.
#include "props/internal.h"

// An island sleeps when no point of it has strayed this far for this long.
#define QUIET_DISTANCE 0.25f
#define QUIET_SECONDS 0.5f

static void tell(fw_rigid_scene *scene, const fw_rigid *body, fw_rigid_news_kind kind) {
    fw_array_push(&scene->news, FW_MEM_PROPS, (fw_rigid_news){.kind = kind, .entity = body->desc.owner});
}

static void start_waiting(fw_rigid *body) {
    body->quiet_seconds = 0;
    body->quiet_center = body->center;
    body->quiet_turn = body->turn;
}

void fw_rigid_wake(fw_rigid_scene *scene, uint32_t body) {
    for (fw_rigid *rigid; fw_rigid_is_asleep(rigid = fw_rigid_at(scene, body)); body = rigid->next_asleep) {
        fw_array_push(&scene->awake, FW_MEM_PROPS, body);
        rigid->awake_place = scene->awake.count;
        start_waiting(rigid);
        tell(scene, rigid, FW_RIGID_WOKE);
    }
}

void fw_rigid_sleep(fw_rigid_scene *scene, uint32_t body) {
    fw_rigid *rigid = fw_rigid_at(scene, body);
    if (rigid->awake_place) {
        scene->awake.items[rigid->awake_place - 1] = 0;
        rigid->awake_place = 0;
        rigid->next_asleep = body;
        rigid->velocity = rigid->spin = fw_v3(0, 0, 0);
        rigid->contacts.count = 0;
        fw_rigid_update_reach(scene, body, 0);
        tell(scene, rigid, FW_RIGID_SLEPT);
    }
}

void fw_prune_awake(fw_rigid_scene *scene) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < scene->awake.count; i++) {
        uint32_t body = scene->awake.items[i];
        if (body) {
            scene->awake.items[kept++] = body;
            fw_rigid_at(scene, body)->awake_place = kept;
        }
    }
    scene->awake.count = kept;
}

void fw_wake_along(fw_rigid_scene *scene, uint32_t body, float seconds) {
    const fw_rigid *rigid = fw_rigid_at(scene, body);
    fw_find_in_tree(&scene->tree, rigid->reach, &scene->near_bodies);
    for (uint32_t i = 0; i < scene->near_bodies.count; i++) {
        uint32_t near = scene->near_bodies.items[i];
        const fw_rigid *other = fw_rigid_at(scene, near);
        if (near != body && near != rigid->carrier && fw_rigid_is_asleep(other) &&
            fw_rigid_groups_collide(rigid, other) &&
            (rigid->desc.group == FW_GROUP_PLAYER ? other->leaned_on == body
                                                  : fw_rigid_touches(scene, near, body, seconds))) {
            fw_rigid_wake(scene, near);
        }
    }
    for (uint32_t joint = rigid->first_joint; joint; joint = fw_next_joint(scene, joint, body)) {
        fw_rigid_wake(scene, fw_joined_body(scene, joint, body));
    }
}

void fw_rigid_wake_neighbours(fw_rigid_scene *scene, uint32_t body) {
    fw_wake_along(scene, body, 0);
}

void fw_rigid_set_gravity(fw_rigid_scene *scene, float gravity) {
    if (gravity != scene->gravity && isfinite(gravity)) {
        scene->gravity = gravity;
        for (uint32_t i = 1; i < scene->bodies.count; i++) {
            fw_rigid_wake(scene, i);
        }
    }
}

static bool has_been_still(fw_rigid *body, float seconds) {
    float turned = 2 * fw_length(fw_turn_by(body->turn, fw_turn_back(body->quiet_turn)).v);
    if (fw_distance(body->center, body->quiet_center) + turned * body->desc.form->bulk.radius > QUIET_DISTANCE) {
        start_waiting(body);
    }
    body->quiet_seconds += seconds;
    return body->quiet_seconds >= QUIET_SECONDS;
}

void fw_sleep_if_still(fw_rigid_scene *scene, const uint32_t *island, uint32_t count, float seconds) {
    bool is_still = true;
    for (uint32_t i = 0; i < count; i++) {
        is_still &= has_been_still(fw_rigid_at(scene, island[i]), seconds);
    }
    for (uint32_t i = 0; is_still && i < count; i++) {
        fw_rigid_sleep(scene, island[i]);
        fw_rigid_at(scene, island[i])->next_asleep = island[(i + 1) % count];
    }
}
