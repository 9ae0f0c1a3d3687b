// How long a map takes to load, part by part, and how long the real program takes to show it.
#include <ftw.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/log.h"
#include "base/os.h"
#include "base/text.h"
#include "base/thread.h"
#include "bench.h"
#include "collide/collision.h"
#include "formats/level_file.h"
#ifdef BENCH_HAS_WINDOW
#include "viewer.h"
#endif

// Adds the time since `*mark` to the result, and moves the mark on.
static void note_time(fw_string *result, const char *name, double *mark) {
    double now = fw_os_time();
    fw_string_format(result, ", \"%s_ms\": %.1f", name, (now - *mark) * 1000);
    *mark = now;
}

#ifdef BENCH_HAS_WINDOW
static bool time_renderer(fw_vfs *vfs, fw_jobs *jobs, const fw_level *level, fw_string *result, fw_error *error) {
    double mark = fw_os_time();
    bench_viewer viewer;
    bool opened = bench_viewer_open(&viewer, vfs, jobs, error);
    if (opened) {
        note_time(result, "window", &mark);
        bench_viewer_show(&viewer, level);
        note_time(result, "renderer", &mark);
        bench_viewer_draw(&viewer);
        note_time(result, "first_draw", &mark);
    }
    bench_viewer_close(&viewer);
    return opened;
}

static bool start_program(const bench_arguments *arguments, const char *program, const char *user_folder, int output,
                          pid_t *child) {
    const char *words[2 * BENCH_CONTENT_LIMIT + 16] = {program, "--user-dir", user_folder};
    size_t count = 3;
    for (int i = 0; i < arguments->content_count; i++) {
        words[count++] = "--content";
        words[count++] = arguments->content[i];
    }
    const char *commands[] = {"+developer", "1", "+map", arguments->words[0], "+wait", "10", "+quit"};
    memcpy(words + count, commands, sizeof commands);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    bool started = posix_spawn(child, program, &actions, NULL, (char *const *)words, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    return started;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

// Runs `flywheel` from this program's folder with default settings, and waits for the line that follows its first
// frame.
static bool time_program(const bench_arguments *arguments, const char *user_folder, fw_string *result,
                         fw_error *error) {
    char folder[FW_OS_PATH_SIZE], program[FW_OS_PATH_SIZE];
    if (!fw_os_program_folder(folder) || !fw_format(program, sizeof program, "%s/flywheel", folder) ||
        fw_os_path_kind(program) != FW_PATH_FILE) {
        fw_warn("flywheel is not built beside flywheel-bench, so its start is not timed");
        return true;
    }
    int ends[2];
    if (pipe(ends) != 0) {
        return fw_fail(error, "cannot make a pipe for %s", program);
    }
    double mark = fw_os_time();
    pid_t child = 0;
    bool started = start_program(arguments, program, user_folder, ends[1], &child);
    close(ends[1]);
    FILE *output = fdopen(ends[0], "r");
    bool drew = false;
    for (char line[512]; fgets(line, sizeof line, output);) {
        if (!drew && fw_name_starts_with(line, "first frame")) {
            note_time(result, "start_to_first_frame", &mark);
            drew = true;
        }
    }
    fclose(output);
    if (started) {
        waitpid(child, NULL, 0);
    }
    return drew || fw_fail(error, "%s ended without drawing %s", program, arguments->words[0]);
}

static bool time_first_start(const bench_arguments *arguments, fw_string *result, fw_error *error) {
    char folder[] = "/tmp/flywheel-bench-XXXXXX";
    if (!mkdtemp(folder)) {
        return fw_fail(error, "cannot make the folder %s", folder);
    }
    // Mesa would otherwise keep compiled shaders from one run to the next.
    setenv("MESA_SHADER_CACHE_DIR", folder, true);
    bool done = time_program(arguments, folder, result, error);
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", true);
    return done;
}
#endif

static bool time_parts(const bench_arguments *arguments, fw_vfs *vfs, fw_jobs *jobs, fw_string *result,
                       fw_error *error) {
    double mark = fw_os_time();
    if (!bench_mount_content(arguments, vfs, error)) {
        return false;
    }
    note_time(result, "mount", &mark);
    fw_level *level = fw_load_level(vfs, arguments->words[0], error);
    if (!level) {
        return false;
    }
    fw_mount_level_files(vfs, level);
    note_time(result, "read", &mark);
    fw_collision *collision = fw_collision_build(level, &(fw_collision_options){.jobs = jobs});
    note_time(result, "collision", &mark);
    bool done = true;
#ifdef BENCH_HAS_WINDOW
    done = time_renderer(vfs, jobs, level, result, error);
#endif
    fw_collision_destroy(collision);
    fw_level_destroy(level);
    return done;
}

int bench_load(const bench_arguments *arguments) {
    if (arguments->word_count != 1) {
        return 2;
    }
    fw_error error;
    fw_string result = {0};
    bool done = true;
#ifdef BENCH_HAS_WINDOW
    done = time_first_start(arguments, &result, &error);
#endif
    fw_vfs *vfs = fw_vfs_create();
    fw_jobs *jobs = fw_jobs_start(fw_os_core_count() - 1);
    done = done && time_parts(arguments, vfs, jobs, &result, &error);
    fw_jobs_stop(jobs, FW_THREAD_STOP_SECONDS);
    fw_vfs_destroy(vfs);
    fw_log_drain();
    if (done) {
        printf("{\"bench\": \"load\", \"map\": \"%s\"%s}\n", arguments->words[0], result.items);
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    fw_array_free(&result);
    return done ? 0 : 1;
}
