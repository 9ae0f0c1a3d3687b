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

// One that can be unloaded again.
typedef struct fw_library fw_library;

// Every name that it needs must be there now. NULL on failure.
fw_library *fw_open_library(const char *os_path, fw_error *error);
// NULL if it has none.
const void *fw_library_symbol(fw_library *library, const char *name);
void fw_close_library(fw_library *library);
