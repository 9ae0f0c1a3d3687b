// Quake 3's jump pads and teleporters.
#include "classes/q3.h"

#define EXIT_SPEED 400.0f
// Keeps an arrival off the floor that its destination stands on.
#define EXIT_LIFT 1.0f

typedef struct route {
    fw_entity goal;
} route;

static void choose_goal(fw_self self) {
    route *way = self.data;
    way->goal = fw_q3_pick_target(self);
    if (fw_entity_is_none(way->goal)) {
        fw_warn_once(self, "its target '%s' does not exist", common_of(self)->target);
    }
}

static const fw_common *goal_of(fw_self self) {
    return fw_common_of(self.world, ((route *)self.data)->goal);
}

static void announce(fw_self self, const char *name, fw_entity player) {
    fw_vec3 origin = fw_common_of(self.world, player)->pose.origin;
    fw_emit_event(self.world, &(fw_game_event){.name = name, .entity = player, .other = self.entity, .origin = origin});
}

// Jump pads

static float gravity_of(const fw_player *player) {
    return player->params.gravity * (player->move.gravity_scale != 0 ? player->move.gravity_scale : 1);
}

// The time of a throw whose top is so far up; zero if there is no such throw.
static float time_to_rise(const fw_player *player, float height) {
    return height > 0 && gravity_of(player) > 0 ? sqrtf(2 * height / gravity_of(player)) : 0;
}

// Mappers tune the arc from the middle of the pad to its top at the target. Keeping that arc's time keeps its speed,
// however low it is, and aiming from where the player stands makes the feet pass through the target.
static bool pad_effect(fw_self self, fw_entity entity, fw_move_effect *effect) {
    const fw_common *goal = goal_of(self);
    const fw_player *player = fw_player_of(self.world, entity);
    if (!goal || !player) {
        return false;
    }
    fw_vec3 middle = fw_bounds_center(fw_world_bounds(self.world, self.entity));
    float seconds = time_to_rise(player, goal->pose.origin.z - middle.z);
    if (seconds == 0) {
        return false;
    }
    effect->launch_mode = FW_LAUNCH_TIMED;
    effect->launch = goal->pose.origin;
    effect->launch_seconds = seconds;
    effect->launch_exceeds_limit = true;
    return true;
}

static void aim_pad(fw_self self) {
    choose_goal(self);
    const fw_common *goal = goal_of(self);
    if (goal && goal->pose.origin.z <= fw_bounds_center(fw_world_bounds(self.world, self.entity)).z) {
        fw_warn_once(self, "its target '%s' is the top of the arc, so it must be above the pad's middle", goal->name);
    }
}

static void enter_pad(fw_self self, fw_entity player) {
    if (goal_of(self)) {
        announce(self, "jump_pad", player);
    }
}

static const fw_field pad_fields[] = {
    FW_ENTITY(route, goal),
    FW_UNUSED_KEY("height"),
};

enum {
    PUSH_IS_PAD = 1
};

typedef struct push {
    float speed;
} push;

static void use_push(fw_self self, const fw_signal *signal) {
    const fw_player *player = fw_player_of(self.world, signal->activator);
    if (!player || player->move.dead) {
        return;
    }
    fw_pose pose = common_of(self)->pose;
    fw_vec3 velocity = fw_scale(fw_angles_to_axes(pose.angles).forward, ((push *)self.data)->speed);
    const fw_common *goal = fw_common_of(self.world, fw_q3_pick_target(self));
    float seconds = goal ? time_to_rise(player, goal->pose.origin.z - pose.origin.z) : 0;
    if (goal && seconds > 0) {
        velocity = fw_scale(fw_sub(goal->pose.origin, pose.origin), 1 / seconds);
        velocity.z = gravity_of(player) * seconds;
    }
    fw_teleport(self.world, player->entity, NULL, NULL, &velocity);
    const char *sound = has_flag(self, PUSH_IS_PAD) ? "sound/world/jumppad.wav" : "sound/misc/windfly.wav";
    fw_play_sound(self.world, &(fw_sound){sound, .entity = player->entity});
}

static const fw_field push_fields[] = {
    FW_FLOAT(push, speed, .key = "speed", .initial = 1000, .help = "Along its angles, if it has no target above it"),
    FW_SPAWNFLAG(PUSH_IS_PAD, "Sounds like a jump pad, not like wind"),
    FW_INPUT("Use", FW_TYPE_NONE, use_push, .help = "Throws the activator"),
};

// Teleporters

enum {
    TELEPORT_SPECTATORS_ONLY = 1
};

static bool teleport_effect(fw_self self, fw_entity player, fw_move_effect *effect) {
    (void)player;
    const fw_common *goal = goal_of(self);
    if (!goal) {
        return false;
    }
    fw_angles view = {goal->pose.angles.pitch, goal->pose.angles.yaw, 0};
    effect->teleport_mode = FW_TELEPORT_TO;
    effect->destination = (fw_pose){fw_add(goal->pose.origin, fw_v3(0, 0, EXIT_LIFT - Q3_ORIGIN_HEIGHT)), view};
    effect->sets_view = effect->sets_exit_velocity = true;
    effect->exit_velocity = fw_scale(fw_angles_to_axes(view).forward, EXIT_SPEED);
    return true;
}

static bool teleport_admits(fw_self self, fw_entity other, const fw_damage *damage) {
    (void)other, (void)damage;
    return !has_flag(self, TELEPORT_SPECTATORS_ONLY);
}

static void telefrag(fw_self self, fw_entity arrival) {
    fw_bounds room = fw_bounds_expand(fw_world_bounds(self.world, arrival), -FW_TRACE_STAND_OFF);
    fw_damage blow = {
        .amount = Q3_FATAL_DAMAGE, .type = FW_DAMAGE_CRUSH, .attacker = arrival, .inflictor = self.entity};
    for (fw_entity other = FW_NO_ENTITY; !fw_entity_is_none(other = fw_next_player(self.world, other));) {
        if (!fw_entity_equal(other, arrival) && fw_bounds_overlap(room, fw_world_bounds(self.world, other))) {
            fw_deal_damage(self.world, other, &blow);
        }
    }
}

// The next destination is drawn ahead of time, since a move effect may change nothing.
static void after_teleport(fw_self self, fw_entity player) {
    if (goal_of(self)) {
        telefrag(self, player);
        announce(self, "teleport", player);
    }
    ((route *)self.data)->goal = fw_q3_pick_target(self);
}

static void use_teleporter(fw_self self, const fw_signal *signal) {
    fw_move_effect effect = {0};
    choose_goal(self);
    if (fw_player_of(self.world, signal->activator) && teleport_effect(self, signal->activator, &effect)) {
        fw_find_room_for(self.world, signal->activator, &effect.destination.origin);
        fw_teleport(self.world, signal->activator, &effect.destination.origin, &effect.destination.angles,
                    &effect.exit_velocity);
        after_teleport(self, signal->activator);
    }
}

static const fw_field teleport_fields[] = {
    FW_ENTITY(route, goal),
    FW_SPAWNFLAG(TELEPORT_SPECTATORS_ONLY, "For spectators, so it takes no player"),
};

static const fw_field teleporter_fields[] = {
    FW_ENTITY(route, goal),
    FW_INPUT("Use", FW_TYPE_NONE, use_teleporter, .help = "Teleports the activator"),
    FW_UNUSED_KEY("lip"),
};

static const fw_class classes[] = {
    {
        .name = "q3_trigger_push",
        .base = "q3_entity",
        .help = "A jump pad. It throws a player's feet through its target, which is the top of the arc, under any "
                "gravity, and emits `jump_pad`.",
        .size = sizeof(route),
        FW_FIELDS(pad_fields),
        .flags = FW_CLASS_BRUSH,
        .spawn = fw_q3_make_trigger,
        .activate = aim_pad,
        .start_touch = enter_pad,
        .move_effect = pad_effect,
    },
    {
        .name = "target_push",
        .base = "q3_entity",
        .help = "Gives the activator the velocity of a throw from here whose top is at its target.",
        .size = sizeof(push),
        FW_FIELDS(push_fields),
    },
    {
        .name = "q3_trigger_teleport",
        .base = "q3_entity",
        .help = "Sends a player out of one of its targets at 400 units a second, killing whoever stands there, and "
                "emits `teleport`.",
        .size = sizeof(route),
        FW_FIELDS(teleport_fields),
        .flags = FW_CLASS_BRUSH,
        .spawn = fw_q3_make_trigger,
        .activate = choose_goal,
        .admits = teleport_admits,
        .start_touch = after_teleport,
        .move_effect = teleport_effect,
    },
    {
        .name = "target_teleporter",
        .base = "q3_entity",
        .help = "Teleports the activator to one of its targets, as Quake 3's trigger_teleport does.",
        .size = sizeof(route),
        FW_FIELDS(teleporter_fields),
    },
};

void fw_register_q3_travel(fw_registry *registry) {
    for (size_t i = 0; i < sizeof classes / sizeof classes[0]; i++) {
        fw_register_class(registry, &classes[i]);
    }
}
