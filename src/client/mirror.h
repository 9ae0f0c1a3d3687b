// The client's copy of the entities that it is sent: their newest states, their bodies, and their models in the scene.
#pragma once

#include "client/drift.h"
#include "client/smoothing.h"
#include "flywheel/client.h"
#include "level/scene.h"
#include "models/cache.h"
#include "replica/replica.h"
#include "sim/timeline.h"

// The lists that an entity is in while it needs work.
typedef enum fw_mirror_list {
    FW_LIST_LIVELY,   // Its drawn pose may change from frame to frame
    FW_LIST_CHANGED,  // The game has yet to hear of it
    FW_LIST_FOG,      // It may set the fog
    FW_LIST_ANIMATED, // Its model plays a clip
    FW_LIST_COUNT,
} fw_mirror_list;

// How a player or a loose entity is kept from jumping.
typedef struct fw_glide {
    fw_drift drift;
    fw_pose pose;  // In the last frame, without that
    fw_stamp seen; // The later snapshot of that frame; 0 before the first
    fw_stamp step; // Of the last update that came after a gap

    // A prop near the own player is drawn ahead, at their time.
    bool is_ahead;
    uint64_t near_frame; // The last in which it was listed, at `near_place`
    int near_place, placements;
    fw_pose predicted; // For `tick`
    fw_vec3 velocity;
    int64_t tick;
} fw_glide;

typedef struct fw_mirrored {
    fw_client_entity shown; // First, so that the game's pointer leads back here
    uint32_t object, layout;
    fw_layout_kind kind;
    const fw_entity_class *type; // NULL if this side has no such class
    fw_stamp first_stamp, stamp; // Of its coming, and of its last change
    fw_stamp loose_stamp;        // Since when it has been loose, under this parent; 0 if since it came
    union fw_mirrored_state {
        fw_entity_state entity;
        fw_player_state player;
        fw_projectile_state projectile;
    } state;
    void *data;
    const fw_model_data *model_file, *skinned_model;
    const fw_model_solids *model_solids;
    float model_scale;
    fw_clip_run playback, earlier_playback;
    uint32_t places[FW_LIST_COUNT], scene_place, prop_place; // Plus one
    uint32_t part;                                           // In the timeline, if `part_round` is the mirror's
    int depth;
    uint64_t part_round, drawn_frame;

    // One that is not loose is drawn between its poses at two ticks, in its parent's frame.
    fw_trajectory expected; // Its trajectory, as the predicted player has held it up
    fw_pose previous_local, local;
    int64_t posed_tick;
    int posed_placements;
    fw_entity posed_parent;
    fw_smoothing smoothing;
    fw_glide glide;
} fw_mirrored;

typedef FW_ARRAY(fw_mirrored *) fw_mirrored_list;

// Start one with `level`, `replica` and its space's members.
typedef struct fw_mirror {
    const fw_level *level;
    fw_replica *replica;
    fw_model_cache *model_cache;
    fw_space space;
    fw_timeline timeline;
    uint64_t timeline_round, frame;
    int64_t posed_tick; // That the last frame was drawn at

    fw_mirrored_list by_object, by_entity; // With gaps. Own projectiles are in the first alone
    fw_mirrored_list lists[FW_LIST_COUNT], projectiles;
    fw_mirrored_list entering, leaving; // With the snapshot that is being read
    FW_ARRAY(fw_scene_model) models;
    FW_ARRAY(fw_scene_prop) props;
    fw_mirrored_list model_owners, prop_owners;
    FW_ARRAY(char) scratch;
} fw_mirror;

typedef void fw_tell_news(void *user, const fw_client_entity *entity, fw_entity_news news);

void fw_mirror_free(fw_mirror *mirror);
// NULL if it is not sent.
fw_mirrored *fw_mirror_find(const fw_mirror *mirror, fw_entity entity);
// In the order of their slots: start with NULL, and stop at NULL.
const fw_mirrored *fw_mirror_next_player(const fw_mirror *mirror, const fw_mirrored *previous);

// Reading a snapshot: each object's newest version in turn, and then what came and went.
void fw_mirror_take(fw_mirror *mirror, uint32_t object, fw_version version, fw_tell_news *tell, void *user);
void fw_mirror_add_and_drop(fw_mirror *mirror, fw_tell_news *tell, void *user);
void fw_mirror_tell_changes(fw_mirror *mirror, fw_tell_news *tell, void *user);

fw_entity fw_handle_in(fw_layout_kind kind, const union fw_mirrored_state *state);
// Sets its drawn pose. One whose parent is not sent has no place, and is hidden.
void fw_mirror_place(fw_mirror *mirror, fw_mirrored *entity, fw_pose pose, bool has_place);
void fw_mirror_enlist(fw_mirror *mirror, fw_mirrored *entity, fw_mirror_list list);
void fw_mirror_delist(fw_mirror *mirror, fw_mirrored *entity, fw_mirror_list list);
// The stock classes are not the engine's own, so their fields are found by name. One that it lacks leaves `value` as it
// is. The entity must have `data`.
void fw_read_mirrored_field(const fw_mirrored *entity, const char *name, fw_type type, void *value, size_t size);
// Its body at the pose in its newest state, as if it had no parent.
fw_body fw_mirrored_body(const fw_mirror *mirror, const fw_mirrored *entity);

// movers.c: fills the timeline with what moves or has a parent, and puts it at the end of a tick.
void fw_mirror_start_timeline(fw_mirror *mirror, int64_t tick);
// After the timeline has been advanced.
void fw_mirror_expect_trajectories(fw_mirror *mirror);
