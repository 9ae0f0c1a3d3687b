// Where to go: for an item, after an enemy, or around one.
#include "bot.h"

#define CLUE_SECONDS 8.0f
#define HUNT_WORTH 0.45f

void arena_list_prizes(arena_field *field) {
    field->prize_count = 0;
    for (fw_entity at = FW_NO_ENTITY; !fw_entity_is_none(at = fw_next_entity(field->world, at));) {
        const arena_item *item = fw_self_of(field->world, at, "arena_item").data;
        if (item && field->prize_count < ARENA_PRIZE_LIMIT) {
            fw_vec3 feet = arena_raised(fw_common_of(field->world, at)->pose.origin, -20);
            field->prizes[field->prize_count++] = (arena_prize){at, feet};
        }
    }
}

void arena_shun_prize(arena_bot *bot) {
    if (!fw_entity_is_none(bot->prize)) {
        bot->shunned[bot->shun_count] = bot->prize;
        bot->shun_count = (bot->shun_count + 1) % ARENA_SHUNNED_LIMIT;
        bot->prize = FW_NO_ENTITY;
    }
}

static bool is_shunned(const arena_bot *bot, fw_entity prize) {
    bool found = false;
    for (int i = 0; i < ARENA_SHUNNED_LIMIT; i++) {
        found |= fw_entity_equal(bot->shunned[i], prize);
    }
    return found;
}

static float worth_of(const arena_field *field, const arena_bot *bot, fw_entity prize) {
    const arena_item *item = fw_self_of(field->world, prize, "arena_item").data;
    int health = fw_common_of(field->world, bot->entity)->health;
    if (!item || !item->present || !arena_item_is_useful(item, bot->gear, health)) {
        return 0;
    }
    if (item->kind == ARENA_HEALTH) {
        return (float)item->amount / (health < 50 ? 12.0f : 50.0f);
    }
    if (item->kind == ARENA_ARMOR) {
        return (float)item->amount / 50;
    }
    if (!arena_owns(bot->gear, item->weapon)) {
        return item->kind == ARENA_WEAPON ? 2.5f : 0.1f;
    }
    return bot->gear->ammo[item->weapon] * 8 < arena_weapon_of(item->weapon)->ammo_limit ? 1.5f : 0.25f;
}

// Halved at 500 units. Height counts double, since it is seldom crossed in a straight line.
static float discounted(float worth, fw_vec3 from, fw_vec3 to) {
    return worth * 500 / (500 + fw_distance(from, to) + fabsf(from.z - to.z));
}

// The floor under someone who may be in the air.
static int node_under(const arena_field *field, fw_vec3 feet) {
    int node = arena_node_near(field->nav, feet);
    return node != ARENA_NO_NODE
               ? node
               : arena_node_near(field->nav, arena_sweep_hull(field->nav, feet, arena_raised(feet, -1000)).end);
}

static int anywhere(const arena_field *field) {
    // Items lie where a map is meant to be played.
    for (int tries = 0; tries < 4 && field->prize_count > 0; tries++) {
        const arena_prize *prize = &field->prizes[fw_random_int(field->world, 0, field->prize_count - 1)];
        int node = arena_node_near(field->nav, prize->feet);
        if (node != ARENA_NO_NODE) {
            return node;
        }
    }
    int node = fw_random_int(field->world, 1, field->nav->node_count - 1);
    int near = arena_node_near(field->nav, field->nav->nodes[node].feet);
    return near != ARENA_NO_NODE ? near : node;
}

static int choose_goal(arena_field *field, arena_bot *bot) {
    arena_fight *fight = &bot->fight;
    fw_vec3 feet = bot->player->move.origin;
    bool is_restless = arena_since(field, bot->anchor_tick) > 3;
    fight->has_clue &= arena_since(field, fight->clue_tick) < CLUE_SECONDS && fw_distance(feet, fight->clue) > 128;
    int goal = fight->has_clue && !is_restless ? node_under(field, fight->clue) : ARENA_NO_NODE;
    float best = goal != ARENA_NO_NODE ? HUNT_WORTH : 0.15f;
    fw_entity before = bot->prize;
    bot->prize = FW_NO_ENTITY;
    for (int i = 0; i < field->prize_count && !is_restless; i++) {
        const arena_prize *prize = &field->prizes[i];
        float loyalty = fw_entity_equal(before, prize->entity) ? 1.5f : 1;
        float worth = discounted(worth_of(field, bot, prize->entity) * loyalty, feet, prize->feet);
        int node = worth > best && !is_shunned(bot, prize->entity) ? arena_node_near(field->nav, prize->feet) : 0;
        if (node != ARENA_NO_NODE) {
            best = worth;
            goal = node;
            bot->prize = prize->entity;
            bot->prize_feet = prize->feet;
        }
    }
    bot->is_hunting = goal != ARENA_NO_NODE && fw_entity_is_none(bot->prize);
    if (goal != ARENA_NO_NODE) {
        return goal;
    }
    if (bot->haunt == ARENA_NO_NODE || is_restless || fw_distance(field->nav->nodes[bot->haunt].feet, feet) < 128) {
        bot->haunt = anywhere(field);
        bot->is_on_detour = false;
    }
    return bot->haunt;
}

static void take_route(arena_field *field, arena_bot *bot) {
    const arena_search *search = &field->nav->search;
    bool found = arena_take_route(field->nav, &bot->travel.route);
    arena_set_out(field, bot);
    bot->plan_tick = arena_after(field, !found ? 4 : bot->is_hunting ? 1.5f : 3);
    if (found) {
        bot->lost_since = bot->is_on_detour && search->goal == bot->haunt ? bot->lost_since : field->now;
    } else {
        arena_shun_prize(bot);
        bot->fight.has_clue &= !bot->is_hunting;
        bot->haunt = search->detour;
        bot->is_on_detour = true;
    }
}

void arena_plan(arena_field *field, arena_bot *bot) {
    bool is_due = field->now >= bot->plan_tick || (!arena_has_route(bot) && field->now >= bot->retry_tick);
    if (!field->searcher && is_due && field->search_budget > 0 && arena_is_free_to_turn(bot)) {
        bot->retry_tick = bot->plan_tick = arena_after(field, 0.2f);
        int start = arena_locate(field, bot);
        if (start != ARENA_NO_NODE && (field->nav->nodes[start].flags & ARENA_NODE_SURVEYED)) {
            arena_begin_search(field->nav, start, choose_goal(field, bot));
            field->searcher = bot;
            field->search_budget -= 50;
            arena_continue_plan(field, bot);
        }
    }
}

void arena_continue_plan(arena_field *field, arena_bot *bot) {
    if (field->searcher == bot && arena_continue_search(field->nav, &field->search_budget)) {
        field->searcher = NULL;
        fw_vec3 start = field->nav->nodes[field->nav->search.start].feet;
        if (arena_is_free_to_turn(bot) && fw_distance(start, bot->player->move.origin) < 4 * ARENA_CELL) {
            take_route(field, bot);
        }
    }
}

static float favourite_range(int weapon) {
    return weapon == ARENA_SHOTGUN ? 120.0f : weapon == ARENA_LAUNCHER ? 400.0f : 350.0f;
}

bool arena_dodge(arena_field *field, arena_bot *bot) {
    arena_travel *travel = &bot->travel;
    int from = arena_locate(field, bot);
    if (field->now >= bot->strafe_tick) {
        bot->strafe_side = bot->strafe_side > 0 ? -1.0f : 1.0f;
        bot->strafe_tick = arena_after(field, fw_random_float(field->world, 0.5f, 1.6f));
    }
    fw_vec3 way = arena_flat(fw_sub(bot->fight.clue, bot->player->move.origin));
    float closing = fw_clamp((fw_length(way) - favourite_range(bot->gear->weapon)) / 200, -1, 1);
    way = fw_normalize(way);
    fw_vec3 wanted = fw_add_scaled(fw_scale(way, closing), fw_v3(way.y, -way.x, 0), bot->strafe_side);
    const arena_node *node = &field->nav->nodes[from];
    float best = 0.1f;
    int to = ARENA_NO_NODE;
    for (const arena_link *link = node->links; link < node->links + node->link_count; link++) {
        const arena_node *other = &field->nav->nodes[link->to];
        float score = fw_dot(wanted, fw_normalize(fw_sub(other->feet, bot->player->move.origin))) +
                      (other->flags & ARENA_NODE_OPEN ? 0 : -0.3f);
        int unfit = ARENA_NODE_BRINK | ARENA_NODE_HARMFUL | ARENA_NODE_GATE | ARENA_NODE_ON_LIFT;
        if (link->kind == ARENA_WALK && link->failures == 0 && !(other->flags & unfit) && score > best) {
            best = score;
            to = link->to;
        }
    }
    if (to == ARENA_NO_NODE) {
        bot->strafe_tick = field->now;
        return false;
    }
    travel->route.count = 1;
    travel->route.nodes[0] = (uint16_t)to;
    arena_set_out(field, bot);
    travel->is_dodging = true;
    return true;
}
