// Playing on a remote server, as the connection and the frame see the client. `now` is the engine's clock.
#pragma once

#include "flywheel/client.h"
#include "net/channel.h"

enum {
    FW_TICKS_PER_FRAME_LIMIT = 8
};

// Where commands go from now on. NULL is the local link.
void fw_client_set_channel(fw_client *client, fw_channel *channel);

// For the channel's handler. They only keep the bytes, for fw_client_read().
void fw_client_take_payload(fw_client *client, double now, fw_reader payload);
// A whole message whose kind is FW_MESSAGE_WORLD or above.
void fw_client_take_message(fw_client *client, fw_reader message);
// Why the server's data was refused, which should end the connection; NULL while all is well.
const char *fw_client_fault(const fw_client *client);

// Once a frame, instead of the engine's accumulator: moves the steered clocks on, and gives how many ticks are due.
// fw_client_read() must run in every frame, also when that is none.
int fw_client_take_due_ticks(fw_client *client, double now);
// How far the steered clock is between two ticks.
float fw_client_alpha(const fw_client *client);
// Ticks a second; 0 until the server has said.
double fw_client_tick_rate(const fw_client *client);
// Whether it has a player to show.
bool fw_client_is_playing(const fw_client *client);

typedef struct fw_client_stats {
    uint64_t commands, snapshots, resyncs;
    uint64_t predicted_commands; // Each counts once, however often it is replayed
    uint64_t prediction_errors;  // Times that the server's word changed what a command had been predicted to do
    uint64_t extrapolated_frames;
    uint32_t pending_commands, entities, snapshot_bytes; // Now, or in the newest snapshot
    float last_error;                                    // Units
    float interpolation_delay, command_lead;             // Seconds: behind arriving snapshots; early at the server
} fw_client_stats;

fw_client_stats fw_client_stats_of(const fw_client *client);
