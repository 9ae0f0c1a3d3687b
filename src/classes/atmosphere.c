// The air and what lies beyond it: env_fog_controller and sky_camera.
#include "classes/shorthand.h"
#include "classes/stock.h"

enum {
    IS_MASTER = 1
};

typedef struct fog_controller {
    bool is_on, is_master;
    fw_color color, next_color;
    float start, end, density;
    float next_start, next_end, next_density;
    float transition_time;

    // Of a transition that is under way.
    fw_color first_color;
    float first_start, first_end, first_density, progress;
} fog_controller;

static void aim_at_color(fw_self self) {
    fog_controller *fog = self.data;
    fog->next_color = fog->first_color = fog->color;
}

static void aim_at_start(fw_self self) {
    fog_controller *fog = self.data;
    fog->next_start = fog->first_start = fog->start;
}

static void aim_at_end(fw_self self) {
    fog_controller *fog = self.data;
    fog->next_end = fog->first_end = fog->end;
}

static void aim_at_density(fw_self self) {
    fog_controller *fog = self.data;
    fog->next_density = fog->first_density = fog->density;
}

static void fog_spawn(fw_self self) {
    ((fog_controller *)self.data)->is_master = has_flag(self, IS_MASTER);
    aim_at_color(self);
    aim_at_start(self);
    aim_at_end(self);
    aim_at_density(self);
}

static float mix(float from, float to, float share) {
    return from * (1 - share) + to * share;
}

static uint8_t mix_channel(uint8_t from, uint8_t to, float share) {
    return (uint8_t)(mix(from, to, share) + 0.5f);
}

static void fog_think(fw_self self) {
    fog_controller *fog = self.data;
    float tick = fw_tick_interval(self.world);
    float share = fog->progress = fw_min(fog->progress + tick / fw_max(fog->transition_time, tick), 1);
    fw_color from = fog->first_color, to = fog->next_color;
    fog->color = (fw_color){mix_channel(from.r, to.r, share), mix_channel(from.g, to.g, share),
                            mix_channel(from.b, to.b, share), 255};
    fog->start = mix(fog->first_start, fog->next_start, share);
    fog->end = mix(fog->first_end, fog->next_end, share);
    fog->density = mix(fog->first_density, fog->next_density, share);
    if (share < 1) {
        fw_think_after(self, tick);
    }
}

static void start_transition(fw_self self, const fw_signal *signal) {
    (void)signal;
    fog_controller *fog = self.data;
    fog->first_color = fog->color;
    fog->first_start = fog->start;
    fog->first_end = fog->end;
    fog->first_density = fog->density;
    fog->progress = 0;
    fw_think_after(self, 0);
}

static void turn_on(fw_self self, const fw_signal *signal) {
    (void)signal;
    ((fog_controller *)self.data)->is_on = true;
}

static void turn_off(fw_self self, const fw_signal *signal) {
    (void)signal;
    ((fog_controller *)self.data)->is_on = false;
}

static void ignore(fw_self self, const fw_signal *signal) {
    (void)self;
    (void)signal;
}

static const fw_field fog_fields[] = {
    FW_BOOL(fog_controller, is_on, .key = "fogenable", .flags = FW_NETWORKED, .help = "Whether there is fog"),
    FW_COLOR(fog_controller, color, .key = "fogcolor", .initial_text = "255 255 255", .flags = FW_NETWORKED,
             .input = "SetColor", .changed = aim_at_color, .help = "Its colour"),
    FW_FLOAT(fog_controller, start, .key = "fogstart", .initial = 500, .flags = FW_NETWORKED, .input = "SetStartDist",
             .changed = aim_at_start, .help = "The depth at which it begins"),
    FW_FLOAT(fog_controller, end, .key = "fogend", .initial = 2000, .flags = FW_NETWORKED, .input = "SetEndDist",
             .changed = aim_at_end, .help = "The depth at which it would hide everything"),
    FW_FLOAT(fog_controller, density, .key = "fogmaxdensity", .initial = 1, .flags = FW_NETWORKED,
             .input = "SetMaxDensity", .changed = aim_at_density, .help = "The most that it hides, from 0 to 1"),
    FW_FLOAT(fog_controller, transition_time, .key = "foglerptime", .help = "Seconds that a transition takes"),
    FW_COLOR(fog_controller, next_color, .input = "SetColorLerpTo", .help = "Where the next transition ends"),
    FW_FLOAT(fog_controller, next_start, .input = "SetStartDistLerpTo", .help = "Likewise"),
    FW_FLOAT(fog_controller, next_end, .input = "SetEndDistLerpTo", .help = "Likewise"),
    FW_FLOAT(fog_controller, next_density, .input = "SetMaxDensityLerpTo", .help = "Likewise"),
    FW_FLOAT(fog_controller, progress, .flags = FW_READ_ONLY, .help = "Of the last transition, from 0 to 1"),
    FW_BOOL(fog_controller, is_master, .flags = FW_NETWORKED, .help = "It wins over the map's other controllers"),
    FW_SPAWNFLAG(IS_MASTER, "Starts as the master"),
    FW_INPUT("TurnOn", FW_TYPE_NONE, turn_on, .help = "Shows the fog"),
    FW_INPUT("TurnOff", FW_TYPE_NONE, turn_off, .help = "Clears it"),
    FW_INPUT("StartFogTransition", FW_TYPE_NONE, start_transition, .help = "Fades to what the LerpTo inputs have set"),
    FW_INPUT("SetFarZ", FW_TYPE_ANY, ignore, .help = "Has no effect: nothing is too far to draw"),
    FW_INPUT("SetColorSecondary", FW_TYPE_ANY, ignore, .help = "Has no effect: the fog has one colour"),
    FW_INPUT("SetColorSecondaryLerpTo", FW_TYPE_ANY, ignore, .help = "Has no effect"),
    FW_INPUT("SetAngles", FW_TYPE_ANY, ignore, .help = "Has no effect"),
};

static const fw_class classes[] = {
    {
        .name = "env_fog_controller",
        .help = "Fog for the whole map. Of several, the master counts, or else the first.",
        .size = sizeof(fog_controller),
        FW_FIELDS(fog_fields),
        .flags = FW_CLASS_ANY_KEYS | FW_CLASS_ALWAYS_SENT,
        .spawn = fog_spawn,
        .think = fog_think,
    },
    {
        .name = "sky_camera",
        .help = "Shows the room around it behind the level, `scale` (16) times as large, with its place as the level's "
                "origin. It has env_fog_controller's keys for that view. It is read as the map loads.",
        .flags = FW_CLASS_ANY_KEYS,
    },
};

void fw_register_atmosphere(fw_registry *registry) {
    REGISTER_ALL(registry, classes);
}
