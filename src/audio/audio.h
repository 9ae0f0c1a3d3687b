// Plays soundscapes on a sound device. Without one it is silent, and all else goes on.
#pragma once

#include "flywheel/console.h"
#include "level/soundscape.h"
#include "vfs/vfs.h"

typedef struct fw_audio fw_audio;

typedef struct fw_audio_desc {
    fw_console *console;
    fw_vfs *vfs;
    int loopback_rate;   // If not zero it plays to no device, and fw_audio_render() gives the mix
    bool has_no_workers; // It opens and decodes within fw_audio_update(), so that a run can be repeated
} fw_audio_desc;

// Before the configs run. The commands post requests, for fw_audio_answer().
void fw_audio_add_convars(fw_console *console);
bool fw_audio_takes(const char *kind);

// The device is opened by a worker, from the first update on.
fw_audio *fw_audio_create(const fw_audio_desc *desc);
void fw_audio_destroy(fw_audio *audio);
void fw_audio_update(fw_audio *audio, fw_soundscape *scape);
// Has every sound read again, and the loops start over.
void fw_audio_forget_files(fw_audio *audio);
// Whether a file decodes to its end.
bool fw_audio_check_file(fw_vfs *vfs, const char *path, fw_error *error);
// `audio` may be NULL.
void fw_audio_answer(fw_audio *audio, const fw_request *request);
// The values that `snd_device` can have. None while the device is being opened.
void fw_audio_list_devices(const fw_audio *audio, void (*visit)(const char *name, void *user), void *user);
// Left and right in turn. Silence until the device is open.
void fw_audio_render(fw_audio *audio, float *samples, int frames);
