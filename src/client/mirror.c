#include "client/mirror.h"

#include "client/actors.h"
#include "client/haze.h"
#include "client/props.h"

// A server's numbers are a stranger's.
#define MOMENT_LIMIT (INT64_C(1) << 61)

static void free_entity(fw_mirrored *entity) {
    if (entity) {
        fw_free(entity->data);
        fw_free(entity);
    }
}

void fw_mirror_free(fw_mirror *mirror) {
    for (uint32_t i = 0; i < mirror->by_object.count; i++) {
        free_entity(mirror->by_object.items[i]);
    }
    for (int list = 0; list < FW_LIST_COUNT; list++) {
        fw_array_free(&mirror->lists[list]);
    }
    fw_array_free(&mirror->by_object);
    fw_array_free(&mirror->by_entity);
    fw_array_free(&mirror->projectiles);
    fw_array_free(&mirror->entering);
    fw_array_free(&mirror->leaving);
    fw_array_free(&mirror->models);
    fw_array_free(&mirror->model_owners);
    fw_array_free(&mirror->props);
    fw_array_free(&mirror->prop_owners);
    fw_array_free(&mirror->scratch);
    fw_space_free(&mirror->space);
    fw_timeline_free(&mirror->timeline);
    if (mirror->replica) {
        fw_replica_destroy(mirror->replica);
    }
    *mirror = (fw_mirror){0};
}

static fw_mirrored **slot_in(fw_mirrored_list *list, uint32_t index) {
    while (list->count <= index) {
        fw_array_push(list, FW_MEM_CLIENT, NULL);
    }
    return &list->items[index];
}

fw_mirrored *fw_mirror_find(const fw_mirror *mirror, fw_entity entity) {
    fw_mirrored *found = entity.index < mirror->by_entity.count ? mirror->by_entity.items[entity.index] : NULL;
    return found && fw_entity_equal(found->shown.entity, entity) ? found : NULL;
}

const fw_mirrored *fw_mirror_next_player(const fw_mirror *mirror, const fw_mirrored *previous) {
    uint32_t last = fw_replica_info(mirror->replica)->player_slots;
    for (uint32_t i = previous ? previous->shown.entity.index + 1 : 1; i <= last && i < mirror->by_entity.count; i++) {
        const fw_mirrored *entity = mirror->by_entity.items[i];
        if (entity && entity->kind == FW_LAYOUT_PLAYER) {
            return entity;
        }
    }
    return NULL;
}

void fw_mirror_enlist(fw_mirror *mirror, fw_mirrored *entity, fw_mirror_list list) {
    if (!entity->places[list]) {
        fw_array_push(&mirror->lists[list], FW_MEM_CLIENT, entity);
        entity->places[list] = mirror->lists[list].count;
    }
}

void fw_mirror_delist(fw_mirror *mirror, fw_mirrored *entity, fw_mirror_list list) {
    fw_mirrored_list *members = &mirror->lists[list];
    if (entity->places[list]) {
        fw_mirrored *last = members->items[--members->count];
        members->items[entity->places[list] - 1] = last;
        last->places[list] = entity->places[list];
        entity->places[list] = 0;
    }
}

static void drop_model(fw_mirror *mirror, fw_mirrored *entity) {
    if (entity->scene_place) {
        fw_mirrored *last = mirror->model_owners.items[--mirror->model_owners.count];
        mirror->models.items[entity->scene_place - 1] = mirror->models.items[--mirror->models.count];
        mirror->model_owners.items[entity->scene_place - 1] = last;
        last->scene_place = entity->scene_place;
        entity->scene_place = 0;
    }
}

static void update_model(fw_mirror *mirror, fw_mirrored *entity) {
    const fw_entity_state *state = &entity->state.entity;
    fw_mirror_update_prop(mirror, entity);
    if (entity->kind != FW_LAYOUT_ENTITY || !entity->shown.visible || !state->brush_model) {
        drop_model(mirror, entity);
        return;
    }
    if (!entity->scene_place) {
        fw_array_push(&mirror->models, FW_MEM_CLIENT, (fw_scene_model){0});
        fw_array_push(&mirror->model_owners, FW_MEM_CLIENT, entity);
        entity->scene_place = mirror->models.count;
    }
    fw_color color = state->color;
    mirror->models.items[entity->scene_place - 1] =
        (fw_scene_model){(uint32_t)state->brush_model, entity->shown.pose, {color.r, color.g, color.b, color.a}};
}

void fw_mirror_place(fw_mirror *mirror, fw_mirrored *entity, fw_pose pose, bool has_place) {
    entity->shown.pose = pose;
    entity->shown.visible = entity->state.entity.visible && has_place;
    update_model(mirror, entity);
}

fw_body fw_mirrored_body(const fw_mirror *mirror, const fw_mirrored *entity) {
    fw_body body = {
        .entity = entity->shown.entity, .model = FW_LEVEL_NONE, .shape = entity->shown.bounds, .moved_tick = -1};
    if (entity->kind == FW_LAYOUT_PLAYER) {
        body.solid = entity->state.player.solid ? FW_SOLID_BLOCKS : FW_SOLID_NOT;
        body.contents = FW_CONTENTS_PLAYER;
        body.pose.origin = entity->state.player.origin;
        return body;
    }
    const fw_entity_state *state = &entity->state.entity;
    bool has_place = fw_entity_is_none(state->parent) || fw_mirror_find(mirror, state->parent);
    body.solid = has_place ? (fw_solid)state->solid : FW_SOLID_NOT;
    body.model = state->brush_model ? (uint32_t)state->brush_model : FW_LEVEL_NONE;
    if (entity->model_solids) {
        body.model = entity->model_solids->shape.model;
        body.collision = entity->model_solids->shape.collision;
    }
    body.contents = FW_CONTENTS_SOLID;
    body.is_prop = state->tumbles;
    body.pose = state->is_loose ? fw_loose_pose(state) : state->trajectory.from;
    return body;
}

static bool is_sound(const fw_trajectory *trajectory) {
    bool repeats = trajectory->kind == FW_TRAJECTORY_STEADY || trajectory->kind == FW_TRAJECTORY_SWING;
    return (repeats || trajectory->kind == FW_TRAJECTORY_SEGMENT) && trajectory->start > -MOMENT_LIMIT &&
           trajectory->start < MOMENT_LIMIT && trajectory->length >= repeats && trajectory->length < MOMENT_LIMIT &&
           fw_pose_is_sane(trajectory->from) && fw_pose_is_sane(trajectory->goal);
}

static void make_safe(const fw_level *level, fw_entity_state *state) {
    if (!is_sound(&state->trajectory)) {
        fw_pose from = state->trajectory.from;
        memset(&state->trajectory, 0, sizeof state->trajectory);
        state->trajectory.from = fw_pose_is_sane(from) ? from : (fw_pose){0};
    }
    state->brush_model = (uint32_t)state->brush_model < level->models.count ? state->brush_model : 0;
    state->solid = (uint32_t)state->solid <= FW_SOLID_TO_SHOTS ? state->solid : FW_SOLID_NOT;
}

fw_entity fw_handle_in(fw_layout_kind kind, const union fw_mirrored_state *state) {
    if (kind == FW_LAYOUT_ENTITY) {
        return state->entity.entity;
    }
    return kind == FW_LAYOUT_PLAYER ? state->player.entity : state->projectile.entity;
}

// All but the pose, which drawing sets.
static void show(const fw_mirror *mirror, fw_mirrored *entity) {
    fw_client_entity *shown = &entity->shown;
    if (entity->kind == FW_LAYOUT_ENTITY) {
        const fw_entity_state *state = &entity->state.entity;
        shown->model = state->model;
        shown->bounds = state->brush_model ? mirror->level->models.items[state->brush_model].bounds : state->bounds;
        shown->parent = state->parent;
        shown->owner = state->owner;
        shown->color = state->color;
        shown->team = state->team;
        shown->visible = state->visible;
        fw_mirror_find_prop_model(mirror, entity);
    } else if (entity->kind == FW_LAYOUT_PLAYER) {
        const fw_player_state *state = &entity->state.player;
        float half = state->width / 2;
        shown->model = state->model;
        shown->bounds = (fw_bounds){{-half, -half, 0}, {half, half, state->hull_height}};
        shown->color = state->color;
        shown->team = state->team;
        shown->visible = state->color.a > 0;
        shown->is_player = true;
    } else {
        shown->model = entity->state.projectile.model;
        shown->pose = entity->state.projectile.pose;
        shown->velocity = entity->state.projectile.velocity;
    }
}

static void settle(fw_mirror *mirror, fw_mirrored *entity) {
    show(mirror, entity);
    fw_mirror_enlist(mirror, entity, FW_LIST_CHANGED);
    if (entity->kind == FW_LAYOUT_PROJECTILE) {
        return;
    }
    if (!entity->places[FW_LIST_LIVELY]) {
        entity->posed_tick = mirror->posed_tick;
        fw_mirror_enlist(mirror, entity, FW_LIST_LIVELY);
    }
    if (entity->kind == FW_LAYOUT_ENTITY) {
        fw_mirror_take_clip(mirror, entity);
        entity->expected = entity->state.entity.trajectory;
    }
    fw_body body = fw_mirrored_body(mirror, entity);
    fw_space_put(&mirror->space, &body);
    update_model(mirror, entity);
}

static fw_mirrored *create(fw_mirror *mirror, uint32_t object, fw_version version,
                           const union fw_mirrored_state *state) {
    const fw_layout *layout = fw_layout_at(fw_replica_schema(mirror->replica), version.layout);
    fw_mirrored *entity = FW_NEW(FW_MEM_CLIENT, fw_mirrored);
    entity->object = object;
    entity->layout = version.layout;
    entity->kind = layout->kind;
    entity->type = layout->type;
    entity->first_stamp = entity->stamp = version.stamp;
    if (layout->type && layout->type->desc.size > 0) {
        entity->data = fw_alloc(FW_MEM_CLIENT, layout->type->desc.size);
        memcpy(entity->data, layout->type->defaults, layout->type->desc.size);
        fw_replica_unpack(mirror->replica, version, &entity->state, entity->data);
    }
    memcpy(&entity->state, state, sizeof *state);
    entity->shown = (fw_client_entity){fw_handle_in(layout->kind, state), layout->class_name, "", entity->data,
                                       .color = {255, 255, 255, 255}};
    return entity;
}

static bool same_bytes(const void *a, const void *b, size_t size) {
    return size == 0 || memcmp(a, b, size) == 0;
}

// An update is repeated until it is acknowledged, so it may bring nothing new.
static void change(fw_mirror *mirror, fw_mirrored *entity, fw_version version, const union fw_mirrored_state *state,
                   fw_tell_news *tell, void *user) {
    size_t size =
        entity->data && (entity->type->is_networked || entity->kind != FW_LAYOUT_ENTITY) ? entity->type->desc.size : 0;
    if (size > 0) {
        union fw_mirrored_state unused;
        fw_array_reserve(&mirror->scratch, FW_MEM_CLIENT, size);
        memcpy(mirror->scratch.items, entity->data, size);
        fw_replica_unpack(mirror->replica, version, &unused, mirror->scratch.items);
    }
    if (same_bytes(&entity->state, state, sizeof *state) && same_bytes(entity->data, mirror->scratch.items, size)) {
        return;
    }
    tell(user, &entity->shown, FW_ENTITY_CHANGING);
    if (entity->kind == FW_LAYOUT_ENTITY &&
        (!entity->state.entity.is_loose || !fw_entity_equal(entity->state.entity.parent, state->entity.parent))) {
        entity->loose_stamp = version.stamp;
    }
    memcpy(&entity->state, state, sizeof *state);
    if (size > 0) {
        memcpy(entity->data, mirror->scratch.items, size);
    }
    entity->stamp = version.stamp;
    settle(mirror, entity);
}

static void send_off(fw_mirror *mirror, fw_mirrored *entity) {
    mirror->by_object.items[entity->object] = NULL;
    fw_array_push(&mirror->leaving, FW_MEM_CLIENT, entity);
}

void fw_mirror_take(fw_mirror *mirror, uint32_t object, fw_version version, fw_tell_news *tell, void *user) {
    fw_mirrored *old = *slot_in(&mirror->by_object, object);
    union fw_mirrored_state state;
    memset(&state, 0, sizeof state);
    fw_entity handle = FW_NO_ENTITY;
    fw_layout_kind kind =
        version.is_absent ? FW_LAYOUT_OWNER : fw_layout_at(fw_replica_schema(mirror->replica), version.layout)->kind;
    if (kind != FW_LAYOUT_OWNER) {
        fw_replica_unpack(mirror->replica, version, &state, NULL);
        handle = fw_handle_in(kind, &state);
    }
    if (kind == FW_LAYOUT_ENTITY) {
        make_safe(mirror->level, &state.entity);
    }
    if (old && old->layout == version.layout && fw_entity_equal(old->shown.entity, handle)) {
        change(mirror, old, version, &state, tell, user);
        return;
    }
    if (old) {
        send_off(mirror, old);
    }
    if (!fw_entity_is_none(handle) && handle.index > 0 && handle.index < FW_ENTITY_LIMIT) {
        fw_mirrored *created = create(mirror, object, version, &state);
        fw_array_push(&mirror->entering, FW_MEM_CLIENT, created);
    }
}

static void drop(fw_mirror *mirror, fw_mirrored *entity) {
    for (int list = 0; list < FW_LIST_COUNT; list++) {
        fw_mirror_delist(mirror, entity, (fw_mirror_list)list);
    }
    drop_model(mirror, entity);
    fw_mirror_drop_prop(mirror, entity);
    if (entity->kind == FW_LAYOUT_PROJECTILE) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < mirror->projectiles.count; i++) {
            mirror->projectiles.items[kept] = mirror->projectiles.items[i];
            kept += mirror->projectiles.items[i] != entity;
        }
        mirror->projectiles.count = kept;
    } else {
        mirror->by_entity.items[entity->shown.entity.index] = NULL;
        fw_space_put(&mirror->space, &(fw_body){.entity = entity->shown.entity});
    }
    free_entity(entity);
}

// Keeps them in the order of their launch, in which they are simulated.
static void add_projectile(fw_mirror *mirror, fw_mirrored *entity) {
    fw_array_push(&mirror->projectiles, FW_MEM_CLIENT, entity);
    fw_mirrored **all = mirror->projectiles.items;
    for (uint32_t i = mirror->projectiles.count - 1;
         i > 0 && all[i - 1]->state.projectile.serial > entity->state.projectile.serial; i--) {
        all[i] = all[i - 1];
        all[i - 1] = entity;
    }
}

static void add(fw_mirror *mirror, fw_mirrored *entity, fw_tell_news *tell, void *user) {
    if (entity->kind == FW_LAYOUT_PROJECTILE) {
        add_projectile(mirror, entity);
    } else {
        // The word that an earlier entity in this slot has gone may be still on its way. A late snapshot may also
        // bring that earlier one.
        fw_mirrored *rival = *slot_in(&mirror->by_entity, entity->shown.entity.index);
        if (rival && rival->stamp > entity->stamp) {
            free_entity(entity);
            return;
        }
        if (rival) {
            tell(user, &rival->shown, FW_ENTITY_LEFT);
            mirror->by_object.items[rival->object] = NULL;
            drop(mirror, rival);
        }
        mirror->by_entity.items[entity->shown.entity.index] = entity;
        entity->local = entity->previous_local = entity->shown.pose = fw_mirrored_body(mirror, entity).pose;
        entity->posed_placements = -1;
    }
    mirror->by_object.items[entity->object] = entity;
    if (fw_is_fog_controller(entity)) {
        fw_mirror_enlist(mirror, entity, FW_LIST_FOG);
    }
    settle(mirror, entity);
    tell(user, &entity->shown, FW_ENTITY_ENTERED);
}

void fw_mirror_add_and_drop(fw_mirror *mirror, fw_tell_news *tell, void *user) {
    for (uint32_t i = 0; i < mirror->leaving.count; i++) {
        tell(user, &mirror->leaving.items[i]->shown, FW_ENTITY_LEFT);
        drop(mirror, mirror->leaving.items[i]);
    }
    for (uint32_t i = 0; i < mirror->entering.count; i++) {
        add(mirror, mirror->entering.items[i], tell, user);
    }
    mirror->leaving.count = mirror->entering.count = 0;
}

void fw_mirror_tell_changes(fw_mirror *mirror, fw_tell_news *tell, void *user) {
    fw_mirrored_list *changed = &mirror->lists[FW_LIST_CHANGED];
    for (uint32_t i = 0; i < changed->count; i++) {
        changed->items[i]->places[FW_LIST_CHANGED] = 0;
        tell(user, &changed->items[i]->shown, FW_ENTITY_CHANGED);
    }
    changed->count = 0;
}

void fw_read_mirrored_field(const fw_mirrored *entity, const char *name, fw_type type, void *value, size_t size) {
    const fw_class_field *field = fw_find_field(entity->type, name);
    if (field && field->declarer && field->desc.kind == FW_FIELD_VALUE && field->desc.type == type) {
        memcpy(value, (const char *)entity->data + field->desc.offset, size);
    }
}
