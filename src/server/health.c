// Damage, death and the wait to respawn.
#include "server/props.h"

// Explosions set each other off through this one call.
enum {
    DAMAGE_DEPTH_LIMIT = 64
};

#define DAMAGE_LIMIT 1e9f
#define LIQUID_PERIOD 0.5f
// For each level of water, each period.
#define LAVA_DAMAGE 20.0f
#define SLIME_DAMAGE 7.0f

bool fw_admits(fw_world *world, fw_entity judge, fw_entity other, const fw_damage *damage) {
    fw_server *server = world->desc.server;
    const fw_entity_record *record = fw_record_of(world, judge);
    if (!record || !record->type->desc.admits) {
        return true;
    }
    if (server->damage_depth == DAMAGE_DEPTH_LIMIT) {
        fw_warn_once(fw_self_for(world, record), "filters ask each other over %d deep, or in a loop",
                     DAMAGE_DEPTH_LIMIT);
        return false;
    }
    server->damage_depth++;
    bool admitted = record->type->desc.admits(fw_self_for(world, record), other, damage);
    server->damage_depth--;
    return admitted;
}

bool fw_deal_damage(fw_world *world, fw_entity victim, const fw_damage *damage) {
    fw_server *server = world->desc.server;
    const fw_entity_record *record = fw_record_of(world, victim);
    if (!record || record->common.removed || !isfinite(damage->amount)) {
        return false;
    }
    if (!record->type->desc.damaged) {
        fw_knock_prop(world, victim, damage);
        return false;
    }
    if (server->damage_depth == DAMAGE_DEPTH_LIMIT) {
        fw_warn_once(fw_self_for(world, record), "damage causes damage over %d deep; the rest is dropped",
                     DAMAGE_DEPTH_LIMIT);
        return false;
    }
    if (*record->common.damage_filter &&
        !fw_admits(world, fw_find(world, record->common.damage_filter, NULL), damage->attacker, damage)) {
        return false;
    }
    server->damage_depth++;
    record->type->desc.damaged(fw_self_for(world, record), damage);
    server->damage_depth--;
    fw_knock_prop(world, victim, damage);
    return true;
}

static void announce(fw_world *world, const char *name, const fw_player *player, const fw_damage *damage) {
    float health = (float)fw_common_of(world, player->entity)->health;
    fw_emit_event(world, &(fw_game_event){.name = name,
                                          .entity = player->entity,
                                          .other = damage->attacker,
                                          .origin = player->move.origin,
                                          .values = {damage->amount, health}});
}

void fw_kill_player(fw_world *world, fw_server_player *player, const fw_damage *damage) {
    fw_player *shared = &player->shared;
    if (shared->move.dead) {
        return;
    }
    fw_follow_entity(world, player);
    fw_set_health(world, shared->entity, 0);
    shared->move.dead = true;
    shared->move.mode = FW_MOVE_WALK;
    player->death_tick = world->tick;
    fw_publish_player(world, player, false);
    announce(world, "player_death", shared, damage);
    if (world->desc.server->desc.game->rules.player_died) {
        world->desc.server->desc.game->rules.player_died(world, shared->entity, damage);
    }
}

static void knock_back(fw_move_state *state, fw_vec3 knockback) {
    if (fw_vec3_is_finite(knockback)) {
        state->velocity = fw_add(state->velocity, knockback);
        state->ground = knockback.z > 0 ? FW_NO_ENTITY : state->ground;
    }
}

void fw_player_damaged(fw_self self, const fw_damage *damage) {
    fw_server_player *player = fw_server_player_of(self.world, self.entity);
    const fw_rules *rules = &self.world->desc.server->desc.game->rules;
    fw_damage blow = *damage;
    if (!player || player->shared.move.dead ||
        (rules->player_damaged && !rules->player_damaged(self.world, self.entity, &blow))) {
        return;
    }
    knock_back(&player->shared.move, blow.knockback);
    if (player->invulnerable && blow.amount > 0) {
        return;
    }
    float owed = player->unpaid_damage + fw_clamp(blow.amount, -DAMAGE_LIMIT, DAMAGE_LIMIT);
    player->unpaid_damage = owed - floorf(owed);
    int64_t before = fw_common_of(self.world, self.entity)->health;
    int64_t ceiling = before > player->shared.max_health ? before : player->shared.max_health;
    int64_t health = before - (int64_t)floorf(owed);
    fw_set_health(self.world, self.entity, (int)(health < 0 ? 0 : health > ceiling ? ceiling : health));
    if (blow.amount > 0) {
        announce(self.world, "player_hurt", &player->shared, &blow);
    }
    if (health <= 0) {
        fw_kill_player(self.world, player, &blow);
    }
}

// Source's maps put a trigger_hurt in a harmful pool; Quake 3's leave it to the engine.
static void suffer_liquid(fw_world *world, const fw_player *player) {
    const fw_move_state *state = &player->move;
    if (state->water_level > 0 && (state->liquid & (FW_CONTENTS_LAVA | FW_CONTENTS_SLIME)) &&
        world->desc.level->dialect == FW_DIALECT_QUAKE3 && world->tick % fw_ticks_in(world, LIQUID_PERIOD) == 0) {
        float amount = (float)state->water_level * (state->liquid & FW_CONTENTS_LAVA ? LAVA_DAMAGE : SLIME_DAMAGE);
        fw_deal_damage(
            world, player->entity,
            &(fw_damage){
                .amount = amount, .type = FW_DAMAGE_BURN, .attacker = FW_WORLD_ENTITY, .inflictor = FW_WORLD_ENTITY});
    }
}

void fw_watch_health(fw_server *server, fw_server_player *player) {
    fw_world *world = server->world;
    fw_entity entity = player->shared.entity;
    if (!player->shared.move.dead) {
        suffer_liquid(world, &player->shared);
        if (fw_common_of(world, entity)->health <= 0) {
            fw_kill_player(world, player, &(fw_damage){0});
        }
        return;
    }
    int64_t ticks_dead = world->tick - player->death_tick;
    const fw_rules *rules = &server->desc.game->rules;
    if (rules->may_respawn ? rules->may_respawn(world, entity, (float)ticks_dead * fw_tick_interval(world))
                           : ticks_dead >= fw_ticks_in(world, fw_convar_float(server->respawn_time))) {
        fw_respawn(world, entity);
    }
}
