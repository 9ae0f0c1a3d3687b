#include "stream/streamer.h"

#include "base/os.h"
#include "base/thread.h"

#define FASTEST_EYE 8192.0f // Units a second; any faster is a cut
#define SLOW_ALLOCATION_PACE 1e-9

enum {
    UPLOAD_STEP = 64 << 10,
    BUILDS_AHEAD = 12, // Begun and not yet uploaded, which bounds the memory that they hold
};

typedef struct part {
    fw_streamer *streamer;
    fw_job_group building;
    double delay;
    bool is_built; // The worker's, until `building` is done
    bool has_build, is_in_place, is_stale;
    uint8_t want;
    double wanted_at;
} part;

struct fw_streamer {
    fw_streamer_desc desc;
    fw_stream_settings settings;
    fw_wants wants;
    part *parts;
    FW_ARRAY(uint32_t) builds; // The parts that have one, oldest first
    fw_jobs *own_jobs;
    fw_flag ending;
    double clock, looked_at;
    double allocation_pace; // Seconds a byte, as lately measured
    fw_vec3 eye, velocity;
    bool has_looked;
    fw_stream_counts counts;
};

typedef struct stopwatch {
    double time, cpu_time;
} stopwatch;

static stopwatch start_stopwatch(void) {
    return (stopwatch){fw_os_time(), fw_os_thread_time()};
}

static void count_time(fw_streamer *streamer, stopwatch start) {
    streamer->counts.cpu_seconds += fw_os_thread_time() - start.cpu_time;
    streamer->counts.seconds += fw_os_time() - start.time;
}

static fw_jobs *jobs_of(const fw_streamer *streamer) {
    return streamer->own_jobs ? streamer->own_jobs : streamer->desc.jobs;
}

static void run_build(void *user, uint32_t index) {
    (void)index;
    part *built = user;
    fw_streamer *streamer = built->streamer;
    built->is_built = !fw_flag_wait(&streamer->ending, fw_os_time() + built->delay);
    if (built->is_built) {
        streamer->desc.device.build(streamer->desc.device.user, (uint32_t)(built - streamer->parts));
    }
}

static void start_build(fw_streamer *streamer, uint32_t index) {
    part *started = &streamer->parts[index];
    started->has_build = true;
    started->is_stale = false;
    started->delay = streamer->settings.delay;
    streamer->counts.builds++;
    fw_array_push(&streamer->builds, FW_MEM_RENDER, index);
    fw_jobs_submit(jobs_of(streamer), &started->building, run_build, started, 1);
}

static void end_build(fw_streamer *streamer, uint32_t place) {
    uint32_t *ended = &streamer->builds.items[place];
    streamer->parts[*ended].has_build = false;
    memmove(ended, ended + 1, (--streamer->builds.count - place) * sizeof *ended);
}

static void upload(fw_streamer *streamer, uint32_t place, size_t bytes) {
    uint32_t index = streamer->builds.items[place];
    if (streamer->desc.device.upload(streamer->desc.device.user, index, bytes)) {
        streamer->parts[index].is_in_place = true;
        end_build(streamer, place);
    }
}

static void wait_for_builds(fw_streamer *streamer) {
    for (uint32_t i = 0; i < streamer->builds.count; i++) {
        fw_jobs_wait(jobs_of(streamer), &streamer->parts[streamer->builds.items[i]].building);
    }
}

// Each part is wanted as much as the section that wants it most.
static void spread_wants(fw_streamer *streamer) {
    const fw_streamer_desc *desc = &streamer->desc;
    for (uint32_t i = 0; i < desc->part_count; i++) {
        streamer->parts[i].want = streamer->settings.keeps_all ? FW_WANT_IN_VIEW : FW_WANT_NONE;
    }
    for (uint32_t section = 0; !streamer->settings.keeps_all && section < desc->level->sections.count; section++) {
        uint8_t want = streamer->parts[section].want = streamer->wants.of_section[section];
        for (uint32_t i = 0; want != FW_WANT_NONE && i < desc->needs[section].count; i++) {
            part *needed = &streamer->parts[desc->needed_parts[desc->needs[section].first + i]];
            needed->want = want < needed->want ? want : needed->want;
        }
    }
}

// Gives whether any part that is wanted this much is missing.
static bool start_missing(fw_streamer *streamer, fw_want want) {
    bool is_any_missing = false;
    for (uint32_t i = 0; i < streamer->desc.part_count; i++) {
        if (streamer->parts[i].want <= want && !streamer->parts[i].is_in_place) {
            is_any_missing = true;
            if (!streamer->parts[i].has_build) {
                start_build(streamer, i);
            }
        }
    }
    return is_any_missing;
}

// From the newest, so that this thread takes the builds that the workers would reach last.
static void finish_missing(fw_streamer *streamer, fw_want want) {
    for (uint32_t place = streamer->builds.count; place-- > 0;) {
        part *missing = &streamer->parts[streamer->builds.items[place]];
        while (missing->want <= want && !missing->is_in_place) {
            fw_jobs_wait(jobs_of(streamer), &missing->building);
            upload(streamer, place, SIZE_MAX);
        }
    }
}

fw_streamer *fw_streamer_create(const fw_streamer_desc *desc) {
    fw_streamer *streamer = FW_NEW(FW_MEM_RENDER, fw_streamer);
    streamer->desc = *desc;
    streamer->allocation_pace = SLOW_ALLOCATION_PACE;
    streamer->parts = FW_NEW_ARRAY(FW_MEM_RENDER, part, desc->part_count);
    for (uint32_t i = 0; i < desc->part_count; i++) {
        streamer->parts[i].streamer = streamer;
    }
    fw_array_reserve(&streamer->builds, FW_MEM_RENDER, desc->part_count);
    fw_wants_init(&streamer->wants, desc->level, desc->bounds);
    spread_wants(streamer);
    start_missing(streamer, FW_WANT_IN_VIEW);
    return streamer;
}

void fw_streamer_finish_load(fw_streamer *streamer) {
    finish_missing(streamer, FW_WANT_IN_VIEW);
}

static void discard(fw_streamer *streamer, uint32_t place) {
    uint32_t index = streamer->builds.items[place];
    if (streamer->parts[index].is_built) {
        streamer->desc.device.discard(streamer->desc.device.user, index);
    }
    streamer->parts[index].is_stale = true;
    end_build(streamer, place);
}

static void drop(fw_streamer *streamer, uint32_t index) {
    streamer->desc.device.drop(streamer->desc.device.user, index);
    streamer->parts[index].is_in_place = false;
    streamer->counts.drops++;
}

static void use_workers(fw_streamer *streamer, int count) {
    wait_for_builds(streamer);
    if (streamer->own_jobs) {
        fw_jobs_stop(streamer->own_jobs, FW_THREAD_STOP_SECONDS);
    }
    streamer->own_jobs = count > 0 ? fw_jobs_start(count) : NULL;
}

void fw_streamer_destroy(fw_streamer *streamer) {
    fw_flag_raise(&streamer->ending);
    use_workers(streamer, 0);
    while (streamer->builds.count > 0) {
        discard(streamer, streamer->builds.count - 1);
    }
    for (uint32_t i = 0; i < streamer->desc.part_count; i++) {
        if (streamer->parts[i].is_in_place) {
            drop(streamer, i);
        }
    }
    fw_wants_free(&streamer->wants);
    fw_array_free(&streamer->builds);
    fw_free(streamer->parts);
    fw_free(streamer);
}

static bool has_expired(const fw_streamer *streamer, const part *unwanted) {
    return unwanted->want == FW_WANT_NONE && streamer->clock - unwanted->wanted_at >= streamer->settings.linger;
}

static void start_if_due(fw_streamer *streamer, uint32_t index) {
    const part *due = &streamer->parts[index];
    if (!due->has_build && (!due->is_in_place || due->is_stale) && streamer->builds.count < BUILDS_AHEAD) {
        start_build(streamer, index);
    }
}

static bool lacks_builds(const fw_streamer *streamer, uint32_t section) {
    fw_range needs = streamer->desc.needs[section];
    for (uint32_t i = 0; i <= needs.count; i++) {
        const part *one = &streamer->parts[i < needs.count ? streamer->desc.needed_parts[needs.first + i] : section];
        if (!one->has_build && (!one->is_in_place || one->is_stale)) {
            return true;
        }
    }
    return false;
}

// The most wanted, and of those the nearest. FW_LEVEL_NONE if all are built or being built.
static uint32_t next_section(const fw_streamer *streamer) {
    uint32_t best = FW_LEVEL_NONE;
    uint8_t best_want = FW_WANT_NONE;
    float best_distance = 0;
    for (uint32_t i = 0; i < streamer->desc.level->sections.count; i++) {
        uint8_t want = streamer->parts[i].want;
        if (want != FW_WANT_NONE && want <= best_want && lacks_builds(streamer, i)) {
            float distance = fw_distance_to_bounds(streamer->eye, &streamer->desc.bounds[i]);
            if (want < best_want || distance < best_distance) {
                best = i;
                best_want = want;
                best_distance = distance;
            }
        }
    }
    return best;
}

static void start_builds(fw_streamer *streamer) {
    for (uint32_t section;
         streamer->builds.count < BUILDS_AHEAD && (section = next_section(streamer)) != FW_LEVEL_NONE;) {
        start_if_due(streamer, section);
        fw_range needs = streamer->desc.needs[section];
        for (uint32_t i = 0; i < needs.count; i++) {
            start_if_due(streamer, streamer->desc.needed_parts[needs.first + i]);
        }
    }
}

// The most wanted of the finished builds whose next step is expected to take under `seconds`, or FW_LEVEL_NONE.
static uint32_t next_upload(fw_streamer *streamer, double seconds, size_t *allocation) {
    const fw_stream_device *device = &streamer->desc.device;
    uint32_t best = FW_LEVEL_NONE;
    uint8_t best_want = FW_WANT_NONE;
    for (uint32_t place = 0; place < streamer->builds.count; place++) {
        part *built = &streamer->parts[streamer->builds.items[place]];
        if (fw_job_group_done(&built->building) && (best == FW_LEVEL_NONE || built->want < best_want)) {
            size_t bytes = device->next_allocation(device->user, streamer->builds.items[place]);
            if ((double)bytes * streamer->allocation_pace < seconds) {
                best = place;
                best_want = built->want;
                *allocation = bytes;
            }
        }
    }
    return best;
}

// An allocation cannot be split, so one that would overrun the budget waits to be a frame's first step.
static void upload_until(fw_streamer *streamer, double deadline) {
    size_t allocation = 0;
    double seconds_left = INFINITY;
    for (uint32_t place; (place = next_upload(streamer, seconds_left, &allocation)) != FW_LEVEL_NONE;) {
        if (has_expired(streamer, &streamer->parts[streamer->builds.items[place]])) {
            discard(streamer, place);
        } else if (allocation < UPLOAD_STEP) {
            upload(streamer, place, UPLOAD_STEP);
        } else {
            double start = fw_os_thread_time();
            upload(streamer, place, UPLOAD_STEP);
            double pace = (fw_os_thread_time() - start) / (double)allocation;
            streamer->allocation_pace = fmax(pace, 0.9 * streamer->allocation_pace);
        }
        seconds_left = deadline - fw_os_time();
    }
}

void fw_streamer_work(fw_streamer *streamer, const fw_stream_settings *settings, double seconds) {
    if (streamer->desc.part_count == 1 && !streamer->parts->is_stale && !streamer->parts->has_build) {
        return;
    }
    if (settings->workers != streamer->settings.workers) {
        use_workers(streamer, settings->workers);
    }
    stopwatch start = start_stopwatch();
    streamer->settings = *settings;
    streamer->clock += seconds;
    // Drops come first, so that memory stays bounded however much is waiting. Each kind of work gets at least one step.
    bool may_drop = true;
    for (uint32_t i = 0; i < streamer->desc.part_count; i++) {
        part *kept = &streamer->parts[i];
        if (kept->want != FW_WANT_NONE) {
            kept->wanted_at = streamer->clock;
        } else if (may_drop && kept->is_in_place && !kept->has_build && has_expired(streamer, kept)) {
            drop(streamer, i);
            may_drop = fw_os_time() - start.time < settings->budget / 4;
        }
    }
    upload_until(streamer, start.time + settings->budget);
    start_builds(streamer);
    count_time(streamer, start);
}

static void follow_eye(fw_streamer *streamer, fw_vec3 eye) {
    float seconds = (float)(streamer->clock - streamer->looked_at);
    if (seconds > 0) {
        fw_vec3 velocity = fw_scale(fw_sub(eye, streamer->eye), 1 / seconds);
        streamer->velocity = streamer->has_looked && fw_length(velocity) < FASTEST_EYE ? velocity : (fw_vec3){0};
    }
    streamer->eye = eye;
    streamer->looked_at = streamer->clock;
}

void fw_streamer_look(fw_streamer *streamer, fw_outlook outlook) {
    if (streamer->desc.part_count == 1) {
        return;
    }
    stopwatch start = start_stopwatch();
    follow_eye(streamer, outlook.eye);
    outlook.velocity = streamer->velocity;
    fw_wants_update(&streamer->wants, &outlook);
    spread_wants(streamer);
    fw_want needed = streamer->has_looked ? FW_WANT_IN_VIEW : FW_WANT_NEARBY;
    if (start_missing(streamer, needed)) {
        finish_missing(streamer, needed);
        streamer->counts.waits++;
    }
    count_time(streamer, start);
    if (!streamer->has_looked) {
        streamer->has_looked = true;
        streamer->counts = (fw_stream_counts){0};
    }
}

void fw_streamer_switch_level(fw_streamer *streamer, const fw_level *newer) {
    wait_for_builds(streamer);
    streamer->desc.level = streamer->wants.level = newer;
}

void fw_streamer_rebuild(fw_streamer *streamer, uint32_t index) {
    streamer->parts[index].is_stale = true;
}

fw_section_state fw_streamer_state(const fw_streamer *streamer, uint32_t section) {
    const part *own = &streamer->parts[section];
    if (own->want == FW_WANT_NONE) {
        return own->is_in_place ? FW_SECTION_LINGERING : FW_SECTION_ABSENT;
    }
    bool is_whole = own->is_in_place;
    fw_range needs = streamer->desc.needs[section];
    for (uint32_t i = 0; i < needs.count; i++) {
        is_whole &= streamer->parts[streamer->desc.needed_parts[needs.first + i]].is_in_place;
    }
    bool is_in_view = streamer->wants.of_section[section] == FW_WANT_IN_VIEW;
    return !is_whole ? FW_SECTION_LOADING : is_in_view ? FW_SECTION_IN_VIEW : FW_SECTION_READY;
}

fw_stream_counts fw_streamer_counts(const fw_streamer *streamer) {
    return streamer->counts;
}
