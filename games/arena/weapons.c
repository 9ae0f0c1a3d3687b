// Choosing and firing weapons. It all happens inside the player's command, so their client predicts it.
#include "server.h"

#define SWITCH_TIME 0.25f
#define EMPTY_TIME 0.4f
#define HEAD_FACTOR 1.5f
#define PUSH_PER_DAMAGE 3.0f

enum {
    PELLET_LIMIT = 16,
    SEED_MASK = (1 << 24) - 1, // What a float holds exactly
};

static bool can_fire(const arena_player *self, int weapon) {
    return arena_owns(self, weapon) && self->ammo[weapon] > 0;
}

// The present one, if no other can fire.
static int neighbour(const arena_player *self, int step) {
    for (int i = 1; i < ARENA_WEAPON_COUNT; i++) {
        int weapon = (self->weapon + i * step + i * ARENA_WEAPON_COUNT) % ARENA_WEAPON_COUNT;
        if (can_fire(self, weapon)) {
            return weapon;
        }
    }
    return self->weapon;
}

static void play(const fw_player_move *move, const char *sound, float radius) {
    fw_move_play_sound(move, &(fw_sound){sound, move->player, .radius = radius});
}

static void take_weapon(fw_player_move *move, int weapon) {
    arena_player *self = move->fields;
    if (weapon != self->weapon && arena_owns(self, weapon)) {
        self->weapon = weapon;
        self->reload = fw_max(self->reload, SWITCH_TIME);
        play(move, "weapon/switch", 500);
    }
}

// A victim of several pellets takes one blow.
typedef struct blows {
    int count;
    fw_entity victims[PELLET_LIMIT];
    fw_damage damage[PELLET_LIMIT];
} blows;

static void add_blow(blows *all, const fw_shot *shot, fw_vec3 direction, float amount) {
    int place = 0;
    while (place < all->count && !fw_entity_equal(all->victims[place], shot->trace.entity)) {
        place++;
    }
    if (place == all->count) {
        all->victims[all->count] = shot->trace.entity;
        all->damage[all->count++] = (fw_damage){.point = shot->trace.end};
    }
    fw_damage *damage = &all->damage[place];
    damage->amount += amount;
    // Level for a player, whom the least push upward would lift off the floor.
    direction.z = shot->group == FW_HIT_NONE ? direction.z : 0;
    damage->knockback = fw_add_scaled(damage->knockback, direction, amount * PUSH_PER_DAMAGE);
}

static void hurt_with_pellets(fw_player_move *move, fw_vec3 eye, uint32_t seed) {
    int weapon = ((const arena_player *)move->fields)->weapon;
    const arena_weapon_desc *desc = arena_weapon_of(weapon);
    blows all = {0};
    for (int pellet = 0; pellet < desc->pellets && pellet < PELLET_LIMIT; pellet++) {
        fw_vec3 direction = arena_pellet_direction(weapon, move->command.view_angles, seed, pellet);
        fw_shot shot = fw_move_trace_shot(move, eye, fw_add_scaled(eye, direction, ARENA_SHOT_RANGE));
        if (shot.trace.fraction < 1 && !fw_entity_equal(shot.trace.entity, FW_WORLD_ENTITY)) {
            bool is_precise = desc->pellets == 1 && shot.group == FW_HIT_HEAD;
            add_blow(&all, &shot, direction, desc->damage * (is_precise ? HEAD_FACTOR : 1));
        }
    }
    for (int i = 0; i < all.count; i++) {
        all.damage[i].type = FW_DAMAGE_BULLET | (desc->pellets > 1 ? ARENA_DAMAGE_PELLETS : 0);
        all.damage[i].attacker = all.damage[i].inflictor = move->player;
        fw_deal_damage(move->world, all.victims[i], &all.damage[i]);
    }
}

static void fire(fw_player_move *move) {
    arena_player *self = move->fields;
    const arena_weapon_desc *desc = arena_weapon_of(self->weapon);
    self->ammo[self->weapon]--;
    self->reload += desc->period;

    fw_vec3 eye = fw_move_eye(move);
    fw_angles aim = move->command.view_angles;
    uint32_t seed = (uint32_t)move->command.tick & SEED_MASK;
    fw_move_emit_event(move, &(fw_game_event){ARENA_EVENT_SHOT, move->player, .origin = eye,
                                              .values = {(float)self->weapon, aim.pitch, aim.yaw, (float)seed}});
    play(move, desc->sound, 2500);
    if (desc->pellets == 0) {
        arena_launch_rocket(move);
    } else if (move->world) {
        hurt_with_pellets(move, eye, seed);
    }
}

void arena_run_weapons(fw_player_move *move) {
    arena_player *self = move->fields;
    if (self->unarmed || move->state->dead) {
        return;
    }
    self->weapon = self->weapon >= 0 && self->weapon < ARENA_WEAPON_COUNT ? self->weapon : ARENA_RIFLE;
    int impulse = move->command.impulse;
    take_weapon(move, impulse == ARENA_IMPULSE_NEXT_WEAPON       ? neighbour(self, 1)
                      : impulse == ARENA_IMPULSE_PREVIOUS_WEAPON ? neighbour(self, -1)
                                                                 : impulse - 1);
    // What is left over of a command counts towards the next shot, so the rate is the same at any tick rate.
    self->reload = self->reload > 0 ? self->reload - move->dt : 0;
    if (self->reload > 0 || !(move->command.buttons & FW_BUTTON_ATTACK)) {
        return;
    }
    if (can_fire(self, self->weapon)) {
        fire(move);
    } else {
        self->reload = EMPTY_TIME;
        play(move, "weapon/empty", 500);
        take_weapon(move, neighbour(self, 1));
    }
}
