#include "audio/audio.h"

#include "audio/mix.h"
#include "base/text.h"
#include "base/thread.h"

enum {
    WORKER_COUNT = 2 // So that a long load does not hold the streams up
};
// Seconds that a sound waits for the device to open.
#define PATIENCE 1.0

typedef enum audio_phase {
    CLOSED,
    OPENING, // The device and the error are a worker's
    PLAYING,
    FAILED,
} audio_phase;

struct fw_audio {
    fw_audio_desc desc;
    fw_convar *volume, *effects_volume, *music_volume, *hrtf, *device_name, *voices, *reverb, *doppler;
    fw_jobs *jobs;
    audio_phase phase;
    fw_job_group opening;
    fw_device_settings settings;
    fw_device device;
    fw_error error;
    uint32_t generation;
    bool files_have_changed;
    fw_mix mix;
};

void fw_audio_add_convars(fw_console *console) {
    const uint32_t saved = FW_CVAR_ARCHIVE, saved_whole = FW_CVAR_ARCHIVE | FW_CVAR_INTEGER;
    const fw_convar_desc convars[] = {
        {"volume", "0.8", "Of all sound", saved, .max = 1},
        {"snd_sfxvolume", "1", "Of all but music", saved, .max = 1},
        {"snd_musicvolume", "0.6", "Of music", saved, .max = 1},
        {"snd_hrtf", "-1", "Three dimensions for headphones: 1 on, 0 off, -1 if the device is known to be such",
         saved_whole, .min = -1, .max = 1},
        {"snd_device", "", "The sound device's name; empty for the system's choice", .flags = saved},
        {"snd_voices", "64", "Most sounds that are mixed at once", saved_whole, .min = 1, .max = FW_VOICE_LIMIT},
        {"snd_reverb", "1", "A factor on the sound of the room", saved, .max = 2},
        {"snd_doppler", "1", "A factor on how motion changes pitch", saved, .max = 1},
    };
    for (size_t i = 0; i < FW_COUNT(convars); i++) {
        fw_add_convar(console, &convars[i]);
    }
    fw_add_command(console, &(fw_command_desc){.name = "snd_restart", .help = "Open the sound device anew"});
    fw_add_command(console, &(fw_command_desc){
                                .name = "snd_list",
                                .help = "snd_list [devices]: print the voices and the loaded sounds, or the devices"});
}

bool fw_audio_takes(const char *kind) {
    return fw_name_equal(kind, "snd_restart") || fw_name_equal(kind, "snd_list");
}

fw_audio *fw_audio_create(const fw_audio_desc *desc) {
    fw_audio *audio = FW_NEW(FW_MEM_SOUND, fw_audio);
    audio->desc = *desc;
    audio->volume = fw_find_convar(desc->console, "volume");
    audio->effects_volume = fw_find_convar(desc->console, "snd_sfxvolume");
    audio->music_volume = fw_find_convar(desc->console, "snd_musicvolume");
    audio->hrtf = fw_find_convar(desc->console, "snd_hrtf");
    audio->device_name = fw_find_convar(desc->console, "snd_device");
    audio->voices = fw_find_convar(desc->console, "snd_voices");
    audio->reverb = fw_find_convar(desc->console, "snd_reverb");
    audio->doppler = fw_find_convar(desc->console, "snd_doppler");
    audio->jobs = desc->has_no_workers ? NULL : fw_jobs_start(WORKER_COUNT);
    audio->mix.clips = (fw_clips){desc->vfs, audio->jobs, .device = &audio->device};
    return audio;
}

static void close_device(fw_audio *audio) {
    if (audio->device.context) {
        fw_device_enter(&audio->device);
        fw_mix_clear(&audio->mix);
        fw_device_leave();
    }
    fw_device_close(&audio->device);
    audio->phase = CLOSED;
}

void fw_audio_destroy(fw_audio *audio) {
    if (audio->phase != OPENING) {
        close_device(audio);
    }
    // A driver may hang in its opening. What it uses is then left to it.
    if (!audio->jobs || fw_jobs_stop(audio->jobs, FW_THREAD_STOP_SECONDS)) {
        fw_device_close(&audio->device);
        fw_free(audio);
    }
}

static void open_device(void *user, uint32_t index) {
    (void)index;
    fw_audio *audio = user;
    fw_device_open(&audio->device, &audio->settings, &audio->error);
}

static void follow_device(fw_audio *audio) {
    fw_device_settings wanted = {.hrtf = fw_convar_int(audio->hrtf), .loopback_rate = audio->desc.loopback_rate};
    fw_copy_text(wanted.name, sizeof wanted.name, fw_convar_text(audio->device_name));
    if (audio->phase != OPENING &&
        (wanted.hrtf != audio->settings.hrtf || strcmp(wanted.name, audio->settings.name) != 0)) {
        close_device(audio);
    }
    if (audio->phase == CLOSED) {
        audio->settings = wanted;
        audio->phase = OPENING;
        fw_jobs_submit(audio->jobs, &audio->opening, open_device, audio, 1);
    }
    if (audio->phase == OPENING && fw_job_group_done(&audio->opening)) {
        audio->phase = audio->device.context ? PLAYING : FAILED;
    } else if (audio->phase == PLAYING && !fw_device_is_connected(&audio->device)) {
        close_device(audio);
        audio->phase = FAILED;
        fw_error_set(&audio->error, "the device has gone");
    } else {
        return;
    }
    if (audio->phase == FAILED) {
        fw_print("No sound: %s. snd_restart tries again", audio->error.message);
    }
}

void fw_audio_update(fw_audio *audio, fw_soundscape *scape) {
    follow_device(audio);
    if (audio->phase != PLAYING) {
        for (uint32_t i = 0; i < scape->source_count; i++) {
            fw_sound_source *source = &scape->sources[i];
            source->has_ended = source->repeat == FW_SOUND_ONCE && (audio->phase == FAILED || source->age > PATIENCE);
        }
        return;
    }
    fw_device_enter(&audio->device);
    if (audio->generation != scape->generation || audio->files_have_changed) {
        audio->files_have_changed = false;
        audio->generation = scape->generation;
        fw_mix_clear(&audio->mix);
    }
    fw_device_set_listener(&audio->device, scape, fw_convar_float(audio->volume), fw_convar_float(audio->doppler),
                           fw_convar_float(audio->reverb));
    fw_mix_update(&audio->mix, scape,
                  &(fw_mix_settings){fw_convar_float(audio->effects_volume), fw_convar_float(audio->music_volume),
                                     (uint32_t)fw_convar_int(audio->voices)});
    fw_device_leave();
}

void fw_audio_forget_files(fw_audio *audio) {
    audio->files_have_changed = true;
}

bool fw_audio_check_file(fw_vfs *vfs, const char *path, fw_error *error) {
    enum {
        FILE_LIMIT = 256 << 20,
        BLOCK = 4096
    };
    fw_bytes bytes;
    if (!fw_vfs_read(vfs, path, FILE_LIMIT, &bytes, error)) {
        return false;
    }
    fw_sound_format format;
    fw_error cause = {"it is cut short"};
    fw_decoder *decoder = fw_decoder_open(bytes, true, &format, &cause);
    int16_t samples[BLOCK];
    bool has_end = decoder && fw_decoder_seek(decoder, format.frames > BLOCK ? format.frames - BLOCK : 0) &&
                   fw_decoder_read(decoder, samples, BLOCK) > 0;
    if (decoder) {
        fw_decoder_close(decoder);
    }
    fw_free(bytes.data);
    return has_end || fw_fail(error, "%s: %s", path, cause.message);
}

void fw_audio_list_devices(const fw_audio *audio, void (*visit)(const char *name, void *user), void *user) {
    const char *name = audio->phase == OPENING ? NULL : alcGetString(NULL, ALC_ALL_DEVICES_SPECIFIER);
    for (; name && *name; name += strlen(name) + 1) {
        visit(name, user);
    }
}

static void print_device(const char *name, void *user) {
    (void)user;
    fw_print("snd_device \"%s\"", name);
}

void fw_audio_answer(fw_audio *audio, const fw_request *request) {
    if (!audio || audio->phase == OPENING) {
        fw_print("%s: %s", request->kind, audio ? "the device is being opened" : "there is no sound without a window");
    } else if (fw_name_equal(request->kind, "snd_restart")) {
        close_device(audio);
    } else if (fw_name_equal(request->payload, "devices")) {
        fw_audio_list_devices(audio, print_device, NULL);
    } else if (audio->phase == PLAYING) {
        fw_device_print(&audio->device);
        fw_mix_print(&audio->mix);
    } else {
        fw_print("device: none");
    }
}

void fw_audio_render(fw_audio *audio, float *samples, int frames) {
    if (audio->phase == PLAYING) {
        alcRenderSamplesSOFT(audio->device.handle, samples, frames);
    } else {
        memset(samples, 0, 2 * (size_t)frames * sizeof *samples);
    }
}
