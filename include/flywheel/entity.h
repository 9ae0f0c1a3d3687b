// Making, finding, changing and wiring entities. Given a handle that is none or gone, a function does nothing and gives
// NULL, false, zero or none.
#ifndef FLYWHEEL_ENTITY_H
#define FLYWHEEL_ENTITY_H

#include "flywheel/class.h"

#define FW_NO_ENTITY ((fw_entity){0, 0})

enum {
    FW_ENTITY_LIMIT = 262144
};

typedef enum fw_solid {
    FW_SOLID_NOT,
    FW_SOLID_BLOCKS,   ///< Stops traces and players
    FW_SOLID_TRIGGER,  ///< Is touched
    FW_SOLID_TO_SHOTS, ///< Stops traces, but players pass through
} fw_solid;

/// What every entity has. Change it through the functions below or fw_set_field(). Later releases add members at the
/// end.
typedef struct fw_common {
    const char *classname, *name;
    const char *target, *damage_filter, *parent_name;
    const char *model;  ///< "*N" is a brush model; a path ending in .gltf, .glb, .obj, .md3 or .mdl is a model file
    fw_pose pose;       ///< In the world
    fw_pose local_pose; ///< Relative to the parent; without one, the same as `pose`
    fw_entity parent;
    fw_bounds bounds; ///< Of its model or its box, around its origin
    int spawnflags;
    int health, team;
    float speed;
    fw_color color;
    int render_mode; ///< Source's: with 0 the colour's alpha is ignored, and 10 is not drawn
    fw_solid solid;  ///< An entity with a brush model starts solid and visible
    bool visible;
    bool has_brushes;
    bool moving;
    bool removed;         ///< It goes at the end of this tick, and neither thinks nor is touched meanwhile
    bool has_model_shape; ///< Its shape comes from its model file, and turns with it
    float model_scale;    ///< The key `modelscale`
} fw_common;

/// Valid while the entity is.
const fw_common *fw_common_of(const fw_world *world, fw_entity entity);
static inline bool fw_exists(const fw_world *world, fw_entity entity) {
    return fw_common_of(world, entity) != NULL;
}
/// Any entity as its callbacks see it, if its class is `class_name` or based on it; NULL stands for any class.
/// Otherwise, and if `world` is NULL, `entity` is none and `data` NULL.
fw_self fw_self_of(fw_world *world, fw_entity entity, const char *class_name);

// Life

typedef struct fw_key_value {
    const char *key, *value;
} fw_key_value;

/// An entity with its defaults, to give keys and then spawn. An unknown class warns once and makes an entity with the
/// common fields alone. Past FW_ENTITY_LIMIT, which keeps room for every player, it gives none.
fw_entity fw_create_entity(fw_world *world, const char *classname);
/// As a map does: an output's key adds a connection. An unknown key or a bad value warns once and gives false.
bool fw_set_key(fw_world *world, fw_entity entity, const char *key, const char *value);
/// Attaches each to its parent, then spawns them all, then activates them all.
void fw_spawn_entities(fw_world *world, const fw_entity *entities, int count);
/// The three steps in one.
fw_entity fw_spawn(fw_world *world, const char *classname, const fw_key_value *keys, int key_count);
/// The same, at a place in the world.
fw_entity fw_spawn_at(fw_world *world, const char *classname, fw_pose pose, const fw_key_value *keys, int key_count);
/// At the end of the tick; its children are let go. The world and players cannot be removed.
void fw_remove(fw_world *world, fw_entity entity);
/// The keys that the map gave it, which last as long as the world. None if it was made later.
const fw_key_value *fw_map_keys(const fw_world *world, fw_entity entity, int *count);

// Finding

/// Writes up to `capacity` of the entities that an output with this target would reach, and gives how many there are:
/// a name or a pattern ending in '*', else a classname, or "!activator" and its kin. `context` may be NULL.
int fw_find_all(fw_world *world, const char *target, const fw_signal *context, fw_entity *found, int capacity);
/// The first of them.
fw_entity fw_find(fw_world *world, const char *target, const fw_signal *context);
/// Every entity in turn: start with none, and stop at none.
fw_entity fw_next_entity(const fw_world *world, fw_entity previous);
/// A parent's children in turn, in the same way.
fw_entity fw_next_child(const fw_world *world, fw_entity parent, fw_entity previous);
/// Whether a name matches a pattern as targets do: in any letter case, with '*' for any remainder.
bool fw_name_matches(const char *pattern, const char *name);

// Fields

/// By key or member name. Its type is FW_TYPE_NONE if there is no such field.
fw_value fw_get_field(const fw_world *world, fw_entity entity, const char *name);
/// Converts the value. False if there is no such field, it is read-only, or the value does not fit.
bool fw_set_field(fw_world *world, fw_entity entity, const char *name, fw_value value);
/// As an input's value is converted. Text made here is overwritten by the next conversion. False if it does not fit.
bool fw_convert_value(fw_world *world, fw_value *value, fw_type type);
/// A copy that lasts as long as the world. Equal texts share one; past 64 MiB of them it warns and gives "".
const char *fw_keep_text(fw_world *world, const char *text);

/// Has clients told of a networked field that was written through a pointer kept from earlier. The entity's own
/// callbacks, fw_self_of() and fw_set_field() do this already.
void fw_mark_changed(fw_world *world, fw_entity entity);

/// It kills nobody and fires nothing: fw_deal_damage() does that.
void fw_set_health(fw_world *world, fw_entity entity, int health);
/// The key `TeamNum`. As in Source, 1 is for spectators, and sides start at 2.
void fw_set_team(fw_world *world, fw_entity entity, int team);
void fw_set_solid(fw_world *world, fw_entity entity, fw_solid solid);
void fw_set_visible(fw_world *world, fw_entity entity, bool visible);
/// The shape of an entity that has no brushes. It never rotates, and it stays whatever model file the entity gets.
void fw_set_box(fw_world *world, fw_entity entity, fw_bounds box);
/// Sets the key `model`. A first model file makes the entity visible, and gives it bounds and a shape for when it is
/// solid. A file that cannot be loaded warns once and is a 16-unit cube. A missing .mdl, NULL or "" takes the
/// model away.
void fw_set_model(fw_world *world, fw_entity entity, const char *name);
/// Which of an .mdl's sets of materials it is drawn with, from 0. One that the model lacks is drawn as the first.
void fw_set_skin(fw_world *world, fw_entity entity, int skin);

/// What a model file collides as. Later releases add kinds at the end.
typedef enum fw_model_shape {
    FW_MODEL_HULLS,     ///< The convex hull of each of its meshes for collision; without any, of the whole
    FW_MODEL_TRIANGLES, ///< The same; without any, the triangles that are drawn. These have no inside
    FW_MODEL_BOX,       ///< Its bounds
} fw_model_shape;

/// It also undoes fw_set_box().
void fw_set_model_shape(fw_world *world, fw_entity entity, fw_model_shape shape);

// Place and motion. Children follow their parent.

/// Puts it there at once and ends its motion. Nothing is pushed, and the jump is not drawn blended.
void fw_set_pose(fw_world *world, fw_entity entity, fw_pose pose);
void fw_set_local_pose(fw_world *world, fw_entity entity, fw_pose local_pose);
/// The entity keeps its place in the world. None lets it go. False for a loop, or a chain over 64 deep.
bool fw_set_parent(fw_world *world, fw_entity entity, fw_entity parent);

/// A motion is a function of time, in the parent's frame, and replaces the one before. While the entity or its children
/// are solid they carry and push players; a player who cannot give way holds the motion up.
/// This one is straight and even, with angles taken as written (0 to 720 turns twice). Begun in `arrived`, it starts at
/// the exact instant of that arrival, so a route loses no time at its corners.
void fw_move_to(fw_world *world, fw_entity entity, fw_pose local_pose, float seconds);
/// The same to a pose in the world, with each angle turning the short way round.
void fw_steer_to(fw_world *world, fw_entity entity, fw_pose pose, float seconds);
/// For ever, at so many units and degrees a second.
void fw_move_at(fw_world *world, fw_entity entity, fw_pose rate);
/// Swings about its present pose by amplitude * sin(2 pi (t / period + phase)).
void fw_oscillate(fw_world *world, fw_entity entity, fw_pose amplitude, float period, float phase);
void fw_stop_moving(fw_world *world, fw_entity entity);
/// Its motion is never held up: a player who cannot give way is passed through, and `blocked` is still called.
void fw_set_unstoppable(fw_world *world, fw_entity entity, bool unstoppable);

// Thinking

/// Calls `think` once, at the first tick that is so long after now, and never in this one. Asked from `think` itself it
/// counts from when that was due, so a period does not drift. It replaces an earlier wish.
void fw_think_after(fw_self self, float seconds);
void fw_cancel_think(fw_self self);
/// Below zero if no think is wanted.
float fw_time_to_think(fw_self self);

// Inputs and outputs

/// Queues the output's connections, the newest first.
void fw_fire_output(fw_self self, fw_output *output, fw_entity activator, fw_value value);
/// Queues an input for whatever `target` names when it is due. `signal` may be NULL.
void fw_fire(fw_world *world, const char *target, const char *input, const fw_signal *signal, float delay);
/// The same for one entity.
void fw_fire_at(fw_world *world, fw_entity entity, const char *input, const fw_signal *signal, float delay);
/// Drops the queued events that this entity fired.
void fw_cancel_events(fw_world *world, fw_entity caller);
bool fw_output_is_connected(const fw_output *output);
/// In seconds.
float fw_longest_delay(const fw_world *world, const fw_output *output);

typedef void fw_listener(fw_world *world, const fw_signal *signal, void *user, int64_t token);
/// Connects an output to a function, which is called through the queue like an input. False if there is no such output.
bool fw_listen(fw_world *world, fw_entity entity, const char *output, fw_listener *listener, void *user, int64_t token);
/// Ends the connections of this entity that fw_listen() made with this token.
void fw_stop_listening(fw_world *world, fw_entity entity, int64_t token);

#endif
