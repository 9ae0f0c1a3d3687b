// Buttons.
#include <stdio.h>

#include "classes/mover.h"

enum {
    STAYS_PUT = 1,
    TOGGLES = 32,
    TOUCH_PRESSES = 256,
    DAMAGE_PRESSES = 512,
    USE_PRESSES = 1024,
    STARTS_LOCKED = 2048,
};

#define DEFAULT_SPEED 40.0f
#define DEFAULT_WAIT 1.0f
#define DEFAULT_LIP 4.0f

typedef struct button {
    fw_stroke stroke;
    int flags;
    fw_angles direction;
    float speed, wait, lip;
    int sound, locked_sound;

    bool in; // Or on its way there
    bool locked;
    fw_entity activator;

    fw_output on_pressed, on_in, on_out, on_damaged, on_use_locked;
} button;

static bool is_set(fw_self self, int flag) {
    return (((const button *)self.data)->flags & flag) != 0;
}

static float or_else(float value, float fallback) {
    return value != 0 ? value : fallback;
}

static void click(fw_self self, const char *kind, int sound) {
    if (sound > 0) {
        char name[32];
        snprintf(name, sizeof name, "%s%d", kind, sound);
        fw_start_sound(self, name, FW_SOUND_ONCE);
    }
}

static void travel(fw_self self, bool in) {
    button *b = self.data;
    b->in = in;
    fw_cancel_think(self);
    fw_stroke_go(self, &b->stroke, in ? 1 : 0, fabsf(or_else(b->speed, DEFAULT_SPEED)));
}

static void press(fw_self self, bool in, fw_entity activator) {
    button *b = self.data;
    if (!b->locked && b->in != in) {
        b->activator = activator;
        travel(self, in);
        click(self, "buttons/button", b->sound);
        fw_fire_output(self, &b->on_pressed, activator, FW_NO_VALUE);
    }
}

static bool is_at_rest(fw_self self) {
    return !common_of(self)->moving;
}

// What a hand, a body or a blow does.
static void work(fw_self self, fw_entity activator) {
    const button *b = self.data;
    if (is_at_rest(self) && (!b->in || is_set(self, TOGGLES))) {
        press(self, !b->in, activator);
    }
}

static void arrived(fw_self self) {
    button *b = self.data;
    if (b->in && b->wait >= 0 && !is_set(self, TOGGLES)) {
        fw_think_after(self, or_else(b->wait, DEFAULT_WAIT));
    }
    fw_fire_output(self, b->in ? &b->on_in : &b->on_out, b->activator, FW_NO_VALUE);
}

static void spring_back(fw_self self) {
    travel(self, false);
}

static bool usable(fw_self self) {
    return is_set(self, USE_PRESSES);
}

static void use(fw_self self, const fw_signal *signal) {
    button *b = self.data;
    if (b->locked) {
        click(self, "buttons/locked", b->locked_sound);
        fw_fire_output(self, &b->on_use_locked, signal->activator, FW_NO_VALUE);
    }
    work(self, signal->activator);
}

static void touch(fw_self self, fw_entity other) {
    if (is_set(self, TOUCH_PRESSES)) {
        work(self, other);
    }
}

static void damaged(fw_self self, const fw_damage *damage) {
    fw_fire_output(self, &((button *)self.data)->on_damaged, damage->attacker, FW_NO_VALUE);
    if (is_set(self, DAMAGE_PRESSES)) {
        work(self, damage->attacker);
    }
}

static void input_press(fw_self self, const fw_signal *signal) {
    if (is_at_rest(self)) {
        press(self, !((button *)self.data)->in, signal->activator);
    }
}

static void input_press_in(fw_self self, const fw_signal *signal) {
    press(self, true, signal->activator);
}

static void input_press_out(fw_self self, const fw_signal *signal) {
    press(self, false, signal->activator);
}

static void input_lock(fw_self self, const fw_signal *signal) {
    (void)signal;
    ((button *)self.data)->locked = true;
}

static void input_unlock(fw_self self, const fw_signal *signal) {
    (void)signal;
    ((button *)self.data)->locked = false;
}

static void spawn(fw_self self) {
    button *b = self.data;
    float distance = fw_size_along(self, b->direction) - or_else(b->lip, DEFAULT_LIP);
    b->stroke = fw_sliding_stroke(self, b->direction, is_set(self, STAYS_PUT) ? 0 : distance);
    b->locked |= is_set(self, STARTS_LOCKED);
}

static const fw_field fields[] = {
    FW_INT(button, flags, .key = "spawnflags", .initial = USE_PRESSES,
           .help = "The sum of its flags. Without the key, the use key presses it"),
    FW_ANGLES(button, direction, .key = "movedir", .help = "The way it goes in, as angles"),
    FW_FLOAT(button, speed, .key = "speed", .initial = DEFAULT_SPEED, .help = "Units a second; 0 means 40"),
    FW_FLOAT(button, wait, .key = "wait", .initial = DEFAULT_WAIT,
             .help = "Seconds until it comes out again; 0 means 1, and -1 stays in"),
    FW_FLOAT(button, lip, .key = "lip", .initial = DEFAULT_LIP, .help = "How much of it stays out; 0 means 4"),
    FW_INT(button, sound, .key = "sounds",
           .help = "N plays `buttons/buttonN` at a press, or else a built-in click; 0 is silent"),
    FW_INT(button, locked_sound, .key = "locked_sound",
           .help = "The same with `buttons/lockedN` for a use while it is locked"),
    FW_SPAWNFLAG(STAYS_PUT, "Does not move"),
    FW_SPAWNFLAG(TOGGLES, "Stays in until it is pressed again"),
    FW_SPAWNFLAG(TOUCH_PRESSES, "A touch presses it"),
    FW_SPAWNFLAG(DAMAGE_PRESSES, "Damage presses it"),
    FW_SPAWNFLAG(USE_PRESSES, "The use key presses it"),
    FW_SPAWNFLAG(STARTS_LOCKED, "Starts locked"),
    FW_INPUT("Press", FW_TYPE_NONE, input_press, .help = "Sends it to its other end, unless it is moving"),
    FW_INPUT("PressIn", FW_TYPE_NONE, input_press_in, .help = "Sends it in"),
    FW_INPUT("PressOut", FW_TYPE_NONE, input_press_out, .help = "Sends it out"),
    FW_INPUT("Lock", FW_TYPE_NONE, input_lock, .help = "Keeps it from being pressed"),
    FW_INPUT("Unlock", FW_TYPE_NONE, input_unlock, .help = "Lets it be pressed"),
    FW_OUTPUT(button, on_pressed, "OnPressed", .help = "It is pressed, in or out"),
    FW_OUTPUT(button, on_in, "OnIn", .help = "It is all the way in"),
    FW_OUTPUT(button, on_out, "OnOut", .help = "It is all the way out"),
    FW_OUTPUT(button, on_damaged, "OnDamaged", .help = "It is hit; the attacker is the activator"),
    FW_OUTPUT(button, on_use_locked, "OnUseLocked", .help = "Someone used it while it was locked"),
    FW_BOOL(button, in, .flags = FW_READ_ONLY, .help = "It is in, or on its way there"),
    FW_BOOL(button, locked, .help = "It cannot be pressed"),
    FW_ENTITY(button, activator, .flags = FW_READ_ONLY),
    FW_STROKE_FIELDS(button),
    FW_UNUSED_KEY("unlocked_sound"),
    FW_UNUSED_KEY("locked_sentence"),
    FW_UNUSED_KEY("unlocked_sentence"),
    FW_UNUSED_KEY("min_use_angle"),
};

void fw_register_buttons(fw_registry *registry) {
    fw_register_class(registry, &(fw_class){
                                    .name = "func_button",
                                    .help = "A button. It goes in by the size of its brushes along `movedir`, less "
                                            "`lip`.",
                                    .size = sizeof(button),
                                    FW_FIELDS(fields),
                                    .flags = FW_CLASS_BRUSH,
                                    .spawn = spawn,
                                    .think = spring_back,
                                    .use = use,
                                    .usable = usable,
                                    .damaged = damaged,
                                    .touch = touch,
                                    .arrived = arrived,
                                    .reparented = fw_stroke_reparented,
                                });
}
