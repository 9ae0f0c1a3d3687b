// All that passes between a listen server and its own client: commands one way and snapshots the other, as copies.
#pragma once

#include "net/debug_draw.h"
#include "replica/commands.h"
#include "replica/snapshot.h"

// Messages or payloads, in order. The zero value is empty.
typedef struct fw_parcels {
    fw_buffer_of_bytes bytes;
    FW_ARRAY(uint32_t) ends;
} fw_parcels;

void fw_parcels_add(fw_parcels *parcels, const void *data, size_t size);
// Valid until the next is added.
fw_reader fw_parcel_at(const fw_parcels *parcels, uint32_t number);
void fw_parcels_clear(fw_parcels *parcels);
void fw_parcels_free(fw_parcels *parcels);

// The zero value is an idle link.
typedef struct fw_local_link {
    FW_ARRAY(fw_sent_command) commands;
    bool client_predicts;   // It then needs to know what triggers do
    bool effects_are_known; // It has been told
    bool snapshot_sent;
    fw_snapshot snapshot;
    fw_parcels messages;
    fw_debug_draw debug;
} fw_local_link;

// Leaves an idle link.
void fw_link_free(fw_local_link *link);
