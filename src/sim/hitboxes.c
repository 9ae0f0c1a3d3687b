#include "sim/hitboxes.h"

// The height over the width at which a figure stands straight. A lower one is deeper, as a crouching body is.
#define UPRIGHT_SHAPE 2.25f

// A part in the figure's own frame: forward and left in widths, and up in units.
typedef struct part {
    fw_hit_group group;
    float forward, half_depth;
    float left, half_width;
    float bottom, top;
} part;

void fw_stance_hitboxes(const fw_stance *stance, fw_hitbox boxes[FW_PART_COUNT]) {
    float width = stance->width, height = stance->height;
    float neck = height - fw_min(0.38f * width, height / 3);
    float hips = 0.52f * neck;
    float shoulders = 0.97f * neck, hands = 0.88f * hips;
    float squat = fw_clamp(UPRIGHT_SHAPE - height / width, 0, 1);
    float stride = 0.03f + 0.05f * squat, leg_depth = 0.12f + 0.12f * squat;
    // Neighbours overlap a little, so that rounding opens no seam for a ray.
    float joint = 0.01f * height;
    const part parts[FW_PART_COUNT] = {
        [FW_PART_HEAD] = {FW_HIT_HEAD, 0, 0.18f, 0, 0.17f, neck - joint, height},
        [FW_PART_TORSO] = {FW_HIT_BODY, 0, 0.2f + 0.05f * squat, 0, 0.28f, hips, neck},
        [FW_PART_LEFT_ARM] = {FW_HIT_BODY, 0, 0.1f, 0.36f, 0.09f, hands, shoulders},
        [FW_PART_RIGHT_ARM] = {FW_HIT_BODY, 0, 0.1f, -0.36f, 0.09f, hands, shoulders},
        [FW_PART_LEFT_LEG] = {FW_HIT_LEGS, stride, leg_depth, 0.125f, 0.13f, 0, hips + joint},
        [FW_PART_RIGHT_LEG] = {FW_HIT_LEGS, -stride, leg_depth, -0.125f, 0.13f, 0, hips + joint},
    };
    fw_axes axes = fw_angles_to_axes((fw_angles){.yaw = stance->yaw});
    for (int i = 0; i < FW_PART_COUNT; i++) {
        const part *own = &parts[i];
        fw_vec3 center = {own->forward * width, own->left * width, (own->bottom + own->top) / 2};
        boxes[i] = (fw_hitbox){own->group,
                               fw_add(stance->origin, fw_rotate(&axes, center)),
                               axes,
                               {own->half_depth * width, own->half_width * width, (own->top - own->bottom) / 2}};
    }
}

static bool is_player(const fw_body *body, const void *user) {
    (void)user;
    return body->contents == FW_CONTENTS_PLAYER;
}

fw_shot_search fw_begin_shot(const fw_space *space, fw_entity shooter, fw_vec3 start, fw_vec3 end) {
    fw_vec3 path = fw_sub(end, start);
    fw_trace trace = fw_space_trace(space, &(fw_sweep){start, end, .mask = FW_MASK_SHOT},
                                    &(fw_trace_filter){.ignored = shooter, .passes = is_player});
    return (fw_shot_search){shooter, start, path, 1 / fw_max(fw_dot(path, path), 1e-12f), {trace, FW_HIT_NONE}};
}

static void try_hitbox(fw_shot_search *search, fw_entity player, const fw_hitbox *box) {
    const fw_vec3 directions[3] = {box->axes.forward, box->axes.left, box->axes.up};
    fw_vec3 offset = fw_sub(search->start, box->center);
    fw_vec3 normal = {0};
    float enters = 0, leaves = 1;
    for (int axis = 0; axis < 3; axis++) {
        float from = fw_dot(offset, directions[axis]), step = fw_dot(search->path, directions[axis]);
        float half = fw_vec3_at(box->half_size, axis);
        if (step == 0) {
            leaves = fabsf(from) <= half ? leaves : -1;
            continue;
        }
        float facing = step > 0 ? -1.0f : 1.0f;
        float near_side = (facing * half - from) / step;
        if (near_side > enters) {
            enters = near_side;
            normal = fw_scale(directions[axis], facing);
        }
        leaves = fw_min(leaves, (-facing * half - from) / step);
    }
    fw_trace *trace = &search->nearest.trace;
    if (enters <= leaves && enters < trace->fraction) {
        *trace = (fw_trace){.fraction = enters,
                            .end = fw_add_scaled(search->start, search->path, enters),
                            .normal = normal,
                            .start_solid = trace->start_solid || enters == 0,
                            .contents = FW_CONTENTS_PLAYER,
                            .entity = player};
        search->nearest.group = box->group;
    }
}

void fw_shot_try_player(fw_shot_search *search, fw_entity player, const fw_stance *stance) {
    if (fw_entity_equal(player, search->shooter) ||
        !fw_shot_comes_near(search, stance->origin, stance->width, stance->height)) {
        return;
    }
    fw_hitbox boxes[FW_PART_COUNT];
    fw_stance_hitboxes(stance, boxes);
    for (int i = 0; i < FW_PART_COUNT; i++) {
        try_hitbox(search, player, &boxes[i]);
    }
}
