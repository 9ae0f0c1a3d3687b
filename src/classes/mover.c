#include "classes/mover.h"

static fw_vec3 as_vector(fw_angles angles) {
    return fw_v3(angles.pitch, angles.yaw, angles.roll);
}

static fw_angles as_angles(fw_vec3 v) {
    return (fw_angles){v.x, v.y, v.z};
}

static fw_vec3 seen_from(const fw_common *frame, fw_angles direction) {
    fw_axes axes = fw_angles_to_axes(frame ? frame->pose.angles : (fw_angles){0});
    return fw_unrotate(&axes, fw_angles_to_axes(direction).forward);
}

fw_stroke fw_sliding_stroke(fw_self self, fw_angles direction, float distance) {
    const fw_common *common = common_of(self);
    fw_vec3 way = seen_from(fw_common_of(self.world, common->parent), direction);
    return (fw_stroke){common->local_pose, {.origin = fw_scale(way, distance)}};
}

fw_pose fw_stroke_pose(const fw_stroke *stroke, float position) {
    return (fw_pose){
        fw_add_scaled(stroke->home.origin, stroke->offset.origin, position),
        as_angles(fw_add_scaled(as_vector(stroke->home.angles), as_vector(stroke->offset.angles), position)),
    };
}

void fw_stroke_go(fw_self self, const fw_stroke *stroke, float position, float speed) {
    fw_pose now = common_of(self)->local_pose;
    fw_pose goal = fw_stroke_pose(stroke, position);
    float way =
        fw_max(fw_distance(now.origin, goal.origin), fw_distance(as_vector(now.angles), as_vector(goal.angles)));
    if (speed > 0) {
        fw_move_to(self.world, self.entity, goal, way / speed);
    } else {
        fw_stop_moving(self.world, self.entity);
    }
}

void fw_stroke_reparented(fw_self self, fw_pose old_local_pose) {
    fw_pose *home = &((fw_stroke *)self.data)->home;
    fw_pose now = common_of(self)->local_pose;
    home->origin = fw_add(now.origin, fw_sub(home->origin, old_local_pose.origin));
    home->angles =
        as_angles(fw_add(as_vector(now.angles), fw_sub(as_vector(home->angles), as_vector(old_local_pose.angles))));
}

float fw_size_along(fw_self self, fw_angles direction) {
    const fw_common *common = common_of(self);
    fw_vec3 way = seen_from(common, direction);
    float size =
        fw_dot(fw_v3(fabsf(way.x), fabsf(way.y), fabsf(way.z)), fw_sub(common->bounds.max, common->bounds.min));
    return isfinite(size) ? size : 0;
}

void fw_crush(fw_self self, fw_entity victim, float amount) {
    if (amount != 0) {
        fw_deal_damage(
            self.world, victim,
            &(fw_damage){.amount = amount, .type = FW_DAMAGE_CRUSH, .attacker = self.entity, .inflictor = self.entity});
    }
}

void fw_start_sound(fw_self self, const char *name, fw_sound_repeat repeat) {
    fw_play_sound(self.world, &(fw_sound){name, self.entity, .repeat = repeat});
}

void fw_end_sound(fw_self self, const char *name) {
    fw_stop_sound(self.world, self.entity, name, 0);
}

bool fw_never_usable(fw_self self) {
    (void)self;
    return false;
}
