// Entities as rigid bodies. A map has none of this until its first prop, and then every solid entity has a body too.
#pragma once

#include "flywheel/physics.h"
#include "props/rigid.h"
#include "server/server.h"

#define FW_PLAYER_MASS 85.0f // In kg: it turns knockback into an impulse

typedef FW_ARRAY(fw_entity) fw_entity_list;

// What the props know of one entity. It stays where it is until the map ends, and serves each entity of its index.
typedef struct fw_prop {
    fw_entity entity;
    uint32_t body, joint; // In the scene; 0 for none
    fw_shape shape;       // That the body was made from
    fw_form box;          // Its form, if that is a plain box
    fw_pose pose;         // The entity's, and its count of jumps, when the two last agreed
    uint32_t placements;

    bool is_prop; // fw_add_physics() was called; the rest of this group is for those
    fw_physics_desc desc;
    bool has_kind;
    fw_surface_kind kind;
    fw_entity attacker;  // Who last set it going, until it sleeps
    int64_t quiet_until; // The tick before which it makes no event "impact"
    bool is_lost;        // It has left the world
    bool awaits_triggers;
    fw_vec3 swept_from; // The middle of its bounds when triggers were last looked for

    bool is_trigger, is_belt;
    fw_entity_list touches; // A prop's triggers, or a trigger's props
} fw_prop;

typedef struct fw_prop_section {
    fw_form form;
    int64_t wanted_tick;
} fw_prop_section;

typedef struct fw_file_form {
    fw_shape shape;
    fw_form *form;
} fw_file_form;

typedef struct fw_prop_touch {
    fw_entity trigger, prop;
    float fraction;
    bool inside;
} fw_prop_touch;

typedef struct fw_props {
    fw_server *server;
    const fw_level *level;
    fw_rigid_scene *scene;
    FW_ARRAY(fw_prop *) by_index; // NULL where nothing was needed yet
    uint32_t prop_count;
    bool has_stepped;
    fw_bounds playground; // Around the level and every place that a body was put
    float impact_budget;  // Events that may still be made

    fw_prop_section *sections;
    fw_form *brush_forms; // By model
    FW_ARRAY(fw_file_form) file_forms;

    fw_entity_list belts, awaiting_triggers;
    FW_ARRAY(fw_prop_touch) met, ended;
    fw_number_list found;
} fw_props;

// props.c
// Made on first use.
fw_props *fw_props_of(fw_server *server);
void fw_props_destroy(fw_props *props);
// The stage tick.props.
void fw_server_run_props(fw_server *server);
// The stage tick.streaming: builds the hulls of the sections near players, and drops those long unused. A step builds
// what it finds missing, so this never shows in the simulation.
void fw_server_keep_hulls(fw_server *server);
// Those of the level's sections that have their hulls now.
uint32_t fw_resident_hull_sections(const fw_server *server);

// prop_bodies.c
// NULL if the entity has none yet.
fw_prop *fw_find_prop(const fw_props *props, fw_entity entity);
fw_prop *fw_ensure_prop(fw_props *props, fw_entity entity);
// Brings one entity's body up to date with it, or those of all that changed.
void fw_sync_prop(fw_props *props, const fw_entity_record *record);
void fw_sync_props(fw_props *props);
void fw_drop_body(fw_props *props, fw_prop *prop);

// physics.c
// NULL unless fw_add_physics() gave the entity a body, which is then up to date: fw_rigid_at(scene, prop->body).
fw_prop *fw_prop_of(fw_world *world, fw_entity entity);
// After the victim's class has heard of the blow.
void fw_knock_prop(fw_world *world, fw_entity victim, const fw_damage *damage);

// prop_news.c: tells classes and clients what happened in the step.
void fw_tell_prop_news(fw_props *props);

// prop_triggers.c
void fw_await_triggers(fw_props *props, fw_prop *prop);
// After a trigger came, went or moved.
void fw_sync_trigger(fw_props *props, fw_prop *trigger, bool is_trigger);
// For a prop or a trigger that is going. Triggers hear of it in the next fw_run_prop_triggers().
void fw_drop_touches(fw_props *props, fw_prop *prop);
void fw_run_prop_triggers(fw_props *props);
// Continues the list of fw_find_touchers().
int fw_find_touching_props(const fw_props *props, fw_entity trigger, fw_entity *found, int count, int capacity);

// handling.c: the first two come right before and after the step, and the third once the entities have moved.
void fw_handle_props(fw_props *props);
void fw_end_handling(fw_props *props);
void fw_carry_riders(fw_props *props);

// holding.c, for those: a hold that cannot go on is ended, the prop is steered, and after the step its load is judged.
void fw_review_hold(fw_props *props, fw_server_player *player);
void fw_steer_hold(fw_props *props, fw_server_player *player);
void fw_watch_burden(fw_props *props, fw_server_player *player);

// prop_debug.c
void fw_draw_props(fw_props *props);
