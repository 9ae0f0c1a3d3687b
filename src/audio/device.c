#include "audio/device.h"

#include <stdarg.h>

#include "base/library.h"

#define METRES_PER_UNIT 0.0254f
#define SPEED_OF_SOUND 343.0f
// The share of a sound that a wall swallows, with all that stands in a room counted in.
#define ABSORPTION 0.45f

void fw_device_enter(const fw_device *device) {
    alcSetThreadContext(device->context);
}

void fw_device_leave(void) {
    alcSetThreadContext(NULL);
}

static ALCcontext *create_context(ALCdevice *handle, const fw_device_settings *settings) {
    ALCint hrtf = settings->hrtf < 0 ? ALC_DONT_CARE_SOFT : settings->hrtf > 0;
    // clang-format off
    ALCint attributes[] = {
        ALC_HRTF_SOFT, hrtf,
        ALC_OUTPUT_LIMITER_SOFT, ALC_TRUE,
        settings->loopback_rate ? ALC_FREQUENCY : 0, settings->loopback_rate, // A real device's list ends here
        ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT,
        ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT,
        0,
    };
    // clang-format on
    return alcCreateContext(handle, attributes);
}

typedef void alsa_handler(const char *file, int line, const char *function, int code, const char *format,
                          va_list arguments);

static void ignore_alsa_error(const char *file, int line, const char *function, int code, const char *format,
                              va_list arguments) {
    (void)file, (void)line, (void)function, (void)code, (void)format, (void)arguments;
}

// With no card, ALSA would print a page. Its handler is this thread's own.
static ALCdevice *open_quietly(const char *name) {
    alsa_handler *(*set_handler)(alsa_handler *) = NULL;
    fw_error ignored;
    bool has_alsa =
        fw_load_library("libasound.so.2", &(fw_library_function){"snd_lib_error_set_local", &set_handler}, 1, &ignored);
    alsa_handler *usual = has_alsa ? set_handler(ignore_alsa_error) : NULL;
    ALCdevice *handle = alcOpenDevice(*name ? name : NULL);
    if (has_alsa) {
        set_handler(usual);
    }
    return handle;
}

bool fw_device_open(fw_device *device, const fw_device_settings *settings, fw_error *error) {
    *device = (fw_device){0};
    device->handle = settings->loopback_rate ? alcLoopbackOpenDeviceSOFT(NULL) : open_quietly(settings->name);
    if (!device->handle) {
        return *settings->name ? fw_fail(error, "cannot open the device '%s'", settings->name)
                               : fw_fail(error, "there is no device");
    }
    device->context = create_context(device->handle, settings);
    if (!device->context) {
        fw_device_close(device);
        return fw_fail(error, "the device cannot start");
    }
    fw_device_enter(device);
    alDistanceModel(AL_NONE); // None of OpenAL's falls to silence and sounds natural
    alSpeedOfSound(SPEED_OF_SOUND / METRES_PER_UNIT);
    alListenerf(AL_METERS_PER_UNIT, METRES_PER_UNIT);
    alGenAuxiliaryEffectSlots(1, &device->slot);
    alGenEffects(1, &device->effect);
    alEffecti(device->effect, AL_EFFECT_TYPE, AL_EFFECT_REVERB);
    alEffecti(device->effect, AL_REVERB_DECAY_HFLIMIT, AL_FALSE);
    alGenFilters(1, &device->filter);
    alFilteri(device->filter, AL_FILTER_TYPE, AL_FILTER_LOWPASS);
    fw_device_leave();
    return true;
}

void fw_device_close(fw_device *device) {
    if (device->context) {
        fw_device_enter(device);
        alDeleteAuxiliaryEffectSlots(1, &device->slot);
        alDeleteEffects(1, &device->effect);
        alDeleteFilters(1, &device->filter);
        fw_device_leave();
        alcDestroyContext(device->context);
    }
    if (device->handle) {
        alcCloseDevice(device->handle);
    }
    *device = (fw_device){0};
}

static ALCint figure_of(const fw_device *device, ALCenum name) {
    ALCint value = 0;
    alcGetIntegerv(device->handle, name, 1, &value);
    return value;
}

bool fw_device_is_connected(const fw_device *device) {
    return figure_of(device, ALC_CONNECTED);
}

void fw_device_print(const fw_device *device) {
    fw_print("device: %s, %d Hz, HRTF %s, reverb %.2f s at %.2f",
             alcGetString(device->handle, ALC_ALL_DEVICES_SPECIFIER), figure_of(device, ALC_FREQUENCY),
             figure_of(device, ALC_HRTF_SOFT) ? "on" : "off", device->reverb.decay_time, device->reverb.gain);
}

// Sabine's formula, with twice the mean distance to the walls as the mean free path. What is open swallows all.
fw_reverb fw_reverb_of(const fw_soundscape *scape) {
    if (scape->is_under_water) {
        return (fw_reverb){.gain = 0.4f, .decay_time = 1.4f, .treble_ratio = 0.1f, .delay = 0.01f};
    }
    float path = 2 * scape->room.size * METRES_PER_UNIT, closed = 1 - scape->room.openness;
    float absorption = 1 - closed * (1 - ABSORPTION);
    return (fw_reverb){
        .gain = path > 0 ? 0.25f * closed * closed : 0,
        .decay_time = fw_clamp(0.161f * path / (4 * absorption), 0.1f, 5),
        .treble_ratio = 0.65f,
        .delay = fw_clamp(path / SPEED_OF_SOUND / 2, 0.002f, 0.08f),
    };
}

static bool differs(float a, float b) {
    return fabsf(a - b) > 0.05f * fw_max(a, b);
}

// Each change has OpenAL fade between two sets of delay lines, so small ones are left out.
static void set_reverb(fw_device *device, fw_reverb reverb) {
    const fw_reverb *old = &device->reverb;
    if (!differs(reverb.gain, old->gain) && !differs(reverb.decay_time, old->decay_time) &&
        !differs(reverb.treble_ratio, old->treble_ratio)) {
        return;
    }
    device->reverb = reverb;
    alEffectf(device->effect, AL_REVERB_GAIN, fw_min(reverb.gain, 1));
    // The density sets how long the delay lines are. OpenAL Soft 1.19 aborts if the treble dies within one of them.
    alEffectf(device->effect, AL_REVERB_DENSITY, fw_min(powf(reverb.decay_time * reverb.treble_ratio, 3), 1));
    alEffectf(device->effect, AL_REVERB_GAINHF, 0.6f);
    alEffectf(device->effect, AL_REVERB_DECAY_TIME, reverb.decay_time);
    alEffectf(device->effect, AL_REVERB_DECAY_HFRATIO, reverb.treble_ratio);
    alEffectf(device->effect, AL_REVERB_REFLECTIONS_GAIN, 0.3f);
    alEffectf(device->effect, AL_REVERB_REFLECTIONS_DELAY, reverb.delay);
    alEffectf(device->effect, AL_REVERB_LATE_REVERB_DELAY, reverb.delay / 2);
    alAuxiliaryEffectSloti(device->slot, AL_EFFECTSLOT_EFFECT, (ALint)device->effect);
}

void fw_device_set_listener(fw_device *device, const fw_soundscape *scape, float volume, float doppler, float reverb) {
    fw_axes axes = fw_angles_to_axes(scape->ears.angles);
    alListenerfv(AL_ORIENTATION,
                 (const float[]){axes.forward.x, axes.forward.y, axes.forward.z, axes.up.x, axes.up.y, axes.up.z});
    alListener3f(AL_POSITION, scape->ears.origin.x, scape->ears.origin.y, scape->ears.origin.z);
    alListener3f(AL_VELOCITY, scape->velocity.x, scape->velocity.y, scape->velocity.z);
    alListenerf(AL_GAIN, volume);
    alDopplerFactor(doppler);
    fw_reverb room = fw_reverb_of(scape);
    room.gain *= reverb;
    set_reverb(device, room);
}
