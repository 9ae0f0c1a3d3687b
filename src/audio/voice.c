#include "audio/voice.h"

// Seconds to rise or fall, and for OpenAL to have mixed the end of that.
#define RAMP 0.03f
#define MIXING_LAG 0.05f
// What is left of a sound behind a wall, and of its treble there and under water.
#define WALL_GAIN 0.45f
#define WALL_TREBLE 0.03f
#define WATER_TREBLE 0.02f
// The direct sound fades with distance more than the room's does, by this power of the falloff.
#define DRYNESS 0.3f

bool fw_voice_start(fw_voice *voice, const fw_program *program) {
    *voice = (fw_voice){.program = *program, .envelope = program->start > 0 ? 0 : 1};
    alGenSources(1, &voice->source);
    if (!voice->source) {
        return false;
    }
    program->clip->users++;
    if (program->intro_clip) {
        program->intro_clip->users++;
    }
    alSourcef(voice->source, AL_ROLLOFF_FACTOR, 0);
    alSourcei(voice->source, AL_DIRECT_CHANNELS_SOFT, program->take->format.channels == 2);
    if (program->take->bytes.data) {
        voice->stream = fw_stream_create(program);
    } else {
        alSourcei(voice->source, AL_BUFFER, (ALint)program->take->buffer);
        alSourcei(voice->source, AL_LOOPING, program->repeats);
        alSourcei(voice->source, AL_SAMPLE_OFFSET, (ALint)fw_first_frame_of(program));
    }
    return true;
}

float fw_audibility(const fw_soundscape *scape, const fw_sound_source *source) {
    return fw_sound_falloff(source, scape->ears.origin) * (1 - (1 - WALL_GAIN) * source->obstruction);
}

static ALint low_pass(const fw_device *device, float gain, float treble) {
    alFilterf(device->filter, AL_LOWPASS_GAIN, fw_clamp(gain, 0, 1));
    alFilterf(device->filter, AL_LOWPASS_GAINHF, fw_clamp(treble, 0, 1));
    return (ALint)device->filter;
}

static void place(fw_voice *voice, const fw_device *device, const fw_soundscape *scape, const fw_sound_source *source,
                  float volume) {
    bool is_placed = source->place == FW_SOUND_IN_THE_WORLD, is_in_room = source->place != FW_SOUND_EVERYWHERE;
    fw_vec3 origin = is_placed ? source->origin : fw_v3(0, 0, 0);
    fw_vec3 velocity = is_placed ? source->velocity : fw_v3(0, 0, 0);
    float audibility = fw_audibility(scape, source), direct = powf(audibility, DRYNESS);
    float treble = powf(WALL_TREBLE, source->obstruction) * (scape->is_under_water && is_in_room ? WATER_TREBLE : 1);
    voice->gain = volume * powf(audibility, 1 - DRYNESS);
    alSourcei(voice->source, AL_SOURCE_RELATIVE, !is_placed);
    alSource3f(voice->source, AL_POSITION, origin.x, origin.y, origin.z);
    alSource3f(voice->source, AL_VELOCITY, velocity.x, velocity.y, velocity.z);
    alSourcef(voice->source, AL_PITCH, source->pitch);
    alSourcef(voice->source, AL_GAIN, voice->gain * voice->envelope);
    alSourcei(voice->source, AL_DIRECT_FILTER, low_pass(device, direct, treble));
    alSource3i(voice->source, AL_AUXILIARY_SEND_FILTER, is_in_room ? (ALint)device->slot : AL_EFFECTSLOT_NULL, 0,
               low_pass(device, 1, treble));
}

bool fw_voice_update(fw_voice *voice, const fw_device *device, const fw_soundscape *scape,
                     const fw_sound_source *source, float volume) {
    place(voice, device, scape, source, volume);
    bool was_paused = voice->is_paused;
    voice->is_paused = scape->is_paused && !source->ignores_pause;
    if (voice->is_paused) {
        alSourcePause(voice->source);
        return true;
    }
    voice->envelope = fw_min(voice->envelope + scape->dt / RAMP, 1);
    ALint state = 0;
    alGetSourcei(voice->source, AL_SOURCE_STATE, &state);
    if (was_paused && state == AL_PAUSED) {
        alSourcePlay(voice->source);
    }
    if (voice->stream) {
        return fw_stream_feed(voice->stream, voice->source);
    }
    if (state == AL_INITIAL) {
        alSourcePlay(voice->source);
    }
    return state != AL_STOPPED;
}

void fw_voice_fade(fw_voice *voice, float dt) {
    bool is_silent = voice->envelope < -MIXING_LAG / RAMP;
    if (is_silent && !(voice->stream && fw_stream_is_busy(voice->stream))) {
        fw_voice_free(voice);
        return;
    }
    // However long a frame is, it is told to be silent a frame before it is stopped.
    voice->envelope = voice->envelope > 0 ? fw_max(voice->envelope - dt / RAMP, 0) : voice->envelope - dt / RAMP;
    alSourcef(voice->source, AL_GAIN, voice->gain * fw_max(voice->envelope, 0));
}

void fw_voice_free(fw_voice *voice) {
    if (!voice->source) {
        return;
    }
    alDeleteSources(1, &voice->source);
    if (voice->stream) {
        fw_stream_destroy(voice->stream);
    }
    fw_clip_release(voice->program.clip);
    fw_clip_release(voice->program.intro_clip);
    *voice = (fw_voice){0};
}
