// LZMA streams, as zip entries and compiled Source maps hold them.
#pragma once

#include "base/bytes.h"
#include "base/error.h"

enum {
    FW_LZMA_PROPERTIES_SIZE = 5
};

// `packed` starts with the properties. It must give `size` bytes, which the caller has checked against its limits.
bool fw_unpack_lzma(fw_reader packed, size_t size, fw_bytes *bytes, fw_error *error);
