// Who a bot knows of: those in its field of view and line of sight, and those it hears firing or is hit by.
#include "bot.h"

#define LOOK_PERIOD 0.1f
#define SIGHT_RANGE 3500.0f
#define HEARING_RANGE 2500.0f
#define COS_HALF_VIEW 0.35f
// Within this it notices someone behind it, too.
#define ELBOW_ROOM 160.0f
#define MEMORY_SECONDS 1.5f

enum {
    RAYS_A_LOOK = 4
};

bool arena_is_enemy(const arena_field *field, const arena_bot *bot, fw_entity other) {
    const fw_player *player = fw_player_of(field->world, other);
    if (!player || player == bot->player || player->move.dead || player->move.mode == FW_MOVE_NOCLIP) {
        return false;
    }
    int team = fw_common_of(field->world, other)->team;
    return team != ARENA_SPECTATORS && (team == ARENA_NO_TEAM || team != fw_common_of(field->world, bot->entity)->team);
}

static bool has_line_to(const arena_field *field, const arena_bot *bot, const fw_player *other) {
    fw_sweep ray = {fw_player_eye(bot->player), arena_raised(fw_player_eye(other), -12), .mask = FW_CONTENTS_SOLID};
    return fw_trace_sweep(field->world, &ray, bot->entity).fraction == 1;
}

static void note_clue(const arena_field *field, arena_fight *fight, const fw_player *other) {
    fight->clue = other->move.origin;
    fight->clue_tick = field->now;
    fight->has_clue = true;
}

static void sight(arena_field *field, arena_bot *bot, const fw_player *other) {
    arena_fight *fight = &bot->fight;
    if (!fw_entity_equal(fight->enemy, other->entity) || arena_since(field, fight->seen_tick) > MEMORY_SECONDS) {
        fight->ready_tick = arena_after(field, field->skill.reaction * fw_random_float(field->world, 0.8f, 1.3f));
    }
    fight->enemy = other->entity;
    fight->sees_enemy = true;
    fight->seen_tick = bot->lost_since = field->now;
    note_clue(field, fight, other);
}

// The others take turns, so that a crowd costs no more rays than a few.
static void scan(arena_field *field, arena_bot *bot, float nearest) {
    arena_fight *fight = &bot->fight;
    fw_vec3 facing = fw_angles_to_axes(bot->player->view_angles).forward;
    const fw_player *found = NULL;
    fw_entity at = fight->last_looked_at;
    for (int rays = 0; rays < RAYS_A_LOOK && !fw_entity_is_none(at = fw_next_player(field->world, at));) {
        const fw_player *other = fw_player_of(field->world, at);
        fw_vec3 way = fw_sub(other->move.origin, bot->player->move.origin);
        float distance = fw_length(way);
        if (distance > nearest || !arena_is_enemy(field, bot, at)) {
            continue;
        }
        bool is_loud = (other->command.buttons & FW_BUTTON_ATTACK) && distance < HEARING_RANGE;
        if (is_loud && (!fight->has_clue || arena_since(field, fight->clue_tick) > 2)) {
            note_clue(field, fight, other);
        }
        if (distance < ELBOW_ROOM || fw_dot(way, facing) > COS_HALF_VIEW * distance) {
            rays++;
            if (has_line_to(field, bot, other)) {
                found = other;
                nearest = distance;
            }
        }
    }
    fight->last_looked_at = at;
    if (found) {
        sight(field, bot, found);
    }
}

void arena_look_around(arena_field *field, arena_bot *bot) {
    arena_fight *fight = &bot->fight;
    if (!fw_entity_is_none(fight->enemy) && !arena_is_enemy(field, bot, fight->enemy)) {
        fight->enemy = FW_NO_ENTITY;
        fight->sees_enemy = fight->has_clue = false;
    }
    if (field->now < fight->look_tick) {
        return;
    }
    fight->look_tick = arena_after(field, LOOK_PERIOD);
    const fw_player *enemy = fw_player_of(field->world, fight->enemy);
    fight->sees_enemy = false;
    if (enemy && arena_since(field, fight->seen_tick) < MEMORY_SECONDS && has_line_to(field, bot, enemy)) {
        sight(field, bot, enemy);
        // Only someone much nearer draws it off.
        scan(field, bot, fw_distance(enemy->move.origin, bot->player->move.origin) / 2);
    } else {
        scan(field, bot, SIGHT_RANGE);
    }
}

void arena_feel_blow(const arena_field *field, arena_bot *bot, fw_entity attacker) {
    const fw_player *other = fw_player_of(field->world, attacker);
    if (other) {
        bot->fight.hurt_tick = field->now;
    }
    if (other && !bot->fight.sees_enemy && arena_is_enemy(field, bot, attacker)) {
        note_clue(field, &bot->fight, other);
    }
}
