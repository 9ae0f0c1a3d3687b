// Joining a team, and watching from none.
#include <stdio.h>

#include "server.h"

enum {
    RENDER_NORMAL = 0,
    RENDER_NOTHING = 10,
};

// The team with fewer players besides this one, or else the one that is behind.
static int team_in_need(fw_world *world, fw_entity player) {
    const arena_match *match = &arena_server_of(world)->match;
    int red_surplus = 0;
    ARENA_EACH_PLAYER(other, world) {
        int team = fw_entity_equal(other, player) ? ARENA_NO_TEAM : arena_team_of(world, other);
        red_surplus += (team == ARENA_RED) - (team == ARENA_BLUE);
    }
    return match->mode != ARENA_TEAM_DEATHMATCH                                            ? ARENA_NO_TEAM
           : red_surplus > 0 || (red_surplus == 0 && match->red_score > match->blue_score) ? ARENA_BLUE
                                                                                           : ARENA_RED;
}

static void set_team(fw_world *world, fw_entity player, int team) {
    fw_set_team(world, player, team);
    fw_set_field(world, player, "rendermode", FW_INT_VALUE(team == ARENA_SPECTATORS ? RENDER_NOTHING : RENDER_NORMAL));
}

void arena_welcome(fw_world *world, fw_entity player) {
    set_team(world, player, team_in_need(world, player));
}

void arena_join_team(fw_world *world, fw_entity player, const char *name) {
    static const char *const news[] = {"joins the game", "is watching", "joins the red team", "joins the blue team"};
    arena_server *server = arena_server_of(world);
    bool has_teams = server->match.mode == ARENA_TEAM_DEATHMATCH;
    int team = fw_name_matches("spec*", name)  ? ARENA_SPECTATORS
               : fw_name_matches("auto", name) ? team_in_need(world, player)
               : fw_name_matches("red", name)  ? (has_teams ? ARENA_RED : ARENA_NO_TEAM)
               : fw_name_matches("blue", name) ? (has_teams ? ARENA_BLUE : ARENA_NO_TEAM)
                                               : -1;
    if (team < 0) {
        fw_warn("usage: jointeam red|blue|auto|spectator");
        return;
    }
    arena_player *self = arena_player_of(world, player);
    if (team == arena_team_of(world, player)) {
        return;
    }
    if (fw_tick(world) < self->next_team_change) {
        fw_warn("jointeam: you have only just changed; wait a moment");
        return;
    }
    fw_pose before = {fw_player_of(world, player)->move.origin, fw_player_of(world, player)->view_angles};
    // Or it would be a free escape from a fight, with full health.
    const fw_player *leaver = fw_player_of(world, player);
    if (server->match.mode != ARENA_TIMED_RUN && arena_team_of(world, player) != ARENA_SPECTATORS &&
        !leaver->move.dead && fw_common_of(world, player)->health < leaver->max_health) {
        arena_add_score(world, player, -1, 1);
    }
    set_team(world, player, team);
    fw_respawn(world, player);
    if (team == ARENA_SPECTATORS) {
        fw_teleport(world, player, &before.origin, &before.angles, NULL);
    }
    self->next_team_change = fw_tick(world) + fw_ticks_in(world, 2);
    char line[FW_PLAYER_NAME_SIZE + 32];
    snprintf(line, sizeof line, "%s %s", fw_player_info_of(world, player)->name, news[team]);
    fw_engine_chat(server->engine, FW_NO_ENTITY, line);
}

static bool is_playing(const fw_world *world, fw_entity player) {
    return fw_player_of(world, player) && arena_team_of(world, player) != ARENA_SPECTATORS;
}

// Round the list once; none if nobody plays.
static fw_entity next_to_watch(const fw_world *world, fw_entity watched) {
    for (int laps = 0; laps < 2;) {
        watched = fw_next_player(world, watched);
        laps += fw_entity_is_none(watched);
        if (is_playing(world, watched)) {
            return watched;
        }
    }
    return FW_NO_ENTITY;
}

void arena_steer_spectator(fw_player_move *move) {
    arena_player *self = move->fields;
    move->command.buttons &= ~(uint32_t)FW_BUTTON_USE; // No doors, buttons or props
    const fw_player *watched = fw_player_of(move->world, self->watched);
    if (move->pressed & FW_BUTTON_JUMP && watched) {
        fw_teleport(move->world, move->player, &watched->move.origin, &watched->view_angles, NULL);
        self->watched = FW_NO_ENTITY;
    } else if (move->pressed & FW_BUTTON_ATTACK ||
               (!fw_entity_is_none(self->watched) && !is_playing(move->world, self->watched))) {
        self->watched = next_to_watch(move->world, self->watched);
    }
}

void arena_see_from_watched(fw_world *world, fw_entity player, fw_viewpoints *viewpoints) {
    if (arena_team_of(world, player) == ARENA_SPECTATORS) {
        const fw_player *watched = fw_player_of(world, arena_player_of(world, player)->watched);
        if (watched) {
            *viewpoints = (fw_viewpoints){1, {fw_player_eye(watched)}};
        }
    }
}
