// What the client hears: the sounds that are playing, where they are, and the room around the listener.
#pragma once

#include "base/array.h"
#include "flywheel/client.h"
#include "level/soundscape.h"
#include "sim/space.h"

enum {
    FW_ROOM_RAYS = 48
};

// A change reaches only the sounds that came the same way.
typedef enum fw_sound_route {
    FW_ROUTE_CLIENT,
    FW_ROUTE_TEMPORARY,
    FW_ROUTE_RELIABLE,
    FW_ROUTE_STATE,
} fw_sound_route;

// What the client knows of a source besides what the mixer needs.
typedef struct fw_sound_track {
    fw_sound_route route;
    fw_entity loop, entity;
    bool everywhere, is_muted;
    float old_volume, volume, fade, faded; // The last two in seconds
    float extent;                          // Of its entity: what is that near to it is not in its way
    bool is_measured;
    float obstruction; // As last measured
} fw_sound_track;

typedef struct fw_room_probe {
    bool has_place;
    fw_vec3 place;
    float distances[FW_ROOM_RAYS]; // Below zero where there is no wall
    uint32_t next;
    fw_acoustics measured;
} fw_room_probe;

typedef struct fw_hearing {
    bool is_on; // With nobody to play them, sounds that play once are not kept
    uint64_t last_id;
    FW_ARRAY(fw_sound_source) sources;
    FW_ARRAY(fw_sound_track) tracks; // One for each source
    uint32_t next_measured;
    fw_room_probe probe;
    bool has_ears;
    fw_soundscape scape;
    fw_convar *footsteps, *show;
} fw_hearing;

// hearing.c
void fw_hearing_start(fw_hearing *hearing, fw_console *console);
void fw_hearing_free(fw_hearing *hearing);
// For a new map.
void fw_hearing_reset(fw_hearing *hearing);
// NULL if it is not kept. Valid until the next.
fw_sound_source *fw_hear_sound(fw_client *client, const fw_sound *sound, fw_sound_route route);
// A volume of 0 stops it.
void fw_hear_change(fw_hearing *hearing, const fw_sound *change, fw_sound_route route);
// Any entity, as it comes.
void fw_hear_entity(fw_client *client, const fw_client_entity *entity);
// Ends all but the server's loops; `with_loops` mutes those, too, for as long as they last.
void fw_hush(fw_hearing *hearing, bool with_loops);
// Once the frame's scene is built. It is valid until a sound is added.
fw_soundscape *fw_client_build_soundscape(fw_client *client, float dt);

// event_sounds.c: plays what an event sounds like, and tells the game of it.
void fw_client_hear_event(fw_client *client, const fw_game_event *event);

// acoustics.c: a bounded number of traces, for the room and for some of the sources.
void fw_client_listen(fw_client *client, float dt);
void fw_measure_obstruction(const fw_space *space, fw_vec3 ears, const fw_sound_source *source, fw_sound_track *track);
