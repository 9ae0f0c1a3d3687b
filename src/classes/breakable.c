// Health and breaking, and func_breakable, which has nothing else.
#include "classes/breakable.h"

#include <limits.h>

#include "classes/shorthand.h"
#include "classes/stock.h"

#define DAMAGE_LIMIT 4e9f
// An impact does a point of damage for each so many kg (u/s)^2 beyond a harmless speed, counting no more than this
// mass.
#define HARMLESS_SPEED 250.0f
#define IMPACT_PER_DAMAGE 300000.0f
#define IMPACT_MASS_LIMIT 100.0f
// What breaks on any impact still bears a nudge.
#define NUDGE_SPEED 100.0f

enum {
    UNBREAKABLE_GLASS = 7
};

// Going through the queue lets a row of barrels be as long as it likes.
static void leave_explosion(fw_self self, fw_vec3 origin, fw_entity breaker) {
    const fw_breakable *breakable = self.data;
    float magnitude = fw_max(breakable->explosion_damage, breakable->explosion_magnitude);
    if (magnitude <= 0) {
        return;
    }
    fw_entity explosion = fw_create_entity(self.world, "env_explosion");
    fw_set_field(self.world, explosion, "origin", FW_VEC3_VALUE(origin));
    fw_set_field(self.world, explosion, "iMagnitude", FW_FLOAT_VALUE(magnitude));
    fw_set_field(self.world, explosion, "iRadiusOverride", FW_FLOAT_VALUE(breakable->explosion_radius));
    fw_set_field(self.world, explosion, "owner", FW_ENTITY_VALUE(breaker));
    fw_spawn_entities(self.world, &explosion, 1);
    // With no caller, so that nothing can cancel it.
    fw_fire_at(self.world, explosion, "Explode", &(fw_signal){.activator = breaker}, 0);
}

static const char *breaking_sound(int material) {
    static const char *const sounds[] = {"break/glass", "break/wood",  "break/metal", "impact/soft",
                                         "break/stone", "break/stone", "break/metal"};
    return (size_t)material < sizeof sounds / sizeof *sounds ? sounds[material] : "break/stone";
}

static void shatter(fw_self self, fw_entity breaker) {
    fw_breakable *breakable = self.data;
    if (common_of(self)->removed || breakable->material == UNBREAKABLE_GLASS) {
        return;
    }
    fw_bounds bounds = fw_world_bounds(self.world, self.entity);
    fw_vec3 size = fw_sub(bounds.max, bounds.min);
    fw_remove(self.world, self.entity);
    fw_set_health(self.world, self.entity, 0);
    fw_set_solid(self.world, self.entity, FW_SOLID_NOT);
    fw_set_visible(self.world, self.entity, false);
    fw_fire_output(self, &breakable->on_break, breaker, FW_NO_VALUE);
    fw_play_sound(self.world, &(fw_sound){breaking_sound(breakable->material), .origin = fw_bounds_center(bounds)});
    fw_emit_event(self.world, &(fw_game_event){
                                  .name = "break",
                                  .entity = self.entity,
                                  .other = breaker,
                                  .origin = fw_bounds_center(bounds),
                                  .text = common_of(self)->model,
                                  .values = {(float)breakable->material, size.x, size.y, size.z},
                              });
    leave_explosion(self, fw_bounds_center(bounds), breaker);
}

static void change_health(fw_self self, int64_t wanted, fw_entity activator) {
    fw_breakable *breakable = self.data;
    int health = (int)(wanted < 0 ? 0 : wanted > INT_MAX ? INT_MAX : wanted);
    if (health == common_of(self)->health || common_of(self)->removed) {
        return;
    }
    fw_set_health(self.world, self.entity, health);
    breakable->max_health = breakable->max_health > 0 ? breakable->max_health : health;
    float share = fw_clamp((float)health / fw_max((float)breakable->max_health, 1), 0, 1);
    fw_fire_output(self, &breakable->on_health_changed, activator, FW_FLOAT_VALUE(share));
    if (health == 0) {
        shatter(self, activator);
    }
}

void fw_breakable_start(fw_self self, int rules) {
    fw_breakable *breakable = self.data;
    breakable->rules = rules;
    breakable->max_health = common_of(self)->health;
}

void fw_breakable_take(fw_self self, const fw_damage *damage) {
    fw_breakable *breakable = self.data;
    bool is_impact = damage->type & FW_DAMAGE_CRUSH;
    int health = common_of(self)->health;
    if (health <= 0 || damage->amount <= 0 || breakable->material == UNBREAKABLE_GLASS ||
        (breakable->rules & (FW_BREAKS_ONLY_BY_INPUT | (is_impact ? FW_IGNORES_IMPACTS : 0)))) {
        return;
    }
    float amount = damage->amount * (is_impact && breakable->impact_scale > 0 ? breakable->impact_scale : 1);
    if (is_impact && (breakable->rules & FW_BREAKS_ON_IMPACT)) {
        change_health(self, 0, damage->attacker);
    } else if (amount >= breakable->least_damage) {
        float owed = fw_clamp(breakable->unpaid_damage + amount, 0, DAMAGE_LIMIT);
        breakable->unpaid_damage = owed - truncf(owed);
        change_health(self, health - (int64_t)owed, damage->attacker);
    }
}

fw_damage fw_impact_damage(fw_entity inflictor, const fw_impact *impact) {
    float excess = fw_max(impact->speed * impact->speed - HARMLESS_SPEED * HARMLESS_SPEED, 0);
    return (fw_damage){.amount = fw_min(impact->mass, IMPACT_MASS_LIMIT) * excess / IMPACT_PER_DAMAGE,
                       .type = FW_DAMAGE_CRUSH,
                       .attacker = fw_entity_is_none(impact->attacker) ? inflictor : impact->attacker,
                       .inflictor = inflictor};
}

void fw_breakable_struck(fw_self self, const fw_impact *impact) {
    int rules = ((const fw_breakable *)self.data)->rules;
    fw_damage damage = fw_impact_damage(impact->other, impact);
    damage.amount = fw_max(damage.amount, (rules & FW_BREAKS_ON_IMPACT) && impact->speed > NUDGE_SPEED ? 1 : 0);
    if (damage.amount > 0 && !(rules & FW_IGNORES_IMPACTS)) {
        fw_deal_damage(self.world, self.entity, &damage);
    }
}

static void touch(fw_self self, fw_entity other) {
    fw_breakable *breakable = self.data;
    const fw_player *player = fw_player_of(self.world, other);
    if (!player || (breakable->rules & FW_BREAKS_ONLY_BY_INPUT)) {
        return;
    }
    if (breakable->rules & FW_BREAKS_ON_TOUCH) {
        shatter(self, other);
    } else if ((breakable->rules & FW_BREAKS_UNDER_PRESSURE) && fw_entity_is_none(breakable->presser) &&
               fw_entity_equal(player->move.ground, self.entity)) {
        breakable->presser = other;
        fw_think_after(self, breakable->pressure_delay);
    }
}

void fw_breakable_give_way(fw_self self) {
    shatter(self, ((const fw_breakable *)self.data)->presser);
}

static void break_now(fw_self self, const fw_signal *signal) {
    shatter(self, signal->activator);
}

static void set_health(fw_self self, const fw_signal *signal) {
    change_health(self, signal->value.integer, signal->activator);
}

static void add_health(fw_self self, const fw_signal *signal) {
    change_health(self, (int64_t)common_of(self)->health + signal->value.integer, signal->activator);
}

static void remove_health(fw_self self, const fw_signal *signal) {
    change_health(self, (int64_t)common_of(self)->health - signal->value.integer, signal->activator);
}

static void brush_spawn(fw_self self) {
    fw_breakable_start(self, common_of(self)->spawnflags);
}

static const fw_field base_fields[] = {
    FW_INT(fw_breakable, material, .key = "material",
           .help = "0 glass, 1 wood, 2 metal, 3 flesh, 4 cinder, 5 tile, 6 computer, 7 unbreakable glass, 8 rock"),
    FW_FLOAT(fw_breakable, least_damage, .key = "minhealthdmg", .help = "A weaker blow does nothing"),
    FW_FLOAT(fw_breakable, impact_scale, .key = "physdamagescale", .help = "A factor on crushing damage; 0 means 1"),
    FW_FLOAT(fw_breakable, pressure_delay, .key = "PressureDelay", .help = "Seconds from being stood on to breaking"),
    FW_FLOAT(fw_breakable, explosion_magnitude, .key = "explodemagnitude", .help = "It explodes so hard as it breaks"),
    FW_FLOAT(fw_breakable, explosion_damage, .key = "ExplodeDamage", .help = "The same; the greater of the two counts"),
    FW_FLOAT(fw_breakable, explosion_radius, .key = "ExplodeRadius", .help = "0 is 2.5 times the magnitude"),
    FW_INT(fw_breakable, rules, .help = "What breaks it, as func_breakable's spawnflags"),
    FW_INT(fw_breakable, max_health, .key = "max_health", .help = "The health that it began with"),
    FW_FLOAT(fw_breakable, unpaid_damage, .help = "The part of a point that the next blow adds to"),
    FW_ENTITY(fw_breakable, presser, .help = "Who stood on it"),
    FW_INPUT("Break", FW_TYPE_NONE, break_now, .help = "Breaks it"),
    FW_INPUT("SetHealth", FW_TYPE_INT, set_health, .help = "It breaks when its health falls to 0"),
    FW_INPUT("AddHealth", FW_TYPE_INT, add_health, .help = "Adds to its health"),
    FW_INPUT("RemoveHealth", FW_TYPE_INT, remove_health, .help = "Takes from it"),
    FW_OUTPUT(fw_breakable, on_break, "OnBreak", .help = "Whoever broke it is the activator"),
    FW_OUTPUT(fw_breakable, on_health_changed, "OnHealthChanged", .help = "With the share that is left, 0 to 1"),
    FW_UNUSED_KEY("propdata"),
    FW_UNUSED_KEY("PerformanceMode"),
    FW_UNUSED_KEY("explosion"),
    FW_UNUSED_KEY("gibdir"),
    FW_UNUSED_KEY("gibmodel"),
    FW_UNUSED_KEY("nodamageforces"),
    FW_UNUSED_KEY("spawnobject"),
};

static const fw_field brush_fields[] = {
    FW_SPAWNFLAG(FW_BREAKS_ONLY_BY_INPUT, "Only inputs break it"),
    FW_SPAWNFLAG(FW_BREAKS_ON_TOUCH, "Breaks when a player touches it"),
    FW_SPAWNFLAG(FW_BREAKS_UNDER_PRESSURE, "Breaks after a player stands on it"),
    FW_SPAWNFLAG(FW_BREAKS_ON_IMPACT, "Any crushing damage breaks it"),
    FW_SPAWNFLAG(FW_IGNORES_IMPACTS, "Takes no crushing damage"),
};

static const fw_class classes[] = {
    {
        .name = "breakable_base",
        .help = "What breaks when its `health` is used up; with none to begin with, damage does nothing.",
        .size = sizeof(fw_breakable),
        FW_FIELDS(base_fields),
        .flags = FW_CLASS_ABSTRACT,
        .think = fw_breakable_give_way,
        .damaged = fw_breakable_take,
        .touch = touch,
        .impact = fw_breakable_struck,
    },
    {
        .name = "func_breakable",
        .base = "breakable_base",
        .help =
            "Brushes that break when their `health` is used up; with none, damage does nothing. Breaking plays "
            "its material's sound, and is the event `break`, with `model` as `text` and the values material and the "
            "size along x, y and z.",
        FW_FIELDS(brush_fields),
        .flags = FW_CLASS_BRUSH,
        .spawn = brush_spawn,
    },
};

void fw_register_breakables(fw_registry *registry) {
    REGISTER_ALL(registry, classes);
}
