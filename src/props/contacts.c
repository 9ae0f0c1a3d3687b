// The contacts of a step: from pairs of bodies to pairs of convex parts, and on to points for the solver.
#include "props/internal.h"
#include "props/surfaces.h"

// Props stop this far from a player, whose next move must not start inside them.
#define PLAYER_CLEARANCE (2 * FW_TRACE_STAND_OFF)
// What meets a player from below, by a normal this steep, lifts them instead of being held down.
#define UNDERFOOT 0.7f
// A mover this far into a body that cannot give way has crushed it.
#define CRUSH_DEPTH 3.0f

// The work is done in the frame of the other body, whose parts are the many.
typedef struct pairing {
    fw_rigid_scene *scene;
    uint32_t numbers[2];
    fw_rigid *body, *other;
    fw_vec3 other_origin;
    float seconds;
    fw_approach approach;
    uint32_t parts[2];
} pairing;

static fw_vec3 to_world(const pairing *pair, fw_vec3 point) {
    return fw_add(pair->other_origin, fw_rotate(&pair->other->axes, point));
}

static bool is_blocked(const void *user, fw_vec3 from, fw_vec3 to) {
    const pairing *pair = user;
    const fw_rigid_scene_desc *desc = &pair->scene->desc;
    fw_trace trace =
        desc->trace(desc->user, &(fw_sweep){to_world(pair, from), to_world(pair, to), .mask = FW_CONTENTS_SOLID});
    // A mover is traced where it will be after the step, which may be over the point.
    bool is_itself = pair->other->is_gliding && fw_entity_equal(trace.entity, pair->other->desc.owner);
    return (trace.start_solid || trace.fraction < 1) && !is_itself;
}

static pairing pair_up(fw_rigid_scene *scene, uint32_t body, uint32_t other, float seconds) {
    pairing pair = {scene, {body, other}, fw_rigid_at(scene, body), fw_rigid_at(scene, other), .seconds = seconds};
    pair.other_origin = fw_rigid_origin(pair.other);
    fw_vec3 carried = pair.other->is_free ? pair.other->velocity : fw_rigid_velocity_at(pair.other, pair.body->center);
    float other_swing = pair.other->is_free
                            ? fw_rigid_swing(pair.other, seconds)
                            : fw_min(fw_length(pair.other->spin) * seconds, 1) * pair.body->desc.form->bulk.radius;
    pair.approach.motion = fw_unrotate(&pair.other->axes, fw_scale(fw_sub(pair.body->velocity, carried), seconds));
    pair.approach.margin = FW_CONTACT_MARGIN + fw_rigid_swing(pair.body, seconds) + other_swing;
    return pair;
}

// Gives whether any parts meet. Without `found` it stops at the first.
static bool meet_parts(pairing *pair, void (*found)(const pairing *, const fw_meeting *)) {
    fw_rigid_scene *scene = pair->scene;
    fw_form *form = pair->body->desc.form, *other_form = pair->other->desc.form;
    const fw_axes *own = &pair->body->axes, *frame = &pair->other->axes;
    fw_axes axes = {fw_unrotate(frame, own->forward), fw_unrotate(frame, own->left), fw_unrotate(frame, own->up)};
    fw_vec3 offset = fw_unrotate(frame, fw_sub(fw_rigid_origin(pair->body), pair->other_origin));
    bool has_met = false;
    pair->approach.moving = &scene->placed;
    for (pair->parts[0] = 0; pair->parts[0] < form->parts.count; pair->parts[0]++) {
        const fw_convex *hull = fw_form_hull(form, pair->parts[0]);
        if (hull->is_flat || hull->faces.count == 0) {
            continue;
        }
        fw_bounds reach = fw_bounds_expand(fw_turned_bounds(hull->bounds, &axes, offset), pair->approach.margin);
        fw_form_find_parts(other_form, fw_bounds_union(reach, fw_bounds_move(reach, pair->approach.motion)),
                           &scene->near_parts);
        if (scene->near_parts.count > 0) {
            fw_convex_place(&scene->placed, hull, &axes, offset);
        }
        for (uint32_t i = 0; i < scene->near_parts.count; i++) {
            pair->parts[1] = scene->near_parts.items[i];
            pair->approach.standing = fw_form_hull(other_form, pair->parts[1]);
            fw_meeting meeting;
            if (fw_find_meeting(&scene->meeting, &pair->approach, &meeting)) {
                if (!found) {
                    return true;
                }
                found(pair, &meeting);
                has_met = true;
            }
        }
    }
    return has_met;
}

bool fw_rigid_touches(fw_rigid_scene *scene, uint32_t body, uint32_t other, float seconds) {
    pairing pair = pair_up(scene, body, other, seconds);
    return fw_bounds_overlap(pair.body->reach, pair.other->reach) && meet_parts(&pair, NULL);
}

static float least_speed(const pairing *pair, float gap) {
    return -fw_max(gap - (pair->other->desc.group == FW_GROUP_PLAYER ? PLAYER_CLEARANCE : 0), 0) / pair->seconds;
}

// The margin allowed for any turn of either body. Each point's own speed spares the solver most of those contacts.
static bool may_close(const pairing *pair, const fw_rigid_contact *contact) {
    float allowance = FW_CONTACT_MARGIN + (pair->approach.margin - FW_CONTACT_MARGIN) / 4;
    for (uint32_t i = 0; i < contact->solved.count; i++) {
        const fw_vec3 *arms = contact->solved.points[i].arms;
        fw_vec3 parting = fw_sub(fw_add(pair->body->velocity, fw_cross(pair->body->spin, arms[0])),
                                 fw_add(pair->other->velocity, fw_cross(pair->other->spin, arms[1])));
        if (contact->gaps[i] + fw_min(fw_dot(parting, contact->solved.normal), 0) * pair->seconds < allowance) {
            return true;
        }
    }
    return false;
}

static void add_contact(const pairing *pair, const fw_meeting *meeting) {
    const fw_rigid *body = pair->body, *other = pair->other;
    if (other->desc.group == FW_GROUP_PLAYER && meeting->normal.z < -UNDERFOOT) {
        return;
    }
    fw_surface_kind other_kind = other->desc.has_kind ? other->desc.kind : meeting->face->kind;
    fw_surface_traits own = fw_traits_of(body->desc.kind), others = fw_traits_of(other_kind);
    fw_rigid_contact contact = {
        .solved = {.normal = fw_rotate(&other->axes, meeting->normal),
                   .friction = meeting->face->is_slick ? 0 : sqrtf(own.friction * others.friction),
                   .count = meeting->count},
        .bodies = {pair->numbers[0], pair->numbers[1]},
        .parts = {pair->parts[0], pair->parts[1]},
        .bounce = fw_max(own.bounce, others.bounce),
        .other_kind = other_kind,
    };
    fw_vec3 travel = fw_rotate(&other->axes, fw_scale(pair->approach.motion, meeting->fraction));
    for (uint32_t i = 0; i < meeting->count; i++) {
        float gap = contact.gaps[i] = meeting->points[i].gap;
        fw_vec3 place = to_world(pair, meeting->points[i].place);
        fw_vec3 own_place =
            fw_add_scaled(fw_sub(place, travel), contact.solved.normal, gap + fw_dot(travel, contact.solved.normal));
        contact.solved.points[i] = (fw_bullet_point){{fw_sub(own_place, body->center), fw_sub(place, other->center)},
                                                     .least_speed = least_speed(pair, gap)};
    }
    if (may_close(pair, &contact)) {
        fw_array_push(&pair->scene->contacts, FW_MEM_PROPS, contact);
    }
}

// A mover cannot be held up, so one that has squeezed a body against something else goes through it from then on.
static void check_crushing(fw_rigid_scene *scene, fw_rigid *body) {
    const fw_rigid_contact *contacts = scene->contacts.items + body->contacts.first;
    for (uint32_t i = 0; i < body->contacts.count && body->contacts.count > 1 && !body->crusher; i++) {
        const fw_rigid *other = fw_rigid_at(scene, contacts[i].bodies[1]);
        for (uint32_t j = 0; j < contacts[i].solved.count && other->is_gliding && !body->crusher; j++) {
            if (contacts[i].gaps[j] < -fw_min(CRUSH_DEPTH, fw_max(body->desc.form->bulk.core, 0.5f))) {
                body->crusher = contacts[i].bodies[1];
                fw_array_push(&scene->news, FW_MEM_PROPS,
                              (fw_rigid_news){FW_RIGID_CRUSHED, body->desc.owner, other->desc.owner,
                                              .point = body->center, .normal = contacts[i].solved.normal});
            }
        }
    }
}

static bool are_spheres_apart(const fw_rigid *body, const fw_rigid *other, float seconds) {
    if (!other->is_free) {
        return false;
    }
    fw_vec3 apart = fw_sub(body->center, other->center),
            motion = fw_scale(fw_sub(body->velocity, other->velocity), seconds);
    fw_vec3 nearest = fw_add_scaled(apart, motion, fw_clamp(-fw_dot(apart, motion) / fw_dot(motion, motion), 0, 1));
    return fw_length(nearest) > body->desc.form->bulk.radius + other->desc.form->bulk.radius + FW_CONTACT_MARGIN;
}

static bool may_meet(const fw_rigid_scene *scene, uint32_t body, uint32_t other, float seconds) {
    const fw_rigid *own = fw_rigid_at(scene, body), *others = fw_rigid_at(scene, other);
    bool has_had_its_turn = others->awake_place && others->awake_place <= own->awake_place;
    bool is_held = others->desc.group == FW_GROUP_PLAYER && fw_entity_equal(own->holder, others->desc.owner);
    return !has_had_its_turn && !is_held && others->carrier != body && fw_bounds_overlap(own->reach, others->reach) &&
           fw_rigid_groups_collide(own, others) && !are_spheres_apart(own, others, seconds) &&
           !fw_joint_keeps_apart(scene, body, other);
}

void fw_find_contacts(fw_rigid_scene *scene, uint32_t body, float seconds) {
    fw_rigid *rigid = fw_rigid_at(scene, body);
    uint32_t first = scene->contacts.count, crusher = rigid->crusher;
    rigid->crusher = 0;
    fw_find_in_tree(&scene->tree, rigid->reach, &scene->near_bodies);
    // The level's bodies have the lowest numbers. They come last, since the solver's last word counts most.
    for (uint32_t i = scene->near_bodies.count; i-- > 0;) {
        uint32_t other = scene->near_bodies.items[i];
        if (!may_meet(scene, body, other, seconds)) {
            continue;
        }
        pairing pair = pair_up(scene, body, other, seconds);
        if (pair.other->desc.group & (FW_GROUP_LEVEL | FW_GROUP_SOLID)) {
            pair.approach.is_blocked = other == crusher ? NULL : is_blocked;
            pair.approach.user = &pair;
        }
        if (other == crusher && !pair.other->is_free) {
            rigid->crusher = meet_parts(&pair, NULL) ? crusher : 0;
        } else if (meet_parts(&pair, add_contact)) {
            fw_rigid_wake(scene, other);
        }
    }
    fw_settle_contacts(scene, rigid, first);
    if (rigid->contacts.count > 0) {
        check_crushing(scene, rigid);
    }
    for (uint32_t joint = rigid->first_joint; joint; joint = fw_next_joint(scene, joint, body)) {
        fw_rigid_wake(scene, fw_joined_body(scene, joint, body));
    }
}
