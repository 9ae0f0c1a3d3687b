// What the server keeps for one client, and for replication as a whole.
#pragma once

#include "replica/local_link.h"
#include "replica/publisher.h"
#include "server/feed.h"

typedef FW_ARRAY(fw_sent_command) fw_command_queue;

struct fw_feed {
    fw_server *server;
    fw_channel *channel; // NULL for the local client
    void *owner;
    struct fw_server_player *player;
    fw_subscriber *subscriber;
    uint32_t owner_object; // Plus one
    float update_rate;
    bool lag_compensation;
    float own_delay; // Seconds that its settings add to the age of what it sees
    bool is_ready;   // It has the schema

    fw_command_queue commands; // By tick
    int64_t newest_tick;       // Of any command that it has sent; 0 before the first
    int64_t heard_tick;        // When that came, or it joined
    fw_command_timing timing;

    double next_snapshot;            // A tick
    bool was_large;                  // The last one wanted several datagrams
    FW_ARRAY(uint64_t) sent_effects; // A hash for each effect source; 0 for no effect
    uint32_t effect_turn;
    int64_t rationed_until; // The tick until which its client glides over gaps between updates
};

// What replication knows of one entity.
typedef struct fw_capture {
    fw_entity entity;
    uint32_t object, exact_object; // Plus one; the second is a projectile's, for its owner
    uint32_t effect_source;        // Plus one
    fw_entity owner;
    int serial;
    bool is_loose;  // It glides without a trajectory
    bool tumbles;   // As a rigid body
    bool is_pinned; // Every client needs it: a parent or a camera
} fw_capture;

typedef struct fw_effect_source {
    fw_entity entity; // None for a free place
    fw_bounds bounds;
} fw_effect_source;

typedef struct fw_replication {
    fw_schema *schema;
    fw_convar *show_digests;
    uint8_t epoch;
    uint64_t postponed; // Updates that had to wait for a later snapshot
    // Of the running map.
    fw_publisher *publisher;
    FW_ARRAY(fw_feed *) feeds;
    FW_ARRAY(fw_capture) captures; // By entity index
    FW_ARRAY(uint32_t) orphans;    // Objects to remove in the next round
    FW_ARRAY(fw_effect_source) effect_sources;
    FW_ARRAY(uint32_t) free_effect_sources;
    bool is_between_ticks; // This round is for the local client alone
    // Waiting for the next round.
    fw_parcels messages;
    FW_ARRAY(fw_entity) recipients; // Of each message
    uint32_t events_queued;
    fw_event_list temporary_events;
    FW_ARRAY(fw_entity) predicted_by; // Of each of those
    fw_buffer_of_bytes scratch;
} fw_replication;
