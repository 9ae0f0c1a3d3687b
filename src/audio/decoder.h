// A sound file in memory, read through libsndfile as 16-bit frames of one or two channels.
#pragma once

#include "base/bytes.h"
#include "base/error.h"

typedef struct fw_sound_format {
    int rate, channels; // As they are given out
    int64_t frames;
    bool has_loop;
    int64_t loop_start, loop_end; // Without loop points, the whole of it
} fw_sound_format;

typedef struct fw_decoder fw_decoder;

// The bytes must outlive it. More than two channels, or any with `as_mono`, are mixed down to one.
fw_decoder *fw_decoder_open(fw_bytes bytes, bool as_mono, fw_sound_format *format, fw_error *error);
void fw_decoder_close(fw_decoder *decoder);
// Gives fewer than `frames` at the end of the file, and where it is damaged.
int64_t fw_decoder_read(fw_decoder *decoder, int16_t *samples, int64_t frames);
bool fw_decoder_seek(fw_decoder *decoder, int64_t frame);
