#include "audio/mix.h"

#include <stdlib.h>

// Seconds by which a sound may start late and still start at its beginning.
#define LOOP_GRACE 0.5
#define ONCE_GRACE 2.0
#define INAUDIBLE 0.0005f
// So that two equally loud sounds do not take turns.
#define HOLDER_ADVANTAGE 1.25f

static void take_voice_from(fw_playing *playing) {
    if (playing->voice) {
        playing->voice->is_dying = true;
        playing->voice = NULL;
    }
}

static void forget(fw_playing *playing) {
    take_voice_from(playing);
    fw_clip_release(playing->program.clip);
    fw_clip_release(playing->program.intro_clip);
}

// Afterwards `playing` has an entry for each source, in the same order.
static void match_sources(fw_mix *mix, const fw_soundscape *scape) {
    fw_playing_list old = mix->playing;
    mix->playing = mix->spare;
    mix->playing.count = 0;
    uint32_t next = 0;
    for (uint32_t i = 0; i < scape->source_count; i++) {
        uint64_t id = scape->sources[i].id;
        for (; next < old.count && old.items[next].id < id; next++) {
            forget(&old.items[next]);
        }
        bool is_known = next < old.count && old.items[next].id == id;
        fw_playing entry = is_known ? old.items[next++] : (fw_playing){.id = id};
        fw_array_push(&mix->playing, FW_MEM_SOUND, entry);
    }
    for (; next < old.count; next++) {
        forget(&old.items[next]);
    }
    mix->spare = old;
}

// Never the same twice in a row.
static const fw_take *pick_take(fw_mix *mix, fw_clip *clip) {
    if (clip->take_count > 1) {
        clip->last_take += 1 + (int)fw_random_below(&mix->random, (uint32_t)clip->take_count - 1);
    }
    clip->last_take %= clip->take_count;
    return &clip->takes[clip->last_take];
}

static void take_clips(fw_mix *mix, fw_playing *playing, const fw_sound_source *source) {
    fw_clip_use use = source->place != FW_SOUND_EVERYWHERE ? FW_CLIP_PLACED
                      : *source->intro || source->is_music ? FW_CLIP_STREAMED
                                                           : FW_CLIP_WHOLE;
    playing->program.clip = fw_clips_take(&mix->clips, source->name, use);
    playing->has_finished = !playing->program.clip;
    if (playing->program.clip && *source->intro && use == FW_CLIP_STREAMED) {
        playing->program.intro_clip = fw_clips_take(&mix->clips, source->intro, use);
    }
}

// False until it has something to play.
static bool prepare(fw_mix *mix, fw_playing *playing, const fw_sound_source *source) {
    fw_program *program = &playing->program;
    if (program->take) {
        return true;
    }
    if (!program->clip) {
        take_clips(mix, playing, source);
    }
    bool has_intro = !program->intro_clip || fw_clip_is_ready(program->intro_clip);
    if (!program->clip || !fw_clip_is_ready(program->clip) || !has_intro) {
        return false;
    }
    if (program->clip->take_count == 0) {
        playing->has_finished = true;
        return false;
    }
    program->take = pick_take(mix, program->clip);
    const fw_sound_format *format = &program->take->format;
    if (program->intro_clip && program->intro_clip->take_count > 0 && program->intro_clip != program->clip) {
        const fw_take *intro = pick_take(mix, program->intro_clip);
        program->intro =
            intro->format.rate == format->rate && intro->format.channels == format->channels ? intro : NULL;
    }
    // A thud that stands in for a missing loop must not repeat.
    program->repeats = source->repeat != FW_SOUND_ONCE &&
                       (format->has_loop || (source->repeat == FW_SOUND_LOOP && !program->clip->stand_in));
    playing->delay = source->age < (source->repeat == FW_SOUND_ONCE ? ONCE_GRACE : LOOP_GRACE) ? source->age : 0;
    return true;
}

static float volume_of(const fw_sound_source *source, const fw_mix_settings *settings) {
    return source->volume * (source->is_music ? settings->music_volume : settings->effects_volume);
}

static int compare_contenders(const void *first, const void *second) {
    const fw_contender *a = first, *b = second;
    if (a->priority != b->priority) {
        return a->priority > b->priority ? -1 : 1;
    }
    return a->loudness != b->loudness ? (a->loudness > b->loudness ? -1 : 1) : (a->number < b->number ? -1 : 1);
}

static void find_contenders(fw_mix *mix, const fw_soundscape *scape, const fw_mix_settings *settings) {
    mix->contenders.count = 0;
    for (uint32_t i = 0; i < scape->source_count; i++) {
        const fw_sound_source *source = &scape->sources[i];
        fw_playing *playing = &mix->playing.items[i];
        float loudness = volume_of(source, settings) * fw_audibility(scape, source);
        bool is_audible = loudness > INAUDIBLE;
        // What plays once is loaded even out of earshot, since its length says when it is over.
        if (playing->has_finished || !(is_audible || source->repeat == FW_SOUND_ONCE) ||
            !prepare(mix, playing, source)) {
            take_voice_from(playing);
            continue;
        }
        if (!playing->voice) {
            playing->program.start = fmax(0, source->age - playing->delay) * source->pitch;
            playing->has_finished = fw_first_frame_of(&playing->program) < 0;
        }
        if (is_audible && !playing->has_finished) {
            fw_array_push(&mix->contenders, FW_MEM_SOUND,
                          (fw_contender){source->priority, loudness * (playing->voice ? HOLDER_ADVANTAGE : 1), i});
        } else {
            take_voice_from(playing);
        }
    }
    if (mix->contenders.count > settings->voices) {
        qsort(mix->contenders.items, mix->contenders.count, sizeof *mix->contenders.items, compare_contenders);
    }
}

static void give_voice(fw_mix *mix, fw_playing *playing) {
    for (size_t i = 0; i < FW_COUNT(mix->voices); i++) {
        if (!mix->voices[i].source) {
            playing->voice = fw_voice_start(&mix->voices[i], &playing->program) ? &mix->voices[i] : NULL;
            return;
        }
    }
}

void fw_mix_update(fw_mix *mix, fw_soundscape *scape, const fw_mix_settings *settings) {
    fw_clips_update(&mix->clips);
    match_sources(mix, scape);
    find_contenders(mix, scape, settings);
    for (uint32_t rank = 0; rank < mix->contenders.count; rank++) {
        uint32_t number = mix->contenders.items[rank].number;
        const fw_sound_source *source = &scape->sources[number];
        fw_playing *playing = &mix->playing.items[number];
        if (rank >= settings->voices) {
            take_voice_from(playing);
        } else if (!playing->voice) {
            give_voice(mix, playing);
        }
        if (playing->voice &&
            !fw_voice_update(playing->voice, mix->clips.device, scape, source, volume_of(source, settings))) {
            fw_voice_free(playing->voice);
            playing->voice = NULL;
            playing->has_finished = true;
        }
    }
    for (size_t i = 0; i < FW_COUNT(mix->voices); i++) {
        if (mix->voices[i].is_dying) {
            fw_voice_fade(&mix->voices[i], scape->dt);
        }
    }
    for (uint32_t i = 0; i < scape->source_count; i++) {
        scape->sources[i].has_ended = mix->playing.items[i].has_finished && scape->sources[i].repeat == FW_SOUND_ONCE;
    }
}

void fw_mix_clear(fw_mix *mix) {
    for (uint32_t i = 0; i < mix->playing.count; i++) {
        forget(&mix->playing.items[i]);
    }
    for (size_t i = 0; i < FW_COUNT(mix->voices); i++) {
        fw_voice_free(&mix->voices[i]);
    }
    fw_array_free(&mix->playing);
    fw_array_free(&mix->spare);
    fw_array_free(&mix->contenders);
    fw_clips_clear(&mix->clips);
}

void fw_mix_print(const fw_mix *mix) {
    uint32_t voiced = 0;
    for (uint32_t i = 0; i < mix->playing.count; i++) {
        voiced += mix->playing.items[i].voice != NULL;
    }
    fw_print("%u playing, %u in earshot, %u with a voice; %zu kB loaded", mix->playing.count, mix->contenders.count,
             voiced, (mix->clips.size + 999) / 1000);
    fw_clips_print(&mix->clips);
}
