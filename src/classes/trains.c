// Trains on paths. A leg, from one point to the next, is driven in a few straight and even pieces.
#include "classes/mover.h"
#include "classes/tracks.h"

enum {
    NO_PITCH = 1,
    NO_CONTROL = 2,
    FORWARD_ONLY = 4,
    PASSABLE = 8,
    FIXED_ANGLES = 16,
    UNSTOPPABLE = 512,
};

// Of both `velocitytype` and, less one, `orientationtype`.
typedef enum blend {
    BLEND_NONE,
    BLEND_LINEAR,
    BLEND_EASED
} blend;

enum {
    LOOK_AHEAD_LIMIT = 64
};

#define DEFAULT_SPEED 100.0f
#define DEFAULT_WHEELS 100.0f
#define BLEND_PIECE_SECONDS 0.1f
// A shorter piece is not worth the tick that it would take.
#define SHORTEST_PIECE 1.0f

typedef struct train {
    float top_speed, wheels, height, bank, damage;
    int speed_blend, turn_style;
    const char *moving_sound, *start_sound, *stop_sound;

    float speed;
    float resume_speed;
    bool backward, running;
    bool uncontrolled;
    fw_entity tail, head; // The ends of its leg, in the path's order. Standing on a point, it has only a tail
    bool ends_leg;        // The piece under way does
    fw_output on_start, on_next_point;
} train;

static fw_vec3 place_at(fw_self self, fw_entity point) {
    return fw_add(fw_common_of(self.world, point)->pose.origin, fw_v3(0, 0, ((train *)self.data)->height));
}

static float wheelbase(const train *t) {
    return t->wheels > 0 ? t->wheels : DEFAULT_WHEELS;
}

static bool teleports(fw_world *world, fw_entity point) {
    return (fw_common_of(world, point)->spawnflags & FW_TRACK_TELEPORTS) != 0;
}

// From `from` to the place on the path that is `distance` further on, by way of `point`.
static fw_vec3 look_ahead(fw_self self, fw_vec3 from, fw_entity point, float distance) {
    fw_vec3 reached = from;
    for (int i = 0; i < LOOK_AHEAD_LIMIT && fw_exists(self.world, point) && !teleports(self.world, point); i++) {
        fw_vec3 corner = place_at(self, point);
        float length = fw_distance(reached, corner);
        if (length >= distance && length > 0) {
            return fw_sub(fw_lerp(reached, corner, distance / length), from);
        }
        distance -= length;
        reached = corner;
        point = fw_track_neighbour(self.world, point, false);
    }
    return fw_sub(reached, from);
}

// A way that is straight up or down, or none, gives no heading.
static fw_angles facing(fw_self self, fw_vec3 way, fw_angles otherwise) {
    if (fabsf(way.x) + fabsf(way.y) < 0.01f) {
        return otherwise;
    }
    fw_angles angles = fw_direction_to_angles(way);
    angles.pitch = has_flag(self, NO_PITCH) ? 0 : angles.pitch;
    return angles;
}

static float blended(float share, int style) {
    return style == BLEND_EASED ? share * share * (3 - 2 * share) : share;
}

// Its angles as it stands on a point.
static fw_angles angles_on(fw_self self, fw_entity point, fw_angles otherwise) {
    const train *t = self.data;
    int rule = fw_track_of(self.world, point)->facing;
    if (rule != FW_TRACK_FACES_PATH) {
        return rule == FW_TRACK_GIVES_ANGLES ? fw_common_of(self.world, point)->pose.angles : otherwise;
    }
    fw_entity next = fw_track_neighbour(self.world, point, false);
    return facing(self, look_ahead(self, place_at(self, point), next, wheelbase(t)), otherwise);
}

static bool turns(fw_self self) {
    return ((train *)self.data)->turn_style != 0 && !has_flag(self, FIXED_ANGLES);
}

typedef struct leg {
    fw_entity start, end; // In the order of travel
    float length;
    float left;
} leg;

static float share_done(const leg *way, float left) {
    return way->length > 0 ? fw_clamp(1 - left / way->length, 0, 1) : 1;
}

// Its angles at the end of a piece, where `left` of the leg remains.
static fw_angles angles_after(fw_self self, const leg *way, fw_vec3 place, float left) {
    const train *t = self.data;
    fw_angles now = common_of(self)->pose.angles;
    int rule = fw_track_of(self.world, way->end)->facing;
    if (!turns(self) || rule == FW_TRACK_KEEPS_ANGLES) {
        return now;
    }
    fw_angles angles;
    if (rule == FW_TRACK_GIVES_ANGLES || t->turn_style > 1) {
        float before = blended(share_done(way, way->left), t->turn_style - 1);
        float after = blended(share_done(way, left), t->turn_style - 1);
        fw_pose end = {.angles = angles_on(self, way->end, now)};
        angles = fw_pose_lerp((fw_pose){.angles = now}, end, before < 1 ? (after - before) / (1 - before) : 1).angles;
    } else {
        angles = facing(self, look_ahead(self, place, t->head, wheelbase(t)), now);
    }
    if (t->bank != 0 && rule == FW_TRACK_FACES_PATH) {
        float turn = fw_wrap_angle(angles.yaw - now.yaw);
        angles.roll = fabsf(turn) < 1 ? 0 : turn > 0 ? -t->bank : t->bank;
    }
    return angles;
}

// Gives true if the speed is on its way from that of one point to that of the next.
static bool blend_speed(fw_self self, const leg *way) {
    train *t = self.data;
    float from = fw_track_of(self.world, way->start)->speed;
    float to = fw_track_of(self.world, way->end)->speed;
    if (t->speed_blend == BLEND_NONE || !(from > 0 && to > 0) || from == to) {
        return false;
    }
    t->speed = from + (to - from) * blended(share_done(way, way->left), t->speed_blend);
    return true;
}

// A train that faces along its path runs straight until its front wheels reach the corner, and then swings round.
static float piece_length(fw_self self, const leg *way, bool blending) {
    const train *t = self.data;
    float piece = way->left;
    if (turns(self)) {
        float from_head = t->backward ? way->length - way->left : way->left;
        float to_swing = t->backward ? wheelbase(t) - from_head : from_head - wheelbase(t);
        bool swinging = (to_swing > SHORTEST_PIECE) == t->backward;
        piece = to_swing > SHORTEST_PIECE ? to_swing : piece;
        // A bank or a heading that the last corner left is shed at once, not along the whole straight.
        float from_start = way->length - way->left;
        piece = !swinging && t->bank != 0 && from_start < SHORTEST_PIECE ? fw_min(piece, wheelbase(t)) : piece;
        blending |= t->turn_style - 1 == BLEND_EASED;
    }
    piece = blending ? fw_min(piece, fw_max(t->speed * BLEND_PIECE_SECONDS, SHORTEST_PIECE)) : piece;
    return piece > way->left - SHORTEST_PIECE ? way->left : piece;
}

static void halt(fw_self self) {
    train *t = self.data;
    t->resume_speed = t->speed > 0 ? t->speed : t->resume_speed;
    t->speed = 0;
    fw_stop_moving(self.world, self.entity);
    if (t->running) {
        t->running = false;
        fw_end_sound(self, t->moving_sound);
        fw_start_sound(self, t->stop_sound, FW_SOUND_ONCE);
    }
}

static void jump_to(fw_self self, fw_entity point) {
    train *t = self.data;
    fw_angles now = common_of(self)->pose.angles;
    fw_set_pose(self.world, self.entity,
                (fw_pose){place_at(self, point), turns(self) ? angles_on(self, point, now) : now});
    t->tail = point;
    t->head = FW_NO_ENTITY;
}

static bool is_open(fw_world *world, fw_entity point) {
    const fw_track *track = fw_track_of(world, point);
    return track && !track->disabled;
}

static bool stands_on(fw_self self, fw_entity point) {
    return fw_distance(common_of(self)->pose.origin, place_at(self, point)) < FW_TRACE_STAND_OFF;
}

// False at a dead end.
static bool choose_leg(fw_self self) {
    train *t = self.data;
    if (!fw_entity_is_none(t->head)) {
        if (!fw_exists(self.world, t->head) || !fw_exists(self.world, t->tail)) {
            return false;
        }
        if (!stands_on(self, t->tail) && !stands_on(self, t->head)) {
            return true;
        }
        // It was stopped on a point before it had set off, so the switches decide afresh.
        t->tail = stands_on(self, t->tail) ? t->tail : t->head;
        t->head = FW_NO_ENTITY;
    }
    fw_entity next = fw_track_neighbour(self.world, t->tail, t->backward);
    if (!is_open(self.world, next)) {
        return false;
    }
    t->head = t->backward ? t->tail : next;
    t->tail = t->backward ? next : t->tail;
    return true;
}

static void drive(fw_self self) {
    train *t = self.data;
    if (!(t->speed > 0) || !choose_leg(self)) {
        halt(self);
        return;
    }
    if (!t->running) {
        t->running = true;
        fw_start_sound(self, t->start_sound, FW_SOUND_ONCE);
        fw_start_sound(self, t->moving_sound, FW_SOUND_LOOP);
        fw_fire_output(self, &t->on_start, self.entity, FW_NO_VALUE);
    }
    leg way = {t->backward ? t->head : t->tail, t->backward ? t->tail : t->head, 0, 0};
    const fw_pose *now = &common_of(self)->pose;
    if (teleports(self.world, t->head)) {
        fw_self end = fw_self_of(self.world, way.end, NULL);
        jump_to(self, way.end);
        fw_fire_output(end, &((fw_track *)end.data)->on_teleport, self.entity, FW_NO_VALUE);
        t->ends_leg = true;
        fw_steer_to(self.world, self.entity, *now, 0);
        return;
    }
    fw_vec3 end = place_at(self, way.end);
    way.length = fw_distance(place_at(self, way.start), end);
    way.left = fw_distance(now->origin, end);
    float piece = piece_length(self, &way, blend_speed(self, &way));
    t->ends_leg = piece == way.left;
    fw_vec3 place = t->ends_leg ? end : fw_lerp(now->origin, end, piece / way.left);
    fw_steer_to(self.world, self.entity, (fw_pose){place, angles_after(self, &way, place, way.left - piece)},
                piece / t->speed);
}

static void pass_tail(fw_self self) {
    train *t = self.data;
    fw_self point = fw_self_of(self.world, t->tail, "path_track");
    fw_track *track = point.data;
    if (track) {
        t->speed = t->speed > 0 && track->speed > 0 ? track->speed : t->speed;
        t->uncontrolled |= has_flag(point, FW_TRACK_ENDS_CONTROL);
        fw_fire_output(point, &track->on_pass, self.entity, FW_NO_VALUE);
    }
}

static void arrived(fw_self self) {
    train *t = self.data;
    if (t->ends_leg) {
        t->tail = t->backward || fw_entity_is_none(t->head) ? t->tail : t->head;
        t->head = FW_NO_ENTITY;
        pass_tail(self);
        fw_fire_output(self, &t->on_next_point, t->tail, FW_NO_VALUE);
    }
    drive(self);
}

static void run(fw_self self, float speed, bool backward) {
    train *t = self.data;
    t->backward = backward;
    if (speed > 0) {
        t->speed = speed;
        drive(self);
    } else {
        halt(self);
    }
}

static void input_start_forward(fw_self self, const fw_signal *signal) {
    (void)signal;
    run(self, ((train *)self.data)->top_speed, false);
}

static void input_start_backward(fw_self self, const fw_signal *signal) {
    (void)signal;
    run(self, ((train *)self.data)->top_speed, true);
}

static void input_stop(fw_self self, const fw_signal *signal) {
    (void)signal;
    halt(self);
}

static void input_resume(fw_self self, const fw_signal *signal) {
    (void)signal;
    const train *t = self.data;
    if (!t->running) {
        run(self, t->resume_speed, t->backward);
    }
}

static void input_reverse(fw_self self, const fw_signal *signal) {
    (void)signal;
    const train *t = self.data;
    run(self, t->speed, !t->backward);
}

static void input_toggle(fw_self self, const fw_signal *signal) {
    (void)signal;
    const train *t = self.data;
    run(self, t->running ? 0 : t->top_speed, t->backward);
}

static void input_set_speed(fw_self self, const fw_signal *signal) {
    const train *t = self.data;
    run(self, t->top_speed * fw_clamp(signal->value.number, 0, 1), t->backward);
}

static void input_set_speed_and_direction(fw_self self, const fw_signal *signal) {
    const train *t = self.data;
    float share = signal->value.number;
    run(self, t->top_speed * fw_min(fabsf(share), 1), share == 0 ? t->backward : share < 0);
}

static void input_set_real_speed(fw_self self, const fw_signal *signal) {
    const train *t = self.data;
    run(self, fw_min(signal->value.number, t->top_speed), t->backward);
}

static void input_teleport(fw_self self, const fw_signal *signal) {
    fw_entity point = fw_find(self.world, signal->value.text, signal);
    if (!fw_track_of(self.world, point)) {
        fw_warn_once(self, "there is no path_track '%s' to jump to", signal->value.text);
        return;
    }
    jump_to(self, point);
    drive(self);
}

static bool usable(fw_self self) {
    return !((train *)self.data)->uncontrolled && !has_flag(self, NO_CONTROL);
}

static void use(fw_self self, const fw_signal *signal) {
    const train *t = self.data;
    bool was_running = t->running;
    input_toggle(self, signal);
    if (!was_running && !t->running && (t->backward || !has_flag(self, FORWARD_ONLY))) {
        run(self, t->top_speed, !t->backward);
    }
}

static void blocked(fw_self self, fw_entity blocker) {
    fw_crush(self, blocker, ((train *)self.data)->damage);
}

static void speed_changed(fw_self self) {
    const train *t = self.data;
    run(self, fabsf(t->speed), t->speed == 0 ? t->backward : t->speed < 0);
}

static void spawn(fw_self self) {
    train *t = self.data;
    t->top_speed = t->top_speed > 0 ? t->top_speed : t->speed != 0 ? fabsf(t->speed) : DEFAULT_SPEED;
    t->resume_speed = t->top_speed;
    fw_set_unstoppable(self.world, self.entity, has_flag(self, UNSTOPPABLE));
    if (has_flag(self, PASSABLE)) {
        fw_set_solid(self.world, self.entity, FW_SOLID_NOT);
    }
}

static void take_first_place(fw_self self) {
    const char *name = common_of(self)->target;
    fw_entity first = fw_find(self.world, name, NULL);
    if (fw_track_of(self.world, first)) {
        jump_to(self, first);
        pass_tail(self);
    } else if (*name) {
        fw_warn_once(self, "it cannot move: there is no path_track '%s'", name);
    }
    speed_changed(self);
}

static const fw_field fields[] = {
    FW_FLOAT(train, top_speed, .key = "startspeed", .help = "Its top speed; 0 means `speed`, or else 100"),
    FW_FLOAT(train, speed, .key = "speed", .changed = speed_changed, .help = "Its speed at the start, and then now"),
    FW_FLOAT(train, wheels, .key = "wheels", .help = "It faces the place on the path so far ahead; 0 means 100"),
    FW_FLOAT(train, height, .key = "height", .help = "Of its origin above the path"),
    FW_FLOAT(train, bank, .key = "bank", .help = "Degrees that it leans into a corner"),
    FW_FLOAT(train, damage, .key = "dmg", .help = "Damage each tick to a player who blocks it"),
    FW_INT(train, speed_blend, .key = "velocitytype",
           .help = "Between two points with speeds, its own changes 0 at the second, 1 evenly, 2 eased"),
    FW_INT(train, turn_style, .key = "orientationtype", .initial = 1,
           .help = "It turns 0 never, 1 near corners, 2 evenly from point to point, 3 eased"),
    FW_STRING(train, moving_sound, .key = "MoveSound", .help = "The sound of moving"),
    FW_STRING(train, start_sound, .key = "StartSound", .help = "The sound of starting"),
    FW_STRING(train, stop_sound, .key = "StopSound", .help = "The sound of stopping"),
    FW_SPAWNFLAG(NO_PITCH, "Stays level on slopes"),
    FW_SPAWNFLAG(NO_CONTROL, "The use key does not start and stop it"),
    FW_SPAWNFLAG(FORWARD_ONLY, "The use key does not send it back from the end of its path"),
    FW_SPAWNFLAG(PASSABLE, "Not solid"),
    FW_SPAWNFLAG(FIXED_ANGLES, "Never turns"),
    FW_SPAWNFLAG(UNSTOPPABLE, "Players cannot block it"),
    FW_INPUT("StartForward", FW_TYPE_NONE, input_start_forward, .help = "Goes forward at top speed"),
    FW_INPUT("StartBackward", FW_TYPE_NONE, input_start_backward, .help = "Goes backward at top speed"),
    FW_INPUT("Stop", FW_TYPE_NONE, input_stop, .help = "Stops where it is"),
    FW_INPUT("Resume", FW_TYPE_NONE, input_resume, .help = "Goes on as before it stopped"),
    FW_INPUT("Reverse", FW_TYPE_NONE, input_reverse, .help = "Changes direction"),
    FW_INPUT("Toggle", FW_TYPE_NONE, input_toggle, .help = "Stops, or starts at top speed"),
    FW_INPUT("SetSpeed", FW_TYPE_FLOAT, input_set_speed, .help = "A share of the top speed, from 0 to 1"),
    FW_INPUT("SetSpeedDir", FW_TYPE_FLOAT, input_set_speed_and_direction, .help = "The same, from -1, backward, to 1"),
    FW_INPUT("SetSpeedReal", FW_TYPE_FLOAT, input_set_real_speed, .help = "Units a second, up to the top speed"),
    FW_INPUT("TeleportToPathTrack", FW_TYPE_STRING, input_teleport, .help = "Jumps to the point of this name"),
    FW_OUTPUT(train, on_start, "OnStart", .help = "It starts to move"),
    FW_OUTPUT(train, on_next_point, "OnNextPoint", .help = "It gets to a point, which is the activator"),
    FW_FLOAT(train, resume_speed, .flags = FW_READ_ONLY),
    FW_BOOL(train, backward, .flags = FW_READ_ONLY),
    FW_BOOL(train, running, .flags = FW_READ_ONLY),
    FW_BOOL(train, uncontrolled, .flags = FW_READ_ONLY),
    FW_ENTITY(train, tail, .flags = FW_READ_ONLY),
    FW_ENTITY(train, head, .flags = FW_READ_ONLY),
    FW_BOOL(train, ends_leg, .flags = FW_READ_ONLY),
    FW_UNUSED_KEY("volume"),
    FW_UNUSED_KEY("MovePingSound"),
    FW_UNUSED_KEY("MoveSoundMinPitch"),
    FW_UNUSED_KEY("MoveSoundMaxPitch"),
    FW_UNUSED_KEY("MoveSoundMinTime"),
    FW_UNUSED_KEY("MoveSoundMaxTime"),
    FW_UNUSED_KEY("ManualSpeedChanges"),
    FW_UNUSED_KEY("ManualAccelSpeed"),
    FW_UNUSED_KEY("ManualDecelSpeed"),
};

void fw_register_trains(fw_registry *registry) {
    fw_register_class(registry, &(fw_class){
                                    .name = "func_tracktrain",
                                    .help = "Follows a path of path_track points, from its `target` on. Build it "
                                            "facing +X.",
                                    .size = sizeof(train),
                                    FW_FIELDS(fields),
                                    .flags = FW_CLASS_BRUSH,
                                    .spawn = spawn,
                                    .activate = take_first_place,
                                    .use = use,
                                    .usable = usable,
                                    .arrived = arrived,
                                    .blocked = blocked,
                                });
}
