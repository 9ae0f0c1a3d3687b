// One of the sounds that are being mixed: an OpenAL source.
#pragma once

#include "audio/stream.h"

// The zero value is free.
typedef struct fw_voice {
    ALuint source; // 0 while it is free
    fw_program program;
    fw_stream *stream;
    bool is_paused, is_dying;
    float envelope; // Rises from 0 when it starts in mid-sound, and falls when it is cut off, so that neither clicks
    float gain;     // Without that
} fw_voice;

// It uses the program's clips until it is free again. False if OpenAL has no source for it.
bool fw_voice_start(fw_voice *voice, const fw_program *program);
// False once it has played to its end. `volume` includes the player's setting, but not the distance.
bool fw_voice_update(fw_voice *voice, const fw_device *device, const fw_soundscape *scape,
                     const fw_sound_source *source, float volume);
// For one that `is_dying`. It frees it once it is silent.
void fw_voice_fade(fw_voice *voice, float dt);
void fw_voice_free(fw_voice *voice);
// The factor on its volume of distance and walls.
float fw_audibility(const fw_soundscape *scape, const fw_sound_source *source);
