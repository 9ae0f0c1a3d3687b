// Entity classes.
#ifndef FLYWHEEL_CLASS_H
#define FLYWHEEL_CLASS_H

#include "flywheel/field.h"

typedef struct fw_registry fw_registry;
typedef struct fw_player_move fw_player_move;
typedef struct fw_projectile fw_projectile;
typedef struct fw_impact fw_impact;

/// Source's bits.
enum {
    FW_DAMAGE_CRUSH = 1 << 0,
    FW_DAMAGE_BULLET = 1 << 1,
    FW_DAMAGE_SLASH = 1 << 2,
    FW_DAMAGE_BURN = 1 << 3,
    FW_DAMAGE_FALL = 1 << 5,
    FW_DAMAGE_BLAST = 1 << 6,
    FW_DAMAGE_CLUB = 1 << 7,
    FW_DAMAGE_DROWN = 1 << 14,
};

/// Later releases add members at the end.
typedef struct fw_damage {
    float amount;        ///< Below zero it heals
    uint32_t type;       ///< FW_DAMAGE_*
    fw_entity attacker;  ///< Who is to blame
    fw_entity inflictor; ///< What did it
    fw_vec3 knockback;   ///< Added to a player's velocity; a rigid body gets the same impulse
    fw_vec3 point;       ///< Where it strikes a rigid body; zero for the centre of mass
} fw_damage;

typedef enum fw_launch_mode {
    FW_LAUNCH_NONE,
    FW_LAUNCH_ADD,   ///< Add `launch` to the velocity
    FW_LAUNCH_SET,   ///< Make `launch` the velocity
    FW_LAUNCH_APEX,  ///< Throw the hull's middle so that the top of its arc is at the point `launch`
    FW_LAUNCH_REACH, ///< Throw the feet to the point `launch`, covering the straight line to it at `launch_speed`
    FW_LAUNCH_TIMED, ///< The same, in `launch_seconds`
} fw_launch_mode;

typedef enum fw_teleport_mode {
    FW_TELEPORT_NONE,
    FW_TELEPORT_TO, ///< To `destination`
    FW_TELEPORT_BY, ///< By the offset `destination.origin`
} fw_teleport_mode;

/// What an entity does to the movement of a player who touches it, or stands on it. It is data, not code, so that it
/// runs inside the player's command. Overlapping effects combine the same way in any order: pushes add up, then come
/// launches, gravity, and the first teleport on the path. Later releases add members at the end.
typedef struct fw_move_effect {
    fw_vec3 push; ///< Base velocity for as long as the touch lasts
    bool push_on_ladders;
    fw_launch_mode launch_mode;
    fw_vec3 launch;
    float launch_speed;
    bool sets_gravity;
    float gravity_scale;
    fw_teleport_mode teleport_mode;
    fw_pose destination;
    bool sets_view; ///< Look along `destination.angles`
    bool sets_exit_velocity;
    fw_vec3 exit_velocity;
    bool launch_exceeds_limit; ///< `sv_maxvelocity` does not slow this throw
    float launch_seconds;
} fw_move_effect;

enum {
    FW_CLASS_ABSTRACT = 1 << 0,      ///< Only a base for others. This one flag is not inherited
    FW_CLASS_SPAWN_POINT = 1 << 1,   ///< Players start here
    FW_CLASS_SPAWNS_FIRST = 1 << 2,  ///< Before the rest of the map. What it removes then never spawns
    FW_CLASS_ANY_KEYS = 1 << 3,      ///< Unknown keys give no warning
    FW_CLASS_BRUSH = 1 << 4,         ///< Mappers make it from brushes
    FW_CLASS_NETWORKED = 1 << 5,     ///< Clients get it even if it has no shape and no networked field
    FW_CLASS_ALWAYS_SENT = 1 << 6,   ///< The same, and wherever they are
    FW_CLASS_NO_MODEL_FILE = 1 << 7, ///< Its key `model` never loads a file
};

/// Every callback is optional. Later releases add members at the end.
typedef struct fw_class {
    const char *name; ///< On a Quake 3 level, the class "q3_NAME" stands in for NAME
    /// A class registered earlier. This one's struct starts with its struct, and gets its fields, its flags and the
    /// callbacks left NULL here. A field hides an inherited or a common one of the same name.
    const char *base;
    const char *help;
    size_t size;
    const fw_field *fields;
    int field_count;
    uint32_t flags;

    void (*spawn)(fw_self self);    ///< Its keys are set and its parent is attached
    void (*activate)(fw_self self); ///< Everything that was made with it has spawned
    void (*think)(fw_self self);    ///< When fw_think_after() said
    void (*destroy)(fw_self self);  ///< Its last call, at removal or the map's end; only if it had spawned

    /// A player's use key, or the input Use. The key looks past an entity that has no such callback to its parent.
    void (*use)(fw_self self, const fw_signal *signal);
    void (*damaged)(fw_self self, const fw_damage *damage);
    /// A trigger is touched only by what it admits; a filter answers here. `damage` is NULL unless a blow is being
    /// judged.
    bool (*admits)(fw_self self, fw_entity other, const fw_damage *damage);
    void (*start_touch)(fw_self self, fw_entity other); ///< Triggers only
    void (*touch)(fw_self self,
                  fw_entity other); ///< Each tick inside a trigger, or running into or standing on a solid
    void (*end_touch)(fw_self self, fw_entity other); ///< Triggers only. `other` may be gone
    /// Fills in a zeroed effect and gives true, or gives false for none. It must change nothing. Clients predict with
    /// an answer that is a round trip old, so it should not depend on where the player is.
    bool (*move_effect)(fw_self self, fw_entity player, fw_move_effect *effect);

    void (*arrived)(fw_self self);                    ///< At the end of fw_move_to()
    void (*blocked)(fw_self self, fw_entity blocker); ///< Each tick that a player keeps it from moving
    void (*unblocked)(fw_self self);
    /// False has the use key pass it by, as if it had no `use`. The input Use arrives all the same.
    bool (*usable)(fw_self self);
    /// It got another parent or lost its own, so the local poses that it remembers are out of date.
    void (*reparented)(fw_self self, fw_pose old_local_pose);

    /// Instead of `size`, to build on a class whose struct is private: the size of a struct of this class's own, which
    /// its table describes and fw_added_data() gives. `self.data` stays the base's.
    size_t added_size;
    /// Makes it a class for fw_move_launch(). It runs after each of the owner's commands, on the server and on the
    /// owner's client, under the rules of a move hook.
    void (*simulate)(fw_projectile *projectile, fw_player_move *move);

    /// A rigid body struck it, or it is one and struck something, at 40 u/s or more. These all run in `tick.props`.
    void (*impact)(fw_self self, const fw_impact *impact);
    void (*woke)(fw_self self);
    void (*slept)(fw_self self);
    void (*left_world)(fw_self self);       ///< Its body is far outside the level, and has been put to sleep
    void (*constraint_broke)(fw_self self); ///< The one that it owned, by one of its limits
    void (*picked_up)(fw_self self, fw_entity player);
    void (*dropped)(fw_self self, fw_entity player, bool thrown); ///< However the hold ended, but for its own removal
} fw_class;

/// Copies the description and the table, but not their strings. A later class of the same name replaces an earlier
/// one, so a game can replace a stock class, or extend it by naming it as its own base. A faulty description logs the
/// cause, gives false, and keeps the engine from starting.
bool fw_register_class(fw_registry *registry, const fw_class *desc);

/// The struct of `added_size` that a class in the entity's line of descent added. NULL if there is no such class.
void *fw_added_data(fw_self self, const char *class_name);
/// The callbacks that a class in the entity's line of descent inherited, for its own to pass a call on to. Any may be
/// NULL.
const fw_class *fw_base_of(fw_self self, const char *class_name);

#endif
