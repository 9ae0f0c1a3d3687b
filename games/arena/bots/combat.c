// Choosing a weapon, aiming and firing.
#include "bot.h"

#define SAFE_BLAST (ARENA_SPLASH_RADIUS + 50)
// Of what is left of a turn, in a second: it eases into its aim.
#define TURN_EAGERNESS 22.0f

fw_angles arena_turn(const arena_field *field, const arena_bot *bot, fw_angles wanted) {
    fw_angles view = bot->player->view_angles;
    float pitch = wanted.pitch - view.pitch, yaw = fw_wrap_angle(wanted.yaw - view.yaw);
    float angle = fw_max(sqrtf(pitch * pitch + yaw * yaw), 0.001f);
    float share = fw_min(fw_min(TURN_EAGERNESS * field->dt, 1), field->skill.turn_rate * field->dt / angle);
    return (fw_angles){view.pitch + pitch * share, fw_wrap_angle(view.yaw + yaw * share), 0};
}

static int best_weapon(const arena_player *gear, float distance) {
    const float merits[ARENA_WEAPON_COUNT] = {
        [ARENA_RIFLE] = 2,
        [ARENA_SHOTGUN] = distance < 350 ? 3.0f : 1.0f,
        [ARENA_LAUNCHER] = distance > SAFE_BLAST + 40 && distance < 900 ? 4.0f : 0.5f,
    };
    int best = gear->weapon;
    float most = 0;
    for (int weapon = 0; weapon < ARENA_WEAPON_COUNT; weapon++) {
        if (arena_owns(gear, weapon) && gear->ammo[weapon] > 0 && merits[weapon] > most) {
            most = merits[weapon];
            best = weapon;
        }
    }
    return best;
}

static fw_vec3 aim_point(const arena_field *field, const arena_bot *bot, const fw_player *enemy, float distance) {
    fw_vec3 chest = arena_raised(enemy->move.origin, enemy->move.eye_height * 0.65f);
    // The view trails what it turns after by this long.
    fw_vec3 point = fw_add_scaled(chest, fw_sub(enemy->move.velocity, bot->player->move.velocity),
                                  field->skill.lead / TURN_EAGERNESS);
    if (bot->gear->weapon != ARENA_LAUNCHER) {
        return point;
    }
    // At the feet, a miss still splashes.
    if (!fw_entity_is_none(enemy->move.ground) && fw_player_eye(bot->player).z > enemy->move.origin.z + 16) {
        point.z = enemy->move.origin.z + 6;
    }
    return fw_add_scaled(point, arena_flat(enemy->move.velocity), field->skill.lead * distance / ARENA_ROCKET_SPEED);
}

static bool is_safe_to_fire(const arena_field *field, const arena_bot *bot, fw_vec3 aim, float distance) {
    fw_vec3 eye = fw_player_eye(bot->player);
    fw_sweep ray = {eye, fw_add_scaled(eye, aim, fw_max(distance, SAFE_BLAST)), .mask = FW_MASK_SHOT};
    fw_trace trace = fw_trace_sweep(field->world, &ray, bot->entity);
    if (fw_player_of(field->world, trace.entity) && !arena_is_enemy(field, bot, trace.entity)) {
        return false;
    }
    return bot->gear->weapon != ARENA_LAUNCHER ||
           (distance > SAFE_BLAST && (trace.fraction == 1 || fw_distance(eye, trace.end) > SAFE_BLAST));
}

void arena_attack(arena_field *field, arena_bot *bot, fw_user_command *command) {
    arena_fight *fight = &bot->fight;
    const fw_player *enemy = fw_player_of(field->world, fight->enemy);
    float distance = fw_distance(enemy->move.origin, bot->player->move.origin);
    if (field->now >= fight->error_tick) {
        float error = field->skill.aim_error * (0.5f + fw_min(fw_length(enemy->move.velocity) / 640, 1));
        fight->error.pitch = fw_random_float(field->world, -error, error) / 2;
        fight->error.yaw = fw_random_float(field->world, -error, error);
        fight->error_tick = arena_after(field, 0.25f);
    }
    int weapon = best_weapon(bot->gear, distance);
    if (weapon != bot->gear->weapon && field->now >= fight->switch_tick) {
        command->impulse = (uint8_t)(weapon + 1);
        fight->switch_tick = arena_after(field, 1.2f);
    }

    fw_angles wanted =
        fw_direction_to_angles(fw_sub(aim_point(field, bot, enemy, distance), fw_player_eye(bot->player)));
    wanted.pitch += fight->error.pitch;
    wanted.yaw += fight->error.yaw;
    command->view_angles = arena_turn(field, bot, wanted);
    float miss =
        fabsf(wanted.pitch - command->view_angles.pitch) + fabsf(fw_wrap_angle(wanted.yaw - command->view_angles.yaw));
    bool is_loaded = bot->gear->reload <= field->dt;
    bool is_on_target = miss < 3 + 1500 / fw_max(distance, 50);
    if (field->now >= fight->ready_tick && is_on_target &&
        (!is_loaded || is_safe_to_fire(field, bot, fw_angles_to_axes(command->view_angles).forward, distance))) {
        // While reloading it only keeps the trigger held, and lets go if the shot turns out unsafe.
        command->buttons |= is_loaded || bot->gear->reload > 2 * field->dt ? FW_BUTTON_ATTACK : 0;
    }
}
