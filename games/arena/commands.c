// The game's convars and commands.
#include <stdio.h>
#include <string.h>

#include "server.h"

void arena_add_commands(arena_server *server, fw_console *console) {
    struct arena_convars *convars = &server->convars;
    const uint32_t rule = FW_CVAR_NOTIFY, whole = FW_CVAR_NOTIFY | FW_CVAR_INTEGER;
    const struct {
        fw_convar **convar;
        fw_convar_desc desc;
    } settings[] = {
        {&convars->frag_limit, {"mp_fraglimit", "20", "The score that ends a match; 0 is none", whole, .max = 1e6}},
        {&convars->time_limit, {"mp_timelimit", "0", "Minutes that a match lasts; 0 is no limit", rule, .max = 1e5}},
        {&convars->score_time, {"mp_chattime", "10", "Seconds that the final scores are shown", .max = 600}},
        {&convars->team_play,
         {"mp_teamplay", "0", "Red against blue, from the next map on", whole | FW_CVAR_REPLICATED, .max = 1}},
        {&convars->friendly_fire, {"mp_friendlyfire", "0", "Teammates hurt each other", whole, .max = 1}},
        {&convars->cycle_file, {"mapcyclefile", "cfg/mapcycle.txt", .help = "The maps to play in turn, one a line"}},
        {&convars->next_map, {"nextlevel", "", .help = "The map after this one, in place of the cycle's"}},
        {&convars->run_air_accelerate,
         {"run_airaccelerate", "150", "sv_airaccelerate on a timed run; 0 leaves it be", rule, .max = 1e5}},
        {&convars->run_auto_hop, {"run_autobunnyhopping", "1", "Holding jump hops on a timed run", whole, .max = 1}},
    };
    for (int i = 0; i < ARENA_COUNT(settings); i++) {
        *settings[i].convar = fw_add_convar(console, &settings[i].desc);
    }
    convars->respawn_time = fw_find_convar(console, "mp_respawn_time");

    const uint32_t anyone = FW_CVAR_PLAYER_COMMAND | FW_CVAR_NEEDS_MAP;
    const fw_command_desc commands[] = {
        {"jointeam", "jointeam red|blue|auto|spectator: change sides, or start playing", .flags = anyone},
        {"spectate", "Watch: attack follows the next player, and jump flies free", .flags = anyone},
        {"run_restart", "Go back to the start of a timed run", .flags = anyone},
        {"timeleft", "Print how long the match has to go", .flags = anyone},
        {"give", "give all|CLASS: take every weapon, or an item such as weapon_shotgun",
         .flags = anyone | FW_CVAR_CHEAT},
        {"endmatch", "End the match now, and go on to the next map", .flags = FW_CVAR_NEEDS_MAP},
    };
    for (int i = 0; i < ARENA_COUNT(commands); i++) {
        fw_add_command(console, &commands[i]);
    }
}

static void give_class(fw_world *world, fw_entity player, const char *classname) {
    fw_entity entity = *classname ? fw_create_entity(world, classname) : FW_NO_ENTITY;
    const arena_item *item = fw_self_of(world, entity, "arena_item").data;
    if (item) {
        fw_spawn_entities(world, &entity, 1);
        arena_give_item(world, player, item);
    } else {
        fw_warn("give: '%.64s' is no item", classname);
    }
    fw_remove(world, entity);
}

static void give(fw_world *world, fw_entity player, const char *what) {
    if (!fw_name_matches("all", what)) {
        give_class(world, player, what);
        return;
    }
    arena_player *self = arena_player_of(world, player);
    self->unarmed = false;
    for (int weapon = 0; weapon < ARENA_WEAPON_COUNT; weapon++) {
        self->owned_weapons |= 1 << weapon;
        self->ammo[weapon] = arena_weapon_of(weapon)->ammo_limit;
    }
}

static void spectate(fw_world *world, fw_entity player, const char *arguments) {
    (void)arguments;
    arena_join_team(world, player, "spectator");
}

static void restart_run(fw_world *world, fw_entity player, const char *arguments) {
    (void)arguments;
    if (arena_server_of(world)->match.mode == ARENA_TIMED_RUN) {
        fw_respawn(world, player);
    }
}

static void print_time_left(fw_world *world, fw_entity player, const char *arguments) {
    (void)player, (void)arguments;
    const arena_match *match = &arena_server_of(world)->match;
    int seconds = (int)ceilf((float)(match->end_tick - fw_tick(world)) * fw_tick_interval(world));
    if (match->is_over || match->end_tick == 0) {
        fw_print("%s", match->is_over ? "The match is over" : "There is no time limit");
    } else {
        fw_print("%d:%02d left", seconds / 60, seconds % 60);
    }
}

static void end_match(fw_world *world, fw_entity player, const char *arguments) {
    (void)player, (void)arguments;
    arena_end_match(world);
}

bool arena_answer_request(fw_engine *engine, const fw_request *request) {
    static const struct {
        const char *name;
        void (*run)(fw_world *world, fw_entity player, const char *arguments);
        bool needs_player;
    } answers[] = {
        {"jointeam", arena_join_team, true},  {"spectate", spectate, true}, {"run_restart", restart_run, true},
        {"timeleft", print_time_left, false}, {"give", give, true},         {"endmatch", end_match, false},
    };
    for (int i = 0; i < ARENA_COUNT(answers); i++) {
        if (!fw_name_matches(answers[i].name, request->kind)) {
            continue;
        }
        fw_world *world = fw_engine_world(engine);
        if (!world || (answers[i].needs_player && !fw_player_of(world, request->player))) {
            fw_warn("%s: %s", answers[i].name, world ? "there is no local player" : "no map is running here");
        } else {
            // The payload is as it was typed, quotes and all.
            const char *start = request->payload + strspn(request->payload, " \t\"");
            char word[ARENA_NAME_SIZE];
            snprintf(word, sizeof word, "%.*s", (int)strcspn(start, " \t\""), start);
            answers[i].run(world, request->player, word);
        }
        return true;
    }
    return false;
}
