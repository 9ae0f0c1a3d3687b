// The few props around the own player are predicted with them, from the server's exact word and a simple guess: each
// keeps its velocity, is braked, falls, is pushed or steered, and stops where its bounds meet something.
#include "client/client.h"
#include "move/motion.h"

// A server's numbers are a stranger's.
#define SPEED_LIMIT 10000.0f
#define SPIN_LIMIT 100.0f
// Units by which the bounds are made smaller, so that they do not start inside what the prop rests on.
#define SLACK 0.25f
#define RESTING_SPEED 4.0f
// Seconds in which a prop that comes near is brought into the present, and one that has left goes back.
#define JOINING_SECONDS 0.15f
#define LEAVING_SECONDS 0.4f

// NULL if the client has no such prop, or the server's word on it is wild.
static fw_mirrored *entity_of(const fw_mirror *mirror, const fw_near_prop *prop) {
    fw_mirrored *entity = fw_mirror_find(mirror, prop->entity);
    return entity && entity->kind == FW_LAYOUT_ENTITY && entity->state.entity.tumbles &&
                   fw_entity_is_none(entity->shown.parent) && fw_pose_is_sane(prop->pose) &&
                   fw_length(prop->velocity) < SPEED_LIMIT && fw_length(prop->spin) < SPIN_LIMIT
               ? entity
               : NULL;
}

static fw_pose pose_after(const fw_mirrored *entity, const fw_near_prop *prop, float seconds) {
    return fw_pose_after(entity->shown.bounds, prop->pose, fw_scale(prop->velocity, seconds),
                         fw_scale(prop->spin, seconds));
}

static void put_body(fw_mirror *mirror, const fw_mirrored *entity, const fw_near_prop *prop, fw_pose before,
                     int64_t tick) {
    fw_body body = fw_mirrored_body(mirror, entity);
    body.pose = prop->pose;
    body.previous_pose = before;
    body.moved_tick = fw_vec3_is_zero(prop->velocity) && fw_vec3_is_zero(prop->spin) ? -1 : tick;
    fw_space_put(&mirror->space, &body);
}

void fw_client_rewind_props(fw_client_map *map) {
    fw_mirror *mirror = &map->mirror;
    fw_handling *handling = &map->prediction.handling;
    for (int i = 0; i < FW_NEAR_PROP_LIMIT; i++) {
        const fw_mirrored *entity = fw_mirror_find(mirror, handling->props[i].entity);
        if (entity) {
            fw_body body = fw_mirrored_body(mirror, entity);
            fw_space_put(&mirror->space, &body);
        }
    }
    *handling = map->prediction.confirmed.handling;
    for (const fw_near_prop *prop = handling->props; prop < handling->props + FW_NEAR_PROP_LIMIT; prop++) {
        const fw_mirrored *entity = entity_of(mirror, prop);
        if (entity) {
            put_body(mirror, entity, prop, pose_after(entity, prop, -1 / mirror->space.tick_rate),
                     map->prediction.confirmed.tick);
        }
    }
}

static void accelerate(fw_client_map *map, const fw_command_result *result, fw_near_prop *prop, fw_bounds shape) {
    const fw_space *space = &map->mirror.space;
    const fw_player *player = &map->prediction.player;
    float dt = 1 / space->tick_rate;
    if (fw_entity_equal(prop->entity, player->held) && result->release == FW_RELEASE_NONE) {
        fw_prop_motion motion = {fw_middle_at(shape, prop->pose),      prop->velocity, prop->spin,
                                 fw_angles_to_turn(prop->pose.angles), prop->mass,     shape};
        fw_steer_held(space, player, &map->prediction.handling.grip, player->params.gravity, &motion);
        prop->velocity = fw_raised(motion.velocity, -player->params.gravity * dt);
        prop->spin = motion.spin;
        return;
    }
    if (fw_entity_equal(prop->entity, player->held)) {
        prop->velocity = fw_release_velocity(space, player, result->release, prop->velocity, prop->mass);
        prop->falls = true;
    }
    if (fw_entity_equal(prop->entity, result->lean.prop)) {
        prop->velocity = fw_add(prop->velocity, fw_lean_gain(&result->lean, prop->velocity, prop->mass, dt));
    }
    fw_vec3 slide = fw_flat(prop->velocity);
    if (prop->falls) {
        prop->velocity.z -= player->params.gravity * dt;
    } else if (fw_length(slide) > prop->braking * dt) {
        prop->velocity = fw_add_scaled(prop->velocity, fw_normalize(slide), -prop->braking * dt);
    } else {
        prop->velocity = fw_sub(prop->velocity, slide);
    }
}

// A prop that slides shoves the others along, but for those that are known to be too heavy for the player.
static bool gives_way(const fw_body *body, const void *user) {
    const fw_prediction *prediction = user;
    for (int i = 0; i < FW_NEAR_PROP_LIMIT; i++) {
        const fw_near_prop *prop = &prediction->handling.props[i];
        if (fw_entity_equal(prop->entity, body->entity)) {
            return prop->mass > 0 &&
                   (fw_length(prop->velocity) > RESTING_SPEED ||
                    prop->mass * prop->braking < prediction->player.params.push_force * FW_UNITS_PER_METRE);
        }
    }
    return body->is_prop;
}

// Leaves it the velocity that takes it as far as it can go in a tick.
static void meet_walls(const fw_client_map *map, fw_near_prop *prop, fw_bounds bounds) {
    const fw_space *space = &map->mirror.space;
    fw_trace_filter filter = {prop->entity, true, prop->falls ? NULL : gives_way, &map->prediction, NULL};
    fw_vec3 start = fw_bounds_center(bounds), half = fw_sub(bounds.max, start);
    half = fw_v3(fw_max(half.x - SLACK, 0), fw_max(half.y - SLACK, 0), fw_max(half.z - SLACK, 0));
    fw_sweep sweep = {start,
                      fw_add_scaled(start, prop->velocity, 1 / space->tick_rate),
                      {fw_scale(half, -1), half},
                      FW_CONTENTS_SOLID};
    for (int attempt = 0; attempt < 4; attempt++) {
        fw_trace trace = fw_space_trace(space, &sweep, &filter);
        if (trace.start_solid) {
            // The bounds of what is turned or lies on a slope are larger than it is.
            sweep.box = (fw_bounds){fw_scale(sweep.box.min, 0.7f), fw_scale(sweep.box.max, 0.7f)};
        } else if (trace.fraction < 1) {
            sweep.end = fw_add(trace.end, fw_along_plane(fw_sub(sweep.end, trace.end), trace.normal));
            sweep.start = trace.end;
            prop->velocity = fw_scale(fw_sub(sweep.end, start), space->tick_rate);
        } else {
            break;
        }
    }
}

static bool strikes_player(const fw_space *space, const fw_player *player, const fw_near_prop *prop) {
    const fw_body *body = fw_space_body(space, prop->entity);
    fw_sweep hull = {player->move.origin, player->move.origin, fw_move_box(&player->move, &player->params),
                     FW_MASK_PLAYER_SOLID};
    return body && !fw_entity_equal(prop->entity, player->held) &&
           !fw_entity_equal(prop->entity, player->move.ground) &&
           body->bounds.max.z > player->move.origin.z + FW_GROUND_REACH &&
           fw_body_trace(space, body, &hull).start_solid;
}

static void step(fw_client_map *map, const fw_command_result *result, const fw_mirrored *entity, fw_near_prop *prop) {
    fw_mirror *mirror = &map->mirror;
    fw_pose before = prop->pose;
    accelerate(map, result, prop, entity->shown.bounds);
    if (fw_vec3_is_zero(prop->velocity) && fw_vec3_is_zero(prop->spin)) {
        return;
    }
    meet_walls(map, prop, fw_bounds_at_pose(entity->shown.bounds, before));
    prop->pose = pose_after(entity, prop, 1 / mirror->space.tick_rate);
    put_body(mirror, entity, prop, before, mirror->space.tick);
    if (strikes_player(&mirror->space, &map->prediction.player, prop)) {
        prop->pose = before;
        prop->velocity = prop->spin = fw_v3(0, 0, 0);
        put_body(mirror, entity, prop, before, mirror->space.tick);
    }
}

void fw_client_step_props(fw_client_map *map, const fw_command_result *result) {
    fw_prediction *prediction = &map->prediction;
    bool has_any = false, rides = false;
    for (int i = 0; i < FW_NEAR_PROP_LIMIT; i++) {
        fw_near_prop *prop = &prediction->handling.props[i];
        const fw_mirrored *entity = entity_of(&map->mirror, prop);
        if (entity && prop->mass > 0) {
            step(map, result, entity, prop);
            has_any = true;
            rides |= fw_entity_equal(prop->entity, prediction->player.move.ground);
        }
    }
    if (result->release != FW_RELEASE_NONE) {
        prediction->player.held = FW_NO_ENTITY;
    }
    if (has_any) {
        fw_follow_props(&map->mirror.space, &prediction->player, &prediction->course, &result->lean, rides);
    }
}

void fw_client_mark_near_props(fw_client_map *map) {
    for (int i = 0; i < FW_NEAR_PROP_LIMIT && map->prediction.was_predicted; i++) {
        fw_mirrored *entity = entity_of(&map->mirror, &map->prediction.handling.props[i]);
        if (entity) {
            entity->glide.near_frame = map->mirror.frame;
            entity->glide.near_place = i;
            fw_mirror_enlist(&map->mirror, entity, FW_LIST_LIVELY);
        }
    }
}

fw_pose fw_client_draw_near_prop(const fw_client *client, fw_mirrored *entity, fw_pose interpolated, float alpha,
                                 float dt) {
    const fw_client_map *map = &client->map;
    fw_glide *glide = &entity->glide;
    fw_bounds shape = entity->shown.bounds;
    bool was_ahead = glide->is_ahead;
    bool has_jumped = glide->placements != entity->state.entity.placements;
    glide->placements = entity->state.entity.placements;
    glide->is_ahead = glide->near_frame == map->mirror.frame;
    if (!glide->is_ahead) {
        if (was_ahead && !has_jumped) {
            fw_pose onward = fw_pose_after(shape, glide->pose, fw_scale(glide->velocity, dt), fw_v3(0, 0, 0));
            fw_drift_from(&glide->drift, shape, onward, interpolated, LEAVING_SECONDS);
        }
        return interpolated;
    }
    const fw_near_prop *prop = &map->prediction.handling.props[glide->near_place];
    float tick = 1 / map->mirror.space.tick_rate;
    fw_pose pose = pose_after(entity, prop, (alpha - 1) * tick);
    int64_t ticks = map->prediction.course.tick - glide->tick;
    if (has_jumped || !fw_convar_bool(client->convars.smooth)) {
        glide->drift.left = 0;
    } else if (!was_ahead) {
        fw_drift_from(&glide->drift, shape, interpolated, pose, JOINING_SECONDS);
    } else if (ticks >= 0 && ticks < FW_STAMP_HISTORY) {
        // Unless there was a correction, its velocity leads back to where it was predicted for the last frame.
        fw_drift_from(&glide->drift, shape, glide->predicted, pose_after(entity, prop, -(float)ticks * tick),
                      fw_convar_float(client->convars.smooth_time));
    }
    glide->predicted = prop->pose;
    glide->tick = map->prediction.course.tick;
    entity->shown.velocity = glide->velocity = prop->velocity;
    return pose;
}
