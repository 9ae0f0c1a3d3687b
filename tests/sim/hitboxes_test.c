#include "sim/hitboxes.h"

#include <stdlib.h>

#include "move/move.h"
#include "support/support.h"

static const fw_entity target = {2, 1};

static float random_between(uint32_t *seed, float low, float high) {
    *seed = *seed * 1664525 + 1013904223;
    return low + (high - low) * (float)(*seed >> 8) / (1 << 24);
}

static fw_stance random_stance(uint32_t *seed) {
    fw_stance stance = {.origin = {5000, -300, 70}};
    stance.yaw = random_between(seed, -180, 180);
    stance.height = random_between(seed, 8, 128);
    stance.width = random_between(seed, 8, 64);
    return stance;
}

// With nothing else in the way.
static fw_shot shoot(const fw_stance *stance, fw_vec3 start, fw_vec3 end) {
    fw_vec3 path = fw_sub(end, start);
    fw_shot_search search = {.start = start, .path = path, .inverse_square = 1 / fw_dot(path, path)};
    search.nearest.trace.fraction = 1;
    fw_shot_try_player(&search, target, stance);
    return search.nearest;
}

static void hitboxes_stay_in_the_hull_and_every_corner_can_be_hit(void **state) {
    (void)state;
    uint32_t seed = 1;
    for (int round = 0; round < 500; round++) {
        fw_stance stance = random_stance(&seed);
        fw_hitbox boxes[FW_PART_COUNT];
        fw_stance_hitboxes(&stance, boxes);
        for (int i = 0; i < FW_PART_COUNT * 8; i++) {
            const fw_hitbox *box = &boxes[i / 8];
            fw_vec3 half = box->half_size;
            fw_vec3 out = fw_rotate(
                &box->axes, fw_v3(i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z));
            fw_vec3 corner = fw_sub(fw_add(box->center, out), stance.origin);
            assert_true(hypotf(corner.x, corner.y) <= stance.width / 2);
            assert_near(corner.z, stance.height / 2, stance.height / 2 + 0.001);
            fw_vec3 inside = fw_add_scaled(box->center, out, 0.98f);
            fw_vec3 along = fw_angles_to_axes((fw_angles){.yaw = (float)(round + i)}).forward;
            assert_true(shoot(&stance, fw_add_scaled(inside, along, -900), inside).group != FW_HIT_NONE);
        }
    }
}

static void a_shot_through_the_middle_finds_no_seam(void **state) {
    (void)state;
    uint32_t seed = 2;
    for (int round = 0; round < 100; round++) {
        fw_stance stance = random_stance(&seed);
        fw_vec3 facing = fw_angles_to_axes((fw_angles){.yaw = stance.yaw}).forward;
        fw_hit_group below = FW_HIT_LEGS;
        for (int step = 1; step < 200; step++) {
            fw_vec3 spine = fw_add(stance.origin, fw_v3(0, 0, stance.height * (float)step / 200));
            fw_shot shot = shoot(&stance, fw_add_scaled(spine, facing, 500), fw_add_scaled(spine, facing, -500));
            assert_in_range(shot.group, FW_HIT_HEAD, below);
            assert_vec3_near(shot.trace.normal, facing, 1e-5);
            below = shot.group;
        }
        assert_int_equal(below, FW_HIT_HEAD);
    }
}

static void a_shot_from_inside_hits_at_once_and_one_that_falls_short_misses(void **state) {
    (void)state;
    fw_stance stance = {.height = 72, .width = 32};
    fw_shot shot = shoot(&stance, fw_v3(0, 0, 45), fw_v3(500, 0, 45));
    assert_int_equal(shot.group, FW_HIT_BODY);
    assert_true(shot.trace.start_solid && shot.trace.fraction == 0);
    assert_int_equal(shoot(&stance, fw_v3(100, 0, 45), fw_v3(7, 0, 45)).group, FW_HIT_NONE);
    assert_int_equal(shoot(&stance, fw_v3(7, 0, 45), fw_v3(100, 0, 45)).group, FW_HIT_NONE);
    assert_int_equal(shoot(&stance, fw_v3(NAN, 0, 45), fw_v3(0, 0, 45)).group, FW_HIT_NONE);
}

static void the_head_holds_the_eyes_while_ducking_and_rising(void **state) {
    (void)state;
    fw_player player = {.params = fw_default_move_params()};
    const fw_hull *hull = &player.params.hull;
    for (int step = 0; step < 42; step++) {
        player.move.ducked = step >= 20;
        player.move.duck_progress = (float)(20 - abs(step % 41 - 20)) / 20;
        player.move.eye_height =
            hull->eye_height + (hull->ducked_eye_height - hull->eye_height) * player.move.duck_progress;
        fw_stance stance = fw_stance_of(&player);
        fw_vec3 eye = fw_player_eye(&player);
        assert_int_equal(shoot(&stance, fw_add(eye, fw_v3(100, 0, 0)), eye).group, FW_HIT_HEAD);
        assert_true(stance.height <= (step == 20 ? hull->ducked_height : hull->height));
    }
}

static void stances_blend_the_short_way_and_only_the_origin_goes_past_the_end(void **state) {
    (void)state;
    fw_stance from = {{0, 0, 0}, 170, 0, 72, 32}, to = {{8, 0, 0}, -170, 20, 36, 32};
    fw_stance between = fw_stance_lerp(from, to, 0.75f), beyond = fw_stance_lerp(from, to, 1.5f);
    assert_true(between.origin.x == 6 && between.yaw == -175 && between.pitch == 15 && between.height == 45);
    assert_true(beyond.origin.x == 12 && beyond.yaw == -170 && beyond.pitch == 20 && beyond.height == 36);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hitboxes_stay_in_the_hull_and_every_corner_can_be_hit),
        cmocka_unit_test(a_shot_through_the_middle_finds_no_seam),
        cmocka_unit_test(a_shot_from_inside_hits_at_once_and_one_that_falls_short_misses),
        cmocka_unit_test(the_head_holds_the_eyes_while_ducking_and_rising),
        cmocka_unit_test(stances_blend_the_short_way_and_only_the_origin_goes_past_the_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
