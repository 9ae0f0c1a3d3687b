// Writing what a client is given, and how it sees that, to a demo.
#pragma once

#include "base/os.h"
#include "client/sight.h"
#include "flywheel/client.h"
#include "replica/snapshot.h"

typedef struct fw_recorder fw_recorder;

// Takes over a new file, whose path is for messages. Frames start when there is a player to show.
void fw_start_recording(fw_client *client, fw_os_stream *file, const char *path);
// Ends the file and says so. Like all that follows, it does nothing unless the client is recording.
void fw_stop_recording(fw_client *client);
bool fw_is_recording_to(const fw_client *client, const char *path);
void fw_print_recording(const fw_client *client);

// A failure to write is logged, and stops the recording.
void fw_record_snapshot(fw_client *client, const fw_snapshot *snapshot);
// A whole message: of the roster, an event or a user message.
void fw_record_message(fw_client *client, fw_reader message);
void fw_record_predicted_event(fw_client *client, const fw_game_event *event);
void fw_record_chat(fw_client *client, const char *line);
// Once a frame, before its temporary events are fired.
void fw_record_sight(fw_client *client, const fw_sight *sight, float dt);
// Before the client forgets a map.
void fw_record_end_of_map(fw_client *client);
