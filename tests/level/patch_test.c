#include "level/patch.h"
#include "support/support.h"

// A square of 256 units from (0, y), or turned half round, with these heights.
static void add_square(fw_patch_set *set, float y, bool turned, const float heights[9]) {
    fw_error error;
    fw_vertex *controls = fw_patch_set_add(set, 3, 3, &error);
    require(controls, "%s", error.message);
    for (int i = 0; i < 9; i++) {
        int column = i % 3, row = i / 3;
        controls[turned ? 8 - i : i].position = fw_v3(128 * (float)column, y + 128 * (float)row, heights[i]);
    }
}

static fw_level *cut(fw_patch_set *set, uint32_t surface_flags, uint32_t contents) {
    fw_level *level = fw_level_create("patches");
    fw_array_push(&level->materials, FW_MEM_LEVEL, (fw_material){.name = "curve", .surface_flags = surface_flags});
    fw_patch_set_plan(set);
    for (uint32_t i = 0; i < set->patches.count; i++) {
        fw_error error;
        assert_true(fw_level_add_patch(level, set, i, &(fw_patch_use){.contents = contents}, &error));
    }
    fw_patch_set_free(set);
    return level;
}

static void a_flat_undrawn_clip_is_two_solid_triangles(void **state) {
    (void)state;
    fw_patch_set set = {0};
    add_square(&set, 0, false, (float[9]){0});
    fw_level *level = cut(&set, FW_SURFACE_NO_DRAW, FW_CONTENTS_PLAYER_CLIP);
    assert_true(level->triangles.count == 2 && level->surfaces.count == 0 && level->vertices.count == 0);
    fw_level_destroy(level);
}

static float arch_height(fw_vec3 point) {
    return point.x * (256 - point.x) / 512;
}

static float saddle_height(fw_vec3 point) {
    return point.x * point.y / 1024;
}

static void expect_close_fit(const float heights[9], float (*height_at)(fw_vec3), uint32_t most_triangles) {
    fw_patch_set set = {0};
    add_square(&set, 0, false, heights);
    fw_level *level = cut(&set, 0, FW_CONTENTS_SOLID);
    assert_in_range(level->triangles.count, 2, most_triangles);
    for (uint32_t i = 0; i < 3 * level->triangles.count; i++) {
        const fw_vec3 *corners = level->triangles.items[i / 3].corners;
        fw_vec3 middle = fw_lerp(corners[i % 3], corners[(i + 1) % 3], 0.5f);
        assert_near(middle.z, height_at(middle), 1.1 * FW_PATCH_TOLERANCE);
    }
    fw_level_destroy(level);
}

static void few_triangles_stay_close_to_the_curve(void **state) {
    (void)state;
    expect_close_fit((float[]){0, 64, 0, 0, 64, 0, 0, 64, 0}, arch_height, 12);
    expect_close_fit((float[]){0, 0, 0, 0, 16, 32, 0, 32, 64}, saddle_height, 32);
}

static void neighbours_cut_their_shared_curve_at_the_same_points(void **state) {
    (void)state;
    fw_patch_set set = {0};
    add_square(&set, -256, false, (float[]){0, 500, 0, 0, 200, 0, 3.3f, 20.7f, 1.1f});
    add_square(&set, 0, true, (float[]){3.3f, 20.7f, 1.1f, 0, 10, 0, 0, 0, 0});
    fw_level *level = cut(&set, 0, FW_CONTENTS_WATER);
    assert_int_equal(level->triangles.count, 0);
    int on_seam = 0;
    for (uint32_t i = 0; i < level->vertices.count; i++) {
        fw_vec3 point = level->vertices.items[i].position;
        if (point.y == 0) {
            int copies = 0;
            for (uint32_t other = 0; other < level->vertices.count; other++) {
                copies += fw_vec3_equal(point, level->vertices.items[other].position);
            }
            assert_int_equal(copies, 2);
            on_seam++;
        }
    }
    assert_true(on_seam > 16);
    fw_level_destroy(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flat_undrawn_clip_is_two_solid_triangles),
        cmocka_unit_test(few_triangles_stay_close_to_the_curve),
        cmocka_unit_test(neighbours_cut_their_shared_curve_at_the_same_points),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
