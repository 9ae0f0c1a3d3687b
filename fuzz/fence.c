// Keeps fuzzed commands away from the machine. The linker sends the engine's calls here.
#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>

#include "harness.h"

int real_socket(int domain, int type, int protocol) __asm__("__real_socket");
void *real_dlopen(const char *name, int flags) __asm__("__real_dlopen");
int real_open(const char *path, int flags, ...) __asm__("__real_open");
int real_mkdir(const char *path, mode_t mode) __asm__("__real_mkdir");

int fenced_socket(int domain, int type, int protocol) __asm__("__wrap_socket");
int fenced_getaddrinfo(const char *host, const char *service, const struct addrinfo *hints,
                       struct addrinfo **found) __asm__("__wrap_getaddrinfo");
void *fenced_dlopen(const char *name, int flags) __asm__("__wrap_dlopen");
int fenced_open(const char *path, int flags, ...) __asm__("__wrap_open");
int fenced_mkdir(const char *path, mode_t mode) __asm__("__wrap_mkdir");

static const char *_Atomic writable;

void fuzz_set_fence(const char *folder) {
    writable = folder;
}

int fenced_socket(int domain, int type, int protocol) {
    if (writable) {
        errno = EACCES;
        return -1;
    }
    return real_socket(domain, type, protocol);
}

// Always, since a look-up's thread may outlive its run.
int fenced_getaddrinfo(const char *host, const char *service, const struct addrinfo *hints, struct addrinfo **found) {
    (void)host, (void)service, (void)hints, (void)found;
    return EAI_FAIL;
}

void *fenced_dlopen(const char *name, int flags) {
    bool is_allowed = !writable || (name && !strchr(name, '/') && fw_name_starts_with(name, "libassimp.so"));
    return real_dlopen(is_allowed ? name : "/nonexistent/refused.so", flags);
}

static void check_write(const char *path) {
    const char *folder = writable;
    if (folder && (strncmp(path, folder, strlen(folder)) != 0 || strstr(path, "/../"))) {
        fprintf(stderr, "a write outside the scratch folder: %s\n", path);
        abort();
    }
}

int fenced_open(const char *path, int flags, ...) {
    va_list arguments;
    va_start(arguments, flags);
    mode_t mode = flags & O_CREAT ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    if ((flags & O_ACCMODE) != O_RDONLY) {
        check_write(path);
    }
    return real_open(path, flags, mode);
}

int fenced_mkdir(const char *path, mode_t mode) {
    if (fw_os_path_kind(path) != FW_PATH_FOLDER) {
        check_write(path);
    }
    return real_mkdir(path, mode);
}
