// The operating system: clocks, files and facts about the process. Paths here are the system's, not the game's.
#pragma once

#include "base/bytes.h"
#include "base/error.h"

enum {
    FW_OS_PATH_SIZE = 4096
};

// Seconds on a clock that never jumps.
double fw_os_time(void);
// Seconds for which the calling thread has run.
double fw_os_thread_time(void);
// Returns early if a signal arrives.
void fw_os_sleep_until(double time);
int fw_os_core_count(void);
bool fw_os_has_avx2(void);
size_t fw_os_resident_bytes(void);
// A hint for a large block, which makes scattered reads of it cheaper.
void fw_os_prefer_large_pages(void *block, size_t size);
// NULL if it is unset or empty.
const char *fw_os_environment(const char *name);
bool fw_os_program_folder(char path[FW_OS_PATH_SIZE]);

bool fw_os_output_is_terminal(void);
// What has arrived on standard input, without waiting: the count of bytes, or -1 at its end.
int fw_os_read_input(char *buffer, int size);

typedef enum fw_path_kind {
    FW_PATH_MISSING,
    FW_PATH_FILE,
    FW_PATH_FOLDER,
    FW_PATH_OTHER,
} fw_path_kind;

// Follows links.
fw_path_kind fw_os_path_kind(const char *path);
// The absolute path with every link followed. False if it does not exist.
bool fw_os_real_path(const char *path, char real[FW_OS_PATH_SIZE]);
// A number that differs once a file, or the list of names in a folder, has changed. It is 0 if the path is missing, or
// changed so lately that the file system's coarse clock could hide a further change.
uint64_t fw_os_change_stamp(const char *path);
// A regular file's size, and when it was last written, in seconds since 1970. False for anything else, and a link.
bool fw_os_file_facts(const char *path, uint64_t *size, double *written);
bool fw_os_remove_file(const char *path);
// Visits the names in a folder in byte order, without "." and "..". False if it cannot be read.
bool fw_os_list_folder(const char *path, void (*visit)(const char *name, void *user), void *user);
bool fw_os_make_folders(const char *path, fw_error *error);
// Refuses anything but a regular file of at most `size_limit` bytes.
bool fw_os_read_file(const char *path, size_t size_limit, fw_bytes *bytes, fw_error *error);
// Exactly `size` bytes from `offset` in a regular file.
bool fw_os_read_part(const char *path, uint64_t offset, size_t size, fw_bytes *bytes, fw_error *error);
// Makes missing folders, then replaces the file atomically: after a failure or a crash the old one is whole.
bool fw_os_write_file(const char *path, const void *data, size_t size, fw_error *error);

// A file that grows. What has been appended outlives a crash of the process.
typedef struct fw_os_stream fw_os_stream;

// Makes missing folders. NULL on failure, and if the file exists.
fw_os_stream *fw_os_create_stream(const char *path, fw_error *error);
// After a failure, a part may have been written.
bool fw_os_append(fw_os_stream *stream, const void *data, size_t size, fw_error *error);
void fw_os_close_stream(fw_os_stream *stream);
