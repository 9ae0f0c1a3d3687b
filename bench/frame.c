// How long the renderer takes over one view of a map, from the scene to the screen.
#include <epoxy/gl.h>
#include <stdio.h>
#include <time.h>

#include "base/log.h"
#include "base/os.h"
#include "base/text.h"
#include "base/thread.h"
#include "formats/level_file.h"
#include "viewer.h"

enum {
    WARM_UP_FRAMES = 3,
    FRAME_LIMIT = 100000,
};

typedef struct frame_options {
    const char *map, *picture;
    float view[5];
    int view_count;
    double frames;
} frame_options;

// Convars are checked when there is a console to set them in.
static bool parse_options(const bench_arguments *arguments, frame_options *options) {
    *options = (frame_options){.map = arguments->words[0], .frames = 100};
    for (int i = 1; i < arguments->word_count; i++) {
        const char *word = arguments->words[i];
        bool has_value = i + 1 < arguments->word_count;
        if (has_value && strcmp(word, "--png") == 0) {
            options->picture = arguments->words[++i];
        } else if (has_value && strcmp(word, "--frames") == 0) {
            if (!fw_parse_number(arguments->words[++i], &options->frames)) {
                return false;
            }
        } else if (has_value && word[0] == '+') {
            i++;
        } else if (options->view_count == 5 || !fw_parse_floats(word, &options->view[options->view_count++], 1)) {
            return false;
        }
    }
    return options->view_count % 5 == 0 && options->frames >= 1 && options->frames <= FRAME_LIMIT;
}

static void measure(bench_viewer *viewer, const frame_options *options) {
    for (int i = 0; i < WARM_UP_FRAMES; i++) {
        bench_viewer_draw(viewer);
    }
    size_t count = (size_t)options->frames;
    double *times = FW_NEW_ARRAY(FW_MEM_GENERAL, double, count);
    clock_t cpu_start = clock();
    for (size_t i = 0; i < count; i++) {
        double start = fw_os_time();
        viewer->scene.time += 1.0 / 60;
        bench_viewer_draw(viewer);
        times[i] = (fw_os_time() - start) * 1000;
    }
    double cpu_ms = (double)(clock() - cpu_start) * 1000 / CLOCKS_PER_SEC / (double)count;
    fw_render_stats stats = fw_renderer_stats(viewer->renderer);
    printf("{\"bench\": \"frame\", \"map\": \"%s\", \"gl\": \"%s\", \"frames\": %zu, \"frame_ms_median\": %.2f, "
           "\"frame_ms_p95\": %.2f, \"cpu_ms_per_frame\": %.2f, \"rss_mib\": %.1f, \"surfaces\": %u, "
           "\"draw_calls\": %u, \"triangles\": %u}\n",
           options->map, (const char *)glGetString(GL_RENDERER), count, bench_percentile(times, count, 0.5),
           bench_percentile(times, count, 0.95), cpu_ms, (double)fw_os_resident_bytes() / (1 << 20), stats.surfaces,
           stats.draw_calls, stats.triangles);
    fw_free(times);
}

static bool save_picture(bench_viewer *viewer, const char *path, fw_error *error) {
    fw_renderer_draw(viewer->renderer, &viewer->scene, BENCH_VIEW_WIDTH, BENCH_VIEW_HEIGHT);
    fw_bytes file = fw_renderer_screenshot(BENCH_VIEW_WIDTH, BENCH_VIEW_HEIGHT);
    bool saved = fw_os_write_file(path, file.data, file.size, error);
    fw_free(file.data);
    return saved;
}

static bool view_level(const bench_arguments *arguments, const frame_options *options, fw_vfs *vfs,
                       const fw_level *level, fw_error *error) {
    fw_jobs *jobs = fw_jobs_start(fw_os_core_count() - 1);
    bench_viewer viewer;
    bool done = bench_viewer_open(&viewer, vfs, jobs, error) && bench_viewer_set_convars(&viewer, arguments, error);
    if (done) {
        bench_viewer_show(&viewer, level);
        fw_log_drain();
        const float *view = options->view;
        if (options->view_count > 0) {
            viewer.scene.eye = (fw_pose){{view[0], view[1], view[2]}, {view[3], view[4], 0}};
        }
        measure(&viewer, options);
        done = !options->picture || save_picture(&viewer, options->picture, error);
    }
    bench_viewer_close(&viewer);
    fw_jobs_stop(jobs, FW_THREAD_STOP_SECONDS);
    return done;
}

int bench_frame(const bench_arguments *arguments) {
    frame_options options;
    if (arguments->word_count < 1 || !parse_options(arguments, &options)) {
        return 2;
    }
    fw_error error;
    fw_vfs *vfs = fw_vfs_create();
    fw_level *level = bench_mount_content(arguments, vfs, &error) ? fw_load_level(vfs, options.map, &error) : NULL;
    fw_mount_level_files(vfs, level);
    bool done = level && view_level(arguments, &options, vfs, level, &error);
    if (!done) {
        fprintf(stderr, "%s\n", error.message);
    }
    fw_level_destroy(level);
    fw_vfs_destroy(vfs);
    return done ? 0 : 1;
}
