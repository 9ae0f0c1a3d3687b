#include "base/hash.h"
#include "support/support.h"

static fw_angles random_angles(fw_random *random) {
    fw_vec3 turns = random_point(random, 180);
    return (fw_angles){turns.x, turns.y, turns.z};
}

static void sine_cosine_and_arc_tangent_match_the_c_library(void **unused) {
    (void)unused;
    fw_random random = {1};
    for (int i = 0; i < 50000; i++) {
        fw_vec3 v = random_point(&random, i % 2 ? 720 : 1e6f);
        float sine, cosine;
        fw_sin_cos(v.z, &sine, &cosine);
        assert_near(sine, sin(v.z * FW_PI / 180), 6e-8);
        assert_near(cosine, cos(v.z * FW_PI / 180), 6e-8);
        assert_near(fw_atan2(v.y, v.x), atan2((double)v.y, (double)v.x) * 180 / FW_PI, 1e-5);
    }
    assert_near(fw_atan2(0, 0), 0, 0);
}

static void right_angles_are_exact(void **unused) {
    (void)unused;
    for (int quarter = -12; quarter <= 12; quarter++) {
        float sine, cosine;
        fw_sin_cos(90 * (float)quarter, &sine, &cosine);
        assert_near(sine, round(sin(quarter * FW_PI / 2)), 0);
        assert_near(cosine, round(cos(quarter * FW_PI / 2)), 0);
    }
    assert_vec3_near(fw_angles_to_axes((fw_angles){90, 0, 0}).forward, fw_v3(0, 0, -1), 0);
    assert_vec3_near(fw_angles_to_axes((fw_angles){0, 90, 0}).forward, fw_v3(0, 1, 0), 0);
}

static void angles_wrap_and_blend_the_short_way(void **unused) {
    (void)unused;
    assert_near(fw_wrap_angle(180), 180, 0);
    assert_near(fw_wrap_angle(-541), 179, 0);
    assert_near(fw_wrap_angle(NAN), 0, 0);
    fw_pose middle = fw_pose_lerp((fw_pose){.angles.yaw = 170}, (fw_pose){{8, 0, 0}, {0, -170, 0}}, 0.25f);
    assert_near(middle.angles.yaw, 175, 0);
    assert_near(middle.origin.x, 2, 0);
}

static void any_rotation_survives_becoming_angles(void **unused) {
    (void)unused;
    fw_random random = {2};
    for (int i = 0; i < 20000; i++) {
        fw_angles angles = random_angles(&random);
        angles.pitch = i % 10 ? angles.pitch : (float)(i % 20 ? 90 : -90);
        fw_axes axes = fw_angles_to_axes(angles);
        assert_vec3_near(fw_cross(axes.forward, axes.left), axes.up, 1e-6);
        fw_axes again = fw_angles_to_axes(fw_axes_to_angles(&axes));
        fw_vec3 point = random_point(&random, 1);
        assert_vec3_near(fw_unrotate(&again, fw_rotate(&axes, point)), point, 1e-3);
    }
}

static void posed_bounds_are_those_of_the_posed_corners(void **unused) {
    (void)unused;
    fw_random random = {3};
    for (int i = 0; i < 2000; i++) {
        fw_bounds local = fw_bounds_add_point(fw_bounds_empty(), random_point(&random, 100));
        local = fw_bounds_add_point(local, random_point(&random, 100));
        fw_pose pose = {.origin = random_point(&random, 1000)};
        pose.angles = i % 4 ? random_angles(&random) : pose.angles;
        fw_axes axes = fw_angles_to_axes(pose.angles);
        fw_bounds corners = fw_bounds_empty();
        for (int c = 0; c < 8; c++) {
            fw_vec3 corner = {c & 1 ? local.max.x : local.min.x, c & 2 ? local.max.y : local.min.y,
                              c & 4 ? local.max.z : local.min.z};
            corners = fw_bounds_add_point(corners, fw_add(pose.origin, fw_rotate(&axes, corner)));
        }
        assert_vec3_near(fw_bounds_at_pose(local, pose).min, corners.min, 1e-3);
        assert_vec3_near(fw_bounds_at_pose(local, pose).max, corners.max, 1e-3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sine_cosine_and_arc_tangent_match_the_c_library),
        cmocka_unit_test(right_angles_are_exact),
        cmocka_unit_test(angles_wrap_and_blend_the_short_way),
        cmocka_unit_test(any_rotation_survives_becoming_angles),
        cmocka_unit_test(posed_bounds_are_those_of_the_posed_corners),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
