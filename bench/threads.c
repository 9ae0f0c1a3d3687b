// What host_thread_mode 1 gains: whole frames of a listen server that is busy with bots, drawn in a window.
#include <stdio.h>

#include "base/hash.h"
#include "engine/engine.h"
#include "flywheel/flywheel.h"
#include "viewer.h"

enum {
    BOT_LIMIT = 511,
    TICKS_PER_FRAME = 2,
    // The modes take turns, so that other load on the machine falls on both.
    ROUNDS = 12,
    SETTLING_FRAMES = 3,
    FRAMES_PER_ROUND = 20,
    SAMPLES = ROUNDS * FRAMES_PER_ROUND,
};

typedef struct stage {
    bench_viewer viewer;
    double draw_seconds; // In the last frame
} stage;

static void steer_bots(fw_engine *engine) {
    fw_world *world = fw_engine_world(engine);
    for (fw_entity bot = FW_NO_ENTITY; (bot = fw_next_player(world, bot)).generation;) {
        fw_random random = {(uint64_t)(fw_tick(world) / 32) * (BOT_LIMIT + 2) + bot.index};
        fw_user_command command = {.forward = 450, .view_angles.yaw = fw_random_between(&random, -180, 180)};
        command.buttons = fw_tick(world) % 32 == 0 ? FW_BUTTON_JUMP : 0;
        fw_set_bot_command(world, bot, &command);
    }
}

static void keep_resources(void *user) {
    (void)user;
}

static void draw(void *user, const fw_scene *scene) {
    stage *self = user;
    double start = fw_os_time();
    self->viewer.scene = *scene;
    bench_viewer_draw(&self->viewer);
    self->draw_seconds = fw_os_time() - start;
}

static void measure(fw_engine *engine, const stage *self, const char *map, int bots) {
    double frames[2][SAMPLES], draws[2][SAMPLES];
    fw_convar *thread_mode = fw_find_convar(fw_engine_console(engine), "host_thread_mode");
    for (int turn = 0; turn < 2 * ROUNDS; turn++) {
        int mode = turn % 2;
        fw_convar_set_float(thread_mode, (float)mode);
        for (int frame = -SETTLING_FRAMES; frame < FRAMES_PER_ROUND; frame++) {
            double start = fw_os_time();
            fw_engine_frame(engine, TICKS_PER_FRAME * fw_engine_tick_interval(engine), NULL);
            if (frame >= 0) {
                frames[mode][turn / 2 * FRAMES_PER_ROUND + frame] = 1000 * (fw_os_time() - start);
                draws[mode][turn / 2 * FRAMES_PER_ROUND + frame] = 1000 * self->draw_seconds;
            }
        }
    }
    for (int mode = 0; mode < 2; mode++) {
        printf("{\"bench\": \"threads\", \"map\": \"%s\", \"bots\": %d, \"host_thread_mode\": %d, "
               "\"frame_ms_median\": %.2f, \"frame_ms_p95\": %.2f, \"draw_ms_median\": %.2f}\n",
               map, bots, mode, bench_percentile(frames[mode], SAMPLES, 0.5),
               bench_percentile(frames[mode], SAMPLES, 0.95), bench_percentile(draws[mode], SAMPLES, 0.5));
    }
}

static bool play(fw_engine *engine, const char *map, int bots) {
    fw_engine_request_map(engine, map);
    fw_engine_frame(engine, 0, NULL);
    if (!fw_engine_level(engine)) {
        return false;
    }
    for (int i = 0; i < bots; i++) {
        fw_add_bot(fw_engine_world(engine), "bot");
    }
    stage self;
    fw_error error;
    bool opened = bench_viewer_open(&self.viewer, fw_engine_vfs(engine), fw_engine_jobs(engine), &error);
    if (opened) {
        bench_viewer_show(&self.viewer, fw_engine_level(engine));
        fw_engine_set_host_hooks(engine, &(fw_host_hooks){&self, .update_resources = keep_resources, .draw = draw});
        measure(engine, &self, map, bots);
        fw_engine_set_host_hooks(engine, NULL);
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    bench_viewer_close(&self.viewer);
    return opened;
}

int bench_threads(const bench_arguments *arguments) {
    static const fw_game game = {.pre_tick = steer_bots};
    double bots;
    if (arguments->word_count != 2 || !fw_parse_number(arguments->words[1], &bots) || bots < 0 || bots > BOT_LIMIT) {
        return 2;
    }
    fw_engine *engine = fw_engine_create(&(fw_engine_desc){.game = &game,
                                                           .content = arguments->content,
                                                           .content_count = arguments->content_count,
                                                           .commands = "maxplayers 512; sv_tickrate 128"});
    bool done = engine && play(engine, arguments->words[0], (int)bots);
    fw_engine_destroy(engine);
    return done ? 0 : 1;
}
