// The props' part of the tick, and the level's hulls.
#include "server/props.h"

// A section this near a player has its hulls built before a prop needs them.
#define PLAYER_REACH 1024.0f
// A prop this far beside or below everything has left the world. Above, it may yet come down.
#define WORLD_MARGIN 2048.0f
#define SKY_MARGIN 32768.0f

static bool is_or_rides_prop(const fw_body *body, const void *user) {
    const fw_props *props = user;
    const fw_prop *prop = fw_find_prop(props, body->entity);
    return prop && (prop->is_prop || fw_rigid_at(props->scene, prop->body)->carrier);
}

static fw_trace trace_fixed_things(void *user, const fw_sweep *sweep) {
    const fw_props *props = user;
    return fw_space_trace(&props->server->space, sweep, &(fw_trace_filter){.passes = is_or_rides_prop, .user = props});
}

static bool has_liquid(const fw_level *level) {
    uint32_t contents = 0;
    for (uint32_t i = 0; i < level->brushes.count; i++) {
        contents |= level->brushes.items[i].contents;
    }
    return contents & FW_MASK_LIQUID;
}

static void add_sections(fw_props *props, const fw_level *level) {
    props->sections = FW_NEW_ARRAY(FW_MEM_PROPS, fw_prop_section, level->sections.count);
    for (uint32_t i = 0; i < level->sections.count; i++) {
        const fw_section *section = &level->sections.items[i];
        if (section->brushes.count + section->triangles.count > 0) {
            fw_form *form = &props->sections[i].form;
            *form = (fw_form){level,
                              {level->section_brushes.items, section->brushes},
                              {level->section_triangles.items, section->triangles},
                              .bounds = section->solid_bounds};
            fw_rigid_add(props->scene, &(fw_rigid_desc){FW_WORLD_ENTITY, form, .group = FW_GROUP_LEVEL});
            props->playground = fw_bounds_union(props->playground, form->bounds);
        }
    }
}

static float gravity_of(fw_server *server) {
    return fw_current_move_params(&server->movement, server->world->desc.level->dialect)->gravity *
           fw_level_gravity_factor(server->world);
}

fw_props *fw_props_of(fw_server *server) {
    if (!server->props) {
        const fw_level *level = server->world->desc.level;
        fw_props *props = server->props = FW_NEW(FW_MEM_PROPS, fw_props);
        props->server = server;
        props->level = level;
        props->scene = fw_rigid_scene_create(&(fw_rigid_scene_desc){trace_fixed_things, props, has_liquid(level)});
        props->brush_forms = FW_NEW_ARRAY(FW_MEM_PROPS, fw_form, level->models.count);
        add_sections(props, level);
    }
    return server->props;
}

void fw_props_destroy(fw_props *props) {
    const fw_level *level = props->level;
    for (uint32_t i = 0; i < props->by_index.count; i++) {
        fw_prop *prop = props->by_index.items[i];
        if (prop) {
            fw_form_unload(&prop->box);
            fw_array_free(&prop->touches);
            fw_free(prop);
        }
    }
    for (uint32_t i = 0; i < level->sections.count; i++) {
        fw_form_unload(&props->sections[i].form);
    }
    for (uint32_t i = 0; i < level->models.count; i++) {
        fw_form_unload(&props->brush_forms[i]);
    }
    for (uint32_t i = 0; i < props->file_forms.count; i++) {
        fw_form_unload(props->file_forms.items[i].form);
        fw_free(props->file_forms.items[i].form);
    }
    fw_array_free(&props->by_index);
    fw_array_free(&props->file_forms);
    fw_array_free(&props->belts);
    fw_array_free(&props->awaiting_triggers);
    fw_array_free(&props->met);
    fw_array_free(&props->ended);
    fw_array_free(&props->found);
    fw_free(props->sections);
    fw_free(props->brush_forms);
    fw_rigid_scene_destroy(props->scene);
    fw_free(props);
}

// A belt's speed is its class's own business, so it is asked each tick.
static void run_belts(fw_props *props) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < props->belts.count; i++) {
        const fw_prop *belt = fw_find_prop(props, props->belts.items[i]);
        if (!belt) {
            continue;
        }
        props->belts.items[kept++] = belt->entity;
        const fw_entity_record *record = fw_record_of(props->server->world, belt->entity);
        fw_move_effect effect = {0};
        fw_self self = {props->server->world, belt->entity, record->data};
        bool runs = record->type->desc.move_effect(self, FW_NO_ENTITY, &effect) && fw_vec3_is_finite(effect.push);
        fw_vec3 velocity = runs ? effect.push : fw_v3(0, 0, 0);
        if (belt->body && !fw_vec3_equal(fw_rigid_at(props->scene, belt->body)->belt, velocity)) {
            fw_rigid_at(props->scene, belt->body)->belt = velocity;
            if (props->has_stepped) {
                fw_rigid_wake_neighbours(props->scene, belt->body);
            }
        }
    }
    props->belts.count = kept;
}

static void check_if_lost(fw_props *props, fw_prop *prop, const fw_rigid *body) {
    fw_bounds world = fw_bounds_expand(props->playground, WORLD_MARGIN);
    world.max.z += SKY_MARGIN;
    bool was_lost = prop->is_lost;
    prop->is_lost = !fw_bounds_overlap(world, (fw_bounds){body->center, body->center});
    if (prop->is_lost) {
        fw_rigid_sleep(props->scene, prop->body);
    }
    if (prop->is_lost && !was_lost) {
        fw_array_push(&props->scene->news, FW_MEM_PROPS,
                      (fw_rigid_news){.kind = FW_RIGID_LOST, .entity = prop->entity});
    }
}

static void move_entities(fw_props *props) {
    fw_world *world = props->server->world;
    fw_rigid_scene *scene = props->scene;
    for (uint32_t i = 0; i < scene->moved.count; i++) {
        const fw_rigid *body = fw_rigid_at(scene, scene->moved.items[i]);
        fw_prop *prop = fw_find_prop(props, body->desc.owner);
        prop->pose = (fw_pose){fw_rigid_origin(body), fw_turn_to_angles(body->turn)};
        fw_place(world, fw_record_of(world, prop->entity), prop->pose, true);
        fw_await_triggers(props, prop);
        check_if_lost(props, prop, body);
    }
    fw_rigid_forget_moves(scene);
}

void fw_server_run_props(fw_server *server) {
    fw_props *props = server->props;
    if (!props) {
        return;
    }
    fw_server_space(server);
    fw_sync_props(props);
    run_belts(props);
    if (props->has_stepped) {
        fw_rigid_set_gravity(props->scene, gravity_of(server));
    } else {
        props->scene->gravity = gravity_of(server);
    }
    fw_handle_props(props);
    fw_rigid_step(props->scene, fw_tick_interval(server->world));
    fw_end_handling(props);
    props->has_stepped = true;
    move_entities(props);
    fw_carry_riders(props);
    fw_tell_prop_news(props);
    fw_run_prop_triggers(props);
    fw_draw_props(props);
}

static bool is_near_player(const fw_server *server, fw_bounds bounds) {
    bounds = fw_bounds_expand(bounds, PLAYER_REACH);
    for (uint32_t i = 0; i < server->players.count; i++) {
        fw_vec3 origin = server->players.items[i]->shared.move.origin;
        if (fw_bounds_overlap(bounds, (fw_bounds){origin, origin})) {
            return true;
        }
    }
    return false;
}

void fw_server_keep_hulls(fw_server *server) {
    fw_props *props = server->props;
    if (!props) {
        return;
    }
    int64_t tick = server->world->tick, linger = fw_ticks_in(server->world, fw_convar_float(server->stream_linger));
    bool may_build = true; // One a tick, to spread the cost
    for (uint32_t i = 0; i < props->level->sections.count; i++) {
        fw_prop_section *section = &props->sections[i];
        fw_form *form = &section->form;
        if (form->was_used || (form->level && is_near_player(server, form->bounds))) {
            section->wanted_tick = tick;
            form->was_used = false;
            if (may_build && !form->is_loaded) {
                fw_form_load(form);
                may_build = false;
            }
        } else if (form->is_loaded && tick - section->wanted_tick > linger) {
            fw_form_unload(form);
        }
    }
}

uint32_t fw_resident_hull_sections(const fw_server *server) {
    uint32_t count = 0;
    for (uint32_t i = 0; server->props && i < server->props->level->sections.count; i++) {
        count += server->props->sections[i].form.is_loaded;
    }
    return count;
}
