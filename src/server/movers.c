// Stepping movers along their trajectories, with the players that they carry or push.
// They step before the players' commands run, so a rider and its lift are always drawn at the same tick.
#include "server/server.h"

// Lists the solid bodies of a mover and its children where they are now.
static void list_bodies(fw_server *server, const fw_entity_record *record) {
    const fw_body *body = fw_space_body(&server->space, record->handle);
    if (body && body->solid == FW_SOLID_BLOCKS) {
        fw_array_push(&server->moved_bodies, FW_MEM_SERVER, (fw_moved_body){body, body->pose});
    }
    for (uint32_t child = record->first_child; child != FW_NO_INDEX;
         child = fw_record_at(server->world, child)->next_sibling) {
        list_bodies(server, fw_record_at(server->world, child));
    }
}

// The player at the bottom of the stack that this one is in.
static const fw_player *lowest_of_stack(const fw_server *server, const fw_player *player) {
    for (uint32_t i = 0; i < server->players.count && fw_player_of(server->world, player->move.ground); i++) {
        player = fw_player_of(server->world, player->move.ground);
    }
    return player;
}

// Fills `carries` with the players whom the step may concern.
static void list_players(fw_server *server, fw_bounds reach) {
    for (uint32_t i = 0; i < server->players.count; i++) {
        const fw_player *player = &server->players.items[i]->shared;
        bool is_stacked = fw_is_player_slot(server->world, player->move.ground.index);
        fw_bounds feet = {player->move.origin, player->move.origin};
        fw_carry carry;
        if ((is_stacked || fw_bounds_overlap(reach, fw_bounds_expand(feet, player->params.hull.height +
                                                                               player->params.hull.width))) &&
            fw_begin_carry(reach, player, lowest_of_stack(server, player), &carry)) {
            fw_array_push(&server->carries, FW_MEM_SERVER, carry);
        }
    }
}

typedef struct stepping {
    fw_server *server;
    fw_entity_record *mover;
} stepping;

static void place_mover(void *owner, fw_pose local_pose) {
    const stepping *run = owner;
    fw_place(run->server->world, run->mover, local_pose, true);
    fw_server_space(run->server);
}

// Brings a mover to where its trajectory has it now, unless a player is in the way, whom it gives.
static fw_entity step(fw_server *server, fw_entity_record *record) {
    const fw_space *space = fw_server_space(server);
    server->moved_bodies.count = 0;
    server->carries.count = 0;
    list_bodies(server, record);
    fw_mover_step motion = {
        .space = space,
        .group = server->moved_bodies.items,
        .body_count = server->moved_bodies.count,
        .before = record->common.local_pose,
        .after = fw_trajectory_pose(&record->trajectory, fw_now(server->world)),
        .pivot = record->common.pose.origin,
        .unstoppable = record->unstoppable,
        .place = place_mover,
        .owner = &(stepping){server, record},
    };
    if (motion.body_count > 0) {
        list_players(server, fw_mover_reach(&motion));
    }
    fw_entity blocker = fw_take_mover_step(&motion, server->carries.items, server->carries.count);
    for (uint32_t i = 0; i < server->carries.count && (fw_entity_is_none(blocker) || record->unstoppable); i++) {
        const fw_carry *carry = &server->carries.items[i];
        fw_server_player *player = fw_server_player_of(server->world, carry->player);
        if (fw_finish_carry(carry, &player->shared.move, &player->course)) {
            fw_publish_player(server->world, player, false);
        }
    }
    return blocker;
}

void fw_server_advance_movers(fw_server *server) {
    fw_world *world = server->world;
    fw_prune_movers(world);
    for (uint32_t i = 0; i < world->movers.count; i++) {
        fw_entity_record *record = fw_record_at(world, world->movers.items[i]);
        record->blocker = record->common.moving ? step(server, record) : FW_NO_ENTITY;
        if (!fw_entity_is_none(record->blocker) && !record->unstoppable) {
            record->trajectory.start += FW_MOMENTS_PER_TICK;
        }
    }
}

// Classes hear of it only now, with the other entity logic, when every mover and player has its place for this tick.
void fw_server_finish_movers(fw_server *server) {
    fw_world *world = server->world;
    for (uint32_t i = 0, count = world->movers.count; i < count; i++) {
        fw_entity_record *record = fw_record_at(world, world->movers.items[i]);
        const fw_class *type = &record->type->desc;
        bool was_blocked = record->blocked;
        record->blocked = !fw_entity_is_none(record->blocker);
        if (record->blocked && type->blocked && !record->common.removed) {
            type->blocked(fw_self_for(world, record), record->blocker);
        } else if (was_blocked && !record->blocked && type->unblocked && !record->common.removed) {
            type->unblocked(fw_self_for(world, record));
        }
        fw_check_arrival(world, record);
    }
}

// A mover that arrived part of the way through this tick and set off again goes the rest now, or it would be seen to
// falter. The outputs of its arrival have run, so one that they stopped stays exactly where it arrived.
void fw_server_catch_up_movers(fw_server *server) {
    fw_world *world = server->world;
    for (uint32_t i = 0; i < world->movers.count; i++) {
        fw_entity_record *record = fw_record_at(world, world->movers.items[i]);
        fw_moment elapsed = fw_now(world) - record->trajectory.start;
        if (record->common.moving && record->trajectory.kind == FW_TRAJECTORY_SEGMENT && elapsed > 0 &&
            elapsed < FW_MOMENTS_PER_TICK && !record->blocked) {
            for (uint32_t j = 0; j < server->players.count; j++) {
                fw_follow_entity(world, server->players.items[j]);
            }
            step(server, record);
        }
    }
}
