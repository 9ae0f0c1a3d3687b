// Reads a client's own state from a snapshot, and keeps nothing else. One core cannot keep whole replicas for hundreds
// of clients that each see hundreds of players. The server cannot tell the difference.
#pragma once

#include "replica/snapshot.h"

typedef struct skimmer skimmer;

// From an FW_MESSAGE_WORLD, after its kind. NULL if it is malformed.
skimmer *skimmer_create(fw_reader message, const fw_registry *registry);
void skimmer_destroy(skimmer *self);
// Gives the snapshot its stamp and timing, and `own` the newest state if it has one. False if it cannot be decoded.
bool skimmer_read(skimmer *self, fw_reader payload, fw_snapshot *snapshot, fw_owner_state *own, bool *has_own);
