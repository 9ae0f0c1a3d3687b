// The bots' commands, their quota, and their turn in the tick.
#include "bots.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bot.h"

enum {
    SINGLE_PLAYER_PLACES = 31,
    SEARCHED_NODES_A_SECOND = 64000,
};

static const char *const names[] = {"Sprocket", "Gasket", "Tappet",  "Ratchet", "Camshaft", "Rivet",
                                    "Spindle",  "Dynamo", "Pinion",  "Grommet", "Flange",   "Bobbin",
                                    "Cotter",   "Shim",   "Bushing", "Gimbal"};

static const arena_skill skills[] = {
    {.reaction = 0.8f, .turn_rate = 200, .aim_error = 8, .lead = 0.3f},
    {.reaction = 0.45f, .turn_rate = 360, .aim_error = 4.5f, .lead = 0.7f},
    {.reaction = 0.28f, .turn_rate = 540, .aim_error = 2.5f, .lead = 0.9f},
    {.reaction = 0.16f, .turn_rate = 800, .aim_error = 1.2f, .lead = 1},
};

struct arena_bots {
    fw_convar *quota, *difficulty;
    // The first `count` have a name. One with no entity waits for a map or a place.
    int count;
    arena_bot all[ARENA_BOT_LIMIT];
    int leaving_count;
    fw_entity leaving[ARENA_BOT_LIMIT];
    bool has_said_full;
    int first_turn;
    arena_field field; // Its `nav` is NULL until the map has a bot
};

// Both ways, since a '*' in the first is a wildcard.
static bool is_same_name(const char *a, const char *b) {
    return strlen(a) == strlen(b) && fw_name_matches(a, b) && fw_name_matches(b, a);
}

static int number_of(const arena_bots *bots, const char *name) {
    for (int i = 0; i < bots->count; i++) {
        if (is_same_name(bots->all[i].name, name)) {
            return i;
        }
    }
    return -1;
}

static void enrol(arena_bots *bots, const char *name) {
    arena_bot *bot = &bots->all[bots->count];
    *bot = (arena_bot){0};
    snprintf(bot->name, sizeof bot->name, "%s", name);
    for (int i = 0; !*bot->name || number_of(bots, bot->name) >= 0; i++) {
        const char *word = names[i % ARENA_COUNT(names)];
        if (i < ARENA_COUNT(names)) {
            snprintf(bot->name, sizeof bot->name, "%s", word);
        } else {
            snprintf(bot->name, sizeof bot->name, "%s %d", word, 1 + i / ARENA_COUNT(names));
        }
    }
    bots->count++;
}

// Its player leaves in the next tick, since a command has no world.
static void dismiss(arena_bots *bots, int number) {
    if (!fw_entity_is_none(bots->all[number].entity)) {
        bots->leaving[bots->leaving_count++] = bots->all[number].entity;
    }
    bots->count--;
    memmove(&bots->all[number], &bots->all[number + 1], (size_t)(bots->count - number) * sizeof(arena_bot));
    bots->field.searcher = NULL;
}

static void match_quota(arena_bots *bots) {
    int quota = fw_convar_int(bots->quota);
    while (bots->count < quota) {
        enrol(bots, "");
    }
    while (bots->count > quota) {
        dismiss(bots, bots->count - 1);
    }
}

static void add_command(const fw_command_call *call) {
    arena_bots *bots = call->user;
    const char *name = call->count > 1 ? call->words[1] : "";
    match_quota(bots);
    if (call->count > 2 || strlen(name) >= FW_PLAYER_NAME_SIZE || is_same_name("all", name)) {
        fw_print("usage: bot_add [NAME], with a name of up to %d bytes other than 'all'", FW_PLAYER_NAME_SIZE - 1);
    } else if (bots->count == ARENA_BOT_LIMIT) {
        fw_print("bot_add: the limit is %d bots", ARENA_BOT_LIMIT);
    } else if (number_of(bots, name) >= 0) {
        fw_print("bot_add: there is already a bot named '%s'", name);
    } else {
        enrol(bots, name);
        fw_convar_set_float(bots->quota, (float)bots->count);
        bots->has_said_full = false;
    }
}

static void kick_command(const fw_command_call *call) {
    arena_bots *bots = call->user;
    const char *name = call->count > 1 ? call->words[1] : "all";
    match_quota(bots);
    if (call->count > 2) {
        fw_print("usage: bot_kick [NAME|all], with quotes around a name that has a space");
    } else if (is_same_name("all", name)) {
        fw_convar_set_float(bots->quota, 0);
        match_quota(bots);
    } else if (number_of(bots, name) >= 0) {
        dismiss(bots, number_of(bots, name));
        fw_convar_set_float(bots->quota, (float)bots->count);
    } else {
        fw_print("bot_kick: there is no bot named '%s'", name);
    }
}

static void join(arena_bots *bots, arena_bot *bot) {
    arena_field *field = &bots->field;
    arena_bot fresh = {.entity = fw_add_bot(field->world, bot->name)};
    memcpy(fresh.name, bot->name, sizeof fresh.name);
    *bot = fresh;
    if (fw_entity_is_none(bot->entity)) {
        if (!bots->has_said_full) {
            fw_print("No place is free, so the bot %s waits for one. See maxplayers.", bot->name);
        }
        bots->has_said_full = true;
        return;
    }
    fw_let_bot_give_way(field->world, bot->entity);
    bot->player = fw_player_of(field->world, bot->entity);
    bot->gear = fw_self_of(field->world, bot->entity, "player").data;
    arena_bot_start_life(field, bot);
}

// Gives a bot that is playing, or NULL. One joins in a tick.
static const arena_bot *fill_places(arena_bots *bots) {
    fw_world *world = bots->field.world;
    bool may_join = bots->leaving_count == 0;
    for (; bots->leaving_count > 0; bots->leaving_count--) {
        fw_remove_bot(world, bots->leaving[bots->leaving_count - 1]);
    }
    const arena_bot *playing = NULL;
    for (arena_bot *bot = bots->all; bot < bots->all + bots->count; bot++) {
        if (!fw_player_of(world, bot->entity)) {
            bot->entity = FW_NO_ENTITY;
            bots->field.searcher = bots->field.searcher == bot ? NULL : bots->field.searcher;
            if (may_join) {
                join(bots, bot);
            }
            may_join = false;
        }
        playing = playing || fw_entity_is_none(bot->entity) ? playing : bot;
    }
    return playing;
}

static void think(fw_world *world, void *user) {
    arena_bots *bots = user;
    arena_field *field = &bots->field;
    match_quota(bots);
    field->world = world;
    field->now = fw_tick(world);
    field->dt = fw_tick_interval(world);
    const arena_bot *playing = fill_places(bots);
    if (playing && !field->nav) {
        field->nav = arena_nav_create(world);
        arena_list_prizes(field);
    }
    if (!playing || !field->nav) {
        return;
    }
    field->skill = skills[fw_convar_int(bots->difficulty)];
    field->search_budget = (int)(SEARCHED_NODES_A_SECOND * field->dt);
    field->nav->model = playing->player;
    arena_survey(field->nav);
    // Each is first in turn, so that none always waits for the search.
    bots->first_turn = (bots->first_turn + 1) % bots->count;
    for (int i = 0; i < bots->count; i++) {
        arena_bot *bot = &bots->all[(bots->first_turn + i) % bots->count];
        if (!fw_entity_is_none(bot->entity)) {
            arena_continue_plan(field, bot);
            arena_bot_think(field, bot);
        }
    }
}

static void hear(fw_world *world, const fw_game_event *event, void *user) {
    (void)world;
    arena_bots *bots = user;
    bool is_blow = strcmp(event->name, "player_hurt") == 0;
    if (!is_blow && strcmp(event->name, "player_spawn") != 0) {
        return;
    }
    for (arena_bot *bot = bots->all; bot < bots->all + bots->count; bot++) {
        if (fw_entity_is_none(bot->entity) || !fw_entity_equal(bot->entity, event->entity)) {
            continue;
        }
        if (is_blow) {
            arena_feel_blow(&bots->field, bot, event->other);
        } else {
            arena_bot_start_life(&bots->field, bot);
        }
    }
}

static void end_map(fw_world *world, void *user) {
    (void)world;
    arena_bots *bots = user;
    free(bots->field.nav);
    bots->field.nav = NULL;
    bots->field.searcher = NULL;
    bots->leaving_count = bots->first_turn = 0;
    for (int i = 0; i < bots->count; i++) {
        bots->all[i].entity = FW_NO_ENTITY;
    }
}

arena_bots *arena_bots_create(fw_engine *engine) {
    arena_bots *bots = calloc(1, sizeof *bots);
    if (!bots) {
        return NULL;
    }
    fw_console *console = fw_engine_console(engine);
    bots->quota = fw_add_convar(console, &(fw_convar_desc){"bot_quota", "0", "How many bots play, on every map",
                                                           FW_CVAR_INTEGER, .max = ARENA_BOT_LIMIT});
    bots->difficulty =
        fw_add_convar(console, &(fw_convar_desc){"bot_difficulty", "1", "0 easy, 1 normal, 2 hard, 3 expert",
                                                 FW_CVAR_INTEGER | FW_CVAR_ARCHIVE, .max = ARENA_COUNT(skills) - 1});
    fw_add_command(console, &(fw_command_desc){"bot_add", "bot_add [NAME]: add a bot, raising bot_quota",
                                               .run = add_command, .user = bots});
    fw_add_command(console, &(fw_command_desc){"bot_kick", "bot_kick [NAME|all]: remove bots, lowering bot_quota",
                                               .run = kick_command, .user = bots});
    fw_add_system(engine, &(fw_system){"bots", bots, .map_ending = end_map, .pre_think = think, .event = hear});
    fw_reserve_bot_places(engine, SINGLE_PLAYER_PLACES);
    return bots;
}

void arena_bots_destroy(arena_bots *bots) {
    free(bots);
}
