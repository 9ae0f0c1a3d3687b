// Quake 3's target_* and shooter_* entities, which act when they get Use. Items, scores, text and missiles are a game's
// business, so those become game events.
#include "classes/q3.h"

static fw_game_event event_about(fw_self self, const char *name, fw_entity activator) {
    return (fw_game_event){
        .name = name, .entity = activator, .other = self.entity, .origin = common_of(self)->pose.origin};
}

// target_relay

enum {
    RELAY_RANDOM = 4
};

static void use_relay(fw_self self, const fw_signal *signal) {
    if (!fw_q3_team_passes(self, signal->activator)) {
        return;
    }
    if (has_flag(self, RELAY_RANDOM)) {
        fw_fire_at(self.world, fw_q3_pick_target(self), "Use",
                   &(fw_signal){.caller = self.entity, .activator = signal->activator}, 0);
    } else {
        fw_q3_fire_targets(self, signal->activator);
    }
}

static const fw_field relay_fields[] = {
    FW_SPAWNFLAG(Q3_RED_ONLY, "For the red team (TeamNum 2)"),
    FW_SPAWNFLAG(Q3_BLUE_ONLY, "For the blue team (TeamNum 3)"),
    FW_SPAWNFLAG(RELAY_RANDOM, "Fires one of its targets, at random"),
    FW_INPUT("Use", FW_TYPE_NONE, use_relay, .help = "Fires its targets"),
};

// target_delay

typedef struct delay {
    float wait, delay, random;
    fw_entity activator;
} delay;

static void use_delay(fw_self self, const fw_signal *signal) {
    delay *fuse = self.data;
    fuse->activator = signal->activator;
    fw_think_after(self, fw_q3_vary(self, fuse->delay > 0 ? fuse->delay : fuse->wait, fuse->random));
}

static void end_delay(fw_self self) {
    fw_q3_fire_targets(self, ((delay *)self.data)->activator);
}

static const fw_field delay_fields[] = {
    FW_FLOAT(delay, wait, .key = "wait", .initial = 1, .help = "Seconds until it fires"),
    FW_FLOAT(delay, delay, .key = "delay", .help = "Instead of `wait`"),
    FW_FLOAT(delay, random, .key = "random", .help = "The wait varies by up to this much either way"),
    FW_ENTITY(delay, activator),
    FW_INPUT("Use", FW_TYPE_NONE, use_delay, .help = "Starts the wait afresh"),
};

// target_print

enum {
    PRINT_PRIVATE = 4
};

typedef struct print {
    const char *message;
} print;

static void use_print(fw_self self, const fw_signal *signal) {
    fw_game_event event = event_about(self, "center_print", signal->activator);
    event.text = ((print *)self.data)->message;
    if (!has_flag(self, PRINT_PRIVATE | Q3_RED_ONLY | Q3_BLUE_ONLY)) {
        fw_emit_event(self.world, &event);
        return;
    }
    while (!fw_entity_is_none(event.recipient = fw_next_player(self.world, event.recipient))) {
        if (has_flag(self, PRINT_PRIVATE) ? fw_entity_equal(event.recipient, signal->activator)
                                          : fw_q3_team_passes(self, event.recipient)) {
            fw_emit_event(self.world, &event);
        }
    }
}

static const fw_field print_fields[] = {
    FW_STRING(print, message, .key = "message", .help = "The text"),
    FW_SPAWNFLAG(Q3_RED_ONLY, "For the red team (TeamNum 2)"),
    FW_SPAWNFLAG(Q3_BLUE_ONLY, "For the blue team (TeamNum 3)"),
    FW_SPAWNFLAG(PRINT_PRIVATE, "For the activator alone"),
    FW_INPUT("Use", FW_TYPE_NONE, use_print, .help = "Shows it"),
};

// target_kill, target_give, target_remove_powerups and target_score

static void use_kill(fw_self self, const fw_signal *signal) {
    fw_q3_hurt(self, signal->activator, Q3_FATAL_DAMAGE, 0);
}

static const fw_field kill_fields[] = {
    FW_INPUT("Use", FW_TYPE_NONE, use_kill, .help = "Kills the activator"),
};

static void use_give(fw_self self, const fw_signal *signal) {
    fw_entity items[Q3_MATCH_LIMIT];
    int count = fw_player_of(self.world, signal->activator) ? fw_q3_find_targets(self, items) : 0;
    for (int i = 0; i < count; i++) {
        fw_game_event event = event_about(self, "give_item", signal->activator);
        event.other = items[i];
        event.text = fw_common_of(self.world, items[i])->classname;
        fw_emit_event(self.world, &event);
    }
}

static const fw_field give_fields[] = {
    FW_INPUT("Use", FW_TYPE_NONE, use_give, .help = "Gives them to the activator"),
};

static void tell_game(fw_self self, const char *name, fw_entity player, float value) {
    if (fw_player_of(self.world, player)) {
        fw_game_event event = event_about(self, name, player);
        event.values[0] = value;
        fw_emit_event(self.world, &event);
    }
}

static void use_remove_powerups(fw_self self, const fw_signal *signal) {
    tell_game(self, "remove_powerups", signal->activator, 0);
}

static const fw_field remove_powerups_fields[] = {
    FW_INPUT("Use", FW_TYPE_NONE, use_remove_powerups, .help = "Takes them from the activator"),
};

typedef struct score {
    int points;
} score;

static void use_score(fw_self self, const fw_signal *signal) {
    tell_game(self, "add_score", signal->activator, (float)((score *)self.data)->points);
}

static const fw_field score_fields[] = {
    FW_INT(score, points, .key = "count", .initial = 1, .help = "Points"),
    FW_INPUT("Use", FW_TYPE_NONE, use_score, .help = "Awards them to the activator"),
};

// target_speaker

enum {
    SPEAKER_LOOPS_ON = 1,
    SPEAKER_LOOPS_OFF = 2,
    SPEAKER_GLOBAL = 4,
    SPEAKER_AT_ACTIVATOR = 8,
    SPEAKER_LOOPS = SPEAKER_LOOPS_ON | SPEAKER_LOOPS_OFF,
};

typedef struct speaker {
    const char *noise;
    float wait, random;
    bool looping;
} speaker;

static void sound(fw_self self, fw_entity activator) {
    speaker *source = self.data;
    bool loops = has_flag(self, SPEAKER_LOOPS);
    // A name with a star is a player's voice.
    bool from_activator =
        !loops && (has_flag(self, SPEAKER_AT_ACTIVATOR) || *source->noise == '*') && fw_exists(self.world, activator);
    if (source->looping) {
        fw_stop_sound(self.world, self.entity, source->noise, 0);
    } else {
        fw_play_sound(self.world, &(fw_sound){source->noise, from_activator ? activator : self.entity,
                                              .everywhere = !from_activator && has_flag(self, SPEAKER_GLOBAL),
                                              .repeat = loops ? FW_SOUND_LOOP : FW_SOUND_ONCE});
    }
    source->looping = !source->looping && loops && *source->noise;
}

static void plan_repeat(fw_self self) {
    const speaker *source = self.data;
    if (source->wait > 0 && !has_flag(self, SPEAKER_LOOPS)) {
        fw_think_after(self, fw_q3_vary(self, source->wait, fw_min(source->random, source->wait)));
    }
}

static void spawn_speaker(fw_self self) {
    if (has_flag(self, SPEAKER_LOOPS_ON)) {
        sound(self, FW_NO_ENTITY);
    }
    plan_repeat(self);
}

static void repeat_sound(fw_self self) {
    sound(self, FW_NO_ENTITY);
    plan_repeat(self);
}

static void use_speaker(fw_self self, const fw_signal *signal) {
    sound(self, signal->activator);
}

static const fw_field speaker_fields[] = {
    FW_STRING(speaker, noise, .key = "noise", .help = "The sound"),
    FW_FLOAT(speaker, wait, .key = "wait", .help = "If set, it plays by itself, so many seconds apart"),
    FW_FLOAT(speaker, random, .key = "random", .help = "The wait varies by up to this much either way"),
    FW_BOOL(speaker, looping),
    FW_SPAWNFLAG(SPEAKER_LOOPS_ON, "Loops, and starts on"),
    FW_SPAWNFLAG(SPEAKER_LOOPS_OFF, "Loops, and starts off"),
    FW_SPAWNFLAG(SPEAKER_GLOBAL, "Heard everywhere"),
    FW_SPAWNFLAG(SPEAKER_AT_ACTIVATOR, "Comes from the activator, unless it loops"),
    FW_INPUT("Use", FW_TYPE_NONE, use_speaker, .help = "Plays it, or turns a loop on or off"),
};

// target_laser

#define LASER_RANGE 2048.0f
#define LASER_PERIOD 0.1f

enum {
    LASER_STARTS_ON = 1
};

typedef struct laser {
    float damage;
} laser;

static void spawn_laser(fw_self self) {
    if (has_flag(self, LASER_STARTS_ON)) {
        fw_think_after(self, 0);
    }
}

static void shine(fw_self self) {
    fw_vec3 start = common_of(self)->pose.origin;
    fw_sweep ray = {start, fw_add_scaled(start, fw_q3_aim(self), LASER_RANGE), .mask = FW_MASK_SHOT};
    fw_trace hit = fw_trace_sweep(self.world, &ray, self.entity);
    fw_q3_hurt(self, hit.entity, ((laser *)self.data)->damage, FW_DAMAGE_BURN);
    fw_emit_event(self.world, &(fw_game_event){.name = "laser",
                                               .entity = self.entity,
                                               .origin = start,
                                               .values = {hit.end.x, hit.end.y, hit.end.z, LASER_PERIOD}});
    fw_think_after(self, LASER_PERIOD);
}

static void toggle_laser(fw_self self, const fw_signal *signal) {
    (void)signal;
    if (fw_time_to_think(self) >= 0) {
        fw_cancel_think(self);
    } else {
        shine(self);
    }
}

static const fw_field laser_fields[] = {
    FW_FLOAT(laser, damage, .key = "dmg", .initial = 1, .help = "Damage, ten times a second"),
    FW_SPAWNFLAG(LASER_STARTS_ON, "Starts on"),
    FW_INPUT("Use", FW_TYPE_NONE, toggle_laser, .help = "Turns it on or off"),
};

// shooter_rocket, shooter_grenade and shooter_plasma

typedef struct shooter {
    float spread;
} shooter;

static void use_shooter(fw_self self, const fw_signal *signal) {
    float spread = ((shooter *)self.data)->spread;
    fw_angles aim = fw_direction_to_angles(fw_q3_aim(self));
    fw_axes barrel = fw_angles_to_axes(aim);
    fw_angles stray = {0};
    stray.pitch = spread * fw_random_float(self.world, -1, 1);
    stray.yaw = spread * fw_random_float(self.world, -1, 1);
    fw_vec3 way = fw_rotate(&barrel, fw_angles_to_axes(stray).forward);
    fw_emit_event(self.world, &(fw_game_event){.name = "shoot",
                                               .entity = self.entity,
                                               .other = signal->activator,
                                               .origin = common_of(self)->pose.origin,
                                               .text = common_of(self)->classname,
                                               .values = {way.x, way.y, way.z}});
}

static const fw_field shooter_fields[] = {
    FW_FLOAT(shooter, spread, .key = "random", .initial = 1, .help = "Degrees by which a shot may stray"),
    FW_INPUT("Use", FW_TYPE_NONE, use_shooter, .help = "Shoots once"),
};

static const fw_class classes[] = {
    {.name = "target_relay", .base = "q3_entity", .help = "Passes Use on to its targets.", FW_FIELDS(relay_fields)},
    {
        .name = "target_delay",
        .base = "q3_entity",
        .help = "Passes Use on to its targets after a wait.",
        .size = sizeof(delay),
        FW_FIELDS(delay_fields),
        .think = end_delay,
    },
    {
        .name = "target_print",
        .base = "q3_entity",
        .help = "Shows its message on the screen, by the event `center_print`.",
        .size = sizeof(print),
        FW_FIELDS(print_fields),
    },
    {.name = "target_kill", .base = "q3_entity", .help = "Kills the activator.", FW_FIELDS(kill_fields)},
    {
        .name = "target_give",
        .base = "q3_entity",
        .help = "Emits `give_item` for each item that it targets: `other` is the item, and `text` its class.",
        FW_FIELDS(give_fields),
    },
    {
        .name = "target_remove_powerups",
        .base = "q3_entity",
        .help = "Emits `remove_powerups`, for a game to take the activator's power-ups and flags.",
        FW_FIELDS(remove_powerups_fields),
    },
    {
        .name = "target_score",
        .base = "q3_entity",
        .help = "Emits `add_score`, with the points as its first value.",
        .size = sizeof(score),
        FW_FIELDS(score_fields),
    },
    {
        .name = "target_speaker",
        .base = "q3_entity",
        .help = "Plays a sound: when used, in a loop, or now and then.",
        .size = sizeof(speaker),
        FW_FIELDS(speaker_fields),
        .spawn = spawn_speaker,
        .think = repeat_sound,
    },
    {
        .name = "target_laser",
        .base = "q3_entity",
        .help = "A beam towards its target, or along its angles, that hurts the first thing in its way. It emits "
                "`laser`, whose values are the beam's end and the seconds until the next.",
        .size = sizeof(laser),
        FW_FIELDS(laser_fields),
        .spawn = spawn_laser,
        .think = shine,
    },
    {
        .name = "shooter_rocket",
        .base = "q3_entity",
        .help = "Emits `shoot` for a game to launch a missile: `text` is its class, and the values are a direction "
                "towards its target, or along its angles.",
        .size = sizeof(shooter),
        FW_FIELDS(shooter_fields),
    },
    {.name = "shooter_grenade", .base = "shooter_rocket", .help = "A shooter of grenades."},
    {.name = "shooter_plasma", .base = "shooter_rocket", .help = "A shooter of plasma."},
};

void fw_register_q3_targets(fw_registry *registry) {
    for (size_t i = 0; i < sizeof classes / sizeof classes[0]; i++) {
        fw_register_class(registry, &classes[i]);
    }
}
