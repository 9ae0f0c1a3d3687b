// A small game whose client notes what each frame shows, and an engine that plays its demos.
#pragma once

#include "support/match.h"

#define SAMPLE_FOLDER TEST_SOURCE_DIR "/tests/demos/sample"

typedef struct hero {
    int shots;
} hero;

typedef struct crate {
    int loot;
    float weight;
    const char *label;
} crate;

typedef struct picture {
    fw_view view;
    fw_vec3 lift, other_player, rocket;
    int entities, rockets, players, shots, loot, health;
    int events, messages; // So far
} picture;

typedef struct notes {
    FW_ARRAY(picture) pictures;
    fw_string heard; // A line for each event and user message
    int events, messages, commands;
    int entered, left, updates;
} notes;

extern notes seen;
// Its client takes notes. The plain one is for the other players of a match.
extern const fw_game noting_game, plain_game;

void forget_notes(void);
const picture *last_picture(void);
void assert_pictures_match(const picture *actual, const picture *expected, double tolerance);

// The user folder of all that follows. It has the sample's map as `yard` and as `other`.
const char *fresh_home(void);
// Starts a listen engine there, in place of the last. Its log is captured afresh.
fw_engine *start_engine(const fw_game *game, const char *commands);
// Console text, in a frame of no length.
void run(const char *format, ...) FW_PRINTF(1, 2);
void frames(int count, double seconds_each);
// Starts a match on `yard` with a second player who walks, and gives the client that takes notes.
match_node *join_match(fw_link_conditions link, double frame_rate);
// Records a few seconds of running and shooting as demos/NAME.dem. The engine stays on the map.
void record_local_demo(const char *name, double seconds);
fw_bytes read_demo(const char *name);
// For cmocka, after the last test.
int stop_rig(void **unused);
