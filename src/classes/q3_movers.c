// Quake 3's brushes that move by themselves, or not at all.
#include "classes/q3.h"

// A blocked rotor does its damage this many times a second.
#define GRIND_RATE 20.0f
// What mappers time their pendulums by.
#define PENDULUM_GRAVITY 800.0f
#define SHORTEST_PENDULUM 8.0f

enum {
    BOB_ALONG_X = 1,
    BOB_ALONG_Y = 2,
    TURN_ABOUT_X = 4,
    TURN_ABOUT_Y = 8,
};

typedef struct mover {
    const char *noise;
    float speed, height, phase, damage;
    fw_angles facing;
    fw_entity corner; // The one that a train is at, or heading for
} mover;

static void spawn_static(fw_self self) {
    const char *noise = ((mover *)self.data)->noise;
    fw_q3_clear_angles(self);
    fw_play_sound(self.world, &(fw_sound){noise, self.entity, .repeat = FW_SOUND_LOOP});
}

// Swings never stop, since players time their jumps by them and mappers set them in step with each other.
static void swing(fw_self self, fw_pose amplitude, float period) {
    fw_set_unstoppable(self.world, self.entity, true);
    fw_oscillate(self.world, self.entity, amplitude, period, -((mover *)self.data)->phase);
}

static void crush(fw_self self, fw_entity blocker) {
    fw_q3_hurt(self, blocker, Q3_FATAL_DAMAGE, FW_DAMAGE_CRUSH);
}

static void spawn_bobbing(fw_self self) {
    const mover *bob = self.data;
    fw_vec3 axis = has_flag(self, BOB_ALONG_X)   ? fw_v3(1, 0, 0)
                   : has_flag(self, BOB_ALONG_Y) ? fw_v3(0, 1, 0)
                                                 : fw_v3(0, 0, 1);
    spawn_static(self);
    swing(self, (fw_pose){.origin = fw_scale(axis, bob->height)}, bob->speed);
}

static void spawn_pendulum(fw_self self) {
    const mover *pendulum = self.data;
    fw_pose pose = common_of(self)->pose;
    float length = fw_max(fabsf(common_of(self)->bounds.min.z), SHORTEST_PENDULUM);
    spawn_static(self);
    pose.angles = fw_angles_are_zero(pendulum->facing) ? pose.angles : pendulum->facing;
    fw_set_pose(self.world, self.entity, pose);
    swing(self, (fw_pose){.angles.roll = pendulum->speed}, (float)(2 * FW_PI) * sqrtf(3 * length / PENDULUM_GRAVITY));
}

static void spawn_rotating(fw_self self) {
    float speed = ((mover *)self.data)->speed;
    fw_angles rate = has_flag(self, TURN_ABOUT_X)   ? (fw_angles){.roll = speed}
                     : has_flag(self, TURN_ABOUT_Y) ? (fw_angles){.pitch = speed}
                                                    : (fw_angles){.yaw = speed};
    spawn_static(self);
    fw_move_at(self.world, self.entity, (fw_pose){.angles = rate});
}

static void grind(fw_self self, fw_entity blocker) {
    float damage = ((mover *)self.data)->damage * GRIND_RATE * fw_tick_interval(self.world);
    fw_q3_hurt(self, blocker, damage, FW_DAMAGE_CRUSH);
}

// Trains

typedef struct corner {
    float speed, wait;
} corner;

// A corner may target other things too, to fire them.
static fw_self corner_after(fw_self self) {
    fw_entity found[Q3_MATCH_LIMIT];
    int count = fw_q3_find_targets(self, found);
    fw_self next = {0};
    for (int i = 0; i < count && !next.data; i++) {
        next = fw_self_of(self.world, found[i], "path_corner");
    }
    return next;
}

static void leave_corner(fw_self self) {
    mover *train = self.data;
    fw_self here = fw_self_of(self.world, train->corner, "path_corner");
    fw_self next = here.data ? corner_after(here) : here;
    if (!here.data || !next.data) {
        return;
    }
    float speed = ((corner *)here.data)->speed > 0 ? ((corner *)here.data)->speed : train->speed;
    fw_vec3 way = fw_sub(common_of(next)->pose.origin, common_of(self)->pose.origin);
    fw_pose goal = common_of(self)->local_pose;
    goal.origin = fw_add(goal.origin, way);
    train->corner = next.entity;
    fw_move_to(self.world, self.entity, goal, fw_length(way) / fw_max(speed, 1));
}

static void reach_corner(fw_self self) {
    fw_self here = fw_self_of(self.world, ((mover *)self.data)->corner, "path_corner");
    if (!here.data) {
        return;
    }
    float wait = ((corner *)here.data)->wait;
    fw_q3_fire_targets(here, self.entity);
    if (wait > 0) {
        fw_think_after(self, wait);
    } else if (wait == 0) {
        leave_corner(self);
    }
}

static void start_train(fw_self self) {
    fw_self first = corner_after(self);
    if (!first.data) {
        fw_warn_once(self, "its target '%s' is not a path_corner", common_of(self)->target);
        return;
    }
    ((mover *)self.data)->corner = first.entity;
    fw_set_pose(self.world, self.entity, (fw_pose){.origin = common_of(first)->pose.origin});
    reach_corner(self);
}

#define PHASE_HELP "The share of a cycle by which it lags, 0 to 1"

static const fw_field static_fields[] = {
    FW_STRING(mover, noise, .key = "noise", .help = "A sound that it makes all the time"),
    FW_UNUSED_KEY("dmg"),
};

static const fw_field bobbing_fields[] = {
    FW_FLOAT(mover, height, .key = "height", .initial = 32, .help = "How far it goes each way"),
    FW_FLOAT(mover, speed, .key = "speed", .initial = 4, .help = "Seconds a cycle"),
    FW_FLOAT(mover, phase, .key = "phase", .help = PHASE_HELP),
    FW_SPAWNFLAG(BOB_ALONG_X, "Along X"),
    FW_SPAWNFLAG(BOB_ALONG_Y, "Along Y"),
};

static const fw_field pendulum_fields[] = {
    FW_FLOAT(mover, speed, .key = "speed", .initial = 30, .help = "Degrees that it swings each way"),
    FW_FLOAT(mover, phase, .key = "phase", .help = PHASE_HELP),
    FW_ANGLES(mover, facing, .key = "movedir", .help = "Turns it, and its axis, from X. `angle` sets it too"),
};

static const fw_field rotating_fields[] = {
    FW_FLOAT(mover, speed, .key = "speed", .initial = 100, .help = "Degrees a second"),
    FW_FLOAT(mover, damage, .key = "dmg", .initial = 2, .help = "To a player who blocks it, 20 times a second"),
    FW_SPAWNFLAG(TURN_ABOUT_X, "About X"),
    FW_SPAWNFLAG(TURN_ABOUT_Y, "About Y"),
};

static const fw_field train_fields[] = {
    FW_FLOAT(mover, speed, .key = "speed", .initial = 100, .help = "Units a second"),
    FW_ENTITY(mover, corner),
};

static const fw_field corner_fields[] = {
    FW_FLOAT(corner, speed, .key = "speed", .help = "Instead of the train's own, as far as the next corner"),
    FW_FLOAT(corner, wait, .key = "wait", .help = "Seconds that a train stops here; -1 is for ever"),
};

static const fw_class classes[] = {
    {
        .name = "func_static",
        .base = "q3_entity",
        .help = "Solid brushes that stay put, often for some game types only.",
        .size = sizeof(mover),
        FW_FIELDS(static_fields),
        .flags = FW_CLASS_BRUSH,
        .spawn = spawn_static,
    },
    {
        .name = "func_bobbing",
        .base = "func_static",
        .help = "Bobs up and down, or to and fro. It kills a player who blocks it.",
        FW_FIELDS(bobbing_fields),
        .spawn = spawn_bobbing,
        .blocked = crush,
    },
    {
        .name = "func_pendulum",
        .base = "func_static",
        .help = "Swings about its origin, the more slowly the further it hangs below. It kills a player who blocks it.",
        FW_FIELDS(pendulum_fields),
        .spawn = spawn_pendulum,
        .blocked = crush,
    },
    {
        .name = "q3_func_rotating",
        .base = "func_static",
        .help = "Turns about its origin for ever, about Z unless a flag says otherwise.",
        FW_FIELDS(rotating_fields),
        .spawn = spawn_rotating,
        .blocked = grind,
    },
    {
        .name = "func_train",
        .base = "func_static",
        .help = "Moves its origin along a chain of path_corners, from the one that it targets. It waits for a player "
                "who blocks it.",
        FW_FIELDS(train_fields),
        .activate = start_train,
        .think = leave_corner,
        .arrived = reach_corner,
    },
    {
        .name = "path_corner",
        .base = "q3_entity",
        .help = "A point on a func_train's route. It targets the next, and fires its targets when a train arrives.",
        .size = sizeof(corner),
        FW_FIELDS(corner_fields),
    },
};

void fw_register_q3_movers(fw_registry *registry) {
    for (size_t i = 0; i < sizeof classes / sizeof classes[0]; i++) {
        fw_register_class(registry, &classes[i]);
    }
}
