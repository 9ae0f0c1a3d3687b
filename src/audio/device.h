// An OpenAL Soft device, with its context and its one reverb.
#pragma once

#define AL_ALEXT_PROTOTYPES
#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>

#include "base/error.h"
#include "level/soundscape.h"

typedef struct fw_device_settings {
    char name[256];    // Empty for the system's own choice
    int hrtf;          // 0 off, 1 on, -1 with headphones
    int loopback_rate; // If not zero, it is no device but memory
} fw_device_settings;

typedef struct fw_reverb {
    float gain, decay_time, treble_ratio, delay;
} fw_reverb;

typedef struct fw_device {
    ALCdevice *handle;
    ALCcontext *context; // NULL unless it is open
    ALuint slot, effect, filter;
    fw_reverb reverb;
} fw_device;

// This may take long.
bool fw_device_open(fw_device *device, const fw_device_settings *settings, fw_error *error);
void fw_device_close(fw_device *device);
bool fw_device_is_connected(const fw_device *device);
void fw_device_print(const fw_device *device);

// Calls into OpenAL go between these two. They set the context for one thread, and leave that of the process alone.
void fw_device_enter(const fw_device *device);
void fw_device_leave(void);

// `reverb` is a factor on the room's sound.
void fw_device_set_listener(fw_device *device, const fw_soundscape *scape, float volume, float doppler, float reverb);
fw_reverb fw_reverb_of(const fw_soundscape *scape);
