// Puts the parts together as one fw_game.
#include "arena.h"

#include <stdlib.h>
#include <string.h>

#include "bots/bots.h"
#include "client/client.h"
#include "server.h"

static const fw_field player_fields[] = {
    FW_INT(arena_player, weapon, .flags = FW_NETWORKED | FW_PREDICTED),
    FW_INT(arena_player, owned_weapons, .flags = FW_PREDICTED),
    FW_INT(arena_player, ammo[0], .key = "ammo", .count = ARENA_WEAPON_COUNT, .flags = FW_PREDICTED,
           .help = "Bullets, shells and rockets"),
    FW_FLOAT(arena_player, reload, .flags = FW_PREDICTED),
    FW_BOOL(arena_player, unarmed, .flags = FW_NETWORKED),
    FW_INT(arena_player, armor, .key = "armor", .flags = FW_OWNER_ONLY, .help = "It takes two thirds of a blow"),
    FW_ENTITY(arena_player, watched, .flags = FW_OWNER_ONLY),
    FW_INT(arena_player, run_state, .flags = FW_OWNER_ONLY),
    FW_TICK(arena_player, run_start, .flags = FW_OWNER_ONLY),
    FW_FLOAT(arena_player, last_run, .flags = FW_OWNER_ONLY),
    FW_FLOAT(arena_player, best_run, .flags = FW_NETWORKED),
    FW_TICK(arena_player, next_team_change),
    FW_TICK(arena_player, moved_tick),
    FW_TICK(arena_player, first_command_tick),
    FW_TICK(arena_player, earliest_start),
};

static void add_classes(fw_registry *registry) {
    arena_register_match(registry);
    arena_register_rocket(registry);
    arena_register_items(registry);
    arena_register_run_zones(registry);
}

static void start_map(fw_world *world, void *user) {
    (void)user;
    arena_start_match(world);
}

// What Quake 3's target_give and target_score ask of a game.
static void hear(fw_world *world, const fw_game_event *event, void *user) {
    (void)user;
    if (strcmp(event->name, "give_item") == 0) {
        const arena_item *item = fw_self_of(world, event->other, "arena_item").data;
        if (item && fw_player_of(world, event->entity)) {
            arena_give_item(world, event->entity, item);
        }
    } else if (strcmp(event->name, "add_score") == 0) {
        arena_add_score(world, event->entity, (int)fw_clamp(event->values[0], -1000, 1000), 0);
    }
}

static void set_up(fw_engine *engine) {
    arena_server *server = fw_engine_user(engine);
    server->engine = engine;
    arena_add_commands(server, fw_engine_console(engine));
    fw_add_system(engine, &(fw_system){"arena", .map_loaded = start_map, .event = hear});
    server->bots = arena_bots_create(engine);
    arena_menu_set_up(engine);
    arena_client_set_up(server->client, fw_engine_console(engine));
}

static void after_move(fw_player_move *move) {
    arena_run_weapons(move);
    if (!move->world) {
        return;
    }
    arena_note_command(move);
    if (arena_team_of(move->world, move->player) == ARENA_SPECTATORS) {
        arena_steer_spectator(move);
    }
}

fw_game arena_create(void) {
    arena_server *server = calloc(1, sizeof *server);
    if (!server) {
        abort();
    }
    fw_game game = {
        .user = server,
        .classes = add_classes,
        .setup = set_up,
        .console_request = arena_answer_request,
        .rules = {.think = arena_run_match,
                  .player_joined = arena_welcome,
                  .choose_spawn = arena_choose_spawn,
                  .player_spawned = arena_equip,
                  .move_params = arena_set_run_movement,
                  .player_damaged = arena_judge_damage,
                  .player_died = arena_count_death,
                  .may_respawn = arena_may_respawn,
                  .visibility = arena_see_from_watched,
                  .check_transmit = arena_send_finishers},
        .player = {.size = sizeof(arena_player), FW_FIELDS(player_fields), .post_think = after_move},
        .client = arena_client_create(),
    };
    server->client = game.client.user;
    return game;
}

void arena_destroy(fw_game *game) {
    arena_client_destroy(game->client.user);
    arena_bots_destroy(((arena_server *)game->user)->bots);
    free(game->user);
    *game = (fw_game){0};
}
