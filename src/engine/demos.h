// The engine's part in demos: their commands, their maps, and playing one in place of a server.
#pragma once

#include "client/demo_playback.h"
#include "engine/engine.h"

typedef struct fw_showing {
    fw_playback *playback; // NULL for none
    char path[FW_VFS_PATH_SIZE];
    bool is_paused, wants_seek, has_told_end;
    double seek_goal;
    bool is_timed, quits_at_end;
    uint64_t frames;
    double start_time;
} fw_showing;

typedef struct fw_demos {
    fw_showing current;
    fw_showing requested; // It starts at frame.pending_map, on this level
    fw_level *requested_level;
    fw_convar *timescale, *show_info;
} fw_demos;

// demos.c
// Reads a demo and its first map, and leaves all as it was if that fails. NULL then.
fw_showing *fw_request_demo(fw_engine *engine, const char *path);
// At frame.pending_map, before the rest. A map or a connection that was asked for since wins.
void fw_start_requested_demo(fw_engine *engine);
void fw_drop_requested_demo(fw_engine *engine);
// Instead of the ticks. Gives the length of the frame in the demo's time.
double fw_play_demo_frame(fw_engine *engine, double real_dt);
// Once the map is unloaded.
void fw_end_showing(fw_engine *engine);
// Its position, length and speed.
void fw_describe_showing(const fw_engine *engine, const fw_showing *showing, char text[FW_NOTICE_SIZE]);

// demo_commands.c
void fw_add_demo_settings(fw_engine *engine);
