// Where entities are drawn. Those with a trajectory are at the own player's predicted tick, so that a rider and its
// lift agree. Other players and loose entities are in the past, between two snapshots.
#include "client/client.h"

fw_view_time fw_client_view_time_at(const fw_client *client, double tick) {
    const fw_client_map *map = &client->map;
    uint32_t later = map->stamps.count - 1;
    while (later > 1 && (double)fw_tick_of_stamp(map, map->stamps.items[later - 1]) > tick) {
        later--;
    }
    fw_view_time time = {fw_tick_of_stamp(map, map->stamps.items[later > 0 ? later - 1 : 0]),
                         fw_tick_of_stamp(map, map->stamps.items[later]), 0, 0};
    double last = (double)time.to + fw_convar_float(client->convars.extrapolate) * map->info.tick_rate;
    if (later > 0 && tick > (double)time.from) {
        time.fraction = (float)((fmin(tick, last) - (double)time.from) / (double)(time.to - time.from));
    }
    return time;
}

float fw_client_fading(const fw_client *client, float dt) {
    return fw_convar_bool(client->convars.smooth) ? dt / fw_convar_float(client->convars.smooth_time) : 1;
}

// False if its object was then absent, or stood for another entity.
static bool state_at(const fw_client_map *map, const fw_mirrored *entity, int64_t tick,
                     union fw_mirrored_state *state) {
    fw_stamp stamp = fw_stamp_of_tick(map, tick);
    if (stamp >= entity->stamp) {
        *state = entity->state;
        return true;
    }
    fw_version version = fw_replica_version(map->mirror.replica, entity->object, stamp);
    if (version.is_absent || version.layout != entity->layout) {
        return false;
    }
    fw_replica_unpack(map->mirror.replica, version, state, NULL);
    return fw_entity_equal(fw_handle_in(entity->kind, state), entity->shown.entity);
}

// One that came into sight after that time waits where it was first seen.
static void first_state_from(const fw_client_map *map, const fw_mirrored *entity, int64_t tick,
                             union fw_mirrored_state *state) {
    if (!state_at(map, entity, tick, state) &&
        !state_at(map, entity, fw_tick_of_stamp(map, entity->first_stamp), state)) {
        *state = entity->state;
    }
}

static fw_stance stance_in(const fw_player_state *state) {
    return (fw_stance){state->origin, state->yaw, state->pitch, state->height, state->width};
}

static fw_vec3 velocity_between(const fw_client_map *map, fw_vec3 from, fw_vec3 to, fw_view_time time) {
    return fw_scale(fw_sub(to, from),
                    time.to > time.from ? (float)(map->info.tick_rate / (double)(time.to - time.from)) : 0);
}

static fw_vec3 shift_of(const fw_client_map *map, const fw_player_state *state, fw_view_time time, bool for_shot) {
    fw_seat seat = {state->carrier, state->seat, state->grip};
    const fw_mirrored *carrier = fw_mirror_find(&map->mirror, seat.carrier);
    if (!carrier || !for_shot) {
        return carrier ? fw_seat_shift(&seat, state->origin, carrier->shown.pose) : fw_v3(0, 0, 0);
    }
    const fw_mirrored *own = fw_mirror_find(&map->mirror, map->prediction.player.entity);
    return fw_seat_shift_for_shot(&map->mirror.space, &seat, state->origin,
                                  own && own->kind == FW_LAYOUT_PLAYER ? own->state.player.carrier : FW_NO_ENTITY,
                                  time.mover_lag);
}

fw_drawn_player fw_client_player_at(const fw_client_map *map, const fw_mirrored *player, fw_view_time time,
                                    bool for_shot) {
    union fw_mirrored_state from, to;
    first_state_from(map, player, time.to, &to);
    fw_drawn_player drawn = {.stance = stance_in(&to.player), .state = to.player};
    fw_vec3 shift = shift_of(map, &to.player, time, for_shot);
    if (state_at(map, player, time.from, &from) && from.player.placements == to.player.placements) {
        drawn.stance = fw_stance_lerp(stance_in(&from.player), drawn.stance, time.fraction);
        drawn.velocity = velocity_between(map, from.player.origin, to.player.origin, time);
        shift = fw_lerp(shift_of(map, &from.player, time, for_shot), shift, time.fraction);
    }
    drawn.stance.origin = fw_add(drawn.stance.origin, shift);
    return drawn;
}

fw_pose fw_client_projectile_before(const fw_client_map *map, const fw_mirrored *projectile) {
    union fw_mirrored_state before;
    fw_pose pose = projectile->state.projectile.pose;
    if (!state_at(map, projectile, fw_tick_of_stamp(map, projectile->stamp) - 1, &before) ||
        before.projectile.age >= projectile->state.projectile.age) {
        return pose;
    }
    float ticks = (float)projectile->state.projectile.age - (float)before.projectile.age;
    return fw_pose_lerp(pose, before.projectile.pose, 1 / fw_max(ticks, 1));
}

typedef struct drawing {
    fw_client *client;
    fw_vec3 feet;
    float alpha, fading;
    int64_t tick;
    float dt;
} drawing;

static void draw_player(const drawing *run, fw_mirrored *entity) {
    const fw_client_map *map = &run->client->map;
    const fw_player *own = &map->prediction.player;
    fw_client_entity *shown = &entity->shown;
    fw_drawn_player drawn;
    fw_glide_frame frame = {0};
    if (fw_entity_equal(shown->entity, own->entity)) {
        fw_angles view = run->client->controls.view_angles;
        drawn = (fw_drawn_player){
            {run->feet, view.yaw, view.pitch, fw_stance_of(own).height, 0},
            own->move.velocity,
            {.on_ground = !fw_entity_is_none(own->move.ground), .ducked = own->move.ducked, .dead = own->move.dead}};
    } else {
        frame = fw_client_begin_glide(map, entity);
        drawn = fw_client_player_at(map, entity, frame.time, false);
    }
    shown->pose = (fw_pose){drawn.stance.origin, {drawn.stance.pitch, drawn.stance.yaw, 0}};
    shown->height = drawn.stance.height;
    shown->velocity = drawn.velocity;
    shown->on_ground = drawn.state.on_ground;
    shown->ducked = drawn.state.ducked;
    shown->dead = drawn.state.dead;
    fw_client_spread_step(entity, &frame, shown->pose);
    shown->pose = fw_client_end_glide(entity, shown->pose, run->dt);
    shown->pose.angles.roll = 0;
}

static fw_pose pose_in(const fw_entity_state *state) {
    return state->is_loose ? fw_loose_pose(state) : state->trajectory.from;
}

static fw_pose interpolate(const fw_client_map *map, fw_mirrored *entity, fw_view_time time) {
    union fw_mirrored_state from, to;
    // Earlier states are trajectories or in another parent's frame, so it waits at the first that can be drawn.
    int64_t first = fw_tick_of_stamp(map, entity->loose_stamp);
    first_state_from(map, entity, time.to > first ? time.to : first, &to);
    entity->local = pose_in(&to.entity);
    entity->posed_placements = -1;
    entity->shown.velocity = fw_v3(0, 0, 0);
    if (time.from < first || !state_at(map, entity, time.from, &from) ||
        from.entity.placements != to.entity.placements) {
        return entity->local;
    }
    if (from.entity.tumbles && to.entity.tumbles) {
        fw_vec3 before = from.entity.loose_pose.origin, after = to.entity.loose_pose.origin;
        entity->shown.velocity = velocity_between(map, before, after, time);
        return fw_pose_about_pivot(
            to.entity.pivot, fw_lerp(before, after, time.fraction),
            fw_turn_slerp(fw_unpack_turn(from.entity.turn), fw_unpack_turn(to.entity.turn), time.fraction));
    }
    entity->shown.velocity = velocity_between(map, pose_in(&from.entity).origin, entity->local.origin, time);
    return fw_pose_lerp(pose_in(&from.entity), entity->local, time.fraction);
}

static fw_pose follow_snapshots(const drawing *run, fw_mirrored *entity) {
    const fw_client_map *map = &run->client->map;
    fw_glide_frame frame = fw_client_begin_glide(map, entity);
    fw_pose pose = interpolate(map, entity, frame.time);
    fw_client_spread_step(entity, &frame, pose);
    pose = fw_client_draw_near_prop(run->client, entity, pose, run->alpha, run->dt);
    return fw_client_end_glide(entity, pose, run->dt);
}

static fw_pose expected_at(const fw_mirrored *entity, int64_t tick) {
    return fw_trajectory_pose(&entity->expected, fw_moment_of_tick(tick));
}

static fw_pose follow_trajectory(const drawing *run, fw_mirrored *entity) {
    const fw_client_map *map = &run->client->map;
    int placements = entity->state.entity.placements;
    // In a parent's new frame, the old poses mean nothing.
    if (placements != entity->posed_placements || !fw_entity_equal(entity->posed_parent, entity->shown.parent)) {
        entity->previous_local = expected_at(entity, run->tick);
        entity->smoothing.left = 0;
    } else if (map->prediction.was_predicted) {
        fw_smooth_from(&entity->smoothing, entity->local, expected_at(entity, entity->posed_tick));
        entity->previous_local = expected_at(entity, run->tick - 1);
    } else if (run->tick != entity->posed_tick) {
        // The trajectory may be newer than the last tick.
        entity->previous_local =
            run->tick == entity->posed_tick + 1 ? entity->local : expected_at(entity, run->tick - 1);
    }
    entity->local = expected_at(entity, run->tick);
    entity->posed_tick = run->tick;
    entity->posed_placements = placements;
    entity->posed_parent = entity->shown.parent;
    fw_fade_smoothing(&entity->smoothing, run->fading);
    return fw_smoothed(&entity->smoothing, run->alpha < 1
                                               ? fw_pose_lerp(entity->previous_local, entity->local, run->alpha)
                                               : entity->local);
}

static void draw(const drawing *run, fw_mirrored *entity, int depth) {
    fw_client_map *map = &run->client->map;
    if (entity->drawn_frame == map->mirror.frame || !entity->places[FW_LIST_LIVELY]) {
        return;
    }
    entity->drawn_frame = map->mirror.frame;
    if (entity->kind == FW_LAYOUT_PLAYER) {
        draw_player(run, entity);
        return;
    }
    fw_pose pose = entity->state.entity.is_loose ? follow_snapshots(run, entity) : follow_trajectory(run, entity);
    fw_mirrored *parent = fw_mirror_find(&map->mirror, entity->shown.parent);
    if (parent && depth < FW_HIERARCHY_DEPTH_LIMIT) {
        draw(run, parent, depth + 1);
    }
    // An own projectile is not in the mirror's table.
    const fw_client_entity *holder = parent ? &parent->shown : fw_client_find_entity(run->client, entity->shown.parent);
    if (holder) {
        fw_pose frame = holder->pose;
        frame.angles.pitch = holder->is_player ? 0 : frame.angles.pitch;
        pose = fw_pose_in_parent(frame, pose);
    }
    fw_mirror_place(&map->mirror, entity, pose, holder || fw_entity_is_none(entity->shown.parent));
}

static bool is_at_rest(const fw_client_map *map, const fw_mirrored *entity) {
    const fw_entity_state *state = &entity->state.entity;
    if (entity->kind != FW_LAYOUT_ENTITY || !fw_entity_is_none(state->parent)) {
        return false;
    }
    if (state->is_loose) {
        return map->seen.from >= fw_tick_of_stamp(map, entity->stamp) && entity->glide.drift.left <= 0 &&
               !entity->glide.is_ahead;
    }
    return state->trajectory.kind == FW_TRAJECTORY_STILL && entity->smoothing.left <= 0 &&
           fw_poses_equal(entity->previous_local, entity->local);
}

void fw_client_list_flights(fw_client *client, float alpha) {
    fw_prediction *prediction = &client->map.prediction;
    prediction->shown_flight_count = prediction->flights.count;
    for (uint32_t i = 0; i < prediction->flights.count; i++) {
        const fw_flight *flight = &prediction->flights.items[i];
        prediction->shown_flights[i] = (fw_client_entity){
            .entity = flight->shared.entity,
            .classname = flight->type->desc.name,
            .model = flight->shared.model ? flight->shared.model : "",
            .data = flight->shared.data,
            .pose = fw_pose_lerp(flight->previous_pose, flight->shared.pose, alpha),
            .velocity = flight->shared.velocity,
            .owner = prediction->player.entity,
            .color = {255, 255, 255, 255},
            .visible = true,
        };
    }
}

void fw_client_draw_entities(fw_client *client, fw_vec3 feet, float alpha, float dt) {
    fw_mirror *mirror = &client->map.mirror;
    drawing run = {client, feet, alpha, fw_client_fading(client, dt), client->map.prediction.course.tick, dt};
    fw_mirrored_list *lively = &mirror->lists[FW_LIST_LIVELY];
    mirror->frame++;
    mirror->posed_tick = run.tick;
    fw_client_mark_near_props(&client->map);
    fw_client_list_flights(client, alpha);
    // Riders need their carriers' poses.
    for (uint32_t i = 0; i < lively->count; i++) {
        fw_mirrored *entity = lively->items[i];
        if (entity->kind == FW_LAYOUT_ENTITY && (entity->state.entity.brush_model || entity->model_solids)) {
            draw(&run, entity, 0);
        }
    }
    for (uint32_t i = lively->count; i-- > 0;) {
        fw_mirrored *entity = lively->items[i];
        draw(&run, entity, 0);
        if (is_at_rest(&client->map, entity)) {
            fw_mirror_delist(mirror, entity, FW_LIST_LIVELY);
        }
    }
}
