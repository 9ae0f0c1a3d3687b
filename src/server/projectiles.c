// The entities of players' projectiles.
#include "server/server.h"

bool fw_create_projectile(void *owner, fw_entity player, fw_flight *flight) {
    fw_world *world = owner;
    fw_entity_record *record = fw_record_of(world, fw_create_entity(world, flight->type->desc.name));
    if (!record || record->type != flight->type) {
        fw_remove(world, record ? record->handle : FW_NO_ENTITY);
        return false;
    }
    fw_capture *capture = fw_capture_of(world->desc.server, record->handle);
    capture->is_loose = true;
    capture->owner = player;
    capture->serial = (int)(fw_server_player_of(world, player)->launches++ & INT32_MAX);
    fw_place(world, record, flight->shared.pose, false);
    flight->shared.entity = record->handle;
    flight->shared.data = record->data;
    return true;
}

void fw_gather_projectiles(fw_world *world, fw_server_player *player) {
    for (uint32_t i = 0; i < player->flights.count; i++) {
        fw_projectile *projectile = &player->flights.items[i].shared;
        const fw_common *common = fw_common_of(world, projectile->entity);
        projectile->finished = !common || common->removed;
        projectile->pose = common ? common->local_pose : projectile->pose;
        projectile->model = common ? common->model : "";
    }
    fw_flights_drop_finished(&player->flights);
}

void fw_publish_projectiles(fw_world *world, fw_server_player *player) {
    for (uint32_t i = 0; i < player->flights.count; i++) {
        fw_projectile *projectile = &player->flights.items[i].shared;
        fw_entity_record *record = fw_record_of(world, projectile->entity);
        if (fw_pose_is_sane(projectile->pose)) {
            fw_place(world, record, projectile->pose, true);
        } else {
            projectile->finished = true;
        }
        if (!projectile->model || strcmp(projectile->model, record->common.model) != 0) {
            fw_set_model(world, projectile->entity, projectile->model);
        }
        fw_spawn_entities(world, &projectile->entity, 1);
        if (projectile->finished) {
            fw_remove(world, projectile->entity);
        }
    }
    fw_flights_drop_finished(&player->flights);
}

void fw_remove_projectiles(fw_world *world, fw_server_player *player) {
    for (uint32_t i = 0; i < player->flights.count; i++) {
        fw_remove(world, player->flights.items[i].shared.entity);
    }
    fw_flights_free(&player->flights);
}
