// What the arena's server, its bots and its client all know: players, weapons, items, the match and its events.
#pragma once

#include <flywheel/flywheel.h>

#define ARENA_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

// `impulse N` takes the weapon N - 1.
typedef enum arena_weapon {
    ARENA_RIFLE,
    ARENA_SHOTGUN,
    ARENA_LAUNCHER,
    ARENA_WEAPON_COUNT,
} arena_weapon;

enum {
    ARENA_IMPULSE_NEXT_WEAPON = 10,
    ARENA_IMPULSE_PREVIOUS_WEAPON = 11,
    ARENA_HEALTH_LIMIT = 200,
    ARENA_ARMOR_LIMIT = 200,
};

#define ARENA_SHOT_RANGE 16384.0f
#define ARENA_ROCKET_SPEED 1000.0f
#define ARENA_SPLASH_RADIUS 130.0f

typedef struct arena_weapon_desc {
    const char *name, *model, *sound;
    float period; // Seconds between shots
    float damage; // Of each pellet, or of a rocket
    int pellets;  // 0 for the launcher
    float spread; // The tangent of the widest angle
    int ammo_limit;
    fw_color color;
} arena_weapon_desc;

// Any number gives one: what a server sends may be out of range.
const arena_weapon_desc *arena_weapon_of(int weapon);
// The same on every side, so that a client can draw a whole shot from one event.
fw_vec3 arena_pellet_direction(int weapon, fw_angles aim, uint32_t seed, int pellet);

typedef enum arena_team {
    ARENA_NO_TEAM,
    ARENA_SPECTATORS,
    ARENA_RED,
    ARENA_BLUE,
} arena_team;

// Of the team; with none, of the player's slot.
fw_color arena_color_of(const fw_player_info *player);

typedef enum arena_run_state {
    ARENA_RUN_IDLE,
    ARENA_RUN_READY, // In the start zone
    ARENA_RUN_GOING,
    ARENA_RUN_FINISHED,
} arena_run_state;

// The `data` of each player. Other clients get only `weapon`, `unarmed` and `best_run`.
typedef struct arena_player {
    int weapon;
    int owned_weapons; // A bit for each
    int ammo[ARENA_WEAPON_COUNT];
    float reload; // Seconds until the next shot
    bool unarmed; // Spectating, on a timed run, or between matches
    int armor;
    fw_entity watched; // Whom a spectator follows, or none
    int64_t next_team_change;

    int run_state;
    int64_t run_start;        // The tick of the command that left the start zone
    float last_run, best_run; // Seconds, or 0
    // The server's last tick that ran any of the player's commands, and the tick that the first of them was for.
    int64_t moved_tick, first_command_tick;
    int64_t earliest_start; // Of a run that is found to have begun in that tick
} arena_player;

static inline bool arena_owns(const arena_player *player, int weapon) {
    return weapon >= 0 && weapon < ARENA_WEAPON_COUNT && (player->owned_weapons >> weapon & 1);
}

typedef enum arena_item_kind {
    ARENA_HEALTH,
    ARENA_ARMOR,
    ARENA_AMMO,
    ARENA_WEAPON,
} arena_item_kind;

// The `data` of every class that is based on "arena_item". Its origin is its middle, 20 above the floor. It has no
// `model`: clients draw `look`, so that it can turn and bob at no cost to the network.
typedef struct arena_item {
    int kind;
    int weapon; // For ammunition and weapons
    int amount;
    int limit; // It raises health or armour no higher than this
    float respawn_time;
    const char *label, *look;
    bool present;
    fw_output on_taken;
} arena_item;

// Whether the player would take it, if it is there.
bool arena_item_is_useful(const arena_item *item, const arena_player *player, int health);

typedef enum arena_mode {
    ARENA_DEATHMATCH,
    ARENA_TEAM_DEATHMATCH,
    ARENA_TIMED_RUN,
} arena_mode;

// The `data` of the one entity of the class "arena_match", which every client has.
typedef struct arena_match {
    int mode;
    bool is_over;     // The scores are shown until the next map
    int64_t end_tick; // Of the match, or of the showing; 0 with no time limit
    int frag_limit;
    int red_score, blue_score;
    const char *result; // Such as "Red wins"
    const char *next_map;
    float record; // The fastest run on this map, or 0
    const char *record_holder;
} arena_match;

typedef enum arena_cause {
    // The first ones are the weapons.
    ARENA_BY_FALL = ARENA_WEAPON_COUNT,
    ARENA_BY_WORLD,
    ARENA_BY_SUICIDE,
} arena_cause;

// Temporary. `entity` fired from `origin`; the values are the weapon, pitch, yaw and seed.
#define ARENA_EVENT_SHOT "arena_shot"
// Temporary. `entity`'s rocket burst at `origin`; the values are the normal of what it met, or zero in the air.
#define ARENA_EVENT_BLAST "arena_blast"
// `other`, who may be none or the same, killed `entity`. The value is an arena_cause.
#define ARENA_EVENT_KILL "arena_kill"
// For its taker alone. `text` is the item's label, and the values are its kind, weapon and amount.
#define ARENA_EVENT_PICKUP "arena_pickup"
// `entity` finished a run. The values are its seconds, the player's best before it, and 1 for a record.
#define ARENA_EVENT_FINISH "arena_finish"
