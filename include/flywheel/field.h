// Field tables. A class's one table gives its map keys, inputs and outputs, and drives scripts, `ent_dump`, the state
// hash and the entity reference. State that is not in the table is invisible to all of those.
#ifndef FLYWHEEL_FIELD_H
#define FLYWHEEL_FIELD_H

#include <stddef.h>

#include "flywheel/trace.h"

typedef struct fw_world fw_world;

/// The entity that a callback is for. `data` is its class's struct, which never moves.
typedef struct fw_self {
    fw_world *world;
    fw_entity entity;
    void *data;
} fw_self;

typedef struct fw_color {
    uint8_t r, g, b, a; ///< Give all four: where opacity counts, an `a` of 0 is unseen
} fw_color;

/// An output's connections. Only the engine looks inside.
typedef struct fw_output {
    uint32_t newest;
} fw_output;

typedef enum fw_type {
    FW_TYPE_NONE,
    FW_TYPE_BOOL,
    FW_TYPE_INT,
    FW_TYPE_FLOAT,
    FW_TYPE_VEC3,
    FW_TYPE_ANGLES,
    FW_TYPE_COLOR,
    FW_TYPE_STRING, ///< Never NULL. A field holds a literal or what fw_keep_text() gave
    FW_TYPE_ENTITY,
    FW_TYPE_TICK,
    FW_TYPE_ANY, ///< Of an input: the value comes as it was sent
} fw_type;

typedef struct fw_value {
    fw_type type;
    union {
        bool boolean;
        int integer;
        float number;
        fw_vec3 vector;
        fw_angles angles;
        fw_color color;
        const char *text;
        fw_entity entity;
        int64_t tick;
    };
} fw_value;

#define FW_NO_VALUE ((fw_value){.type = FW_TYPE_NONE})
#define FW_BOOL_VALUE(value) ((fw_value){.type = FW_TYPE_BOOL, .boolean = (value)})
#define FW_INT_VALUE(value) ((fw_value){.type = FW_TYPE_INT, .integer = (value)})
#define FW_FLOAT_VALUE(value) ((fw_value){.type = FW_TYPE_FLOAT, .number = (value)})
#define FW_VEC3_VALUE(value) ((fw_value){.type = FW_TYPE_VEC3, .vector = (value)})
#define FW_STRING_VALUE(value) ((fw_value){.type = FW_TYPE_STRING, .text = (value)})
#define FW_ENTITY_VALUE(value) ((fw_value){.type = FW_TYPE_ENTITY, .entity = (value)})

/// An input as it arrives. Either entity may be none, or gone.
typedef struct fw_signal {
    fw_value value;      ///< Of the type that the input declares
    fw_entity caller;    ///< Whose output this is
    fw_entity activator; ///< Who began the chain
} fw_signal;

typedef enum fw_field_kind {
    FW_FIELD_VALUE,
    FW_FIELD_INPUT,
    FW_FIELD_OUTPUT,
    FW_FIELD_SPAWNFLAG,  ///< Only describes a bit of `spawnflags`
    FW_FIELD_UNUSED_KEY, ///< A key that is accepted without a warning and has no effect
} fw_field_kind;

enum {
    FW_NETWORKED = 1 << 0,  ///< Clients get it
    FW_READ_ONLY = 1 << 1,  ///< Keys and scripts cannot set it
    FW_OWNER_ONLY = 1 << 2, ///< Of a player or a projectile: its own client gets it, and no other
    FW_PREDICTED = 1 << 3,  ///< Its own client gets it, and a wrong guess at it counts as a prediction error
};

/// Made by the macros below. Later releases add members at the end.
typedef struct fw_field {
    fw_field_kind kind;
    fw_type type;
    const char *member;
    size_t offset;
    const char *key; ///< Its name in maps, scripts and dumps. Without one, scripts and dumps use the member's name
    double initial;  ///< For a number or a bool; a spawnflag's bit
    const char *initial_text; ///< For any type, written as in a map
    uint32_t flags;
    int count;         ///< Given an array's first element, makes the keys KEY01, KEY02 and so on
    const char *input; ///< Also makes an input of this name that sets the value
    const char *help;
    void (*changed)(fw_self self); ///< After a key, an input or a script set it on a spawned entity
    void (*receive)(fw_self self, const fw_signal *signal);
    /// Of networked floats, vectors and angles: the step that they are rounded to, except for a client that predicts
    /// them. 0 sends them exactly.
    float precision;
} fw_field;

// clang-format off
// A member of another type does not compile.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define FW_MEMBER_(owner, name, c_type) .member = #name, .offset = _Generic(((owner *)0)->name, c_type: offsetof(owner, name))
#define FW_VALUE_(tag, c_type, owner, name, ...) {.type = tag, FW_MEMBER_(owner, name, c_type), __VA_ARGS__}

/// FW_INT(struct, member, options...), where the options are members of fw_field: `.key = "health", .initial = 50`.
#define FW_BOOL(...) FW_VALUE_(FW_TYPE_BOOL, bool, __VA_ARGS__, )
#define FW_INT(...) FW_VALUE_(FW_TYPE_INT, int, __VA_ARGS__, )
#define FW_FLOAT(...) FW_VALUE_(FW_TYPE_FLOAT, float, __VA_ARGS__, )
#define FW_VEC3(...) FW_VALUE_(FW_TYPE_VEC3, fw_vec3, __VA_ARGS__, )
#define FW_ANGLES(...) FW_VALUE_(FW_TYPE_ANGLES, fw_angles, __VA_ARGS__, )
#define FW_COLOR(...) FW_VALUE_(FW_TYPE_COLOR, fw_color, __VA_ARGS__, )
#define FW_STRING(...) FW_VALUE_(FW_TYPE_STRING, const char *, __VA_ARGS__, )
#define FW_ENTITY(...) FW_VALUE_(FW_TYPE_ENTITY, fw_entity, __VA_ARGS__, )
#define FW_TICK(...) FW_VALUE_(FW_TYPE_TICK, int64_t, __VA_ARGS__, )
/// FW_OUTPUT(struct, member, "OnName", options...)
#define FW_OUTPUT(owner, name, ...) {.kind = FW_FIELD_OUTPUT, FW_MEMBER_(owner, name, fw_output), .key = __VA_ARGS__}
/// FW_INPUT("Name", FW_TYPE_FLOAT, function, options...)
#define FW_INPUT(name, value_type, ...) {.kind = FW_FIELD_INPUT, .key = name, .type = value_type, .receive = __VA_ARGS__}
#define FW_SPAWNFLAG(bit, text) {.kind = FW_FIELD_SPAWNFLAG, .initial = bit, .help = text}
#define FW_UNUSED_KEY(name) {.kind = FW_FIELD_UNUSED_KEY, .key = name}
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

/// In a class's description: its table.
#define FW_FIELDS(table) .fields = (table), .field_count = (int)(sizeof(table) / sizeof((table)[0]))

#endif
