// Shared libraries that are loaded when they are first needed.
#pragma once

#include <stddef.h>

#include "base/error.h"

typedef struct fw_library_function {
    const char *name;
    void *pointer; // The address of a function pointer, which is filled in
} fw_library_function;

// The library stays loaded until the process ends, so asking again is quick.
bool fw_load_library(const char *name, const fw_library_function *functions, size_t count, fw_error *error);
