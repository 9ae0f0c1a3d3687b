#include "base/library.h"

#include <dlfcn.h>
#include <string.h>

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

fw_library *fw_open_library(const char *os_path, fw_error *error) {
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
