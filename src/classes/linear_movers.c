// A brush that slides to any point of a line.
#include "classes/mover.h"

enum {
    NOT_SOLID = 8
};

#define DEFAULT_SPEED 100.0f

typedef struct linear_mover {
    fw_stroke stroke;
    fw_angles direction;
    float speed, distance, start_position, damage;
    const char *start_sound, *stop_sound;
    float goal;
    bool under_way; // Even while a speed of 0 holds it
    fw_entity activator;
    fw_output on_fully_open, on_fully_closed;
} linear_mover;

static void carry_on(fw_self self) {
    const linear_mover *mover = self.data;
    if (mover->under_way) {
        fw_stroke_go(self, &mover->stroke, mover->goal, fabsf(mover->speed));
    }
}

static void go_to(fw_self self, float position, fw_entity activator) {
    linear_mover *mover = self.data;
    if (position == mover->goal) {
        return;
    }
    if (!mover->under_way) {
        fw_start_sound(self, mover->start_sound, FW_SOUND_AS_MARKED);
    }
    mover->goal = position;
    mover->under_way = true;
    mover->activator = activator;
    carry_on(self);
}

static void arrived(fw_self self) {
    linear_mover *mover = self.data;
    mover->under_way = false;
    fw_end_sound(self, mover->start_sound);
    fw_start_sound(self, mover->stop_sound, FW_SOUND_ONCE);
    if (mover->goal == 0 || mover->goal == 1) {
        fw_fire_output(self, mover->goal == 1 ? &mover->on_fully_open : &mover->on_fully_closed, mover->activator,
                       FW_NO_VALUE);
    }
}

static void blocked(fw_self self, fw_entity blocker) {
    fw_crush(self, blocker, ((linear_mover *)self.data)->damage);
}

static void input_open(fw_self self, const fw_signal *signal) {
    go_to(self, 1, signal->activator);
}

static void input_close(fw_self self, const fw_signal *signal) {
    go_to(self, 0, signal->activator);
}

static void input_set_position(fw_self self, const fw_signal *signal) {
    go_to(self, signal->value.number, signal->activator);
}

static void spawn(fw_self self) {
    linear_mover *mover = self.data;
    mover->speed = mover->speed != 0 ? mover->speed : DEFAULT_SPEED;
    mover->stroke = fw_sliding_stroke(self, mover->direction,
                                      mover->distance > 0 ? mover->distance : fw_size_along(self, mover->direction));
    mover->stroke.home = fw_stroke_pose(&mover->stroke, -mover->start_position);
    mover->goal = mover->start_position;
    if (has_flag(self, NOT_SOLID)) {
        fw_set_solid(self.world, self.entity, FW_SOLID_NOT);
    }
}

static const fw_field fields[] = {
    FW_ANGLES(linear_mover, direction, .key = "movedir", .help = "The way it opens, as angles; `-90 0 0` is up"),
    FW_FLOAT(linear_mover, speed, .key = "speed", .initial = DEFAULT_SPEED, .input = "SetSpeed", .changed = carry_on,
             .help = "Units a second. In the map 0 means 100; set later, it holds the brush where it is"),
    FW_FLOAT(linear_mover, distance, .key = "MoveDistance", .help = "From closed to open; 0 means its own size"),
    FW_FLOAT(linear_mover, start_position, .key = "StartPosition", .help = "The position that it is drawn at"),
    FW_FLOAT(linear_mover, damage, .key = "BlockDamage", .help = "Damage each tick to a player who blocks it"),
    FW_STRING(linear_mover, start_sound, .key = "StartSound", .help = "The sound of moving"),
    FW_STRING(linear_mover, stop_sound, .key = "StopSound", .help = "The sound of stopping"),
    FW_SPAWNFLAG(NOT_SOLID, "Not solid"),
    FW_INPUT("Open", FW_TYPE_NONE, input_open, .help = "Goes to position 1"),
    FW_INPUT("Close", FW_TYPE_NONE, input_close, .help = "Goes to position 0"),
    FW_INPUT("SetPosition", FW_TYPE_FLOAT, input_set_position, .help = "Goes to any position, even past the ends"),
    FW_OUTPUT(linear_mover, on_fully_open, "OnFullyOpen", .help = "It stops at position 1"),
    FW_OUTPUT(linear_mover, on_fully_closed, "OnFullyClosed", .help = "It stops at position 0"),
    FW_FLOAT(linear_mover, goal, .flags = FW_READ_ONLY, .help = "The position that it is at, or is heading for"),
    FW_BOOL(linear_mover, under_way, .flags = FW_READ_ONLY),
    FW_ENTITY(linear_mover, activator, .flags = FW_READ_ONLY),
    FW_STROKE_FIELDS(linear_mover),
};

void fw_register_linear_movers(fw_registry *registry) {
    fw_register_class(registry, &(fw_class){
                                    .name = "func_movelinear",
                                    .help = "Slides along a line, between the positions 0, closed, and 1, open.",
                                    .size = sizeof(linear_mover),
                                    FW_FIELDS(fields),
                                    .flags = FW_CLASS_BRUSH,
                                    .spawn = spawn,
                                    .arrived = arrived,
                                    .blocked = blocked,
                                    .reparented = fw_stroke_reparented,
                                });
}
