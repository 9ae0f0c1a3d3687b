// What func_breakable shares with physics objects: the class "breakable_base".
#pragma once

#include <flywheel/flywheel.h>

// The spawnflags of brush classes. Props use other bits.
enum {
    FW_BREAKS_ONLY_BY_INPUT = 1,
    FW_BREAKS_ON_TOUCH = 2,
    FW_BREAKS_UNDER_PRESSURE = 4,
    FW_BREAKS_ON_IMPACT = 512,
    FW_IGNORES_IMPACTS = 1024,
};

typedef struct fw_breakable {
    int material;
    float least_damage, impact_scale, pressure_delay;
    float explosion_magnitude, explosion_damage, explosion_radius;

    int rules; // FW_BREAKS_* and FW_IGNORES_IMPACTS
    int max_health;
    float unpaid_damage;
    fw_entity presser;
    fw_output on_break, on_health_changed;
} fw_breakable;

// For the `spawn` and `damaged` of classes based on it.
void fw_breakable_start(fw_self self, int rules);
void fw_breakable_take(fw_self self, const fw_damage *damage);
void fw_breakable_struck(fw_self self, const fw_impact *impact);
// For their `think`, once there is a `presser`.
void fw_breakable_give_way(fw_self self);
// What an impact does to either side. The amount is zero if it is harmless.
fw_damage fw_impact_damage(fw_entity inflictor, const fw_impact *impact);
