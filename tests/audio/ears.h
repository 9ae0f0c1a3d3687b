// Listening to a real engine's mix through OpenAL's loopback device.
#pragma once

#include <sndfile.h>

#include "audio/audio.h"
#include "support/match.h"

enum {
    RATE = 44100,
    LEFT = 0,
    RIGHT = 1,
    BOTH = 2,
};

// The tones of the files in test_sounds().
#define LOW 250.0
#define HIGH 6000.0

typedef struct ears {
    fw_audio *audio;
    FW_ARRAY(float) samples; // Left and right in turn
    double owed_frames;
    fw_soundscape scape; // The last; its sources are good until the next frame
    uint64_t newest_id;
    fw_string started; // The name of each source as it came, a line each
} ears;

// With full volumes, no HRTF and no reverb. They are good until stop_listening(), which also stops the engines.
ears *listen_to(fw_engine *engine, bool has_workers);
int stop_listening(void **state);
// Plays a map with test_sounds() mounted, and runs a few ticks.
ears *listen_to_map(const char *map);
// Forgets what was heard, and runs the engine of play.h, or the match.
void hear_seconds(ears *listener, float seconds);
void hear_match(ears *listener, double seconds);
void forget(ears *listener);
const char *listing(ears *listener);

// Of what was heard. A span from 0 to 0 is all of it.
double loudness_between(const ears *listener, int side, double from, double to);
#define loudness(listener, side) loudness_between(listener, side, 0, 0)
// The amplitude of one frequency.
double tone_between(const ears *listener, int side, double hertz, double from, double to);
#define tone(listener, hertz) tone_between(listener, BOTH, hertz, 0, 0)
// The largest step from one sample to the next, against what a steady tone of this frequency and that peak makes.
double roughness(const ears *listener, double hertz);

typedef struct tone_file {
    const char *name; // In sound/
    double seconds;
    double left, right; // Hertz; with no right it has one channel
    double overtone;    // Added to both
    int format;         // libsndfile's; 0 is 16-bit WAV
    double loop_start;  // If not zero, it is silent before this and has a loop from here
} tone_file;

// A folder with these files, each of amplitude 0.25: low (LOW, 1 s), high (HIGH, 1 s), mid (1000 Hz, 1 s), chord (LOW
// and HIGH, 1 s), blip (1000 Hz, 0.05 s), and any that are added.
const char *test_sounds(void);
void add_tone_file(const tone_file *file);

#define AMBIENT(name, sound, origin, ...)                                                                              \
    ENTITY("ambient_generic", KEY("targetname", name) KEY("message", sound) KEY("origin", origin) __VA_ARGS__)
#define assert_between(value, low, high) assert_near(value, ((low) + (high)) / 2.0, ((high) - (low)) / 2.0)
#define HEARD 0.01
#define SILENT 0.0005
