#include "audio/clips.h"

#include "base/text.h"

enum {
    FILE_SIZE_LIMIT = 128 << 20,
    CACHE_SIZE_LIMIT = 256 << 20,
    CLIP_LIMIT = 4096,
    DECODED_FRAME_LIMIT = 1 << 19, // About 12 s
    LOADING_LIMIT = 8,
    WARNING_LIMIT = 16,
};

static bool decode_whole(fw_take *take, fw_decoder *decoder, fw_error *error) {
    fw_sound_format *format = &take->format;
    int16_t *samples = FW_NEW_ARRAY(FW_MEM_SOUND, int16_t, format->frames * format->channels + 1);
    format->frames = fw_decoder_read(decoder, samples, format->frames);
    if (format->loop_end > format->frames) {
        format->loop_end = format->frames;
        format->loop_start = format->loop_start < format->frames ? format->loop_start : 0;
    }
    if (format->frames > 0) {
        alGenBuffers(1, &take->buffer);
        alBufferData(take->buffer, format->channels == 2 ? AL_FORMAT_STEREO16 : AL_FORMAT_MONO16, samples,
                     (ALsizei)(format->frames * format->channels * 2), format->rate);
        alBufferiv(take->buffer, AL_LOOP_POINTS_SOFT,
                   (const ALint[]){(ALint)format->loop_start, (ALint)format->loop_end});
    }
    fw_free(samples);
    return format->frames > 0 || fw_fail(error, "it has no samples");
}

static void load_take(fw_clip *clip, const char *path) {
    fw_take take = {0};
    fw_bytes bytes;
    if (!fw_vfs_read(clip->owner->vfs, path, FILE_SIZE_LIMIT, &bytes, &clip->error)) {
        return;
    }
    fw_error error;
    fw_decoder *decoder = fw_decoder_open(bytes, clip->use == FW_CLIP_PLACED, &take.format, &error);
    bool is_streamed = decoder && take.format.frames > 0 &&
                       (clip->use == FW_CLIP_STREAMED || take.format.frames > DECODED_FRAME_LIMIT);
    bool is_loaded = is_streamed || (decoder && decode_whole(&take, decoder, &error));
    fw_decoder_close(decoder);
    if (is_streamed) {
        take.bytes = bytes;
    } else {
        fw_free(bytes.data);
    }
    if (is_loaded) {
        clip->size += is_streamed ? bytes.size : (size_t)(take.format.frames * take.format.channels * 2);
        clip->takes[clip->take_count++] = take;
    } else {
        fw_error_set(&clip->error, "%s: %s", path, error.message);
    }
}

static void load(void *user, uint32_t index) {
    (void)index;
    fw_clip *clip = user;
    fw_sound_files files;
    fw_find_sound_files(clip->owner->vfs, clip->name, &files);
    clip->is_missing = files.count == 0;
    clip->stand_in = clip->is_missing && clip->use != FW_CLIP_STREAMED ? fw_stand_in_for(clip->name) : NULL;
    if (clip->stand_in) {
        fw_find_sound_files(clip->owner->vfs, clip->stand_in, &files);
    }
    ALCcontext *before = alcGetThreadContext(); // The main thread may be the one that runs this
    fw_device_enter(clip->owner->device);
    for (int i = 0; i < files.count && clip->size < FILE_SIZE_LIMIT; i++) {
        load_take(clip, files.paths[i]);
    }
    alcSetThreadContext(before);
}

static void unload(fw_clip *clip) {
    for (int i = 0; i < clip->take_count; i++) {
        alDeleteBuffers(1, &clip->takes[i].buffer);
        fw_free(clip->takes[i].bytes.data);
    }
    clip->owner->size -= clip->phase == FW_CLIP_READY ? clip->size : 0;
    clip->take_count = 0;
    clip->size = 0;
    clip->phase = FW_CLIP_UNLOADED;
}

static void tell_of_limit(fw_clips *clips) {
    if (!clips->has_told_of_limit) {
        clips->has_told_of_limit = true;
        fw_warn("some sounds are silent: the limits are %d names on a map, and %d MiB playing at once", CLIP_LIMIT,
                CACHE_SIZE_LIMIT >> 20);
    }
}

fw_clip *fw_clips_take(fw_clips *clips, const char *name, fw_clip_use use) {
    uint32_t number;
    if (!fw_name_map_get(&clips->numbers[use], name, &number)) {
        if (clips->all.count == CLIP_LIMIT) {
            tell_of_limit(clips);
            return NULL;
        }
        fw_clip *clip = FW_NEW(FW_MEM_SOUND, fw_clip);
        clip->owner = clips;
        clip->use = use;
        fw_copy_text(clip->name, sizeof clip->name, name);
        number = clips->all.count;
        fw_array_push(&clips->all, FW_MEM_SOUND, clip);
        clips->numbers[use].tag = FW_MEM_SOUND;
        fw_name_map_set(&clips->numbers[use], clip->name, number);
    }
    clips->all.items[number]->users++;
    return clips->all.items[number];
}

void fw_clip_release(fw_clip *clip) {
    if (clip) {
        clip->users--;
    }
}

// A name may be a stranger's.
static void describe(const fw_clip *clip, char *text, size_t size) {
    if (*clip->error.message) {
        fw_format(text, size, "cannot play %s", clip->error.message);
    } else if (clip->is_missing) {
        fw_format(text, size, "the sound '%s' is missing%s%s", clip->name,
                  clip->stand_in ? "; in its place plays " : "", clip->stand_in ? clip->stand_in : "");
    } else {
        fw_format(text, size, "%s: %d file%s, %zu kB%s", clip->name, clip->take_count, clip->take_count == 1 ? "" : "s",
                  (clip->size + 999) / 1000, clip->takes[0].bytes.data ? ", streamed" : "");
    }
    fw_make_printable(text);
    text[strcspn(text, "\n")] = 0;
}

static void report(fw_clips *clips, const fw_clip *clip) {
    if ((!clip->is_missing && !*clip->error.message) || fw_name_map_get(&clips->reported, clip->name, NULL)) {
        return;
    }
    clips->reported.tag = FW_MEM_SOUND;
    fw_name_map_set(&clips->reported, clip->name, 0);
    char text[sizeof clip->error.message + 32];
    describe(clip, text, sizeof text);
    if (clip->is_missing && fw_is_optional_sound(clip->name)) {
        return;
    }
    if (clip->is_missing && fw_is_sound_script(clip->name)) {
        if (!clips->has_told_of_scripts) {
            fw_print(
                "This map names Source's sound scripts. Built-in sounds or silence stand in; snd_list shows which");
        }
        clips->has_told_of_scripts = true;
    } else if (++clips->warnings <= WARNING_LIMIT) {
        fw_warn("%s%s", text, clips->warnings == WARNING_LIMIT ? " (snd_list shows any more)" : "");
    }
}

static void take_in(fw_clips *clips, fw_clip *clip) {
    if (clip->phase == FW_CLIP_LOADING && fw_job_group_done(&clip->loading)) {
        clip->phase = FW_CLIP_READY;
        clips->size += clip->size;
        clips->loading_count--;
        report(clips, clip);
    }
}

void fw_clips_update(fw_clips *clips) {
    for (uint32_t i = 0; i < clips->all.count && clips->loading_count > 0; i++) {
        take_in(clips, clips->all.items[i]);
    }
}

static bool make_room(fw_clips *clips) {
    for (uint32_t i = 0; i < clips->all.count && clips->size >= CACHE_SIZE_LIMIT; i++) {
        fw_clip *clip = clips->all.items[i];
        if (clip->phase == FW_CLIP_READY && clip->users == 0 && clip->size > 0) {
            unload(clip);
        }
    }
    if (clips->size >= CACHE_SIZE_LIMIT) {
        tell_of_limit(clips);
    }
    return clips->size < CACHE_SIZE_LIMIT;
}

bool fw_clip_is_ready(fw_clip *clip) {
    fw_clips *clips = clip->owner;
    if (clip->phase == FW_CLIP_UNLOADED && clips->loading_count < LOADING_LIMIT && make_room(clips)) {
        clip->phase = FW_CLIP_LOADING;
        clips->loading_count++;
        fw_jobs_submit(clips->jobs, &clip->loading, load, clip, 1);
        take_in(clips, clip);
    }
    return clip->phase == FW_CLIP_READY;
}

void fw_clips_clear(fw_clips *clips) {
    for (uint32_t i = 0; i < clips->all.count; i++) {
        fw_jobs_wait(clips->jobs, &clips->all.items[i]->loading);
        unload(clips->all.items[i]);
        fw_free(clips->all.items[i]);
    }
    fw_array_free(&clips->all);
    for (int use = 0; use < FW_CLIP_USE_COUNT; use++) {
        fw_name_map_free(&clips->numbers[use]);
    }
    fw_name_map_free(&clips->reported);
    *clips = (fw_clips){clips->vfs, clips->jobs, .device = clips->device};
}

void fw_clips_print(const fw_clips *clips) {
    for (uint32_t i = 0; i < clips->all.count; i++) {
        const fw_clip *clip = clips->all.items[i];
        if (clip->phase == FW_CLIP_READY) {
            char text[sizeof clip->error.message + 32];
            describe(clip, text, sizeof text);
            fw_print("  %s", text);
        }
    }
}
