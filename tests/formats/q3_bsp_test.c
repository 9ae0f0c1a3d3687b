#include "base/hash.h"
#include "formats/level_check.h"
#include "formats/level_file.h"
#include "formats/q3_sample.h"
#include "support/support.h"

static int set_up(void **state) {
    *state = make_bsp();
    capture_log();
    return 0;
}

static int tear_down(void **state) {
    fw_free(*state);
    return fw_memory_usage_of(FW_MEM_LEVEL).blocks == 0 ? 0 : -1;
}

static fw_level *load(const bsp *file) {
    fw_error error;
    fw_level *level = fw_read_q3_bsp("tiny.bsp", file->bytes, file->size, &error);
    require(level, "%s", error.message);
    check_level(level);
    return level;
}

static void brushes_get_our_flags_and_axial_sides_first(void **state) {
    fw_level *level = load(*state);
    assert_int_equal(level->materials.items[0].surface_flags, FW_SURFACE_SLICK | FW_SURFACE_METAL);
    assert_int_equal(level->brushes.items[0].contents, FW_CONTENTS_SOLID);
    assert_int_equal(level->brushes.items[1].contents, FW_CONTENTS_FOG);
    assert_int_equal(level->brushes.items[2].contents, FW_CONTENTS_OTHER);
    assert_vec3_near(fw_brush_bounds(level, level->brushes.items).min, fw_v3(0, 0, -16), 0);
    assert_true(level->fogs.items[0].has_surface);
    assert_vec3_near(level->fogs.items[0].surface.normal, fw_v3(0, 0, 1), 0);
    assert_int_equal(level->fogs.items[0].material, 1);
    fw_level_destroy(level);
}

static void surfaces_run_anticlockwise_and_lose_their_garbage(void **state) {
    fw_level *level = load(*state);
    assert_int_equal(level->surfaces.count, 2);
    const fw_surface *floor = &level->surfaces.items[0], *arch = &level->surfaces.items[1];
    assert_true(surface_front(level, floor).z > 0 && surface_front(level, arch).z > 0);
    assert_true(floor->lightmap == 0 && floor->fog == 0);
    assert_true(arch->lightmap == FW_LEVEL_NONE && arch->fog == FW_LEVEL_NONE);
    assert_near(arch->bounds.max.z, 32, 1);
    assert_int_equal(level->triangles.count, arch->indices.count / 3);
    assert_memory_equal(level->vertices.items[arch->vertices.first + 1].color, "\x10\x20\x30\x7f", 4);
    fw_level_destroy(level);
}

static void spawns_are_at_the_feet_and_doors_have_models(void **state) {
    fw_level *level = load(*state);
    fw_pose spawn = fw_level_entity_pose(level, &level->entities.items[1]);
    assert_vec3_near(spawn.origin, fw_v3(8, 16, 0), 0);
    assert_near(spawn.angles.yaw, 90, 0);
    assert_int_equal(level->entities.items[1].line, 4);
    assert_int_equal(level->entities.items[2].model, 1);
    assert_int_equal(level->models.items[1].brushes.first, 2);
    fw_level_destroy(level);
}

static void points_find_their_cluster_and_light(void **state) {
    fw_level *level = load(*state);
    assert_int_equal(fw_level_cluster_at(level, fw_v3(8, 8, 8)), 1);
    assert_int_equal(fw_level_cluster_at(level, fw_v3(8, 8, -8)), FW_LEVEL_NONE);
    assert_true(fw_level_cluster_sees(level, 0, 1) && fw_level_cluster_sees(level, FW_LEVEL_NONE, 0));
    assert_false(fw_level_cluster_sees(level, 1, 0));
    assert_int_equal(level->visibility.leaves.items[0].surfaces.count, 2);
    assert_int_equal(level->visibility.leaf_surfaces.items[0], 1);
    fw_light_sample light = fw_level_light_at(level, fw_v3(32, 500, 0));
    assert_vec3_near(light.ambient, fw_v3(1.2f, 0, 0), 1e-5);
    assert_vec3_near(light.direction, fw_v3(1, 0, 0), 1e-5);
    fw_level_destroy(level);
}

static void expect_refusal(const bsp *good, uint32_t offset, uint32_t value, const char *message) {
    bsp file = *good;
    put_at(&file, offset, value);
    fw_error error;
    assert_null(fw_read_q3_bsp("tiny.bsp", file.bytes, file.size, &error));
    assert_contains(error.message, message);
}

static void damage_is_named_with_its_place(void **state) {
    const bsp *file = *state;
    expect_refusal(file, 4, 38, "tiny.bsp: this is a Quake 2 BSP (version 38)");
    expect_refusal(file, 0, 30, "Half-Life BSP (version 30)");
    expect_refusal(file, 0, 12345, "not a BSP");
    expect_refusal(file, file->offsets[Q3_BRUSH_SIDES], 99, "brush 0: it uses plane 99, but the file has 6");
    expect_refusal(file, file->offsets[Q3_BRUSH_SIDES], 0, "brush 0: it has no side that faces +Z");
    expect_refusal(file, file->offsets[Q3_NODES] + 4, 0, "node 0: a child is neither");
    expect_refusal(file, file->offsets[Q3_INDICES], 3, "surface 0: a triangle uses vertex 3");
    expect_refusal(file, file->offsets[Q3_VERTICES], 0x7fc00000, "surface 0: vertex 0 is not within");
    expect_refusal(file, file->offsets[Q3_MODELS] + 72, 0, "model 1: its brushes or surfaces do not follow");
}

static void every_truncation_is_refused(void **state) {
    const bsp *file = *state;
    for (uint32_t size = 0; size < file->size; size += size < 3000 ? 1 : 997) {
        uint8_t *copy = memcpy(fw_alloc(FW_MEM_GENERAL, size), file->bytes, size);
        fw_error error;
        assert_null(fw_read_q3_bsp("tiny.bsp", copy, size, &error));
        assert_contains(error.message, "short");
        fw_free(copy);
    }
}

static void corruption_gives_a_cause_or_a_sound_level(void **state) {
    const bsp *good = *state;
    const uint32_t awkward[] = {0, 1, 2, 3, 6, 129, 0xffffffff, 0x7fffffff, 0x80000000, 0x7f800000, 0x49742400};
    fw_random random = {1};
    int loaded = 0, rounds = 20000;
    for (int round = 0; round < rounds; round++) {
        bsp file = *good;
        for (uint32_t edits = 1 + fw_random_below(&random, 3); edits > 0; edits--) {
            uint32_t pick = fw_random_below(&random, 2 * FW_COUNT(awkward));
            uint32_t value = pick < FW_COUNT(awkward) ? awkward[pick] : (uint32_t)fw_random_next(&random);
            put_at(&file, 4 * fw_random_below(&random, file.offsets[Q3_LIGHTMAPS] / 4), value);
        }
        fw_error error = {""};
        fw_level *level = fw_read_q3_bsp("tiny.bsp", file.bytes, file.size, &error);
        if (level) {
            check_level(level);
            loaded++;
        } else {
            assert_contains(error.message, "tiny.bsp: ");
        }
        fw_level_destroy(level);
    }
    assert_in_range(loaded, rounds / 10, rounds - rounds / 10);
    assert_true(fw_memory_usage_of(FW_MEM_LEVEL).peak_bytes < 4 << 20);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(brushes_get_our_flags_and_axial_sides_first),
        TEST(surfaces_run_anticlockwise_and_lose_their_garbage),
        TEST(spawns_are_at_the_feet_and_doors_have_models),
        TEST(points_find_their_cluster_and_light),
        TEST(damage_is_named_with_its_place),
        TEST(every_truncation_is_refused),
        TEST(corruption_gives_a_cause_or_a_sound_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
