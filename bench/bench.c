#include "bench.h"

#include <errno.h>
#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double bench_percentile(double *samples, size_t count, double fraction) {
    qsort(samples, count, sizeof *samples, ascending);
    return samples[(size_t)(fraction * (double)(count - 1) + 0.5)];
}

bool bench_mount_content(const bench_arguments *arguments, fw_vfs *vfs, fw_error *error) {
    for (int i = 0; i < arguments->content_count; i++) {
        if (!fw_vfs_mount_folder(vfs, arguments->content[i], error)) {
            return false;
        }
    }
    return true;
}

bool bench_read_whole(const char *text, int low, int high, int *value) {
    double number;
    bool valid = fw_parse_number(text, &number) && number >= low && number <= high && number == floor(number);
    *value = valid ? (int)number : 0;
    return valid;
}

bool bench_take_flag(bench_arguments *arguments, const char *flag) {
    bool is_first = arguments->word_count > 0 && strcmp(arguments->words[0], flag) == 0;
    arguments->words += is_first;
    arguments->word_count -= is_first;
    return is_first;
}

bool bench_make_folder(char path[FW_OS_PATH_SIZE], fw_error *error) {
    const char *temporary = fw_os_environment("TMPDIR");
    fw_format(path, FW_OS_PATH_SIZE, "%s/flywheel-bench-XXXXXX", temporary ? temporary : "/tmp");
    if (!mkdtemp(path)) {
        fw_error_set(error, "%s: cannot make the folder: %s", path, strerror(errno));
        *path = 0;
    }
    return *path != 0;
}

static int remove_path(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void bench_remove_folder(const char *path) {
    if (*path) {
        nftw(path, remove_path, 8, FTW_DEPTH | FTW_PHYS);
    }
}
