// The scene for one frame: the last two ticks blended, seen along the newest view angles.
#include <string.h>

#include "client/client.h"
#include "client/haze.h"
#include "client/props.h"

// The eye catches up with a step at this many units a second.
#define STAIR_SPEED 160.0f
// Shares of real time, and the most ticks that a frame runs.
#define MOST_HURRY 0.05
#define MOST_SLOWING 0.25
#define LONGEST_FRAME_TICKS 8

static fw_vec3 blend_eye(fw_client *client, float alpha, float dt) {
    fw_prediction *prediction = &client->map.prediction;
    fw_vec3 before = fw_add(prediction->previous_eye, fw_v3(0, 0, prediction->stair_rise));
    fw_vec3 eye = fw_lerp(before, fw_player_eye(&prediction->player), alpha);
    prediction->stair_lag -= fw_clamp(prediction->stair_lag, -STAIR_SPEED * dt, STAIR_SPEED * dt);
    eye.z -= prediction->stair_lag;
    fw_fade_smoothing(&prediction->smoothing, fw_client_fading(client, dt));
    return fw_smoothed(&prediction->smoothing, (fw_pose){.origin = eye}).origin;
}

// While the server runs beside this frame, its newest snapshot is the last frame's, so others are drawn that much
// later. Their clock slows or hurries to a new delay, and never jumps.
static double local_view_time(fw_client *client, double own_time, float dt) {
    fw_client_map *map = &client->map;
    double ticks = dt * map->info.tick_rate;
    double gap = (client->desc.link->client_predicts ? fmax(ticks, 1) : 0) - map->timing.local_delay;
    map->timing.local_delay += fmax(-MOST_HURRY * ticks, fmin(gap, MOST_SLOWING * fmin(ticks, LONGEST_FRAME_TICKS)));
    double newest = (double)fw_tick_of_stamp(map, map->stamps.items[map->stamps.count - 1]);
    return fmin(own_time - map->timing.local_delay, newest + 1);
}

static fw_sight look(fw_client *client, float alpha, float dt) {
    const fw_prediction *prediction = &client->map.prediction;
    fw_sight sight = {
        .own_time = (double)prediction->course.tick - 1 + alpha,
        .eye = {blend_eye(client, alpha, dt), client->controls.view_angles},
        .fov = fw_convar_float(client->convars.fov),
        .is_remote = client->channel != NULL,
        .is_predicted = prediction->was_predicted,
    };
    sight.view_time = sight.is_remote ? client->map.timing.view_time : local_view_time(client, sight.own_time, dt);
    sight.eye.angles.yaw -= prediction->unturned_yaw * (1 - alpha);
    return sight;
}

static void draw_replayed(fw_client *client, const fw_sight *sight, fw_vec3 feet, float dt) {
    fw_client_map *map = &client->map;
    client->controls.view_angles = sight->eye.angles;
    map->prediction.course.tick = fw_tick_in_sight(sight);
    map->prediction.was_predicted = sight->is_predicted;
    fw_client_draw_entities(client, feet, (float)(sight->own_time - floor(sight->own_time)), dt);
    fw_client_list_flights(client, (float)(sight->own_time - (double)(map->replayed_tick - 1)));
}

// False if it is not in the own player's head.
static bool set_up_camera(fw_client *client, const fw_client_entity *camera, const fw_sight *sight) {
    fw_view view = {sight->eye, sight->fov};
    view.eye = camera ? camera->pose : view.eye;
    bool is_outside = camera || fw_look_from_behind(client, &view);
    if (client->desc.hooks->view) {
        client->desc.hooks->view(client, &view);
    }
    client->camera = view;
    return !is_outside &&
           fw_distance(view.eye.origin, sight->eye.origin) <= client->map.prediction.player.params.hull.width;
}

static void list_figures(fw_client *client, bool shows_own) {
    const fw_client_map *map = &client->map;
    client->scene_boxes.count = 0;
    for (const fw_mirrored *player = NULL; (player = fw_mirror_next_player(&map->mirror, player));) {
        if (player->shown.visible &&
            (shows_own || !fw_entity_equal(player->shown.entity, map->prediction.player.entity)) &&
            !fw_draw_figure(client, player)) {
            fw_add_figure(&client->scene_boxes, client->lit_level ? client->lit_level : map->level, &player->shown);
        }
    }
}

static void add_line(fw_client *client, fw_vec3 from, fw_vec3 to, fw_color color) {
    fw_array_push(&client->scene_lines, FW_MEM_CLIENT,
                  (fw_scene_line){from, to, .color = {color.r, color.g, color.b, color.a}});
}

static fw_vec3 box_corner(const fw_debug_shape *box, int number) {
    return fw_v3(number & 1 ? box->to.x : box->from.x, number & 2 ? box->to.y : box->from.y,
                 number & 4 ? box->to.z : box->from.z);
}

static void add_shape(fw_client *client, const fw_debug_shape *shape) {
    fw_color color = shape->color;
    if (shape->kind == FW_DEBUG_LINE) {
        add_line(client, shape->from, shape->to, color);
    } else if (shape->kind == FW_DEBUG_BOX) {
        for (int corner = 0; corner < 8; corner++) {
            for (int axis_bit = 1; axis_bit <= 4; axis_bit <<= 1) {
                if (!(corner & axis_bit)) {
                    add_line(client, box_corner(shape, corner), box_corner(shape, corner | axis_bit), color);
                }
            }
        }
    } else {
        fw_scene_label label = {shape->from, .color = {color.r, color.g, color.b, color.a}};
        _Static_assert(sizeof label.text == sizeof shape->text, "a label holds a whole debug text");
        memcpy(label.text, shape->text, sizeof label.text);
        fw_array_push(&client->scene_labels, FW_MEM_CLIENT, label);
    }
}

static void list_debug_shapes(fw_client *client, const fw_debug_draw *draw) {
    for (uint32_t i = 0; i < draw->shapes.count; i++) {
        add_shape(client, &draw->shapes.items[i]);
    }
}

void fw_age_debug_shapes(fw_debug_draw *draw, float dt) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < draw->shapes.count; i++) {
        draw->shapes.items[i].seconds -= dt;
        if (draw->shapes.items[i].seconds > 0) {
            draw->shapes.items[kept++] = draw->shapes.items[i];
        }
    }
    draw->shapes.count = kept;
}

const fw_scene *fw_client_build_scene(fw_client *client, float alpha, float dt) {
    fw_client_map *map = &client->map;
    if (!fw_client_is_playing(client)) {
        return NULL;
    }
    const fw_move_state *move = &map->prediction.player.move;
    fw_sight sight = map->replayed ? *map->replayed : look(client, alpha, dt);
    map->own_time = sight.own_time;
    map->seen = fw_client_view_time_at(client, sight.view_time);
    client->stats.extrapolated_frames += map->seen.fraction > 1;
    fw_record_sight(client, &sight, dt);
    fw_vec3 eye = sight.eye.origin, feet = fw_sub(eye, fw_v3(0, 0, move->eye_height));
    if (map->replayed) {
        draw_replayed(client, &sight, feet, dt);
    } else {
        fw_client_draw_entities(client, feet, alpha, dt);
    }
    const fw_client_entity *camera = fw_client_find_entity(client, map->prediction.player.camera);
    bool is_from_own_eyes = set_up_camera(client, camera, &sight);
    fw_begin_actors(client, is_from_own_eyes);
    fw_mirror_tell_changes(&map->mirror, fw_client_tell_news, client);
    fw_client_fire_temporary_events(client, fw_events_due_in(&sight));
    if (client->desc.hooks->think) {
        client->desc.hooks->think(client, dt);
    }
    list_figures(client, !is_from_own_eyes);
    client->scene_lines.count = client->scene_labels.count = 0;
    list_debug_shapes(client, &client->server_debug);
    list_debug_shapes(client, &client->debug);
    fw_age_debug_shapes(&client->debug, dt);

    uint32_t prop_count =
        fw_mirror_list_props(&map->mirror, map->prediction.shown_flights, map->prediction.shown_flight_count);
    client->scene = (fw_scene){
        .eye = client->camera.eye,
        .fov = client->camera.fov,
        .time = (sight.own_time + 1) / map->info.tick_rate,
        .eye_contents = move->water_level == 3 && !camera ? move->liquid : 0,
        .haze = fw_mirror_haze(&map->mirror),
        .models = map->mirror.models.items,
        .model_count = map->mirror.models.count,
        .props = map->mirror.props.items,
        .prop_count = prop_count,
        .boxes = client->scene_boxes.items,
        .box_count = client->scene_boxes.count,
        .lines = client->scene_lines.items,
        .line_count = client->scene_lines.count,
        .labels = client->scene_labels.items,
        .label_count = client->scene_labels.count,
    };
    fw_client_show_effects(client, dt);
    fw_put_actors_in_scene(client);
    return &client->scene;
}
