// What streaming costs on a flight through a generated level ten times the size of oacmpctf3.
#include <epoxy/gl.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/log.h"
#include "base/text.h"
#include "base/thread.h"
#include "formats/level_file.h"
#include "level/sections.h"
#include "palace.h"
#include "viewer.h"

#define SHORTEST_FRAME (1.0 / 300) // As with the default fps_max
#define LONGEST_FRAME 0.25
#define MIB 1048576.0

enum {
    COMPARED_VIEWS = 64
};

typedef struct stream_options {
    palace_desc palace;
    double speed, seconds;
    const char *folder; // To keep the level in
} stream_options;

typedef FW_ARRAY(double) samples;

typedef struct flight {
    samples wall_ms, cpu_ms, frame_ms;
    double first_frame_ms;
    float distance;
    uint64_t waits;
    uint32_t most_banks;
    fw_stream_report report;
} flight;

static bool parse_options(const bench_arguments *arguments, stream_options *options) {
    *options = (stream_options){{.side = 32, .seed = 1, .texture_side = 256}, .speed = 1000, .seconds = 3600};
    for (int i = 0; i < arguments->word_count; i++) {
        const char *word = arguments->words[i];
        if (strcmp(word, "--open") == 0) {
            options->palace.lacks_visibility = true;
            continue;
        }
        if (++i == arguments->word_count) {
            return false;
        }
        double *number = strcmp(word, "--speed") == 0     ? &options->speed
                         : strcmp(word, "--seconds") == 0 ? &options->seconds
                                                          : NULL;
        if (strcmp(word, "--keep") == 0) {
            options->folder = arguments->words[i];
        } else if (word[0] != '+' && !(number && fw_parse_number(arguments->words[i], number))) {
            return false;
        }
    }
    return options->speed >= 1 && options->speed <= 1e5 && options->seconds > 0 && options->seconds <= 3600;
}

// Gives what the frame added to the streamer's counts.
static fw_stream_counts draw_frame(bench_viewer *viewer, fw_pose eye, double seconds) {
    fw_stream_counts before = fw_renderer_stream_report(viewer->renderer).counts;
    viewer->scene.eye = eye;
    viewer->scene.time += seconds;
    bench_viewer_draw(viewer);
    fw_stream_counts after = fw_renderer_stream_report(viewer->renderer).counts;
    return (fw_stream_counts){.waits = after.waits - before.waits,
                              .seconds = after.seconds - before.seconds,
                              .cpu_seconds = after.cpu_seconds - before.cpu_seconds};
}

// In real time, so that the workers get no longer than they would in a game. Gives whether it reached the end.
static bool fly(bench_viewer *viewer, const stream_options *options, flight *result) {
    double seconds = SHORTEST_FRAME, flown = 0;
    for (fw_pose eye; palace_fly(&options->palace, (float)(flown * options->speed), &eye);) {
        if (flown >= options->seconds) {
            return false;
        }
        double start = fw_os_time();
        fw_stream_counts cost = draw_frame(viewer, eye, seconds);
        fw_array_push(&result->frame_ms, FW_MEM_GENERAL, 1000 * (fw_os_time() - start));
        fw_array_push(&result->wall_ms, FW_MEM_GENERAL, 1000 * cost.seconds);
        fw_array_push(&result->cpu_ms, FW_MEM_GENERAL, 1000 * cost.cpu_seconds);
        result->waits += cost.waits;
        result->distance = (float)(flown * options->speed);
        result->report = fw_renderer_stream_report(viewer->renderer);
        result->most_banks = result->report.banks > result->most_banks ? result->report.banks : result->most_banks;
        fw_os_sleep_until(start + SHORTEST_FRAME);
        seconds = fmin(fw_os_time() - start, LONGEST_FRAME);
        flown += seconds;
    }
    return true;
}

static double mean_draw_calls(bench_viewer *viewer, const stream_options *options, float distance) {
    double sum = 0;
    for (int i = 0; i < COMPARED_VIEWS; i++) {
        fw_pose eye;
        palace_fly(&options->palace, distance * (float)i / COMPARED_VIEWS, &eye);
        draw_frame(viewer, eye, distance / COMPARED_VIEWS / options->speed);
        sum += fw_renderer_stats(viewer->renderer).draw_calls;
    }
    return sum / COMPARED_VIEWS;
}

static void print_times(const char *name, samples *times) {
    printf("\"%s_p50\": %.3f, ", name, bench_percentile(times->items, times->count, 0.5));
    printf("\"%s_p99\": %.3f, ", name, bench_percentile(times->items, times->count, 0.99));
    printf("\"%s_max\": %.3f, ", name, bench_percentile(times->items, times->count, 1));
    fw_array_free(times);
}

static double show(bench_viewer *viewer, const fw_level *level, fw_pose eye) {
    double start = fw_os_time();
    bench_viewer_show(viewer, level);
    draw_frame(viewer, eye, 0);
    fw_log_drain();
    return 1000 * (fw_os_time() - start);
}

static void measure(bench_viewer *viewer, const stream_options *options, fw_level *level) {
    flight result = {0};
    fw_pose home;
    palace_fly(&options->palace, 0, &home);
    result.first_frame_ms = show(viewer, level, home);
    bool arrived = fly(viewer, options, &result);
    printf("{\"bench\": \"stream\", \"gl\": \"%s\", \"surfaces\": %u, \"triangles\": %u, \"lightmaps\": %u, "
           "\"sections\": %u, \"speed\": %.0f, \"units_flown\": %.0f, \"frames\": %u, \"frames_that_waited\": %llu, ",
           (const char *)glGetString(GL_RENDERER), level->surfaces.count, level->indices.count / 3,
           level->lightmaps.count, level->sections.count, options->speed, result.distance, result.cpu_ms.count,
           (unsigned long long)result.waits);
    print_times("stream_cpu_ms", &result.cpu_ms);
    print_times("stream_wall_ms", &result.wall_ms);
    print_times("frame_ms", &result.frame_ms);
    if (arrived) {
        fw_stream_counts teleport = draw_frame(viewer, home, SHORTEST_FRAME);
        printf("\"teleport_ms\": %.3f, \"teleport_waited\": %d, ", 1000 * teleport.seconds, teleport.waits > 0);
    }
    // To a corner that the flight never came near, with no warning.
    fw_pose elsewhere = {{((float)options->palace.side - 3.5f) * PALACE_ROOM, 3.5f * PALACE_ROOM, 96}, {.yaw = 135}};
    printf("\"cut_ms\": %.1f, ", 1000 * draw_frame(viewer, elsewhere, SHORTEST_FRAME).seconds);
    printf("\"load_ms\": %.0f, \"peak_gpu_mib\": %.1f, \"most_banks\": %u, \"draw_calls\": %.1f, ",
           result.first_frame_ms, (double)result.report.peak_gpu_bytes / MIB, result.most_banks,
           mean_draw_calls(viewer, options, result.distance));

    fw_renderer_set_level(viewer->renderer, NULL);
    fw_level_cut(level, 0);
    double load_ms = show(viewer, level, home);
    fw_stream_report whole = fw_renderer_stream_report(viewer->renderer);
    printf(
        "\"whole_load_ms\": %.0f, \"whole_gpu_mib\": %.1f, \"whole_texture_mib\": %.1f, \"whole_draw_calls\": %.1f}\n",
        load_ms, (double)whole.gpu_bytes / MIB, (double)whole.texture_bytes / MIB,
        mean_draw_calls(viewer, options, result.distance));
}

static bool view_palace(const bench_arguments *arguments, const stream_options *options, const char *folder,
                        fw_error *error) {
    fw_vfs *vfs = fw_vfs_create();
    fw_level *level = fw_vfs_mount_folder(vfs, folder, error) ? fw_load_level(vfs, "palace", error) : NULL;
    bool done = level != NULL;
    if (level) {
        fw_jobs *jobs = fw_jobs_start(fw_os_core_count() > 1 ? fw_os_core_count() - 1 : 1);
        bench_viewer viewer;
        done = bench_viewer_open(&viewer, vfs, jobs, error) && bench_viewer_set_convars(&viewer, arguments, error);
        if (done) {
            measure(&viewer, options, level);
        }
        bench_viewer_close(&viewer);
        fw_jobs_stop(jobs, FW_THREAD_STOP_SECONDS);
    }
    fw_level_destroy(level);
    fw_vfs_destroy(vfs);
    return done;
}

int bench_stream(const bench_arguments *arguments) {
    stream_options options;
    if (!parse_options(arguments, &options)) {
        return 2;
    }
    char temporary[FW_OS_PATH_SIZE];
    const char *parent = fw_os_environment("TMPDIR");
    fw_format(temporary, sizeof temporary, "%s/flywheel-stream-XXXXXX", parent ? parent : "/tmp");
    const char *folder = options.folder ? options.folder : mkdtemp(temporary);
    if (!folder) {
        perror(temporary);
        return 1;
    }
    fw_error error;
    bool done = palace_write(&options.palace, folder, &error) && view_palace(arguments, &options, folder, &error);
    if (!done) {
        fprintf(stderr, "%s\n", error.message);
    }
    if (!options.folder) {
        palace_remove(&options.palace, folder);
        remove(folder);
    }
    return done ? 0 : 1;
}
