// The room around the listener, and what stands between them and each source.
#include "client/client.h"

enum {
    RAYS_PER_FRAME = 4,
    SOURCES_PER_FRAME = 4,
};
// Units: how far a wall is looked for, the step past which the listener is in another room, how far a sound bends
// aside, and how deep in a wall it may lie.
#define FARTHEST_WALL 4096.0f
#define LONGEST_STEP 128.0f
#define DETOUR 96.0f
#define SLACK 8.0f
// Seconds.
#define ROOM_EASING 0.25f
#define GOLDEN_ANGLE 137.50776f

static fw_trace cast(const fw_space *space, fw_vec3 from, fw_vec3 to, fw_entity ignored) {
    return fw_space_trace(space, &(fw_sweep){from, to, .mask = FW_CONTENTS_SOLID},
                          &(fw_trace_filter){.ignored = ignored});
}

// They cover the sphere evenly.
static fw_vec3 direction_of(uint32_t ray) {
    float z = 1 - (2 * (float)ray + 1) / FW_ROOM_RAYS, across = sqrtf(1 - z * z), sine, cosine;
    fw_sin_cos(GOLDEN_ANGLE * (float)ray, &sine, &cosine);
    return fw_v3(across * cosine, across * sine, z);
}

static void probe_room(fw_room_probe *probe, const fw_space *space, fw_vec3 ears, uint32_t rays) {
    for (uint32_t i = 0; i < rays; i++, probe->next = (probe->next + 1) % FW_ROOM_RAYS) {
        fw_trace trace = cast(space, ears, fw_add_scaled(ears, direction_of(probe->next), FARTHEST_WALL), FW_NO_ENTITY);
        bool is_open = trace.fraction == 1 || trace.start_solid || (trace.surface_flags & FW_SURFACE_SKY);
        probe->distances[probe->next] = is_open ? -1 : trace.fraction * FARTHEST_WALL;
    }
    float walls = 0, sum = 0;
    for (uint32_t ray = 0; ray < FW_ROOM_RAYS; ray++) {
        walls += probe->distances[ray] >= 0 ? 1.0f : 0.0f;
        sum += fw_max(probe->distances[ray], 0);
    }
    probe->measured = (fw_acoustics){sum / fw_max(walls, 1), 1 - walls / FW_ROOM_RAYS};
    probe->has_place = true;
    probe->place = ears;
}

static bool reaches(const fw_space *space, fw_vec3 from, const fw_sound_source *source, const fw_sound_track *track) {
    fw_trace trace = cast(space, from, source->origin, track->entity);
    return trace.start_solid || fw_distance(trace.end, source->origin) <= track->extent + SLACK;
}

void fw_measure_obstruction(const fw_space *space, fw_vec3 ears, const fw_sound_source *source, fw_sound_track *track) {
    track->is_measured = true;
    track->obstruction = reaches(space, ears, source, track) ? 0 : 1;
    fw_axes axes = fw_angles_to_axes(fw_direction_to_angles(fw_sub(source->origin, ears)));
    const fw_vec3 ways[] = {axes.left, fw_scale(axes.left, -1), axes.up};
    for (size_t i = 0; i < FW_COUNT(ways) && track->obstruction == 1; i++) {
        fw_vec3 corner = fw_add_scaled(fw_lerp(ears, source->origin, 0.5f), ways[i], DETOUR);
        if (cast(space, ears, corner, track->entity).fraction == 1 && reaches(space, corner, source, track)) {
            track->obstruction = 0.5f;
        }
    }
}

// The ears are where the last frame was seen from, since only `render.start` settles the camera.
void fw_client_listen(fw_client *client, float dt) {
    fw_hearing *hearing = &client->hearing;
    if (!hearing->is_on || !hearing->has_ears) {
        return;
    }
    const fw_space *space = &client->map.mirror.space;
    fw_vec3 ears = hearing->scape.ears.origin;
    fw_room_probe *probe = &hearing->probe;
    bool has_jumped = !probe->has_place || fw_distance(probe->place, ears) > LONGEST_STEP;
    probe_room(probe, space, ears, has_jumped ? FW_ROOM_RAYS : RAYS_PER_FRAME);
    fw_acoustics *room = &hearing->scape.room;
    float share = has_jumped ? 1 : fw_min(dt / ROOM_EASING, 1);
    room->size += (probe->measured.size - room->size) * share;
    room->openness += (probe->measured.openness - room->openness) * share;

    for (uint32_t tried = 0, measured = 0; tried < hearing->tracks.count && measured < SOURCES_PER_FRAME; tried++) {
        uint32_t number = hearing->next_measured = (hearing->next_measured + 1) % hearing->tracks.count;
        if (hearing->tracks.items[number].is_measured) {
            fw_measure_obstruction(space, ears, &hearing->sources.items[number], &hearing->tracks.items[number]);
            measured++;
        }
    }
}
