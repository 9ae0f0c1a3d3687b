// What the HUD remembers, and its parts. Times are those of its own clock, which stops with the game.
#pragma once

#include "client/hud.h"
#include "client/hud/style.h"

enum {
    ARENA_FEED_LENGTH = 5,
    ARENA_PICKUP_NOTES = 3,
    ARENA_BLOW_LIMIT = 6,
    ARENA_ROSTER_LIMIT = 512,
};

// Names are copied, since their players may leave.
typedef struct arena_feed_name {
    char text[FW_PLAYER_NAME_SIZE]; // Empty for nobody
    fw_color color;
} arena_feed_name;

typedef struct arena_kill {
    double time;
    arena_feed_name killer, victim;
    int cause;
    bool concerns_me;
} arena_kill;

typedef struct arena_note {
    double time;
    char text[160];
    fw_color color;
} arena_note;

typedef struct arena_blow {
    double time;
    fw_entity attacker;
    bool is_placed; // The attacker has been in sight since
    fw_vec3 from;
} arena_blow;

// All that ends with the map. A time of 0 is long ago.
typedef struct arena_hud_memory {
    fw_entity me, match;
    arena_kill feed[ARENA_FEED_LENGTH]; // The newest first, as in the other lists
    arena_kill own_death;
    arena_note pickups[ARENA_PICKUP_NOTES], notice, triumph;
    arena_blow blows[ARENA_BLOW_LIMIT];
    double hit_time, kill_time, hurt_time, target_time;
    float hurt_strength;
    fw_entity target; // Who was last under the crosshair
} arena_hud_memory;

struct arena_hud {
    fw_convar *hints, *speedometer;
    double now;
    double seconds_played; // Since the program started
    bool wants_scores;
    arena_hud_memory memory;
};

// What every part draws from. No member is NULL.
typedef struct arena_hud_frame {
    fw_hud *hud;
    fw_client *client;
    arena_hud_memory *memory;
    const fw_player *player;
    const arena_player *fields;
    const fw_player_info *info;
    const arena_match *match;
    double now;
    float width;
} arena_hud_frame;

// Makes room for a new first item in an array, and gives it.
#define ARENA_PUSH_FRONT(array) (memmove((array) + 1, (array), sizeof(array) - sizeof *(array)), (array))

// aim.c
void arena_hear_hurt(arena_hud *self, fw_client *client, const fw_game_event *event);
void arena_draw_crosshair(const arena_hud_frame *frame);
void arena_draw_hit_marker(const arena_hud_frame *frame);
void arena_draw_target_name(const arena_hud_frame *frame);
void arena_draw_damage(const arena_hud_frame *frame);

// vitals.c
void arena_hear_pickup(arena_hud *self, const fw_game_event *event);
void arena_draw_vitals(const arena_hud_frame *frame);
void arena_draw_weapons(const arena_hud_frame *frame);
void arena_draw_pickups(const arena_hud_frame *frame);

// feed.c
void arena_hear_kill(arena_hud *self, fw_client *client, const fw_game_event *event);
void arena_draw_feed(const arena_hud_frame *frame);

// notes.c
void arena_draw_notices(const arena_hud_frame *frame);
void arena_draw_death_note(const arena_hud_frame *frame);
void arena_draw_spectator_note(const arena_hud_frame *frame);

// standing.c: the second gives how far down it drew.
double arena_seconds_left(const arena_hud_frame *frame);
float arena_draw_standing(const arena_hud_frame *frame);

// run.c
void arena_hear_finish(arena_hud *self, const fw_game_event *event);
// 0 if it is not known.
float arena_best_run_of(const arena_hud_frame *frame, fw_entity player);
void arena_draw_run_timer(const arena_hud_frame *frame);
void arena_draw_speedometer(const arena_hud_frame *frame);

// scoreboard.c
void arena_draw_scoreboard(const arena_hud_frame *frame);

// hints.c
void arena_draw_hints(const arena_hud_frame *frame, float top, double seconds_played);
