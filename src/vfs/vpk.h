// Valve's VPK archives, versions 1 and 2: one file, or NAME_dir.vpk with its data in NAME_000.vpk and on.
#pragma once

#include "base/os.h"

typedef struct fw_vpk fw_vpk;

// Reads the directory alone. No file stays open, and any thread may read.
fw_vpk *fw_vpk_open(const char *os_path, fw_error *error);
void fw_vpk_close(fw_vpk *vpk);
uint32_t fw_vpk_entry_count(const fw_vpk *vpk);
// As it is stored, which need not be a clean path. False if it does not fit.
bool fw_vpk_entry_name(const fw_vpk *vpk, uint32_t entry, char *name, size_t size);
// Checks the CRC. The error gives only the cause.
bool fw_vpk_read(const fw_vpk *vpk, uint32_t entry, size_t size_limit, fw_bytes *bytes, fw_error *error);
// Whether the file is NAME_000.vpk or the like, beside a NAME_dir.vpk.
bool fw_vpk_is_part(const char *os_path);
