// The versions that a client has of one object, oldest first. The zero value has none.
#pragma once

#include "replica/replica.h"

typedef struct fw_versions {
    uint32_t *ring; // Each is its stamp, its layout, and room for the widest state
    uint32_t first, count, capacity, stride;
} fw_versions;

fw_version fw_version_before(const fw_versions *versions, fw_stamp stamp);
// Forgets what is no newer than `horizon`, except the last version and the last that is not absent.
void fw_versions_trim(fw_versions *versions, fw_stamp horizon);
// Gives the room for its words. Growth is taken from `bytes_left`; NULL if that is too little.
uint32_t *fw_versions_put(fw_versions *versions, fw_version version, uint32_t word_count, size_t *bytes_left);
