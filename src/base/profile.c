#include "base/profile.h"

#include <math.h>
#include <pthread.h>

#include "base/memory.h"

#define SUMMARY_SECONDS 1.0

enum {
    MARK_LIMIT = 1 << 15, // For each thread: 15 s of a server at 64 Hz
    STAGE_BITS = 8,
    LANE_COUNT = 2,
};

typedef struct lane {
    uint64_t count;
    fw_stage running;
    double since;
    fw_stage_cost costs[FW_STAGE_COUNT + 1];
    uint64_t *marks; // A ring of nanoseconds since `start`, modulo 2^56, above the stage
} lane;

struct fw_profile {
    pthread_t main_thread;
    double start, summed_at;
    uint32_t frames;
    fw_profile_summary summary;
    lane lanes[LANE_COUNT];
};

fw_profile *fw_profile_create(void) {
    fw_profile *profile = FW_NEW(FW_MEM_GENERAL, fw_profile);
    profile->main_thread = pthread_self();
    profile->start = profile->summed_at = NAN;
    for (lane *each = profile->lanes; each < profile->lanes + LANE_COUNT; each++) {
        each->running = FW_STAGE_COUNT;
        each->marks = FW_NEW_ARRAY(FW_MEM_GENERAL, uint64_t, MARK_LIMIT);
    }
    return profile;
}

void fw_profile_destroy(fw_profile *profile) {
    for (int i = 0; profile && i < LANE_COUNT; i++) {
        fw_free(profile->lanes[i].marks);
    }
    fw_free(profile);
}

static void sum_up(fw_profile *profile, double now) {
    fw_profile_summary *summary = &profile->summary;
    *summary = (fw_profile_summary){.frames = profile->frames, .seconds = now - profile->summed_at};
    for (int stage = 0; stage < FW_STAGE_COUNT; stage++) {
        fw_stage_cost cost = {.stage = (fw_stage)stage};
        for (lane *each = profile->lanes; each < profile->lanes + LANE_COUNT; each++) {
            cost.seconds += each->costs[stage].seconds;
            cost.longest = fmax(cost.longest, each->costs[stage].longest);
            each->costs[stage] = (fw_stage_cost){0};
        }
        if (cost.seconds > 0 && stage != FW_STAGE_HOST_SLEEP) {
            uint32_t place = summary->count++;
            for (; place > 0 && summary->costs[place - 1].seconds < cost.seconds; place--) {
                summary->costs[place] = summary->costs[place - 1];
            }
            summary->costs[place] = cost;
        }
    }
    profile->frames = 0;
    profile->summed_at = now;
}

void fw_profile_begin_frame(fw_profile *profile, double now) {
    profile->main_thread = pthread_self();
    if (isnan(profile->start)) {
        profile->start = profile->summed_at = now;
    } else if (now - profile->summed_at >= SUMMARY_SECONDS) {
        sum_up(profile, now);
    }
    profile->frames++;
}

void fw_profile_mark(fw_profile *profile, fw_stage stage, double now) {
    if (isnan(profile->start)) {
        return;
    }
    lane *own = &profile->lanes[!pthread_equal(pthread_self(), profile->main_thread)];
    fw_stage_cost *ended = &own->costs[own->running];
    double seconds = now - own->since;
    ended->seconds += seconds;
    ended->longest = seconds > ended->longest ? seconds : ended->longest;
    own->running = stage;
    own->since = now;
    own->marks[own->count++ % MARK_LIMIT] =
        (uint64_t)(int64_t)((now - profile->start) * 1e9 + 0.5) << STAGE_BITS | stage;
}

const fw_profile_summary *fw_profile_summary_of(const fw_profile *profile) {
    return &profile->summary;
}

// Whole numbers alone, so that no locale puts a comma in.
static void write_lane(const lane *source, int number, fw_string *json, uint64_t *span) {
    fw_string_format(json,
                     "%s\n{\"ph\":\"M\",\"pid\":1,\"tid\":%d,\"name\":\"thread_name\",\"args\":{\"name\":\"%s\"}}",
                     number == 1 ? "" : ",", number, number == 1 ? "main" : "server");
    uint64_t first = source->count > MARK_LIMIT ? source->count - MARK_LIMIT : 0, covered = 0;
    for (uint64_t i = first; i + 1 < source->count; i++) {
        uint64_t mark = source->marks[i % MARK_LIMIT], stage = mark & ((1 << STAGE_BITS) - 1);
        unsigned long long start = mark >> STAGE_BITS;
        unsigned long long length = (source->marks[(i + 1) % MARK_LIMIT] - (mark - stage)) >> STAGE_BITS;
        covered += length;
        length -= length > 0; // Viewers add in floating point, and nest a stage that seems to overlap the last
        if (stage < FW_STAGE_COUNT) {
            fw_string_format(json,
                             ",\n{\"ph\":\"X\",\"pid\":1,\"tid\":%d,\"name\":\"%s\",\"ts\":%llu.%03llu,"
                             "\"dur\":%llu.%03llu}",
                             number, fw_stage_name((fw_stage)stage), start / 1000, start % 1000, length / 1000,
                             length % 1000);
        }
    }
    *span = covered > *span ? covered : *span;
}

double fw_profile_write_trace(const fw_profile *profile, fw_string *json) {
    uint64_t span = 0;
    fw_string_format(json, "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[");
    for (int i = 0; i < LANE_COUNT; i++) {
        write_lane(&profile->lanes[i], i + 1, json, &span);
    }
    fw_string_format(json, "\n]}\n");
    return (double)span / 1e9;
}
