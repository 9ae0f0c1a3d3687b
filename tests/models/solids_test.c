#include "base/hash.h"
#include "models/cache.h"
#include "models/wrap.h"
#include "samples.h"

static fw_model_solids *hull_of(const fw_vec3 *points, uint32_t count) {
    fw_range piece = {0, count};
    fw_model_data model = {
        .path = "points", .pieces = {&piece, 1, 1}, .piece_points = {(fw_vec3 *)points, count, count}};
    return fw_build_model_solids(&model, 1, FW_MODEL_HULLS);
}

static fw_trace sweep_at(const fw_model_solids *solids, fw_angles angles, fw_vec3 start, fw_vec3 end, float half) {
    fw_sweep sweep = {start, end, .mask = FW_CONTENTS_SOLID};
    sweep.box = fw_bounds_expand(sweep.box, half);
    return fw_trace_model(solids->shape.collision, solids->shape.model, &(fw_pose){.angles = angles}, &sweep);
}

static double most_outside(const fw_level *level, const fw_vec3 *points, uint32_t count, double *least_touch) {
    double most = 0;
    *least_touch = 0;
    for (uint32_t side = 0; side < level->brush_sides.count; side++) {
        fw_plane plane = level->brush_sides.items[side].plane;
        double highest = -INFINITY;
        for (uint32_t i = 0; i < count; i++) {
            highest = fmax(highest, fw_dot(plane.normal, points[i]) - plane.distance);
        }
        most = fmax(most, highest);
        *least_touch = fmin(*least_touch, highest);
    }
    return most;
}

static void a_hull_holds_its_points_and_each_side_touches_one(void **state) {
    (void)state;
    fw_random random = {1};
    for (int round = 0; round < 120; round++) {
        fw_vec3 points[40];
        uint32_t count = 4 + fw_random_below(&random, 37);
        for (uint32_t i = 0; i < count; i++) {
            fw_vec3 point = random_point(&random, 3);
            // On a coarse grid many lie in one plane or line.
            points[i] = fw_scale(round % 2 ? point : fw_v3(roundf(point.x), roundf(point.y), roundf(point.z)), 20);
        }
        fw_model_solids *solids = hull_of(points, count);
        double touch;
        assert_true(most_outside(solids->shape.level, points, count, &touch) < 0.03 && touch > -0.3);
        fw_model_solids_destroy(solids);
    }
}

static void a_dense_ball_gets_a_bounded_hull_that_is_close(void **state) {
    (void)state;
    static fw_vec3 points[20000];
    fw_random random = {2};
    for (size_t i = 0; i < FW_COUNT(points); i++) {
        points[i] = fw_scale(fw_normalize(random_point(&random, 1)), 100);
    }
    fw_dplane planes[FW_WRAP_FACE_LIMIT];
    assert_int_equal(fw_wrap_points(points, FW_COUNT(points), planes), FW_WRAP_FACE_LIMIT);
    for (int i = 0; i < FW_WRAP_FACE_LIMIT; i++) {
        assert_near(planes[i].distance, 94, 6);
    }
}

static void a_sheet_a_line_and_a_point_are_thin_solids(void **state) {
    (void)state;
    const fw_vec3 points[] = {{0, 0, 0}, {0, 0, 0}, {0, 50, 50}, {0, -50, -50}, {0, 50, -50}, {0, -50, 50}};
    for (uint32_t count = 1; count <= FW_COUNT(points); count++) {
        fw_model_solids *solids = hull_of(points, count);
        fw_trace trace = sweep_at(solids, (fw_angles){0}, fw_v3(-100, 0, 0), fw_v3(100, 0, 0), 0.125f);
        assert_near(trace.end.x, -0.375 - FW_TRACE_STAND_OFF, 0.01);
        fw_model_solids_destroy(solids);
    }
}

static void a_box_meets_a_turned_hull_as_it_meets_the_hull_of_the_turned_points(void **state) {
    (void)state;
    fw_random random = {3};
    int hits = 0;
    for (int round = 0; round < 12; round++) {
        fw_vec3 points[12], turned[12], turn = random_point(&random, 180);
        fw_angles angles = {turn.x, turn.y, turn.z};
        fw_axes axes = fw_angles_to_axes(angles);
        for (size_t i = 0; i < FW_COUNT(points); i++) {
            points[i] = random_point(&random, 40);
            turned[i] = fw_rotate(&axes, points[i]);
        }
        fw_model_solids *own = hull_of(points, 12), *baked = hull_of(turned, 12);
        for (int i = 0; i < 50; i++) {
            fw_vec3 start = fw_scale(fw_normalize(random_point(&random, 1)), 200);
            fw_trace a = sweep_at(own, angles, start, fw_v3(0, 0, 0), 16);
            assert_vec3_near(a.end, sweep_at(baked, (fw_angles){0}, start, fw_v3(0, 0, 0), 16).end, 0.1);
            hits += a.fraction < 1;
        }
        fw_model_solids_destroy(own);
        fw_model_solids_destroy(baked);
    }
    assert_true(hits > 500);
}

static void the_cache_loads_and_warns_once_for_each_name(void **state) {
    (void)state;
    fresh_files();
    put_text("m/a.obj", OBJ_BOX("a", 0, 0, 0, 1, 1, 1));
    capture_log();
    fw_model_cache *cache = fw_model_cache_create(files());
    const fw_model_data *model = fw_find_model(cache, "m/a.obj");
    assert_ptr_equal(fw_find_model(cache, "M\\A.OBJ"), model);
    const fw_model_solids *solids = fw_find_model_solids(cache, model, 2, FW_MODEL_HULLS);
    assert_ptr_equal(fw_find_model_solids(cache, model, 2, FW_MODEL_HULLS), solids);
    assert_ptr_not_equal(fw_find_model_solids(cache, model, 3, FW_MODEL_HULLS), solids);
    assert_null(fw_find_model(cache, "sprites/glow.vmt"));
    const fw_model_data *placeholder = fw_find_model(cache, "../\x1b[2J%s\n.obj");
    assert_ptr_equal(fw_find_model(cache, "../\x1b[2J%s\n.obj"), placeholder);
    assert_near(volume_of(placeholder), 4096, 0);
    assert_int_equal(count_occurrences(captured_log(), "\n"), 1);
    assert_lacks(captured_log(), "\x1b");

    put_text("m/a.obj", OBJ_BOX("a", 0, 0, 0, 5, 1, 1));
    fw_model_cache_clear(cache);
    assert_near(fw_find_model(cache, "m/a.obj")->bounds.max.x, 5, 0);
    fw_model_cache_destroy(cache);
}

static void names_past_the_limit_are_placeholders_and_cost_nothing(void **state) {
    (void)state;
    fresh_files();
    capture_log();
    fw_model_cache *cache = fw_model_cache_create(files());
    size_t bytes = 0;
    for (int i = 0; i < FW_MODEL_NAME_LIMIT + 500; i++) {
        char name[32];
        fw_format(name, sizeof name, "%d.obj", i);
        assert_non_null(fw_find_model(cache, name));
        bytes = i == FW_MODEL_NAME_LIMIT ? fw_memory_usage_of(FW_MEM_MODELS).bytes : bytes;
    }
    assert_int_equal(fw_memory_usage_of(FW_MEM_MODELS).bytes, bytes);
    assert_int_equal(count_occurrences(captured_log(), "has reached the limit"), 1);
    fw_model_cache_destroy(cache);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hull_holds_its_points_and_each_side_touches_one),
        cmocka_unit_test(a_dense_ball_gets_a_bounded_hull_that_is_close),
        cmocka_unit_test(a_sheet_a_line_and_a_point_are_thin_solids),
        cmocka_unit_test(a_box_meets_a_turned_hull_as_it_meets_the_hull_of_the_turned_points),
        cmocka_unit_test(the_cache_loads_and_warns_once_for_each_name),
        cmocka_unit_test(names_past_the_limit_are_placeholders_and_cost_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
