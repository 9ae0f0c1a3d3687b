#include "replica/versions.h"

#define ABSENT UINT32_MAX

enum {
    STAMP,
    LAYOUT,
    WORDS
};

static uint32_t *slot_at(const fw_versions *versions, uint32_t place) {
    place += versions->first;
    return versions->ring +
           (size_t)(place < versions->capacity ? place : place - versions->capacity) * versions->stride;
}

static void copy_slot(fw_versions *versions, uint32_t from, uint32_t to) {
    memcpy(slot_at(versions, to), slot_at(versions, from), versions->stride * sizeof(uint32_t));
}

static uint32_t count_until(const fw_versions *versions, fw_stamp stamp) {
    // Most questions are about the newest few, so the search widens from there.
    uint32_t low = versions->count, high = low;
    for (uint32_t step = 1; low > 0 && slot_at(versions, low - 1)[STAMP] > stamp; step *= 2) {
        high = low - 1;
        low = low > step ? low - step : 0;
    }
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (slot_at(versions, middle)[STAMP] <= stamp) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

fw_version fw_version_before(const fw_versions *versions, fw_stamp stamp) {
    uint32_t count = count_until(versions, stamp);
    if (count == 0) {
        return (fw_version){.is_absent = true};
    }
    const uint32_t *slot = slot_at(versions, count - 1);
    return slot[LAYOUT] == ABSENT ? (fw_version){.stamp = slot[STAMP], .is_absent = true}
                                  : (fw_version){slot[STAMP], false, slot[LAYOUT], slot + WORDS};
}

void fw_versions_trim(fw_versions *versions, fw_stamp horizon) {
    while (versions->count >= 2 && slot_at(versions, 1)[STAMP] <= horizon) {
        if (slot_at(versions, 1)[LAYOUT] == ABSENT && slot_at(versions, 0)[LAYOUT] != ABSENT) {
            if (versions->count == 2 || slot_at(versions, 2)[STAMP] > horizon) {
                return;
            }
            copy_slot(versions, 0, 1);
        }
        versions->first = versions->first + 1 < versions->capacity ? versions->first + 1 : 0;
        versions->count--;
    }
}

static bool grow(fw_versions *versions, uint32_t stride, size_t *bytes_left) {
    fw_versions grown = {.count = versions->count, .capacity = versions->capacity, .stride = stride};
    if (grown.count == grown.capacity) {
        grown.capacity += grown.capacity / 2 + 2;
    }
    size_t size = (size_t)grown.capacity * stride * sizeof(uint32_t);
    size_t added = size - (size_t)versions->capacity * versions->stride * sizeof(uint32_t);
    if (added > *bytes_left) {
        return false;
    }
    *bytes_left -= added;
    grown.ring = fw_alloc(FW_MEM_NET, size);
    for (uint32_t i = 0; i < grown.count; i++) {
        memcpy(slot_at(&grown, i), slot_at(versions, i), versions->stride * sizeof(uint32_t));
    }
    fw_free(versions->ring);
    *versions = grown;
    return true;
}

uint32_t *fw_versions_put(fw_versions *versions, fw_version version, uint32_t word_count, size_t *bytes_left) {
    uint32_t stride = WORDS + word_count > versions->stride ? WORDS + word_count : versions->stride;
    if ((stride > versions->stride || versions->count == versions->capacity) && !grow(versions, stride, bytes_left)) {
        return NULL;
    }
    uint32_t place = count_until(versions, version.stamp);
    if (place > 0 && slot_at(versions, place - 1)[STAMP] == version.stamp) {
        place--;
    } else {
        for (uint32_t i = versions->count++; i > place; i--) {
            copy_slot(versions, i - 1, i);
        }
    }
    uint32_t *slot = slot_at(versions, place);
    slot[STAMP] = version.stamp;
    slot[LAYOUT] = version.is_absent ? ABSENT : version.layout;
    return slot + WORDS;
}
