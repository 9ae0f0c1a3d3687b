// Where and how a player starts.
#include "move/move.h"
#include "server/server.h"
#include "sim/room.h"

static bool is_known_spawn(const fw_entity_record *record) {
    return record->type->desc.flags & FW_CLASS_SPAWN_POINT;
}

static bool looks_like_spawn(const fw_entity_record *record) {
    return fw_name_starts_with(record->common.classname, "info_player_");
}

static void list_spawns(fw_server *server, bool (*is_spawn)(const fw_entity_record *record)) {
    server->found.count = 0;
    for (uint32_t i = 0; i < server->world->slot_count; i++) {
        const fw_entity_record *record = fw_record_at(server->world, i);
        if (!record->type || record->common.removed || !is_spawn(record)) {
            continue;
        }
        fw_value disabled = fw_get_field(server->world, record->handle, "StartDisabled");
        if (disabled.type != FW_TYPE_BOOL || !disabled.boolean) {
            fw_array_push(&server->found, FW_MEM_SERVER, record->handle);
        }
    }
}

// Spawn points take turns, in the map's order, and one without room is passed over.
static bool take_listed_spawn(fw_server *server, fw_entity player, fw_bounds box, fw_pose *spawn) {
    for (uint32_t i = 0; i < server->found.count; i++) {
        fw_entity point = server->found.items[(server->spawns_made + i) % server->found.count];
        fw_pose pose = fw_common_of(server->world, point)->pose;
        if (fw_find_room(fw_server_space(server), player, box, true, &pose.origin)) {
            server->spawns_made += i + 1;
            *spawn = (fw_pose){pose.origin, {pose.angles.pitch, pose.angles.yaw, 0}};
            fw_fire(server->world, fw_common_of(server->world, point)->target, "Use",
                    &(fw_signal){.caller = point, .activator = player}, 0);
            return true;
        }
    }
    return false;
}

static fw_pose choose_spawn(fw_server *server, fw_entity player, fw_bounds box) {
    fw_pose spawn = {0};
    const fw_rules *rules = &server->desc.game->rules;
    if (rules->choose_spawn && rules->choose_spawn(server->world, player, &spawn)) {
        return spawn;
    }
    list_spawns(server, is_known_spawn);
    if (take_listed_spawn(server, player, box, &spawn)) {
        return spawn;
    }
    list_spawns(server, looks_like_spawn);
    if (!take_listed_spawn(server, player, box, &spawn)) {
        spawn = (fw_pose){0};
        fw_find_floor(fw_server_space(server), server->world->desc.level, player, box, &spawn.origin);
    }
    return spawn;
}

bool fw_find_room_for(fw_world *world, fw_entity player, fw_vec3 *feet) {
    const fw_player *shared = fw_player_of(world, player);
    return shared && fw_find_room(fw_server_space(world->desc.server), player,
                                  fw_move_box(&shared->move, &shared->params), false, feet);
}

void fw_update_player_params(fw_server *server, fw_server_player *player) {
    player->shared.params = *fw_current_move_params(&server->movement, server->world->desc.level->dialect);
    player->shared.params.gravity *= fw_level_gravity_factor(server->world);
    if (server->desc.game->rules.move_params) {
        server->desc.game->rules.move_params(server->world, player->shared.entity, &player->shared.params);
    }
}

void fw_respawn(fw_world *world, fw_entity entity) {
    fw_server *server = world->desc.server;
    fw_server_player *player = fw_server_player_of(world, entity);
    if (!player) {
        return;
    }
    fw_player *shared = &player->shared;
    fw_update_player_params(server, player);
    shared->move = fw_move_state_at(shared->move.origin, &shared->params);
    fw_pose spawn = choose_spawn(server, entity, fw_move_box(&shared->move, &shared->params));
    shared->camera = FW_NO_ENTITY;
    player->life = ++server->shots.lives;
    player->unpaid_damage = 0;
    fw_set_health(world, entity, shared->max_health);
    fw_teleport(world, entity, &spawn.origin, &spawn.angles, NULL);
    if (server->desc.game->rules.player_spawned) {
        server->desc.game->rules.player_spawned(world, entity);
    }
    fw_emit_event(world, &(fw_game_event){.name = "player_spawn", .entity = entity, .origin = spawn.origin});
}
