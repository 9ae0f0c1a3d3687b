// What starts things in a Quake 3 map: volumes and clocks.
#include "classes/q3.h"

// trigger_multiple

typedef struct multiple {
    float wait, random;
    int64_t ready_tick;
} multiple;

static void trip(fw_self self, fw_entity activator) {
    multiple *trigger = self.data;
    if (fw_tick(self.world) < trigger->ready_tick || common_of(self)->removed || !fw_q3_team_passes(self, activator)) {
        return;
    }
    fw_q3_fire_targets(self, activator);
    if (trigger->wait > 0) {
        trigger->ready_tick =
            fw_tick(self.world) + fw_ticks_in(self.world, fw_q3_vary(self, trigger->wait, trigger->random));
    } else {
        fw_remove(self.world, self.entity);
    }
}

static void use_multiple(fw_self self, const fw_signal *signal) {
    trip(self, signal->activator);
}

static const fw_field multiple_fields[] = {
    FW_FLOAT(multiple, wait, .key = "wait", .initial = 0.5, .help = "Seconds between firings; -1 fires once"),
    FW_FLOAT(multiple, random, .key = "random", .help = "The wait varies by up to this much either way"),
    FW_TICK(multiple, ready_tick),
    FW_SPAWNFLAG(Q3_RED_ONLY, "For the red team (TeamNum 2)"),
    FW_SPAWNFLAG(Q3_BLUE_ONLY, "For the blue team (TeamNum 3)"),
    FW_INPUT("Use", FW_TYPE_NONE, use_multiple, .help = "As a touch"),
};

// trigger_hurt

#define HURT_PERIOD 0.1f
#define SLOW_HURT_PERIOD 1.0f

enum {
    HURT_STARTS_OFF = 1,
    HURT_SILENT = 4,
    HURT_SLOW = 16,
};

typedef struct hurt {
    float damage;
    bool off;
} hurt;

static void spawn_hurt(fw_self self) {
    fw_q3_make_trigger(self);
    ((hurt *)self.data)->off = has_flag(self, HURT_STARTS_OFF);
}

static bool hurt_admits(fw_self self, fw_entity other, const fw_damage *damage) {
    (void)other, (void)damage;
    return !((hurt *)self.data)->off;
}

// Entering always hurts, so that nobody falls through between two beats.
static void strike(fw_self self, fw_entity victim) {
    if (!has_flag(self, HURT_SILENT)) {
        fw_play_sound(self.world, &(fw_sound){"sound/world/electro.wav", .entity = victim});
    }
    fw_q3_hurt(self, victim, ((hurt *)self.data)->damage, 0);
    if (fw_time_to_think(self) < 0) {
        fw_think_after(self, has_flag(self, HURT_SLOW) ? SLOW_HURT_PERIOD : HURT_PERIOD);
    }
}

static void strike_all(fw_self self) {
    fw_entity victims[Q3_MATCH_LIMIT];
    int count = ((hurt *)self.data)->off ? 0 : fw_find_touchers(self.world, self.entity, victims, Q3_MATCH_LIMIT);
    for (int i = 0; i < count && i < Q3_MATCH_LIMIT; i++) {
        strike(self, victims[i]);
    }
}

static void toggle_hurt(fw_self self, const fw_signal *signal) {
    (void)signal;
    hurt *volume = self.data;
    volume->off = !volume->off;
}

static const fw_field hurt_fields[] = {
    FW_FLOAT(hurt, damage, .key = "dmg", .initial = 5, .help = "Damage on entering, and then ten times a second"),
    FW_BOOL(hurt, off),
    FW_SPAWNFLAG(HURT_STARTS_OFF, "Starts off"),
    FW_SPAWNFLAG(HURT_SILENT, "Silent"),
    FW_SPAWNFLAG(HURT_SLOW, "Hurts once a second"),
    FW_INPUT("Use", FW_TYPE_NONE, toggle_hurt, .help = "Turns it on or off"),
};

// trigger_always

#define ALWAYS_DELAY 0.3f

static void spawn_always(fw_self self) {
    fw_think_after(self, ALWAYS_DELAY);
}

static void fire_and_go(fw_self self) {
    fw_q3_fire_targets(self, self.entity);
    fw_remove(self.world, self.entity);
}

// func_timer

enum {
    TIMER_STARTS_ON = 1
};

typedef struct timer {
    float wait, random;
    fw_entity activator;
} timer;

static void spawn_timer(fw_self self) {
    if (has_flag(self, TIMER_STARTS_ON)) {
        ((timer *)self.data)->activator = self.entity;
        fw_think_after(self, 0);
    }
}

static void beat(fw_self self) {
    const timer *clock = self.data;
    fw_q3_fire_targets(self, clock->activator);
    fw_think_after(self, fw_q3_vary(self, clock->wait, fw_min(clock->random, clock->wait)));
}

static void toggle_timer(fw_self self, const fw_signal *signal) {
    if (fw_time_to_think(self) >= 0) {
        fw_cancel_think(self);
    } else {
        ((timer *)self.data)->activator = signal->activator;
        beat(self);
    }
}

static const fw_field timer_fields[] = {
    FW_FLOAT(timer, wait, .key = "wait", .initial = 1, .help = "Seconds between firings"),
    FW_FLOAT(timer, random, .key = "random", .help = "The wait varies by up to this much either way"),
    FW_ENTITY(timer, activator),
    FW_SPAWNFLAG(TIMER_STARTS_ON, "Starts on"),
    FW_INPUT("Use", FW_TYPE_NONE, toggle_timer, .help = "Turns it off, or on with a first firing at once"),
};

static const fw_class classes[] = {
    {
        .name = "q3_trigger_multiple",
        .base = "q3_entity",
        .help = "Fires its targets while a player is inside.",
        .size = sizeof(multiple),
        FW_FIELDS(multiple_fields),
        .flags = FW_CLASS_BRUSH,
        .spawn = fw_q3_make_trigger,
        .touch = trip,
    },
    {
        .name = "q3_trigger_hurt",
        .base = "q3_entity",
        .help = "Hurts the players inside.",
        .size = sizeof(hurt),
        FW_FIELDS(hurt_fields),
        .flags = FW_CLASS_BRUSH,
        .spawn = spawn_hurt,
        .think = strike_all,
        .admits = hurt_admits,
        .start_touch = strike,
    },
    {
        .name = "trigger_always",
        .base = "q3_entity",
        .help = "Fires its targets once, just after the map starts.",
        .spawn = spawn_always,
        .think = fire_and_go,
    },
    {
        .name = "func_timer",
        .base = "q3_entity",
        .help = "Fires its targets again and again.",
        .size = sizeof(timer),
        FW_FIELDS(timer_fields),
        .spawn = spawn_timer,
        .think = beat,
    },
};

void fw_register_q3_triggers(fw_registry *registry) {
    for (size_t i = 0; i < sizeof classes / sizeof classes[0]; i++) {
        fw_register_class(registry, &classes[i]);
    }
}
