// A player's figure, animated by how they are seen to move.
#include "client/client.h"

static const char figure_model[] = "models/player.gltf";
// What that model is made to.
#define FIGURE_HEIGHT 72.0f
#define RUN_CYCLE_LENGTH 200.0f
#define CROUCH_CYCLE_LENGTH 60.0f

// From this speed on nothing is left of the standing pose. Slower, the steps are shorter.
#define FULL_RUN_SPEED 150.0f
#define FULL_CROUCH_SPEED 50.0f
#define MOST_CYCLES_A_SECOND 2.5f
// Easing never quite arrives, and a layer that hardly shows is not worth sampling.
#define LEAST_WEIGHT 0.004f
// Seconds.
#define EASING_TIME 0.07f
#define FALLING_FADE 0.15f
#define LONGEST_GAP 0.5
// So that a player in a dark corner can still be made out.
#define LEAST_LIGHT 0.35f

static fw_gait *gait_of(fw_actors *actors, fw_entity player) {
    while (actors->gaits.count <= player.index) {
        fw_array_push(&actors->gaits, FW_MEM_CLIENT, (fw_gait){0});
    }
    return &actors->gaits.items[player.index];
}

static void measure_crouch(fw_actors *actors, const fw_model_data *model) {
    const fw_rig *rig = &model->rig;
    fw_scene_layer layer;
    actors->measured_figure = model;
    actors->crouch_height = FIGURE_HEIGHT;
    if (rig->vertices.count > 0 && fw_resolve_layer(rig, &(fw_animation_layer){"crouch_idle", .weight = 1}, &layer)) {
        fw_frame nodes[FW_RIG_NODE_LIMIT];
        fw_pose_rig(rig, &layer, 1, nodes);
        actors->crouch_height = 1;
        for (uint32_t i = 0; i < rig->vertices.count; i++) {
            fw_frame skin = fw_skin_frame(rig, nodes, &rig->vertices.items[i].influence);
            actors->crouch_height =
                fw_max(actors->crouch_height, fw_frame_point(&skin, rig->vertices.items[i].position).z);
        }
    }
}

// One who stands on a train does not run.
static fw_vec3 own_velocity(const fw_client_map *map, const fw_mirrored *player, fw_gait *gait, float dt) {
    const fw_mirrored *carrier = fw_mirror_find(&map->mirror, player->state.player.carrier);
    fw_entity last_carrier = gait->carrier;
    gait->carrier = carrier ? carrier->shown.entity : FW_NO_ENTITY;
    if (!carrier || fw_entity_equal(player->shown.entity, map->prediction.player.entity)) {
        return player->shown.velocity;
    }
    fw_axes axes = fw_angles_to_axes(carrier->shown.pose.angles);
    fw_vec3 last_seat = gait->seat;
    gait->seat = fw_unrotate(&axes, fw_sub(player->shown.pose.origin, carrier->shown.pose.origin));
    return dt > 0 && fw_entity_equal(last_carrier, gait->carrier)
               ? fw_scale(fw_rotate(&axes, fw_sub(gait->seat, last_seat)), 1 / dt)
               : fw_v3(0, 0, 0);
}

static bool is_swimming(const fw_client_map *map, const fw_client_entity *player) {
    fw_vec3 waist = fw_add(player->pose.origin, fw_v3(0, 0, player->height / 2));
    return !player->on_ground && (fw_space_contents(&map->mirror.space, waist, &(fw_trace_filter){0}) & FW_MASK_LIQUID);
}

// It goes by the game's clock, so a pause stops it. Gives the seconds that have passed.
static float follow(const fw_client_map *map, const fw_mirrored *player, fw_gait *gait) {
    const fw_client_entity *shown = &player->shown;
    double gap = (map->own_time - gait->tick) / map->info.tick_rate;
    bool is_new = !fw_entity_equal(gait->player, shown->entity) || fabs(gap) > LONGEST_GAP;
    if (is_new) {
        *gait = (fw_gait){.player = shown->entity,
                          .standing_height = map->prediction.player.params.hull.height,
                          .dead_seconds = FW_CLIP_SECONDS_LIMIT};
    }
    float dt = is_new ? 0 : (float)fmax(gap, 0), easing = is_new ? 1 : dt / (dt + EASING_TIME);
    gait->tick = map->own_time;
    if (!shown->ducked && !shown->dead && !player->state.player.ducked && !player->state.player.dead) {
        gait->standing_height = shown->bounds.max.z;
    }
    fw_axes facing = fw_angles_to_axes((fw_angles){.yaw = shown->pose.angles.yaw});
    fw_vec3 velocity = fw_unrotate(&facing, own_velocity(map, player, gait, dt));
    gait->velocity = fw_lerp(gait->velocity, fw_v3(velocity.x, velocity.y, 0), easing);
    gait->airborne += ((float)!shown->on_ground - gait->airborne) * easing;
    gait->swimming += ((float)is_swimming(map, shown) - gait->swimming) * easing;
    gait->dead_seconds = shown->dead ? gait->dead_seconds + dt : 0;
    return dt;
}

static void add_layer(fw_drawn_model *body, fw_animation_layer layer) {
    if (layer.weight > LEAST_WEIGHT) {
        layer.weight = layer.weight > 1 - LEAST_WEIGHT ? 1 : layer.weight;
        body->layers[body->layer_count++] = layer;
    }
}

static void add_cycle(fw_drawn_model *body, const fw_rig *rig, const char *clip, float cycles, float weight) {
    if (weight > LEAST_WEIGHT) {
        add_layer(body, (fw_animation_layer){clip, cycles * fw_rig_clip_seconds(rig, clip), true, .weight = weight});
    }
}

// It is wrapped here, since a float would stutter after some hours.
static void add_loop(fw_drawn_model *body, const fw_rig *rig, const char *clip, double seconds, float weight) {
    float length = weight > LEAST_WEIGHT ? fw_rig_clip_seconds(rig, clip) : 0;
    add_layer(body, (fw_animation_layer){clip, length > 0 ? (float)fmod(seconds, length) : 0, true, .weight = weight});
}

static void add_motion(fw_drawn_model *body, const fw_rig *rig, fw_gait *gait, float crouch, double seconds, float dt) {
    fw_vec3 velocity = fw_scale(gait->velocity, 1 / body->scale);
    float speed = fw_length(velocity);
    float running = fw_min(speed / FULL_RUN_SPEED, 1), creeping = fw_min(speed / FULL_CROUCH_SPEED, 1);
    // A mix of two runs covers their average, which is the shorter way.
    float both_ways = fabsf(velocity.x) + fabsf(velocity.y), sideways = fabsf(velocity.y) / fw_max(both_ways, 1e-3f);
    float rate = (1 - crouch) * both_ways / (RUN_CYCLE_LENGTH * fw_max(running, 1e-3f)) +
                 crouch * speed / (CROUCH_CYCLE_LENGTH * fw_max(creeping, 1e-3f));
    gait->phase = fmodf(gait->phase + fw_min(rate, MOST_CYCLES_A_SECOND) * dt, 1);

    float of_side = running * sideways, of_ahead = (running - of_side) / fw_max(1 - of_side, 1e-3f);
    add_loop(body, rig, "idle", seconds, 1);
    add_cycle(body, rig, velocity.x < 0 ? "run_back" : "run", gait->phase, of_ahead);
    add_cycle(body, rig, velocity.y < 0 ? "run_right" : "run_left", gait->phase, of_side);
    add_loop(body, rig, "jump", seconds, gait->airborne);
    add_loop(body, rig, "swim", seconds, gait->swimming);
    // These are the weights that give each its share of the whole.
    float of_walk = crouch * creeping * (1 - gait->airborne);
    add_loop(body, rig, "crouch_idle", seconds, (crouch - of_walk) / fw_max(1 - of_walk, 1e-3f));
    add_cycle(body, rig, "crouch_walk", velocity.x < -speed / 2 ? -gait->phase : gait->phase, of_walk);
}

static fw_drawn_model body_of(fw_client_map *map, const fw_mirrored *player, const fw_rig *rig) {
    const fw_client_entity *shown = &player->shown;
    fw_gait *gait = gait_of(&map->actors, shown->entity);
    float dt = follow(map, player, gait);
    fw_drawn_model body = {figure_model,
                           {shown->pose.origin, {.yaw = shown->pose.angles.yaw}},
                           fw_max(gait->standing_height, 1) / FIGURE_HEIGHT,
                           .color = fw_figure_color(shown)};
    // The top of the head is at the top of the hitboxes. Lower than the model can crouch, it shrinks.
    float height = shown->dead ? FIGURE_HEIGHT : fw_max(shown->height, 1) / body.scale;
    float lowest = map->actors.crouch_height;
    float crouch = fw_clamp((FIGURE_HEIGHT - height) / fw_max(FIGURE_HEIGHT - lowest, 1), 0, 1);
    body.scale *= fw_min(height / lowest, 1);
    add_motion(&body, rig, gait, crouch, map->own_time / map->info.tick_rate + 0.37 * shown->entity.index, dt);
    float pitch = fw_wrap_angle(shown->pose.angles.pitch);
    add_layer(&body, (fw_animation_layer){pitch < 0 ? "aim_up" : "aim_down", FW_CLIP_SECONDS_LIMIT,
                                          .weight = fabsf(pitch) / 90, .adds = true});
    add_layer(&body, (fw_animation_layer){"death", gait->dead_seconds,
                                          .weight = shown->dead ? gait->dead_seconds / FALLING_FADE : 0});
    return body;
}

bool fw_draw_figure(fw_client *client, const fw_mirrored *player) {
    fw_actors *actors = &client->map.actors;
    const fw_model_data *model = fw_client_model(client, figure_model);
    if (!model) {
        return false;
    }
    if (actors->measured_figure != model) {
        measure_crouch(actors, model);
    }
    fw_figure figure = {.body = body_of(&client->map, player, &model->rig)};
    if (client->desc.hooks->figure) {
        client->desc.hooks->figure(client, &player->shown, &figure);
    }
    model = figure.body.model == figure_model ? model : fw_client_model(client, figure.body.model);
    if (model && fw_is_placeholder(model)) {
        return false;
    }
    const fw_model_data *held = fw_client_model(client, figure.held_model);
    fw_scene_actor *actor = fw_add_actor(client, &figure.body);
    if (actor) {
        actor->least_light = LEAST_LIGHT;
        actor->held = fw_name_map_get(&model->rig.nodes_by_name, "hand", &actor->hand) ? held : NULL;
    }
    return true;
}
