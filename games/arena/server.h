// The arena's server side: its state, and what its files offer each other.
#pragma once

#include "shared.h"

enum {
    ARENA_SPAWN_LIMIT = 256, // More spawn points are left to the engine
    ARENA_NAME_SIZE = 128,
    ARENA_DAMAGE_PELLETS = 1 << 29,
};

typedef struct arena_server {
    fw_engine *engine;
    struct arena_bots *bots;
    struct arena_client *client; // Only to set it up
    struct arena_convars {
        fw_convar *frag_limit, *time_limit, *score_time, *team_play, *friendly_fire, *respawn_time;
        fw_convar *cycle_file, *next_map, *run_air_accelerate, *run_auto_hop;
    } convars;
    int cycle_place; // Of the map that the cycle last gave

    // Of the running map
    fw_entity match_entity;
    arena_match match;
    bool scores_changed;
    int maps_tried; // Since the match ended
    int64_t start_tick;
    int spawn_count;
    fw_entity spawns[ARENA_SPAWN_LIMIT];
} arena_server;

static inline arena_server *arena_server_of(const fw_world *world) {
    return fw_world_user(world);
}

// NULL if it is no player.
static inline arena_player *arena_player_of(fw_world *world, fw_entity entity) {
    return fw_self_of(world, entity, "player").data;
}

static inline int arena_team_of(const fw_world *world, fw_entity entity) {
    const fw_common *common = fw_common_of(world, entity);
    return common ? common->team : ARENA_NO_TEAM;
}

#define ARENA_EACH_PLAYER(name, world)                                                                                 \
    for (fw_entity name = FW_NO_ENTITY; !fw_entity_is_none((name) = fw_next_player(world, name));)

// weapons.c and rockets.c: these run on the owner's client too.
void arena_run_weapons(fw_player_move *move);
void arena_launch_rocket(fw_player_move *move);
void arena_register_rocket(fw_registry *registry);

// items.c
void arena_register_items(fw_registry *registry);
// What the item holds, whether or not it is there.
void arena_give_item(fw_world *world, fw_entity player, const arena_item *item);

// combat.c
void arena_equip(fw_world *world, fw_entity player);
bool arena_judge_damage(fw_world *world, fw_entity victim, fw_damage *damage);
void arena_count_death(fw_world *world, fw_entity victim, const fw_damage *damage);
void arena_drain_surplus(fw_world *world);

// spawns.c
void arena_list_spawns(fw_world *world);
bool arena_choose_spawn(fw_world *world, fw_entity player, fw_pose *spawn);
bool arena_may_respawn(fw_world *world, fw_entity player, float seconds_dead);

// teams.c
void arena_welcome(fw_world *world, fw_entity player);
// "red", "blue", "auto" or "spectator".
void arena_join_team(fw_world *world, fw_entity player, const char *name);
void arena_steer_spectator(fw_player_move *move);
void arena_see_from_watched(fw_world *world, fw_entity player, fw_viewpoints *viewpoints);

// match.c
void arena_register_match(fw_registry *registry);
void arena_start_match(fw_world *world);
void arena_run_match(fw_world *world);
void arena_end_match(fw_world *world);
void arena_add_score(fw_world *world, fw_entity player, int points, int deaths);

// cycle.c: the map to play after `last`. With no other, it is the present one.
void arena_choose_next_map(arena_server *server, const char *last, char name[ARENA_NAME_SIZE]);

// runs.c
void arena_register_run_zones(fw_registry *registry);
// Connects the zones that other games' maps have, and says whether the map is a timed run.
bool arena_find_run_zones(fw_world *world);
// Those who have a time are sent to everyone, for the scoreboard.
void arena_send_finishers(fw_world *world, fw_entity player, fw_transmit_set *set);
// By bounds, since a player who was just put there has touched nothing yet.
bool arena_is_at_start(fw_world *world, fw_entity player);
void arena_note_command(const fw_player_move *move);
void arena_set_run_movement(fw_world *world, fw_entity player, fw_move_params *params);

// commands.c
void arena_add_commands(arena_server *server, fw_console *console);
bool arena_answer_request(fw_engine *engine, const fw_request *request);
