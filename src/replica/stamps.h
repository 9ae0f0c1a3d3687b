// A stamp for each object of a block. Those that were last stamped together are kept as one mask, so objects that go
// in every snapshot cost a few operations for the whole block.
#pragma once

#include "replica/bits.h"
#include "replica/snapshot.h"

enum {
    FW_BLOCK_SIZE = 64
};

typedef struct fw_block_stamps {
    uint64_t latest;
    fw_stamp latest_stamp;
    fw_stamp *others; // FW_BLOCK_SIZE of them
} fw_block_stamps;

static inline uint64_t fw_bit_of(uint32_t object) {
    return UINT64_C(1) << object % FW_BLOCK_SIZE;
}

static inline fw_stamp fw_stamp_of(const fw_block_stamps *stamps, uint32_t object) {
    return stamps->latest & fw_bit_of(object) ? stamps->latest_stamp : stamps->others[object % FW_BLOCK_SIZE];
}

static inline void fw_set_stamps(fw_block_stamps *stamps, uint64_t objects, fw_stamp stamp) {
    if (objects) {
        for (uint64_t left = stamps->latest & ~objects; left; left &= left - 1) {
            stamps->others[fw_lowest_bit(left)] = stamps->latest_stamp;
        }
        stamps->latest = objects;
        stamps->latest_stamp = stamp;
    }
}

// Those of the objects whose stamps are after `stamp`.
static inline uint64_t fw_stamped_after(const fw_block_stamps *stamps, uint64_t objects, fw_stamp stamp) {
    uint64_t after = stamps->latest_stamp > stamp ? objects & stamps->latest : 0;
    for (uint64_t left = objects & ~stamps->latest; left; left &= left - 1) {
        after |= (uint64_t)(stamps->others[fw_lowest_bit(left)] > stamp) << fw_lowest_bit(left);
    }
    return after;
}
