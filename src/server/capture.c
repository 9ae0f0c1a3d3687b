// From entities to the publisher's objects. Only players, and entities that were noted as changed, are visited.
#include "server/server.h"
#include "sim/stance.h"

enum {
    RENDER_MODE_OPAQUE = 0,
    RENDER_MODE_NOT_DRAWN = 10
};

static void drop_object(fw_replication *replication, uint32_t *object) {
    if (*object) {
        fw_array_push(&replication->orphans, FW_MEM_SERVER, *object - 1);
        *object = 0;
    }
}

static void forget(fw_replication *replication, fw_capture *capture) {
    drop_object(replication, &capture->object);
    drop_object(replication, &capture->exact_object);
    if (capture->effect_source) {
        replication->effect_sources.items[capture->effect_source - 1].entity = FW_NO_ENTITY;
        fw_array_push(&replication->free_effect_sources, FW_MEM_SERVER, capture->effect_source - 1);
    }
    *capture = (fw_capture){0};
}

fw_capture *fw_capture_of(fw_server *server, fw_entity entity) {
    fw_replication *replication = &server->replication;
    while (replication->captures.count <= entity.index) {
        fw_array_push(&replication->captures, FW_MEM_SERVER, (fw_capture){0});
    }
    fw_capture *capture = &replication->captures.items[entity.index];
    if (!fw_entity_equal(capture->entity, entity)) {
        forget(replication, capture);
        capture->entity = entity;
    }
    return capture;
}

uint32_t fw_object_of(const fw_server *server, fw_entity entity) {
    const fw_replication *replication = &server->replication;
    const fw_capture *capture =
        entity.index < replication->captures.count ? &replication->captures.items[entity.index] : NULL;
    return capture && fw_entity_equal(capture->entity, entity) ? capture->object - 1 : FW_NO_OBJECT;
}

void fw_pin_entity(fw_server *server, fw_entity entity) {
    fw_entity_record *record = fw_record_of(server->world, entity);
    if (record && !fw_is_player_slot(server->world, entity.index) && !fw_capture_of(server, entity)->is_pinned) {
        fw_capture_of(server, entity)->is_pinned = true;
        fw_note_news(server->world, record);
    }
}

// `object` is one more than its number, and 0 before it has one.
static void publish(fw_replication *replication, uint32_t *object, const fw_entity_record *record, fw_layout_kind kind,
                    const void *state, const fw_audience *audience) {
    if (!*object) {
        *object = fw_object_add(replication->publisher, fw_layout_number(replication->schema, record->type, kind)) + 1;
    }
    if (*object) {
        fw_object_set(replication->publisher, *object - 1, state, record->data);
        fw_object_set_audience(replication->publisher, *object - 1, audience);
    }
}

static fw_color color_of(const fw_common *common) {
    fw_color color = common->color;
    color.a = common->render_mode == RENDER_MODE_OPAQUE ? 255 : color.a;
    return color;
}

static const fw_subscriber *subscriber_of(const fw_world *world, fw_entity player) {
    const fw_feed *feed = fw_feed_of(world, player);
    return feed ? feed->subscriber : NULL;
}

static bool is_of_interest(const fw_entity_record *record) {
    const fw_common *common = &record->common;
    return record->type->is_networked || record->type->desc.move_effect || common->solid == FW_SOLID_BLOCKS ||
           common->solid == FW_SOLID_TO_SHOTS || (common->visible && *common->model);
}

static fw_entity_state state_of(const fw_world *world, const fw_entity_record *record, const fw_capture *capture) {
    const fw_common *common = &record->common;
    fw_entity_state state = {
        .is_loose = capture->is_loose && !common->moving,
        .unstoppable = record->unstoppable,
        .placements = (int)record->placements,
        .entity = record->handle,
        .parent = common->parent,
        .owner = capture->owner,
        .model = common->has_brushes ? "" : common->model,
        .brush_model = common->has_brushes ? (int)record->brush_model : 0,
        .bounds = common->has_brushes || common->has_model_shape ? (fw_bounds){.min.x = 0} : common->bounds,
        .solid = (int)common->solid,
        .visible = common->visible && common->render_mode != RENDER_MODE_NOT_DRAWN,
        .color = color_of(common),
        .team = common->team,
        .playback.clip = "",
    };
    if (record->model_file) {
        const fw_model_solids *solids = common->solid == FW_SOLID_NOT ? NULL : fw_model_solids_of(world, record);
        state.has_model_file = true;
        state.model_skin = record->skin;
        if (record->playback.clip &&
            fw_name_map_get(&record->model_file->rig.clips_by_name, record->playback.clip, NULL)) {
            state.playback = record->playback;
        }
        state.model_scale = common->model_scale == 1 ? 0 : common->model_scale;
        state.model_shape = common->has_model_shape ? (int)record->model_shape + 1 : 0;
        state.model_checksum = solids ? solids->checksum : 0;
    }
    if (state.is_loose && capture->tumbles) {
        fw_turn turn = fw_angles_to_turn(common->local_pose.angles);
        fw_axes axes = fw_turn_to_axes(turn);
        state.tumbles = true;
        state.turn = fw_pack_turn(turn);
        state.pivot = fw_bounds_center(common->bounds);
        state.loose_pose.origin = fw_add(common->local_pose.origin, fw_rotate(&axes, state.pivot));
    } else if (state.is_loose) {
        state.loose_pose = common->local_pose;
    } else {
        state.trajectory = fw_motion_of(record);
        state.mover_order = record->mover_order;
    }
    return state;
}

static void note_effect_source(fw_replication *replication, fw_capture *capture, fw_bounds bounds) {
    if (!capture->effect_source && replication->free_effect_sources.count > 0) {
        capture->effect_source = replication->free_effect_sources.items[--replication->free_effect_sources.count] + 1;
    } else if (!capture->effect_source) {
        fw_array_push(&replication->effect_sources, FW_MEM_SERVER, (fw_effect_source){0});
        capture->effect_source = replication->effect_sources.count;
    }
    replication->effect_sources.items[capture->effect_source - 1] = (fw_effect_source){capture->entity, bounds};
}

static void capture_entity(fw_server *server, const fw_entity_record *record) {
    fw_replication *replication = &server->replication;
    uint32_t index = record->handle.index;
    fw_capture *capture = index < replication->captures.count ? &replication->captures.items[index] : NULL;
    if (capture && (!record->type || !fw_entity_equal(capture->entity, record->handle))) {
        forget(replication, capture);
    }
    bool was_wanted = capture && (capture->object || capture->is_pinned);
    if (!record->type || index <= server->world->desc.player_slots || !(was_wanted || is_of_interest(record))) {
        return;
    }
    fw_pin_entity(server, record->common.parent);
    capture = fw_capture_of(server, record->handle);
    fw_entity_state state = state_of(server->world, record, capture);
    const fw_class *type = &record->type->desc;
    // A player may be predicted into any brush, prop or trigger, also through a teleport, and trajectories cost no
    // bytes.
    bool is_for_all = capture->is_pinned || (type->flags & FW_CLASS_ALWAYS_SENT) || type->move_effect ||
                      ((state.brush_model || state.model_checksum) && !capture->is_loose);
    fw_audience audience = {is_for_all ? FW_AUDIENCE_ALL : FW_AUDIENCE_IN_SIGHT,
                            fw_world_bounds(server->world, record->handle),
                            subscriber_of(server->world, capture->owner), true};
    publish(replication, &capture->object, record, FW_LAYOUT_ENTITY, &state, &audience);
    if (type->move_effect) {
        note_effect_source(replication, capture, audience.bounds);
    }
}

static void capture_projectiles(fw_server *server, const fw_server_player *player) {
    for (uint32_t i = 0; i < player->flights.count; i++) {
        const fw_projectile *projectile = &player->flights.items[i].shared;
        const fw_entity_record *record = fw_record_of(server->world, projectile->entity);
        if (record) {
            fw_capture *capture = fw_capture_of(server, record->handle);
            fw_projectile_state state = {projectile->pose, projectile->velocity, projectile->age,
                                         capture->serial,  projectile->entity,   record->common.model};
            publish(&server->replication, &capture->exact_object, record, FW_LAYOUT_PROJECTILE, &state,
                    &(fw_audience){FW_AUDIENCE_OWNER, .owner = player->feed->subscriber});
        }
    }
}

static void capture_owner(fw_server *server, const fw_server_player *player, const fw_entity_record *record) {
    fw_feed *feed = player->feed;
    const fw_course *course = &player->course;
    fw_owner_state state = {
        .tick = course->tick,
        .player = player->shared,
        .health = record->common.health,
        .placements = (int)record->placements,
        .view_serial = course->view_serial,
        .forced_view = course->forced_view,
        .carried_yaw = course->carried_yaw,
        .handling = player->hands.shared,
        .is_rationed = server->world->tick < feed->rationed_until,
    };
    if (player->is_waiting) {
        state.player.move.origin = player->held.origin;
        state.player.move.head_start = player->held.head_start;
        state.carried_yaw = player->held.carried_yaw;
    }
    if (feed->channel) {
        state.player.view_angles = (fw_angles){0};
    } else {
        state.previous_eye = player->previous_eye;
    }
    publish(&server->replication, &feed->owner_object, record, FW_LAYOUT_OWNER, &state,
            &(fw_audience){FW_AUDIENCE_OWNER, .owner = feed->subscriber});
}

static void capture_player(fw_server *server, fw_server_player *player) {
    fw_follow_entity(server->world, player);
    const fw_player *shared = &player->shared;
    const fw_entity_record *record = fw_record_at(server->world, shared->entity.index);
    const fw_common *common = &record->common;
    fw_stance stance = fw_stance_of(shared);
    fw_player_state state = {
        .origin = stance.origin,
        .yaw = stance.yaw,
        .pitch = stance.pitch,
        .height = stance.height,
        .width = stance.width,
        .hull_height = common->bounds.max.z,
        .on_ground = !fw_entity_is_none(shared->move.ground),
        .ducked = shared->move.ducked,
        .dead = shared->move.dead,
        .solid = common->solid == FW_SOLID_BLOCKS,
        .placements = (int)record->placements,
        .entity = shared->entity,
        .model = common->model,
        .color = common->render_mode == RENDER_MODE_NOT_DRAWN ? (fw_color){0} : color_of(common),
        .team = common->team,
        .carrier = player->seat.carrier,
        .seat = player->seat.place,
        .grip = player->seat.grip,
    };
    fw_audience audience = {FW_AUDIENCE_IN_SIGHT, fw_bounds_move(common->bounds, common->pose.origin),
                            player->feed ? player->feed->subscriber : NULL, false};
    publish(&server->replication, &fw_capture_of(server, shared->entity)->object, record, FW_LAYOUT_PLAYER, &state,
            &audience);
    if (player->feed) {
        capture_owner(server, player, record);
        capture_projectiles(server, player);
    }
}

void fw_capture_world(fw_server *server) {
    fw_replication *replication = &server->replication;
    for (uint32_t i = 0; i < server->players.count; i++) {
        capture_player(server, server->players.items[i]);
    }
    // Pinning a parent makes the list longer.
    fw_index_list *changes = &server->world->changes[FW_WATCHER_CLIENTS];
    for (uint32_t i = 0; i < changes->count; i++) {
        fw_entity_record *record = fw_record_at(server->world, changes->items[i]);
        record->changed[FW_WATCHER_CLIENTS] = false;
        capture_entity(server, record);
    }
    changes->count = 0;
    for (uint32_t i = 0; i < replication->orphans.count; i++) {
        fw_object_remove(replication->publisher, replication->orphans.items[i]);
    }
    replication->orphans.count = 0;
}
