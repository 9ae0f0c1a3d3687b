// What shines or smokes for as long as it is on, which clients know as `visible`: light_dynamic, env_lightglow,
// env_steam and env_smokestack.
#include "classes/shorthand.h"
#include "classes/stock.h"

static void show(fw_self self) {
    fw_set_visible(self.world, self.entity, true);
}

static void toggle(fw_self self, const fw_signal *signal) {
    (void)signal;
    fw_set_visible(self.world, self.entity, !common_of(self)->visible);
}

#define SWITCH_INPUTS                                                                                                  \
    FW_INPUT("TurnOn", FW_TYPE_NONE, show_input, .help = "Turns it on"),                                               \
        FW_INPUT("TurnOff", FW_TYPE_NONE, hide_input, .help = "Turns it off"),                                         \
        FW_INPUT("Toggle", FW_TYPE_NONE, toggle, .help = "Turns it on or off")

typedef struct dynamic_light {
    fw_color color;
    float brightness, distance;
} dynamic_light;

static const fw_field light_fields[] = {
    FW_COLOR(dynamic_light, color, .key = "_light", .initial_text = "255 255 255", .input = "Color",
             .flags = FW_NETWORKED, .help = "Its colour"),
    FW_FLOAT(dynamic_light, brightness, .key = "brightness", .input = "brightness", .flags = FW_NETWORKED,
             .help = "0 is as bright as a fully lit surface, and each 4 more double that"),
    FW_FLOAT(dynamic_light, distance, .key = "distance", .initial = 120, .input = "distance", .flags = FW_NETWORKED,
             .help = "Where it has faded to nothing"),
    SWITCH_INPUTS,
    FW_UNUSED_KEY("_cone"),
    FW_UNUSED_KEY("_inner_cone"),
    FW_UNUSED_KEY("spotlight_radius"),
    FW_UNUSED_KEY("pitch"),
    FW_UNUSED_KEY("style"),
};

typedef struct light_glow {
    float size, near, far;
} light_glow;

static const fw_field glow_fields[] = {
    FW_FLOAT(light_glow, size, .key = "HorizontalGlowSize", .initial = 30, .flags = FW_NETWORKED, .help = "Its radius"),
    FW_FLOAT(light_glow, near, .key = "MinDist", .flags = FW_NETWORKED, .help = "It is unseen from nearer than this"),
    FW_FLOAT(light_glow, far, .key = "MaxDist", .flags = FW_NETWORKED, .help = "And at its brightest from here on"),
    FW_UNUSED_KEY("VerticalGlowSize"),
    FW_UNUSED_KEY("OuterMaxDist"),
    FW_UNUSED_KEY("GlowProxySize"),
    FW_UNUSED_KEY("HDRColorScale"),
};

typedef struct jet {
    bool starts_on;
    float speed, spread, start_size, end_size, rate, length;
    int opacity;
    float scatter, wind_yaw, wind_speed;
} jet;

static void jet_spawn(fw_self self) {
    fw_set_visible(self.world, self.entity, ((const jet *)self.data)->starts_on);
}

#define JET_FIELDS(usual_speed, usual_start, usual_end, usual_length)                                                  \
    FW_BOOL(jet, starts_on, .key = "InitialState", .help = "Whether it starts on"),                                    \
        FW_FLOAT(jet, speed, .key = "Speed", .initial = (usual_speed), .input = "Speed", .flags = FW_NETWORKED,        \
                 .help = "Of its puffs"),                                                                              \
        FW_FLOAT(jet, spread, .key = "SpreadSpeed", .initial = 15, .input = "SpreadSpeed", .flags = FW_NETWORKED,      \
                 .help = "The most speed that a puff adds in a direction of its own"),                                 \
        FW_FLOAT(jet, start_size, .key = "StartSize", .initial = (usual_start), .flags = FW_NETWORKED,                 \
                 .help = "A new puff's radius"),                                                                       \
        FW_FLOAT(jet, end_size, .key = "EndSize", .initial = (usual_end), .flags = FW_NETWORKED,                       \
                 .help = "And its last"),                                                                              \
        FW_FLOAT(jet, rate, .key = "Rate", .initial = 20, .input = "Rate", .flags = FW_NETWORKED,                      \
                 .help = "Puffs a second, up to 100"),                                                                 \
        FW_FLOAT(jet, length, .key = "JetLength", .initial = (usual_length), .input = "JetLength",                     \
                 .flags = FW_NETWORKED, .help = "How far they go"),                                                    \
        FW_INT(jet, opacity, .key = "renderamt", .initial = 255, .flags = FW_NETWORKED,                                \
               .help = "How thick it is, up to 255"),                                                                  \
        SWITCH_INPUTS

static const fw_field steam_fields[] = {
    JET_FIELDS(120, 10, 25, 80),
    FW_UNUSED_KEY("type"),
    FW_UNUSED_KEY("rollspeed"),
};

static const fw_field stack_fields[] = {
    JET_FIELDS(30, 20, 30, 180),
    FW_FLOAT(jet, scatter, .key = "BaseSpread", .initial = 20, .flags = FW_NETWORKED,
             .help = "Puffs start within this distance"),
    FW_FLOAT(jet, wind_yaw, .key = "WindAngle", .flags = FW_NETWORKED, .help = "The yaw that the wind blows along"),
    FW_FLOAT(jet, wind_speed, .key = "WindSpeed", .flags = FW_NETWORKED, .help = "Units a second"),
    FW_UNUSED_KEY("SmokeMaterial"),
    FW_UNUSED_KEY("twist"),
    FW_UNUSED_KEY("roll"),
};

static const fw_class classes[] = {
    {
        .name = "light_dynamic",
        .help = "A light that can move and be switched. It starts on, shines all round, and casts no shadow.",
        .size = sizeof(dynamic_light),
        FW_FIELDS(light_fields),
        .flags = FW_CLASS_ALWAYS_SENT,
        .spawn = show,
        .use = toggle,
    },
    {
        .name = "env_lightglow",
        .help = "A round glow of `rendercolor` that fades as the viewer comes near.",
        .size = sizeof(light_glow),
        FW_FIELDS(glow_fields),
        .spawn = show,
    },
    {
        .name = "env_steam",
        .help = "A jet of steam of `rendercolor`, along its angles.",
        .size = sizeof(jet),
        FW_FIELDS(steam_fields),
        .spawn = jet_spawn,
        .use = toggle,
    },
    {
        .name = "env_smokestack",
        .help = "A rising column of smoke of `rendercolor`.",
        .size = sizeof(jet),
        FW_FIELDS(stack_fields),
        .spawn = jet_spawn,
        .use = toggle,
    },
};

void fw_register_emitters(fw_registry *registry) {
    REGISTER_ALL(registry, classes);
}
