// One client's part in the running map: its player, the commands that it sends and the snapshots that it gets.
#pragma once

#include "flywheel/trace.h"
#include "net/channel.h"

typedef struct fw_server fw_server;
typedef struct fw_feed fw_feed;

typedef struct fw_feed_settings {
    const char *name;
    float update_rate; // Snapshots a second; 0 for every tick
    bool lag_compensation;
    float command_rate, interp, interp_ratio; // Its cl_ convars
} fw_feed_settings;

// For a client that has loaded the map: its player joins, so game code runs. NULL if no place is free. The channel must
// last until the feed is closed, and all remote feeds must be closed before the map ends. `owner` is the caller's.
fw_feed *fw_feed_open(fw_server *server, fw_channel *channel, const fw_feed_settings *settings, void *owner);
// Its player leaves with the next tick's removals. No game code runs.
void fw_feed_close(fw_feed *feed);
void fw_feed_set(fw_feed *feed, const fw_feed_settings *settings);
fw_entity fw_feed_player(const fw_feed *feed);
// NULL for a bot, the local player, or what is no player.
void *fw_feed_owner_of(const fw_server *server, fw_entity player);

// For the channel's handler; no game code runs. False if the client broke the protocol.
bool fw_feed_take_payload(fw_feed *feed, fw_reader payload);
// A whole message whose kind is FW_MESSAGE_WORLD or above.
bool fw_feed_take_message(fw_feed *feed, fw_reader message);
void fw_feed_take_receipt(fw_feed *feed, uint32_t label, bool is_delivered);
