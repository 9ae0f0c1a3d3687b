// Reads a client's own state from a snapshot, and keeps nothing else. One core cannot keep whole replicas for hundreds
// of clients that each see hundreds of players. The server cannot tell the difference.
#pragma once

#include "replica/snapshot.h"

typedef struct skimmer skimmer;

// Clients with one baseline get the same bits for an object, so the first to read them tells the others how many to
// skip.
typedef struct skimmed_length {
    fw_stamp stamp, baseline;
    uint32_t object;
    uint16_t trend_age, bits;
} skimmed_length;

// The zero value is empty.
typedef struct skimmed_lengths {
    skimmed_length items[8][2048]; // By baseline and trend, and by object
} skimmed_lengths;

// From an FW_MESSAGE_WORLD, after its kind. NULL if it is malformed.
skimmer *skimmer_create(fw_reader message, const fw_registry *registry, skimmed_lengths *lengths);
void skimmer_destroy(skimmer *self);
// Gives the snapshot its stamp and timing, and `own` the newest state if it has one. False if it cannot be decoded.
bool skimmer_read(skimmer *self, fw_reader payload, fw_snapshot *snapshot, fw_owner_state *own, bool *has_own);
