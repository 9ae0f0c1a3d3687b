// What a map does to players' screens, as game events: env_fade, env_shake and game_text.
#include "classes/shorthand.h"
#include "classes/stock.h"

#define AMPLITUDE_LIMIT 16.0f
#define RADIUS_LIMIT 1e7f

enum {
    FADE_FROM = 1,
    FADE_MODULATES = 2,
    FADE_ACTIVATOR_ONLY = 4,
    FADE_STAYS = 8,

    SHAKE_EVERYONE = 1,
    SHAKE_IN_AIR = 4,
    SHAKE_PHYSICS = 8,
    SHAKEN_LIMIT = 4096,

    TEXT_FOR_ALL = 1,
};

// env_fade

typedef struct env_fade {
    float duration, hold_time;
    fw_output on_begin;
} env_fade;

static void fade_begin(fw_self self, const fw_signal *signal) {
    env_fade *fade = self.data;
    bool is_private = has_flag(self, FADE_ACTIVATOR_ONLY);
    if (!is_private || fw_player_of(self.world, signal->activator)) {
        fw_emit_event(self.world,
                      &(fw_game_event){
                          .name = "fade",
                          .entity = self.entity,
                          .other = signal->activator,
                          .recipient = is_private ? signal->activator : FW_NO_ENTITY,
                          .color = common_of(self)->color,
                          .values = {fw_max(fade->duration, 0), fw_max(fade->hold_time, 0), has_flag(self, FADE_FROM),
                                     has_flag(self, FADE_MODULATES), has_flag(self, FADE_STAYS)},
                      });
    }
    fw_fire_output(self, &fade->on_begin, signal->activator, FW_NO_VALUE);
}

static const fw_field fade_fields[] = {
    FW_FLOAT(env_fade, duration, .key = "duration", .initial = 2, .help = "Seconds that the fade takes"),
    FW_FLOAT(env_fade, hold_time, .key = "holdtime", .help = "Seconds that the colour is held"),
    FW_SPAWNFLAG(FADE_FROM, "Fades from the colour instead of to it"),
    FW_SPAWNFLAG(FADE_MODULATES, "Multiplies the picture by the colour"),
    FW_SPAWNFLAG(FADE_ACTIVATOR_ONLY, "Only for the activator"),
    FW_SPAWNFLAG(FADE_STAYS, "The colour stays until another fade"),
    FW_INPUT("Fade", FW_TYPE_NONE, fade_begin, .help = "Begins it"),
    FW_OUTPUT(env_fade, on_begin, "OnBeginFade", .help = "On Fade"),
    FW_UNUSED_KEY("ReverseFadeDuration"),
};

// env_shake

typedef struct env_shake {
    float amplitude, frequency, duration, radius;
} env_shake;

static float shake_share(fw_self self, fw_vec3 place) {
    float radius = ((const env_shake *)self.data)->radius;
    return has_flag(self, SHAKE_EVERYONE) || radius <= 0
               ? 1
               : 1 - fw_distance(place, common_of(self)->pose.origin) / radius;
}

static void send_shake(fw_self self, fw_entity recipient, float amplitude) {
    const env_shake *shake = self.data;
    fw_emit_event(self.world, &(fw_game_event){
                                  .name = "shake",
                                  .entity = self.entity,
                                  .recipient = recipient,
                                  .origin = common_of(self)->pose.origin,
                                  .values = {amplitude, fw_max(shake->frequency, 0), fw_max(shake->duration, 0)},
                              });
}

static void wake_physics(fw_self self) {
    fw_vec3 origin = common_of(self)->pose.origin;
    float radius = ((const env_shake *)self.data)->radius;
    radius = has_flag(self, SHAKE_EVERYONE) || radius <= 0 ? RADIUS_LIMIT : fw_min(radius, RADIUS_LIMIT);
    fw_entity nearby[SHAKEN_LIMIT];
    int count = fw_find_in_box(self.world, fw_bounds_expand((fw_bounds){origin, origin}, radius), nearby, SHAKEN_LIMIT);
    for (int i = 0; i < count && i < SHAKEN_LIMIT; i++) {
        if (fw_self_of(self.world, nearby[i], "physics_base").data &&
            shake_share(self, fw_bounds_center(fw_world_bounds(self.world, nearby[i]))) > 0) {
            fw_fire_at(self.world, nearby[i], "Wake", &(fw_signal){.caller = self.entity, .activator = self.entity}, 0);
        }
    }
}

static void shake_start(fw_self self, const fw_signal *signal) {
    (void)signal;
    float amplitude = fw_clamp(((const env_shake *)self.data)->amplitude, 0, AMPLITUDE_LIMIT);
    for (fw_entity entity = FW_NO_ENTITY; !fw_entity_is_none(entity = fw_next_player(self.world, entity));) {
        const fw_move_state *move = &fw_player_of(self.world, entity)->move;
        float felt = amplitude * shake_share(self, move->origin);
        if (felt > 0 && (has_flag(self, SHAKE_IN_AIR) || !fw_entity_is_none(move->ground))) {
            send_shake(self, entity, felt);
        }
    }
    if (has_flag(self, SHAKE_PHYSICS)) {
        wake_physics(self);
    }
}

static void shake_stop(fw_self self, const fw_signal *signal) {
    (void)signal;
    send_shake(self, FW_NO_ENTITY, 0);
}

static const fw_field shake_fields[] = {
    FW_FLOAT(env_shake, amplitude, .key = "amplitude", .initial = 4, .input = "Amplitude",
             .help = "How far the view moves, up to 16"),
    FW_FLOAT(env_shake, frequency, .key = "frequency", .initial = 2.5, .input = "Frequency", .help = "Shakes a second"),
    FW_FLOAT(env_shake, duration, .key = "duration", .initial = 1, .help = "In seconds"),
    FW_FLOAT(env_shake, radius, .key = "radius", .initial = 500, .help = "Where it has faded to nothing; 0 is nowhere"),
    FW_SPAWNFLAG(SHAKE_EVERYONE, "Felt in full everywhere"),
    FW_SPAWNFLAG(SHAKE_IN_AIR, "Felt off the ground too"),
    FW_SPAWNFLAG(SHAKE_PHYSICS, "Wakes physics objects"),
    FW_INPUT("StartShake", FW_TYPE_NONE, shake_start, .help = "Begins it"),
    FW_INPUT("StopShake", FW_TYPE_NONE, shake_stop, .help = "Ends it early"),
};

// game_text

typedef struct game_text {
    const char *message;
    fw_color color;
    int channel, effect;
    float x, y, fade_in, fade_out, hold_time, letter_time;
} game_text;

// In a game for one, maps show text with no player as the activator.
static fw_entity reader_for(const fw_world *world, fw_entity activator) {
    if (fw_player_of(world, activator)) {
        return activator;
    }
    fw_entity first = fw_next_player(world, FW_NO_ENTITY);
    return fw_entity_is_none(fw_next_player(world, first)) ? first : FW_NO_ENTITY;
}

static void text_display(fw_self self, const fw_signal *signal) {
    const game_text *text = self.data;
    bool for_all = has_flag(self, TEXT_FOR_ALL);
    fw_entity reader = for_all ? FW_NO_ENTITY : reader_for(self.world, signal->activator);
    if (for_all || !fw_entity_is_none(reader)) {
        fw_emit_event(self.world, &(fw_game_event){
                                      .name = "text",
                                      .entity = self.entity,
                                      .other = signal->activator,
                                      .recipient = reader,
                                      .text = text->message,
                                      .color = text->color,
                                      .values = {text->x, text->y, (float)text->channel, (float)text->effect,
                                                 fw_max(text->fade_in, 0), fw_max(text->fade_out, 0),
                                                 fw_max(text->hold_time, 0), fw_max(text->letter_time, 0)},
                                  });
    }
}

static const fw_field text_fields[] = {
    FW_STRING(game_text, message, .key = "message", .input = "SetText", .help = "The text"),
    FW_FLOAT(game_text, x, .key = "x", .initial = -1, .help = "0 to 1 from the left; -1 centres it"),
    FW_FLOAT(game_text, y, .key = "y", .initial = -1, .help = "0 to 1 from the top; -1 centres it"),
    FW_INT(game_text, channel, .key = "channel", .initial = 1, .help = "It replaces earlier text on this channel"),
    FW_COLOR(game_text, color, .key = "color", .initial_text = "255 255 255", .help = "The text's colour"),
    FW_INT(game_text, effect, .key = "effect", .help = "0 fades, 1 flickers, 2 comes a letter at a time"),
    FW_FLOAT(game_text, fade_in, .key = "fadein", .help = "Seconds to appear; with effect 2, for each letter"),
    FW_FLOAT(game_text, fade_out, .key = "fadeout", .help = "Seconds to vanish"),
    FW_FLOAT(game_text, hold_time, .key = "holdtime", .initial = 1.2, .help = "Seconds between those"),
    FW_FLOAT(game_text, letter_time, .key = "fxtime", .help = "Seconds that a new letter glows, with effect 2"),
    FW_SPAWNFLAG(TEXT_FOR_ALL, "For all players"),
    FW_INPUT("Display", FW_TYPE_NONE, text_display, .help = "Shows it to the activator, or else to a lone player"),
    FW_UNUSED_KEY("color2"),
    FW_UNUSED_KEY("master"),
};

static const fw_class classes[] = {
    {
        .name = "env_fade",
        .help = "Fades screens to or from `rendercolor`, with `renderamt` as its alpha. Its event `fade` has that "
                "`color` and the values duration, hold time, from, modulate and stay.",
        .size = sizeof(env_fade),
        FW_FIELDS(fade_fields),
    },
    {
        .name = "env_shake",
        .help = "Shakes the view of nearby players. Each gets the event `shake`, with the values amplitude as they "
                "feel it, frequency and duration; amplitude 0 ends it.",
        .size = sizeof(env_shake),
        FW_FIELDS(shake_fields),
    },
    {
        .name = "game_text",
        .help = "Puts text on the screen. Its event `text` has `text`, `color` and the values x, y, channel, effect, "
                "fadein, fadeout, holdtime and fxtime.",
        .size = sizeof(game_text),
        FW_FIELDS(text_fields),
        .use = text_display,
    },
};

void fw_register_screen_effects(fw_registry *registry) {
    REGISTER_ALL(registry, classes);
}
