#include "audio/decoder.h"

#include <sndfile.h>
#include <stdio.h>

#include "base/memory.h"
#include "base/thread.h"

enum {
    CHANNEL_LIMIT = 8,
    LOWEST_RATE = 1000,
    HIGHEST_RATE = 192000,
    BLOCK_FRAMES = 512,
};

struct fw_decoder {
    fw_reader file;
    SNDFILE *handle;
    int file_channels, channels;
};

static sf_count_t size_of(void *file) {
    return (sf_count_t)((fw_reader *)file)->size;
}

static sf_count_t tell(void *file) {
    return (sf_count_t)((fw_reader *)file)->position;
}

static sf_count_t seek(sf_count_t offset, int whence, void *file) {
    sf_count_t size = size_of(file), base = whence == SEEK_CUR ? tell(file) : whence == SEEK_END ? size : 0;
    ((fw_reader *)file)->position = (size_t)(offset < -base ? 0 : offset > size - base ? size : base + offset);
    return tell(file);
}

static sf_count_t read_bytes(void *out, sf_count_t count, void *file) {
    size_t left = fw_reader_left(file), size = count <= 0 ? 0 : (size_t)count < left ? (size_t)count : left;
    if (size > 0) {
        memcpy(out, fw_read_span(file, size), size);
    }
    return (sf_count_t)size;
}

// Files come with strangers' maps, so libsndfile's many rarer readers are kept from them.
static bool is_known_kind(fw_bytes bytes) {
    const uint8_t *start = bytes.data;
    return bytes.size >= 12 &&
           (memcmp(start, "RIFF", 4) == 0 || memcmp(start, "OggS", 4) == 0 || memcmp(start, "fLaC", 4) == 0 ||
            memcmp(start, "ID3", 3) == 0 || (start[0] == 0xff && start[1] >= 0xe0));
}

// A sampler's loop, or else the first cue, from which Source repeats a sound.
static void find_loop(SNDFILE *handle, fw_sound_format *format) {
    SF_INSTRUMENT instrument = {0};
    SF_CUES cues = {0};
    int64_t start = -1, end = format->frames;
    if (sf_command(handle, SFC_GET_INSTRUMENT, &instrument, sizeof instrument) && instrument.loop_count > 0) {
        start = instrument.loops[0].start;
        end = instrument.loops[0].end < end ? instrument.loops[0].end : end;
    } else if (sf_command(handle, SFC_GET_CUE, &cues, sizeof cues) && cues.cue_count > 0) {
        start = cues.cue_points[0].sample_offset;
    }
    format->has_loop = start >= 0 && end - start >= format->rate / 100;
    format->loop_start = format->has_loop ? start : 0;
    format->loop_end = format->has_loop ? end : format->frames;
}

fw_decoder *fw_decoder_open(fw_bytes bytes, bool as_mono, fw_sound_format *format, fw_error *error) {
    if (!is_known_kind(bytes)) {
        fw_error_set(error, "it is not WAV, Ogg, FLAC or MP3");
        return NULL;
    }
    fw_decoder *decoder = FW_NEW(FW_MEM_SOUND, fw_decoder);
    decoder->file = fw_reader_of(bytes.data, bytes.size);
    SF_INFO info = {0};
    // libsndfile keeps the cause of a failed opening in a global.
    static fw_mutex opening;
    fw_lock(&opening);
    decoder->handle =
        sf_open_virtual(&(SF_VIRTUAL_IO){size_of, seek, read_bytes, NULL, tell}, SFM_READ, &info, &decoder->file);
    if (!decoder->handle) {
        fw_error_set(error, "%s", sf_strerror(NULL));
    }
    fw_unlock(&opening);
    bool is_usable = decoder->handle && info.channels >= 1 && info.channels <= CHANNEL_LIMIT &&
                     info.samplerate >= LOWEST_RATE && info.samplerate <= HIGHEST_RATE;
    if (decoder->handle && !is_usable) {
        fw_error_set(error, "it has %d channels at %d Hz; the limits are %d, and %d to %d Hz", info.channels,
                     info.samplerate, CHANNEL_LIMIT, LOWEST_RATE, HIGHEST_RATE);
    }
    if (!is_usable) {
        fw_decoder_close(decoder);
        return NULL;
    }
    decoder->file_channels = info.channels;
    decoder->channels = info.channels == 2 && !as_mono ? 2 : 1;
    *format = (fw_sound_format){info.samplerate, decoder->channels, .frames = info.frames};
    find_loop(decoder->handle, format);
    return decoder;
}

void fw_decoder_close(fw_decoder *decoder) {
    if (decoder && decoder->handle) {
        sf_close(decoder->handle);
    }
    fw_free(decoder);
}

static int16_t sample_of(float value) {
    return (int16_t)lrintf(isnan(value) ? 0 : fw_clamp(value * 32768, INT16_MIN, INT16_MAX));
}

int64_t fw_decoder_read(fw_decoder *decoder, int16_t *samples, int64_t frames) {
    float block[BLOCK_FRAMES * CHANNEL_LIMIT];
    int merged = decoder->file_channels / decoder->channels;
    int64_t done = 0;
    while (done < frames) {
        sf_count_t count =
            sf_readf_float(decoder->handle, block, frames - done < BLOCK_FRAMES ? frames - done : BLOCK_FRAMES);
        if (count <= 0) {
            break;
        }
        for (sf_count_t i = 0; i < count * decoder->channels; i++) {
            float sum = 0;
            for (int channel = 0; channel < merged; channel++) {
                sum += block[i * merged + channel];
            }
            *samples++ = sample_of(sum / (float)merged);
        }
        done += count;
    }
    return done;
}

bool fw_decoder_seek(fw_decoder *decoder, int64_t frame) {
    return sf_seek(decoder->handle, frame, SEEK_SET) >= 0;
}
