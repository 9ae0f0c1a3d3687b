// Whole frames of the arena in a window, in the middle of a fight between bots: the server, the scene, the HUD and
// sound.
#include <epoxy/gl.h>
#include <stdio.h>
#include <time.h>

#include "arena.h"
#include "base/profile.h"
#include "bench.h"
#include "host/host.h"

#define WARM_UP_SECONDS 8.0
#define FOLLOW_SECONDS 2.0f
#define FOLLOW_DISTANCE 120.0f

typedef struct stage {
    fw_binds *binds;
    fw_host *host;
} stage;

static void add_commands(void *user, fw_console *console) {
    stage *self = user;
    self->binds = fw_binds_create(console);
    self->host = fw_host_create(console, self->binds);
}

static bool takes_request(void *user, const char *kind) {
    (void)user;
    return fw_host_takes(kind);
}

static void answer_request(void *user, const fw_request *request) {
    fw_host_answer(((stage *)user)->host, request);
}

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

typedef struct sample_list {
    FW_ARRAY(double) frames, calls;
    double stages[FW_STAGE_COUNT];
    uint64_t summed_frames;
} sample_list;

static void add_summary(sample_list *samples, const fw_profile_summary *summary) {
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
    uint32_t count = samples->frames.count;
    printf("{\"bench\": \"match\", \"map\": \"%s\", \"gl\": \"%s\", \"size\": \"%dx%d\", \"frames\": %u", map,
           (const char *)glGetString(GL_RENDERER), viewport[2], viewport[3], count);
    const char *names[] = {"frame", "cpu"};
    double *lists[] = {samples->frames.items, samples->calls.items};
    for (int i = 0; i < 2; i++) {
        printf(", \"%s_ms_mean\": %.3f", names[i], mean_of(lists[i], count));
        printf(", \"%s_ms_median\": %.3f", names[i], bench_percentile(lists[i], count, 0.5));
        printf(", \"%s_ms_p99\": %.3f", names[i], bench_percentile(lists[i], count, 0.99));
    }
    printf(", \"process_ms_mean\": %.3f", process_ms / count);
    for (int each = 0; each < FW_STAGE_COUNT && samples->summed_frames > 0; each++) {
        double ms = 1000 * samples->stages[each] / (double)samples->summed_frames;
        if (ms >= 0.002) {
            printf(", \"%s\": %.3f", fw_stage_name((fw_stage)each), ms);
        }
    }
    puts("}");
}

// Each frame waits for the GPU, so the two never overlap, and the time before that wait is the CPU's alone.
static void measure(fw_engine *engine, fw_host *host, const char *map, double seconds) {
    for (double end = fw_os_time() + WARM_UP_SECONDS; fw_os_time() < end && fw_host_frame(host);) {
        glFinish();
    }
    fw_console_queue(fw_engine_console(engine), "give all; +attack");
    sample_list samples = {0};
    double summed = 0;
    clock_t cpu_start = clock();
    for (double start = fw_os_time(), end = start + seconds; start < end && fw_host_frame(host); start = fw_os_time()) {
        double called = fw_os_time();
        glFinish();
        fw_array_push(&samples.frames, FW_MEM_GENERAL, 1000 * (fw_os_time() - start));
        fw_array_push(&samples.calls, FW_MEM_GENERAL, 1000 * (called - start));
        const fw_profile_summary *summary = fw_engine_profile(engine);
        if (summary && summary->seconds != summed) {
            summed = summary->seconds;
            add_summary(&samples, summary);
        }
    }
    if (samples.frames.count > 0) {
        report(&samples, map, (double)(clock() - cpu_start) * 1000 / CLOCKS_PER_SEC);
    }
    fw_array_free(&samples.frames);
    fw_array_free(&samples.calls);
}

static void write_commands(const bench_arguments *arguments, int bots, fw_string *commands) {
    fw_string_format(commands,
                     "mat_width 1920; mat_height 1080; fps_max 0; sv_pause_on_menu 0; sv_cheats 1; "
                     "mp_fraglimit 0; bot_quota %d",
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
    stage self = {0};
    fw_engine *engine =
        fw_engine_create_owned(&(fw_engine_desc){&game, .content = arguments->content,
                                                 .content_count = arguments->content_count, .commands = commands.items},
                               &(fw_engine_owner){&self, add_commands, takes_request, answer_request, .settings = ""});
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
    fw_host_destroy(self.host);
    if (self.binds) {
        fw_binds_destroy(self.binds);
    }
    arena_destroy(&game);
    fw_array_free(&commands);
    return has_map ? 0 : 1;
}
