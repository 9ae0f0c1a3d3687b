// Beams between entities, which may burn: env_beam and env_laser.
#include "classes/shorthand.h"
#include "classes/stock.h"

// Seconds between looks at its ends, and between burns.
#define PERIOD 0.1f

enum {
    STARTS_ON = 1
};

typedef struct beam {
    const char *start_name, *end_name, *texture;
    float width, noise, damage, life, pause;
    int opacity;
    bool is_laser, is_on;
    float elapsed; // In this strike and the pause after it
    // Clients follow an end that they are sent, and otherwise take its place from here.
    fw_entity start, end;
    fw_vec3 from, to;
} beam;

// A laser has no `start_name`.
static bool find_end(fw_self self, const char *name, fw_entity *entity, fw_vec3 *place) {
    *entity = name && *name ? fw_find(self.world, name, NULL) : self.entity;
    const fw_common *common = fw_common_of(self.world, *entity);
    *place = common ? common->pose.origin : *place;
    return common != NULL;
}

static void burn(fw_self self, fw_entity victim) {
    float damage = ((const beam *)self.data)->damage;
    if (damage > 0 && !fw_entity_equal(victim, FW_WORLD_ENTITY)) {
        fw_deal_damage(
            self.world, victim,
            &(fw_damage){damage * PERIOD, FW_DAMAGE_BURN, .attacker = self.entity, .inflictor = self.entity});
    }
}

static void beam_think(fw_self self) {
    beam *state = self.data;
    bool is_striking = state->life <= 0 || state->elapsed < state->life;
    state->elapsed = state->elapsed + PERIOD < state->life + state->pause ? state->elapsed + PERIOD : 0;
    bool shows = is_striking && find_end(self, state->start_name, &state->start, &state->from) &&
                 find_end(self, state->end_name, &state->end, &state->to) && !fw_entity_equal(state->start, state->end);
    fw_set_visible(self.world, self.entity, shows);
    fw_think_after(self, PERIOD);
    if (shows && (state->is_laser || state->damage > 0)) {
        fw_trace hit =
            fw_trace_sweep(self.world, &(fw_sweep){state->from, state->to, .mask = FW_MASK_SHOT}, state->start);
        if (hit.fraction < 1 && state->is_laser) {
            state->end = FW_NO_ENTITY;
            state->to = hit.end;
        }
        if (hit.fraction < 1) {
            burn(self, hit.entity);
        }
    }
}

static void set_on(fw_self self, bool is_on) {
    beam *state = self.data;
    if (is_on && !state->is_on) {
        state->elapsed = 0;
        fw_think_after(self, 0);
    } else if (!is_on) {
        fw_cancel_think(self);
        fw_set_visible(self.world, self.entity, false);
    }
    state->is_on = is_on;
}

static void beam_spawn(fw_self self) {
    set_on(self, has_flag(self, STARTS_ON) || !*common_of(self)->name);
}

static void laser_spawn(fw_self self) {
    ((beam *)self.data)->is_laser = true;
    beam_spawn(self);
}

static void turn_on(fw_self self, const fw_signal *signal) {
    (void)signal;
    set_on(self, true);
}

static void turn_off(fw_self self, const fw_signal *signal) {
    (void)signal;
    set_on(self, false);
}

static void toggle(fw_self self, const fw_signal *signal) {
    (void)signal;
    set_on(self, !((const beam *)self.data)->is_on);
}

#define BEAM_FIELDS(width_key)                                                                                         \
    FW_FLOAT(beam, width, .key = (width_key), .initial = 2, .input = "Width", .flags = FW_NETWORKED,                   \
             .help = "Half of its width"),                                                                             \
        FW_FLOAT(beam, noise, .key = "NoiseAmplitude", .input = "Noise", .flags = FW_NETWORKED,                        \
                 .help = "How far it jitters to the sides"),                                                           \
        FW_STRING(beam, texture, .key = "texture", .flags = FW_NETWORKED,                                              \
                  .help = "An image or a material; without one, a soft glow"),                                         \
        FW_INT(beam, opacity, .key = "renderamt", .initial = 255, .flags = FW_NETWORKED,                               \
               .help = "How bright it is, up to 255"),                                                                 \
        FW_FLOAT(beam, damage, .key = "damage", .help = "A second, to the first thing in its way"),                    \
        FW_BOOL(beam, is_on, .flags = FW_READ_ONLY), FW_FLOAT(beam, elapsed, .flags = FW_READ_ONLY),                   \
        FW_ENTITY(beam, start, .flags = FW_NETWORKED | FW_READ_ONLY),                                                  \
        FW_ENTITY(beam, end, .flags = FW_NETWORKED | FW_READ_ONLY),                                                    \
        FW_VEC3(beam, from, .flags = FW_NETWORKED | FW_READ_ONLY),                                                     \
        FW_VEC3(beam, to, .flags = FW_NETWORKED | FW_READ_ONLY),                                                       \
        FW_SPAWNFLAG(STARTS_ON, "Starts on, as one with no name always does"),                                         \
        FW_INPUT("TurnOn", FW_TYPE_NONE, turn_on, .help = "Turns it on"),                                              \
        FW_INPUT("TurnOff", FW_TYPE_NONE, turn_off, .help = "Turns it off"),                                           \
        FW_INPUT("Toggle", FW_TYPE_NONE, toggle, .help = "Turns it on or off")

static const fw_field beam_fields[] = {
    FW_STRING(beam, start_name, .key = "LightningStart", .help = "The entity that it starts at; by default itself"),
    FW_STRING(beam, end_name, .key = "LightningEnd", .help = "The one that it ends at; by default itself"),
    FW_FLOAT(beam, life, .key = "life", .help = "Seconds that a strike lasts; 0 is for ever"),
    FW_FLOAT(beam, pause, .key = "StrikeTime", .initial = 1, .help = "Seconds between strikes"),
    BEAM_FIELDS("BoltWidth"),
};

static const fw_field laser_fields[] = {
    FW_STRING(beam, end_name, .key = "LaserTarget", .help = "The entity that it points at"),
    BEAM_FIELDS("width"),
};

static const fw_class classes[] = {
    {
        .name = "env_beam",
        .help = "A beam of `rendercolor` between two entities.",
        .size = sizeof(beam),
        FW_FIELDS(beam_fields),
        .flags = FW_CLASS_ANY_KEYS | FW_CLASS_ALWAYS_SENT,
        .spawn = beam_spawn,
        .think = beam_think,
        .use = toggle,
    },
    {
        .name = "env_laser",
        .help = "A beam of `rendercolor` towards an entity, which ends at the first thing in its way.",
        .size = sizeof(beam),
        FW_FIELDS(laser_fields),
        .flags = FW_CLASS_ANY_KEYS | FW_CLASS_ALWAYS_SENT,
        .spawn = laser_spawn,
        .think = beam_think,
        .use = toggle,
    },
};

void fw_register_beams(fw_registry *registry) {
    REGISTER_ALL(registry, classes);
}
