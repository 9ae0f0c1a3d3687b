// What should sound in one frame. The client fills it, and the mixer plays it.
#pragma once

#include <stdint.h>

#include "flywheel/sound.h"

typedef enum fw_sound_place {
    FW_SOUND_IN_THE_WORLD,
    FW_SOUND_AT_THE_EARS, // The listener's own: from no direction, but it rings in the room
    FW_SOUND_EVERYWHERE,
} fw_sound_place;

typedef struct fw_sound_source {
    uint64_t id;
    char name[FW_SOUND_NAME_SIZE], intro[FW_SOUND_NAME_SIZE];
    fw_sound_place place;
    fw_sound_repeat repeat;
    bool is_music, ignores_pause;
    fw_vec3 origin, velocity;
    float volume, pitch, radius;
    float obstruction; // 0 in plain view, a half round a corner, 1 behind a wall
    int priority;
    double age;     // Seconds that a loop has played for
    bool has_ended; // The one member that the mixer writes: only it knows how long a sound is
} fw_sound_source;

typedef struct fw_acoustics {
    float size;     // The mean distance to the walls
    float openness; // The share of directions in which there is none
} fw_acoustics;

typedef struct fw_soundscape {
    fw_pose ears;
    fw_vec3 velocity;
    bool is_under_water, is_paused;
    fw_acoustics room;
    float dt;                 // Real seconds since the last
    uint32_t generation;      // Changes with each load
    fw_sound_source *sources; // With rising ids
    uint32_t source_count;
} fw_soundscape;

// The factor on a source's volume: it halves with each doubling of the distance, and is drawn to zero at the radius.
static inline float fw_sound_falloff(const fw_sound_source *source, fw_vec3 ears) {
    if (source->place != FW_SOUND_IN_THE_WORLD) {
        return 1;
    }
    float share = fw_distance(source->origin, ears) / source->radius;
    return share < 1 ? (1 - share * share) / fw_max(8 * share, 1) : 0;
}
