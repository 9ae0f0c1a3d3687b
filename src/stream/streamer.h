// Keeps the wanted parts of a level on a device: built on workers, uploaded in small steps, dropped after a while.
// The parts are the level's sections and, numbered after them, what sections share, such as textures.
#pragma once

#include "base/jobs.h"
#include "stream/wants.h"

typedef struct fw_streamer fw_streamer;

// A part has at most one build at a time, which ends with `upload` giving true or with `discard`.
typedef struct fw_stream_device {
    void *user;
    void (*build)(void *user, uint32_t part); // On any thread
    // The bytes that the next step of the upload will ask the device for at once, which some devices then clear.
    size_t (*next_allocation)(void *user, uint32_t part);
    // Hands over about `bytes` more. True once the part is in place, instead of any older version of it.
    bool (*upload)(void *user, uint32_t part, size_t bytes);
    void (*discard)(void *user, uint32_t part); // A build, and what has been uploaded of it
    void (*drop)(void *user, uint32_t part);    // What is in place
} fw_stream_device;

// What it points to must outlast the streamer.
typedef struct fw_streamer_desc {
    const fw_level *level;
    const fw_bounds *bounds; // Of all that each section may draw
    uint32_t part_count;
    const fw_range *needs; // For each section, in `needed_parts`
    const uint32_t *needed_parts;
    fw_jobs *jobs;
    fw_stream_device device;
} fw_streamer_desc;

typedef struct fw_stream_settings {
    double budget, linger; // Seconds
    double delay;          // Seconds added to each build
    int workers;           // Threads of its own; with none it uses the pool that it was given
    bool keeps_all;
} fw_stream_settings;

typedef enum fw_section_state {
    FW_SECTION_ABSENT,
    FW_SECTION_LOADING, // Wanted, and it or something that it needs is not yet in place
    FW_SECTION_READY,
    FW_SECTION_IN_VIEW,
    FW_SECTION_LINGERING,
    FW_SECTION_STATE_COUNT,
} fw_section_state;

// Since the first picture, which counts as part of the load.
typedef struct fw_stream_counts {
    uint64_t builds, drops;
    uint64_t waits;              // Frames that had to finish something in view
    double seconds, cpu_seconds; // Of the calling thread
} fw_stream_counts;

// Starts to build section 0 and what it needs.
fw_streamer *fw_streamer_create(const fw_streamer_desc *desc);
// Puts those in place.
void fw_streamer_finish_load(fw_streamer *streamer);
// Waits for running builds, discards all and drops every part. Only then may the level be freed.
void fw_streamer_destroy(fw_streamer *streamer);

// Once a frame, `seconds` after the last: starts builds, and uploads and drops until the budget is spent.
void fw_streamer_work(fw_streamer *streamer, const fw_stream_settings *settings, double seconds);
// Before each picture. It returns with all that is in view in place. The streamer works out the velocity itself.
void fw_streamer_look(fw_streamer *streamer, fw_outlook outlook);
// Waits for running builds, and from now on reads `newer`, which has the same sections, surfaces and visibility.
void fw_streamer_switch_level(fw_streamer *streamer, const fw_level *newer);
// Has a part built again. What is in place stays until its successor is.
void fw_streamer_rebuild(fw_streamer *streamer, uint32_t index);

fw_section_state fw_streamer_state(const fw_streamer *streamer, uint32_t section);
fw_stream_counts fw_streamer_counts(const fw_streamer *streamer);
