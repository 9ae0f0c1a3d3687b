#include "audio/ears.h"

#include <stdio.h>

static ears *all[4];
static size_t count;
static const char *folder;

static void do_nothing(void *user) {
    (void)user;
}

static void draw_nothing(void *user, const fw_scene *scene) {
    (void)user;
    (void)scene;
}

static void mix(void *user, fw_soundscape *scape) {
    ears *listener = user;
    for (uint32_t i = 0; i < scape->source_count; i++) {
        if (scape->sources[i].id > listener->newest_id) {
            listener->newest_id = scape->sources[i].id;
            fw_string_format(&listener->started, "%s\n", scape->sources[i].name);
        }
    }
    fw_audio_update(listener->audio, scape);
    listener->scape = *scape;
    listener->owed_frames += (double)scape->dt * RATE;
    uint32_t frames = (uint32_t)listener->owed_frames;
    listener->owed_frames -= frames;
    fw_array_reserve(&listener->samples, FW_MEM_GENERAL, listener->samples.count + 2 * frames + 1);
    fw_audio_render(listener->audio, listener->samples.items + listener->samples.count, (int)frames);
    listener->samples.count += 2 * frames;
}

ears *listen_to(fw_engine *engine, bool has_workers) {
    fw_console *console = fw_engine_console(engine);
    fw_audio_add_convars(console);
    static const char *const settings[][2] = {
        {"volume", "1"}, {"snd_musicvolume", "1"}, {"snd_hrtf", "0"}, {"snd_reverb", "0"}};
    for (size_t i = 0; i < FW_COUNT(settings); i++) {
        fw_convar_set(fw_find_convar(console, settings[i][0]), settings[i][1]);
    }
    require(count < FW_COUNT(all), "too many listeners");
    ears *listener = all[count++] = FW_NEW(FW_MEM_GENERAL, ears);
    listener->audio = fw_audio_create(&(fw_audio_desc){console, fw_engine_vfs(engine), RATE, !has_workers});
    forget(listener);
    fw_engine_set_host_hooks(
        engine, &(fw_host_hooks){listener, .update_resources = do_nothing, .draw = draw_nothing, .sound = mix});
    return listener;
}

int stop_listening(void **state) {
    (void)state;
    while (count > 0) {
        ears *listener = all[--count];
        fw_audio_destroy(listener->audio);
        fw_array_free(&listener->samples);
        fw_array_free(&listener->started);
        fw_free(listener);
    }
    match_stop();
    play_stop();
    return 0;
}

ears *listen_to_map(const char *map) {
    stop_listening(NULL);
    ears *listener = listen_to(play_start(&(play_desc){.map = map, .content = test_sounds()}), false);
    play_ticks(8);
    return listener;
}

void forget(ears *listener) {
    listener->samples.count = listener->started.count = 0;
    fw_string_append(&listener->started, "", 0);
}

void hear_seconds(ears *listener, float seconds) {
    forget(listener);
    play_seconds(seconds);
}

void hear_match(ears *listener, double seconds) {
    forget(listener);
    match_seconds(seconds);
}

const char *listing(ears *listener) {
    capture_log();
    fw_audio_answer(listener->audio, &(fw_request){"snd_list", .payload = ""});
    return captured_log();
}

static double sample_at(const ears *listener, int side, uint32_t frame) {
    const float *pair = listener->samples.items + 2 * (size_t)frame;
    return side == BOTH ? (pair[LEFT] + pair[RIGHT]) / 2 : pair[side];
}

static uint32_t end_of(const ears *listener, double from, double to) {
    uint32_t frames = listener->samples.count / 2, end = to > 0 ? (uint32_t)(to * RATE) : frames;
    require(end <= frames && from * RATE < end, "only %.3f s were heard", (double)frames / RATE);
    return end;
}

double loudness_between(const ears *listener, int side, double from, double to) {
    uint32_t first = (uint32_t)(from * RATE), end = end_of(listener, from, to);
    double sum = 0;
    for (uint32_t frame = first; frame < end; frame++) {
        sum += pow(sample_at(listener, side, frame), 2);
    }
    return sqrt(sum / (end - first));
}

double tone_between(const ears *listener, int side, double hertz, double from, double to) {
    uint32_t first = (uint32_t)(from * RATE), end = end_of(listener, from, to);
    double real = 0, imaginary = 0;
    for (uint32_t frame = first; frame < end; frame++) {
        double window = 1 - cos(2 * FW_PI * (frame - first) / (end - first));
        double value = window * sample_at(listener, side, frame), angle = 2 * FW_PI * hertz * frame / RATE;
        real += value * cos(angle);
        imaginary += value * sin(angle);
    }
    return 2 * hypot(real, imaginary) / (end - first);
}

double roughness(const ears *listener, double hertz) {
    double peak = 0, step = 0;
    for (uint32_t frame = 1; frame < listener->samples.count / 2; frame++) {
        peak = fmax(peak, fabs(sample_at(listener, BOTH, frame)));
        step = fmax(step, fabs(sample_at(listener, BOTH, frame) - sample_at(listener, BOTH, frame - 1)));
    }
    return step / (peak * 2 * FW_PI * hertz / RATE);
}

static void write_tone(const tone_file *file) {
    char path[FW_OS_PATH_SIZE];
    fw_format(path, sizeof path, "sound/%s", file->name);
    write_text_file(folder, path, "");
    fw_format(path, sizeof path, "%s/sound/%s", folder, file->name);
    SF_INFO info = {.samplerate = RATE,
                    .channels = file->right > 0 ? 2 : 1,
                    .format = file->format ? file->format : SF_FORMAT_WAV | SF_FORMAT_PCM_16};
    SNDFILE *out = sf_open(path, SFM_WRITE, &info);
    require(out, "cannot write %s: %s", path, sf_strerror(NULL));
    uint32_t frames = (uint32_t)lrint(file->seconds * RATE), loop_start = (uint32_t)lrint(file->loop_start * RATE);
    if (loop_start > 0) {
        SF_INSTRUMENT instrument = {.loop_count = 1, .loops = {{SF_LOOP_FORWARD, loop_start, frames, 0}}};
        sf_command(out, SFC_SET_INSTRUMENT, &instrument, sizeof instrument);
    }
    float block[2 * 441];
    for (uint32_t frame = 0; frame < frames;) {
        sf_count_t filled = 0;
        for (; filled < (sf_count_t)FW_COUNT(block) && frame < frames; frame++) {
            double turns = frame < loop_start ? 0 : 2 * FW_PI * frame / RATE;
            for (int channel = 0; channel < info.channels; channel++) {
                block[filled++] =
                    (float)(sin(turns * (channel ? file->right : file->left)) + sin(turns * file->overtone)) / 4;
            }
        }
        sf_write_float(out, block, filled);
    }
    sf_close(out);
}

const char *test_sounds(void) {
    if (!folder) {
        folder = scratch_folder();
        write_tone(&(tone_file){"low.wav", 1, .left = LOW});
        write_tone(&(tone_file){"high.wav", 1, .left = HIGH});
        write_tone(&(tone_file){"mid.wav", 1, .left = 1000});
        write_tone(&(tone_file){"chord.wav", 1, LOW, .overtone = HIGH});
        write_tone(&(tone_file){"blip.wav", 0.05, .left = 1000});
    }
    return folder;
}

void add_tone_file(const tone_file *file) {
    test_sounds();
    write_tone(file);
}
