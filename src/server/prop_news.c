// Telling classes and clients what happened to bodies.
#include "server/props.h"

// The event "impact": the least speed that makes one, the seconds between a prop's, and how many all props may make.
#define AUDIBLE_SPEED 60.0f
#define QUIET_SECONDS 0.1f
#define IMPACTS_A_SECOND 48.0f
#define IMPACTS_AT_ONCE 12.0f

#define CRUSHING_DAMAGE 1000.0f
// Of its velocity, by a prop that goes through what it broke.
#define KEPT_SHARE 0.7f

// NULL if the entity is gone or going.
static const fw_entity_record *living(const fw_props *props, fw_entity entity) {
    const fw_entity_record *record = fw_record_of(props->server->world, entity);
    return record && !record->common.removed ? record : NULL;
}

static void emit_impact(fw_props *props, fw_prop *prop, const fw_rigid_news *news) {
    fw_world *world = props->server->world;
    if (news->speed < AUDIBLE_SPEED || world->tick < prop->quiet_until || props->impact_budget < 1) {
        return;
    }
    const fw_rigid_desc *desc = &fw_rigid_at(props->scene, prop->body)->desc;
    props->impact_budget--;
    prop->quiet_until = world->tick + fw_ticks_in(world, QUIET_SECONDS);
    fw_emit_event(world,
                  &(fw_game_event){.name = "impact",
                                   .entity = news->entity,
                                   .other = news->other,
                                   .origin = news->point,
                                   .values = {news->speed, (float)desc->kind, (float)news->other_kind, desc->mass},
                                   .temporary = true});
}

static void call_impact(const fw_props *props, fw_entity entity, const fw_impact *impact) {
    const fw_entity_record *record = living(props, entity);
    if (record && record->type->desc.impact) {
        record->type->desc.impact(fw_self_for(props->server->world, record), impact);
    }
}

static void tell_of_hit(fw_props *props, const fw_rigid_news *news) {
    fw_world *world = props->server->world;
    fw_prop *prop = fw_find_prop(props, news->entity);
    if (!prop || !prop->body) {
        return;
    }
    const fw_prop *other = fw_find_prop(props, news->other);
    const fw_rigid *other_body = fw_rigid_at(props->scene, other ? other->body : 0);
    float other_mass = other_body->is_free                         ? other_body->desc.mass
                       : other_body->desc.group == FW_GROUP_PLAYER ? FW_PLAYER_MASS
                                                                   : INFINITY;
    fw_impact impact = {.other = news->other,
                        .attacker = other && fw_entity_is_none(prop->attacker) ? other->attacker : prop->attacker,
                        .point = news->point,
                        .normal = news->normal,
                        .speed = news->speed,
                        .mass = 1 / (1 / fw_rigid_at(props->scene, prop->body)->desc.mass + 1 / other_mass)};
    bool other_was_there = living(props, news->other);
    emit_impact(props, prop, news);
    call_impact(props, news->entity, &impact);
    impact.other = news->entity;
    impact.normal = fw_scale(news->normal, -1);
    call_impact(props, news->other, &impact);
    if (other_was_there && !living(props, news->other) && isinf(other_mass)) {
        fw_vec3 velocity = fw_scale(news->velocity, KEPT_SHARE);
        fw_set_physics_velocity(world, news->entity, &velocity, NULL);
    }
}

static void tell(fw_props *props, const fw_rigid_news *news) {
    fw_world *world = props->server->world;
    const fw_entity_record *record = living(props, news->entity);
    fw_prop *prop = fw_find_prop(props, news->entity);
    if (!record || !prop) {
        return;
    }
    const fw_class *type = &record->type->desc;
    void (*callback)(fw_self) = NULL;
    switch (news->kind) {
    case FW_RIGID_HIT:
        tell_of_hit(props, news);
        break;
    case FW_RIGID_CRUSHED:
        fw_deal_damage(
            world, news->entity,
            &(fw_damage){CRUSHING_DAMAGE, FW_DAMAGE_CRUSH, .attacker = news->other, .inflictor = news->other});
        break;
    case FW_RIGID_WOKE:
        callback = type->woke;
        break;
    case FW_RIGID_SLEPT:
        prop->attacker = FW_NO_ENTITY;
        callback = type->slept;
        break;
    case FW_RIGID_LOST:
        callback = type->left_world;
        break;
    case FW_RIGID_BROKE:
        callback = type->constraint_broke;
        break;
    }
    if (callback) {
        callback(fw_self_for(world, record));
    }
}

// What the callbacks cause waits for the next tick.
void fw_tell_prop_news(fw_props *props) {
    fw_rigid_scene *scene = props->scene;
    props->impact_budget =
        fw_min(props->impact_budget + IMPACTS_A_SECOND * fw_tick_interval(props->server->world), IMPACTS_AT_ONCE);
    uint32_t due = scene->news.count;
    for (uint32_t i = 0; i < due; i++) {
        fw_rigid_news news = scene->news.items[i];
        tell(props, &news);
    }
    scene->news.count -= due;
    if (scene->news.count > 0) {
        memmove(scene->news.items, scene->news.items + due, scene->news.count * sizeof *scene->news.items);
    }
}
