#include "base/os.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/text.h"

double fw_os_time(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double fw_os_thread_time(void) {
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

void fw_os_sleep_until(double time) {
    struct timespec wake = {.tv_sec = (time_t)time, .tv_nsec = (long)((time - floor(time)) * 1e9)};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &wake, NULL);
}

int fw_os_core_count(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

bool fw_os_has_avx2(void) {
#ifdef __x86_64__
    return __builtin_cpu_supports("avx2");
#else
    return false;
#endif
}

size_t fw_os_resident_bytes(void) {
    char line[128] = "";
    FILE *file = fopen("/proc/self/statm", "re");
    if (!file) {
        return 0;
    }
    const char *second_field = fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
    fclose(file);
    return second_field ? strtoul(second_field, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE) : 0;
}

void fw_os_prefer_large_pages(void *block, size_t size) {
    size_t into_page = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
    madvise((char *)block - into_page, size + into_page, MADV_HUGEPAGE);
}

const char *fw_os_environment(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

bool fw_os_program_folder(char path[FW_OS_PATH_SIZE]) {
    char *slash = fw_os_real_path("/proc/self/exe", path) ? strrchr(path, '/') : NULL;
    if (slash) {
        *slash = 0;
    }
    return slash != NULL;
}

int fw_os_read_input(char *buffer, int size) {
    // Reading a terminal from the background would stop the process.
    pid_t foreground = tcgetpgrp(STDIN_FILENO);
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    if ((foreground >= 0 && foreground != getpgrp()) || poll(&input, 1, 0) <= 0) {
        return 0;
    }
    ssize_t count = read(STDIN_FILENO, buffer, (size_t)size);
    if (count < 0 && (errno == EINTR || errno == EAGAIN)) {
        return 0;
    }
    return count > 0 ? (int)count : -1;
}

fw_path_kind fw_os_path_kind(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return FW_PATH_MISSING;
    }
    if (S_ISREG(status.st_mode)) {
        return FW_PATH_FILE;
    }
    return S_ISDIR(status.st_mode) ? FW_PATH_FOLDER : FW_PATH_OTHER;
}

bool fw_os_real_path(const char *path, char real[FW_OS_PATH_SIZE]) {
    return realpath(path, real) != NULL;
}

uint64_t fw_os_change_stamp(const char *path) {
    struct stat status;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    if (stat(path, &status) != 0) {
        return 0;
    }
    struct timespec changed = status.st_ctim;
    double age = (double)(now.tv_sec - changed.tv_sec) + (double)(now.tv_nsec - changed.tv_nsec) * 1e-9;
    // File systems that keep no fractions count in steps of up to two seconds.
    if (fabs(age) < (changed.tv_nsec ? 0.03 : 2.5)) {
        return 0;
    }
    uint64_t stamp = fw_hash_value(FW_HASH_START, status.st_ctim);
    return fw_hash_value(fw_hash_value(stamp, status.st_ino), status.st_dev) | 1;
}

bool fw_os_file_facts(const char *path, uint64_t *size, double *written) {
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        return false;
    }
    *size = (uint64_t)status.st_size;
    *written = (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec * 1e-9;
    return true;
}

bool fw_os_remove_file(const char *path) {
    return unlink(path) == 0;
}

bool fw_os_output_is_terminal(void) {
    return isatty(STDOUT_FILENO);
}

static int by_bytes(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

bool fw_os_list_folder(const char *path, void (*visit)(const char *name, void *user), void *user) {
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, by_bytes);
    if (count < 0) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        if (strcmp(entries[i]->d_name, ".") != 0 && strcmp(entries[i]->d_name, "..") != 0) {
            visit(entries[i]->d_name, user);
        }
        free(entries[i]);
    }
    free(entries);
    return true;
}

static bool fail_with_errno(fw_error *error, const char *path, const char *action) {
    char buffer[128];
    return fw_fail(error, "%s: cannot %s: %s", path, action, strerror_r(errno, buffer, sizeof buffer));
}

// Makes each folder that a slash in `path` ends.
static bool make_parents(char *path, fw_error *error) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        bool made = fw_os_path_kind(path) == FW_PATH_FOLDER || mkdir(path, 0777) == 0 || errno == EEXIST ||
                    fail_with_errno(error, path, "make the folder");
        *slash = '/';
        if (!made) {
            return false;
        }
    }
    return true;
}

bool fw_os_make_folders(const char *path, fw_error *error) {
    char folder[FW_OS_PATH_SIZE];
    if (!fw_format(folder, sizeof folder, "%s/", path)) {
        return fw_fail(error, "%.100s...: the path is too long", path);
    }
    return make_parents(folder, error) &&
           (fw_os_path_kind(path) == FW_PATH_FOLDER || fw_fail(error, "%s: not a folder", path));
}

static bool read_all(int descriptor, const char *path, size_t size_limit, fw_bytes *bytes, fw_error *error) {
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        return fw_fail(error, "%s: not a regular file", path);
    }
    size_t size = (size_t)status.st_size;
    if (size > size_limit) {
        return fw_fail(error, "%s: %zu bytes is over the limit of %zu", path, size, size_limit);
    }
    uint8_t *data = fw_realloc(FW_MEM_FILES, NULL, size + 1);
    size_t done = 0;
    while (done < size) {
        ssize_t count = read(descriptor, data + done, size - done);
        if (count == 0) {
            break;
        }
        if (count < 0 && errno != EINTR) {
            fail_with_errno(error, path, "read");
            fw_free(data);
            return false;
        }
        done += count > 0 ? (size_t)count : 0;
    }
    data[done] = 0;
    *bytes = (fw_bytes){data, done};
    return true;
}

bool fw_os_read_file(const char *path, size_t size_limit, fw_bytes *bytes, fw_error *error) {
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        return fail_with_errno(error, path, "open");
    }
    bool done = read_all(descriptor, path, size_limit, bytes, error);
    close(descriptor);
    return done;
}

static bool read_at(int descriptor, const char *path, uint64_t offset, size_t size, fw_bytes *bytes, fw_error *error) {
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        return fw_fail(error, "%s: not a regular file", path);
    }
    if (offset + size > (uint64_t)status.st_size) {
        return fw_fail(error, "%s: truncated: it has %zu bytes, not the %zu that are needed", path,
                       (size_t)status.st_size, (size_t)offset + size);
    }
    uint8_t *data = fw_realloc(FW_MEM_FILES, NULL, size + 1);
    for (size_t done = 0; done < size;) {
        ssize_t count = pread(descriptor, data + done, size - done, (off_t)(offset + done));
        if (count == 0 || (count < 0 && errno != EINTR)) {
            errno = count == 0 ? ENODATA : errno;
            fail_with_errno(error, path, "read");
            fw_free(data);
            return false;
        }
        done += count > 0 ? (size_t)count : 0;
    }
    data[size] = 0;
    *bytes = (fw_bytes){data, size};
    return true;
}

bool fw_os_read_part(const char *path, uint64_t offset, size_t size, fw_bytes *bytes, fw_error *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        return fail_with_errno(error, path, "open");
    }
    bool done = read_at(descriptor, path, offset, size, bytes, error);
    close(descriptor);
    return done;
}

static bool write_all(int descriptor, const uint8_t *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write(descriptor, data + done, size - done);
        if (count < 0 && errno != EINTR) {
            return false;
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

// Writers take turns at one name, so that however many are killed, they leave one file, which the next takes over.
static int open_temporary(const char *path) {
    for (;;) {
        int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0666);
        if (descriptor < 0) {
            return descriptor;
        }
        struct stat held, named;
        bool was_interrupted = flock(descriptor, LOCK_EX) != 0 && errno == EINTR;
        if (!was_interrupted &&
            (fstat(descriptor, &held) != 0 || (stat(path, &named) == 0 && named.st_ino == held.st_ino))) {
            return descriptor;
        }
        close(descriptor); // The writer before has renamed it
    }
}

bool fw_os_write_file(const char *path, const void *data, size_t size, fw_error *error) {
    char temporary[FW_OS_PATH_SIZE];
    if (!fw_format(temporary, sizeof temporary, "%s.tmp", path)) {
        return fw_fail(error, "%.100s...: the path is too long", path);
    }
    if (!make_parents(temporary, error)) {
        return false;
    }
    int descriptor = open_temporary(temporary);
    if (descriptor < 0) {
        return fail_with_errno(error, path, "write");
    }
    struct stat old;
    if (stat(path, &old) == 0) {
        fchmod(descriptor, (old.st_mode & 0777) | S_IWUSR);
    }
    bool written = (ftruncate(descriptor, 0) == 0 && write_all(descriptor, data, size) && fsync(descriptor) == 0) ||
                   fail_with_errno(error, path, "write");
    written = written && (rename(temporary, path) == 0 || fail_with_errno(error, path, "replace"));
    if (!written) {
        unlink(temporary);
    }
    close(descriptor);
    return written;
}

struct fw_os_stream {
    int descriptor;
    char path[FW_OS_PATH_SIZE];
};

fw_os_stream *fw_os_create_stream(const char *path, fw_error *error) {
    fw_os_stream *stream = FW_NEW(FW_MEM_FILES, fw_os_stream);
    if (!fw_copy_text(stream->path, sizeof stream->path, path)) {
        fw_error_set(error, "%.100s...: the path is too long", path);
    } else if (make_parents(stream->path, error)) {
        stream->descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (stream->descriptor >= 0) {
            return stream;
        }
        fail_with_errno(error, path, "create");
    }
    fw_free(stream);
    return NULL;
}

bool fw_os_append(fw_os_stream *stream, const void *data, size_t size, fw_error *error) {
    return write_all(stream->descriptor, data, size) || fail_with_errno(error, stream->path, "write");
}

void fw_os_close_stream(fw_os_stream *stream) {
    close(stream->descriptor);
    fw_free(stream);
}
