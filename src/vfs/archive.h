// One zip or VPK archive. Paths are clean ones (vfs/path.h). Any thread may read.
#pragma once

#include "vfs/path.h"

typedef struct fw_archive fw_archive;

fw_archive *fw_archive_open(const char *os_path, fw_error *error);
// The bytes must outlast it. `name` is for messages.
fw_archive *fw_archive_open_bytes(const char *name, const uint8_t *data, size_t size, fw_error *error);
void fw_archive_close(fw_archive *archive);
const char *fw_archive_os_path(const fw_archive *archive);
uint32_t fw_archive_file_count(const fw_archive *archive);

bool fw_archive_find(const fw_archive *archive, const char *path, uint32_t *file);
bool fw_archive_read(fw_archive *archive, uint32_t file, size_t size_limit, fw_bytes *bytes, fw_error *error);
void fw_archive_list(const fw_archive *archive, fw_vfs_visitor *visit, void *user);
