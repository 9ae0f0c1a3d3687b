#include "client/client.h"

// A clip takes so long to replace the one before.
#define CLIP_FADE_SECONDS 0.2f

_Static_assert((int)FW_ACTOR_LAYER_LIMIT == (int)FW_ANIMATION_LAYER_LIMIT, "an actor holds every layer");

void fw_actors_free(fw_actors *actors) {
    fw_array_free(&actors->listed);
    fw_arena_free(&actors->names);
    fw_name_map_free(&actors->by_name);
    fw_array_free(&actors->models);
    fw_array_free(&actors->gaits);
}

void fw_begin_actors(fw_client *client, bool is_from_own_eyes) {
    fw_actors *actors = &client->map.actors;
    actors->listed.count = 0;
    actors->is_open = true;
    actors->shows_view_models = is_from_own_eyes && fw_convar_bool(client->actor_convars.draws_view_model);
}

const fw_model_data *fw_client_model(fw_client *client, const char *name) {
    fw_actors *actors = &client->map.actors;
    uint32_t index = actors->models.count;
    if (!client->effects.is_on || !name || !client->map.level) {
        return NULL;
    }
    if (fw_name_map_get(&actors->by_name, name, &index)) {
        return actors->models.items[index];
    }
    const fw_model_data *model = fw_find_model(client->desc.models, name);
    if (model && index < FW_MODEL_NAME_LIMIT) {
        actors->names.tag = actors->by_name.tag = FW_MEM_CLIENT;
        fw_name_map_set(&actors->by_name, fw_arena_strdup(&actors->names, name), index);
        fw_array_push(&actors->models, FW_MEM_CLIENT, model);
    }
    return model;
}

static void fill_actor(fw_scene_actor *actor, const fw_model_data *model, const fw_drawn_model *drawn) {
    fw_color color = drawn->color;
    color = color.r || color.g || color.b || color.a ? color : (fw_color){255, 255, 255, 255};
    *actor = (fw_scene_actor){model,
                              drawn->pose,
                              fw_usable_model_scale(model, drawn->scale),
                              {color.r, color.g, color.b, color.a},
                              .is_view_model = drawn->is_view_model};
    for (int i = 0; i < drawn->layer_count && i < FW_ANIMATION_LAYER_LIMIT; i++) {
        fw_scene_layer layer;
        if (fw_resolve_layer(&model->rig, &drawn->layers[i], &layer)) {
            bool hides_all = !layer.adds && layer.weight == 1 && !drawn->layers[i].joint;
            actor->layer_count = hides_all ? 0 : actor->layer_count;
            actor->layers[actor->layer_count++] = layer;
        }
    }
}

static fw_scene_actor *add_model(fw_actors *actors, const fw_model_data *model, const fw_drawn_model *drawn) {
    if (!model || !fw_pose_is_sane(drawn->pose) || (drawn->is_view_model && !actors->shows_view_models)) {
        return NULL;
    }
    if (actors->listed.count == FW_ACTOR_LIMIT) {
        if (!actors->was_full) {
            fw_warn("a frame has over %d animated or client-drawn models; the rest are left out", FW_ACTOR_LIMIT);
        }
        actors->was_full = true;
        return NULL;
    }
    fw_array_reserve(&actors->listed, FW_MEM_CLIENT, (size_t)actors->listed.count + 1);
    fw_scene_actor *actor = &actors->listed.items[actors->listed.count++];
    fill_actor(actor, model, drawn);
    return actor;
}

fw_scene_actor *fw_add_actor(fw_client *client, const fw_drawn_model *drawn) {
    return add_model(&client->map.actors, fw_client_model(client, drawn->model), drawn);
}

void fw_draw_model(fw_client *client, const fw_drawn_model *model) {
    if (client->map.actors.is_open) {
        fw_add_actor(client, model);
    }
}

bool fw_joint_pose(fw_client *client, const fw_drawn_model *model, const char *joint, fw_pose *pose) {
    const fw_model_data *data = fw_client_model(client, model->model);
    uint32_t node = 0;
    if (!data || !joint || !fw_name_map_get(&data->rig.nodes_by_name, joint, &node)) {
        return false;
    }
    fw_scene_actor actor;
    fw_frame nodes[FW_RIG_NODE_LIMIT];
    fill_actor(&actor, data, model);
    fw_pose_rig(&data->rig, actor.layers, actor.layer_count, nodes);
    *pose = fw_pose_of_node(&nodes[node], actor.pose, actor.scale);
    return true;
}

float fw_clip_seconds(fw_client *client, const char *model, const char *clip) {
    const fw_model_data *data = fw_client_model(client, model);
    return data ? fw_rig_clip_seconds(&data->rig, clip) : 0;
}

void fw_mirror_take_clip(fw_mirror *mirror, fw_mirrored *entity) {
    const fw_clip_run *sent = &entity->state.entity.playback;
    const fw_model_data *model = entity->model_file;
    if (!model || !sent->clip || !fw_name_map_get(&model->rig.clips_by_name, sent->clip, NULL)) {
        fw_mirror_delist(mirror, entity, FW_LIST_ANIMATED);
        entity->playback.clip = entity->earlier_playback.clip = NULL;
        return;
    }
    fw_mirror_enlist(mirror, entity, FW_LIST_ANIMATED);
    if (sent->clip != entity->playback.clip || sent->tick != entity->playback.tick) {
        entity->earlier_playback = entity->playback;
    }
    entity->playback = *sent;
}

static fw_animation_layer layer_at(const fw_client_map *map, const fw_rig *rig, const fw_clip_run *playback) {
    double seconds =
        playback->seconds + playback->rate * (map->own_time - (double)playback->tick) / map->info.tick_rate;
    double length = fw_rig_clip_seconds(rig, playback->clip);
    // It is wrapped here, since a float would stutter after some hours.
    return (fw_animation_layer){playback->clip,
                                (float)(playback->loops && length > 0 ? fmod(seconds, length) : seconds),
                                playback->loops, .weight = 1};
}

static void list_animated(fw_client_map *map, const fw_mirrored *entity) {
    const fw_rig *rig = &entity->model_file->rig;
    fw_drawn_model drawn = {
        .pose = entity->shown.pose,
        .scale = entity->model_scale,
        .color = entity->shown.color,
        .layer_count = 2,
        .layers = {layer_at(map, rig, &entity->earlier_playback), layer_at(map, rig, &entity->playback)}};
    if (entity->earlier_playback.clip) {
        double age = (map->own_time - (double)entity->playback.tick) / map->info.tick_rate;
        drawn.layers[1].weight = (float)fmin(fmax(age / CLIP_FADE_SECONDS, 0), 1);
    }
    add_model(&map->actors, entity->model_file, &drawn);
}

void fw_put_actors_in_scene(fw_client *client) {
    fw_client_map *map = &client->map;
    const fw_mirrored_list *animated = &map->mirror.lists[FW_LIST_ANIMATED];
    for (uint32_t i = 0; client->effects.is_on && i < animated->count; i++) {
        if (animated->items[i]->shown.visible && animated->items[i]->shown.color.a > 0) {
            list_animated(map, animated->items[i]);
        }
    }
    map->actors.is_open = false;
    client->scene.actors = map->actors.listed.items;
    client->scene.actor_count = map->actors.listed.count;
    client->scene.view_model_fov =
        map->actors.shows_view_models ? fw_convar_float(client->actor_convars.view_model_fov) : 0;
}
