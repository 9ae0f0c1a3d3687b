// One bot's tick: look, plan, move and shoot, ending in a user command.
#include "bot.h"

#define DODGE_RANGE 800.0f
#define ANCHOR_RADIUS 150.0f
#define RESTLESS_SECONDS 2.5f
// It then does what a person in a pit would, and types `kill`.
#define TRAPPED_SECONDS 20.0f
#define LOST_SECONDS 60.0f

void arena_bot_start_life(const arena_field *field, arena_bot *bot) {
    arena_drop_route(bot);
    bot->fight = (arena_fight){.look_tick = field->now + bot->entity.index % 7, .hurt_tick = field->now - 1000};
    bot->prize = FW_NO_ENTITY;
    bot->haunt = ARENA_NO_NODE;
    bot->anchor = bot->travel.last_origin = bot->player->move.origin;
    bot->anchor_tick = bot->lost_since = bot->plan_tick = bot->travel.slow_since = field->now;
}

// With no route, or one that gets it nowhere: any way that a short trial survives.
static arena_stride wander(arena_field *field, arena_bot *bot) {
    const fw_move_state *state = &bot->player->move;
    // Then it pushes and jumps each way in turn, whatever the trials say.
    bool is_wedged = arena_since(field, bot->anchor_tick) > RESTLESS_SECONDS + 1;
    if (field->now >= bot->wander_tick) {
        bot->wander_tick = arena_after(field, 0.1f);
        arena_trial trial = arena_begin_trial(field->nav, state->origin, bot->wander_heading);
        fw_vec3 goal = fw_add_scaled(state->origin, arena_heading(bot->wander_heading), 72);
        trial.body.state = *state;
        trial.body.passes = NULL;
        trial.began_in_harm = state->liquid & (FW_CONTENTS_LAVA | FW_CONTENTS_SLIME);
        arena_try_walk(field->nav, &trial, goal);
        bool is_desperate = arena_since(field, bot->anchor_tick) > 2 * RESTLESS_SECONDS;
        bot->may_wander = trial.outcome == ARENA_PERISHED ? is_desperate && trial.fell
                                                          : fw_distance(trial.body.reached, state->origin) > 24;
        if (!bot->may_wander) {
            bot->wander_heading = fw_random_int(field->world, 0, ARENA_HEADINGS - 1);
            bot->wander_tick = arena_after(field, is_wedged ? 0.4f : 0.03f);
        }
    }
    fw_vec3 way = arena_heading(bot->wander_heading);
    arena_stride stride = {.gaze = bot->may_wander ? way : fw_v3(0, 0, 0)};
    if (bot->may_wander || is_wedged) {
        stride.wish = fw_scale(way, bot->player->params.max_speed);
    }
    if (arena_is_swimming(state) || (is_wedged && !bot->may_wander && field->now % 2 == 0)) {
        stride.buttons = FW_BUTTON_JUMP;
    }
    return stride;
}

static bool wants_to_dodge(const arena_field *field, const arena_bot *bot) {
    const arena_fight *fight = &bot->fight;
    bool is_fetching = !fw_entity_is_none(bot->prize) && fw_distance(bot->prize_feet, bot->player->move.origin) < 300;
    return fight->sees_enemy && !is_fetching && !bot->gear->unarmed && bot->gear->ammo[bot->gear->weapon] > 0 &&
           fw_distance(fight->clue, bot->player->move.origin) < DODGE_RANGE &&
           arena_since(field, bot->anchor_tick) < RESTLESS_SECONDS;
}

// The last few steps, from the nearest node.
static bool reach_for_prize(arena_field *field, arena_bot *bot, arena_stride *stride) {
    const arena_item *item = fw_self_of(field->world, bot->prize, "arena_item").data;
    fw_vec3 way = arena_flat(fw_sub(bot->prize_feet, bot->player->move.origin));
    if (!item || fw_length(way) > 1.5f * ARENA_CELL) {
        return false;
    }
    if (!item->present) {
        bot->prize = FW_NO_ENTITY;
    } else if (fw_length(way) < 8 || field->now > bot->travel.deadline) {
        arena_shun_prize(bot);
    } else {
        stride->wish = fw_scale(fw_normalize(way), bot->player->params.max_speed / 2);
    }
    return !fw_entity_is_none(bot->prize);
}

static arena_stride move(arena_field *field, arena_bot *bot) {
    const fw_move_state *state = &bot->player->move;
    float stay = arena_since(field, bot->anchor_tick);
    arena_check_course(field, bot);
    bool is_riding = arena_has_route(bot) && bot->travel.link.kind == ARENA_RIDE &&
                     arena_lift_number(field->nav, state->ground) >= 0;
    // Routes have got it nowhere for a while, so every other second it tries without one.
    if (stay > RESTLESS_SECONDS + 2 && (int)stay % 2 == 1 && !is_riding) {
        arena_drop_route(bot);
        return wander(field, bot);
    }
    arena_stride stride = arena_follow_route(field, bot);
    if (!arena_has_route(bot) && reach_for_prize(field, bot, &stride)) {
        return stride;
    }
    bool had_route = arena_has_route(bot);
    bool dodges = wants_to_dodge(field, bot) && field->searcher != bot;
    if (dodges && arena_is_free_to_turn(bot) && !(had_route && bot->travel.is_dodging) &&
        field->now >= bot->dodge_tick) {
        dodges = arena_dodge(field, bot);
        bot->dodge_tick = dodges ? field->now : arena_after(field, 0.3f);
    }
    if (!dodges || field->now < bot->dodge_tick) {
        arena_plan(field, bot);
    }
    if (arena_has_route(bot)) {
        bot->routed_tick = field->now;
        return had_route ? stride : arena_follow_route(field, bot);
    }
    bool may_move = arena_has_footing(state) || stay > RESTLESS_SECONDS;
    return may_move && arena_since(field, bot->routed_tick) > 0.3f ? wander(field, bot) : stride;
}

static fw_angles idle_view(const arena_field *field, const arena_bot *bot, fw_vec3 gaze) {
    return fw_vec3_is_zero(gaze) ? bot->player->view_angles : arena_turn(field, bot, fw_direction_to_angles(gaze));
}

static fw_vec3 gaze_of(const arena_field *field, const arena_bot *bot, const arena_stride *stride) {
    const arena_fight *fight = &bot->fight;
    bool is_wary =
        fight->has_clue && (arena_since(field, fight->hurt_tick) < 1 || arena_since(field, fight->seen_tick) < 1);
    return is_wary && !stride->must_face ? fw_sub(fight->clue, bot->player->move.origin) : stride->gaze;
}

void arena_bot_think(arena_field *field, arena_bot *bot) {
    const fw_move_state *state = &bot->player->move;
    fw_user_command command = {.view_angles = bot->player->view_angles};
    if (state->dead || state->mode == FW_MOVE_FROZEN || state->mode == FW_MOVE_NOCLIP) {
        if (state->dead) {
            arena_blame_link(field, bot);
        }
        arena_bot_start_life(field, bot);
        fw_set_bot_command(field->world, bot->entity, &command);
        return;
    }
    if (fw_distance(bot->anchor, state->origin) > ANCHOR_RADIUS) {
        bot->anchor = state->origin;
        bot->anchor_tick = field->now;
    }
    if (arena_since(field, bot->anchor_tick) > TRAPPED_SECONDS || arena_since(field, bot->lost_since) > LOST_SECONDS) {
        fw_set_health(field->world, bot->entity, 0);
    }

    if (!bot->gear->unarmed) {
        arena_look_around(field, bot);
    }
    arena_stride stride = move(field, bot);
    if (bot->fight.sees_enemy && !bot->gear->unarmed && !stride.must_face) {
        arena_attack(field, bot, &command);
    } else {
        command.view_angles = idle_view(field, bot, gaze_of(field, bot, &stride));
    }
    uint8_t impulse = command.impulse;
    command = arena_command_for(state, stride.wish, command.view_angles, command.buttons | stride.buttons);
    command.impulse = impulse;
    arena_watch_for_gate(field, bot, &command);
    fw_set_bot_command(field->world, bot->entity, &command);
}
