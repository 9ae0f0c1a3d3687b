// The sounds that have been asked for on this map, by name. Workers find, read and decode them.
#pragma once

#include "audio/decoder.h"
#include "audio/device.h"
#include "audio/names.h"
#include "base/array.h"
#include "base/jobs.h"
#include "base/name_map.h"

// One file. A short one is decoded into `buffer`; a long one keeps its `bytes`, to be streamed.
typedef struct fw_take {
    fw_sound_format format;
    ALuint buffer;
    fw_bytes bytes;
} fw_take;

typedef enum fw_clip_use {
    FW_CLIP_PLACED, // One channel
    FW_CLIP_WHOLE,
    FW_CLIP_STREAMED, // However short it is
    FW_CLIP_USE_COUNT,
} fw_clip_use;

typedef enum fw_clip_phase {
    FW_CLIP_UNLOADED,
    FW_CLIP_LOADING, // Its takes and what follows them are a worker's
    FW_CLIP_READY,
} fw_clip_phase;

typedef struct fw_clip {
    struct fw_clips *owner;
    char name[FW_SOUND_NAME_SIZE];
    fw_clip_use use;
    fw_clip_phase phase;
    fw_job_group loading;
    uint32_t users;
    int last_take;

    int take_count; // 0 if it is silent
    fw_take takes[FW_VARIANT_LIMIT];
    size_t size;
    bool is_missing;
    const char *stand_in;
    fw_error error;
} fw_clip;

// Start one with its first three members.
typedef struct fw_clips {
    fw_vfs *vfs;
    fw_jobs *jobs;
    const fw_device *device;
    FW_ARRAY(fw_clip *) all;
    fw_name_map numbers[FW_CLIP_USE_COUNT], reported;
    size_t size;
    uint32_t loading_count, warnings;
    bool has_told_of_scripts, has_told_of_limit;
} fw_clips;

// Adds a user. NULL past the limit.
fw_clip *fw_clips_take(fw_clips *clips, const char *name, fw_clip_use use);
void fw_clip_release(fw_clip *clip);
// Once a frame: takes in what has loaded, and says what went wrong.
void fw_clips_update(fw_clips *clips);
// Starts to load it, if that is needed and there is room.
bool fw_clip_is_ready(fw_clip *clip);
// Waits for the workers. No clip may have a user.
void fw_clips_clear(fw_clips *clips);
void fw_clips_print(const fw_clips *clips);
