// A match from its start, through its limits and the showing of the scores, to the next map.
#include <limits.h>
#include <stdio.h>

#include "server.h"

// A map that has not replaced this one after so long has failed to load.
#define LOAD_PATIENCE 1.0f

enum {
    TRIES_LIMIT = 8 // Then the present map is played again
};

static const fw_field fields[] = {
    FW_INT(arena_match, mode, .flags = FW_NETWORKED | FW_READ_ONLY),
    FW_BOOL(arena_match, is_over, .flags = FW_NETWORKED | FW_READ_ONLY),
    FW_TICK(arena_match, end_tick, .flags = FW_NETWORKED | FW_READ_ONLY),
    FW_INT(arena_match, frag_limit, .flags = FW_NETWORKED | FW_READ_ONLY),
    FW_INT(arena_match, red_score, .flags = FW_NETWORKED | FW_READ_ONLY),
    FW_INT(arena_match, blue_score, .flags = FW_NETWORKED | FW_READ_ONLY),
    FW_STRING(arena_match, result, .flags = FW_NETWORKED | FW_READ_ONLY),
    FW_STRING(arena_match, next_map, .flags = FW_NETWORKED | FW_READ_ONLY),
    FW_FLOAT(arena_match, record, .flags = FW_NETWORKED | FW_READ_ONLY),
    FW_STRING(arena_match, record_holder, .flags = FW_NETWORKED | FW_READ_ONLY),
};

void arena_register_match(fw_registry *registry) {
    fw_register_class(registry, &(fw_class){.name = "arena_match",
                                            .help = "Tells clients how the match stands. The game makes it.",
                                            .size = sizeof(arena_match),
                                            FW_FIELDS(fields),
                                            .flags = FW_CLASS_ALWAYS_SENT});
}

// The server keeps the state itself, so a map that removes the entity breaks nothing.
static void publish(fw_world *world) {
    arena_server *server = arena_server_of(world);
    if (!fw_exists(world, server->match_entity)) {
        server->match_entity = fw_spawn(world, "arena_match", NULL, 0);
    }
    arena_match *shown = fw_self_of(world, server->match_entity, "arena_match").data;
    if (shown) {
        *shown = server->match;
    }
}

void arena_start_match(fw_world *world) {
    arena_server *server = arena_server_of(world);
    server->start_tick = fw_tick(world);
    server->match_entity = FW_NO_ENTITY;
    server->maps_tried = 0;
    server->match = (arena_match){
        .mode = arena_find_run_zones(world)                 ? ARENA_TIMED_RUN
                : fw_convar_bool(server->convars.team_play) ? ARENA_TEAM_DEATHMATCH
                                                            : ARENA_DEATHMATCH,
        .result = "",
        .next_map = "",
        .record_holder = "",
    };
    arena_list_spawns(world);
    publish(world);
}

void arena_add_score(fw_world *world, fw_entity player, int points, int deaths) {
    arena_server *server = arena_server_of(world);
    const fw_player_info *info = fw_player_info_of(world, player);
    if (!info || server->match.is_over) {
        return;
    }
    fw_set_score(world, player, info->score + points, info->deaths + deaths);
    int team = arena_team_of(world, player);
    server->match.red_score += team == ARENA_RED ? points : 0;
    server->match.blue_score += team == ARENA_BLUE ? points : 0;
    server->scores_changed = true;
}

typedef struct lead {
    const char *name; // NULL if it is shared, or nobody plays
    int score;
} lead;

static lead find_lead(const fw_world *world) {
    const arena_match *match = &arena_server_of(world)->match;
    if (match->mode == ARENA_TIMED_RUN) {
        return (lead){match->record > 0 ? match->record_holder : NULL, 0};
    }
    if (match->mode == ARENA_TEAM_DEATHMATCH) {
        return match->red_score > match->blue_score
                   ? (lead){"Red", match->red_score}
                   : (lead){match->blue_score > match->red_score ? "Blue" : NULL, match->blue_score};
    }
    lead best = {NULL, INT_MIN};
    ARENA_EACH_PLAYER(player, world) {
        const fw_player_info *info = fw_player_info_of(world, player);
        if (arena_team_of(world, player) != ARENA_SPECTATORS && info->score >= best.score) {
            best = (lead){info->score > best.score ? info->name : NULL, info->score};
        }
    }
    return best;
}

void arena_end_match(fw_world *world) {
    arena_server *server = arena_server_of(world);
    arena_match *match = &server->match;
    if (match->is_over) {
        return;
    }
    char result[FW_PLAYER_NAME_SIZE + 16], next_map[ARENA_NAME_SIZE];
    const char *winner = find_lead(world).name;
    snprintf(result, sizeof result, "%s%s", winner ? winner : "A draw", winner ? " wins" : "");
    arena_choose_next_map(server, fw_current_map(server->engine), next_map);
    match->is_over = true;
    match->end_tick = fw_tick(world) + fw_ticks_in(world, fw_convar_float(server->convars.score_time));
    match->result = fw_keep_text(world, result);
    match->next_map = fw_keep_text(world, next_map);
    fw_print("The match is over: %s. Next is %s.", result, next_map);
    ARENA_EACH_PLAYER(player, world) {
        arena_player_of(world, player)->unarmed = true;
        if (arena_team_of(world, player) != ARENA_SPECTATORS) {
            fw_set_move_mode(world, player, FW_MOVE_FROZEN);
            fw_teleport(world, player, NULL, NULL, &(fw_vec3){0, 0, 0});
        }
    }
    fw_play_sound(world, &(fw_sound){"ui/finish", .everywhere = true});
    publish(world);
}

static void leave_map(fw_world *world) {
    arena_server *server = arena_server_of(world);
    if (server->maps_tried >= TRIES_LIMIT) {
        server->match.next_map = fw_keep_text(world, fw_current_map(server->engine));
    } else if (server->maps_tried++ > 0) {
        char next_map[ARENA_NAME_SIZE];
        arena_choose_next_map(server, server->match.next_map, next_map);
        server->match.next_map = fw_keep_text(world, next_map);
    }
    fw_engine_request_map(server->engine, server->match.next_map);
    server->match.end_tick = fw_tick(world) + fw_ticks_in(world, LOAD_PATIENCE);
}

void arena_run_match(fw_world *world) {
    arena_server *server = arena_server_of(world);
    arena_match *match = &server->match;
    if (match->is_over) {
        if (fw_tick(world) >= match->end_tick) {
            leave_map(world);
        }
        return;
    }
    float seconds = 60 * fw_convar_float(server->convars.time_limit);
    int64_t end_tick = seconds > 0 ? server->start_tick + fw_ticks_in(world, seconds) : 0;
    int frag_limit = match->mode == ARENA_TIMED_RUN ? 0 : fw_convar_int(server->convars.frag_limit);
    bool has_changed = server->scores_changed || end_tick != match->end_tick || frag_limit != match->frag_limit;
    server->scores_changed = false;
    match->end_tick = end_tick;
    match->frag_limit = frag_limit;
    if (has_changed || !fw_exists(world, server->match_entity)) {
        publish(world);
    }
    if ((end_tick && fw_tick(world) >= end_tick) ||
        (has_changed && frag_limit > 0 && find_lead(world).score >= frag_limit)) {
        arena_end_match(world);
    }
    arena_drain_surplus(world);
}
