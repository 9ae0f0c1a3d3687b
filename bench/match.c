// Whole frames of the arena in a window, in the middle of a fight between bots: the server, the scene, the HUD and
// sound.
#include <epoxy/gl.h>
#include <stdio.h>
#include <time.h>

#include "arena.h"
#include "base/profile.h"
#include "bench.h"
#include "host/owner.h"

// Of the game's time, skipped so that the bots have surveyed the map and spread over it.
#define SKIPPED_SECONDS 120.0
#define WARM_UP_SECONDS 2.0
#define FOLLOW_SECONDS 2.0f
#define FOLLOW_DISTANCE 120.0f

enum {
    FRAMES_A_TURN = 50,
    FRAMES_IN_FLIGHT = 2,
};

// The local player looks over the shoulder of each bot in turn.
static void follow_bots(fw_engine *engine) {
    fw_world *world = fw_engine_world(engine);
    fw_entity own = fw_next_player(world, FW_NO_ENTITY), bot = own;
    int bots = 0;
    for (fw_entity each = own; !fw_entity_is_none(each = fw_next_player(world, each));) {
        bots++;
    }
    for (int64_t steps = bots ? 1 + fw_tick(world) / fw_ticks_in(world, FOLLOW_SECONDS) % bots : 0; steps > 0;
         steps--) {
        bot = fw_next_player(world, bot);
    }
    const fw_player *followed = fw_player_of(world, bot);
    if (followed && bots > 0) {
        fw_angles view = {5, followed->view_angles.yaw, 0};
        fw_vec3 eye = fw_player_eye(followed);
        fw_sweep back = {eye,
                         fw_add_scaled(eye, fw_angles_to_axes(view).forward, -FOLLOW_DISTANCE),
                         {{-8, -8, -8}, {8, 8, 8}},
                         FW_CONTENTS_SOLID};
        fw_vec3 feet = fw_trace_sweep(world, &back, bot).end;
        feet.z -= fw_player_of(world, own)->move.eye_height;
        fw_teleport(world, own, &feet, &view, NULL);
    }
}

typedef enum measure_kind {
    FRAME,  // With the CPU and the GPU overlapping
    SERIAL, // With the one after the other
    CPU,
    GPU,
    MEASURE_COUNT,
} measure_kind;

typedef struct sample_list {
    FW_ARRAY(double) of[MEASURE_COUNT]; // In milliseconds
    uint32_t frames;
    double last_summed;
    double stages[FW_STAGE_COUNT];
    uint64_t summed_frames;
} sample_list;

static void add_sample(sample_list *samples, measure_kind kind, double seconds) {
    fw_array_push(&samples->of[kind], FW_MEM_GENERAL, 1000 * seconds);
}

static void count_frame(sample_list *samples, const fw_profile_summary *summary) {
    samples->frames++;
    if (!summary || summary->seconds == samples->last_summed) {
        return;
    }
    samples->last_summed = summary->seconds;
    samples->summed_frames += summary->frames;
    for (uint32_t i = 0; i < summary->count; i++) {
        samples->stages[summary->costs[i].stage] += summary->costs[i].seconds;
    }
}

static double mean_of(const double *values, uint32_t count) {
    double sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        sum += values[i];
    }
    return sum / count;
}

static void report(sample_list *samples, const char *map, double process_ms) {
    GLint viewport[4];
    glGetIntegerv(GL_VIEWPORT, viewport);
    printf("{\"bench\": \"match\", \"map\": \"%s\", \"gl\": \"%s\", \"size\": \"%dx%d\", \"frames\": %u", map,
           (const char *)glGetString(GL_RENDERER), viewport[2], viewport[3], samples->frames);
    static const char *const names[MEASURE_COUNT] = {"frame", "serial", "cpu", "gpu"};
    for (int i = 0; i < MEASURE_COUNT; i++) {
        double *values = samples->of[i].items;
        uint32_t count = samples->of[i].count;
        printf(", \"%s_ms_mean\": %.3f", names[i], mean_of(values, count));
        printf(", \"%s_ms_median\": %.3f", names[i], bench_percentile(values, count, 0.5));
        printf(", \"%s_ms_p99\": %.3f", names[i], bench_percentile(values, count, 0.99));
    }
    printf(", \"process_ms_mean\": %.3f", process_ms / samples->frames);
    for (int each = 0; each < FW_STAGE_COUNT && samples->summed_frames > 0; each++) {
        double ms = 1000 * samples->stages[each] / (double)samples->summed_frames;
        if (ms >= 0.002) {
            printf(", \"%s\": %.3f", fw_stage_name((fw_stage)each), ms);
        }
    }
    puts("}");
}

// Each frame waits for the GPU, so the time before that wait is the CPU's alone.
static bool run_in_series(fw_engine *engine, fw_host *host, sample_list *samples) {
    bool goes_on = true;
    for (int i = 0; i < FRAMES_A_TURN; i++) {
        double start = fw_os_time();
        goes_on &= fw_host_frame(host);
        add_sample(samples, CPU, fw_os_time() - start);
        glFinish();
        add_sample(samples, SERIAL, fw_os_time() - start);
        count_frame(samples, fw_engine_profile(engine));
    }
    return goes_on;
}

// As in play, the CPU prepares a frame while the GPU draws the last. A frame's time is that from the end of the one
// before to its own, so the first only fills the pipe.
static bool run_overlapping(fw_engine *engine, fw_host *host, sample_list *samples) {
    GLuint timers[FRAMES_A_TURN];
    GLsync ends[FRAMES_A_TURN];
    glGenQueries(FRAMES_A_TURN, timers);
    bool goes_on = true;
    double last_end = 0;
    for (int i = 0, oldest = 1 - FRAMES_IN_FLIGHT; i < FRAMES_A_TURN; i++, oldest++) {
        glBeginQuery(GL_TIME_ELAPSED, timers[i]);
        goes_on &= fw_host_frame(host);
        glEndQuery(GL_TIME_ELAPSED);
        ends[i] = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
        glFlush();
        count_frame(samples, fw_engine_profile(engine));
        if (oldest >= 0) {
            glClientWaitSync(ends[oldest], 0, UINT64_MAX);
            double end = fw_os_time();
            if (oldest > 0) {
                add_sample(samples, FRAME, end - last_end);
            }
            last_end = end;
        }
    }
    glFinish();
    for (int i = 0; i < FRAMES_A_TURN; i++) {
        GLuint64 nanoseconds = 0;
        glGetQueryObjectui64v(timers[i], GL_QUERY_RESULT, &nanoseconds);
        add_sample(samples, GPU, (double)nanoseconds / 1e9);
        glDeleteSync(ends[i]);
    }
    glDeleteQueries(FRAMES_A_TURN, timers);
    return goes_on;
}

static void warm_up(fw_engine *engine, fw_host *host) {
    for (int i = 0; i < (int)(SKIPPED_SECONDS / FW_LONGEST_FRAME); i++) {
        fw_engine_frame(engine, FW_LONGEST_FRAME, NULL);
    }
    fw_console_queue(fw_engine_console(engine), "give all; +attack");
    for (double end = fw_os_time() + WARM_UP_SECONDS; fw_os_time() < end && fw_host_frame(host);) {
        glFinish();
    }
}

// The two ways take short turns, so that they see the same match.
static void measure(fw_engine *engine, fw_host *host, const char *map, double seconds) {
    warm_up(engine, host);
    sample_list samples = {0};
    clock_t cpu_start = clock();
    double end = fw_os_time() + seconds;
    bool goes_on;
    do {
        goes_on = run_in_series(engine, host, &samples) && run_overlapping(engine, host, &samples);
    } while (goes_on && fw_os_time() < end);
    if (goes_on) {
        report(&samples, map, (double)(clock() - cpu_start) * 1000 / CLOCKS_PER_SEC);
    }
    for (int i = 0; i < MEASURE_COUNT; i++) {
        fw_array_free(&samples.of[i]);
    }
}

static void write_commands(const bench_arguments *arguments, int bots, fw_string *commands) {
    fw_string_format(commands,
                     "mat_width 1920; mat_height 1080; fps_max 0; sv_pause_on_menu 0; sv_cheats 1; "
                     "mp_fraglimit 0; mp_timelimit 0; bot_quota %d",
                     bots);
    for (int i = 3; i < arguments->word_count; i++) {
        const char *word = arguments->words[i];
        fw_string_format(commands, *word == '+' ? "; %s" : " %s", word + (*word == '+'));
    }
    fw_string_format(commands, "; map %s; god; noclip", arguments->words[0]);
}

int bench_match(const bench_arguments *arguments) {
    double bots, seconds;
    if (arguments->word_count < 3 || !fw_parse_number(arguments->words[1], &bots) || bots < 0 || bots > 255 ||
        !fw_parse_number(arguments->words[2], &seconds) || seconds <= 0) {
        return 2;
    }
    fw_string commands = {0};
    write_commands(arguments, (int)bots, &commands);
    fw_game game = arena_create();
    game.tick = follow_bots;
    fw_hosted self = {0};
    fw_engine_owner owner = fw_hosted_owner(&self, "");
    fw_engine *engine =
        fw_engine_create_owned(&(fw_engine_desc){&game, .content = arguments->content,
                                                 .content_count = arguments->content_count, .commands = commands.items},
                               &owner);
    fw_error error = {"the engine did not start"};
    bool opened = engine && fw_host_open(self.host, engine, "flywheel-bench", &error);
    bool has_map = opened && fw_host_frame(self.host) && fw_engine_level(engine);
    if (has_map) {
        measure(engine, self.host, arguments->words[0], seconds);
    }
    if (opened) {
        fw_host_close(self.host);
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    fw_engine_destroy(engine);
    fw_hosted_free(&self);
    arena_destroy(&game);
    fw_array_free(&commands);
    return has_map ? 0 : 1;
}
