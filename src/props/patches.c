// Patches of contact. A floor of many tiles gives the solver the same four points as one slab.
#include "props/internal.h"

#define SAME_DIRECTION 0.99995f
#define SAME_PLANE 0.02f
// A point this near one of the last step starts from its impulse.
#define SAME_POINT 2.0f

// The level is one thing, though each section is a body.
static bool is_with_same(const fw_rigid_scene *scene, const fw_rigid_contact *a, const fw_rigid_contact *b) {
    return a->bodies[1] == b->bodies[1] || (fw_rigid_at(scene, a->bodies[1])->desc.group &
                                            fw_rigid_at(scene, b->bodies[1])->desc.group & FW_GROUP_LEVEL);
}

static bool is_in_plane_of(const fw_rigid_scene *scene, const fw_rigid_contact *a, const fw_rigid_contact *b) {
    fw_vec3 apart = fw_sub(a->solved.points[0].arms[1], b->solved.points[0].arms[1]);
    return fw_dot(a->solved.normal, b->solved.normal) > SAME_DIRECTION && is_with_same(scene, a, b) &&
           a->solved.friction == b->solved.friction && fabsf(fw_dot(apart, a->solved.normal)) < SAME_PLANE;
}

static void pool(fw_rigid_scene *scene, const fw_rigid_contact *contact) {
    for (uint32_t i = 0; i < contact->solved.count; i++) {
        fw_array_push(&scene->pooled_points, FW_MEM_PROPS, contact->solved.points[i]);
        fw_array_push(&scene->meeting.polygon, FW_MEM_PROPS,
                      (fw_meeting_point){contact->solved.points[i].arms[0], contact->gaps[i]});
    }
}

// Takes the later contacts that are in its plane into this one.
static void merge_into(fw_rigid_scene *scene, uint32_t place) {
    fw_rigid_contact *contacts = scene->contacts.items, *patch = &contacts[place];
    scene->pooled_points.count = scene->meeting.polygon.count = 0;
    uint32_t kept = place + 1;
    for (uint32_t i = place + 1; i < scene->contacts.count; i++) {
        if (is_in_plane_of(scene, patch, &contacts[i])) {
            pool(scene, &contacts[i]);
        } else if (kept++ != i) {
            contacts[kept - 1] = contacts[i];
        }
    }
    if (kept == scene->contacts.count) {
        return;
    }
    scene->contacts.count = kept;
    pool(scene, patch);
    uint32_t chosen[FW_CONTACT_POINT_LIMIT];
    patch->solved.count =
        fw_choose_widest(patch->solved.normal, scene->meeting.polygon.items, scene->pooled_points.count, chosen);
    for (uint32_t i = 0; i < patch->solved.count; i++) {
        patch->solved.points[i] = scene->pooled_points.items[chosen[i]];
        patch->gaps[i] = scene->meeting.polygon.items[chosen[i]].gap;
    }
}

static fw_rigid_contact *find_old(const fw_rigid_scene *scene, fw_range range, const fw_rigid_contact *contact) {
    fw_rigid_contact *found = NULL;
    for (uint32_t i = 0; i < range.count; i++) {
        fw_rigid_contact *old = &scene->old_contacts.items[range.first + i];
        float likeness = fw_dot(old->solved.normal, contact->solved.normal);
        if (old->solved.count == 0 || likeness < 0.95f || !is_with_same(scene, old, contact)) {
            continue;
        }
        if (old->parts[0] == contact->parts[0] && old->parts[1] == contact->parts[1]) {
            return old;
        }
        found = likeness > SAME_DIRECTION ? old : found;
    }
    return found;
}

// Each old impulse goes to the nearest new point; if none is near, it is shared by all that touch.
static void recall_impulses(fw_rigid_contact *contact, const fw_bullet_contact *old) {
    fw_bullet_point *points = contact->solved.points;
    for (uint32_t i = 0; i < old->count; i++) {
        const fw_bullet_point *before = &old->points[i];
        const fw_bullet_point *nearest = NULL;
        float least = SAME_POINT * SAME_POINT;
        for (uint32_t j = 0; j < contact->solved.count; j++) {
            fw_vec3 apart = fw_sub(points[j].arms[0], before->arms[0]);
            nearest = fw_dot(apart, apart) < least ? &points[j] : nearest;
            least = fw_min(least, fw_dot(apart, apart));
        }
        for (uint32_t j = 0; j < contact->solved.count; j++) {
            float share = nearest ? (float)(nearest == &points[j]) : 1 / (float)contact->solved.count;
            if (contact->gaps[j] < FW_CONTACT_MARGIN) {
                points[j].impulse += before->impulse * share;
                points[j].grip = fw_add_scaled(points[j].grip, before->grip, share);
            }
        }
    }
}

void fw_settle_contacts(fw_rigid_scene *scene, fw_rigid *body, uint32_t first) {
    for (uint32_t i = first; i < scene->contacts.count; i++) {
        merge_into(scene, i);
        fw_rigid_contact *old = find_old(scene, body->contacts, &scene->contacts.items[i]);
        if (old) {
            recall_impulses(&scene->contacts.items[i], &old->solved);
            old->solved.count = 0;
        }
    }
    body->contacts = (fw_range){first, scene->contacts.count - first};
}
