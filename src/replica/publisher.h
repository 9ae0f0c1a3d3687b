// The server's end of replication, for one map. It holds objects, each the packed state of something, and tells each
// subscriber of those that it may see. An object that does not change costs nothing.
#pragma once

#include "level/level.h"
#include "replica/snapshot.h"

#define FW_NO_OBJECT UINT32_MAX

enum {
    FW_OBJECT_LIMIT = 1 << 19
};

typedef struct fw_publisher fw_publisher;
typedef struct fw_subscriber fw_subscriber;

// The schema and the level must outlive it.
fw_publisher *fw_publisher_create(const fw_schema *schema, const fw_level *level, const fw_world_info *info);
// Its subscribers must have gone.
void fw_publisher_destroy(fw_publisher *publisher);
void fw_write_world(fw_buffer_of_bytes *out, const fw_publisher *publisher);

// How many deltas and whole states it has encoded. Subscribers with the same baseline share one.
uint64_t fw_publisher_encodings(const fw_publisher *publisher);

// Starts a round: objects are changed, then subscribers look and are written to. Stamps never fall. A stamp may repeat
// only if no payload was written with it.
void fw_publisher_begin(fw_publisher *publisher, fw_stamp stamp);

// Takes a low free number; FW_NO_OBJECT past the limit. The object is set and given an audience in the same round.
uint32_t fw_object_add(fw_publisher *publisher, uint32_t layout);
void fw_object_remove(fw_publisher *publisher, uint32_t object);
// `state` is the struct of its layout's kind, and `data` its class's.
void fw_object_set(fw_publisher *publisher, uint32_t object, const void *state, const void *data);

typedef enum fw_audience_kind {
    FW_AUDIENCE_IN_SIGHT, // Those who may see `bounds`
    FW_AUDIENCE_ALL,
    FW_AUDIENCE_OWNER, // `owner` alone, whatever the rate and whatever is overruled
} fw_audience_kind;

typedef struct fw_audience {
    fw_audience_kind kind;
    fw_bounds bounds;           // In the world. Nearer things go first when the rate is short
    const fw_subscriber *owner; // May be NULL
    bool skips_owner;           // With the first two kinds; without it the owner always gets the object
} fw_audience;

void fw_object_set_audience(fw_publisher *publisher, uint32_t object, const fw_audience *audience);
// A temporary event of this round, for `only` if that is given, else for all but `skipped` who may see or hear it.
void fw_publish_event(fw_publisher *publisher, const fw_game_event *event, const fw_subscriber *only,
                      const fw_subscriber *skipped);

fw_subscriber *fw_subscribe(fw_publisher *publisher);
// No audience names it afterwards.
void fw_unsubscribe(fw_subscriber *subscriber);

// Works out the visible set. Every subscriber looks once in every round, also if it is not written to.
void fw_subscriber_look(fw_subscriber *subscriber, const fw_viewpoints *viewpoints);
bool fw_subscriber_sees(const fw_subscriber *subscriber, uint32_t object);
// For this round.
void fw_subscriber_overrule(fw_subscriber *subscriber, uint32_t object, bool sees);

typedef struct fw_written_snapshot {
    fw_reader bytes; // Valid until the publisher next writes
    uint32_t label;
    uint32_t updates, postponed;
} fw_written_snapshot;

// Writes what the subscriber has not acknowledged. Past `budget` bytes, what has waited least and is farthest away is
// postponed; the owner's objects and at least one other always go. Each label must get one receipt.
fw_written_snapshot fw_subscriber_write(fw_subscriber *subscriber, const fw_command_timing *timing, size_t budget);
// Labels of other maps and subscribers are ignored.
void fw_subscriber_take_receipt(fw_subscriber *subscriber, uint32_t label, bool is_delivered);
// The client could not decode that snapshot: forget what it acknowledged, unless that was done since.
void fw_subscriber_resync(fw_subscriber *subscriber, fw_stamp failed);
// Instead of writing: fills an empty snapshot with every change, which counts as delivered. The stamp is the caller's.
void fw_subscriber_copy(fw_subscriber *subscriber, fw_snapshot *snapshot);
