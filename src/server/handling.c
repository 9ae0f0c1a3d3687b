// The players' part in tick.props: their weight, their pushes, riding, and what their clients are told of it.
#include "move/motion.h"
#include "props/surfaces.h"
#include "server/props.h"

// In the prop's own masses. The solver cannot stack much heavier things on light ones.
#define LOAD_LIMIT 8.0f
// Units that a player moves on a sleeping prop before it wakes.
#define WAKING_STEP 1.0f
// Units around the hull in which props are predicted.
#define NEAR_REACH 64.0f
// A prop that is slower has yet to show how it is braked.
#define SLIDING_SPEED 4.0f
// How much of each tick's braking goes into the figure that is sent, which a single knock should not upset.
#define BRAKING_SHARE 0.25f

// 0 unless it is a prop that can move.
static uint32_t free_body(const fw_props *props, fw_entity entity) {
    const fw_prop *prop = fw_find_prop(props, entity);
    return prop && fw_rigid_at(props->scene, prop->body)->is_free ? prop->body : 0;
}

static fw_near_prop *find_near(fw_handling *handling, fw_entity entity) {
    for (int i = 0; i < FW_NEAR_PROP_LIMIT; i++) {
        if (fw_entity_equal(handling->props[i].entity, entity)) {
            return &handling->props[i];
        }
    }
    return NULL;
}

static void note_floor(fw_props *props, fw_server_player *player) {
    fw_hands *hands = &player->hands;
    const fw_move_state *move = &player->shared.move;
    uint32_t body = free_body(props, move->ground);
    fw_entity floor = body ? move->ground : FW_NO_ENTITY;
    if (!fw_entity_equal(floor, hands->floor) || (body && fw_distance(move->origin, hands->woke_it_at) > WAKING_STEP)) {
        fw_rigid_wake(props->scene, free_body(props, hands->floor));
        fw_rigid_wake(props->scene, body);
        hands->woke_it_at = move->origin;
    }
    if (body) {
        const fw_near_prop *near_prop = find_near(&hands->shared, floor);
        hands->is_unsteady = near_prop && near_prop->falls;
    } else if (!fw_entity_is_none(move->ground) || move->mode != FW_MOVE_WALK || move->water_level >= 2) {
        hands->is_unsteady = false;
    } else if (!fw_entity_is_none(hands->floor)) {
        hands->is_unsteady = true;
    }
    hands->floor = floor;
}

// The rider's mass joins the prop's for the step, so the two sink, slide and fall as one. Being off its centre tips it.
static void load_floor(fw_props *props, fw_server_player *player) {
    uint32_t number = free_body(props, player->hands.floor);
    if (!number) {
        return;
    }
    fw_rigid *body = fw_rigid_at(props->scene, number);
    const fw_player *shared = &player->shared;
    float load = fw_clamp(shared->params.mass, 0, LOAD_LIMIT * body->desc.mass);
    player->hands.floor_mass = body->desc.mass;
    body->desc.mass += load;
    if (body->awake_place && !player->hands.is_unsteady) {
        fw_bounds feet = fw_bounds_move(fw_move_box(&shared->move, &shared->params), shared->move.origin);
        fw_bounds top = fw_rigid_bounds(body);
        fw_vec3 point = {(fw_max(feet.min.x, top.min.x) + fw_min(feet.max.x, top.max.x)) / 2,
                         (fw_max(feet.min.y, top.min.y) + fw_min(feet.max.y, top.max.y)) / 2, body->center.z};
        fw_vec3 weight = {0, 0, -load * props->scene->gravity * fw_tick_interval(props->server->world)};
        fw_rigid_push(props->scene, number, weight, point);
        fw_rigid_push(props->scene, number, fw_scale(weight, -1), body->center);
    }
}

// Through the centre of mass, so that a crate slides straight and does not topple.
static void push(fw_props *props, const fw_lean *lean) {
    uint32_t number = free_body(props, lean->prop);
    const fw_rigid *body = fw_rigid_at(props->scene, number);
    if (number) {
        fw_vec3 gain = fw_lean_gain(lean, body->velocity, body->desc.mass, fw_tick_interval(props->server->world));
        fw_rigid_set_velocity(props->scene, number, fw_add(body->velocity, gain), body->spin);
    }
}

void fw_handle_props(fw_props *props) {
    fw_server *server = props->server;
    // By place, since a class that hears of a drop may add a bot.
    for (fw_entity entity = FW_NO_ENTITY; (entity = fw_next_player(server->world, entity)).generation;) {
        fw_follow_entity(server->world, fw_server_player_of(server->world, entity));
        fw_review_hold(props, fw_server_player_of(server->world, entity));
    }
    fw_server_space(server);
    fw_sync_props(props);
    for (uint32_t i = 0; i < server->players.count; i++) {
        note_floor(props, server->players.items[i]);
        load_floor(props, server->players.items[i]);
    }
    for (uint32_t i = 0; i < server->players.count; i++) {
        push(props, &server->players.items[i]->hands.lean);
        fw_steer_hold(props, server->players.items[i]);
    }
    for (uint32_t i = 0; i < server->players.count; i++) {
        fw_hands *hands = &server->players.items[i]->hands;
        for (int j = 0; j < FW_NEAR_PROP_LIMIT; j++) {
            hands->velocities[j] = fw_rigid_at(props->scene, free_body(props, hands->shared.props[j].entity))->velocity;
        }
    }
}

void fw_end_handling(fw_props *props) {
    // Backwards, for players who share a floor.
    for (uint32_t i = props->server->players.count; i-- > 0;) {
        fw_server_player *player = props->server->players.items[i];
        uint32_t floor = free_body(props, player->hands.floor);
        if (floor) {
            fw_rigid_at(props->scene, floor)->desc.mass = player->hands.floor_mass;
        }
        fw_watch_burden(props, player);
    }
}

typedef struct near_search {
    const fw_props *props;
    const fw_server_player *player;
    fw_bounds hull;
    uint32_t count;
    struct candidate {
        fw_entity entity;
        float distance;
    } nearest[FW_NEAR_PROP_LIMIT + 1];
} near_search;

static float gap_between(fw_bounds a, fw_bounds b) {
    fw_vec3 above = fw_sub(a.min, b.max), below = fw_sub(b.min, a.max);
    return fw_length(fw_v3(fw_max(fw_max(above.x, below.x), 0), fw_max(fw_max(above.y, below.y), 0),
                           fw_max(fw_max(above.z, below.z), 0)));
}

static bool is_nearer(struct candidate a, struct candidate b) {
    return a.distance != b.distance ? a.distance < b.distance : a.entity.index < b.entity.index;
}

static void offer(near_search *search, struct candidate offered) {
    uint32_t place = search->count;
    for (; place > 0 && is_nearer(offered, search->nearest[place - 1]); place--) {
        search->nearest[place] = search->nearest[place - 1];
    }
    search->nearest[place] = offered;
    search->count += search->count < FW_NEAR_PROP_LIMIT;
}

// What another player holds is drawn in the past, as they are.
static void offer_body(const fw_body *body, void *user) {
    near_search *search = user;
    const fw_player *player = &search->player->shared;
    const fw_prop *prop = body->is_prop ? fw_find_prop(search->props, body->entity) : NULL;
    if (!prop || body->solid != FW_SOLID_BLOCKS || fw_entity_equal(body->entity, player->held)) {
        return;
    }
    const fw_common *common = fw_common_of(search->props->server->world, body->entity);
    bool is_touched = fw_entity_equal(body->entity, player->move.ground) ||
                      fw_entity_equal(body->entity, search->player->hands.lean.prop);
    float distance = is_touched ? -1 : gap_between(search->hull, body->bounds);
    if (distance < NEAR_REACH && fw_entity_is_none(common->parent) && !common->moving &&
        fw_entity_is_none(fw_rigid_at(search->props->scene, prop->body)->holder)) {
        offer(search, (struct candidate){body->entity, distance});
    }
}

// `before` is its velocity going into the step, or NULL if that is not known.
static void describe(const fw_props *props, fw_near_prop *near_prop, const fw_vec3 *before) {
    const fw_world *world = props->server->world;
    const fw_common *common = fw_common_of(world, near_prop->entity);
    const fw_rigid *body = fw_rigid_at(props->scene, free_body(props, near_prop->entity));
    float dt = fw_tick_interval(world), gravity = props->scene->gravity;
    float friction = sqrtf(fw_traits_of(body->desc.kind).friction * fw_traits_of(FW_KIND_STONE).friction);
    near_prop->pose = common->pose;
    near_prop->velocity = fw_rigid_velocity_at(body, fw_middle_at(common->bounds, common->pose));
    near_prop->spin = body->spin;
    near_prop->mass = body->desc.mass;
    near_prop->falls = before && gravity > 0 && fabsf(before->z - body->velocity.z - gravity * dt) < gravity * dt / 8;
    fw_vec3 slide = fw_flat(before ? *before : body->velocity);
    if (fw_length(slide) < SLIDING_SPEED) {
        near_prop->braking = friction * fabsf(gravity);
    } else if (before) {
        float braking = fw_dot(fw_sub(*before, body->velocity), fw_normalize(slide)) / dt;
        near_prop->braking += (fw_max(braking, 0) - near_prop->braking) * BRAKING_SHARE;
    }
}

// A prop keeps its place in the list, so that one at rest costs no bytes.
static void list_near_props(const fw_props *props, fw_server_player *player) {
    const fw_space *space = &props->server->space;
    const fw_player *shared = &player->shared;
    near_search search = {props, player,
                          fw_bounds_move(fw_move_box(&shared->move, &shared->params), shared->move.origin), .count = 0};
    if (free_body(props, shared->held)) {
        offer(&search, (struct candidate){shared->held, -2});
    }
    fw_space_visit(space, &space->solids, &(fw_sweep){.box = fw_bounds_expand(search.hull, NEAR_REACH)}, offer_body,
                   &search);
    fw_handling *handling = &player->hands.shared;
    for (int i = 0; i < FW_NEAR_PROP_LIMIT; i++) {
        bool stays = false;
        for (uint32_t j = 0; j < search.count; j++) {
            stays |= fw_entity_equal(search.nearest[j].entity, handling->props[i].entity);
        }
        if (stays) {
            describe(props, &handling->props[i], &player->hands.velocities[i]);
        } else {
            handling->props[i] = (fw_near_prop){0};
        }
    }
    for (uint32_t i = 0; i < search.count; i++) {
        if (!find_near(handling, search.nearest[i].entity)) {
            fw_near_prop *place = find_near(handling, FW_NO_ENTITY);
            place->entity = search.nearest[i].entity;
            describe(props, place, NULL);
        }
    }
}

void fw_carry_riders(fw_props *props) {
    fw_server *server = props->server;
    for (uint32_t i = 0; i < server->players.count; i++) {
        fw_server_player *player = server->players.items[i];
        fw_move_state *move = &player->shared.move;
        fw_vec3 before = move->origin;
        fw_follow_props(fw_server_space(server), &player->shared, &player->course, &player->hands.lean,
                        !fw_entity_is_none(player->hands.floor));
        if (!fw_vec3_equal(before, move->origin)) {
            // Props cannot be wound back, so late commands start from where they have brought the player.
            player->held.origin = fw_add(player->held.origin, fw_sub(move->origin, before));
            fw_publish_player(server->world, player, false);
        }
        list_near_props(props, player);
    }
}
