// A long sound, which a worker decodes a little ahead of the source that plays it.
#pragma once

#include "audio/clips.h"

// What a voice plays.
typedef struct fw_program {
    fw_clip *clip, *intro_clip; // The second may be NULL
    const fw_take *take, *intro;
    bool repeats;
    double start; // Seconds into it
} fw_program;

// Where in its take a program starts, once the intro is over. Below zero if the take has ended by then.
int64_t fw_first_frame_of(const fw_program *program);

typedef struct fw_stream fw_stream;

// The takes must outlive it.
fw_stream *fw_stream_create(const fw_program *program);
// Keeps the source supplied and playing. False once all has been played.
bool fw_stream_feed(fw_stream *stream, ALuint source);
// Whether destroying it would have to wait for a worker.
bool fw_stream_is_busy(fw_stream *stream);
// The source must have let go of its buffers.
void fw_stream_destroy(fw_stream *stream);
