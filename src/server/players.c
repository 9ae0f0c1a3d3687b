// Players joining, leaving, and being moved by others.
#include "flywheel/ai.h"
#include "flywheel/physics.h"
#include "move/move.h"
#include "server/server.h"

static void copy_name(fw_player_info *info, const char *name) {
    memset(info->name, 0, sizeof info->name);
    fw_copy_text(info->name, sizeof info->name, name ? name : "");
    fw_make_printable(info->name);
    for (char *c = info->name; *c; c++) {
        *c = (char)(fw_is_space(*c) ? ' ' : *c);
    }
}

void fw_name_player(fw_server *server, fw_server_player *player, const char *name) {
    fw_player_info before = player->info;
    copy_name(&player->info, name);
    if (strcmp(before.name, player->info.name) != 0) {
        fw_announce_player(server, player, false);
    }
}

const fw_player_info *fw_player_info_of(const fw_world *world, fw_entity player) {
    const fw_server_player *found = fw_server_player_of(world, player);
    return found ? &found->info : NULL;
}

fw_server_player *fw_server_join(fw_server *server, uint32_t slot, const char *name, fw_feed *feed) {
    fw_world *world = server->world;
    fw_entity entity = fw_create_player_entity(world, slot);
    fw_server_player *player = fw_server_player_of(world, entity);
    player->shared.entity = player->info.entity = entity;
    player->shared.is_bot = player->info.is_bot = !feed;
    player->course.tick = player->joined_tick = world->tick;
    player->feed = feed;
    copy_name(&player->info, name);
    fw_announce_player(server, player, false);
    player->fields = fw_record_at(world, slot)->data;
    // What a person calls themselves must not make them the target of a map's outputs.
    fw_set_key(world, entity, "targetname", feed ? "" : name);

    fw_array_push(&server->players, FW_MEM_SERVER, player);
    fw_server_player **players = server->players.items;
    for (uint32_t i = server->players.count - 1; i > 0 && players[i - 1]->shared.entity.index > slot; i--) {
        players[i] = players[i - 1];
        players[i - 1] = player;
    }
    if (feed) {
        feed->player = player;
        server->local_player = feed->channel ? server->local_player : player;
    }
    fw_spawn_entities(world, &entity, 1);
    if (server->desc.game->rules.player_joined) {
        server->desc.game->rules.player_joined(world, entity);
    }
    fw_respawn(world, entity);
    return player;
}

void fw_server_join_local_player(fw_server *server) {
    const fw_convar *name = fw_find_convar(server->desc.console, "name");
    fw_feed_open(server, NULL, &(fw_feed_settings){name ? fw_convar_text(name) : "", .lag_compensation = true}, NULL);
}

uint32_t fw_free_player_slot(const fw_server *server) {
    const fw_world *world = server->world;
    // The first place is the local player's, even before they join.
    for (uint32_t slot = server->desc.link ? 2 : 1; slot <= world->desc.player_slots && !world->ending; slot++) {
        if (!fw_record_at(world, slot)->type) {
            return slot;
        }
    }
    return 0;
}

uint32_t fw_make_room_for_person(fw_server *server) {
    uint32_t slot = fw_free_player_slot(server);
    for (uint32_t i = server->players.count; slot == 0 && i-- > 0;) {
        if (server->players.items[i]->gives_way) {
            fw_server_drop_player(server, server->players.items[i]);
            fw_run_removals(server->world);
            return fw_free_player_slot(server);
        }
    }
    return slot;
}

void fw_let_bot_give_way(fw_world *world, fw_entity bot) {
    fw_server_player *player = fw_server_player_of(world, bot);
    if (player && player->shared.is_bot) {
        player->gives_way = true;
    }
}

fw_entity fw_add_bot(fw_world *world, const char *name) {
    uint32_t slot = fw_free_player_slot(world->desc.server);
    return slot ? fw_server_join(world->desc.server, slot, name ? name : "", NULL)->shared.entity : FW_NO_ENTITY;
}

void fw_remove_bot(fw_world *world, fw_entity bot) {
    fw_server_player *player = fw_server_player_of(world, bot);
    if (player && player->shared.is_bot) {
        player->leaving = true;
    }
}

void fw_server_drop_player(fw_server *server, fw_server_player *player) {
    fw_world *world = server->world;
    fw_release_prop(world, player, FW_RELEASE_DROP);
    fw_end_touches(world, player);
    if (server->desc.game->rules.player_left) {
        server->desc.game->rules.player_left(world, player->shared.entity);
    }
    if (player->feed) {
        fw_feed_close(player->feed);
    }
    fw_announce_player(server, player, true);
    fw_remove_projectiles(world, player);
    fw_array_free(&player->met);
    fw_array_free(&player->within);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < server->players.count; i++) {
        server->players.items[kept] = server->players.items[i];
        kept += server->players.items[i] != player;
    }
    server->players.count = kept;
    server->local_player = server->local_player == player ? NULL : server->local_player;
    fw_remove_player_entity(world, player->shared.entity);
}

void fw_set_bot_command(fw_world *world, fw_entity bot, const fw_user_command *command) {
    fw_server_player *player = fw_server_player_of(world, bot);
    if (player && player->shared.is_bot) {
        player->bot_command = *command;
        fw_sanitize_command(&player->bot_command);
    }
}

fw_entity fw_next_player(const fw_world *world, fw_entity previous) {
    for (uint32_t slot = previous.index + 1; slot <= world->desc.player_slots; slot++) {
        const fw_entity_record *record = fw_record_at(world, slot);
        if (record->type && !record->common.removed) {
            return record->handle;
        }
    }
    return FW_NO_ENTITY;
}

fw_entity fw_server_local_entity(const fw_server *server) {
    return server->local_player ? server->local_player->shared.entity : FW_NO_ENTITY;
}

fw_entity fw_host_player(const fw_world *world) {
    return fw_server_local_entity(world->desc.server);
}

void fw_publish_player(fw_world *world, fw_server_player *player, bool jumped) {
    const fw_player *shared = &player->shared;
    fw_entity_record *record = fw_record_at(world, shared->entity.index);
    record->common.bounds = fw_move_box(&shared->move, &shared->params);
    record->common.solid = shared->move.dead || shared->move.mode == FW_MOVE_NOCLIP ? FW_SOLID_NOT : FW_SOLID_BLOCKS;
    fw_place(world, record, (fw_pose){shared->move.origin, {.yaw = shared->view_angles.yaw}}, !jumped);
    player->placements = record->placements;
    if (jumped) {
        player->course.carried = player->shared.move.head_start = fw_v3(0, 0, 0);
        player->previous_eye = fw_player_eye(shared);
        player->course.was_placed = true;
        player->seat = (fw_seat){0};
        fw_hold_player(player);
    }
}

void fw_follow_entity(fw_world *world, fw_server_player *player) {
    const fw_entity_record *record = fw_record_at(world, player->shared.entity.index);
    if (record->placements != player->placements) {
        fw_pose pose = record->common.pose;
        bool turned = pose.angles.yaw != player->shared.view_angles.yaw || pose.angles.pitch != 0;
        fw_teleport(world, record->handle, &pose.origin, turned ? &pose.angles : NULL, NULL);
    }
}

static void teleport_player(fw_world *world, fw_server_player *player, const fw_vec3 *origin, const fw_angles *angles,
                            const fw_vec3 *velocity) {
    fw_move_state *state = &player->shared.move;
    const fw_entity_record *record = fw_record_at(world, player->shared.entity.index);
    bool jumps = origin && fw_length(*origin) < FW_PLACE_LIMIT;
    if (jumps) {
        state->origin = *origin;
        state->ground = FW_NO_ENTITY;
    } else if (record->placements != player->placements) {
        // Otherwise the entity is no newer than the state, and during a command it is older.
        state->origin = record->common.pose.origin;
        jumps = true;
    }
    if (angles) {
        fw_force_view(&player->shared, &player->course, *angles);
    }
    if (velocity && fw_vec3_is_finite(*velocity)) {
        state->velocity = *velocity;
    }
    fw_publish_player(world, player, jumps);
}

void fw_teleport(fw_world *world, fw_entity entity, const fw_vec3 *origin, const fw_angles *angles,
                 const fw_vec3 *velocity) {
    fw_server_player *player = fw_server_player_of(world, entity);
    const fw_common *common = fw_common_of(world, entity);
    if (player) {
        teleport_player(world, player, origin, angles, velocity);
    } else if (common && entity.index != 0) {
        fw_set_pose(world, entity,
                    (fw_pose){origin ? *origin : common->pose.origin, angles ? *angles : common->pose.angles});
        if (velocity) {
            fw_set_physics_velocity(world, entity, velocity, NULL);
        }
    }
}

void fw_set_move_mode(fw_world *world, fw_entity entity, fw_move_mode mode) {
    fw_server_player *player = fw_server_player_of(world, entity);
    if (player) {
        player->shared.move.mode = mode;
    }
}

void fw_force_duck(fw_world *world, fw_entity entity) {
    fw_server_player *player = fw_server_player_of(world, entity);
    if (player) {
        player->shared.move.ducked = true;
        player->shared.move.duck_progress = 1;
        player->shared.move.eye_height = player->shared.params.hull.ducked_eye_height;
    }
}

void fw_set_camera(fw_world *world, fw_entity entity, fw_entity camera) {
    fw_server_player *player = fw_server_player_of(world, entity);
    if (player) {
        player->shared.camera = camera;
        fw_pin_entity(world->desc.server, camera);
    }
}
