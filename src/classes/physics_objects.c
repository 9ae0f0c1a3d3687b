// func_physbox and prop_physics: their health, their use, and whether they may move and are awake.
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
};

typedef struct physics_object {
    fw_breakable base;
    float mass, mass_scale, inertia_scale;
    int health_to_move, physics_mode;
    float force_to_move;
    bool passes_world;

    bool asleep, motion_enabled;
    fw_vec3 velocity;
    fw_output on_damaged, on_awakened, on_motion_enabled, on_use;
    fw_output on_pickup, on_gun_pickup, on_gun_drop, on_out_of_world;
} physics_object;

static void wake(fw_self self, const fw_signal *signal) {
    physics_object *object = self.data;
    if (!object->motion_enabled) {
        return;
    }
    fw_post_entity_request(self, "phys_wake", "", signal->activator);
    if (object->asleep) {
        object->asleep = false;
        fw_fire_output(self, &object->on_awakened, signal->activator, FW_NO_VALUE);
    }
}

static void fall_asleep(fw_self self, const fw_signal *signal) {
    physics_object *object = self.data;
    object->asleep = true;
    object->velocity = fw_v3(0, 0, 0);
    fw_post_entity_request(self, "phys_sleep", "", signal->activator);
}

static void enable_motion(fw_self self, const fw_signal *signal) {
    physics_object *object = self.data;
    if (!object->motion_enabled) {
        object->motion_enabled = true;
        object->health_to_move = 0;
        object->force_to_move = 0;
        fw_fire_output(self, &object->on_motion_enabled, signal->activator, FW_NO_VALUE);
    }
    wake(self, signal);
}

static void disable_motion(fw_self self, const fw_signal *signal) {
    ((physics_object *)self.data)->motion_enabled = false;
    fall_asleep(self, signal);
}

static void force_drop(fw_self self, const fw_signal *signal) {
    (void)self;
    (void)signal;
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

static void start_motion(fw_self self, bool asleep, bool motion_off) {
    physics_object *object = self.data;
    object->motion_enabled = !motion_off && object->health_to_move <= 0 && object->force_to_move <= 0;
    object->asleep = asleep || !object->motion_enabled;
}

static void box_spawn(fw_self self) {
    fw_breakable_start(self, common_of(self)->spawnflags);
    start_motion(self, has_flag(self, BOX_ASLEEP), has_flag(self, BOX_MOTION_OFF));
    if (has_flag(self, BOX_DEBRIS)) {
        fw_set_solid(self.world, self.entity, FW_SOLID_TO_SHOTS);
    }
}

static void box_use(fw_self self, const fw_signal *signal) {
    if (!has_flag(self, BOX_IGNORES_USE)) {
        fw_fire_output(self, &((physics_object *)self.data)->on_use, signal->activator, FW_NO_VALUE);
    }
}

static void prop_spawn(fw_self self) {
    fw_breakable_start(self, (has_flag(self, PROP_IGNORES_IMPACTS) ? FW_IGNORES_IMPACTS : 0) |
                                 (has_flag(self, PROP_BREAKS_ON_TOUCH) ? FW_BREAKS_ON_TOUCH : 0) |
                                 (has_flag(self, PROP_BREAKS_UNDER_PRESSURE) ? FW_BREAKS_UNDER_PRESSURE : 0));
    start_motion(self, has_flag(self, PROP_ASLEEP), has_flag(self, PROP_MOTION_OFF));
    fw_set_box(self.world, self.entity, fw_bounds_expand((fw_bounds){0}, PROP_HALF_SIZE));
    fw_set_solid(self.world, self.entity, FW_SOLID_TO_SHOTS);
}

static void prop_use(fw_self self, const fw_signal *signal) {
    if (has_flag(self, PROP_OUTPUT_ON_USE)) {
        fw_fire_output(self, &((physics_object *)self.data)->on_use, signal->activator, FW_NO_VALUE);
    }
}

static const fw_field base_fields[] = {
    FW_FLOAT(physics_object, mass, .key = "mass", .help = "In kg, for its rigid body; 0 takes it from the volume"),
    FW_FLOAT(physics_object, mass_scale, .key = "massScale", .help = "A factor on that mass; 0 means 1"),
    FW_INT(physics_object, health_to_move, .key = "damagetoenablemotion",
           .help = "Motion is off until a blow leaves its health below this"),
    FW_FLOAT(physics_object, force_to_move, .key = "forcetoenablemotion",
             .help = "Motion is off until a blow has this impulse: its knockback times 85 kg"),
    FW_BOOL(physics_object, asleep, .flags = FW_READ_ONLY, .help = "Whether it rests until something wakes it"),
    FW_BOOL(physics_object, motion_enabled, .flags = FW_READ_ONLY, .help = "Whether it may wake"),
    FW_VEC3(physics_object, velocity, .help = "For its rigid body; env_entity_maker sets it"),
    FW_INPUT("Wake", FW_TYPE_NONE, wake, .help = "Wakes it if its motion is on, as any blow does"),
    FW_INPUT("Sleep", FW_TYPE_NONE, fall_asleep, .help = "Puts it to rest"),
    FW_INPUT("EnableMotion", FW_TYPE_NONE, enable_motion, .help = "Lets it move, and wakes it"),
    FW_INPUT("DisableMotion", FW_TYPE_NONE, disable_motion, .help = "Fixes it in place"),
    FW_OUTPUT(physics_object, on_awakened, "OnAwakened", .help = "It was asleep and woke"),
    FW_OUTPUT(physics_object, on_motion_enabled, "OnMotionEnabled", .help = "Its motion was off and came on"),
    FW_OUTPUT(physics_object, on_use, "OnPlayerUse", .help = "It was used"),
    FW_OUTPUT(physics_object, on_gun_pickup, "OnPhysGunPickup", .help = "Never: nothing picks objects up"),
    FW_OUTPUT(physics_object, on_gun_drop, "OnPhysGunDrop", .help = "Never"),
    FW_UNUSED_KEY("Damagetype"),
    FW_UNUSED_KEY("overridescript"),
    FW_UNUSED_KEY("preferredcarryangles"),
};

static const fw_field box_fields[] = {
    FW_BOOL(physics_object, passes_world, .key = "notsolid", .help = "Its rigid body passes through the level"),
    FW_SPAWNFLAG(FW_BREAKS_ONLY_BY_INPUT, "Only inputs break it"),
    FW_SPAWNFLAG(FW_BREAKS_ON_TOUCH, "Breaks when a player touches it"),
    FW_SPAWNFLAG(FW_BREAKS_UNDER_PRESSURE, "Breaks after a player stands on it"),
    FW_SPAWNFLAG(FW_BREAKS_ON_IMPACT, "Any crushing damage breaks it"),
    FW_SPAWNFLAG(FW_IGNORES_IMPACTS, "Takes no crushing damage"),
    FW_SPAWNFLAG(BOX_ASLEEP, "Starts asleep"),
    FW_SPAWNFLAG(BOX_IGNORES_USE, "Ignores use"),
    FW_SPAWNFLAG(BOX_DEBRIS, "Debris: players pass through"),
    FW_SPAWNFLAG(BOX_MOTION_OFF, "Starts with motion off"),
    FW_INPUT("ForceDrop", FW_TYPE_NONE, force_drop, .help = "Has no effect: nothing picks objects up"),
    FW_OUTPUT(physics_object, on_damaged, "OnDamaged", .help = "A blow passed its damage filter"),
};

static const fw_field prop_fields[] = {
    FW_FLOAT(physics_object, inertia_scale, .key = "inertiaScale", .initial = 1,
             .help = "A factor on its rigid body's inertia"),
    FW_SPAWNFLAG(PROP_ASLEEP, "Starts asleep"),
    FW_SPAWNFLAG(PROP_IGNORES_IMPACTS, "Takes no crushing damage"),
    FW_SPAWNFLAG(PROP_DEBRIS, "Debris: players pass through"),
    FW_SPAWNFLAG(PROP_MOTION_OFF, "Starts with motion off"),
    FW_SPAWNFLAG(PROP_BREAKS_ON_TOUCH, "Breaks when a player touches it, if a game has made it solid"),
    FW_SPAWNFLAG(PROP_BREAKS_UNDER_PRESSURE, "Breaks after a player stands on it, likewise"),
    FW_SPAWNFLAG(PROP_OUTPUT_ON_USE, "Fires OnPlayerUse"),
    FW_SPAWNFLAG(PROP_NO_PICKUP, "Cannot be picked up"),
    FW_OUTPUT(physics_object, on_damaged, "OnTakeDamage", .help = "A blow passed its damage filter"),
    FW_OUTPUT(physics_object, on_pickup, "OnPlayerPickup", .help = "Never: nothing picks objects up"),
    FW_OUTPUT(physics_object, on_out_of_world, "OnOutOfWorld", .help = "Never: it does not move"),
    FW_UNUSED_KEY("skin"),
    FW_UNUSED_KEY("body"),
    FW_UNUSED_KEY("solid"),
    FW_UNUSED_KEY("effects"),
    FW_UNUSED_KEY("shadowcastdist"),
    FW_UNUSED_KEY("lightingorigin"),
    FW_UNUSED_KEY("puntsound"),
};

static const fw_field multiplayer_fields[] = {
    FW_INT(physics_object, physics_mode, .key = "physicsmode",
           .help = "For its rigid body: 1 pushes players away, 2 is not solid, 3 is only on clients"),
};

static const fw_class classes[] = {
    {
        .name = "physics_base",
        .base = "breakable_base",
        .help = "What physics objects share. Waking and sleeping post the requests `phys_wake` and `phys_sleep`.",
        .size = sizeof(physics_object),
        FW_FIELDS(base_fields),
        .flags = FW_CLASS_ABSTRACT,
        .damaged = damaged,
    },
    {
        .name = "func_physbox",
        .base = "physics_base",
        .help = "A physics object made of brushes, which breaks as func_breakable does. The engine has no rigid bodies "
                "yet, so it stands still.",
        FW_FIELDS(box_fields),
        .flags = FW_CLASS_BRUSH,
        .spawn = box_spawn,
        .use = box_use,
    },
    {
        .name = "prop_physics",
        .base = "physics_base",
        .help = "A physics object with a model, which breaks as func_breakable does. The engine has no rigid bodies or "
                "models yet, so it stands still and unseen, as a 16-unit box that shots, blasts and the use key find "
                "and players pass through.",
        FW_FIELDS(prop_fields),
        .spawn = prop_spawn,
        .use = prop_use,
    },
    {
        .name = "prop_physics_override",
        .base = "prop_physics",
        .help = "The same as prop_physics, so it stands still too.",
    },
    {
        .name = "prop_physics_multiplayer",
        .base = "prop_physics",
        .help = "A prop_physics with a choice of how it meets players. It stands still too.",
        FW_FIELDS(multiplayer_fields),
    },
};

void fw_register_physics_objects(fw_registry *registry) {
    REGISTER_ALL(registry, classes);
}
