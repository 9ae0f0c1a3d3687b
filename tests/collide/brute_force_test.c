#include "collide/walk.h"
#include "fixture.h"

#define ROUNDING 0.005

static bool is_ray(const fw_sweep *sweep) {
    return fw_vec3_equal(sweep->box.min, sweep->box.max);
}

static bool any_within(const fixture *scene, const fw_pose *pose, const fw_sweep *sweep, fw_vec3 from, fw_vec3 to,
                       double gap) {
    const fw_sweep part = {from, to, sweep->box, sweep->mask};
    for (uint32_t i = 0; i < scene->shapes.count; i++) {
        const shape *solid = &scene->shapes.items[i];
        if (solid->contents & sweep->mask && comes_within(solid, pose, &part, gap)) {
            return true;
        }
    }
    return false;
}

// Gives whether it hit something.
static bool check_sweep(const fixture *scene, const fw_pose *pose, const fw_sweep *sweep) {
    fw_trace trace = trace_both(scene, pose, sweep);
    if (trace.start_solid) {
        require(any_within(scene, pose, sweep, sweep->start, sweep->start, ROUNDING), "a free start is called solid");
        return false;
    }
    require(!any_within(scene, pose, sweep, sweep->start, trace.end, -ROUNDING), "it went into a solid");
    require(!trace_both(scene, pose, &(fw_sweep){trace.end, trace.end, sweep->box, sweep->mask}).start_solid,
            "its end is solid");
    if (trace.fraction == 1) {
        return false;
    }
    // A ray near a sharp tip is within the stand-off of every plane some way before it.
    double gap = (is_ray(sweep) ? 4.0 : 1.0) * FW_TRACE_STAND_OFF + ROUNDING;
    require(any_within(scene, pose, sweep, trace.end, trace.end, gap), "it stopped at nothing");
    assert_near(fw_length(trace.normal), 1, 1e-5);
    require(fw_dot(trace.normal, fw_sub(sweep->end, sweep->start)) < 0, "the normal does not oppose it");
    return true;
}

static void world_traces_stop_at_the_first_solid_and_nowhere_else(void **state) {
    (void)state;
    const fw_vec3 centers[] = {{0, 0, 0}, {15000, -15000, 9000}};
    for (size_t i = 0; i < FW_COUNT(centers); i++) {
        fw_random random = {i};
        fixture scene = {0};
        add_clutter(&scene, &random, centers[i], 500, 200);
        build_fixture(&scene);
        int hits = 0;
        for (int n = 0; n < 6000; n++) {
            fw_sweep sweep = random_sweep(&random, centers[i], 550);
            hits += check_sweep(&scene, NULL, &sweep);
        }
        assert_true(hits > 600);
        free_fixture(&scene);
    }
}

static void a_hull_neither_snags_on_nor_sinks_into_a_moved_and_rotated_model(void **state) {
    (void)state;
    fw_random random = {7};
    fixture scene = {0};
    end_world(&scene);
    add_clutter(&scene, &random, fw_v3(0, 0, 0), 250, 48);
    build_fixture(&scene);
    int hits = 0;
    for (int n = 0; n < 15000; n++) {
        fw_vec3 origin = random_point(&random, 3000);
        fw_vec3 turn = random_point(&random, 180);
        const fw_angles angles[] = {{0, 0, 0}, {0, 90, 0}, {0, turn.y, 0}, {turn.x, turn.y, turn.z}};
        fw_sweep sweep = random_sweep(&random, origin, 250);
        hits += check_sweep(&scene, &(fw_pose){origin, angles[n % 4]}, &sweep);
    }
    assert_true(hits > 1500);
    free_fixture(&scene);
}

static void point_contents_are_those_of_the_brushes_around_the_point(void **state) {
    (void)state;
    fw_random random = {3};
    fixture scene = {0};
    add_clutter(&scene, &random, fw_v3(0, 0, 0), 250, 200);
    build_fixture(&scene);
    int inside = 0;
    for (int n = 0; n < 3000; n++) {
        fw_vec3 point = random_point(&random, 300);
        uint32_t contents = fw_world_contents(scene.fast, point);
        assert_int_equal(contents, fw_world_contents(scene.portable, point));
        const uint32_t kinds[] = {FW_CONTENTS_SOLID, FW_CONTENTS_WATER};
        for (size_t i = 0; i < FW_COUNT(kinds); i++) {
            bool found = contents & kinds[i];
            fw_sweep kind = {.mask = kinds[i]};
            assert_true(any_within(&scene, NULL, &kind, point, point, found ? ROUNDING : -ROUNDING) == found);
        }
        inside += contents != 0;
    }
    assert_true(inside > 300);
    free_fixture(&scene);
}

// Gives the tree's depth.
static int visit_every_solid(probe *sweep, probe_shape kind, const fw_solids *solids, uint32_t node) {
    int depth = 0;
    for (int lane = 7; lane >= 0; lane--) {
        uint32_t child = solids->nodes[node].children[lane];
        if (child & FW_TREE_LEAF) {
            if (solids->nodes[node].contents[lane] & sweep->mask) {
                sweep_solid(sweep, kind, FIND_HIT, solids, child & ~FW_TREE_LEAF);
            }
        } else if (child != 0) {
            int below = visit_every_solid(sweep, kind, solids, child);
            depth = below > depth ? below : depth;
        }
    }
    return depth + 1;
}

static void the_tree_gives_the_same_bits_as_visiting_every_solid(void **state) {
    (void)state;
    fw_random random = {11};
    fixture scene = {0};
    add_clutter(&scene, &random, fw_v3(9000, 0, 0), 400, 150);
    // Copies make ties, and a pile that no split can part.
    for (int i = 0; i < 100; i++) {
        add_box(&scene, fw_v3(9000, 0, 0), fw_v3(9200, 200, 16), FW_CONTENTS_SOLID);
    }
    build_fixture(&scene);
    fw_solids solids;
    fw_solids_build(&solids, &scene.level, 0, false, false);
    for (int n = 0; n < 4000; n++) {
        fw_sweep sweep = random_sweep(&random, fw_v3(9000, 0, 0), 450);
        probe_shape kind = is_ray(&sweep) ? SHAPE_RAY : SHAPE_BOX;
        probe walked = {.start = sweep.start, .end = sweep.end, .half = sweep.box.max, .mask = sweep.mask};
        clear_findings(&walked);
        probe listed = walked;
        walk(&walked, kind, &solids, 12000);
        assert_true(visit_every_solid(&listed, kind, &solids, 0) <= FW_TREE_DEPTH_LIMIT);
        assert_true(walked.hit == listed.hit && walked.fraction == listed.fraction);
        assert_true(walked.start_solid == listed.start_solid && walked.all_solid == listed.all_solid);
    }
    fw_solids_free(&solids);
    free_fixture(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(world_traces_stop_at_the_first_solid_and_nowhere_else),
        cmocka_unit_test(a_hull_neither_snags_on_nor_sinks_into_a_moved_and_rotated_model),
        cmocka_unit_test(point_contents_are_those_of_the_brushes_around_the_point),
        cmocka_unit_test(the_tree_gives_the_same_bits_as_visiting_every_solid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
