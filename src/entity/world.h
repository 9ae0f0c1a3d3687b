// The entities of one map. Nothing here is visited per tick unless it changed, thinks or moves.
#pragma once

#include "base/hash.h"
#include "entity/names.h"
#include "entity/queue.h"
#include "entity/registry.h"
#include "entity/trajectory.h"
#include "entity/value.h"
#include "flywheel/log.h"
#include "flywheel/world.h"
#include "models/cache.h"

#define FW_NO_INDEX UINT32_MAX
// Far outside any map, and small enough that sums of such places stay finite.
#define FW_PLACE_LIMIT 1e9f

enum {
    FW_RECORDS_PER_PAGE = 256,
    FW_RECENT_TARGETS = 32,
};

// Who has yet to hear that an entity's place, shape or look changed.
typedef enum fw_watcher {
    FW_WATCHER_SPACE,
    FW_WATCHER_CLIENTS,
    FW_WATCHER_PROPS, // Nobody reads this list until the map has a prop
    FW_WATCHER_COUNT,
} fw_watcher;

typedef struct fw_entity_record {
    // What delivering an event reads comes first, to share a cache line.
    _Alignas(64) fw_entity handle;
    const fw_entity_class *type; // NULL while the slot is free
    void *data;
    struct {
        uint32_t name, previous, next;
    } links[2];                 // By fw_name_list
    uint32_t newest_connection; // Of any of its outputs: only a hint of where they lie in memory
    bool spawned, activated, unstoppable, blocked;
    bool changed[FW_WATCHER_COUNT];

    fw_common common;
    int alpha;
    fw_output on_user[4];
    uint32_t brush_model;  // Or FW_LEVEL_NONE
    uint32_t level_entity; // Or FW_LEVEL_NONE
    uint32_t first_child, previous_sibling, next_sibling;
    uint32_t think_place; // In the think heap, or FW_NO_INDEX
    uint32_t mover_place; // In `movers`, or FW_NO_INDEX
    uint32_t next_free;
    fw_trajectory trajectory;
    fw_entity blocker;     // Of this tick's step; `blocked` is what its class was last told
    fw_pose previous_pose; // Where it was before it moved in `moved_tick`
    int64_t moved_tick;
    uint32_t placements; // Counts its jumps
    int mover_order;     // Rises along `movers`
    const fw_model_data *model_file;
    const fw_model_solids *model_solids; // Once fw_model_solids_of() has been asked
    fw_model_shape model_shape;
    int skin;
    fw_clip_run playback;
    bool has_own_box;
} fw_entity_record;

typedef struct fw_connection {
    uint32_t target, input; // Names
    const char *parameter;  // NULL passes the output's own value on
    fw_moment delay;
    int times_left; // Below zero: no limit
    uint32_t listener;
    uint32_t older;
} fw_connection;

typedef struct fw_listener_entry {
    fw_listener *function; // NULL once it is disconnected
    void *user;
    int64_t token;
    uint32_t uses; // By its connection and by queued events; the next free entry once that is zero
} fw_listener_entry;

typedef struct fw_think {
    fw_moment due;
    uint32_t index;
} fw_think;

typedef struct fw_world_desc {
    const fw_registry *registry;
    const fw_level *level;
    const fw_collision *collision;
    fw_model_cache *models;
    double tick_rate;
    int64_t first_tick;
    uint32_t player_slots; // Entities 1 to this are kept for players
    void *user;
    struct fw_server *server;
    // For "!picker" and "!pvsplayer", which need space and sight.
    fw_entity (*find_by_sight)(fw_world *world, fw_target_kind kind, const fw_signal *context);
} fw_world_desc;

typedef FW_ARRAY(uint32_t) fw_index_list;

struct fw_world {
    fw_world_desc desc;
    int64_t tick;
    fw_random random;
    int developer; // 1 reports inputs that reach nobody; 2 traces all I/O
    bool ending;   // Nothing more can be made

    fw_entity_record *pages[FW_ENTITY_LIMIT / FW_RECORDS_PER_PAGE];
    uint32_t slot_count, entity_count;
    uint32_t first_free;
    fw_arena data_arena;
    void **free_data; // By class: a list through the blocks themselves
    fw_index_list removals, movers, changes[FW_WATCHER_COUNT];
    uint32_t motions_begun;

    fw_names names;
    fw_name_map warnings;
    char converted_text[FW_VALUE_TEXT_SIZE];

    FW_ARRAY(fw_think) thinks;
    // Whose think or arrival is being called, and the exact moment that it was due.
    struct fw_cause {
        uint32_t index;
        fw_moment moment;
    } thinking, arriving;

    FW_ARRAY(fw_connection) connections;
    FW_ARRAY(fw_listener_entry) listeners;
    uint32_t first_free_connection, first_free_listener;
    fw_event_queue queue;
    FW_ARRAY(fw_entity) recipients;
    struct fw_cascade {
        bool running, cut;
        uint32_t depth, events;
        int64_t wary_until;
        fw_entity recent[FW_RECENT_TARGETS];
    } cascade; // The pass over the queue that is under way
    uint64_t events_delivered;
};

// It starts with the world entity alone.
fw_world *fw_world_create(const fw_world_desc *desc);
void fw_world_spawn_level(fw_world *world);
void fw_world_destroy(fw_world *world);
// In one of the slots that are kept for players.
fw_entity fw_create_player_entity(fw_world *world, uint32_t slot);
void fw_remove_player_entity(fw_world *world, fw_entity player);

void fw_run_thinks(fw_world *world);
void fw_run_events(fw_world *world);
void fw_run_removals(fw_world *world);
uint64_t fw_hash_world(fw_world *world, uint64_t hash);

static inline fw_entity_record *fw_record_at(const fw_world *world, uint32_t index) {
    return &world->pages[index / FW_RECORDS_PER_PAGE][index % FW_RECORDS_PER_PAGE];
}

// NULL if the entity is none or gone.
static inline fw_entity_record *fw_record_of(const fw_world *world, fw_entity entity) {
    if (!world || entity.index >= world->slot_count) {
        return NULL;
    }
    fw_entity_record *record = fw_record_at(world, entity.index);
    return record->type && record->handle.generation == entity.generation ? record : NULL;
}

// The top of its line of parents. NULL gives NULL.
static inline const fw_entity_record *fw_root_of(const fw_world *world, const fw_entity_record *record) {
    while (record && fw_record_of(world, record->common.parent)) {
        record = fw_record_of(world, record->common.parent);
    }
    return record;
}

// Only clients have yet to hear that it changed.
void fw_note_news(fw_world *world, fw_entity_record *record);

// Whoever has an entity's data may write its networked fields.
static inline fw_self fw_self_for(fw_world *world, const fw_entity_record *record) {
    if (record->type->is_networked) {
        fw_note_news(world, fw_record_at(world, record->handle.index));
    }
    return (fw_self){world, record->handle, record->data};
}

static inline bool fw_is_player_slot(const fw_world *world, uint32_t index) {
    return index >= 1 && index <= world->desc.player_slots;
}

static inline fw_moment fw_now(const fw_world *world) {
    return fw_moment_of_tick(world->tick);
}

static inline void *fw_field_address(fw_entity_record *record, const fw_class_field *field) {
    return (field->declarer ? (char *)record->data : (char *)record) + field->desc.offset;
}

void fw_note_change(fw_world *world, fw_entity_record *record);
void fw_note_for(fw_world *world, fw_entity_record *record, fw_watcher watcher);

// models.c: its brush model, or the hulls or triangles of its model file.
fw_shape fw_shape_of(const fw_world *world, const fw_entity_record *record);
// NULL unless its shape comes from a model file.
const fw_model_solids *fw_model_solids_of(const fw_world *world, const fw_entity_record *record);
// After a change of its model's name; and of its scale, kind of shape or box.
void fw_refresh_model_file(fw_world *world, fw_entity_record *record);
void fw_refresh_model_shape(fw_world *world, fw_entity_record *record);

// names.c
void fw_names_start(fw_world *world);
void fw_names_free(fw_names *names);
uint32_t fw_name_id(fw_world *world, const char *text);
// Moves the entity to the end of that name's list. The empty name has no list.
void fw_list_under_name(fw_world *world, fw_entity_record *record, fw_name_list list, const char *text);

// targets.c: appends what a name stands for to `recipients`.
void fw_resolve_target(fw_world *world, const fw_name *name, const fw_signal *context);
fw_target_kind fw_target_kind_of(const char *text);

// fields.c: the value has the field's type.
void fw_write_field(fw_world *world, fw_entity_record *record, const fw_class_field *field, fw_value value);

// connections.c
bool fw_add_connection(fw_world *world, fw_entity_record *record, fw_output *output, const char *text);
void fw_drop_connections(fw_world *world, fw_entity_record *record);
void fw_release_listener(fw_world *world, uint32_t listener);

// events.c
bool fw_queue_event(fw_world *world, fw_event *event, fw_moment delay);

// poses.c: gives an entity a new local pose, and its children their new places. A glide is drawn blended; a jump is
// not.
void fw_place(fw_world *world, fw_entity_record *record, fw_pose local_pose, bool glide);
// Where it was at the end of the previous tick, or has jumped to since.
fw_pose fw_pose_before_tick(const fw_world *world, const fw_entity_record *record);
// Its trajectory; while it is still, one whose `from` is its local pose.
fw_trajectory fw_motion_of(const fw_entity_record *record);
// Ends the entity's segment, and calls `arrived`, if its time is up.
void fw_check_arrival(fw_world *world, fw_entity_record *record);
// Drops from `movers` those that have stopped.
void fw_prune_movers(fw_world *world);

// report.c
enum {
    FW_LABEL_SIZE = 160
};
// "func_door 'gate'", or "func_door #12" without a name.
const char *fw_entity_label(const fw_world *world, fw_entity entity, char label[FW_LABEL_SIZE]);
// True only the first time that this pair of texts is given.
bool fw_first_warning(fw_world *world, const char *about, const char *what);
// Starts the warning with the entity's place in the map and its label.
void fw_warn_about(const fw_world *world, const fw_entity_record *record, const char *format, ...) FW_PRINTF(3, 4);
void fw_dump_entity(fw_world *world, fw_entity entity);
