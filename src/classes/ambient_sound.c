// ambient_generic: a sound that the map starts and stops.
#include "classes/shorthand.h"
#include "classes/stock.h"

#define FULL_VOLUME 10.0f
#define NORMAL_PITCH 100.0f
#define HIGHEST_PITCH 255.0f

enum {
    HEARD_EVERYWHERE = 1,
    STARTS_SILENT = 16,
    NOT_LOOPED = 32,
};

typedef enum sound_phase {
    SILENT,
    ABOUT_TO_START,
    PLAYING,
    FADING_OUT,
} sound_phase;

typedef struct ambient_sound {
    const char *sound, *source;
    float volume, pitch, radius, fade_in, fade_out;
    int phase;
    fw_entity sounding; // What it was last played from
} ambient_sound;

static fw_entity source_of(fw_self self) {
    fw_entity source = fw_find(self.world, ((const ambient_sound *)self.data)->source, NULL);
    return fw_entity_is_none(source) ? self.entity : source;
}

// A volume of zero would mean the default.
static fw_sound sound_of(fw_self self, float fade_time) {
    const ambient_sound *ambient = self.data;
    return (fw_sound){
        .name = ambient->sound,
        .entity = ambient->sounding,
        .everywhere = has_flag(self, HEARD_EVERYWHERE),
        .volume = fw_clamp(ambient->volume / FULL_VOLUME, 1e-3f, 1),
        .pitch = fw_clamp(ambient->pitch, 1, HIGHEST_PITCH) / NORMAL_PITCH,
        .radius = fw_max(ambient->radius, 1),
        .repeat = has_flag(self, NOT_LOOPED) ? FW_SOUND_ONCE : FW_SOUND_LOOP,
        .fade = fade_time,
    };
}

static void announce(fw_self self, float fade_time) {
    const ambient_sound *ambient = self.data;
    fw_entity source = source_of(self);
    fw_emit_event(self.world,
                  &(fw_game_event){
                      .name = "ambient_sound",
                      .entity = self.entity,
                      .other = source,
                      .origin = fw_bounds_center(fw_world_bounds(self.world, source)),
                      .text = ambient->sound,
                      .values = {ambient->phase == PLAYING ? fw_clamp(ambient->volume / FULL_VOLUME, 0, 1) : 0,
                                 fw_clamp(ambient->pitch, 1, HIGHEST_PITCH) / NORMAL_PITCH,
                                 has_flag(self, HEARD_EVERYWHERE) ? 0 : fw_max(ambient->radius, 1),
                                 has_flag(self, NOT_LOOPED) ? 0.0f : 1.0f, fw_max(fade_time, 0)},
                  });
}

static void start(fw_self self, float fade_time) {
    ambient_sound *ambient = self.data;
    bool is_looping = ambient->phase >= PLAYING && !has_flag(self, NOT_LOOPED);
    if (!*ambient->sound || (is_looping && ambient->phase == PLAYING)) {
        return;
    }
    ambient->sounding = is_looping ? ambient->sounding : source_of(self);
    fw_sound sound = sound_of(self, fade_time);
    fw_play_sound(self.world, &sound);
    fw_cancel_think(self);
    ambient->phase = PLAYING;
    announce(self, fade_time);
}

static void stop(fw_self self, float fade_time) {
    ambient_sound *ambient = self.data;
    fw_cancel_think(self);
    if (ambient->phase < PLAYING) {
        ambient->phase = SILENT;
        return;
    }
    fw_stop_sound(self.world, ambient->sounding, ambient->sound, fade_time);
    ambient->phase = fade_time > 0 ? FADING_OUT : SILENT;
    announce(self, fade_time);
    if (fade_time > 0) {
        fw_think_after(self, fade_time);
    }
}

// It waits a tick for the players to be there.
static void activate(fw_self self) {
    if (!has_flag(self, STARTS_SILENT | NOT_LOOPED)) {
        ((ambient_sound *)self.data)->phase = ABOUT_TO_START;
        fw_think_after(self, 0);
    }
}

static void think(fw_self self) {
    const ambient_sound *ambient = self.data;
    if (ambient->phase == ABOUT_TO_START) {
        start(self, ambient->fade_in);
    } else {
        stop(self, 0);
    }
}

static void destroy(fw_self self) {
    if (!has_flag(self, NOT_LOOPED)) {
        stop(self, 0);
    }
}

static void play_sound(fw_self self, const fw_signal *signal) {
    (void)signal;
    start(self, ((const ambient_sound *)self.data)->fade_in);
}

static void stop_sound(fw_self self, const fw_signal *signal) {
    (void)signal;
    stop(self, ((const ambient_sound *)self.data)->fade_out);
}

// The server does not know when a sound that is not looped has ended, so toggling always plays it.
static void toggle_sound(fw_self self, const fw_signal *signal) {
    if (((const ambient_sound *)self.data)->phase == PLAYING && !has_flag(self, NOT_LOOPED)) {
        stop_sound(self, signal);
    } else {
        play_sound(self, signal);
    }
}

static void fade_in(fw_self self, const fw_signal *signal) {
    start(self, signal->value.number);
}

static void fade_out(fw_self self, const fw_signal *signal) {
    stop(self, signal->value.number);
}

static void announce_change(fw_self self) {
    if (((const ambient_sound *)self.data)->phase == PLAYING) {
        fw_sound sound = sound_of(self, 0);
        fw_change_sound(self.world, &sound);
        announce(self, 0);
    }
}

static void set_volume(fw_self self, const fw_signal *signal) {
    ambient_sound *ambient = self.data;
    if (signal->value.number <= 0) {
        stop(self, 0);
        return;
    }
    ambient->volume = signal->value.number;
    announce_change(self);
    if (ambient->phase != PLAYING) {
        start(self, 0);
    }
}

static const fw_field fields[] = {
    FW_STRING(ambient_sound, sound, .key = "message", .help = "The sound's name"),
    FW_FLOAT(ambient_sound, volume, .key = "health", .initial = FULL_VOLUME, .changed = announce_change,
             .help = "Volume, 0 to 10"),
    FW_FLOAT(ambient_sound, pitch, .key = "pitch", .initial = NORMAL_PITCH, .input = "Pitch",
             .changed = announce_change, .help = "1 to 255; 100 is as recorded"),
    FW_FLOAT(ambient_sound, radius, .key = "radius", .initial = 1250, .help = "How far it carries"),
    FW_STRING(ambient_sound, source, .key = "SourceEntityName", .help = "An entity that it comes from instead"),
    FW_FLOAT(ambient_sound, fade_in, .key = "fadeinsecs", .help = "Seconds that PlaySound takes to reach its volume"),
    FW_FLOAT(ambient_sound, fade_out, .key = "fadeoutsecs", .help = "Seconds that StopSound takes"),
    FW_INT(ambient_sound, phase, .flags = FW_READ_ONLY, .help = "0 silent, 1 about to start, 2 playing, 3 fading out"),
    FW_ENTITY(ambient_sound, sounding, .flags = FW_READ_ONLY),
    FW_SPAWNFLAG(HEARD_EVERYWHERE, "Heard everywhere"),
    FW_SPAWNFLAG(STARTS_SILENT, "Starts silent"),
    FW_SPAWNFLAG(NOT_LOOPED, "Not looped: it starts silent, and each PlaySound plays it once"),
    FW_INPUT("PlaySound", FW_TYPE_NONE, play_sound, .help = "Starts it"),
    FW_INPUT("StopSound", FW_TYPE_NONE, stop_sound, .help = "Stops it"),
    FW_INPUT("ToggleSound", FW_TYPE_NONE, toggle_sound, .help = "Stops a loop that is playing, or else starts it"),
    FW_INPUT("Volume", FW_TYPE_FLOAT, set_volume, .help = "Plays it at this volume; 0 stops it"),
    FW_INPUT("FadeIn", FW_TYPE_FLOAT, fade_in, .help = "Starts it over so many seconds"),
    FW_INPUT("FadeOut", FW_TYPE_FLOAT, fade_out, .help = "Stops it over so many seconds"),
    FW_UNUSED_KEY("preset"),
    FW_UNUSED_KEY("volstart"),
    FW_UNUSED_KEY("pitchstart"),
    FW_UNUSED_KEY("fadein"),
    FW_UNUSED_KEY("fadeout"),
    FW_UNUSED_KEY("spinup"),
    FW_UNUSED_KEY("spindown"),
    FW_UNUSED_KEY("cspinup"),
    FW_UNUSED_KEY("lfotype"),
    FW_UNUSED_KEY("lforate"),
    FW_UNUSED_KEY("lfomodpitch"),
    FW_UNUSED_KEY("lfomodvol"),
};

static const fw_class description = {
    .name = "ambient_generic",
    .help = "Plays a sound, once or in a loop. Each change is also the event `ambient_sound`, with the sound as "
            "`text`, its source as `other`, and the values volume (0 to 1), pitch (a factor), radius (0 for "
            "everywhere), looped, and the seconds that the change takes.",
    .size = sizeof(ambient_sound),
    FW_FIELDS(fields),
    .activate = activate,
    .think = think,
    .destroy = destroy,
    .use = toggle_sound,
};

void fw_register_ambient_sound(fw_registry *registry) {
    fw_register_class(registry, &description);
}
