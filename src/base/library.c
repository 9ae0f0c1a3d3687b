#include "base/library.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

#include "base/memory.h"
#include "base/os.h"

bool fw_load_library(const char *name, const fw_library_function *functions, size_t count, fw_error *error) {
    void *library = dlopen(name, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
    if (!library) {
        return fw_fail(error, "cannot load the library %s", dlerror()); // NOLINT(concurrency-mt-unsafe): per thread
    }
    bool is_whole = true;
    for (size_t i = 0; i < count && is_whole; i++) {
        void *address = dlsym(library, functions[i].name);
        memcpy(functions[i].pointer, &address, sizeof address);
        is_whole = address || fw_fail(error, "the library %s has no %s", name, functions[i].name);
    }
    dlclose(library);
    return is_whole;
}

static bool read_part(const char *os_path, uint64_t offset, void *part, size_t size, fw_error *error) {
    fw_bytes bytes = {0};
    bool is_read = fw_os_read_part(os_path, offset, size, &bytes, error);
    if (is_read) {
        memcpy(part, bytes.data, size);
    }
    fw_free(bytes.data);
    return is_read;
}

// The system's loader would end the process over a file that is only half copied. It finds the other faults itself.
static bool has_all_segments(const char *os_path, fw_error *error) {
    ElfW(Ehdr) header;
    ElfW(Phdr) segment;
    if (!read_part(os_path, 0, &header, sizeof header, error)) {
        return false;
    }
    bool is_ours = memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_phentsize == sizeof segment;
    for (size_t i = 0; is_ours && i < header.e_phnum; i++) {
        char last;
        if (!read_part(os_path, header.e_phoff + i * sizeof segment, &segment, sizeof segment, error) ||
            (segment.p_type == PT_LOAD && segment.p_filesz > 0 &&
             !read_part(os_path, segment.p_offset + segment.p_filesz - 1, &last, 1, error))) {
            return false;
        }
    }
    return true;
}

fw_library *fw_open_library(const char *os_path, fw_error *error) {
    if (!has_all_segments(os_path, error)) {
        return NULL;
    }
    void *library = dlopen(os_path, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        fw_error_set(error, "%s", dlerror()); // NOLINT(concurrency-mt-unsafe): per thread
    }
    return library;
}

const void *fw_library_symbol(fw_library *library, const char *name) {
    return dlsym(library, name);
}

void fw_close_library(fw_library *library) {
    if (library) {
        dlclose(library);
    }
}
