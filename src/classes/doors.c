// Doors that slide and doors that turn, of brushes or a model.
#include "classes/mover.h"

enum {
    STARTS_REVERSED = 1,
    TURNS_BACKWARD = 2,
    PLAYERS_PASS = 4,
    PASSABLE = 8,
    ONE_WAY = 16,
    TOGGLES = 32,
    TURNS_IN_ROLL = 64,
    TURNS_IN_PITCH = 128,
    USE_OPENS = 256,
    TOUCH_OPENS = 1024,
    STARTS_LOCKED = 2048,
    SILENT = 4096,
    USE_WHILE_MOVING = 65536,
};

// A prop has these in place of all of those but STARTS_LOCKED and SILENT.
enum {
    PROP_STARTS_OPEN = 1,
    PROP_USE_CLOSES = 8192,
    PROP_IGNORES_USE = 32768,
};

// A prop's `opendir` and `spawnpos`.
enum {
    FORWARD = 1,
    BACKWARD = 2,
    AJAR = 3,
};

enum {
    GROUP_LIMIT = 64
};

#define DEFAULT_SPEED 100.0f
#define RATTLE_PERIOD 1.0f

typedef struct door {
    fw_stroke stroke;
    fw_angles direction;
    float speed, wait, lip, distance, damage;
    bool force_closed, starts_open;
    const char *moving_sound, *stop_sound, *closing_sound, *closed_sound, *locked_sound;
    bool loops_sound;

    bool open; // Or on its way there
    bool locked;
    bool blocked, blocked_opening;
    float side; // -1 while it is swung the other way
    fw_entity activator;
    int64_t next_use, next_rattle;

    fw_output on_open, on_close, on_fully_open, on_fully_closed, on_locked_use;
    fw_output on_blocked_opening, on_blocked_closing, on_unblocked_opening, on_unblocked_closing;

    bool is_prop;
    int only_way, first_place, skin;
    fw_angles ajar;
    const char *partner;
} door;

static void show_skin(fw_self self) {
    fw_set_skin(self.world, self.entity, ((const door *)self.data)->skin);
}

static bool has_door_flag(fw_self self, int flags) {
    const door *d = self.data;
    if (!d->is_prop) {
        return has_flag(self, flags);
    }
    return flags & (USE_WHILE_MOVING | (has_flag(self, PROP_IGNORES_USE) ? 0 : USE_OPENS));
}

static bool is_moving(fw_self self) {
    return common_of(self)->moving;
}

static void sound(fw_self self, const char *name, fw_sound_repeat repeat) {
    if (!has_flag(self, SILENT)) {
        fw_start_sound(self, name, repeat);
    }
}

static const char *travel_sound(const door *d) {
    return !d->open && *d->closing_sound ? d->closing_sound : d->moving_sound;
}

static void end_travel_sound(fw_self self) {
    if (!has_flag(self, SILENT)) {
        fw_end_sound(self, travel_sound(self.data));
    }
}

static void head_for_end(fw_self self) {
    const door *d = self.data;
    fw_stroke_go(self, &d->stroke, d->open ? d->side : 0, d->speed != 0 ? fabsf(d->speed) : DEFAULT_SPEED);
}

static void set_open(fw_self self, bool open, fw_entity activator) {
    door *d = self.data;
    if (d->open == open) {
        return;
    }
    if (is_moving(self)) {
        end_travel_sound(self);
    }
    d->open = open;
    d->activator = activator;
    fw_cancel_think(self);
    head_for_end(self);
    sound(self, travel_sound(d), d->loops_sound ? FW_SOUND_LOOP : FW_SOUND_AS_MARKED);
    fw_fire_output(self, open ? &d->on_open : &d->on_close, activator, FW_NO_VALUE);
}

static void arrived(fw_self self) {
    door *d = self.data;
    end_travel_sound(self);
    sound(self, !d->open && *d->closed_sound ? d->closed_sound : d->stop_sound, FW_SOUND_ONCE);
    if (!d->open) {
        d->side = 1;
    } else if (d->wait >= 0 && !has_door_flag(self, TOGGLES)) {
        fw_think_after(self, d->wait);
    }
    bool looks_open = d->open != has_door_flag(self, STARTS_REVERSED);
    fw_fire_output(self, looks_open ? &d->on_fully_open : &d->on_fully_closed, d->activator, FW_NO_VALUE);
}

static void close_again(fw_self self) {
    set_open(self, false, ((door *)self.data)->activator);
}

// This door, those that share its name, and a prop's partners.
static int find_group(fw_self self, fw_self group[GROUP_LIMIT]) {
    const char *name = common_of(self)->name;
    fw_entity named[GROUP_LIMIT];
    int found = *name ? fw_find_all(self.world, name, NULL, named, GROUP_LIMIT) : 0;
    const char *partner = ((const door *)self.data)->partner;
    if (found < GROUP_LIMIT && partner && *partner && !same_text(partner, name)) {
        found += fw_find_all(self.world, partner, NULL, named + found, GROUP_LIMIT - found);
    }
    int count = 0;
    group[count++] = self;
    for (int i = 0; i < found && i < GROUP_LIMIT && count < GROUP_LIMIT; i++) {
        group[count] = fw_self_of(self.world, named[i], "any_door");
        count += group[count].data && group[count].data != self.data;
    }
    return count;
}

// Which way a door that turns in yaw must swing to move away from someone.
static float side_away_from(fw_self self, fw_entity opener) {
    const door *d = self.data;
    if (d->only_way == FORWARD || d->only_way == BACKWARD) {
        return d->only_way == FORWARD ? 1 : -1;
    }
    bool has_place = d->is_prop ? fw_exists(self.world, opener) : fw_player_of(self.world, opener) != NULL;
    if (d->stroke.offset.angles.yaw == 0 || has_door_flag(self, ONE_WAY | STARTS_REVERSED) || !has_place) {
        return 1;
    }
    fw_vec3 hinge = common_of(self)->pose.origin;
    fw_vec3 leaf = fw_sub(fw_bounds_center(fw_world_bounds(self.world, self.entity)), hinge);
    fw_vec3 to_opener = fw_sub(fw_common_of(self.world, opener)->pose.origin, hinge);
    return fw_cross(leaf, to_opener).z * d->stroke.offset.angles.yaw > 0 ? -1 : 1;
}

static void work_group(fw_self self, bool open, fw_entity activator) {
    fw_self group[GROUP_LIMIT];
    for (int i = 0, count = find_group(self, group); i < count; i++) {
        door *member = group[i].data;
        // The input Use reaches each of them by name, and must not undo what the first did.
        member->next_use = fw_tick(self.world) + 1;
        if (!member->locked) {
            if (!member->open && !is_moving(group[i])) {
                member->side = side_away_from(group[i], activator);
            }
            set_open(group[i], open, activator);
        }
    }
}

static void refuse(fw_self self, fw_entity activator) {
    door *d = self.data;
    d->next_rattle = fw_tick(self.world) + fw_ticks_in(self.world, RATTLE_PERIOD);
    sound(self, d->locked_sound, FW_SOUND_ONCE);
    fw_fire_output(self, &d->on_locked_use, activator, FW_NO_VALUE);
}

static bool usable(fw_self self) {
    return has_door_flag(self, USE_OPENS);
}

static void use(fw_self self, const fw_signal *signal) {
    const door *d = self.data;
    if (d->locked) {
        refuse(self, signal->activator);
    } else if (fw_tick(self.world) >= d->next_use && (!is_moving(self) || has_door_flag(self, USE_WHILE_MOVING)) &&
               (!d->open || has_flag(self, d->is_prop ? PROP_USE_CLOSES : TOGGLES))) {
        work_group(self, !d->open, signal->activator);
    }
}

static void touch(fw_self self, fw_entity other) {
    const door *d = self.data;
    if (has_door_flag(self, TOUCH_OPENS) && !is_moving(self) && (!d->locked || fw_tick(self.world) >= d->next_rattle)) {
        use(self, &(fw_signal){.caller = other, .activator = other});
    }
}

static void blocked(fw_self self, fw_entity blocker) {
    door *d = self.data;
    // Two leaves may meet the same player in one tick, and then the first has turned them both round already.
    bool turned_round = fw_tick(self.world) < d->next_use;
    if (!d->blocked) {
        d->blocked = true;
        d->blocked_opening = d->open != turned_round;
        fw_fire_output(self, d->blocked_opening ? &d->on_blocked_opening : &d->on_blocked_closing, blocker,
                       FW_NO_VALUE);
    }
    fw_crush(self, blocker, d->damage);
    if (d->force_closed || d->wait < 0 || turned_round) {
        return;
    }
    bool open = !d->open;
    fw_self group[GROUP_LIMIT];
    for (int i = 0, count = find_group(self, group); i < count; i++) {
        door *member = group[i].data;
        if (!member->force_closed && member->wait >= 0 && (is_moving(group[i]) || !member->locked)) {
            member->next_use = fw_tick(self.world) + 1;
            set_open(group[i], open, member->activator);
        }
    }
}

static void unblocked(fw_self self) {
    door *d = self.data;
    d->blocked = false;
    fw_fire_output(self, d->blocked_opening ? &d->on_unblocked_opening : &d->on_unblocked_closing, self.entity,
                   FW_NO_VALUE);
}

static void input_open(fw_self self, const fw_signal *signal) {
    if (!((door *)self.data)->locked) {
        set_open(self, true, signal->activator);
    }
}

static void input_close(fw_self self, const fw_signal *signal) {
    set_open(self, false, signal->activator);
}

static void input_toggle(fw_self self, const fw_signal *signal) {
    const door *d = self.data;
    if (!d->locked && !is_moving(self)) {
        set_open(self, !d->open, signal->activator);
    }
}

static void input_lock(fw_self self, const fw_signal *signal) {
    (void)signal;
    ((door *)self.data)->locked = true;
}

static void input_unlock(fw_self self, const fw_signal *signal) {
    (void)signal;
    ((door *)self.data)->locked = false;
}

static void speed_changed(fw_self self) {
    if (is_moving(self)) {
        head_for_end(self);
    }
}

static void set_up(fw_self self, fw_stroke stroke) {
    door *d = self.data;
    d->stroke = stroke;
    d->locked |= has_flag(self, STARTS_LOCKED);
    if (has_door_flag(self, PASSABLE | PLAYERS_PASS)) {
        fw_set_solid(self.world, self.entity, has_door_flag(self, PASSABLE) ? FW_SOLID_NOT : FW_SOLID_TO_SHOTS);
    }
    if (has_door_flag(self, STARTS_REVERSED)) {
        d->stroke.home = fw_stroke_pose(&stroke, 1);
        d->stroke.offset = fw_stroke_pose(&(fw_stroke){.offset = stroke.offset}, -1);
    } else {
        d->open = d->starts_open;
    }
}

// Only now, so that its children have measured themselves where the mapper drew them.
static void take_first_place(fw_self self) {
    const door *d = self.data;
    fw_set_local_pose(self.world, self.entity, fw_stroke_pose(&d->stroke, d->open ? 1 : 0));
}

static void spawn_sliding(fw_self self) {
    const door *d = self.data;
    set_up(self, fw_sliding_stroke(self, d->direction, fw_size_along(self, d->direction) - d->lip));
}

static void spawn_rotating(fw_self self) {
    const door *d = self.data;
    fw_stroke stroke = {.home = common_of(self)->local_pose};
    fw_angles *turn = &stroke.offset.angles;
    float *axis = has_door_flag(self, TURNS_IN_ROLL)    ? &turn->roll
                  : has_door_flag(self, TURNS_IN_PITCH) ? &turn->pitch
                                                        : &turn->yaw;
    *axis = has_door_flag(self, TURNS_BACKWARD) ? -d->distance : d->distance;
    set_up(self, stroke);
}

static void spawn_prop(fw_self self) {
    door *d = self.data;
    d->is_prop = true;
    show_skin(self);
    d->starts_open = has_flag(self, PROP_STARTS_OPEN) || d->first_place == FORWARD || d->first_place == BACKWARD;
    d->side = d->first_place == BACKWARD || (d->first_place != FORWARD && d->only_way == BACKWARD) ? -1 : 1;
    set_up(self, (fw_stroke){common_of(self)->local_pose, {.angles.yaw = -fabsf(d->distance)}});
    fw_set_solid(self.world, self.entity, common_of(self)->has_model_shape ? FW_SOLID_BLOCKS : FW_SOLID_NOT);
}

static void take_first_place_as_prop(fw_self self) {
    const door *d = self.data;
    fw_set_local_pose(self.world, self.entity, fw_stroke_pose(&d->stroke, d->open ? d->side : 0));
    if (d->first_place == AJAR && !d->open) {
        fw_set_pose(self.world, self.entity, (fw_pose){common_of(self)->pose.origin, d->ajar});
        fw_pose ajar = common_of(self)->local_pose;
        ajar.angles.yaw = d->stroke.home.angles.yaw + fw_wrap_angle(ajar.angles.yaw - d->stroke.home.angles.yaw);
        fw_set_local_pose(self.world, self.entity, ajar);
    }
}

static void open_prop(fw_self self, fw_entity away_from, fw_entity activator) {
    door *d = self.data;
    if (!d->locked && !d->open && !is_moving(self)) {
        d->side = side_away_from(self, away_from);
    }
    if (!d->locked) {
        set_open(self, true, activator);
    }
}

static void input_open_prop(fw_self self, const fw_signal *signal) {
    open_prop(self, FW_NO_ENTITY, signal->activator);
}

static void input_open_away(fw_self self, const fw_signal *signal) {
    open_prop(self, fw_find(self.world, signal->value.text, signal), signal->activator);
}

static void input_toggle_prop(fw_self self, const fw_signal *signal) {
    (((door *)self.data)->open ? input_close : input_open_prop)(self, signal);
}

static void distance_changed(fw_self self) {
    door *d = self.data;
    d->stroke.offset.angles.yaw = -fabsf(d->distance);
}

static const fw_field door_fields[] = {
    FW_FLOAT(door, speed, .key = "speed", .initial = DEFAULT_SPEED, .input = "SetSpeed", .changed = speed_changed,
             .help = "Units or degrees a second; 0 means 100"),
    FW_FLOAT(door, wait, .key = "wait", .initial = 4, .help = "Seconds until it closes again; -1 stays open"),
    FW_FLOAT(door, damage, .key = "dmg", .help = "Damage each tick to a player who blocks it"),
    FW_BOOL(door, force_closed, .key = "forceclosed", .help = "It does not turn back when blocked"),
    FW_BOOL(door, starts_open, .key = "spawnpos", .help = "It starts open"),
    FW_STRING(door, moving_sound, .key = "noise1", .help = "The sound of moving"),
    FW_BOOL(door, loops_sound, .key = "loopmovesound", .help = "It repeats even if its file has no loop points"),
    FW_STRING(door, stop_sound, .key = "noise2", .help = "The sound of stopping"),
    FW_STRING(door, closing_sound, .key = "startclosesound", .help = "Instead of `noise1` when it closes"),
    FW_STRING(door, closed_sound, .key = "closesound", .help = "Instead of `noise2` when it has closed"),
    FW_STRING(door, locked_sound, .key = "locked_sound", .help = "The sound of trying it while it is locked"),
    FW_SPAWNFLAG(STARTS_LOCKED, "Starts locked"),
    FW_SPAWNFLAG(SILENT, "Silent"),
    FW_INPUT("Open", FW_TYPE_NONE, input_open, .help = "Opens it, unless it is locked"),
    FW_INPUT("Close", FW_TYPE_NONE, input_close, .help = "Closes it, even if it is locked"),
    FW_INPUT("Toggle", FW_TYPE_NONE, input_toggle, .help = "Opens or closes it, unless it is locked or moving"),
    FW_INPUT("Lock", FW_TYPE_NONE, input_lock, .help = "Keeps it from opening"),
    FW_INPUT("Unlock", FW_TYPE_NONE, input_unlock, .help = "Lets it open"),
    FW_OUTPUT(door, on_open, "OnOpen", .help = "It starts to open"),
    FW_OUTPUT(door, on_close, "OnClose", .help = "It starts to close"),
    FW_OUTPUT(door, on_fully_open, "OnFullyOpen", .help = "It has opened"),
    FW_OUTPUT(door, on_fully_closed, "OnFullyClosed", .help = "It has closed"),
    FW_OUTPUT(door, on_blocked_opening, "OnBlockedOpening", .help = "A player, the activator, keeps it from opening"),
    FW_OUTPUT(door, on_blocked_closing, "OnBlockedClosing", .help = "A player, the activator, keeps it from closing"),
    FW_OUTPUT(door, on_unblocked_opening, "OnUnblockedOpening", .help = "It moves again after OnBlockedOpening"),
    FW_OUTPUT(door, on_unblocked_closing, "OnUnblockedClosing", .help = "It moves again after OnBlockedClosing"),
    FW_OUTPUT(door, on_locked_use, "OnLockedUse", .help = "Someone tried it while it was locked"),
    FW_BOOL(door, open, .flags = FW_READ_ONLY, .help = "It is open, or on its way there"),
    FW_BOOL(door, locked, .help = "It will not open"),
    FW_BOOL(door, blocked, .flags = FW_READ_ONLY),
    FW_BOOL(door, blocked_opening, .flags = FW_READ_ONLY),
    FW_FLOAT(door, side, .initial = 1, .flags = FW_READ_ONLY),
    FW_ENTITY(door, activator, .flags = FW_READ_ONLY),
    FW_TICK(door, next_use, .flags = FW_READ_ONLY),
    FW_TICK(door, next_rattle, .flags = FW_READ_ONLY),
    FW_STROKE_FIELDS(door),
    FW_UNUSED_KEY("ignoredebris"),
    FW_UNUSED_KEY("unlocked_sound"),
    FW_UNUSED_KEY("locked_sentence"),
    FW_UNUSED_KEY("unlocked_sentence"),
    FW_UNUSED_KEY("filtername"),
    FW_UNUSED_KEY("solidbsp"),
};

static const fw_field brush_fields[] = {
    FW_SPAWNFLAG(STARTS_REVERSED, "Starts at the open place, and Open takes it to the closed one"),
    FW_SPAWNFLAG(PLAYERS_PASS, "Not solid to players"),
    FW_SPAWNFLAG(PASSABLE, "Not solid"),
    FW_SPAWNFLAG(TOGGLES, "Stays open until it is worked again"),
    FW_SPAWNFLAG(USE_OPENS, "The use key opens it"),
    FW_SPAWNFLAG(TOUCH_OPENS, "A touch opens it"),
    FW_SPAWNFLAG(USE_WHILE_MOVING, "Can be used while it moves"),
};

static const fw_field sliding_fields[] = {
    FW_ANGLES(door, direction, .key = "movedir", .help = "The way it opens, as angles; `-90 0 0` is up"),
    FW_FLOAT(door, lip, .key = "lip", .help = "How much of it stays in the doorway"),
};

static const fw_field rotating_fields[] = {
    FW_FLOAT(door, distance, .key = "distance", .initial = 90, .help = "Degrees that it turns"),
    FW_SPAWNFLAG(TURNS_BACKWARD, "Turns the other way"),
    FW_SPAWNFLAG(ONE_WAY, "Always turns the same way, not away from the player who works it"),
    FW_SPAWNFLAG(TURNS_IN_ROLL, "Turns about X"),
    FW_SPAWNFLAG(TURNS_IN_PITCH, "Turns about Y"),
    FW_UNUSED_KEY("lip"),
};

static const fw_field prop_fields[] = {
    FW_FLOAT(door, distance, .key = "distance", .initial = 90, .input = "SetRotationDistance",
             .changed = distance_changed, .help = "Degrees that it turns"),
    FW_FLOAT(door, wait, .key = "returndelay", .initial = -1, .help = "Seconds until it closes again; -1 stays open"),
    FW_INT(door, only_way, .key = "opendir",
           .help = "0 away from whoever opens it; 1 only forward, which is clockwise from above; 2 only backward"),
    FW_INT(door, first_place, .key = "spawnpos", .help = "It starts 0 closed, 1 open forward, 2 open backward, 3 ajar"),
    FW_ANGLES(door, ajar, .key = "ajarangles", .help = "Its angles when it starts ajar"),
    FW_STRING(door, partner, .key = "slavename", .help = "Other doors that answer a use with it"),
    FW_STRING(door, moving_sound, .key = "soundmoveoverride", .initial_text = "door/start",
              .help = "The sound of moving"),
    FW_STRING(door, stop_sound, .key = "soundopenoverride", .initial_text = "door/stop",
              .help = "The sound of stopping"),
    FW_STRING(door, closed_sound, .key = "soundcloseoverride", .help = "Instead of that when it has closed"),
    FW_STRING(door, locked_sound, .key = "soundlockedoverride", .initial_text = "button/locked",
              .help = "The sound of trying it while it is locked"),
    FW_SPAWNFLAG(PROP_STARTS_OPEN, "Starts open"),
    FW_SPAWNFLAG(PROP_USE_CLOSES, "The use key closes it too"),
    FW_SPAWNFLAG(PROP_IGNORES_USE, "The use key passes it by"),
    FW_INPUT("Open", FW_TYPE_NONE, input_open_prop, .help = "Opens it, unless it is locked"),
    FW_INPUT("OpenAwayFrom", FW_TYPE_STRING, input_open_away, .help = "The same, away from the entity of this name"),
    FW_INPUT("Toggle", FW_TYPE_NONE, input_toggle_prop, .help = "Opens or closes it"),
    FW_UNUSED_KEY("axis"),
    FW_UNUSED_KEY("hardware"),
    FW_INT(door, skin, .key = "skin", .changed = show_skin, .help = "Which of an .mdl's sets of materials it wears"),
    FW_UNUSED_KEY("solid"),
    FW_UNUSED_KEY("soundunlockedoverride"),
};

void fw_register_doors(fw_registry *registry) {
    fw_register_class(registry, &(fw_class){
                                    .name = "any_door",
                                    .help = "What all doors have. Doors that share a name answer a use, a touch or a "
                                            "blocker together, up to 64 of them.",
                                    .size = sizeof(door),
                                    FW_FIELDS(door_fields),
                                    .flags = FW_CLASS_ABSTRACT,
                                    .activate = take_first_place,
                                    .think = close_again,
                                    .use = use,
                                    .usable = usable,
                                    .touch = touch,
                                    .arrived = arrived,
                                    .blocked = blocked,
                                    .unblocked = unblocked,
                                    .reparented = fw_stroke_reparented,
                                });
    fw_register_class(registry, &(fw_class){
                                    .name = "prop_door_rotating",
                                    .base = "any_door",
                                    .help = "A model that turns in yaw about its origin, away from whoever uses it.",
                                    FW_FIELDS(prop_fields),
                                    .spawn = spawn_prop,
                                    .activate = take_first_place_as_prop,
                                });
    fw_register_class(registry, &(fw_class){
                                    .name = "base_door",
                                    .base = "any_door",
                                    .help = "What doors of brushes have.",
                                    FW_FIELDS(brush_fields),
                                    .flags = FW_CLASS_ABSTRACT | FW_CLASS_BRUSH,
                                });
    fw_register_class(registry, &(fw_class){
                                    .name = "func_door",
                                    .base = "base_door",
                                    .help = "A sliding door or a lift. It travels the size of its brushes along "
                                            "`movedir`, less `lip`, which is as far as in Source.",
                                    FW_FIELDS(sliding_fields),
                                    .spawn = spawn_sliding,
                                });
    fw_register_class(registry, &(fw_class){
                                    .name = "func_door_rotating",
                                    .base = "base_door",
                                    .help = "A door that turns about its origin, in yaw unless a flag says otherwise.",
                                    FW_FIELDS(rotating_fields),
                                    .spawn = spawn_rotating,
                                });
}
