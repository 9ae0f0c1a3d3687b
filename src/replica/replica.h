// The client's end of replication, for one map: the recent versions of each object, as baselines and to draw between.
#pragma once

#include "replica/snapshot.h"

typedef struct fw_replica fw_replica;

// From an FW_MESSAGE_WORLD, after its kind. NULL if it is malformed. The registry must outlive the replica.
fw_replica *fw_replica_create(fw_reader *message, const fw_registry *registry, fw_error *error);
void fw_replica_destroy(fw_replica *replica);
const fw_world_info *fw_replica_info(const fw_replica *replica);
const fw_schema *fw_replica_schema(const fw_replica *replica);
// No object has this number or a higher one.
uint32_t fw_replica_object_limit(const fw_replica *replica);
// That the words of its versions name.
const fw_texts *fw_replica_texts(const fw_replica *replica);

typedef enum fw_decoding {
    FW_DECODED,
    FW_DECODING_OTHER_MAP,
    FW_DECODING_NO_BASELINE, // The snapshot has its stamp, for FW_MESSAGE_RESYNC
    FW_DECODING_MALFORMED,
} fw_decoding;

// Replaces what the snapshot holds.
fw_decoding fw_replica_decode(fw_replica *replica, fw_reader payload, fw_snapshot *snapshot);
// Keeps a decoded or copied snapshot's versions. It may be late, or replace versions of the same stamp. False if the
// replica would grow past its limit.
bool fw_replica_store(fw_replica *replica, const fw_snapshot *snapshot);

typedef struct fw_version {
    fw_stamp stamp; // 0 if there is none
    bool is_absent; // Also if there is none
    uint32_t layout;
    const uint32_t *words; // Valid until the next store
} fw_version;

// The newest that is no newer than `stamp`. About a second of them is kept.
fw_version fw_replica_version(const fw_replica *replica, uint32_t object, fw_stamp stamp);
// Replaces what the snapshot holds by the objects that have a version after one stamp and up to another, as of that.
void fw_replica_recall(const fw_replica *replica, fw_stamp after, fw_stamp stamp, fw_snapshot *snapshot);
// Fills the whole struct of its layout's kind, and the networked fields in `data`, which may be NULL. Floats are
// finite, bools are 0 or 1, and texts are never NULL and last as long as the replica; nothing else is checked.
void fw_replica_unpack(const fw_replica *replica, fw_version version, void *state, void *data);
