// Questions about the world's space.
#include <stdlib.h>

#include "server/props.h"

#define SIGHT_RANGE 32768.0f

static float rest_of(const fw_world *world, const fw_entity_record *record) {
    while (record && !record->common.moving) {
        record = fw_record_of(world, record->common.parent);
    }
    return record ? fw_rest_of_tick(&record->trajectory, world->tick) : 0;
}

fw_body fw_body_of(const fw_world *world, const fw_entity_record *record) {
    if (!record->type) {
        return (fw_body){.entity = record->handle};
    }
    fw_shape shape = record->common.solid == FW_SOLID_NOT ? (fw_shape){0} : fw_shape_of(world, record);
    const fw_prop *prop = fw_find_prop(world->desc.server->props, record->handle);
    return (fw_body){
        .entity = record->handle,
        .solid = record->handle.index == 0 ? FW_SOLID_NOT : record->common.solid,
        .model = shape.level ? shape.model : record->brush_model,
        .collision = shape.collision,
        .contents = fw_is_player_slot(world, record->handle.index) ? FW_CONTENTS_PLAYER : FW_CONTENTS_SOLID,
        .shape = record->common.bounds,
        .pose = record->common.pose,
        .previous_pose = record->previous_pose,
        .moved_tick = record->moved_tick,
        .is_prop = prop && prop->is_prop,
        .rest = rest_of(world, record),
    };
}

const fw_space *fw_server_space(fw_server *server) {
    fw_world *world = server->world;
    fw_index_list *changes = &world->changes[FW_WATCHER_SPACE];
    for (uint32_t i = 0; i < changes->count; i++) {
        fw_entity_record *record = fw_record_at(world, changes->items[i]);
        fw_body body = fw_body_of(world, record);
        fw_space_put(&server->space, &body);
        record->changed[FW_WATCHER_SPACE] = false;
    }
    changes->count = 0;
    return &server->space;
}

fw_trace fw_trace_sweep(fw_world *world, const fw_sweep *sweep, fw_entity ignored) {
    fw_trace_filter filter = {.ignored = ignored, .as_player = (sweep->mask & FW_CONTENTS_PLAYER_CLIP) != 0};
    return fw_space_trace(fw_server_space(world->desc.server), sweep, &filter);
}

uint32_t fw_contents_at(fw_world *world, fw_vec3 point) {
    return fw_space_contents(fw_server_space(world->desc.server), point, &(fw_trace_filter){0});
}

fw_bounds fw_world_bounds(const fw_world *world, fw_entity entity) {
    const fw_common *common = fw_common_of(world, entity);
    if (!common) {
        return (fw_bounds){0};
    }
    return common->has_brushes || common->has_model_shape ? fw_bounds_at_pose(common->bounds, common->pose)
                                                          : fw_bounds_move(common->bounds, common->pose.origin);
}

typedef struct box_search {
    fw_server *server;
    fw_bounds box;
} box_search;

static void collect(const fw_body *body, void *user) {
    const box_search *search = user;
    if (fw_bounds_overlap(body->bounds, search->box)) {
        fw_array_push(&search->server->found, FW_MEM_SERVER, body->entity);
    }
}

static int by_index(const void *a, const void *b) {
    return (int)((const fw_entity *)a)->index - (int)((const fw_entity *)b)->index;
}

int fw_find_in_box(fw_world *world, fw_bounds box, fw_entity *found, int capacity) {
    fw_server *server = world->desc.server;
    const fw_space *space = fw_server_space(server);
    server->found.count = 0;
    fw_space_visit(space, &space->solids, &(fw_sweep){.box = box}, collect, &(box_search){server, box});
    fw_space_visit(space, &space->triggers, &(fw_sweep){.box = box}, collect, &(box_search){server, box});
    int count = (int)server->found.count;
    if (count > 1) {
        qsort(server->found.items, server->found.count, sizeof(fw_entity), by_index);
    }
    for (int i = 0; i < count && i < capacity; i++) {
        found[i] = server->found.items[i];
    }
    return count;
}

static fw_entity aimed_at(fw_world *world, const fw_player *player) {
    fw_vec3 eye = fw_player_eye(player);
    fw_sweep ray = {eye, fw_add_scaled(eye, fw_angles_to_axes(player->view_angles).forward, SIGHT_RANGE),
                    .mask = FW_MASK_SHOT};
    fw_entity hit = fw_trace_sweep(world, &ray, player->entity).entity;
    return hit.index == 0 ? FW_NO_ENTITY : hit;
}

fw_entity fw_find_by_sight(fw_world *world, fw_target_kind kind, const fw_signal *context) {
    const fw_server *server = world->desc.server;
    const fw_level *level = world->desc.level;
    uint32_t cluster = fw_exists(world, context->caller)
                           ? fw_level_cluster_at(level, fw_bounds_center(fw_world_bounds(world, context->caller)))
                           : FW_LEVEL_NONE;
    for (uint32_t i = 0; i < server->players.count; i++) {
        const fw_player *player = &server->players.items[i]->shared;
        if (kind == FW_TARGET_PICKER) {
            return player->entity.index == 1 ? aimed_at(world, player) : FW_NO_ENTITY;
        }
        if (fw_level_cluster_sees(level, fw_level_cluster_at(level, fw_player_eye(player)), cluster)) {
            return player->entity;
        }
    }
    return FW_NO_ENTITY;
}
