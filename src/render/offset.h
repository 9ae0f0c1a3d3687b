// OpenGL takes an offset into a buffer as a pointer.
#pragma once

#include <stddef.h>

static inline const void *fw_buffer_offset(size_t bytes) {
    return (const void *)bytes; // NOLINT(performance-no-int-to-ptr)
}
