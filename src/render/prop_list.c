#include "render/prop_list.h"

#include "render/lights.h"

// So that one whose middle is in a wall or a dark corner still shows.
#define LEAST_LIGHT 0.15f

static bool same_prop(const fw_scene_prop *a, const fw_scene_prop *b) {
    fw_angles turn = a->pose.angles, other = b->pose.angles;
    return a->model == b->model && fw_vec3_equal(a->pose.origin, b->pose.origin) && turn.pitch == other.pitch &&
           turn.yaw == other.yaw && turn.roll == other.roll && a->scale == b->scale &&
           memcmp(a->color, b->color, sizeof a->color) == 0;
}

static void fill_slot(fw_prop_slot *slot, const fw_scene_prop *prop) {
    fw_bounds own = {fw_scale(prop->model->bounds.min, prop->scale), fw_scale(prop->model->bounds.max, prop->scale)};
    slot->prop = *prop;
    slot->bounds = fw_bounds_at_pose(own, prop->pose);
    slot->has_clusters = slot->has_instance = false;
}

static bool may_be_seen(fw_prop_slot *slot, const fw_level *level, uint32_t eye_cluster) {
    if (eye_cluster == FW_LEVEL_NONE) {
        return true;
    }
    if (!slot->has_clusters) {
        // What moves must be looked for anew in each frame, and a point is quicker to find than a box.
        uint32_t middle = slot->is_moving ? fw_level_cluster_at(level, fw_bounds_center(slot->bounds)) : FW_LEVEL_NONE;
        if (middle != FW_LEVEL_NONE && fw_level_cluster_sees(level, eye_cluster, middle)) {
            return true;
        }
        slot->has_clusters = true;
        slot->cluster_count = fw_level_clusters_in(level, slot->bounds, slot->clusters, FW_PROP_CLUSTER_LIMIT);
    }
    for (uint32_t i = 0; i < slot->cluster_count; i++) {
        if (fw_level_cluster_sees(level, eye_cluster, slot->clusters[i])) {
            return true;
        }
    }
    return slot->cluster_count == 0;
}

static void set_row(float row[4], fw_vec3 part, float last) {
    memcpy(row, (float[]){part.x, part.y, part.z, last}, sizeof(float[4]));
}

void fw_light_instance(fw_prop_slot *slot, const fw_level *level, float least) {
    least = fw_max(least, LEAST_LIGHT);
    fw_prop_instance *instance = &slot->instance;
    fw_light_sample light = {.directed = {1, 1, 1}, .direction = FW_UNLIT_SHADE_SLOPE};
    float base = FW_UNLIT_SHADE;
    if (level->light_grid.probes || level->leaf_light) {
        fw_vec3 point = fw_bounds_center(slot->bounds);
        light = fw_level_light_at(level, point);
        if (fw_vec3_is_zero(light.ambient) && fw_vec3_is_zero(light.directed)) {
            light =
                fw_level_light_at(level, fw_v3(point.x, point.y, slot->bounds.max.z + level->light_grid.spacing.z / 2));
        }
        fw_vec3 ambient = light.ambient;
        light.ambient = fw_v3(fw_max(ambient.x, least), fw_max(ambient.y, least), fw_max(ambient.z, least));
        // It wraps a little way round, so that the far side is not flat.
        light.direction = fw_scale(light.direction, 0.7f);
        base = 0.3f;
    }
    set_row(instance->ambient, light.ambient, 1 / slot->prop.scale);
    set_row(instance->directed, light.directed, 0);
    set_row(instance->direction, light.direction, base);
}

void fw_place_instance(fw_prop_slot *slot) {
    const fw_scene_prop *prop = &slot->prop;
    fw_axes axes = fw_angles_to_axes(prop->pose.angles);
    for (int i = 0; i < 3; i++) {
        fw_vec3 row = {fw_vec3_at(axes.forward, i), fw_vec3_at(axes.left, i), fw_vec3_at(axes.up, i)};
        set_row(slot->instance.rows[i], fw_scale(row, prop->scale), fw_vec3_at(prop->pose.origin, i));
    }
    memcpy(slot->instance.color, prop->color, sizeof prop->color);
    slot->instance.model = prop->model->number;
    slot->has_instance = true;
}

void fw_rest_instance(fw_prop_list *list, fw_prop_model *model, fw_prop_instance *instance) {
    const fw_rig *rig = &model->data->rig;
    if (rig->vertices.count > 0 && model->rest_round != list->round) {
        fw_frame nodes[FW_RIG_NODE_LIMIT];
        fw_pose_rig(rig, NULL, 0, nodes);
        model->rest_round = list->round;
        model->rest_palette = fw_add_palette(list, rig, nodes);
    }
    instance->palette = model->rest_palette;
}

bool fw_slot_is_seen(fw_prop_slot *slot, const fw_level *level, const fw_view *view, uint32_t eye_cluster) {
    return slot->prop.color[3] > 0 && fw_view_sees(view, &slot->bounds) && fw_view_includes(view, &slot->bounds) &&
           may_be_seen(slot, level, eye_cluster);
}

fw_prop_instance fw_instance_in_scene(const fw_prop_slot *slot, const fw_scene *scene) {
    fw_prop_instance instance = slot->instance;
    fw_add_dynamic_lights(scene, &slot->bounds, instance.ambient, instance.directed, instance.direction);
    return instance;
}

void fw_list_instance(fw_prop_list *list, fw_prop_model *model, const fw_prop_slot *slot, const fw_scene *scene,
                      fw_vec3 eye) {
    fw_prop_instance instance = fw_instance_in_scene(slot, scene);
    bool is_translucent = slot->prop.color[3] < 255;
    if (!is_translucent && model->has_opaque) {
        if (model->in_view.count == 0) {
            fw_array_push(&list->models_in_view, FW_MEM_RENDER, instance.model);
        }
        fw_array_push(&model->in_view, FW_MEM_RENDER, instance);
    }
    if (is_translucent || model->has_blended) {
        instance.directed[3] = fw_distance(eye, fw_bounds_center(slot->bounds));
        fw_array_push(&list->blended, FW_MEM_RENDER, instance);
    }
}

// A Shell sort, since qsort() allocates.
static void sort_furthest_first(fw_prop_instances *instances) {
    fw_prop_instance *items = instances->items;
    for (uint32_t gap = instances->count; gap > 1;) {
        gap = gap < 5 ? 1 : gap * 5 / 11;
        for (uint32_t i = gap; i < instances->count; i++) {
            fw_prop_instance moved = items[i];
            uint32_t place = i;
            for (; place >= gap && items[place - gap].directed[3] < moved.directed[3]; place -= gap) {
                items[place] = items[place - gap];
            }
            items[place] = moved;
        }
    }
}

void fw_prop_list_build(fw_prop_list *list, fw_prop_models *models, const fw_level *level, const fw_scene *scene,
                        const fw_view *view, uint32_t eye_cluster) {
    while (list->slots.count < scene->prop_count) {
        fw_array_push(&list->slots, FW_MEM_RENDER, (fw_prop_slot){0});
    }
    for (uint32_t i = 0; i < scene->prop_count; i++) {
        if (!same_prop(&list->slots.items[i].prop, &scene->props[i])) {
            fill_slot(&list->slots.items[i], &scene->props[i]);
            fw_prop_models_want(models, scene->props[i].model);
        }
    }
    for (uint32_t i = 0; i < scene->actor_count; i++) {
        fw_prop_models_want(models, scene->actors[i].model);
        if (scene->actors[i].held) {
            fw_prop_models_want(models, scene->actors[i].held);
        }
    }
    fw_prop_models_load(models);
    for (uint32_t i = 0; i < list->models_in_view.count; i++) {
        models->by_number.items[list->models_in_view.items[i]].in_view.count = 0;
    }
    list->models_in_view.count = list->blended.count = list->view_models.count = list->palettes.count = 0;
    list->round++;
    for (uint32_t i = 0; i < scene->prop_count; i++) {
        fw_prop_slot *slot = &list->slots.items[i];
        if (fw_slot_is_seen(slot, level, view, eye_cluster)) {
            if (!slot->has_instance) {
                fw_place_instance(slot);
                fw_light_instance(slot, level, 0);
            }
            fw_prop_model *model = &models->by_number.items[slot->instance.model];
            fw_rest_instance(list, model, &slot->instance);
            fw_list_instance(list, model, slot, scene, view->eye);
        }
    }
    fw_list_actors(list, models, level, scene, view, eye_cluster);
    sort_furthest_first(&list->blended);
}

void fw_prop_list_free(fw_prop_list *list) {
    fw_array_free(&list->slots);
    fw_array_free(&list->models_in_view);
    fw_array_free(&list->blended);
    fw_array_free(&list->view_models);
    fw_array_free(&list->palettes);
}
