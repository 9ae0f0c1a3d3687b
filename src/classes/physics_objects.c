// func_physbox and prop_physics: rigid bodies that can be hurt, broken and used.
#include "classes/breakable.h"
#include "classes/shorthand.h"
#include "classes/stock.h"

#define PROP_HALF_SIZE 8.0f

enum {
    BOX_ASLEEP = 4096,
    BOX_IGNORES_USE = 8192,
    BOX_DEBRIS = 16384,
    BOX_MOTION_OFF = 32768,

    PROP_ASLEEP = 1,
    PROP_IGNORES_IMPACTS = 2,
    PROP_DEBRIS = 4,
    PROP_MOTION_OFF = 8,
    PROP_BREAKS_ON_TOUCH = 16,
    PROP_BREAKS_UNDER_PRESSURE = 32,
    PROP_OUTPUT_ON_USE = 256,
    PROP_NO_PICKUP = 512,

    MODE_PUSHES_PLAYERS = 1,
    MODE_NOT_SOLID = 2,
    MODE_DEBRIS = 3,
};

typedef struct physics_object {
    fw_breakable base;
    float mass, mass_scale, inertia_scale;
    int health_to_move, physics_mode, skin;
    float force_to_move;
    bool passes_world;
    const char *surface;

    bool asleep, motion_enabled;
    fw_vec3 velocity;
    fw_output on_damaged, on_awakened, on_motion_enabled, on_use;
    fw_output on_pickup, on_gun_pickup, on_gun_drop, on_out_of_world;
} physics_object;

static void show_skin(fw_self self) {
    fw_set_skin(self.world, self.entity, ((const physics_object *)self.data)->skin);
}

static void note_waking(fw_self self, fw_entity activator) {
    physics_object *object = self.data;
    if (object->asleep) {
        object->asleep = false;
        fw_fire_output(self, &object->on_awakened, activator, FW_NO_VALUE);
    }
}

// The engine tells of both a little later, by when the other may have happened.
static void review_sleep(fw_self self) {
    if (fw_physics_of(self.world, self.entity).asleep) {
        ((physics_object *)self.data)->asleep = true;
    } else {
        note_waking(self, self.entity);
    }
}

static void wake(fw_self self, const fw_signal *signal) {
    if (((physics_object *)self.data)->motion_enabled) {
        fw_wake_physics(self.world, self.entity);
        note_waking(self, signal->activator);
    }
}

static void fall_asleep(fw_self self, const fw_signal *signal) {
    (void)signal;
    physics_object *object = self.data;
    object->asleep = true;
    object->velocity = fw_v3(0, 0, 0);
    fw_sleep_physics(self.world, self.entity);
}

static void launch(fw_self self) {
    fw_set_physics_velocity(self.world, self.entity, &((physics_object *)self.data)->velocity, NULL);
}

static void enable_motion(fw_self self, const fw_signal *signal) {
    physics_object *object = self.data;
    if (!object->motion_enabled) {
        object->motion_enabled = true;
        object->health_to_move = 0;
        object->force_to_move = 0;
        fw_freeze_physics(self.world, self.entity, false);
        fw_fire_output(self, &object->on_motion_enabled, signal->activator, FW_NO_VALUE);
    }
    wake(self, signal);
}

static void disable_motion(fw_self self, const fw_signal *signal) {
    ((physics_object *)self.data)->motion_enabled = false;
    fw_freeze_physics(self.world, self.entity, true);
    fall_asleep(self, signal);
}

static void force_drop(fw_self self, const fw_signal *signal) {
    (void)signal;
    fw_drop_held(self.world, fw_holder_of(self.world, self.entity));
}

static void picked_up(fw_self self, fw_entity player) {
    physics_object *object = self.data;
    fw_fire_output(self, &object->on_pickup, player, FW_NO_VALUE);
    fw_fire_output(self, &object->on_gun_pickup, player, FW_NO_VALUE);
}

static void dropped(fw_self self, fw_entity player, bool thrown) {
    (void)thrown;
    fw_fire_output(self, &((physics_object *)self.data)->on_gun_drop, player, FW_NO_VALUE);
}

// The input Use, which may name a player too, picks nothing up.
static void offer_to_user(fw_self self, const fw_signal *signal) {
    if (fw_entity_equal(signal->caller, signal->activator)) {
        fw_pick_up(self.world, signal->activator, self.entity);
    }
}

static void damaged(fw_self self, const fw_damage *damage) {
    physics_object *object = self.data;
    if (damage->amount > 0) {
        fw_fire_output(self, &object->on_damaged, damage->attacker, FW_NO_VALUE);
    }
    fw_breakable_take(self, damage);
    if (common_of(self)->removed) {
        return;
    }
    fw_signal cause = {.caller = damage->inflictor, .activator = damage->attacker};
    if ((object->health_to_move > 0 && common_of(self)->health < object->health_to_move) ||
        (object->force_to_move > 0 && fw_length(damage->knockback) * PLAYER_MASS >= object->force_to_move)) {
        enable_motion(self, &cause);
    } else {
        wake(self, &cause);
    }
}

static void struck(fw_self self, const fw_impact *impact) {
    const physics_object *object = self.data;
    // Breakables hurt themselves.
    if (!fw_self_of(self.world, impact->other, "breakable_base").data) {
        fw_damage damage = fw_impact_damage(self.entity, impact);
        if (object->physics_mode == MODE_PUSHES_PLAYERS && fw_player_of(self.world, impact->other)) {
            damage.knockback = fw_scale(impact->normal, -impact->speed * impact->mass / PLAYER_MASS);
        }
        if (damage.amount > 0 || !fw_vec3_is_zero(damage.knockback)) {
            fw_deal_damage(self.world, impact->other, &damage);
        }
    }
    if (object->force_to_move > 0 && impact->speed * impact->mass >= object->force_to_move) {
        enable_motion(self, &(fw_signal){.caller = impact->other, .activator = impact->other});
    }
    fw_breakable_struck(self, impact);
}

static void left_world(fw_self self) {
    fw_fire_output(self, &((physics_object *)self.data)->on_out_of_world, self.entity, FW_NO_VALUE);
}

// Glass is also what `material` is when a mapper leaves it alone, so that one does not count.
static const char *surface_of(const physics_object *object) {
    static const char *const materials[] = {"",      "wood",    "metal", "flesh", "stone",
                                            "stone", "plastic", "glass", "stone"};
    size_t material = (size_t)object->base.material;
    return *object->surface || material >= sizeof materials / sizeof *materials ? object->surface : materials[material];
}

static void start_motion(fw_self self, bool asleep, bool motion_off, bool debris) {
    physics_object *object = self.data;
    object->motion_enabled = !motion_off && object->health_to_move <= 0 && object->force_to_move <= 0;
    object->asleep = asleep || !object->motion_enabled;
    bool passes_players = debris || object->physics_mode == MODE_NOT_SOLID;
    fw_set_solid(self.world, self.entity, passes_players ? FW_SOLID_TO_SHOTS : FW_SOLID_BLOCKS);
    fw_add_physics(self.world, self.entity,
                   &(fw_physics_desc){
                       .mass = object->mass,
                       .mass_scale = object->mass_scale,
                       .inertia_scale = object->inertia_scale,
                       .surface = surface_of(object),
                       .asleep = object->asleep,
                       .frozen = !object->motion_enabled,
                       .debris = debris,
                       .passes_level = object->passes_world,
                   });
    if (!fw_vec3_is_zero(object->velocity)) {
        launch(self);
    }
}

static void box_spawn(fw_self self) {
    fw_breakable_start(self, common_of(self)->spawnflags);
    start_motion(self, has_flag(self, BOX_ASLEEP), has_flag(self, BOX_MOTION_OFF), has_flag(self, BOX_DEBRIS));
}

static void box_use(fw_self self, const fw_signal *signal) {
    if (!has_flag(self, BOX_IGNORES_USE)) {
        fw_fire_output(self, &((physics_object *)self.data)->on_use, signal->activator, FW_NO_VALUE);
        offer_to_user(self, signal);
    }
}

static void prop_spawn(fw_self self) {
    show_skin(self);
    fw_breakable_start(self, (has_flag(self, PROP_IGNORES_IMPACTS) ? FW_IGNORES_IMPACTS : 0) |
                                 (has_flag(self, PROP_BREAKS_ON_TOUCH) ? FW_BREAKS_ON_TOUCH : 0) |
                                 (has_flag(self, PROP_BREAKS_UNDER_PRESSURE) ? FW_BREAKS_UNDER_PRESSURE : 0));
    fw_bounds bounds = common_of(self)->bounds;
    if (fw_vec3_equal(bounds.min, bounds.max)) {
        fw_set_box(self.world, self.entity, fw_bounds_expand((fw_bounds){0}, PROP_HALF_SIZE));
    }
    start_motion(self, has_flag(self, PROP_ASLEEP), has_flag(self, PROP_MOTION_OFF),
                 has_flag(self, PROP_DEBRIS) || ((physics_object *)self.data)->physics_mode == MODE_DEBRIS);
}

static void prop_use(fw_self self, const fw_signal *signal) {
    if (has_flag(self, PROP_OUTPUT_ON_USE)) {
        fw_fire_output(self, &((physics_object *)self.data)->on_use, signal->activator, FW_NO_VALUE);
    }
    if (!has_flag(self, PROP_NO_PICKUP)) {
        offer_to_user(self, signal);
    }
}

static const fw_field base_fields[] = {
    FW_FLOAT(physics_object, mass, .key = "mass", .help = "In kg; 0 is its volume times its surface's density"),
    FW_STRING(physics_object, surface, .key = "surfaceprop",
              .help = "stone, metal, wood, glass, dirt, flesh, plastic, rubber or ice. Without it, a `material` other "
                      "than 0 tells, else its textures or model"),
    FW_FLOAT(physics_object, mass_scale, .key = "massScale", .help = "A factor on that mass; 0 means 1"),
    FW_INT(physics_object, health_to_move, .key = "damagetoenablemotion",
           .help = "Motion is off until a blow leaves its health below this"),
    FW_FLOAT(physics_object, force_to_move, .key = "forcetoenablemotion",
             .help = "Motion is off until an impact or a blow has this impulse; a blow's is its knockback times 85 kg"),
    FW_BOOL(physics_object, asleep, .flags = FW_READ_ONLY, .help = "Whether it rests until something wakes it"),
    FW_BOOL(physics_object, motion_enabled, .flags = FW_READ_ONLY, .help = "Whether it may wake"),
    FW_VEC3(physics_object, velocity, .key = "velocity", .changed = launch,
            .help = "Setting it throws the object, as env_entity_maker does"),
    FW_INPUT("Wake", FW_TYPE_NONE, wake, .help = "Wakes it if its motion is on, as any blow does"),
    FW_INPUT("Sleep", FW_TYPE_NONE, fall_asleep, .help = "Puts it to rest"),
    FW_INPUT("EnableMotion", FW_TYPE_NONE, enable_motion, .help = "Lets it move, and wakes it"),
    FW_INPUT("DisableMotion", FW_TYPE_NONE, disable_motion, .help = "Fixes it in place"),
    FW_OUTPUT(physics_object, on_awakened, "OnAwakened", .help = "It was asleep and woke"),
    FW_OUTPUT(physics_object, on_motion_enabled, "OnMotionEnabled", .help = "Its motion was off and came on"),
    FW_OUTPUT(physics_object, on_use, "OnPlayerUse", .help = "It was used"),
    FW_OUTPUT(physics_object, on_gun_pickup, "OnPhysGunPickup", .help = "A player picked it up"),
    FW_OUTPUT(physics_object, on_gun_drop, "OnPhysGunDrop", .help = "Its holder dropped, threw or lost it"),
    FW_INPUT("ForceDrop", FW_TYPE_NONE, force_drop, .help = "Takes it out of its holder's hands"),
    FW_UNUSED_KEY("Damagetype"),
    FW_UNUSED_KEY("overridescript"),
    FW_UNUSED_KEY("preferredcarryangles"),
};

static const fw_field box_fields[] = {
    FW_BOOL(physics_object, passes_world, .key = "notsolid", .help = "It passes through the level"),
    FW_SPAWNFLAG(FW_BREAKS_ONLY_BY_INPUT, "Only inputs break it"),
    FW_SPAWNFLAG(FW_BREAKS_ON_TOUCH, "Breaks when a player touches it"),
    FW_SPAWNFLAG(FW_BREAKS_UNDER_PRESSURE, "Breaks after a player stands on it"),
    FW_SPAWNFLAG(FW_BREAKS_ON_IMPACT, "Any crushing damage breaks it"),
    FW_SPAWNFLAG(FW_IGNORES_IMPACTS, "Takes no crushing damage"),
    FW_SPAWNFLAG(BOX_ASLEEP, "Starts asleep"),
    FW_SPAWNFLAG(BOX_IGNORES_USE, "Ignores use, and so cannot be picked up"),
    FW_SPAWNFLAG(BOX_DEBRIS, "Debris: players and other physics objects pass through"),
    FW_SPAWNFLAG(BOX_MOTION_OFF, "Starts with motion off"),
    FW_OUTPUT(physics_object, on_damaged, "OnDamaged", .help = "A blow passed its damage filter"),
};

static const fw_field prop_fields[] = {
    FW_FLOAT(physics_object, inertia_scale, .key = "inertiaScale", .initial = 1,
             .help = "A factor on how hard it is to turn"),
    FW_SPAWNFLAG(PROP_ASLEEP, "Starts asleep"),
    FW_SPAWNFLAG(PROP_IGNORES_IMPACTS, "Takes no crushing damage"),
    FW_SPAWNFLAG(PROP_DEBRIS, "Debris: players and other physics objects pass through"),
    FW_SPAWNFLAG(PROP_MOTION_OFF, "Starts with motion off"),
    FW_SPAWNFLAG(PROP_BREAKS_ON_TOUCH, "Breaks when a player touches it"),
    FW_SPAWNFLAG(PROP_BREAKS_UNDER_PRESSURE, "Breaks after a player stands on it"),
    FW_SPAWNFLAG(PROP_OUTPUT_ON_USE, "Fires OnPlayerUse"),
    FW_SPAWNFLAG(PROP_NO_PICKUP, "Cannot be picked up"),
    FW_OUTPUT(physics_object, on_damaged, "OnTakeDamage", .help = "A blow passed its damage filter"),
    FW_OUTPUT(physics_object, on_pickup, "OnPlayerPickup", .help = "A player picked it up"),
    FW_OUTPUT(physics_object, on_out_of_world, "OnOutOfWorld", .help = "It is far outside the level, where it stops"),
    FW_INT(physics_object, skin, .key = "skin", .input = "Skin", .changed = show_skin,
           .help = "Which of an .mdl's sets of materials it wears"),
    FW_UNUSED_KEY("body"),
    FW_UNUSED_KEY("solid"),
    FW_UNUSED_KEY("effects"),
    FW_UNUSED_KEY("shadowcastdist"),
    FW_UNUSED_KEY("lightingorigin"),
    FW_UNUSED_KEY("puntsound"),
};

static const fw_field multiplayer_fields[] = {
    FW_INT(physics_object, physics_mode, .key = "physicsmode",
           .help = "1 knocks back the players whom it hits, 2 lets players through, 3 is debris"),
};

static const fw_class classes[] = {
    {
        .name = "physics_base",
        .base = "breakable_base",
        .help =
            "What physics objects share. They fall, collide, float, hurt what they hit hard, and are thrown by blows.",
        .size = sizeof(physics_object),
        FW_FIELDS(base_fields),
        .flags = FW_CLASS_ABSTRACT,
        .damaged = damaged,
        .impact = struck,
        .woke = review_sleep,
        .slept = review_sleep,
        .left_world = left_world,
        .picked_up = picked_up,
        .dropped = dropped,
    },
    {
        .name = "func_physbox",
        .base = "physics_base",
        .help = "A physics object made of brushes, which breaks as func_breakable does.",
        FW_FIELDS(box_fields),
        .flags = FW_CLASS_BRUSH,
        .spawn = box_spawn,
        .use = box_use,
    },
    {
        .name = "prop_physics",
        .base = "physics_base",
        .help = "A physics object with the convex hulls of its model, which breaks as func_breakable does.",
        FW_FIELDS(prop_fields),
        .spawn = prop_spawn,
        .use = prop_use,
    },
    {
        .name = "prop_physics_override",
        .base = "prop_physics",
        .help = "The same as prop_physics.",
    },
    {
        .name = "prop_physics_multiplayer",
        .base = "prop_physics",
        .help = "A prop_physics with a choice of how it meets players.",
        FW_FIELDS(multiplayer_fields),
    },
};

void fw_register_physics_objects(fw_registry *registry) {
    REGISTER_ALL(registry, classes);
}
