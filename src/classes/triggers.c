// Volumes that notice players and physics objects.
#include "classes/triggers.h"

#include "classes/shorthand.h"

enum {
    ADMITS_PLAYERS = 1,
    ADMITS_NPCS = 2,
    ADMITS_PUSHABLES = 4,
    ADMITS_PHYSICS = 8,
    ADMITS_EVERYTHING = 64,
    ADMITS_DEBRIS = 1024,
    REFUSES_BOTS = 4096,

    LOOK_FIRES_ONCE = 128,
    LOOK_USES_VELOCITY = 256,
    CHANGELEVEL_IGNORES_TOUCH = 2,
};

enum {
    TOUCHER_LIMIT = 4096 // Players come first
};

#define DEFAULT_WAIT 0.2f
#define REMOVAL_DELAY 0.1f
#define HURT_PERIOD 0.5f
#define FORGIVENESS_SECONDS 3.0f

// Every trigger

static int count_touchers(fw_self self) {
    return fw_find_touchers(self.world, self.entity, NULL, 0);
}

static void switch_on_or_off(fw_self self) {
    fw_set_solid(self.world, self.entity, ((fw_trigger *)self.data)->disabled ? FW_SOLID_NOT : FW_SOLID_TRIGGER);
}

void fw_trigger_spawn(fw_self self) {
    fw_set_visible(self.world, self.entity, false);
    switch_on_or_off(self);
}

static bool passes_filter(fw_self self, fw_entity other) {
    const char *filter = ((fw_trigger *)self.data)->filter;
    return !*filter || fw_admits(self.world, fw_find(self.world, filter, NULL), other, NULL);
}

static bool admits(fw_self self, fw_entity other, const fw_damage *damage) {
    (void)damage;
    int flags = ((fw_trigger *)self.data)->flags;
    const fw_player *player = fw_player_of(self.world, other);
    if (player && player->is_bot && (flags & REFUSES_BOTS)) {
        return false;
    }
    int wanted = player                                    ? ADMITS_EVERYTHING | ADMITS_PLAYERS
                 : fw_physics_of(self.world, other).debris ? ADMITS_DEBRIS
                                                           : ADMITS_EVERYTHING | ADMITS_PHYSICS;
    return (flags & wanted) && passes_filter(self, other);
}

void fw_trigger_start_touch(fw_self self, fw_entity other) {
    fw_trigger *trigger = self.data;
    warn_if_missing(self, trigger->filter);
    fw_fire_output(self, &trigger->on_start_touch, other, FW_NO_VALUE);
    if (count_touchers(self) == 1) {
        fw_fire_output(self, &trigger->on_start_touch_all, other, FW_NO_VALUE);
    }
}

void fw_trigger_end_touch(fw_self self, fw_entity other) {
    fw_trigger *trigger = self.data;
    fw_fire_output(self, &trigger->on_end_touch, other, FW_NO_VALUE);
    if (count_touchers(self) == 0) {
        fw_fire_output(self, &trigger->on_end_touch_all, other, FW_NO_VALUE);
    }
}

static void set_disabled(fw_self self, bool disabled) {
    ((fw_trigger *)self.data)->disabled = disabled;
    switch_on_or_off(self);
}

static void enable(fw_self self, const fw_signal *signal) {
    (void)signal;
    set_disabled(self, false);
}

static void disable(fw_self self, const fw_signal *signal) {
    (void)signal;
    set_disabled(self, true);
}

static void toggle(fw_self self, const fw_signal *signal) {
    (void)signal;
    set_disabled(self, !((fw_trigger *)self.data)->disabled);
}

static void touch_test(fw_self self, const fw_signal *signal) {
    fw_trigger *trigger = self.data;
    if (!trigger->disabled) {
        fw_fire_output(self, count_touchers(self) > 0 ? &trigger->on_touching : &trigger->on_not_touching,
                       signal->activator, FW_NO_VALUE);
    }
}

static void remove_self(fw_self self) {
    fw_remove(self.world, self.entity);
}

static const fw_field trigger_fields[] = {
    FW_INT(fw_trigger, flags, .key = "spawnflags", .initial = ADMITS_PLAYERS,
           .help = "The sum of its flags. Without the key it admits players; with 0, nobody"),
    FW_STRING(fw_trigger, filter, .key = "filtername", .help = "A filter that a toucher must pass"),
    FW_BOOL(fw_trigger, disabled, .key = "StartDisabled", .changed = switch_on_or_off, .help = "Nothing touches it"),
    FW_SPAWNFLAG(ADMITS_PLAYERS, "Admits players"),
    FW_SPAWNFLAG(ADMITS_NPCS, "Admits NPCs, of which the engine has none"),
    FW_SPAWNFLAG(ADMITS_PUSHABLES, "Admits pushables, of which the engine has none"),
    FW_SPAWNFLAG(ADMITS_PHYSICS, "Admits physics objects"),
    FW_SPAWNFLAG(ADMITS_EVERYTHING, "Admits everything but debris"),
    FW_SPAWNFLAG(ADMITS_DEBRIS, "Admits debris"),
    FW_SPAWNFLAG(REFUSES_BOTS, "Refuses bots"),
    FW_INPUT("Enable", FW_TYPE_NONE, enable, .help = "Turns it on; whoever is inside starts to touch it"),
    FW_INPUT("Disable", FW_TYPE_NONE, disable, .help = "Turns it off, which ends every touch"),
    FW_INPUT("Toggle", FW_TYPE_NONE, toggle, .help = "Turns it on or off"),
    FW_INPUT("TouchTest", FW_TYPE_NONE, touch_test, .help = "Fires OnTouching or OnNotTouching, if it is on"),
    FW_OUTPUT(fw_trigger, on_start_touch, "OnStartTouch", .help = "Someone, the activator, comes in"),
    FW_OUTPUT(fw_trigger, on_start_touch_all, "OnStartTouchAll", .help = "The first comes in"),
    FW_OUTPUT(fw_trigger, on_end_touch, "OnEndTouch", .help = "Someone, the activator, leaves"),
    FW_OUTPUT(fw_trigger, on_end_touch_all, "OnEndTouchAll", .help = "The last leaves"),
    FW_OUTPUT(fw_trigger, on_touching, "OnTouching", .help = "TouchTest found someone inside"),
    FW_OUTPUT(fw_trigger, on_not_touching, "OnNotTouching", .help = "TouchTest found nobody"),
};

// trigger_multiple and trigger_once

typedef struct repeater {
    fw_trigger trigger;
    float wait;
    int64_t ready_tick;
    fw_output on_trigger;
} repeater;

static void fire_when_ready(fw_self self, fw_entity other, float wait) {
    repeater *r = self.data;
    if (fw_tick(self.world) < r->ready_tick) {
        return;
    }
    fw_fire_output(self, &r->on_trigger, other, FW_NO_VALUE);
    if (wait < 0) {
        r->ready_tick = INT64_MAX;
        fw_think_after(self, REMOVAL_DELAY);
    } else {
        r->ready_tick = fw_tick(self.world) + fw_ticks_in(self.world, wait > 0 ? wait : DEFAULT_WAIT);
    }
}

static void touch_multiple(fw_self self, fw_entity other) {
    fire_when_ready(self, other, ((repeater *)self.data)->wait);
}

static void touch_once(fw_self self, fw_entity other) {
    fire_when_ready(self, other, -1);
}

static const fw_field multiple_fields[] = {
    FW_FLOAT(repeater, wait, .key = "wait", .initial = DEFAULT_WAIT,
             .help = "Seconds between firings; 0 means 0.2, and -1 fires once"),
    FW_OUTPUT(repeater, on_trigger, "OnTrigger", .help = "Someone, the activator, is inside"),
    FW_TICK(repeater, ready_tick, .flags = FW_READ_ONLY),
};

static const fw_field once_fields[] = {FW_UNUSED_KEY("wait")};

// trigger_hurt

typedef struct hurter {
    fw_trigger trigger;
    float damage, cap;
    int type;
    bool doubles;
    float factor;
    int64_t forgiving_tick;
    fw_output on_hurt, on_hurt_player;
} hurter;

static void hurt(fw_self self, fw_entity victim) {
    hurter *h = self.data;
    float rate = h->factor > 1 ? fw_min(h->damage * h->factor, fw_max(h->cap, h->damage)) : h->damage;
    fw_damage blow = {
        .amount = rate * HURT_PERIOD, .type = (uint32_t)h->type, .attacker = self.entity, .inflictor = self.entity};
    h->forgiving_tick = fw_tick(self.world) + fw_ticks_in(self.world, FORGIVENESS_SECONDS);
    if (fw_deal_damage(self.world, victim, &blow)) {
        fw_fire_output(self, fw_player_of(self.world, victim) ? &h->on_hurt_player : &h->on_hurt, victim, FW_NO_VALUE);
    }
}

static void start_hurting(fw_self self, fw_entity other) {
    hurter *h = self.data;
    fw_trigger_start_touch(self, other);
    h->factor = fw_tick(self.world) >= h->forgiving_tick ? 1 : h->factor;
    hurt(self, other);
    if (count_touchers(self) == 1) {
        fw_think_after(self, HURT_PERIOD);
    }
}

static void hurt_everyone(fw_self self) {
    hurter *h = self.data;
    fw_entity victims[TOUCHER_LIMIT];
    int count = fw_find_touchers(self.world, self.entity, victims, TOUCHER_LIMIT);
    if (count == 0) {
        return;
    }
    if (h->doubles && h->damage > 0 && h->damage * h->factor < h->cap) {
        h->factor *= 2;
    }
    for (int i = 0; i < count && i < TOUCHER_LIMIT; i++) {
        hurt(self, victims[i]);
    }
    fw_think_after(self, HURT_PERIOD);
}

static const fw_field hurt_fields[] = {
    FW_FLOAT(hurter, damage, .key = "damage", .initial = 10, .input = "SetDamage",
             .help = "Damage a second; below zero it heals"),
    FW_FLOAT(hurter, cap, .key = "damagecap", .initial = 20, .help = "The most that doubling reaches"),
    FW_INT(hurter, type, .key = "damagetype", .help = "Source's damage bits"),
    FW_BOOL(hurter, doubles, .key = "damagemodel", .help = "Each blow doubles, until nobody is hurt for 3 s"),
    FW_OUTPUT(hurter, on_hurt, "OnHurt", .help = "It hurt something other than a player"),
    FW_OUTPUT(hurter, on_hurt_player, "OnHurtPlayer", .help = "It hurt a player, the activator"),
    FW_FLOAT(hurter, factor, .initial = 1, .flags = FW_READ_ONLY),
    FW_TICK(hurter, forgiving_tick, .flags = FW_READ_ONLY),
    FW_UNUSED_KEY("nodmgforce"),
};

// trigger_look

typedef struct watcher {
    fw_trigger trigger;
    float look_time, field_of_view, timeout;
    fw_entity looker;
    int64_t seen_tick; // When the looker will have looked for long enough
    fw_output on_trigger, on_timeout;
} watcher;

static bool is_looking(fw_self self, const fw_player *player) {
    const watcher *w = self.data;
    const char *name = common_of(self)->target;
    const fw_common *target = fw_common_of(self.world, fw_find(self.world, name, NULL));
    if (!player || !target) {
        return false;
    }
    fw_vec3 heading = w->trigger.flags & LOOK_USES_VELOCITY ? fw_normalize(player->move.velocity)
                                                            : fw_angles_to_axes(player->view_angles).forward;
    return fw_dot(heading, fw_normalize(fw_sub(target->pose.origin, fw_player_eye(player)))) > w->field_of_view;
}

static void conclude(fw_self self, fw_output *output, fw_entity activator) {
    watcher *w = self.data;
    w->looker = FW_NO_ENTITY;
    fw_cancel_think(self);
    fw_fire_output(self, output, activator, FW_NO_VALUE);
    if (w->trigger.flags & LOOK_FIRES_ONCE) {
        remove_self(self);
    }
}

static void start_watching(fw_self self, fw_entity other) {
    const watcher *w = self.data;
    fw_trigger_start_touch(self, other);
    warn_if_missing(self, common_of(self)->target);
    if (w->timeout > 0 && count_touchers(self) == 1) {
        fw_think_after(self, w->timeout);
    }
}

static void watch(fw_self self, fw_entity other) {
    watcher *w = self.data;
    if (!fw_entity_is_none(w->looker) && !fw_entity_equal(w->looker, other)) {
        return;
    }
    if (!is_looking(self, fw_player_of(self.world, other))) {
        w->looker = FW_NO_ENTITY;
        return;
    }
    if (fw_entity_is_none(w->looker)) {
        w->looker = other;
        w->seen_tick = fw_tick(self.world) + fw_ticks_in(self.world, w->look_time);
    }
    if (fw_tick(self.world) >= w->seen_tick) {
        conclude(self, &w->on_trigger, other);
    }
}

static void end_watching(fw_self self, fw_entity other) {
    watcher *w = self.data;
    fw_trigger_end_touch(self, other);
    w->looker = fw_entity_equal(w->looker, other) ? FW_NO_ENTITY : w->looker;
}

static void time_out(fw_self self) {
    fw_entity first;
    if (fw_find_touchers(self.world, self.entity, &first, 1) > 0) {
        conclude(self, &((watcher *)self.data)->on_timeout, first);
    }
}

static const fw_field look_fields[] = {
    FW_FLOAT(watcher, look_time, .key = "LookTime", .initial = 0.5, .help = "Seconds of looking, without a break"),
    FW_FLOAT(watcher, field_of_view, .key = "FieldOfView", .initial = 0.9,
             .help = "The cosine of the widest angle that counts: 1 is dead on, and 0 a right angle"),
    FW_FLOAT(watcher, timeout, .key = "timeout", .help = "Seconds from entering until OnTimeout; 0 is never"),
    FW_SPAWNFLAG(LOOK_FIRES_ONCE, "Is removed after OnTrigger or OnTimeout"),
    FW_SPAWNFLAG(LOOK_USES_VELOCITY, "Goes by the way that the player moves, not looks"),
    FW_OUTPUT(watcher, on_trigger, "OnTrigger", .help = "A player, the activator, has looked for long enough"),
    FW_OUTPUT(watcher, on_timeout, "OnTimeout", .help = "Nobody did in time"),
    FW_ENTITY(watcher, looker, .flags = FW_READ_ONLY),
    FW_TICK(watcher, seen_tick, .flags = FW_READ_ONLY),
};

// trigger_changelevel

typedef struct level_exit {
    fw_trigger trigger;
    const char *map;
    fw_output on_change_level;
} level_exit;

static void change_level(fw_self self, const fw_signal *signal) {
    level_exit *way_out = self.data;
    if (!*way_out->map) {
        fw_warn_once(self, "it names no map");
        return;
    }
    fw_fire_output(self, &way_out->on_change_level, signal->activator, FW_NO_VALUE);
    fw_post_entity_request(self, "changelevel", way_out->map, signal->activator);
}

// Its flags are not those of other triggers.
static bool exit_admits(fw_self self, fw_entity other, const fw_damage *damage) {
    (void)damage;
    return !(((fw_trigger *)self.data)->flags & CHANGELEVEL_IGNORES_TOUCH) && fw_player_of(self.world, other) &&
           passes_filter(self, other);
}

static void enter_exit(fw_self self, fw_entity other) {
    fw_trigger_start_touch(self, other);
    change_level(self, &(fw_signal){.activator = other});
}

static const fw_field changelevel_fields[] = {
    FW_STRING(level_exit, map, .key = "map", .help = "The map to load"),
    FW_SPAWNFLAG(CHANGELEVEL_IGNORES_TOUCH, "Only the input works it"),
    FW_INPUT("ChangeLevel", FW_TYPE_NONE, change_level, .help = "Loads the map"),
    FW_OUTPUT(level_exit, on_change_level, "OnChangeLevel", .help = "The map is about to change"),
    FW_UNUSED_KEY("landmark"),
};

void fw_register_triggers(fw_registry *registry) {
    const fw_class classes[] = {
        {.name = "base_trigger",
         .help = "What all triggers have. A trigger is touched anywhere along a player's path, however thin it is.",
         .size = sizeof(fw_trigger),
         FW_FIELDS(trigger_fields),
         .flags = FW_CLASS_ABSTRACT | FW_CLASS_BRUSH,
         .spawn = fw_trigger_spawn,
         .admits = admits,
         .start_touch = fw_trigger_start_touch,
         .end_touch = fw_trigger_end_touch},
        {.name = "trigger_multiple",
         .base = "base_trigger",
         .help = "Fires again and again while someone is inside.",
         .size = sizeof(repeater),
         FW_FIELDS(multiple_fields),
         .think = remove_self,
         .touch = touch_multiple},
        {.name = "trigger_once",
         .base = "trigger_multiple",
         .help = "Fires once, and is removed 0.1 s later.",
         FW_FIELDS(once_fields),
         .touch = touch_once},
        {.name = "trigger_hurt",
         .base = "base_trigger",
         .help = "Deals half of `damage` to whoever comes in, and again every 0.5 s.",
         .size = sizeof(hurter),
         FW_FIELDS(hurt_fields),
         .think = hurt_everyone,
         .start_touch = start_hurting},
        {.name = "trigger_look",
         .base = "base_trigger",
         .help = "Fires when a player inside it looks at its `target`, whatever lies between.",
         .size = sizeof(watcher),
         FW_FIELDS(look_fields),
         .think = time_out,
         .start_touch = start_watching,
         .touch = watch,
         .end_touch = end_watching},
        {.name = "trigger_changelevel",
         .base = "base_trigger",
         .help = "Loads another map when a player comes in, whatever its flags admit. Nothing is carried over.",
         .size = sizeof(level_exit),
         FW_FIELDS(changelevel_fields),
         .admits = exit_admits,
         .start_touch = enter_exit},
    };
    REGISTER_ALL(registry, classes);
}
