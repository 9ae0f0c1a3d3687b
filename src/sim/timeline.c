#include "sim/timeline.h"

#include <stdlib.h>

void fw_timeline_clear(fw_timeline *timeline) {
    timeline->parts.count = timeline->movers.count = 0;
}

void fw_timeline_free(fw_timeline *timeline) {
    fw_array_free(&timeline->parts);
    fw_array_free(&timeline->movers);
    fw_array_free(&timeline->group);
}

uint32_t fw_timeline_add(fw_timeline *timeline, const fw_timeline_part *part) {
    uint32_t number = timeline->parts.count;
    fw_timeline_part added = *part;
    added.first_child = added.next_sibling = FW_NO_PART;
    if (part->parent != FW_NO_PART) {
        added.next_sibling = timeline->parts.items[part->parent].first_child;
        timeline->parts.items[part->parent].first_child = number;
    }
    fw_array_push(&timeline->parts, FW_MEM_COLLISION, added);
    if (part->trajectory.kind != FW_TRAJECTORY_STILL) {
        fw_array_push(&timeline->movers, FW_MEM_COLLISION, (uint64_t)(uint32_t)part->order << 32 | number);
    }
    return number;
}

static fw_pose pose_in_world(const fw_timeline *timeline, const fw_timeline_part *part) {
    return part->parent == FW_NO_PART
               ? part->local_pose
               : fw_pose_in_parent(timeline->parts.items[part->parent].body.pose, part->local_pose);
}

void fw_timeline_start(fw_timeline *timeline, fw_space *space, int64_t tick) {
    space->tick = tick;
    if (timeline->movers.count > 1) {
        qsort(timeline->movers.items, timeline->movers.count, sizeof *timeline->movers.items, fw_compare_u64);
    }
    for (uint32_t i = 0; i < timeline->parts.count; i++) {
        fw_timeline_part *part = &timeline->parts.items[i];
        part->local_pose = fw_trajectory_pose(&part->trajectory, fw_moment_of_tick(tick));
        part->body.pose = pose_in_world(timeline, part);
        part->body.moved_tick = -1;
        fw_space_put(space, &part->body);
    }
}

typedef struct stepping {
    fw_timeline *timeline;
    fw_space *space;
    fw_timeline_part *mover;
} stepping;

static bool is_under_way(const fw_timeline_part *part, int64_t tick) {
    return part->trajectory.kind != FW_TRAJECTORY_STILL &&
           !fw_trajectory_has_ended(&part->trajectory, fw_moment_of_tick(tick - 1));
}

static void glide(const stepping *run, fw_timeline_part *part, float rest) {
    int64_t tick = run->space->tick;
    fw_body *body = &part->body;
    body->previous_pose = body->moved_tick == tick ? body->previous_pose : body->pose;
    body->moved_tick = tick;
    body->pose = pose_in_world(run->timeline, part);
    body->rest = is_under_way(part, tick) ? fw_rest_of_tick(&part->trajectory, tick) : rest;
    fw_space_put(run->space, body);
    for (uint32_t child = part->first_child; child != FW_NO_PART;
         child = run->timeline->parts.items[child].next_sibling) {
        glide(run, &run->timeline->parts.items[child], body->rest);
    }
}

static void place_mover(void *owner, fw_pose local_pose) {
    const stepping *run = owner;
    run->mover->local_pose = local_pose;
    glide(run, run->mover, 0);
}

static void list_bodies(const stepping *run, const fw_timeline_part *part) {
    fw_timeline *timeline = run->timeline;
    const fw_body *body = fw_space_body(run->space, part->body.entity);
    // Other riders go along on a client, but push nobody.
    if (body && body->solid == FW_SOLID_BLOCKS && body->contents != FW_CONTENTS_PLAYER) {
        fw_array_push(&timeline->group, FW_MEM_COLLISION, (fw_moved_body){body, body->pose});
    }
    for (uint32_t child = part->first_child; child != FW_NO_PART; child = timeline->parts.items[child].next_sibling) {
        list_bodies(run, &timeline->parts.items[child]);
    }
}

static void step_mover(stepping *run, fw_player *player, fw_course *course) {
    fw_timeline_part *mover = run->mover;
    run->timeline->group.count = 0;
    list_bodies(run, mover);
    fw_mover_step step = {
        .space = run->space,
        .group = run->timeline->group.items,
        .body_count = run->timeline->group.count,
        .before = mover->local_pose,
        .after = fw_trajectory_pose(&mover->trajectory, fw_moment_of_tick(run->space->tick)),
        .pivot = mover->body.pose.origin,
        .unstoppable = mover->unstoppable,
        .place = place_mover,
        .owner = run,
    };
    fw_carry carry;
    bool is_near = fw_begin_carry(fw_mover_reach(&step), player, player, &carry);
    if (!fw_entity_is_none(fw_take_mover_step(&step, &carry, is_near)) && !mover->unstoppable) {
        mover->trajectory.start += FW_MOMENTS_PER_TICK;
    } else if (is_near) {
        fw_finish_carry(&carry, &player->move, course);
    }
}

void fw_timeline_advance(fw_timeline *timeline, fw_space *space, int64_t tick, fw_player *player, fw_course *course) {
    while (timeline->movers.count > 0 && space->tick < tick) {
        space->tick++;
        for (uint32_t i = 0; i < timeline->movers.count; i++) {
            fw_timeline_part *mover = &timeline->parts.items[(uint32_t)timeline->movers.items[i]];
            if (is_under_way(mover, space->tick)) {
                step_mover(&(stepping){timeline, space, mover}, player, course);
            }
        }
    }
    space->tick = tick;
}
