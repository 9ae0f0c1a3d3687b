// A publisher on a row of rooms, each of which sees its neighbours, and clients of it.
#pragma once

#include "base/hash.h"
#include "replica/publisher.h"
#include "replica/replica.h"
#include "support/support.h"

enum {
    ROOMS = 8,
    ROOM_LENGTH = 1024, // Along X, from 0. Below 0 is a wall
    EPOCH = 7,
    FIRST_TICK = 1000,
    AMPLE = 1 << 20, // As a budget
};

// The data of the classes "crate", "rocket" and "player".
typedef struct cargo {
    const char *label;
    int64_t due;
    int count, secret, guess, private_count;
    float exact, coarse;
    fw_vec3 aim;
    fw_angles tilt;
    fw_color tint;
    fw_entity friend;
    bool open;
} cargo;

typedef struct stage {
    fw_registry *registry;
    fw_schema *schema;
    fw_level *level;
    fw_publisher *publisher;
    fw_stamp stamp;
    uint32_t crate, rocket, player, owner; // Layouts
} stage;

typedef struct viewer {
    fw_subscriber *subscriber;
    fw_replica *replica;
    fw_snapshot snapshot;
} viewer;

fw_registry *cargo_registry(void);
fw_level *row_of_rooms(void);
// It takes both. The first round has begun.
stage stage_of(fw_registry *registry, fw_level *level);
stage make_stage(void);
void free_stage(stage *s);
void next_round(stage *s);

fw_vec3 in_room(int room);
void place_object(stage *s, uint32_t object, fw_vec3 origin);
// Sets it as a loose crate that holds `count`, and places it.
void set_crate(stage *s, uint32_t object, fw_vec3 origin, int count);
uint32_t add_crate(stage *s, fw_vec3 origin, int count);

fw_replica *replica_of(const stage *s, const fw_registry *registry);
viewer make_viewer(stage *s);
void free_viewer(viewer *v);
void look_from(viewer *v, fw_vec3 eye);
// Looks, and gets and acknowledges a snapshot.
fw_written_snapshot deliver(viewer *v, fw_vec3 eye, size_t budget);
bool has_object(const viewer *v, uint32_t object);
// The newest. `state` may be NULL.
cargo cargo_of(const viewer *v, uint32_t object, void *state);

// Flips bits, overwrites a run or cuts it short. The copy is exactly as long as it says, and is for fw_free().
fw_reader mutated(fw_random *random, fw_reader bytes);
