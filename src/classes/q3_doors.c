// Quake 3's movers with two positions: doors, plats and buttons. Each rests at `home`, goes `away` when it is set off,
// waits, and returns.
#include <stdio.h>

#include "classes/q3.h"

#define DOOR_SENSOR_REACH 120.0f
#define PLAT_SENSOR_INSET 33.0f
#define PLAT_SENSOR_HEIGHT 8.0f
#define PLAT_WAIT 1.0f
#define CRUSH_PERIOD 0.05f

enum {
    DOOR_STARTS_OPEN = 1,
    DOOR_CRUSHES = 4,
    TEAM_LIMIT = 256,
};

typedef struct slider {
    fw_angles direction;
    float speed, wait, lip, damage, height;
    const char *team, *start_sound, *end_sound;
    fw_vec3 home, away;
    bool sent_away; // It is there or on its way
    bool crushes, shootable;
    int64_t next_hurt_tick;
    fw_entity activator;
    fw_entity teammate; // The next in a ring, which may hold only itself
    fw_entity sensor;
} slider;

// The volume that sets off a plat or a team of doors. Its name is also how a door finds its team.
typedef struct sensor {
    fw_entity leader;
    int members;
    bool reopens; // A touch turns a returning mover round, and keeps it away
} sensor;

static slider *slider_of(fw_self self) {
    return self.data;
}

static fw_self sensor_of(fw_self self) {
    return fw_self_of(self.world, slider_of(self)->sensor, NULL);
}

// To walk a team from `first`: the member after `member`, or one with no data when the ring is done.
static fw_self next_in_team(fw_self first, fw_self member) {
    fw_entity next = slider_of(member)->teammate;
    return fw_self_of(first.world, fw_entity_equal(next, first.entity) ? FW_NO_ENTITY : next, "q3_slider");
}

static void play(fw_self self, const char *sound) {
    fw_play_sound(self.world, &(fw_sound){sound, .entity = self.entity});
}

static void send_team(fw_self self, bool away) {
    for (fw_self member = self; member.data; member = next_in_team(self, member)) {
        slider *mover = member.data;
        fw_pose pose = common_of(member)->local_pose;
        fw_pose goal = {away ? mover->away : mover->home, pose.angles};
        mover->sent_away = away;
        mover->activator = slider_of(self)->activator;
        fw_cancel_think(member);
        fw_move_to(self.world, member.entity, goal, fw_distance(pose.origin, goal.origin) / fw_max(mover->speed, 1));
    }
    play(self, slider_of(self)->start_sound);
}

static bool team_is_moving(fw_self self) {
    for (fw_self member = self; member.data; member = next_in_team(self, member)) {
        if (common_of(member)->moving) {
            return true;
        }
    }
    return false;
}

// The first of a team keeps its time.
static void restart_wait(fw_self self) {
    const sensor *shared = sensor_of(self).data;
    fw_self leader = shared ? fw_self_of(self.world, shared->leader, "q3_slider") : self;
    if (leader.data && slider_of(leader)->wait >= 0 && !team_is_moving(self)) {
        fw_think_after(leader, slider_of(leader)->wait);
    }
}

static void set_off(fw_self self, fw_entity activator) {
    if (slider_of(self)->sent_away) {
        restart_wait(self);
    } else {
        slider_of(self)->activator = activator;
        send_team(self, true);
    }
}

static void set_off_if_resting(fw_self self, fw_entity activator) {
    if (!slider_of(self)->sent_away && !common_of(self)->moving) {
        set_off(self, activator);
    }
}

static void use(fw_self self, const fw_signal *signal) {
    set_off(self, signal->activator);
}

static void shot(fw_self self, const fw_damage *damage) {
    if (slider_of(self)->shootable && damage->amount > 0) {
        set_off_if_resting(self, damage->attacker);
    }
}

static void arrived(fw_self self) {
    play(self, slider_of(self)->end_sound);
    if (slider_of(self)->sent_away) {
        fw_q3_fire_targets(self, slider_of(self)->activator);
        restart_wait(self);
    }
}

static void go_home(fw_self self) {
    send_team(self, false);
}

// Two leaves that pinch a player in the same tick must turn round once between them.
static void blocked(fw_self self, fw_entity blocker) {
    slider *mover = self.data;
    if (fw_tick(self.world) < mover->next_hurt_tick) {
        return;
    }
    for (fw_self member = self; member.data; member = next_in_team(self, member)) {
        slider_of(member)->next_hurt_tick = fw_tick(self.world) + fw_ticks_in(self.world, CRUSH_PERIOD);
    }
    fw_q3_hurt(self, blocker, mover->damage, FW_DAMAGE_CRUSH);
    if (!mover->crushes) {
        send_team(self, !mover->sent_away);
    }
}

// Teams and sensors

static void sense(fw_self self, fw_entity player) {
    const sensor *volume = self.data;
    fw_self leader = fw_self_of(self.world, volume->leader, "q3_slider");
    if (leader.data) {
        (volume->reopens ? set_off : set_off_if_resting)(leader, player);
    }
}

static void add_sensor(fw_self self, const char *name) {
    slider_of(self)->sensor = fw_spawn(self.world, "q3_sensor", &(fw_key_value){"targetname", name}, 1);
    sensor *volume = sensor_of(self).data;
    if (volume) {
        *volume = (sensor){.leader = self.entity, .members = 1};
    }
}

static void arm_sensor(fw_self self, fw_bounds box) {
    fw_entity volume = slider_of(self)->sensor;
    fw_set_box(self.world, volume, box);
    fw_set_solid(self.world, volume, FW_SOLID_TRIGGER);
    fw_set_parent(self.world, volume, common_of(self)->parent);
}

static void join_team(fw_self self) {
    slider *door = self.data;
    char name[256] = "";
    if (*door->team) {
        snprintf(name, sizeof name, "q3_team_%s", door->team);
    }
    fw_self found = fw_self_of(self.world, *name ? fw_find(self.world, name, NULL) : FW_NO_ENTITY, "q3_sensor");
    sensor *shared = found.data;
    slider *leader = shared ? fw_self_of(self.world, shared->leader, "q3_slider").data : NULL;
    if (leader && shared->members < TEAM_LIMIT) {
        shared->members++;
        door->sensor = found.entity;
        door->teammate = leader->teammate;
        leader->teammate = self.entity;
        return;
    }
    if (leader) {
        fw_warn_once(self, "the team '%s' has over %d doors; the rest move alone", door->team, TEAM_LIMIT);
    }
    add_sensor(self, leader ? "" : name);
}

static void leave_team(fw_self self) {
    fw_self last = self;
    for (fw_self member = self; member.data; member = next_in_team(self, member)) {
        last = member;
    }
    fw_self next = next_in_team(self, self);
    slider_of(last)->teammate = slider_of(self)->teammate;
    sensor *shared = sensor_of(self).data;
    if (shared && --shared->members == 0) {
        fw_remove(self.world, slider_of(self)->sensor);
    } else if (shared && fw_entity_equal(shared->leader, self.entity)) {
        shared->leader = next.entity;
    }
    if (next.data && slider_of(next)->sent_away) {
        restart_wait(next);
    }
}

// Doors and buttons

// Both slide by their own size along their direction, less the lip.
static void spawn_sliding(fw_self self) {
    slider *mover = self.data;
    const fw_common *common = common_of(self);
    fw_vec3 way =
        fw_angles_to_axes(fw_angles_are_zero(mover->direction) ? common->pose.angles : mover->direction).forward;
    fw_vec3 size = fw_sub(common->bounds.max, common->bounds.min);
    float travel = fw_dot(fw_v3(fabsf(way.x), fabsf(way.y), fabsf(way.z)), size) - mover->lip;
    fw_q3_clear_angles(self);
    mover->home = common->local_pose.origin;
    mover->away = fw_add_scaled(mover->home, way, travel);
    mover->shootable = common->health > 0;
}

static void rest_at(fw_self self, fw_vec3 home) {
    slider *mover = self.data;
    mover->away = common_of(self)->local_pose.origin;
    mover->home = home;
    fw_set_local_pose(self.world, self.entity, (fw_pose){home, common_of(self)->local_pose.angles});
}

static void spawn_door(fw_self self) {
    slider *door = self.data;
    spawn_sliding(self);
    if (has_flag(self, DOOR_STARTS_OPEN)) {
        rest_at(self, door->away);
    }
    door->crushes = has_flag(self, DOOR_CRUSHES);
    door->teammate = self.entity;
    join_team(self);
}

// A team of which no door is named or has health opens for whoever comes near either face, or shoots it.
static void activate_door(fw_self self) {
    sensor *shared = sensor_of(self).data;
    if (!shared || !fw_entity_equal(shared->leader, self.entity)) {
        return;
    }
    fw_bounds box = fw_bounds_empty();
    for (fw_self member = self; member.data; member = next_in_team(self, member)) {
        if (*common_of(member)->name || common_of(member)->health > 0) {
            return;
        }
        box = fw_bounds_union(box, fw_world_bounds(self.world, member.entity));
    }
    for (fw_self member = self; member.data; member = next_in_team(self, member)) {
        slider_of(member)->shootable = true;
    }
    fw_vec3 size = fw_sub(box.max, box.min);
    float thinnest = fw_min(size.x, fw_min(size.y, size.z));
    fw_vec3 across = size.x == thinnest ? fw_v3(1, 0, 0) : size.y == thinnest ? fw_v3(0, 1, 0) : fw_v3(0, 0, 1);
    shared->reopens = true;
    arm_sensor(self, (fw_bounds){fw_add_scaled(box.min, across, -DOOR_SENSOR_REACH),
                                 fw_add_scaled(box.max, across, DOOR_SENSOR_REACH)});
}

static void touch_button(fw_self self, fw_entity player) {
    if (!slider_of(self)->shootable) {
        set_off_if_resting(self, player);
    }
}

// Plats

static void spawn_plat(fw_self self) {
    slider *plat = self.data;
    const fw_common *common = common_of(self);
    float height = plat->height != 0 ? plat->height : common->bounds.max.z - common->bounds.min.z - plat->lip;
    plat->wait = PLAT_WAIT;
    fw_q3_clear_angles(self);
    rest_at(self, fw_sub(common->local_pose.origin, fw_v3(0, 0, height)));
    if (*common->name) {
        return;
    }
    // A player must be well aboard before it leaves. A narrow plat senses along its middle.
    fw_bounds box = fw_world_bounds(self.world, self.entity);
    fw_vec3 inset = {fw_min(PLAT_SENSOR_INSET, (box.max.x - box.min.x - 1) / 2),
                     fw_min(PLAT_SENSOR_INSET, (box.max.y - box.min.y - 1) / 2), 0};
    box.max.z += PLAT_SENSOR_HEIGHT;
    add_sensor(self, "");
    arm_sensor(self, (fw_bounds){fw_add(box.min, inset), fw_sub(box.max, inset)});
}

static void touch_plat(fw_self self, fw_entity player) {
    (void)player;
    if (slider_of(self)->sent_away) {
        restart_wait(self);
    }
}

static const fw_field sensor_fields[] = {
    FW_ENTITY(sensor, leader, .flags = FW_READ_ONLY),
    FW_INT(sensor, members, .flags = FW_READ_ONLY),
    FW_BOOL(sensor, reopens),
};

static const fw_field slider_fields[] = {
    FW_VEC3(slider, home),
    FW_VEC3(slider, away),
    FW_BOOL(slider, sent_away),
    FW_BOOL(slider, crushes),
    FW_BOOL(slider, shootable),
    FW_TICK(slider, next_hurt_tick),
    FW_ENTITY(slider, activator),
    FW_ENTITY(slider, teammate, .flags = FW_READ_ONLY),
    FW_ENTITY(slider, sensor, .flags = FW_READ_ONLY),
    FW_INPUT("Use", FW_TYPE_NONE, use, .help = "Sets it off, or starts its wait afresh"),
    FW_UNUSED_KEY("sound"),
    FW_UNUSED_KEY("sound1"),
    FW_UNUSED_KEY("sounds"),
    FW_UNUSED_KEY("noise"),
    FW_UNUSED_KEY("music"),
    FW_UNUSED_KEY("message"),
};

#define DIRECTION_HELP "Which way it slides. `angle` sets it too: a yaw, or -1 for up and -2 for down"
#define SOUNDS(start, end)                                                                                             \
    FW_STRING(slider, start_sound, .key = "startsound", .initial_text = (start), .help = "Played as it starts"),       \
        FW_STRING(slider, end_sound, .key = "endsound", .initial_text = (end), .help = "Played as it stops")

static const fw_field door_fields[] = {
    FW_ANGLES(slider, direction, .key = "movedir", .help = DIRECTION_HELP),
    FW_FLOAT(slider, speed, .key = "speed", .initial = 400, .help = "Units a second"),
    FW_FLOAT(slider, wait, .key = "wait", .initial = 2, .help = "Seconds that it stays open; -1 is for ever"),
    FW_FLOAT(slider, lip, .key = "lip", .initial = 8, .help = "How much of it stays in the doorway"),
    FW_FLOAT(slider, damage, .key = "dmg", .initial = 2, .help = "To a player who blocks it"),
    FW_STRING(slider, team, .key = "team", .help = "Doors of one team, up to 256, move together"),
    SOUNDS("sound/movers/doors/dr1_strt.wav", "sound/movers/doors/dr1_end.wav"),
    FW_SPAWNFLAG(DOOR_STARTS_OPEN, "Rests open, and closes when set off"),
    FW_SPAWNFLAG(DOOR_CRUSHES, "Does not turn round when blocked"),
};

static const fw_field button_fields[] = {
    FW_ANGLES(slider, direction, .key = "movedir", .help = DIRECTION_HELP),
    FW_FLOAT(slider, speed, .key = "speed", .initial = 40, .help = "Units a second"),
    FW_FLOAT(slider, wait, .key = "wait", .initial = 1, .help = "Seconds that it stays in; -1 is for ever"),
    FW_FLOAT(slider, lip, .key = "lip", .initial = 4, .help = "How much of it stays out"),
    SOUNDS("sound/movers/switches/butn2.wav", ""),
};

static const fw_field plat_fields[] = {
    FW_FLOAT(slider, speed, .key = "speed", .initial = 200, .help = "Units a second"),
    FW_FLOAT(slider, height, .key = "height", .help = "How far it travels; without it, its own height less the lip"),
    FW_FLOAT(slider, lip, .key = "lip", .initial = 8, .help = "How much of it stays above the floor"),
    FW_FLOAT(slider, damage, .key = "dmg", .initial = 2, .help = "To a player who blocks it"),
    SOUNDS("sound/movers/plats/pt1_strt.wav", "sound/movers/plats/pt1_end.wav"),
    FW_UNUSED_KEY("wait"),
};

static const fw_class classes[] = {
    {
        .name = "q3_sensor",
        .help = "The volume that a Quake 3 door or plat makes to notice players. It is not for maps.",
        .size = sizeof(sensor),
        FW_FIELDS(sensor_fields),
        .touch = sense,
    },
    {
        .name = "q3_slider",
        .base = "q3_entity",
        .help = "The base of Quake 3's doors, plats and buttons. Each fires its targets at the far end of its travel.",
        .size = sizeof(slider),
        FW_FIELDS(slider_fields),
        .flags = FW_CLASS_ABSTRACT | FW_CLASS_BRUSH,
        .think = go_home,
        .destroy = leave_team,
        .damaged = shot,
        .arrived = arrived,
    },
    {
        .name = "q3_func_door",
        .base = "q3_slider",
        .help = "A sliding door that opens for a player who comes near. With a name it waits for Use instead, and "
                "with `health` for a shot.",
        FW_FIELDS(door_fields),
        .spawn = spawn_door,
        .activate = activate_door,
        .blocked = blocked,
    },
    {
        .name = "q3_func_button",
        .base = "q3_slider",
        .help = "Slides in when a player touches it, or with `health` when it is shot, and then fires its targets.",
        FW_FIELDS(button_fields),
        .spawn = spawn_sliding,
        .touch = touch_button,
    },
    {
        .name = "func_plat",
        .base = "q3_slider",
        .help = "A lift, built raised, that rests lowered. It rises for a player who steps on, or with a name for Use, "
                "and sinks a second after it is left.",
        FW_FIELDS(plat_fields),
        .spawn = spawn_plat,
        .touch = touch_plat,
        .blocked = blocked,
    },
};

void fw_register_q3_doors(fw_registry *registry) {
    for (size_t i = 0; i < sizeof classes / sizeof classes[0]; i++) {
        fw_register_class(registry, &classes[i]);
    }
}
