// Where entities are: parents and children, jumps and trajectories.
#include "entity/world.h"

bool fw_pose_is_sane(fw_pose pose) {
    fw_vec3 angles = {pose.angles.pitch, pose.angles.yaw, pose.angles.roll};
    return fw_length(pose.origin) < FW_PLACE_LIMIT && fw_length(angles) < FW_PLACE_LIMIT;
}

// The angles of `inner` turned by `outer`, or with `undo`, turned back.
static fw_angles turn_angles(const fw_axes *outer, fw_angles inner, bool undo) {
    fw_vec3 (*turn)(const fw_axes *, fw_vec3) = undo ? fw_unrotate : fw_rotate;
    fw_axes axes = fw_angles_to_axes(inner);
    return fw_axes_to_angles(&(fw_axes){turn(outer, axes.forward), turn(outer, axes.left), turn(outer, axes.up)});
}

fw_pose fw_pose_in_parent(fw_pose parent, fw_pose local) {
    if (fw_angles_are_zero(parent.angles)) {
        return (fw_pose){fw_add(parent.origin, local.origin), local.angles};
    }
    fw_axes axes = fw_angles_to_axes(parent.angles);
    return (fw_pose){fw_add(parent.origin, fw_rotate(&axes, local.origin)), turn_angles(&axes, local.angles, false)};
}

static fw_pose to_local(const fw_entity_record *parent, fw_pose pose) {
    if (!parent) {
        return pose;
    }
    fw_vec3 offset = fw_sub(pose.origin, parent->common.pose.origin);
    if (fw_angles_are_zero(parent->common.pose.angles)) {
        return (fw_pose){offset, pose.angles};
    }
    fw_axes axes = fw_angles_to_axes(parent->common.pose.angles);
    return (fw_pose){fw_unrotate(&axes, offset), turn_angles(&axes, pose.angles, true)};
}

fw_pose fw_pose_before_tick(const fw_world *world, const fw_entity_record *record) {
    return record->moved_tick == world->tick ? record->previous_pose : record->common.pose;
}

fw_trajectory fw_motion_of(const fw_entity_record *record) {
    return record->common.moving ? record->trajectory : (fw_trajectory){.from = record->common.local_pose};
}

void fw_place(fw_world *world, fw_entity_record *record, fw_pose local_pose, bool glide) {
    const fw_entity_record *parent = fw_record_of(world, record->common.parent);
    fw_pose pose = parent ? fw_pose_in_parent(parent->common.pose, local_pose) : local_pose;
    record->previous_pose = glide ? fw_pose_before_tick(world, record) : pose;
    record->moved_tick = world->tick;
    record->placements += !glide;
    record->common.local_pose = local_pose;
    record->common.pose = pose;
    fw_note_change(world, record);
    for (uint32_t index = record->first_child; index != FW_NO_INDEX;) {
        fw_entity_record *child = fw_record_at(world, index);
        fw_place(world, child, child->common.local_pose, glide);
        index = child->next_sibling;
    }
}

void fw_set_local_pose(fw_world *world, fw_entity entity, fw_pose local_pose) {
    fw_entity_record *record = fw_record_of(world, entity);
    if (record) {
        fw_stop_moving(world, entity);
        fw_place(world, record, fw_pose_is_sane(local_pose) ? local_pose : record->common.local_pose, false);
    }
}

void fw_set_pose(fw_world *world, fw_entity entity, fw_pose pose) {
    const fw_entity_record *record = fw_record_of(world, entity);
    if (record) {
        fw_set_local_pose(world, entity, to_local(fw_record_of(world, record->common.parent), pose));
    }
}

static int height_of(const fw_world *world, const fw_entity_record *record) {
    int height = 0;
    for (uint32_t child = record->first_child; child != FW_NO_INDEX; child = fw_record_at(world, child)->next_sibling) {
        int below = height_of(world, fw_record_at(world, child));
        height = below > height ? below : height;
    }
    return height + 1;
}

static bool may_attach(const fw_world *world, const fw_entity_record *record, const fw_entity_record *parent) {
    int depth = height_of(world, record);
    for (; parent; parent = fw_record_of(world, parent->common.parent)) {
        if (parent == record || ++depth > FW_HIERARCHY_DEPTH_LIMIT) {
            return false;
        }
    }
    // The world and players go their own way.
    return record->handle.index > world->desc.player_slots;
}

static void relink(fw_world *world, fw_entity_record *record, fw_entity_record *parent) {
    fw_entity_record *old = fw_record_of(world, record->common.parent);
    if (old) {
        uint32_t previous = record->previous_sibling;
        *(previous == FW_NO_INDEX ? &old->first_child : &fw_record_at(world, previous)->next_sibling) =
            record->next_sibling;
        if (record->next_sibling != FW_NO_INDEX) {
            fw_record_at(world, record->next_sibling)->previous_sibling = previous;
        }
    }
    record->common.parent = parent ? parent->handle : FW_NO_ENTITY;
    if (parent) {
        record->previous_sibling = FW_NO_INDEX;
        record->next_sibling = parent->first_child;
        if (parent->first_child != FW_NO_INDEX) {
            fw_record_at(world, parent->first_child)->previous_sibling = record->handle.index;
        }
        parent->first_child = record->handle.index;
    }
}

static fw_pose shifted(fw_pose pose, fw_pose from, fw_pose to) {
    return (fw_pose){fw_add(pose.origin, fw_sub(to.origin, from.origin)),
                     {pose.angles.pitch + (to.angles.pitch - from.angles.pitch),
                      pose.angles.yaw + (to.angles.yaw - from.angles.yaw),
                      pose.angles.roll + (to.angles.roll - from.angles.roll)}};
}

bool fw_set_parent(fw_world *world, fw_entity entity, fw_entity parent) {
    fw_entity_record *record = fw_record_of(world, entity);
    fw_entity_record *new_parent = fw_record_of(world, parent);
    if (!record || (new_parent && !may_attach(world, record, new_parent))) {
        return false;
    }
    relink(world, record, new_parent);
    // A motion under way goes on from the same place, in the new frame.
    fw_pose local = to_local(new_parent, record->common.pose);
    fw_trajectory *trajectory = &record->trajectory;
    trajectory->from = shifted(trajectory->from, record->common.local_pose, local);
    if (trajectory->kind == FW_TRAJECTORY_SEGMENT) {
        trajectory->goal = shifted(trajectory->goal, record->common.local_pose, local);
    }
    fw_pose old_local = record->common.local_pose;
    record->common.local_pose = local;
    fw_note_for(world, record, FW_WATCHER_PROPS);
    fw_note_news(world, record);
    if (record->type->desc.reparented && record->spawned && !record->common.removed) {
        record->type->desc.reparented(fw_self_for(world, record), old_local);
    }
    return true;
}

fw_entity fw_next_child(const fw_world *world, fw_entity parent, fw_entity previous) {
    const fw_entity_record *owner = fw_record_of(world, parent);
    const fw_entity_record *child = fw_record_of(world, previous);
    uint32_t next = FW_NO_INDEX;
    if (owner && fw_entity_is_none(previous)) {
        next = owner->first_child;
    } else if (child && fw_entity_equal(child->common.parent, parent)) {
        next = child->next_sibling;
    }
    return next == FW_NO_INDEX ? FW_NO_ENTITY : fw_record_at(world, next)->handle;
}

static void follow(fw_world *world, fw_entity entity, fw_trajectory_kind kind, fw_pose goal, fw_moment length,
                   fw_moment head_start) {
    fw_entity_record *record = fw_record_of(world, entity);
    if (!record || entity.index <= world->desc.player_slots || !fw_pose_is_sane(goal)) {
        return;
    }
    fw_moment start = world->arriving.index == entity.index ? world->arriving.moment : fw_now(world);
    record->trajectory = (fw_trajectory){
        .start = start - head_start, .length = length, .from = record->common.local_pose, .goal = goal, .kind = kind};
    record->common.moving = true;
    fw_note_for(world, record, FW_WATCHER_PROPS);
    fw_note_news(world, record);
    if (record->mover_place == FW_NO_INDEX) {
        record->mover_place = world->movers.count;
        record->mover_order = (int)(world->motions_begun++ & INT32_MAX);
        fw_array_push(&world->movers, FW_MEM_ENTITIES, entity.index);
    }
}

void fw_move_to(fw_world *world, fw_entity entity, fw_pose local_pose, float seconds) {
    follow(world, entity, FW_TRAJECTORY_SEGMENT, local_pose, fw_moments_in(seconds, world->desc.tick_rate), 0);
}

static float nearest_turn(float angle, float goal) {
    return fabsf(goal - angle) <= 180 ? angle : goal - fw_wrap_angle(goal - angle);
}

void fw_steer_to(fw_world *world, fw_entity entity, fw_pose pose, float seconds) {
    fw_entity_record *record = fw_record_of(world, entity);
    if (!record || !fw_pose_is_sane(pose)) {
        return;
    }
    // Whole turns come off the start rather than onto the goal, so that laps do not pile them up.
    fw_pose goal = to_local(fw_record_of(world, record->common.parent), pose);
    fw_angles *now = &record->common.local_pose.angles;
    *now = (fw_angles){nearest_turn(now->pitch, goal.angles.pitch), nearest_turn(now->yaw, goal.angles.yaw),
                       nearest_turn(now->roll, goal.angles.roll)};
    fw_move_to(world, entity, goal, seconds);
}

void fw_move_at(fw_world *world, fw_entity entity, fw_pose rate) {
    follow(world, entity, FW_TRAJECTORY_STEADY, rate, fw_moments_in(1, world->desc.tick_rate), 0);
}

void fw_oscillate(fw_world *world, fw_entity entity, fw_pose amplitude, float period, float phase) {
    fw_moment length = fw_moments_in(period, world->desc.tick_rate);
    if (length > 0 && isfinite(phase)) {
        follow(world, entity, FW_TRAJECTORY_SWING, amplitude, length,
               (fw_moment)((double)(phase - floorf(phase)) * (double)length));
    }
}

void fw_stop_moving(fw_world *world, fw_entity entity) {
    fw_entity_record *record = fw_record_of(world, entity);
    if (record) {
        record->trajectory.kind = FW_TRAJECTORY_STILL;
        record->common.moving = false;
        fw_note_for(world, record, FW_WATCHER_PROPS);
        fw_note_news(world, record);
    }
}

void fw_set_unstoppable(fw_world *world, fw_entity entity, bool unstoppable) {
    fw_entity_record *record = fw_record_of(world, entity);
    if (record) {
        record->unstoppable = unstoppable;
        fw_note_news(world, record);
    }
}

void fw_check_arrival(fw_world *world, fw_entity_record *record) {
    // A segment begun since this tick's step has not been walked yet, however short it is.
    if (!fw_trajectory_has_ended(&record->trajectory, fw_now(world)) ||
        !fw_poses_equal(record->common.local_pose, record->trajectory.goal) ||
        (record->blocked && !record->unstoppable)) {
        return;
    }
    fw_stop_moving(world, record->handle);
    if (record->type->desc.arrived && !record->common.removed) {
        // One arrival a tick is all that a route of tiny segments gets, so it must not save up a debt of time.
        fw_moment end = record->trajectory.start + record->trajectory.length;
        fw_moment earliest = fw_moment_of_tick(world->tick - 1);
        world->arriving = (struct fw_cause){record->handle.index, end > earliest ? end : earliest};
        record->type->desc.arrived(fw_self_for(world, record));
        world->arriving.index = FW_NO_INDEX;
    }
}

void fw_prune_movers(fw_world *world) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < world->movers.count; i++) {
        uint32_t index = world->movers.items[i];
        if (index != FW_NO_INDEX) {
            fw_entity_record *record = fw_record_at(world, index);
            record->mover_place = record->common.moving || record->blocked ? kept : FW_NO_INDEX;
            world->movers.items[kept] = index;
            kept += record->mover_place != FW_NO_INDEX;
        }
    }
    world->movers.count = kept;
}
