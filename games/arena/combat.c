// What a player starts with, what a blow does, and what a death scores.
#include "server.h"

#define ARMOR_SHARE (2.0f / 3)

enum {
    FIRST_BULLETS = 100,
    NORMAL_LEVEL = 100, // Health and armour above this drain
};

void arena_equip(fw_world *world, fw_entity player) {
    const arena_match *match = &arena_server_of(world)->match;
    arena_player *self = arena_player_of(world, player);
    bool watches = arena_team_of(world, player) == ARENA_SPECTATORS;
    bool fights = !watches && match->mode != ARENA_TIMED_RUN;
    bool is_ready = !watches && match->mode == ARENA_TIMED_RUN && arena_is_at_start(world, player);
    *self = (arena_player){
        .owned_weapons = fights ? 1 << ARENA_RIFLE : 0,
        .ammo[ARENA_RIFLE] = fights ? FIRST_BULLETS : 0,
        .unarmed = !fights || match->is_over,
        // A player who is put back within the start zone does not enter it again.
        .run_state = is_ready ? ARENA_RUN_READY : ARENA_RUN_IDLE,
        .last_run = self->last_run,
        .next_team_change = self->next_team_change,
        .best_run = self->best_run,
    };
    if (watches || match->is_over) {
        fw_set_move_mode(world, player, watches ? FW_MOVE_NOCLIP : FW_MOVE_FROZEN);
    }
}

static bool are_teammates(const fw_world *world, fw_entity a, fw_entity b) {
    return arena_server_of(world)->match.mode == ARENA_TEAM_DEATHMATCH && !fw_entity_equal(a, b) &&
           fw_player_of(world, a) && arena_team_of(world, a) == arena_team_of(world, b);
}

bool arena_judge_damage(fw_world *world, fw_entity victim, fw_damage *damage) {
    const arena_server *server = arena_server_of(world);
    bool spares_runner = server->match.mode == ARENA_TIMED_RUN &&
                         (damage->type & FW_DAMAGE_FALL || fw_player_of(world, damage->attacker));
    bool spares_teammate =
        are_teammates(world, damage->attacker, victim) && !fw_convar_bool(server->convars.friendly_fire);
    if (server->match.is_over || arena_team_of(world, victim) == ARENA_SPECTATORS || spares_runner || spares_teammate) {
        return false;
    }
    if (damage->amount > 0 && !(damage->type & (FW_DAMAGE_FALL | FW_DAMAGE_DROWN))) {
        arena_player *self = arena_player_of(world, victim);
        int absorbed = (int)fw_clamp(damage->amount * ARMOR_SHARE + 0.5f, 0, (float)self->armor);
        self->armor -= absorbed;
        damage->amount = fw_max(damage->amount - (float)absorbed, 0);
    }
    return true;
}

static int cause_of(fw_world *world, fw_entity victim, const fw_damage *damage) {
    if (!fw_entity_is_none(fw_self_of(world, damage->inflictor, "arena_rocket").entity)) {
        return ARENA_LAUNCHER;
    }
    if (damage->type & FW_DAMAGE_BULLET && fw_player_of(world, damage->inflictor)) {
        return damage->type & ARENA_DAMAGE_PELLETS ? ARENA_SHOTGUN : ARENA_RIFLE;
    }
    return damage->type & FW_DAMAGE_FALL                ? ARENA_BY_FALL
           : fw_entity_equal(damage->inflictor, victim) ? ARENA_BY_SUICIDE
                                                        : ARENA_BY_WORLD;
}

// For between quotes in the log, where a name must not be able to close them.
static const char *escaped_name(fw_world *world, fw_entity player, char text[2 * FW_PLAYER_NAME_SIZE]) {
    char *out = text;
    for (const char *c = fw_player_info_of(world, player)->name; *c; c++) {
        if (*c == '"' || *c == '\\') {
            *out++ = '\\';
        }
        *out++ = *c;
    }
    *out = 0;
    return text;
}

void arena_count_death(fw_world *world, fw_entity victim, const fw_damage *damage) {
    const arena_match *match = &arena_server_of(world)->match;
    arena_player_of(world, victim)->run_state = ARENA_RUN_IDLE;
    if (match->mode == ARENA_TIMED_RUN || match->is_over || arena_team_of(world, victim) == ARENA_SPECTATORS) {
        return;
    }
    fw_entity killer = fw_player_of(world, damage->attacker) ? damage->attacker : FW_NO_ENTITY;
    bool is_own_fault = fw_entity_is_none(killer) || fw_entity_equal(killer, victim);
    int cause = cause_of(world, victim, damage);
    arena_add_score(world, victim, is_own_fault ? -1 : 0, 1);
    if (!is_own_fault) {
        arena_add_score(world, killer, are_teammates(world, killer, victim) ? -1 : 1, 0);
        char killer_name[2 * FW_PLAYER_NAME_SIZE], victim_name[2 * FW_PLAYER_NAME_SIZE];
        fw_print("\"%s\" killed \"%s\" (%s)", escaped_name(world, killer, killer_name),
                 escaped_name(world, victim, victim_name),
                 cause < ARENA_WEAPON_COUNT ? arena_weapon_of(cause)->name : "other");
    }
    fw_emit_event(world, &(fw_game_event){ARENA_EVENT_KILL, victim, killer, .values = {(float)cause}});
}

void arena_drain_surplus(fw_world *world) {
    if ((fw_tick(world) - arena_server_of(world)->start_tick) % fw_ticks_in(world, 1) != 0) {
        return;
    }
    ARENA_EACH_PLAYER(player, world) {
        arena_player *self = arena_player_of(world, player);
        int health = fw_common_of(world, player)->health;
        self->armor -= self->armor > NORMAL_LEVEL;
        // More than a pickup gives was set by the map, on purpose.
        if (health > fw_player_of(world, player)->max_health && health <= ARENA_HEALTH_LIMIT) {
            fw_set_health(world, player, health - 1);
        }
    }
}
