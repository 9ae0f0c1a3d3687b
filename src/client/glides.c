// When the server's budget is short, updates of an entity come several snapshots apart. Each is then a step, which is
// spread over about as long as the next will take to come.
#include "client/client.h"

// A step takes this many times its gap, so that a next one that is a little later finds the entity still under way.
#define STRETCH 1.5f
#define LONGEST_STEP 1.0f // Seconds

// The stamp of the last snapshot before that one; 0 if there is none.
static fw_stamp stamp_before(const fw_client_map *map, fw_stamp stamp) {
    uint32_t place = map->stamps.count;
    while (place > 0 && map->stamps.items[place - 1] >= stamp) {
        place--;
    }
    return place > 0 ? map->stamps.items[place - 1] : 0;
}

static int placements_in(const fw_client_map *map, const fw_mirrored *entity, fw_version version) {
    union fw_mirrored_state state;
    fw_replica_unpack(map->mirror.replica, version, &state, NULL);
    return entity->kind == FW_LAYOUT_PLAYER ? state.player.placements : state.entity.placements;
}

// The longest wait, in ticks, that a version since the last frame has ended. 0 if none did, or there was a teleport.
static fw_stamp find_step(const fw_client_map *map, fw_mirrored *entity, fw_version newest) {
    fw_stamp longest = 0;
    fw_version version = newest;
    while (version.stamp > entity->glide.seen) {
        fw_version before = fw_replica_version(map->mirror.replica, entity->object, version.stamp - 1);
        if (before.is_absent || before.layout != entity->layout || before.stamp < entity->first_stamp ||
            before.stamp < entity->loose_stamp) {
            return 0;
        }
        if (before.stamp < stamp_before(map, version.stamp)) {
            longest = version.stamp - before.stamp > longest ? version.stamp - before.stamp : longest;
            entity->glide.step = version.stamp == newest.stamp ? version.stamp : entity->glide.step;
        }
        version = before;
    }
    if (longest > 0 && placements_in(map, entity, version) != placements_in(map, entity, newest)) {
        entity->glide.drift.left = 0;
        return 0;
    }
    return longest;
}

fw_glide_frame fw_client_begin_glide(const fw_client_map *map, fw_mirrored *entity) {
    fw_glide *glide = &entity->glide;
    fw_glide_frame frame = {map->seen, 0};
    fw_stamp seen = fw_stamp_of_tick(map, map->seen.to);
    if (map->prediction.confirmed.is_rationed && glide->seen > 0 && seen > glide->seen) {
        fw_version newest = fw_replica_version(map->mirror.replica, entity->object, seen);
        fw_stamp gap = newest.is_absent || newest.layout != entity->layout ? 0 : find_step(map, entity, newest);
        frame.step_seconds = fw_min(STRETCH * (float)(gap / map->info.tick_rate), LONGEST_STEP);
    }
    glide->seen = seen;
    if (glide->step == seen) {
        frame.time.from = frame.time.to;
    }
    return frame;
}

static fw_bounds shape_of(const fw_mirrored *entity) {
    return entity->kind == FW_LAYOUT_ENTITY && entity->state.entity.tumbles ? entity->shown.bounds : (fw_bounds){0};
}

void fw_client_spread_step(fw_mirrored *entity, const fw_glide_frame *frame, fw_pose pose) {
    fw_glide *glide = &entity->glide;
    if (frame->step_seconds > 0 && !glide->is_ahead) {
        fw_drift_from(&glide->drift, shape_of(entity), glide->pose, pose, frame->step_seconds);
    }
}

fw_pose fw_client_end_glide(fw_mirrored *entity, fw_pose pose, float dt) {
    fw_glide *glide = &entity->glide;
    glide->pose = pose;
    fw_fade_drift(&glide->drift, dt);
    if (glide->drift.left > 0) {
        entity->shown.velocity = fw_add_scaled(entity->shown.velocity, glide->drift.shift, -1 / glide->drift.seconds);
    }
    return fw_drifted(&glide->drift, shape_of(entity), pose);
}
