// Things to see in the world: env_spark, env_sprite and env_glow.
#include "classes/shorthand.h"
#include "classes/stock.h"

#define SHORTEST_SPARK_DELAY 0.1f

enum {
    SPARK_STARTS_ON = 64,
    SPARK_GLOWS = 128,
    SPARK_SILENT = 256,
    SPARK_DIRECTED = 512,

    SPRITE_STARTS_ON = 1,

    RENDER_GLOW = 3,
    RENDER_ADDITIVE = 5,
    RENDER_WORLD_GLOW = 9,
};

// env_spark

typedef struct env_spark {
    float max_delay, magnitude, trail_length;
    fw_output on_spark;
} env_spark;

static void emit_spark(fw_self self) {
    env_spark *spark = self.data;
    fw_pose pose = common_of(self)->pose;
    fw_vec3 direction = has_flag(self, SPARK_DIRECTED) ? fw_angles_to_axes(pose.angles).forward : fw_v3(0, 0, 0);
    fw_emit_event(self.world, &(fw_game_event){
                                  .name = "spark",
                                  .entity = self.entity,
                                  .origin = pose.origin,
                                  .values = {spark->magnitude, spark->trail_length, has_flag(self, SPARK_GLOWS),
                                             direction.x, direction.y, direction.z},
                              });
    if (!has_flag(self, SPARK_SILENT)) {
        fw_play_sound(self.world, &(fw_sound){"spark", .origin = pose.origin, .radius = 800});
    }
    fw_fire_output(self, &spark->on_spark, self.entity, FW_NO_VALUE);
}

static void await_spark(fw_self self) {
    float max_delay = fw_max(((const env_spark *)self.data)->max_delay, 0);
    fw_think_after(self, SHORTEST_SPARK_DELAY + fw_random_float(self.world, 0, max_delay));
}

static void spark_spawn(fw_self self) {
    if (has_flag(self, SPARK_STARTS_ON)) {
        await_spark(self);
    }
}

static void spark_think(fw_self self) {
    emit_spark(self);
    await_spark(self);
}

static void spark_start(fw_self self, const fw_signal *signal) {
    (void)signal;
    fw_think_after(self, 0);
}

static void spark_stop(fw_self self, const fw_signal *signal) {
    (void)signal;
    fw_cancel_think(self);
}

static void spark_toggle(fw_self self, const fw_signal *signal) {
    if (fw_time_to_think(self) < 0) {
        spark_start(self, signal);
    } else {
        spark_stop(self, signal);
    }
}

static void spark_once(fw_self self, const fw_signal *signal) {
    emit_spark(self);
    spark_stop(self, signal);
}

static const fw_field spark_fields[] = {
    FW_FLOAT(env_spark, max_delay, .key = "MaxDelay", .help = "Sparks come 0.1 s apart, plus up to this at random"),
    FW_FLOAT(env_spark, magnitude, .key = "Magnitude", .initial = 1, .help = "Their size, 1 to 8"),
    FW_FLOAT(env_spark, trail_length, .key = "TrailLength", .initial = 1, .help = "1 to 3"),
    FW_SPAWNFLAG(SPARK_STARTS_ON, "Starts on"),
    FW_SPAWNFLAG(SPARK_GLOWS, "Glows"),
    FW_SPAWNFLAG(SPARK_SILENT, "Does not play the sound `spark`"),
    FW_SPAWNFLAG(SPARK_DIRECTED, "Sparks fly along its angles"),
    FW_INPUT("StartSpark", FW_TYPE_NONE, spark_start, .help = "Turns it on"),
    FW_INPUT("StopSpark", FW_TYPE_NONE, spark_stop, .help = "Turns it off"),
    FW_INPUT("ToggleSpark", FW_TYPE_NONE, spark_toggle, .help = "Turns it on or off"),
    FW_INPUT("SparkOnce", FW_TYPE_NONE, spark_once, .help = "Sparks now, and turns it off"),
    FW_OUTPUT(env_spark, on_spark, "OnSpark", .help = "With each spark"),
};

// env_sprite

typedef struct env_sprite {
    float scale, frame_rate;
    bool adds_light;
} env_sprite;

static void announce_sprite(fw_self self) {
    const env_sprite *sprite = self.data;
    const fw_common *common = common_of(self);
    fw_cancel_think(self);
    fw_emit_event(self.world,
                  &(fw_game_event){
                      .name = "sprite",
                      .entity = self.entity,
                      .origin = common->pose.origin,
                      .text = common->model,
                      .color = common->color,
                      .values = {common->visible, sprite->scale, sprite->frame_rate, (float)common->render_mode},
                  });
}

static void show_sprite(fw_self self, bool shown) {
    if (common_of(self)->visible != shown) {
        fw_set_visible(self.world, self.entity, shown);
        announce_sprite(self);
    }
}

// Nothing could turn on a sprite that has no name. The event waits a tick for the players to be there.
static void sprite_spawn(fw_self self) {
    int mode = common_of(self)->render_mode;
    ((env_sprite *)self.data)->adds_light = mode == RENDER_GLOW || mode == RENDER_ADDITIVE || mode == RENDER_WORLD_GLOW;
    if (has_flag(self, SPRITE_STARTS_ON) || !*common_of(self)->name) {
        fw_set_visible(self.world, self.entity, true);
        fw_think_after(self, 0);
    }
}

static void sprite_destroy(fw_self self) {
    show_sprite(self, false);
}

static void sprite_show(fw_self self, const fw_signal *signal) {
    (void)signal;
    show_sprite(self, true);
}

static void sprite_hide(fw_self self, const fw_signal *signal) {
    (void)signal;
    show_sprite(self, false);
}

static void sprite_toggle(fw_self self, const fw_signal *signal) {
    (void)signal;
    show_sprite(self, !common_of(self)->visible);
}

static const fw_field sprite_fields[] = {
    FW_FLOAT(env_sprite, scale, .key = "scale", .initial = 1, .input = "SetScale", .changed = announce_sprite,
             .flags = FW_NETWORKED, .help = "Units for each texel of its image"),
    FW_BOOL(env_sprite, adds_light, .flags = FW_NETWORKED | FW_READ_ONLY),
    FW_FLOAT(env_sprite, frame_rate, .key = "framerate", .initial = 10, .changed = announce_sprite,
             .help = "Only for the event: the first frame is drawn"),
    FW_SPAWNFLAG(SPRITE_STARTS_ON, "Starts on, as one with no name always does"),
    FW_INPUT("ShowSprite", FW_TYPE_NONE, sprite_show, .help = "Shows it"),
    FW_INPUT("HideSprite", FW_TYPE_NONE, sprite_hide, .help = "Hides it"),
    FW_INPUT("ToggleSprite", FW_TYPE_NONE, sprite_toggle, .help = "Shows or hides it"),
    FW_UNUSED_KEY("GlowProxySize"),
    FW_UNUSED_KEY("HDRColorScale"),
    FW_UNUSED_KEY("frame"),
};

static const fw_class classes[] = {
    {
        .name = "env_spark",
        .help = "Throws sparks at random intervals. Its event `spark` has the values magnitude, trail length, glow, "
                "and the x, y and z of a direction, all 0 for any.",
        .size = sizeof(env_spark),
        FW_FIELDS(spark_fields),
        .spawn = spark_spawn,
        .think = spark_think,
    },
    {
        .name = "env_sprite",
        .help = "The image or material `model`, facing the viewer; a soft glow if there is none. With `rendermode` 3, "
                "5 or 9 it gives light. "
                "Showing, hiding or scaling it is also the event `sprite`, with `model` as "
                "`text`, its `color`, and the values shown, scale, frame rate and render mode.",
        .size = sizeof(env_sprite),
        FW_FIELDS(sprite_fields),
        .spawn = sprite_spawn,
        .think = announce_sprite,
        .destroy = sprite_destroy,
        .use = sprite_toggle,
    },
    {.name = "env_glow", .base = "env_sprite", .help = "Another name for env_sprite.", .size = sizeof(env_sprite)},
};

void fw_register_world_effects(fw_registry *registry) {
    REGISTER_ALL(registry, classes);
}
