#include "support/support.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/log.h"

static fw_string log_text;
static char scratch_root[FW_OS_PATH_SIZE];
static pid_t scratch_owner;
static fw_arena scratch_names;

void test_fail(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    _fail(file, line);
    abort();
}

void check_near(double actual, double expected, double tolerance, const char *what, const char *file, int line) {
    if (!(fabs(actual - expected) <= tolerance)) {
        test_fail(file, line, "%s is %.9g, not %.9g within %g", what, actual, expected, tolerance);
    }
}

void check_vec3_near(fw_vec3 actual, fw_vec3 expected, double tolerance, const char *what, const char *file, int line) {
    if (!(fw_distance(actual, expected) <= tolerance)) {
        test_fail(file, line, "%s is (%.9g %.9g %.9g), not (%.9g %.9g %.9g) within %g", what, actual.x, actual.y,
                  actual.z, expected.x, expected.y, expected.z, tolerance);
    }
}

void check_contains(const char *text, const char *part, bool wanted, const char *file, int line) {
    if ((strstr(text, part) != NULL) != wanted) {
        test_fail(file, line, "expected %s\"%s\" in:\n%.8000s", wanted ? "" : "no ", part, text);
    }
}

static void collect_line(fw_log_level level, const char *line, void *user) {
    (void)level;
    fw_string_format(user, "%s\n", line);
}

void capture_log(void) {
    log_text.count = 0;
    fw_string_append(&log_text, "", 0);
    resume_capturing_log();
}

void resume_capturing_log(void) {
    fw_log_set_sink(collect_line, &log_text);
}

const char *captured_log(void) {
    fw_log_drain();
    return log_text.items ? log_text.items : "";
}

int count_occurrences(const char *text, const char *part) {
    int count = 0;
    for (const char *found = strstr(text, part); found; found = strstr(found + strlen(part), part)) {
        count++;
    }
    return count;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_scratch(void) {
    if (getpid() == scratch_owner) {
        nftw(scratch_root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    }
}

fw_vec3 random_point(fw_random *random, float reach) {
    return fw_random_point(random, (fw_bounds){{-reach, -reach, -reach}, {reach, reach, reach}});
}

const char *scratch_folder(void) {
    if (!scratch_owner) {
        const char *parent = fw_os_environment("TMPDIR");
        fw_format(scratch_root, sizeof scratch_root, "%s/flywheel-test-XXXXXX", parent ? parent : "/tmp");
        assert_non_null(mkdtemp(scratch_root));
        scratch_owner = getpid();
        atexit(remove_scratch);
    }
    char path[FW_OS_PATH_SIZE];
    fw_format(path, sizeof path, "%s/XXXXXX", scratch_root);
    assert_non_null(mkdtemp(path));
    return fw_arena_strdup(&scratch_names, path);
}

void write_file(const char *folder, const char *name, const void *data, size_t size) {
    char path[FW_OS_PATH_SIZE];
    fw_format(path, sizeof path, "%s/%s", folder, name);
    fw_error error;
    require(fw_os_write_file(path, data, size, &error), "%s", error.message);
}

void write_text_file(const char *folder, const char *name, const char *text) {
    write_file(folder, name, text, strlen(text));
}

static const char *folder_or_skip(const char *path, const char *reason) {
    if (!path || fw_os_path_kind(path) != FW_PATH_FOLDER) {
        print_message("skipped: %s\n", reason);
        skip();
        abort();
    }
    return path;
}

const char *shared_folder(void) {
    return folder_or_skip(fw_os_environment("FLYWHEEL_SHARED"), "FLYWHEEL_SHARED does not name a folder");
}

const char *openarena_folder(void) {
    return folder_or_skip("/usr/share/games/openarena/baseoa", "Debian's openarena-data is not installed");
}

// No test, nor a program that it starts, plays aloud or needs a sound card.
__attribute__((constructor)) static void keep_quiet(void) {
    setenv("ALSOFT_DRIVERS", "null", 1);
}
