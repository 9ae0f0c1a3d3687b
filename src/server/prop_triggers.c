// Props in triggers. A prop's bounds are swept along its last move; it is looked at again only when it, or a trigger
// around it, changes.
#include <stdlib.h>

#include "server/props.h"

// How hard a sideways push may drive a prop towards its speed, in u/s^2.
#define WIND_ACCELERATION 2000.0f

static bool take_out(fw_entity_list *list, fw_entity entity) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (fw_entity_equal(list->items[i], entity)) {
            memmove(list->items + i, list->items + i + 1, (--list->count - i) * sizeof entity);
            return true;
        }
    }
    return false;
}

static bool holds(const fw_entity_list *list, fw_entity entity) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (fw_entity_equal(list->items[i], entity)) {
            return true;
        }
    }
    return false;
}

void fw_await_triggers(fw_props *props, fw_prop *prop) {
    if (prop && prop->is_prop && !prop->awaits_triggers) {
        prop->awaits_triggers = true;
        fw_array_push(&props->awaiting_triggers, FW_MEM_PROPS, prop->entity);
    }
}

void fw_sync_trigger(fw_props *props, fw_prop *trigger, bool is_trigger) {
    trigger->is_trigger = is_trigger;
    for (uint32_t i = 0; i < trigger->touches.count; i++) {
        fw_await_triggers(props, fw_find_prop(props, trigger->touches.items[i]));
    }
    fw_find_in_tree(&props->scene->tree, fw_world_bounds(props->server->world, trigger->entity), &props->found);
    for (uint32_t i = 0; i < props->found.count; i++) {
        fw_await_triggers(props, fw_find_prop(props, fw_rigid_at(props->scene, props->found.items[i])->desc.owner));
    }
}

void fw_drop_touches(fw_props *props, fw_prop *prop) {
    for (uint32_t i = 0; i < prop->touches.count; i++) {
        fw_prop *other = fw_find_prop(props, prop->touches.items[i]);
        if (other && prop->is_prop) {
            fw_array_push(&props->ended, FW_MEM_PROPS, (fw_prop_touch){.trigger = other->entity, .prop = prop->entity});
        } else if (other) {
            take_out(&other->touches, prop->entity);
        }
    }
    prop->touches.count = 0;
}

int fw_find_touching_props(const fw_props *props, fw_entity trigger, fw_entity *found, int count, int capacity) {
    const fw_prop *known = fw_find_prop(props, trigger);
    if (!known || known->is_prop) {
        return count;
    }
    for (int i = 0; i < (int)known->touches.count && count + i < capacity; i++) {
        found[count + i] = known->touches.items[i];
    }
    return count + (int)known->touches.count;
}

static void end_touch(fw_props *props, fw_entity trigger, fw_entity entity) {
    fw_prop *known = fw_find_prop(props, trigger), *prop = fw_find_prop(props, entity);
    if (prop) {
        take_out(&prop->touches, trigger);
    }
    if (known && take_out(&known->touches, entity)) {
        fw_tell_touched(props->server->world, trigger, FW_TOUCH_END, entity);
    }
}

typedef struct sweeping {
    fw_props *props;
    fw_entity prop;
    fw_sweep sweep;
} sweeping;

static void try_trigger(const fw_body *trigger, void *user) {
    const sweeping *run = user;
    const fw_space *space = &run->props->server->space;
    fw_sweep there = run->sweep;
    there.start = there.end;
    fw_trace way = fw_body_trace(space, trigger, &run->sweep);
    bool inside = fw_body_trace(space, trigger, &there).start_solid;
    if (inside || (!way.start_solid && way.fraction < 1)) {
        fw_array_push(&run->props->met, FW_MEM_PROPS,
                      (fw_prop_touch){trigger->entity, run->prop, way.start_solid ? 0 : way.fraction, inside});
    }
}

static int along_the_way(const void *a, const void *b) {
    const fw_prop_touch *first = a, *second = b;
    if (first->fraction != second->fraction) {
        return first->fraction < second->fraction ? -1 : 1;
    }
    return (int)first->trigger.index - (int)second->trigger.index;
}

// Fills `met` with the triggers that admit the prop.
static void find_triggers(fw_props *props, fw_prop *prop) {
    fw_bounds bounds = fw_rigid_bounds(fw_rigid_at(props->scene, prop->body));
    fw_vec3 middle = fw_bounds_center(bounds);
    sweeping run = {
        props, prop->entity, {prop->swept_from, middle, fw_bounds_move(bounds, fw_scale(middle, -1)), FW_MASK_ALL}};
    const fw_space *space = fw_server_space(props->server);
    prop->swept_from = middle;
    props->met.count = 0;
    fw_space_visit(space, &space->triggers, &run.sweep, try_trigger, &run);
    if (props->met.count > 1) {
        qsort(props->met.items, props->met.count, sizeof *props->met.items, along_the_way);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < props->met.count; i++) {
        fw_entity trigger = props->met.items[i].trigger;
        if (trigger.index != prop->entity.index && fw_trigger_admits(props->server->world, trigger, prop->entity)) {
            props->met.items[kept++] = props->met.items[i];
        }
    }
    props->met.count = kept;
}

static fw_vec3 launched(const fw_move_effect *effect, const fw_rigid *body, float gravity) {
    fw_vec3 way = fw_sub(effect->launch, body->center);
    float seconds = 0;
    switch (effect->launch_mode) {
    case FW_LAUNCH_ADD:
        return fw_add(body->velocity, effect->launch);
    case FW_LAUNCH_SET:
        return effect->launch;
    case FW_LAUNCH_APEX:
        seconds = way.z > 0 && gravity > 0 ? sqrtf(2 * way.z / gravity) : 0;
        break;
    case FW_LAUNCH_REACH:
        way.z = effect->launch.z - fw_rigid_bounds(body).min.z;
        seconds = effect->launch_speed > 0 ? fw_length(way) / effect->launch_speed : 0;
        break;
    default:
        break;
    }
    return seconds > 0 ? fw_add(fw_scale(way, 1 / seconds), fw_v3(0, 0, gravity * seconds / 2)) : body->velocity;
}

// Sideways it carries, and up or down it accelerates, as with players.
static fw_vec3 blown(fw_vec3 velocity, fw_vec3 push, float seconds) {
    fw_vec3 sideways = {push.x, push.y, 0}, way = fw_normalize(sideways);
    float lacking = fw_clamp(fw_length(sideways) - fw_dot(velocity, way), 0, WIND_ACCELERATION * seconds);
    return fw_add(fw_add_scaled(velocity, way, lacking), fw_v3(0, 0, push.z * seconds));
}

// Gives whether it was teleported. The middle of its underside goes where a player's feet would.
static bool apply_effect(fw_props *props, const fw_prop *prop, const fw_move_effect *effect, bool inside) {
    fw_world *world = props->server->world;
    fw_rigid *body = fw_rigid_at(props->scene, prop->body);
    if (effect->sets_gravity && isfinite(effect->gravity_scale)) {
        body->gravity_scale = effect->gravity_scale != 0 ? effect->gravity_scale : 1;
    }
    fw_vec3 velocity = launched(effect, body, props->scene->gravity * body->gravity_scale);
    velocity = inside ? blown(velocity, effect->push, fw_tick_interval(world)) : velocity;
    velocity = effect->teleport_mode && effect->sets_exit_velocity ? effect->exit_velocity : velocity;
    if (!fw_vec3_equal(velocity, body->velocity) && body->awake_place) {
        fw_rigid_set_velocity(props->scene, prop->body, velocity, body->spin);
    }
    if (effect->teleport_mode == FW_TELEPORT_NONE) {
        return false;
    }
    fw_bounds bounds = fw_rigid_bounds(body);
    fw_vec3 underside = {fw_bounds_center(bounds).x, fw_bounds_center(bounds).y, bounds.min.z};
    fw_vec3 offset =
        fw_sub(effect->destination.origin, effect->teleport_mode == FW_TELEPORT_TO ? underside : fw_v3(0, 0, 0));
    fw_vec3 origin = fw_add(fw_rigid_origin(body), offset);
    fw_teleport(world, prop->entity, &origin, NULL, NULL);
    return true;
}

static void touch_triggers(fw_props *props, fw_prop *prop) {
    fw_world *world = props->server->world;
    fw_entity entity = prop->entity;
    find_triggers(props, prop);
    for (uint32_t i = prop->touches.count; i-- > 0;) {
        bool is_met = i >= prop->touches.count;
        for (uint32_t j = 0; j < props->met.count && !is_met; j++) {
            is_met = fw_entity_equal(props->met.items[j].trigger, prop->touches.items[i]);
        }
        if (!is_met) {
            end_touch(props, prop->touches.items[i], entity);
        }
    }
    bool was_teleported = false;
    for (uint32_t i = 0; i < props->met.count && !was_teleported && prop->is_prop && prop->body; i++) {
        fw_prop_touch touch = props->met.items[i];
        fw_move_effect effect = {0};
        bool has_effect = fw_effect_of(world, touch.trigger, entity, &effect);
        bool is_new = !holds(&prop->touches, touch.trigger);
        if (has_effect && is_new) {
            fw_rigid_wake(props->scene, prop->body);
        }
        was_teleported = has_effect && apply_effect(props, prop, &effect, touch.inside);
        if (is_new) {
            fw_entity_list *touchers = &fw_ensure_prop(props, touch.trigger)->touches;
            fw_array_push(touchers, FW_MEM_PROPS, entity);
            fw_array_push(&prop->touches, FW_MEM_PROPS, touch.trigger);
            fw_tell_touched(world, touch.trigger, FW_TOUCH_START, entity);
        }
        fw_tell_touched(world, touch.trigger, FW_TOUCH_ONGOING, entity);
        if (!touch.inside || was_teleported) {
            end_touch(props, touch.trigger, entity);
        }
    }
}

// Those that the triggers disturb wait for the next tick.
void fw_run_prop_triggers(fw_props *props) {
    for (uint32_t i = 0; i < props->ended.count; i++) {
        end_touch(props, props->ended.items[i].trigger, props->ended.items[i].prop);
    }
    props->ended.count = 0;
    fw_entity_list *waiting = &props->awaiting_triggers;
    uint32_t due = waiting->count;
    for (uint32_t i = 0; i < due; i++) {
        fw_prop *prop = fw_find_prop(props, waiting->items[i]);
        if (prop) {
            prop->awaits_triggers = false;
        }
        if (prop && prop->is_prop && prop->body) {
            touch_triggers(props, prop);
        }
    }
    waiting->count -= due;
    if (waiting->count > 0) {
        memmove(waiting->items, waiting->items + due, waiting->count * sizeof *waiting->items);
    }
}
