// One bot's mind, and what the bots of a map share.
#pragma once

#include "nav.h"

enum {
    ARENA_BOT_LIMIT = 128,
    ARENA_PRIZE_LIMIT = 1024,
    ARENA_SHUNNED_LIMIT = 8,
};

typedef struct arena_skill {
    float reaction;  // Seconds from seeing someone to firing
    float turn_rate; // Degrees a second
    float aim_error; // Degrees
    float lead;      // The share of a target's motion that a rocket allows for
} arena_skill;

// What the legs want in this tick.
typedef struct arena_stride {
    fw_vec3 wish;
    uint32_t buttons;
    fw_vec3 gaze;   // Zero for none
    bool must_face; // A ladder or a bank, even in a fight
} arena_stride;

typedef struct arena_travel {
    arena_route route;
    int next;        // The place in the route that it is making for
    arena_link link; // That leads there
    int shortcut;    // How many nodes further on it may head for; -1 until that is known
    bool has_left_ground, is_dodging;
    int64_t deadline, slow_since;
    fw_vec3 last_origin, last_velocity;
} arena_travel;

typedef struct arena_fight {
    fw_entity enemy;
    bool sees_enemy;
    int64_t seen_tick, ready_tick, hurt_tick, look_tick, error_tick, switch_tick;
    fw_entity last_looked_at;
    fw_angles error;
    fw_vec3 clue; // Where an enemy was last seen or heard
    int64_t clue_tick;
    bool has_clue;
} arena_fight;

typedef struct arena_bot {
    char name[FW_PLAYER_NAME_SIZE]; // It alone outlasts a map
    fw_entity entity;
    const fw_player *player;
    const arena_player *gear;
    arena_travel travel;
    arena_fight fight;

    fw_entity prize; // The item that it is fetching
    fw_vec3 prize_feet;
    int haunt; // The node that it roams to when it has nothing better
    bool is_hunting, is_on_detour;
    int64_t retry_tick, routed_tick;
    int64_t plan_tick; // When it thinks again about where to go
    fw_entity shunned[ARENA_SHUNNED_LIMIT];
    int shun_count;

    float strafe_side;
    int64_t strafe_tick, dodge_tick;
    fw_vec3 anchor; // It has been near here since `anchor_tick`
    int64_t anchor_tick;
    int64_t lost_since; // When it last saw an enemy, or had a way to where it wanted to go
    int wander_heading;
    bool may_wander;
    int64_t wander_tick;
} arena_bot;

typedef struct arena_prize {
    fw_entity entity;
    fw_vec3 feet;
} arena_prize;

typedef struct arena_field {
    fw_world *world;
    arena_nav *nav;
    int64_t now;
    float dt;
    arena_skill skill;
    arena_bot *searcher; // Whose search is running
    int search_budget;
    int prize_count;
    arena_prize prizes[ARENA_PRIZE_LIMIT];
} arena_field;

static inline int64_t arena_after(const arena_field *field, float seconds) {
    return field->now + 1 + (int64_t)(seconds / field->dt);
}
static inline float arena_since(const arena_field *field, int64_t tick) {
    return (float)(field->now - tick) * field->dt;
}

// bot.c
void arena_bot_start_life(const arena_field *field, arena_bot *bot);
void arena_bot_think(arena_field *field, arena_bot *bot);

// goals.c
void arena_list_prizes(arena_field *field);
// Chooses where to go when that is due, and starts the search if nobody else has it.
void arena_plan(arena_field *field, arena_bot *bot);
// Goes on with its search, if it has one, and sets out when that ends.
void arena_continue_plan(arena_field *field, arena_bot *bot);
void arena_shun_prize(arena_bot *bot);
// A step to the side of its enemy, as a route. False if there is none to take.
bool arena_dodge(arena_field *field, arena_bot *bot);

// travel.c
static inline bool arena_has_route(const arena_bot *bot) {
    return bot->travel.next < bot->travel.route.count;
}
// On foot and in the middle of nothing, so that another route may begin.
bool arena_is_free_to_turn(const arena_bot *bot);
// Where it stands; a place that nobody has been to joins the graph.
int arena_locate(arena_field *field, const arena_bot *bot);
// Once `travel.route` is filled in.
void arena_set_out(arena_field *field, arena_bot *bot);
void arena_drop_route(arena_bot *bot);
void arena_blame_link(arena_field *field, arena_bot *bot);
// Notices being thrown or teleported against its plans.
void arena_check_course(arena_field *field, arena_bot *bot);
arena_stride arena_follow_route(arena_field *field, arena_bot *bot);
// Given the command that is about to run.
void arena_watch_for_gate(arena_field *field, arena_bot *bot, const fw_user_command *command);

// senses.c
bool arena_is_enemy(const arena_field *field, const arena_bot *bot, fw_entity other);
void arena_look_around(arena_field *field, arena_bot *bot);
void arena_feel_blow(const arena_field *field, arena_bot *bot, fw_entity attacker);

// combat.c
fw_angles arena_turn(const arena_field *field, const arena_bot *bot, fw_angles wanted);
// Sets the view, the trigger and the weapon against the enemy in sight.
void arena_attack(arena_field *field, arena_bot *bot, fw_user_command *command);
