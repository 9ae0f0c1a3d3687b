// Which of a scene's actors are seen, and their poses. One that is not seen is not posed.
#include "render/prop_list.h"

static fw_scene_prop prop_of(const fw_scene_actor *actor, fw_pose pose) {
    fw_scene_prop prop = {actor->model, pose, .scale = actor->scale};
    memcpy(prop.color, actor->color, sizeof prop.color);
    return prop;
}

static float reach_of(const fw_model_data *model) {
    fw_bounds bounds = model->bounds;
    return fw_max(model->rig.reach,
                  fw_length(fw_v3(fw_max(-bounds.min.x, bounds.max.x), fw_max(-bounds.min.y, bounds.max.y),
                                  fw_max(-bounds.min.z, bounds.max.z))));
}

static fw_bounds bounds_of(const fw_scene_actor *actor) {
    float reach = reach_of(actor->model) + (actor->held ? reach_of(actor->held) : 0);
    return fw_bounds_expand((fw_bounds){actor->pose.origin, actor->pose.origin}, reach * actor->scale);
}

uint32_t fw_add_palette(fw_prop_list *list, const fw_rig *rig, const fw_frame *nodes) {
    uint32_t first = list->palettes.count;
    fw_array_reserve(&list->palettes, FW_MEM_RENDER, (size_t)first + rig->bones.count);
    for (uint32_t i = 0; i < rig->bones.count; i++) {
        fw_frame bone = fw_frame_within(&nodes[rig->bones.items[i].node], &rig->bones.items[i].mesh);
        const fw_axes *axes = &bone.axes;
        list->palettes.items[first + i] = (fw_bone_rows){{{axes->forward.x, axes->left.x, axes->up.x, bone.origin.x},
                                                          {axes->forward.y, axes->left.y, axes->up.y, bone.origin.y},
                                                          {axes->forward.z, axes->left.z, axes->up.z, bone.origin.z}}};
    }
    list->palettes.count += rig->bones.count;
    return first;
}

static void add_seen(fw_prop_list *list, fw_prop_models *models, const fw_scene_actor *actor, fw_prop_slot *slot,
                     const fw_scene *scene, const fw_view *view, bool is_posed) {
    fw_prop_model *model = &models->by_number.items[slot->instance.model];
    if (!is_posed) {
        fw_rest_instance(list, model, &slot->instance);
    }
    if (actor->is_view_model) {
        fw_array_push(&list->view_models, FW_MEM_RENDER, fw_instance_in_scene(slot, scene));
    } else {
        fw_list_instance(list, model, slot, scene, view->eye);
    }
}

static void pose_actor(fw_prop_list *list, fw_prop_models *models, const fw_scene_actor *actor, fw_prop_slot *slot,
                       const fw_scene *scene, const fw_view *view) {
    const fw_rig *rig = &actor->model->rig;
    fw_frame nodes[FW_RIG_NODE_LIMIT];
    bool is_posed = actor->layer_count > 0 && rig->vertices.count > 0;
    if (is_posed || actor->held) {
        fw_pose_rig(rig, actor->layers, actor->layer_count, nodes);
    }
    slot->instance.palette = is_posed ? fw_add_palette(list, rig, nodes) : 0;
    add_seen(list, models, actor, slot, scene, view, is_posed);
    if (actor->held) {
        // It keeps its holder's light.
        slot->prop = (fw_scene_prop){actor->held,
                                     fw_pose_of_node(&nodes[actor->hand], slot->prop.pose, actor->scale),
                                     actor->scale,
                                     {255, 255, 255, actor->color[3]}};
        if (models->by_number.items[actor->held->number].has_team) {
            memcpy(slot->prop.color, actor->color, sizeof actor->color);
        }
        fw_place_instance(slot);
        add_seen(list, models, actor, slot, scene, view, false);
    }
}

void fw_list_actors(fw_prop_list *list, fw_prop_models *models, const fw_level *level, const fw_scene *scene,
                    const fw_view *view, uint32_t eye_cluster) {
    const fw_frame eye = {view->axes, view->eye};
    for (uint32_t i = 0; i < scene->actor_count; i++) {
        const fw_scene_actor *actor = &scene->actors[i];
        fw_prop_slot slot;
        slot.prop = prop_of(actor, actor->pose);
        slot.is_moving = true;
        slot.has_clusters = false;
        slot.bounds = bounds_of(actor);
        if (actor->is_view_model ? view->is_of_sky_room : !fw_slot_is_seen(&slot, level, view, eye_cluster)) {
            continue;
        }
        if (actor->is_view_model) {
            fw_frame own = {fw_angles_to_axes(actor->pose.angles), actor->pose.origin};
            own = fw_frame_within(&eye, &own);
            slot.prop.pose = (fw_pose){own.origin, fw_axes_to_angles(&own.axes)};
            // Its far end may be in a wall.
            slot.bounds = (fw_bounds){view->eye, view->eye};
        } else {
            fw_bounds rest = actor->model->bounds;
            slot.bounds = fw_bounds_at_pose(
                (fw_bounds){fw_scale(rest.min, actor->scale), fw_scale(rest.max, actor->scale)}, actor->pose);
        }
        fw_place_instance(&slot);
        fw_light_instance(&slot, level, actor->least_light);
        pose_actor(list, models, actor, &slot, scene, view);
    }
}
