// Which of a soundscape's sources get voices. One without a voice keeps its time, and comes back where it would be.
#pragma once

#include "audio/voice.h"
#include "base/hash.h"

enum {
    FW_VOICE_LIMIT = 128,
    FW_DYING_VOICE_LIMIT = 64,
};

typedef struct fw_mix_settings {
    float effects_volume, music_volume;
    uint32_t voices;
} fw_mix_settings;

// The mix's side of a source.
typedef struct fw_playing {
    uint64_t id;
    fw_program program; // It has no take until its clips have loaded
    double delay;       // The source's age when it could start
    fw_voice *voice;
    bool has_finished;
} fw_playing;

typedef struct fw_contender {
    int priority;
    float loudness;
    uint32_t number;
} fw_contender;

typedef FW_ARRAY(fw_playing) fw_playing_list;

// Start one with its clips.
typedef struct fw_mix {
    fw_clips clips;
    fw_playing_list playing, spare;
    FW_ARRAY(fw_contender) contenders;
    fw_voice voices[FW_VOICE_LIMIT + FW_DYING_VOICE_LIMIT];
    fw_random random;
} fw_mix;

// The device must have been entered for these.
void fw_mix_update(fw_mix *mix, fw_soundscape *scape, const fw_mix_settings *settings);
// Stops all, and drops the clips.
void fw_mix_clear(fw_mix *mix);
void fw_mix_print(const fw_mix *mix);
