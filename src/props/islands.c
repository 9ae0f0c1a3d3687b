// Awake bodies that touch or are joined form an island, which is solved, and falls asleep, as one.
#include "props/internal.h"

// What closes more slowly neither bounces nor is told of.
#define IMPACT_SPEED 40.0f
// Overlap that is left alone, so that a resting contact does not come and go. More is undone at this share a second,
// and as if it were at most this deep.
#define SLOP 0.05f
#define RECOVERY_RATE 20.0f
#define RECOVERY_DEPTH 4.0f
enum {
    LEAST_ITERATIONS = 12,
    MOST_ITERATIONS = 80,
    JOINT_ITERATIONS = 40,
    RECOVERY_ITERATIONS = 4,
    HEAP_SIZE = 64, // In a larger island, bounces and overlaps are worked out only where they are
};

static uint32_t root_of(const fw_rigid_scene *scene, uint32_t body) {
    for (fw_rigid *rigid; (rigid = fw_rigid_at(scene, body))->island != body;) {
        body = rigid->island = fw_rigid_at(scene, rigid->island)->island;
    }
    return body;
}

static void unite(const fw_rigid_scene *scene, uint32_t body, uint32_t other) {
    if (fw_rigid_at(scene, other)->awake_place) {
        uint32_t root = root_of(scene, body);
        fw_rigid_at(scene, root_of(scene, other))->island = root;
    }
}

bool fw_rigid_are_linked(const fw_rigid_scene *scene, uint32_t body, uint32_t other) {
    return fw_rigid_at(scene, body)->awake_place && fw_rigid_at(scene, other)->awake_place &&
           root_of(scene, body) == root_of(scene, other);
}

// Sorts the awake bodies into `members` by island. The one with a root's place in `awake` ends at `island_ends`.
static void find_islands(fw_rigid_scene *scene) {
    const fw_number_list *awake = &scene->awake;
    uint32_t *ends = fw_array_reserve(&scene->island_ends, FW_MEM_PROPS, awake->count + 1);
    uint32_t *members = fw_array_reserve(&scene->members, FW_MEM_PROPS, awake->count);
    ends[0] = 0;
    for (uint32_t i = 0; i < awake->count; i++) {
        fw_rigid_at(scene, awake->items[i])->island = awake->items[i];
        ends[i + 1] = 0;
    }
    for (uint32_t i = 0; i < scene->contacts.count; i++) {
        unite(scene, scene->contacts.items[i].bodies[0], scene->contacts.items[i].bodies[1]);
    }
    for (uint32_t i = 0; i < awake->count; i++) {
        uint32_t body = awake->items[i];
        for (uint32_t joint = fw_rigid_at(scene, body)->first_joint; joint; joint = fw_next_joint(scene, joint, body)) {
            unite(scene, body, fw_joined_body(scene, joint, body));
        }
    }
    for (uint32_t i = 0; i < awake->count; i++) {
        ends[fw_rigid_at(scene, root_of(scene, awake->items[i]))->awake_place]++;
    }
    for (uint32_t i = 0; i < awake->count; i++) {
        ends[i + 1] += ends[i];
    }
    for (uint32_t i = 0; i < awake->count; i++) {
        members[ends[fw_rigid_at(scene, root_of(scene, awake->items[i]))->awake_place - 1]++] = awake->items[i];
    }
}

static uint32_t solver_place(fw_rigid_scene *scene, uint32_t body) {
    fw_rigid *rigid = fw_rigid_at(scene, body);
    if (rigid->solver_place < scene->solver_numbers.count && scene->solver_numbers.items[rigid->solver_place] == body) {
        return rigid->solver_place;
    }
    fw_bullet_body solved = {rigid->center, rigid->axes, .velocity = fw_add(rigid->velocity, rigid->belt),
                             .spin = rigid->spin};
    if (rigid->is_free) {
        const fw_form_bulk *bulk = &rigid->desc.form->bulk;
        solved.axes = (fw_axes){fw_rotate(&rigid->axes, bulk->axes.forward), fw_rotate(&rigid->axes, bulk->axes.left),
                                fw_rotate(&rigid->axes, bulk->axes.up)};
        solved.mass = rigid->desc.mass;
        solved.inertia = fw_scale(bulk->gyration, rigid->desc.mass * rigid->desc.inertia_scale);
    }
    rigid->solver_place = scene->solver_numbers.count;
    fw_array_push(&scene->solver_numbers, FW_MEM_PROPS, body);
    fw_array_push(&scene->solver_bodies, FW_MEM_PROPS, solved);
    return rigid->solver_place;
}

static float closing_speed(const fw_rigid_scene *scene, const fw_bullet_contact *contact, uint32_t point) {
    fw_vec3 velocities[2];
    for (int end = 0; end < 2; end++) {
        const fw_bullet_body *body = &scene->solver_bodies.items[contact->bodies[end]];
        velocities[end] = fw_add(body->velocity, fw_cross(body->spin, contact->points[point].arms[end]));
    }
    return fw_dot(fw_sub(velocities[1], velocities[0]), contact->normal);
}

static void gather_body(fw_rigid_scene *scene, uint32_t body) {
    const fw_rigid *rigid = fw_rigid_at(scene, body);
    for (uint32_t i = 0; i < rigid->contacts.count; i++) {
        fw_rigid_contact *contact = &scene->contacts.items[rigid->contacts.first + i];
        contact->solved.bodies[0] = rigid->solver_place;
        contact->solved.bodies[1] = solver_place(scene, contact->bodies[1]);
        for (uint32_t j = 0; j < contact->solved.count; j++) {
            contact->closing[j] = closing_speed(scene, &contact->solved, j);
        }
        // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
        fw_array_push(&scene->solver_contacts, FW_MEM_PROPS, &contact->solved);
    }
    for (uint32_t number = rigid->first_joint; number; number = fw_next_joint(scene, number, body)) {
        const fw_rigid_joint *joint = &scene->joints.items[number];
        if (joint->bodies[0] == body || !fw_rigid_at(scene, joint->bodies[0])->awake_place) {
            fw_bullet_joint solved = fw_joint_for_solver(scene, joint);
            solved.bodies[0] = solver_place(scene, joint->bodies[0]);
            solved.bodies[1] = solver_place(scene, joint->bodies[1]);
            fw_array_push(&scene->solver_joints, FW_MEM_PROPS, solved);
            fw_array_push(&scene->joint_numbers, FW_MEM_PROPS, number);
        }
    }
}

static void call_bullet(fw_rigid_scene *scene, uint32_t joint_count, float seconds, int iterations) {
    fw_bullet_solve(scene->bullet, &(fw_bullet_island){scene->solver_bodies.items, scene->solver_contacts.items,
                                                       scene->solver_joints.items, scene->solver_bodies.count,
                                                       scene->solver_contacts.count, joint_count, seconds, iterations});
}

// A load takes longer to find its way down a taller stack, but a heap of hundreds is more broad than tall.
static int iterations_for(uint32_t free_count) {
    float count = (float)free_count;
    return (int)fw_clamp(fw_min(count * (count + 1), 2000 / count), LEAST_ITERATIONS, MOST_ITERATIONS);
}

static void run_solver(fw_rigid_scene *scene, uint32_t free_count, float seconds) {
    call_bullet(scene, scene->solver_joints.count, seconds,
                scene->solver_joints.count > 0 ? JOINT_ITERATIONS : iterations_for(free_count));
    for (uint32_t i = 0; i < free_count; i++) {
        fw_rigid *body = fw_rigid_at(scene, scene->solver_numbers.items[i]);
        body->velocity = scene->solver_bodies.items[i].velocity;
        body->spin = scene->solver_bodies.items[i].spin;
        fw_rigid_limit_speeds(body);
    }
}

static void disturb(fw_rigid_scene *scene, const fw_rigid_contact *contact) {
    for (int end = 0; end < 2; end++) {
        fw_rigid *body = fw_rigid_at(scene, contact->bodies[end]);
        body->is_disturbed = body->is_free;
    }
}

static bool is_disturbed(const fw_rigid_scene *scene, const fw_rigid_contact *contact, uint32_t free_count) {
    return free_count <= HEAP_SIZE || fw_rigid_at(scene, contact->bodies[0])->is_disturbed ||
           fw_rigid_at(scene, contact->bodies[1])->is_disturbed;
}

static fw_rigid_contact *contact_at(const fw_rigid_scene *scene, uint32_t place) {
    return (fw_rigid_contact *)scene->solver_contacts.items[place];
}

static bool has_struck(const fw_rigid_contact *contact, uint32_t point) {
    return contact->closing[point] > IMPACT_SPEED && contact->solved.points[point].impulse > 0;
}

// Each pair of bodies is told of once, with its fastest point.
static void tell_of_impact(fw_rigid_scene *scene, const fw_rigid_contact *contact, uint32_t point,
                           uint32_t first_news) {
    const fw_rigid *body = fw_rigid_at(scene, contact->bodies[0]);
    fw_rigid_news news = {FW_RIGID_HIT,
                          body->desc.owner,
                          fw_rigid_at(scene, contact->bodies[1])->desc.owner,
                          fw_add(body->center, contact->solved.points[point].arms[0]),
                          contact->solved.normal,
                          contact->closing[point],
                          body->old_velocity,
                          contact->other_kind};
    fw_rigid_news *last = scene->news.count > first_news ? &scene->news.items[scene->news.count - 1] : NULL;
    if (!last || !fw_entity_equal(last->entity, news.entity) || !fw_entity_equal(last->other, news.other)) {
        fw_array_push(&scene->news, FW_MEM_PROPS, news);
    } else if (news.speed > last->speed) {
        *last = news;
    }
}

// Gives whether anything struck.
static bool read_contacts(fw_rigid_scene *scene) {
    uint32_t first_news = scene->news.count;
    for (uint32_t i = 0; i < scene->solver_contacts.count; i++) {
        const fw_rigid_contact *contact = contact_at(scene, i);
        fw_rigid *body = fw_rigid_at(scene, contact->bodies[0]);
        const fw_rigid *other = fw_rigid_at(scene, contact->bodies[1]);
        for (uint32_t j = 0; j < contact->solved.count; j++) {
            if (has_struck(contact, j)) {
                tell_of_impact(scene, contact, j, first_news);
                disturb(scene, contact);
            }
            if (other->desc.group == FW_GROUP_PLAYER && contact->solved.points[j].impulse > 0) {
                body->leaned_on = contact->bodies[1];
            }
        }
        body->quiet_seconds = other->is_gliding ? 0 : body->quiet_seconds;
    }
    return scene->news.count > first_news;
}

// The first solution took the bodies just as far as the touch. This one gives them the velocities that they leave with.
static void bounce(fw_rigid_scene *scene, uint32_t free_count, float seconds) {
    uint32_t all = scene->solver_contacts.count;
    scene->solver_contacts.count = 0;
    for (uint32_t i = 0; i < all; i++) {
        fw_rigid_contact *contact = contact_at(scene, i);
        if (!is_disturbed(scene, contact, free_count)) {
            continue;
        }
        scene->solver_contacts.items[i] = scene->solver_contacts.items[scene->solver_contacts.count];
        scene->solver_contacts.items[scene->solver_contacts.count++] = &contact->solved;
        for (uint32_t j = 0; j < contact->solved.count; j++) {
            fw_bullet_point *point = &contact->solved.points[j];
            float gap = contact->gaps[j] - closing_speed(scene, &contact->solved, j) * seconds;
            bool is_struck = has_struck(contact, j) || (contact->closing[j] > IMPACT_SPEED && gap < FW_TRACE_STAND_OFF);
            point->least_speed = is_struck ? contact->bounce * contact->closing[j] : -fw_max(gap, 0) / seconds;
            contact->kept_impulses[j] = is_struck ? 0 : point->impulse;
            point->impulse = 0;
        }
    }
    run_solver(scene, free_count, seconds);
    // A blow is a bad guess at the next step's impulse, so only the other points keep theirs.
    for (uint32_t i = 0; i < scene->solver_contacts.count; i++) {
        fw_rigid_contact *contact = contact_at(scene, i);
        for (uint32_t j = 0; j < contact->solved.count; j++) {
            contact->solved.points[j].impulse = contact->kept_impulses[j];
            contact->solved.points[j].grip = fw_v3(0, 0, 0);
        }
    }
    scene->solver_contacts.count = all;
}

// Overlap is undone by moving the bodies, and leaves no trace in their velocities: as a force it would make stacks
// sway. It works on copies, since the next step starts from the contacts' impulses.
static void undo_overlap(fw_rigid_scene *scene, uint32_t free_count, float seconds) {
    bool overlaps = false;
    uint32_t count = scene->solver_contacts.count;
    for (uint32_t i = 0; i < free_count; i++) {
        fw_rigid_at(scene, scene->solver_numbers.items[i])->is_disturbed = false;
    }
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < contact_at(scene, i)->solved.count; j++) {
            if (contact_at(scene, i)->gaps[j] < (free_count > HEAP_SIZE ? -5.0f : -2.0f) * SLOP) {
                disturb(scene, contact_at(scene, i));
                overlaps = true;
            }
        }
    }
    if (!overlaps) {
        return;
    }
    fw_bullet_contact *copies = fw_array_reserve(&scene->copied_contacts, FW_MEM_PROPS, count);
    scene->solver_contacts.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const fw_rigid_contact *contact = contact_at(scene, i);
        if (!is_disturbed(scene, contact, free_count)) {
            continue;
        }
        fw_bullet_contact *copy = &copies[scene->solver_contacts.count];
        *copy = contact->solved;
        copy->friction = 0;
        copy->count = 0;
        for (uint32_t j = 0; j < contact->solved.count; j++) {
            float gap = contact->gaps[j];
            const fw_vec3 *arms = contact->solved.points[j].arms;
            float speed = gap > 0 ? -gap / seconds : fw_clamp(-gap - SLOP, 0, RECOVERY_DEPTH) * RECOVERY_RATE;
            copy->points[copy->count] = (fw_bullet_point){{arms[0], arms[1]}, .least_speed = speed};
            copy->count += gap < FW_CONTACT_MARGIN;
        }
        if (copy->count > 0) {
            scene->solver_contacts.items[scene->solver_contacts.count++] = copy;
        }
    }
    for (uint32_t i = 0; i < scene->solver_bodies.count; i++) {
        scene->solver_bodies.items[i].velocity = scene->solver_bodies.items[i].spin = fw_v3(0, 0, 0);
    }
    call_bullet(scene, 0, seconds, RECOVERY_ITERATIONS);
    for (uint32_t i = 0; i < free_count; i++) {
        const fw_bullet_body *solved = &scene->solver_bodies.items[i];
        fw_shift_body(fw_rigid_at(scene, scene->solver_numbers.items[i]), fw_scale(solved->velocity, seconds),
                      fw_scale(solved->spin, seconds));
    }
}

static void break_joints(fw_rigid_scene *scene) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < scene->solver_joints.count; i++) {
        const fw_bullet_joint *solved = &scene->solver_joints.items[i];
        const fw_rigid_joint *joint = &scene->joints.items[scene->joint_numbers.items[i]];
        if ((joint->force_limit > 0 && solved->force > joint->force_limit) ||
            (joint->torque_limit > 0 && solved->torque > joint->torque_limit)) {
            fw_array_push(&scene->news, FW_MEM_PROPS, (fw_rigid_news){.kind = FW_RIGID_BROKE, .entity = joint->owner});
            fw_rigid_part(scene, scene->joint_numbers.items[i]);
        } else {
            scene->solver_joints.items[kept++] = *solved;
        }
    }
    scene->solver_joints.count = kept;
}

static void solve_island(fw_rigid_scene *scene, const uint32_t *island, uint32_t count, float seconds) {
    scene->solver_numbers.count = scene->solver_bodies.count = scene->solver_contacts.count = 0;
    scene->joint_numbers.count = scene->solver_joints.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        fw_rigid *body = fw_rigid_at(scene, island[i]);
        body->old_velocity = body->velocity;
        body->leaned_on = 0;
        body->is_disturbed = false;
        solver_place(scene, island[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        gather_body(scene, island[i]);
    }
    if (scene->solver_contacts.count + scene->solver_joints.count > 0) {
        run_solver(scene, count, seconds);
    }
    bool has_impacts = read_contacts(scene);
    break_joints(scene);
    for (uint32_t i = 0; i < count; i++) {
        fw_advance_body(scene, island[i], seconds);
    }
    if (has_impacts) {
        bounce(scene, count, seconds);
    }
    undo_overlap(scene, count, seconds);
    fw_sleep_if_still(scene, island, count, seconds);
}

void fw_solve_islands(fw_rigid_scene *scene, float seconds) {
    find_islands(scene);
    for (uint32_t i = 0, start = 0, count = scene->awake.count; i < count; start = scene->island_ends.items[i++]) {
        if (scene->island_ends.items[i] > start) {
            solve_island(scene, scene->members.items + start, scene->island_ends.items[i] - start, seconds);
        }
    }
}
