// Fans, wheels and turning floors.
#include "classes/mover.h"

enum {
    STARTS_ON = 1,
    TURNS_BACKWARD = 2,
    TURNS_IN_ROLL = 4,
    TURNS_IN_PITCH = 8,
    HAS_INERTIA = 16,
    HURTS = 32,
    NOT_SOLID = 64,
};

#define DEFAULT_SPEED 100.0f
// Spinning up or down goes in steps, so that between them the motion is a steady one.
#define SPIN_STEP 0.1f
// With a `fanfriction` of 100.
#define SPIN_UP_SECONDS 0.5f
#define SPIN_DOWN_SECONDS 1.0f

typedef struct rotator {
    float max_speed, friction, damage;
    const char *sound;
    float speed, wanted_speed; // Below zero it turns backward
    bool backward;
    float start_angle;
} rotator;

static float *axis_of(fw_self self, fw_angles *angles) {
    return has_flag(self, TURNS_IN_ROLL)    ? &angles->roll
           : has_flag(self, TURNS_IN_PITCH) ? &angles->pitch
                                            : &angles->yaw;
}

static float top_speed(const rotator *r) {
    return r->max_speed != 0 ? fabsf(r->max_speed) : DEFAULT_SPEED;
}

static float angle_rate(fw_self self) {
    const rotator *r = self.data;
    return has_flag(self, TURNS_BACKWARD) ? -r->speed : r->speed;
}

static void turn_at(fw_self self, float speed) {
    rotator *r = self.data;
    bool was_turning = r->speed != 0;
    r->speed = speed;
    if (speed == 0) {
        fw_stop_moving(self.world, self.entity);
        fw_end_sound(self, was_turning ? r->sound : "");
        return;
    }
    fw_pose rate = {0};
    *axis_of(self, &rate.angles) = angle_rate(self);
    fw_move_at(self.world, self.entity, rate);
    fw_start_sound(self, was_turning ? "" : r->sound, FW_SOUND_LOOP);
}

static void approach_wanted_speed(fw_self self) {
    const rotator *r = self.data;
    float gap = r->wanted_speed - r->speed;
    float seconds = gap * r->speed < 0 ? SPIN_DOWN_SECONDS : SPIN_UP_SECONDS;
    float step = top_speed(r) * (r->friction > 0 ? r->friction / 100 : 1) * SPIN_STEP / seconds;
    if (has_flag(self, HAS_INERTIA) && fabsf(gap) > step) {
        turn_at(self, r->speed + copysignf(step, gap));
        fw_think_after(self, SPIN_STEP);
    } else {
        turn_at(self, r->wanted_speed);
    }
}

// `share` is of the top speed, in the present direction.
static void want(fw_self self, float share) {
    rotator *r = self.data;
    r->wanted_speed = (r->backward ? -share : share) * top_speed(r);
    if (fw_time_to_think(self) < 0) {
        approach_wanted_speed(self);
    }
}

static void input_start(fw_self self, const fw_signal *signal) {
    (void)signal;
    want(self, 1);
}

static void input_stop(fw_self self, const fw_signal *signal) {
    (void)signal;
    want(self, 0);
}

static void input_toggle(fw_self self, const fw_signal *signal) {
    (void)signal;
    want(self, ((rotator *)self.data)->wanted_speed == 0 ? 1 : 0);
}

static void input_reverse(fw_self self, const fw_signal *signal) {
    (void)signal;
    rotator *r = self.data;
    r->backward = !r->backward;
    want(self, fabsf(r->wanted_speed) / top_speed(r));
}

static void input_start_forward(fw_self self, const fw_signal *signal) {
    ((rotator *)self.data)->backward = false;
    input_start(self, signal);
}

static void input_start_backward(fw_self self, const fw_signal *signal) {
    ((rotator *)self.data)->backward = true;
    input_start(self, signal);
}

static void input_set_speed(fw_self self, const fw_signal *signal) {
    ((rotator *)self.data)->backward = signal->value.number < 0;
    want(self, fw_min(fabsf(signal->value.number), 1));
}

static void input_stop_at_start(fw_self self, const fw_signal *signal) {
    (void)signal;
    rotator *r = self.data;
    float rate = angle_rate(self);
    fw_cancel_think(self);
    r->wanted_speed = 0;
    if (rate != 0) {
        fw_pose goal = common_of(self)->local_pose;
        float *angle = axis_of(self, &goal.angles);
        float laps = (*angle - r->start_angle) / 360;
        float end = r->start_angle + 360 * (rate > 0 ? ceilf(laps) : floorf(laps));
        float seconds = (end - *angle) / rate;
        *angle = end;
        fw_move_to(self.world, self.entity, goal, seconds);
    }
}

static void arrived(fw_self self) {
    turn_at(self, 0);
}

static void blocked(fw_self self, fw_entity blocker) {
    fw_crush(self, blocker, ((rotator *)self.data)->damage);
}

static void touch(fw_self self, fw_entity other) {
    const rotator *r = self.data;
    if (has_flag(self, HURTS) && r->speed != 0) {
        fw_crush(self, other, r->damage != 0 ? r->damage : fabsf(r->speed) / 10);
    }
}

static void spawn(fw_self self) {
    fw_angles angles = common_of(self)->local_pose.angles;
    ((rotator *)self.data)->start_angle = *axis_of(self, &angles);
    if (has_flag(self, NOT_SOLID)) {
        fw_set_solid(self.world, self.entity, FW_SOLID_NOT);
    }
    if (has_flag(self, STARTS_ON)) {
        want(self, 1);
    }
}

static const fw_field fields[] = {
    FW_FLOAT(rotator, max_speed, .key = "maxspeed", .initial = DEFAULT_SPEED, .help = "Degrees a second; 0 means 100"),
    FW_FLOAT(rotator, friction, .key = "fanfriction",
             .help = "With flag 16: at 100, or 0, it spins up in 0.5 s and down in 1 s; at 20, five times as slowly"),
    FW_FLOAT(rotator, damage, .key = "dmg", .help = "Damage each tick to a player who blocks it"),
    FW_STRING(rotator, sound, .key = "message", .help = "The sound of turning"),
    FW_SPAWNFLAG(STARTS_ON, "Starts on"),
    FW_SPAWNFLAG(TURNS_BACKWARD, "Turns the other way"),
    FW_SPAWNFLAG(TURNS_IN_ROLL, "Turns about X"),
    FW_SPAWNFLAG(TURNS_IN_PITCH, "Turns about Y"),
    FW_SPAWNFLAG(HAS_INERTIA, "Spins up and down"),
    FW_SPAWNFLAG(HURTS, "A touch hurts each tick, by `dmg` or else a tenth of its speed"),
    FW_SPAWNFLAG(NOT_SOLID, "Not solid"),
    FW_INPUT("Start", FW_TYPE_NONE, input_start, .help = "Turns at full speed"),
    FW_INPUT("Stop", FW_TYPE_NONE, input_stop, .help = "Stops"),
    FW_INPUT("Toggle", FW_TYPE_NONE, input_toggle, .help = "Starts or stops"),
    FW_INPUT("Reverse", FW_TYPE_NONE, input_reverse, .help = "Changes direction"),
    FW_INPUT("StartForward", FW_TYPE_NONE, input_start_forward, .help = "Turns forward at full speed"),
    FW_INPUT("StartBackward", FW_TYPE_NONE, input_start_backward, .help = "Turns backward at full speed"),
    FW_INPUT("SetSpeed", FW_TYPE_FLOAT, input_set_speed, .help = "A share of `maxspeed`, from -1 to 1"),
    FW_INPUT("StopAtStartPos", FW_TYPE_NONE, input_stop_at_start, .help = "Stops when it is next at its first angle"),
    FW_FLOAT(rotator, speed, .key = "turn_speed", .flags = FW_READ_ONLY, .help = "Degrees a second, now"),
    FW_FLOAT(rotator, wanted_speed, .flags = FW_READ_ONLY),
    FW_BOOL(rotator, backward, .flags = FW_READ_ONLY),
    FW_FLOAT(rotator, start_angle, .flags = FW_READ_ONLY),
    FW_UNUSED_KEY("volume"),
    FW_UNUSED_KEY("minpitch"),
    FW_UNUSED_KEY("maxpitch"),
    FW_UNUSED_KEY("solidbsp"),
};

void fw_register_rotators(fw_registry *registry) {
    fw_register_class(registry, &(fw_class){
                                    .name = "func_rotating",
                                    .help = "Turns about its origin, in yaw unless a flag says otherwise.",
                                    .size = sizeof(rotator),
                                    FW_FIELDS(fields),
                                    .flags = FW_CLASS_BRUSH,
                                    .spawn = spawn,
                                    .think = approach_wanted_speed,
                                    .use = input_toggle,
                                    .usable = fw_never_usable,
                                    .touch = touch,
                                    .arrived = arrived,
                                    .blocked = blocked,
                                });
}
