#include "audio/stream.h"

// Two seconds ahead, which outlasts any frame but a map's load.
enum {
    BUFFER_COUNT = 8,
    BUFFERS_A_SECOND = 4,
};

struct fw_stream {
    fw_program program;
    ALuint buffers[BUFFER_COUNT];
    fw_job_group filling;

    // The worker's while it is filling.
    ALuint idle[BUFFER_COUNT];
    int idle_count, filled_count; // Those that are filled come first
    fw_decoder *decoder;
    const fw_take *take;
    int64_t frame;
    bool has_ended;
    int16_t *samples;
};

static double seconds_of(const fw_take *take) {
    return take ? (double)take->format.frames / take->format.rate : 0;
}

int64_t fw_first_frame_of(const fw_program *program) {
    const fw_sound_format *format = &program->take->format;
    double frame = fmin(fmax(0, program->start - seconds_of(program->intro)) * format->rate, 1e15);
    double loop_start = (double)format->loop_start, loop_end = (double)format->loop_end;
    if (program->repeats && frame >= loop_end) {
        return (int64_t)(loop_start + fmod(frame - loop_start, loop_end - loop_start));
    }
    return frame < (double)format->frames ? (int64_t)frame : -1;
}

static void go_to(fw_stream *stream, const fw_take *take, int64_t frame) {
    bool is_new = take != stream->take;
    if (is_new) {
        fw_sound_format format;
        fw_error error;
        fw_decoder_close(stream->decoder);
        stream->decoder = fw_decoder_open(take->bytes, take->format.channels == 1, &format, &error);
        stream->take = take;
    }
    stream->frame = frame;
    stream->has_ended =
        !stream->decoder || frame < 0 || ((frame > 0 || !is_new) && !fw_decoder_seek(stream->decoder, frame));
}

static int64_t decode(fw_stream *stream, int64_t wanted) {
    const fw_program *program = &stream->program;
    const fw_sound_format *format = &program->take->format;
    int64_t done = 0;
    // A file may hold less than it says, so two reads in a row that give nothing end it.
    for (int empty_reads = 0; done < wanted && !stream->has_ended;) {
        bool in_intro = stream->take == program->intro;
        int64_t asked = wanted - done;
        if (!in_intro && program->repeats && format->loop_end - stream->frame < asked) {
            asked = format->loop_end - stream->frame;
        }
        int64_t count = fw_decoder_read(stream->decoder, stream->samples + done * format->channels, asked);
        done += count;
        stream->frame += count;
        empty_reads = count > 0 ? 0 : empty_reads + 1;
        if (count == 0 && empty_reads < 2 && (in_intro || program->repeats)) {
            go_to(stream, program->take, in_intro ? 0 : format->loop_start);
        } else {
            stream->has_ended = count == 0;
        }
    }
    return done;
}

static void fill(void *user, uint32_t index) {
    (void)index;
    fw_stream *stream = user;
    const fw_program *program = &stream->program;
    const fw_sound_format *format = &program->take->format;
    if (!stream->take && program->start < seconds_of(program->intro)) {
        go_to(stream, program->intro, (int64_t)(program->start * format->rate));
    } else if (!stream->take) {
        go_to(stream, program->take, fw_first_frame_of(program));
    }
    ALCcontext *before = alcGetThreadContext();
    fw_device_enter(program->clip->owner->device);
    for (int64_t frames;
         stream->filled_count < stream->idle_count && (frames = decode(stream, format->rate / BUFFERS_A_SECOND)) > 0;) {
        alBufferData(stream->idle[stream->filled_count++],
                     format->channels == 2 ? AL_FORMAT_STEREO16 : AL_FORMAT_MONO16, stream->samples,
                     (ALsizei)(frames * format->channels * 2), format->rate);
    }
    alcSetThreadContext(before);
}

fw_stream *fw_stream_create(const fw_program *program) {
    const fw_sound_format *format = &program->take->format;
    fw_stream *stream = FW_NEW(FW_MEM_SOUND, fw_stream);
    stream->program = *program;
    stream->samples = FW_NEW_ARRAY(FW_MEM_SOUND, int16_t, format->rate / BUFFERS_A_SECOND * format->channels);
    alGenBuffers(BUFFER_COUNT, stream->buffers);
    memcpy(stream->idle, stream->buffers, sizeof stream->idle);
    stream->idle_count = BUFFER_COUNT;
    fw_jobs_submit(program->clip->owner->jobs, &stream->filling, fill, stream, 1);
    return stream;
}

bool fw_stream_is_busy(fw_stream *stream) {
    return !fw_job_group_done(&stream->filling);
}

bool fw_stream_feed(fw_stream *stream, ALuint source) {
    if (fw_stream_is_busy(stream)) {
        return true;
    }
    // The state comes first: a source that is started again replays every buffer that is still queued.
    ALint state = 0, played = 0, queued = 0;
    alGetSourcei(source, AL_SOURCE_STATE, &state);
    alGetSourcei(source, AL_BUFFERS_PROCESSED, &played);
    if (played > 0) {
        alSourceUnqueueBuffers(source, played, stream->idle + stream->idle_count);
        stream->idle_count += played;
    }
    if (stream->filled_count > 0) {
        alSourceQueueBuffers(source, stream->filled_count, stream->idle);
        stream->idle_count -= stream->filled_count;
        memmove(stream->idle, stream->idle + stream->filled_count, (size_t)stream->idle_count * sizeof *stream->idle);
        stream->filled_count = 0;
        if (state != AL_PLAYING) {
            alSourcePlay(source);
        }
    }
    alGetSourcei(source, AL_BUFFERS_QUEUED, &queued);
    if (stream->has_ended) {
        return queued > 0;
    }
    if (stream->idle_count > 0) {
        fw_jobs_submit(stream->program.clip->owner->jobs, &stream->filling, fill, stream, 1);
    }
    return true;
}

void fw_stream_destroy(fw_stream *stream) {
    fw_jobs_wait(stream->program.clip->owner->jobs, &stream->filling);
    alDeleteBuffers(BUFFER_COUNT, stream->buffers);
    fw_decoder_close(stream->decoder);
    fw_free(stream->samples);
    fw_free(stream);
}
