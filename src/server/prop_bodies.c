// Keeping bodies in step with their entities. Only entities that were noted as changed are visited.
#include "props/surfaces.h"
#include "server/props.h"

#define LEAST_MASS 0.1f
#define MOST_MASS 1e6f
#define LEAST_THICKNESS 0.5f

fw_prop *fw_find_prop(const fw_props *props, fw_entity entity) {
    fw_prop *prop = props && entity.index < props->by_index.count ? props->by_index.items[entity.index] : NULL;
    return prop && !fw_entity_is_none(entity) && fw_entity_equal(prop->entity, entity) ? prop : NULL;
}

void fw_drop_body(fw_props *props, fw_prop *prop) {
    if (prop->body) {
        fw_rigid_remove(props->scene, prop->body);
        prop->body = 0;
    }
}

static void release(fw_props *props, fw_prop *prop) {
    fw_remove_constraint(props->server->world, prop->entity);
    fw_drop_body(props, prop);
    fw_drop_touches(props, prop);
    props->prop_count -= prop->is_prop;
    *prop = (fw_prop){.box = prop->box, .touches = prop->touches};
}

fw_prop *fw_ensure_prop(fw_props *props, fw_entity entity) {
    while (props->by_index.count <= entity.index) {
        // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
        fw_array_push(&props->by_index, FW_MEM_PROPS, NULL);
    }
    fw_prop **prop = &props->by_index.items[entity.index];
    if (!*prop) {
        *prop = FW_NEW(FW_MEM_PROPS, fw_prop);
    } else if (!fw_entity_equal((*prop)->entity, entity)) {
        release(props, *prop);
    }
    (*prop)->entity = entity;
    return *prop;
}

static fw_form *shared_form(fw_props *props, fw_shape shape) {
    fw_form *form = shape.level == props->level ? &props->brush_forms[shape.model] : NULL;
    for (uint32_t i = 0; i < props->file_forms.count && !form; i++) {
        const fw_file_form *known = &props->file_forms.items[i];
        form = known->shape.level == shape.level && known->shape.model == shape.model ? known->form : NULL;
    }
    if (!form) {
        form = FW_NEW(FW_MEM_PROPS, fw_form);
        fw_array_push(&props->file_forms, FW_MEM_PROPS, (fw_file_form){shape, form});
    }
    if (!form->level) {
        const fw_model *model = &shape.level->models.items[shape.model];
        *form = (fw_form){shape.level, {NULL, model->brushes}, {NULL, model->triangles}, .bounds = model->bounds};
    }
    return form;
}

static fw_bounds thick_enough(fw_bounds box) {
    fw_vec3 middle = fw_bounds_center(box);
    return fw_bounds_union(box, fw_bounds_expand((fw_bounds){middle, middle}, LEAST_THICKNESS / 2));
}

// NULL if it has no shape. A prop whose shape encloses nothing is the box around it.
static fw_form *form_for(fw_props *props, fw_prop *prop, fw_bounds box) {
    fw_form *form = prop->shape.level ? shared_form(props, prop->shape) : NULL;
    box = form ? form->bounds : box;
    if (!(fw_distance(box.min, box.max) > 0 && fw_length(box.min) + fw_length(box.max) < FW_PLACE_LIMIT)) {
        return NULL;
    }
    if (form && (!prop->is_prop || fw_form_weigh(form)->volume > 0)) {
        return form;
    }
    fw_form_resize(&prop->box, thick_enough(box));
    return &prop->box;
}

static float scale_or_one(float scale) {
    return scale > 0 ? fw_clamp(scale, 1e-3f, 1e3f) : 1;
}

static void weigh(const fw_prop *prop, const fw_entity_record *record, fw_rigid_desc *desc) {
    const fw_common *common = &record->common;
    const fw_form_bulk *bulk = fw_form_weigh(desc->form);
    fw_surface_kind named = fw_surface_kind_of(common->model, 0);
    desc->has_kind = true;
    desc->kind = prop->has_kind ? prop->kind : bulk->kind != FW_KIND_STONE ? bulk->kind : named;
    float cubic_metres = bulk->volume * FW_METRES_PER_UNIT * FW_METRES_PER_UNIT * FW_METRES_PER_UNIT;
    float mass = prop->desc.mass > 0 ? prop->desc.mass : cubic_metres * fw_traits_of(desc->kind).density;
    if (prop->desc.mass <= 0 && record->model_file && record->model_file->mass > 0) {
        float scale = fw_usable_model_scale(record->model_file, common->model_scale);
        mass = record->model_file->mass * scale * scale * scale;
    }
    desc->mass = fw_clamp(mass * scale_or_one(prop->desc.mass_scale), LEAST_MASS, MOST_MASS);
    desc->inertia_scale = fw_max(scale_or_one(prop->desc.inertia_scale), 0.1f);
    desc->group = prop->desc.debris ? FW_GROUP_DEBRIS : FW_GROUP_PROP;
}

static void add_body(fw_props *props, fw_prop *prop, const fw_entity_record *record) {
    const fw_common *common = &record->common;
    fw_rigid_desc desc = {prop->entity, form_for(props, prop, common->bounds), common->pose, .group = FW_GROUP_SOLID};
    if (!desc.form) {
        return;
    }
    if (prop->is_prop) {
        weigh(prop, record, &desc);
    } else if (fw_is_player_slot(props->server->world, prop->entity.index)) {
        desc.group = FW_GROUP_PLAYER;
        desc.has_kind = true;
        desc.kind = FW_KIND_FLESH;
    }
    desc.pose.angles = prop->is_prop || prop->shape.level ? desc.pose.angles : (fw_angles){0};
    prop->body = fw_rigid_add(props->scene, &desc);
    prop->pose = common->pose;
    prop->placements = record->placements;
    fw_bounds bounds = fw_rigid_bounds(fw_rigid_at(props->scene, prop->body));
    props->playground = fw_bounds_union(props->playground, bounds);
    prop->swept_from = fw_bounds_center(bounds);
    if (prop->is_prop) {
        fw_await_triggers(props, prop);
    } else if (props->has_stepped) {
        fw_rigid_wake_neighbours(props->scene, prop->body);
    }
    if (record->type->desc.move_effect && !prop->is_belt && !prop->is_prop) {
        prop->is_belt = true;
        fw_array_push(&props->belts, FW_MEM_PROPS, prop->entity);
    }
}

// A player has no velocity here: props bounce off one, and pushing them is another matter.
static void follow(fw_props *props, fw_prop *prop, const fw_entity_record *record) {
    fw_rigid_scene *scene = props->scene;
    const fw_rigid *body = fw_rigid_at(scene, prop->body);
    fw_pose pose = prop->pose = record->common.pose;
    pose.angles = prop->is_prop || prop->shape.level ? pose.angles : (fw_angles){0};
    bool has_jumped = prop->placements != record->placements;
    if (!has_jumped && !body->is_free && body->desc.group != FW_GROUP_PLAYER && !body->carrier) {
        fw_rigid_glide(scene, prop->body, pose);
    } else if (!fw_poses_equal(pose, body->desc.pose) || body->is_free) {
        fw_rigid_wake_neighbours(scene, prop->body);
        fw_rigid_place(scene, prop->body, pose);
        props->playground = fw_bounds_union(props->playground, prop->is_prop ? body->reach : props->playground);
        prop->swept_from = fw_bounds_center(fw_rigid_bounds(body));
        if (props->has_stepped) {
            fw_rigid_wake(scene, prop->body);
            fw_rigid_wake_neighbours(scene, prop->body);
        }
    }
    if (prop->is_prop) {
        fw_await_triggers(props, prop);
    }
}

static uint32_t carrier_of(const fw_props *props, const fw_entity_record *record) {
    while ((record = fw_record_of(props->server->world, record->common.parent))) {
        const fw_prop *prop = fw_find_prop(props, record->handle);
        if (prop && prop->is_prop && fw_entity_is_none(record->common.parent)) {
            return prop->body;
        }
    }
    return 0;
}

static void sync_freedom(fw_props *props, fw_prop *prop, const fw_common *common) {
    fw_rigid *body = fw_rigid_at(props->scene, prop->body);
    uint32_t others = FW_GROUP_PLAYER | FW_GROUP_PROP | FW_GROUP_DEBRIS;
    uint32_t passes = prop->desc.debris                    ? others
                      : common->solid == FW_SOLID_BLOCKS   ? 0
                      : common->solid == FW_SOLID_TO_SHOTS ? FW_GROUP_PLAYER
                                                           : others;
    passes |= prop->desc.passes_level ? FW_GROUP_LEVEL : 0;
    if (passes != body->desc.passes && body->is_free && props->has_stepped) {
        fw_rigid_wake_neighbours(props->scene, prop->body);
    }
    body->desc.passes = passes;
    bool is_free = !prop->desc.frozen && !common->moving && fw_entity_is_none(common->parent);
    if (is_free != body->is_free) {
        if (is_free) {
            fw_rigid_place(props->scene, prop->body, common->pose);
        }
        fw_rigid_set_free(props->scene, prop->body, is_free);
        if (!prop->desc.asleep) {
            fw_rigid_wake(props->scene, prop->body);
        }
    }
    prop->desc.asleep = false;
}

static void sync_body(fw_props *props, fw_prop *prop, const fw_entity_record *record) {
    const fw_common *common = &record->common;
    fw_shape shape = fw_shape_of(props->server->world, record);
    fw_bounds box = thick_enough(common->bounds);
    if (shape.level != prop->shape.level || shape.model != prop->shape.model ||
        (!shape.level &&
         !(fw_vec3_equal(box.min, prop->box.bounds.min) && fw_vec3_equal(box.max, prop->box.bounds.max)))) {
        fw_drop_body(props, prop);
    }
    prop->shape = shape;
    if (!prop->body) {
        add_body(props, prop, record);
    }
    if (!prop->body) {
        return;
    }
    fw_rigid_at(props->scene, prop->body)->carrier = carrier_of(props, record);
    if (prop->is_prop) {
        sync_freedom(props, prop, common);
    }
    if (!fw_poses_equal(prop->pose, common->pose)) {
        follow(props, prop, record);
    }
    prop->placements = record->placements;
}

void fw_sync_prop(fw_props *props, const fw_entity_record *record) {
    uint32_t index = record->handle.index;
    fw_prop *prop = index < props->by_index.count ? props->by_index.items[index] : NULL;
    if (prop && (!record->type || !fw_entity_equal(prop->entity, record->handle))) {
        release(props, prop);
        prop = NULL;
    }
    fw_solid solid = record->common.solid;
    if (!record->type || index == 0 || (!prop && solid == FW_SOLID_NOT)) {
        return;
    }
    prop = fw_ensure_prop(props, record->handle);
    if (prop->is_prop || ((solid == FW_SOLID_BLOCKS || solid == FW_SOLID_TO_SHOTS) && !record->type->desc.simulate)) {
        sync_body(props, prop, record);
    } else {
        fw_drop_body(props, prop);
    }
    if (!prop->is_prop && (prop->is_trigger || solid == FW_SOLID_TRIGGER)) {
        fw_sync_trigger(props, prop, solid == FW_SOLID_TRIGGER);
    }
}

void fw_sync_props(fw_props *props) {
    fw_world *world = props->server->world;
    fw_index_list *changes = &world->changes[FW_WATCHER_PROPS];
    for (uint32_t i = 0; i < changes->count; i++) {
        fw_entity_record *record = fw_record_at(world, changes->items[i]);
        record->changed[FW_WATCHER_PROPS] = false;
        fw_sync_prop(props, record);
    }
    changes->count = 0;
}
