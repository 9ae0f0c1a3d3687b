// Models that stand in the level: prop_static and prop_dynamic.
#include "classes/breakable.h"
#include "classes/shorthand.h"
#include "classes/stock.h"

// The key `solid`.
enum {
    NOT_SOLID = 0,
    SOLID_BOX = 2,
    SOLID_MODEL = 6,
};

enum {
    BREAKS_ON_TOUCH = 16,
    BREAKS_UNDER_PRESSURE = 32,
    STARTS_WITHOUT_COLLISION = 256,
};

typedef struct static_prop {
    int solid, skin;
} static_prop;

typedef struct dynamic_prop {
    fw_breakable breakable;
    int solid, skin;
    bool starts_hidden, holds_animation;
    bool is_busy; // With an animation that has yet to end
    const char *animation, *default_animation;
    float playback_rate;
    fw_output on_damaged, on_animation_begun, on_animation_done;
} dynamic_prop;

// With no model to see, it must not be in the way.
static void set_solid(fw_self self, bool solid) {
    fw_set_solid(self.world, self.entity, solid && common_of(self)->has_model_shape ? FW_SOLID_BLOCKS : FW_SOLID_NOT);
}

static void show_static_skin(fw_self self) {
    fw_set_skin(self.world, self.entity, ((const static_prop *)self.data)->skin);
}

static void show_dynamic_skin(fw_self self) {
    fw_set_skin(self.world, self.entity, ((const dynamic_prop *)self.data)->skin);
}

static void spawn_static(fw_self self) {
    show_static_skin(self);
    int solid = ((const static_prop *)self.data)->solid;
    fw_set_model_shape(self.world, self.entity, solid == SOLID_BOX ? FW_MODEL_BOX : FW_MODEL_TRIANGLES);
    set_solid(self, solid != NOT_SOLID);
}

// It has one think, and breaking comes first.
static bool is_giving_way(const dynamic_prop *prop) {
    return !fw_entity_is_none(prop->breakable.presser);
}

// A clip that the model lacks never ends: maps wire OnAnimationDone back to SetAnimation.
static void start(fw_self self, const fw_animation *animation) {
    const dynamic_prop *prop = self.data;
    float length = fw_animation_seconds(self.world, self.entity, animation->clip);
    fw_set_animation(self.world, self.entity, animation);
    if (is_giving_way(prop)) {
        return;
    }
    if (prop->is_busy && length > 0 && animation->rate != 0) {
        fw_think_after(self, ((animation->rate > 0 ? length : 0) - animation->seconds) / animation->rate);
    } else {
        fw_cancel_think(self);
    }
}

static void play(fw_self self, const char *clip, bool loops) {
    dynamic_prop *prop = self.data;
    float from = prop->playback_rate < 0 ? fw_animation_seconds(self.world, self.entity, clip) : 0;
    prop->animation = clip;
    prop->is_busy = !loops;
    start(self, &(fw_animation){clip, from, prop->playback_rate, loops});
}

static void spawn_dynamic(fw_self self) {
    dynamic_prop *prop = self.data;
    show_dynamic_skin(self);
    fw_breakable_start(self, (has_flag(self, BREAKS_ON_TOUCH) ? FW_BREAKS_ON_TOUCH : 0) |
                                 (has_flag(self, BREAKS_UNDER_PRESSURE) ? FW_BREAKS_UNDER_PRESSURE : 0));
    fw_set_model_shape(self.world, self.entity, prop->solid == SOLID_BOX ? FW_MODEL_BOX : FW_MODEL_HULLS);
    set_solid(self, prop->solid != NOT_SOLID && !has_flag(self, STARTS_WITHOUT_COLLISION));
    if (prop->starts_hidden) {
        fw_set_visible(self.world, self.entity, false);
    }
    play(self, prop->default_animation, true);
}

static void damaged(fw_self self, const fw_damage *damage) {
    fw_fire_output(self, &((dynamic_prop *)self.data)->on_damaged, damage->attacker, FW_NO_VALUE);
    fw_breakable_take(self, damage);
}

static void enable_collision(fw_self self, const fw_signal *signal) {
    (void)signal;
    set_solid(self, ((const dynamic_prop *)self.data)->solid != NOT_SOLID);
}

static void disable_collision(fw_self self, const fw_signal *signal) {
    (void)signal;
    set_solid(self, false);
}

static void set_model(fw_self self, const fw_signal *signal) {
    fw_set_model(self.world, self.entity, signal->value.text);
    set_solid(self, common_of(self)->solid == FW_SOLID_BLOCKS);
}

static void set_animation(fw_self self, const fw_signal *signal) {
    dynamic_prop *prop = self.data;
    play(self, fw_keep_text(self.world, signal->value.text), false);
    fw_fire_output(self, &prop->on_animation_begun, signal->activator, FW_NO_VALUE);
}

static void keep_or_set_animation(fw_self self, const fw_signal *signal) {
    dynamic_prop *prop = self.data;
    if (!prop->is_busy || !fw_name_matches(prop->animation, signal->value.text)) {
        set_animation(self, signal);
    }
}

static void change_rate(fw_self self) {
    fw_animation animation = fw_animation_of(self.world, self.entity);
    animation.rate = ((const dynamic_prop *)self.data)->playback_rate;
    start(self, &animation);
}

static void think_dynamic(fw_self self) {
    dynamic_prop *prop = self.data;
    if (is_giving_way(prop)) {
        fw_breakable_give_way(self);
        return;
    }
    prop->is_busy = false;
    if (!prop->holds_animation && fw_animation_seconds(self.world, self.entity, prop->default_animation) > 0) {
        play(self, prop->default_animation, true);
    }
    fw_fire_output(self, &prop->on_animation_done, self.entity, FW_NO_VALUE);
}

static void ignore(fw_self self, const fw_signal *signal) {
    (void)self;
    (void)signal;
}

#define LOOK_KEYS                                                                                                      \
    FW_UNUSED_KEY("body"), FW_UNUSED_KEY("lightingorigin"), FW_UNUSED_KEY("screenspacefade"),                          \
        FW_UNUSED_KEY("disableselfshadowing"), FW_UNUSED_KEY("disablevertexlighting"), FW_UNUSED_KEY("ignorenormals"), \
        FW_UNUSED_KEY("generatelightmaps"), FW_UNUSED_KEY("lightmapresolutionx"), FW_UNUSED_KEY("lightmapresolutiony")

static const fw_field static_fields[] = {
    FW_INT(static_prop, solid, .key = "solid", .initial = SOLID_MODEL,
           .help = "0 not solid; 2 its bounds; 6 its meshes for collision, or without any its triangles"),
    FW_INT(static_prop, skin, .key = "skin", .changed = show_static_skin,
           .help = "Which of an .mdl's sets of materials it wears"),
    LOOK_KEYS,
};

static const fw_field dynamic_fields[] = {
    FW_INT(dynamic_prop, solid, .key = "solid", .initial = SOLID_MODEL,
           .help = "0 not solid; 2 its bounds; 6 its convex hulls"),
    FW_INT(dynamic_prop, skin, .key = "skin", .input = "Skin", .changed = show_dynamic_skin,
           .help = "Which of an .mdl's sets of materials it wears"),
    FW_BOOL(dynamic_prop, starts_hidden, .key = "StartDisabled", .help = "It starts unseen"),
    FW_STRING(dynamic_prop, default_animation, .key = "DefaultAnim", .input = "SetDefaultAnimation",
              .help = "A clip of its glTF model, which it loops at first and after each other"),
    FW_BOOL(dynamic_prop, holds_animation, .key = "HoldAnimation", .help = "It keeps a clip's last pose instead"),
    FW_STRING(dynamic_prop, animation, .flags = FW_READ_ONLY, .help = "The clip that it plays"),
    FW_FLOAT(dynamic_prop, playback_rate, .initial = 1, .input = "SetPlaybackRate", .changed = change_rate,
             .help = "1 is the clip's own speed; below 0 it runs backwards"),
    FW_SPAWNFLAG(BREAKS_ON_TOUCH, "Breaks when a player touches it"),
    FW_SPAWNFLAG(BREAKS_UNDER_PRESSURE, "Breaks after a player stands on it"),
    FW_SPAWNFLAG(STARTS_WITHOUT_COLLISION, "Starts with collision off"),
    FW_INPUT("TurnOn", FW_TYPE_NONE, show_input, .help = "Shows it"),
    FW_INPUT("TurnOff", FW_TYPE_NONE, hide_input, .help = "Hides it. It stays solid"),
    FW_INPUT("Enable", FW_TYPE_NONE, show_input, .help = "As TurnOn"),
    FW_INPUT("Disable", FW_TYPE_NONE, hide_input, .help = "As TurnOff"),
    FW_INPUT("EnableCollision", FW_TYPE_NONE, enable_collision, .help = "Makes it solid as `solid` says"),
    FW_INPUT("DisableCollision", FW_TYPE_NONE, disable_collision, .help = "Lets all pass through"),
    FW_INPUT("SetModel", FW_TYPE_STRING, set_model, .help = "Gives it another model file"),
    FW_INPUT("SetAnimation", FW_TYPE_STRING, set_animation, .help = "Plays a clip once"),
    FW_INPUT("SetAnimationNoReset", FW_TYPE_STRING, keep_or_set_animation,
             .help = "The same, unless it is playing that one"),
    FW_INPUT("SetBodyGroup", FW_TYPE_ANY, ignore, .help = "Has no effect"),
    FW_OUTPUT(dynamic_prop, on_damaged, "OnTakeDamage", .help = "A blow passed its damage filter"),
    FW_OUTPUT(dynamic_prop, on_animation_begun, "OnAnimationBegun", .help = "On SetAnimation"),
    FW_OUTPUT(dynamic_prop, on_animation_done, "OnAnimationDone",
              .help = "That clip has ended. Never for one that the model lacks"),
    FW_UNUSED_KEY("RandomAnimation"),
    FW_UNUSED_KEY("MinAnimTime"),
    FW_UNUSED_KEY("MaxAnimTime"),
    FW_UNUSED_KEY("DisableBoneFollowers"),
    FW_UNUSED_KEY("SetBodyGroup"),
    LOOK_KEYS,
};

static const fw_class classes[] = {
    {
        .name = "prop_static",
        .help = "A model that never moves. It costs nothing once a client has it.",
        .size = sizeof(static_prop),
        FW_FIELDS(static_fields),
        .spawn = spawn_static,
    },
    {
        .name = "prop_dynamic",
        .base = "breakable_base",
        .help =
            "A model that can be animated, hidden, moved with a parent, and with `health` broken as func_breakable is.",
        .size = sizeof(dynamic_prop),
        FW_FIELDS(dynamic_fields),
        .spawn = spawn_dynamic,
        .think = think_dynamic,
        .damaged = damaged,
    },
    {
        .name = "prop_dynamic_override",
        .base = "prop_dynamic",
        .help = "The same as prop_dynamic.",
    },
};

void fw_register_props(fw_registry *registry) {
    REGISTER_ALL(registry, classes);
}
