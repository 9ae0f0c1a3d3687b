// Picking props up, carrying them and letting them go.
#include "server/props.h"

// Seconds that a held prop may be far from its place, and out of sight or pressed against somebody's floor.
#define STUCK_SECONDS 1.0f
#define HIDDEN_SECONDS 0.25f
// Units, beyond the prop's own radius: when it counts as far from its place, and when it is dropped at once.
#define STUCK_DISTANCE 12.0f
#define LOST_DISTANCE 160.0f
// Before a player who lost a prop to somebody's weight may pick one up.
#define TIRED_SECONDS 1.0f

static fw_rigid *body_of(fw_world *world, fw_entity entity) {
    const fw_prop *prop = fw_prop_of(world, entity);
    return prop ? fw_rigid_at(world->desc.server->props->scene, prop->body) : NULL;
}

fw_entity fw_holder_of(fw_world *world, fw_entity entity) {
    for (uint32_t i = 0; i < world->desc.server->players.count && !fw_entity_is_none(entity); i++) {
        const fw_player *player = &world->desc.server->players.items[i]->shared;
        if (fw_entity_equal(player->held, entity)) {
            return player->entity;
        }
    }
    return FW_NO_ENTITY;
}

static bool is_stood_on(const fw_server *server, fw_entity entity) {
    bool found = false;
    for (uint32_t i = 0; i < server->players.count && !found; i++) {
        found = fw_entity_equal(server->players.items[i]->shared.move.ground, entity);
    }
    return found;
}

static bool is_within_limits(const fw_move_params *params, const fw_rigid *body) {
    fw_vec3 size = fw_sub(body->desc.form->bounds.max, body->desc.form->bounds.min);
    return body->desc.mass <= params->carry_mass && fw_max(size.x, fw_max(size.y, size.z)) <= params->carry_size;
}

static bool can_pick_up(fw_world *world, const fw_server_player *player, fw_entity entity) {
    const fw_rigid *body = body_of(world, entity);
    return player && body && body->is_free && !fw_common_of(world, entity)->removed && !player->shared.move.dead &&
           fw_entity_is_none(player->shared.held) && is_within_limits(&player->shared.params, body) &&
           !player->hands.is_unsteady && world->tick >= player->hands.tired_until &&
           fw_entity_is_none(fw_holder_of(world, entity)) && !is_stood_on(world->desc.server, entity);
}

bool fw_pick_up(fw_world *world, fw_entity holder, fw_entity entity) {
    fw_server_player *player = fw_server_player_of(world, holder);
    bool (*rule)(fw_world *, fw_entity, fw_entity) = world->desc.server->desc.game->rules.may_pick_up;
    // The rule may have changed anything.
    if (!can_pick_up(world, player, entity) ||
        (rule && !(rule(world, holder, entity) && can_pick_up(world, player, entity)))) {
        return false;
    }
    const fw_entity_record *record = fw_record_of(world, entity);
    fw_hands *hands = &player->hands;
    player->shared.held = entity;
    hands->shared.grip = fw_take_grip(&player->shared, record->common.bounds, record->common.pose.angles);
    hands->strain = 0;
    hands->placements = fw_record_of(world, holder)->placements;
    hands->prop_placements = record->placements;
    if (record->type->desc.picked_up) {
        record->type->desc.picked_up(fw_self_for(world, record), holder);
    }
    return true;
}

void fw_release_prop(fw_world *world, fw_server_player *player, fw_release how) {
    fw_entity entity = player->shared.held;
    player->shared.held = FW_NO_ENTITY;
    fw_rigid *body = body_of(world, entity);
    if (body) {
        const fw_space *space = fw_server_space(world->desc.server);
        fw_vec3 velocity = fw_release_velocity(space, &player->shared, how, body->velocity, body->desc.mass);
        body->holder = FW_NO_ENTITY;
        fw_set_physics_velocity(world, entity, &velocity, NULL);
    }
    const fw_entity_record *record = fw_record_of(world, entity);
    if (record && !record->common.removed && record->type->desc.dropped) {
        record->type->desc.dropped(fw_self_for(world, record), player->shared.entity, how == FW_RELEASE_THROW);
    }
}

void fw_drop_held(fw_world *world, fw_entity holder) {
    fw_server_player *player = fw_server_player_of(world, holder);
    if (player) {
        fw_release_prop(world, player, FW_RELEASE_DROP);
    }
}

void fw_throw_held(fw_world *world, fw_entity holder) {
    fw_server_player *player = fw_server_player_of(world, holder);
    if (player) {
        fw_release_prop(world, player, FW_RELEASE_THROW);
    }
}

void fw_review_hold(fw_props *props, fw_server_player *player) {
    fw_world *world = props->server->world;
    const fw_player *shared = &player->shared;
    fw_hands *hands = &player->hands;
    if (fw_entity_is_none(shared->held)) {
        return;
    }
    const fw_rigid *body = body_of(world, shared->held);
    const fw_entity_record *record = fw_record_of(world, shared->held);
    bool is_burdened = is_stood_on(props->server, shared->held);
    if (is_burdened) {
        hands->tired_until = world->tick + fw_ticks_in(world, TIRED_SECONDS);
    }
    if (!body || !body->is_free || is_burdened || hands->strain >= 1 || shared->move.dead ||
        record->placements != hands->prop_placements ||
        fw_record_of(world, shared->entity)->placements != hands->placements) {
        fw_release_prop(world, player, FW_RELEASE_DROP);
    }
}

static bool is_hidden(const fw_props *props, const fw_player *player, fw_vec3 middle) {
    const fw_space *space = &props->server->space;
    fw_sweep sight = {fw_player_eye(player), middle, .mask = FW_CONTENTS_SOLID};
    fw_trace trace = fw_space_trace(space, &sight, &(fw_trace_filter){.ignored = player->held, .as_player = true});
    const fw_body *screen = fw_space_body(space, trace.entity);
    return trace.fraction < 1 && !(screen && screen->is_prop);
}

void fw_steer_hold(fw_props *props, fw_server_player *player) {
    fw_world *world = props->server->world;
    const fw_player *shared = &player->shared;
    fw_prop *prop = fw_prop_of(world, shared->held);
    if (!prop) {
        return;
    }
    fw_rigid *body = fw_rigid_at(props->scene, prop->body);
    const fw_common *common = fw_common_of(world, shared->held);
    fw_vec3 middle = fw_middle_at(common->bounds, common->pose);
    fw_prop_motion motion = {middle, body->velocity, body->spin, body->turn, body->desc.mass, common->bounds};
    float gap = fw_steer_held(&props->server->space, shared, &player->hands.shared.grip,
                              props->scene->gravity * body->gravity_scale, &motion);
    fw_rigid_set_velocity(props->scene, prop->body, motion.velocity, motion.spin);
    body->holder = prop->attacker = shared->entity;
    body->quiet_seconds = 0;

    float dt = fw_tick_interval(world), beyond = gap - body->desc.form->bulk.radius;
    float rate = beyond > LOST_DISTANCE             ? 1 / dt
                 : is_hidden(props, shared, middle) ? 1 / HIDDEN_SECONDS
                 : beyond > STUCK_DISTANCE          ? 1 / STUCK_SECONDS
                                                    : -1 / STUCK_SECONDS;
    player->hands.strain = fw_max(player->hands.strain + rate * dt, 0);
}

// The most upward of the directions in which a body pushed other free ones in the last step, from -1 to 1.
static float steepest_push(const fw_rigid_scene *scene, uint32_t body) {
    float steepest = fw_rigid_at(scene, body)->first_joint ? 1 : -1;
    for (uint32_t i = 0; i < scene->contacts.count; i++) {
        const fw_rigid_contact *contact = &scene->contacts.items[i];
        if ((contact->bodies[0] == body || contact->bodies[1] == body) &&
            fw_rigid_at(scene, contact->bodies[1])->is_free) {
            steepest = fw_max(steepest, contact->solved.normal.z * (contact->bodies[1] == body ? 1.0f : -1.0f));
        }
    }
    return steepest;
}

// Nobody is lifted by way of other props either.
void fw_watch_burden(fw_props *props, fw_server_player *player) {
    const fw_server *server = props->server;
    const fw_prop *held = fw_find_prop(props, player->shared.held);
    bool is_linked = false;
    for (uint32_t i = 0; held && i < server->players.count && !is_linked; i++) {
        const fw_prop *floor = fw_find_prop(props, server->players.items[i]->shared.move.ground);
        is_linked = floor && fw_rigid_are_linked(props->scene, held->body, floor->body);
    }
    float push = is_linked ? steepest_push(props->scene, held->body) : -1;
    if (push > -0.5f) {
        player->hands.strain += push > 0.3f ? 1 : fw_tick_interval(server->world) / HIDDEN_SECONDS;
        if (player->hands.strain >= 1) {
            player->hands.tired_until = server->world->tick + fw_ticks_in(server->world, TIRED_SECONDS);
        }
    }
}
