// flywheel-bake: an uncompiled map's light and visibility, ahead of time.
#include <stdio.h>

#include "bake/lighting.h"
#include "bake/stored_visibility.h"
#include "bake/visibility.h"
#include "base/log.h"
#include "base/text.h"
#include "base/thread.h"
#include "engine/engine.h"
#include "formats/level_file.h"

enum {
    CONTENT_LIMIT = 64,
    BAR_WIDTH = 40,
    MOST_THREADS = 256,
};

static const char usage[] =
    "usage: flywheel-bake [OPTION]... MAP\n"
    "Bakes the light and visibility of a .map or .vmf into maps/MAP.light and maps/MAP.visibility.\n"
    "MAP is a map's name, or the path of its file in a folder named maps.\n"
    "  --content DIR     a folder of maps and textures; a later one beats an earlier one\n"
    "  --output DIR      where maps/ is written; by default the folder that has the map\n"
    "  --threads N       by default one for each core\n"
    "  --no-light, --no-visibility\n"
    "  --help, --version\n";

typedef struct options {
    const char *content[CONTENT_LIMIT + 1], *output, *map;
    int content_count, threads;
    bool skips_light, skips_visibility, wants_help, wants_version;
    char map_path[FW_OS_PATH_SIZE];
} options;

static bool take_value(options *self, const char *option, const char *value, fw_error *error) {
    double number;
    if (!value) {
        return fw_fail(error, "%s needs a value", option);
    }
    if (strcmp(option, "--output") == 0) {
        self->output = value;
    } else if (strcmp(option, "--content") == 0) {
        if (self->content_count == CONTENT_LIMIT) {
            return fw_fail(error, "--content may be given %d times", CONTENT_LIMIT);
        }
        self->content[self->content_count++] = value;
    } else if (fw_parse_number(value, &number) && number >= 1 && number <= MOST_THREADS) {
        self->threads = (int)number;
    } else {
        return fw_fail(error, "--threads takes a number from 1 to %d, not '%s'", MOST_THREADS, value);
    }
    return true;
}

static bool parse(options *self, char **words, fw_error *error) {
    for (; *words; words++) {
        const char *word = *words;
        if (strcmp(word, "--content") == 0 || strcmp(word, "--output") == 0 || strcmp(word, "--threads") == 0) {
            if (!take_value(self, word, *++words, error)) {
                return false;
            }
        } else if (strcmp(word, "--no-light") == 0) {
            self->skips_light = true;
        } else if (strcmp(word, "--no-visibility") == 0) {
            self->skips_visibility = true;
        } else if (strcmp(word, "--help") == 0) {
            self->wants_help = true;
        } else if (strcmp(word, "--version") == 0) {
            self->wants_version = true;
        } else if (*word == '-' || self->map) {
            return fw_fail(error, *word == '-' ? "unknown option '%s'" : "it takes one map, and '%s' is a second",
                           word);
        } else {
            self->map = word;
        }
    }
    return self->map || self->wants_help || self->wants_version || fw_fail(error, "no map was given");
}

// A file's path stands for the folder above its maps/, and its name in there.
static bool split_map_path(options *self, fw_error *error) {
    if (fw_os_path_kind(self->map) != FW_PATH_FILE || !fw_os_real_path(self->map, self->map_path)) {
        return true;
    }
    char *last = NULL;
    for (char *at = self->map_path; (at = strchr(at, '/')); at++) {
        last = fw_name_starts_with(at, "/maps/") ? at : last;
    }
    if (!last) {
        return fw_fail(error, "%s: the game finds a map only in a folder named maps", self->map);
    }
    *last = 0;
    self->map = last + strlen("/maps/");
    self->content[self->content_count++] = last == self->map_path ? "/" : self->map_path;
    return true;
}

// The source, even if a compiled map of that name is beside it.
static fw_level *load_source(fw_vfs *vfs, const char *name, fw_error *error) {
    static const char *const extensions[] = {".vmf", ".map"};
    char path[FW_VFS_PATH_SIZE];
    for (size_t i = 0; i < FW_COUNT(extensions); i++) {
        if (fw_format(path, sizeof path, "maps/%s%s", name, extensions[i]) && fw_vfs_exists(vfs, path)) {
            return fw_load_level(vfs, path + strlen("maps/"), error);
        }
    }
    fw_level *level = fw_load_level(vfs, name, error);
    if (level && level->usual_texture_size == 0) {
        fw_error_set(error, "%s: is compiled, so it has its own light and visibility", level->path);
        fw_level_destroy(level);
        return NULL;
    }
    return level;
}

static bool mount_content(const options *self, fw_vfs *vfs, fw_error *error) {
    char builtin[FW_OS_PATH_SIZE];
    bool mounted = !fw_find_builtin_content(builtin) || fw_vfs_mount_folder(vfs, builtin, error);
    for (int i = 0; mounted && i < self->content_count; i++) {
        mounted = fw_vfs_mount_folder(vfs, self->content[i], error);
    }
    return mounted;
}

static bool mount_output(options *self, fw_vfs *vfs, const fw_level *level, fw_error *error) {
    for (int i = self->content_count; !self->output && i-- > 0;) {
        char path[FW_OS_PATH_SIZE];
        fw_format(path, sizeof path, "%s/%s", self->content[i], level->path);
        self->output = fw_os_path_kind(path) == FW_PATH_FILE ? self->content[i] : NULL;
    }
    if (!self->output) {
        return fw_fail(error, "%s: is no loose file of a --content folder, so give --output DIR", level->path);
    }
    return fw_os_make_folders(self->output, error) && fw_vfs_mount_user_folder(vfs, self->output, error);
}

// A bar on a terminal, and otherwise a line for each quarter.
typedef struct meter {
    const char *name;
    int shown; // Per cent, or -1
} meter;

static bool show_progress(void *user, float share) {
    meter *self = user;
    int percent = (int)(100 * share);
    if (percent != self->shown && fw_os_output_is_terminal()) {
        char bar[BAR_WIDTH + 1] = "";
        memset(bar, '#', (size_t)(percent * BAR_WIDTH / 100));
        printf("\r%-10s [%-*s] %3d%%%s", self->name, BAR_WIDTH, bar, percent, percent == 100 ? "\n" : "");
    } else if (self->shown < 0 || percent / 25 > self->shown / 25) {
        printf("%s: %d%%\n", self->name, percent);
    }
    self->shown = percent;
    fflush(stdout);
    return true;
}

static bool bake_light(const options *self, fw_vfs *vfs, const fw_level *level, fw_error *error) {
    fw_lighting *lighting =
        fw_lighting_start(&(fw_lighting_desc){level, vfs, .threads = self->threads, .is_afresh = true});
    if (!lighting) {
        fw_print("%s has no light to bake", level->path);
        return true;
    }
    meter progress = {"light", -1};
    while (!fw_lighting_wait(lighting, 0.05)) {
        show_progress(&progress, fw_min(fw_lighting_progress(lighting).share, 0.99f));
    }
    show_progress(&progress, 1);
    fw_log_drain();
    char path[FW_VFS_PATH_SIZE];
    bool saved = fw_lighting_save(lighting, path, error);
    if (saved) {
        fw_print("Wrote %s/%s", self->output, path);
    }
    fw_lighting_stop(lighting);
    return saved;
}

static bool bake_visibility(const options *self, fw_vfs *vfs, const fw_level *level, fw_error *error) {
    meter progress = {"visibility", -1};
    fw_jobs *jobs = fw_jobs_start((self->threads ? self->threads : fw_os_core_count()) - 1);
    fw_arena arena = {.tag = FW_MEM_BAKE};
    fw_visibility visibility = {0};
    fw_compute_visibility(level, &(fw_visibility_options){.jobs = jobs, .progress = show_progress, .user = &progress},
                          &arena, &visibility);
    show_progress(&progress, 1);
    char path[FW_VFS_PATH_SIZE];
    bool saved = fw_save_visibility(vfs, level, &visibility, path, error);
    if (saved) {
        fw_print("Wrote %s/%s", self->output, path);
    }
    fw_visibility_free(&visibility);
    fw_arena_free(&arena);
    fw_jobs_stop(jobs, FW_THREAD_STOP_SECONDS);
    return saved;
}

int main(int argc, char **argv) {
    options self = {0};
    fw_error error;
    if (!parse(&self, argv + (argc > 0), &error)) {
        fw_make_printable(error.message);
        fprintf(stderr, "flywheel-bake: %s\n%s", error.message, usage);
        return 2;
    }
    if (self.wants_help || self.wants_version) {
        fputs(self.wants_help ? usage : "Flywheel " FW_VERSION "\n", stdout);
        return 0;
    }
    fw_vfs *vfs = fw_vfs_create();
    fw_level *level =
        split_map_path(&self, &error) && mount_content(&self, vfs, &error) ? load_source(vfs, self.map, &error) : NULL;
    bool done = level && mount_output(&self, vfs, level, &error) &&
                (self.skips_light || bake_light(&self, vfs, level, &error)) &&
                (self.skips_visibility || bake_visibility(&self, vfs, level, &error));
    if (!done) {
        fw_make_printable(error.message);
        fprintf(stderr, "flywheel-bake: %s\n", error.message);
    }
    fw_level_destroy(level);
    fw_vfs_destroy(vfs);
    return done ? 0 : 1;
}
