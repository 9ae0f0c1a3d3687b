// The mirror's movers and attached entities, as prediction steps them.
#include "client/mirror.h"

static bool is_in_timeline(const fw_mirror *mirror, const fw_mirrored *entity) {
    return entity->part_round == mirror->timeline_round;
}

// For prediction, another player who rides a mover is attached to it.
static fw_entity parent_of(const fw_mirror *mirror, const fw_mirrored *entity) {
    if (entity->kind != FW_LAYOUT_PLAYER) {
        return entity->shown.parent;
    }
    const fw_player_state *state = &entity->state.player;
    return state->grip > 0.5f && fw_mirror_find(mirror, state->carrier) ? state->carrier : FW_NO_ENTITY;
}

// Adds its ancestors first. FW_NO_PART for one whose line is too long or runs in a loop, or that lacks a parent.
static uint32_t add_part(fw_mirror *mirror, fw_mirrored *entity, int depth) {
    if (is_in_timeline(mirror, entity)) {
        return entity->part;
    }
    entity->part_round = mirror->timeline_round;
    entity->part = FW_NO_PART;
    fw_timeline_part part = {.body = fw_mirrored_body(mirror, entity), .parent = FW_NO_PART};
    part.trajectory.from = part.body.pose;
    fw_entity parent_handle = parent_of(mirror, entity);
    if (entity->kind == FW_LAYOUT_PLAYER && !fw_entity_is_none(parent_handle)) {
        part.trajectory.from.origin = entity->state.player.seat;
    } else if (entity->kind == FW_LAYOUT_PLAYER) {
        part.trajectory.from.angles.yaw = entity->state.player.yaw;
    } else if (!entity->state.entity.is_loose) {
        part.trajectory = entity->state.entity.trajectory;
        part.order = entity->state.entity.mover_order;
        part.unstoppable = entity->state.entity.unstoppable;
    }
    if (!fw_entity_is_none(parent_handle)) {
        fw_mirrored *parent = fw_mirror_find(mirror, parent_handle);
        part.parent = parent && depth < FW_HIERARCHY_DEPTH_LIMIT ? add_part(mirror, parent, depth + 1) : FW_NO_PART;
        entity->depth = parent ? parent->depth + 1 : 0;
        if (part.parent == FW_NO_PART || entity->depth > FW_HIERARCHY_DEPTH_LIMIT) {
            fw_space_put(&mirror->space, &(fw_body){.entity = entity->shown.entity});
            return FW_NO_PART;
        }
    } else {
        entity->depth = 0;
    }
    entity->part = fw_timeline_add(&mirror->timeline, &part);
    return entity->part;
}

void fw_mirror_start_timeline(fw_mirror *mirror, int64_t tick) {
    const fw_mirrored_list *lively = &mirror->lists[FW_LIST_LIVELY];
    mirror->timeline_round++;
    fw_timeline_clear(&mirror->timeline);
    for (uint32_t i = 0; i < lively->count; i++) {
        fw_mirrored *entity = lively->items[i];
        if ((entity->kind == FW_LAYOUT_ENTITY && entity->state.entity.trajectory.kind != FW_TRAJECTORY_STILL) ||
            !fw_entity_is_none(parent_of(mirror, entity))) {
            add_part(mirror, entity, 0);
        }
    }
    fw_timeline_start(&mirror->timeline, &mirror->space, tick);
}

void fw_mirror_expect_trajectories(fw_mirror *mirror) {
    const fw_timeline *timeline = &mirror->timeline;
    for (uint32_t i = 0; i < timeline->movers.count; i++) {
        const fw_timeline_part *part = &timeline->parts.items[(uint32_t)timeline->movers.items[i]];
        fw_mirrored *entity = fw_mirror_find(mirror, part->body.entity);
        if (entity) {
            entity->expected = part->trajectory;
        }
    }
}
