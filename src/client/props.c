#include "client/props.h"

void fw_mirror_find_prop_model(const fw_mirror *mirror, fw_mirrored *entity) {
    const fw_entity_state *state = &entity->state.entity;
    const fw_model_data *model = entity->model_file;
    if (!state->has_model_file || state->brush_model) {
        model = NULL;
    } else if (!model || strcmp(model->path, state->model) != 0) {
        model = fw_find_model(mirror->model_cache, state->model);
    }
    entity->model_file = model;
    entity->skinned_model = model ? fw_find_model_skin(mirror->model_cache, model, state->model_skin) : NULL;
    entity->model_scale = model ? fw_usable_model_scale(model, state->model_scale) : 1;
    bool has_shape = model && state->model_shape >= 1 && state->model_shape <= FW_MODEL_BOX + 1;
    if (has_shape) {
        entity->shown.bounds = fw_model_bounds(model, entity->model_scale);
    }
    const fw_model_solids *solids = entity->model_solids;
    fw_model_shape kind = (fw_model_shape)(has_shape ? state->model_shape - 1 : 0);
    if (!has_shape || !state->model_checksum) {
        solids = NULL;
    } else if (!solids || solids->model != model || solids->scale != entity->model_scale || solids->kind != kind) {
        solids = fw_find_model_solids(mirror->model_cache, model, entity->model_scale, kind);
        if (solids && solids->checksum != state->model_checksum) {
            fw_report_differing_model(mirror->model_cache, state->model);
        }
    }
    entity->model_solids = solids;
}

void fw_mirror_drop_prop(fw_mirror *mirror, fw_mirrored *entity) {
    if (entity->prop_place) {
        fw_mirrored *last = mirror->prop_owners.items[--mirror->prop_owners.count];
        mirror->props.items[entity->prop_place - 1] = mirror->props.items[--mirror->props.count];
        mirror->prop_owners.items[entity->prop_place - 1] = last;
        last->prop_place = entity->prop_place;
        entity->prop_place = 0;
    }
}

static fw_scene_prop prop_of(const fw_client_entity *shown, const fw_model_data *model, float scale) {
    return (fw_scene_prop){model, shown->pose, scale, {shown->color.r, shown->color.g, shown->color.b, shown->color.a}};
}

void fw_mirror_update_prop(fw_mirror *mirror, fw_mirrored *entity) {
    if (!entity->model_file || !entity->shown.visible || entity->places[FW_LIST_ANIMATED]) {
        fw_mirror_drop_prop(mirror, entity);
        return;
    }
    if (!entity->prop_place) {
        fw_array_push(&mirror->props, FW_MEM_CLIENT, (fw_scene_prop){0});
        fw_array_push(&mirror->prop_owners, FW_MEM_CLIENT, entity);
        entity->prop_place = mirror->props.count;
    }
    mirror->props.items[entity->prop_place - 1] = prop_of(&entity->shown, entity->skinned_model, entity->model_scale);
}

uint32_t fw_mirror_list_props(fw_mirror *mirror, const fw_client_entity *flights, uint32_t flight_count) {
    uint32_t count = mirror->props.count;
    for (uint32_t i = 0; i < flight_count; i++) {
        const fw_model_data *model = fw_find_model(mirror->model_cache, flights[i].model);
        if (model) {
            fw_array_reserve(&mirror->props, FW_MEM_CLIENT, (size_t)count + 1);
            mirror->props.items[count++] = prop_of(&flights[i], model, 1);
        }
    }
    return count;
}
