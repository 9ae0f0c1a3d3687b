#include "bake/charts.h"
#include "bake/rays.h"
#include "base/hash.h"
#include "formats/level_file.h"
#include "lit_map.h"

static void no_light_passes_a_wall_one_unit_thick(void **state) {
    (void)state;
    // On, beside and between the lines of the grid, and through the floor as well as on it.
    const float places[] = {0, -1, -0.5f, 3, 8, 14.5f};
    for (size_t i = 0; i < FW_COUNT(places); i++) {
        lit_map map = {0};
        float x = places[i], sunk = i % 2 ? 8.0f : 0;
        add_room(&map, fw_v3(-96, -64, 0), fw_v3(96, 64, 96), "stone");
        add_world_box(&map, fw_v3(x, -64 - sunk, -sunk), fw_v3(x + 1, 64 + sunk, 96 + sunk), "stone");
        char keys[128];
        fw_format(keys, sizeof keys, "'origin' '%g 0 24' 'light' '900' '_deviance' '32'", x - 3);
        add_point_entity(&map, "light", keys);
        bake_map(&map);
        for (int step = 0; step < 25 * 16; step++) {
            int row = step / 25;
            float beyond = x + 1.01f + (float)(step % 25), along = (float)row * 8.4f - 63;
            assert_near(floor_light(&map, beyond, along), 0, 0.004);
            assert_near(light_on(&map, fw_v3(beyond, 64, 48 + along * 0.75f), fw_v3(0, -1, 0)).x, 0, 0.004);
            assert_near(light_on(&map, fw_v3(x + 1, along, 95 - (float)(step % 25) * 3.9f), fw_v3(1, 0, 0)).x, 0,
                        0.004);
        }
        assert_true(floor_light(&map, x - 0.01f, 0) > 1.5f);
        free_lit_map(&map);
    }
}

static void no_light_passes_a_thin_wall_at_an_angle(void **state) {
    (void)state;
    lit_map map = {0};
    add_room(&map, fw_v3(-128, -64, 0), fw_v3(128, 64, 96), "stone");
    add_keys(&map.world,
             "{\n( -50 -70 0 ) ( 50 70 0 ) ( -50 -70 9 ) stone 0 0 0 1 1\n( -49 -70 0 ) ( -49 -70 9 ) ( 51 70 0 ) "
             "stone 0 0 0 1 1\n"
             "( 0 -70 0 ) ( 0 -70 9 ) ( 9 -70 0 ) stone 0 0 0 1 1\n( 0 70 0 ) ( 9 70 0 ) ( 0 70 9 ) stone 0 0 0 1 1\n"
             "( 0 0 0 ) ( 9 0 0 ) ( 0 9 0 ) stone 0 0 0 1 1\n( 0 0 96 ) ( 0 9 96 ) ( 9 0 96 ) stone 0 0 0 1 1\n}");
    add_point_entity(&map, "light", "'origin' '-64 16 48' 'light' '900'");
    bake_map(&map);
    for (int y = -63; y < 64; y++) {
        for (int beyond = 0; beyond < 24; beyond += 2) {
            assert_near(floor_light(&map, (float)y * 5 / 7 + 1.02f + (float)beyond, (float)y), 0, 0.004);
        }
    }
    assert_true(floor_light(&map, -64, 16) > 1.5f);
    free_lit_map(&map);
}

static void a_thick_wall_leaves_no_dark_line_at_its_foot(void **state) {
    (void)state;
    lit_map map = {0};
    add_room(&map, fw_v3(-128, -64, 0), fw_v3(128, 64, 96), "stone");
    add_world_box(&map, fw_v3(3, -64, 0), fw_v3(43, 64, 96), "stone");
    add_point_entity(&map, "light", "'origin' '-64 0 48' 'delay' '3' 'light' '200' '_anglescale' '0'");
    bake_map(&map);
    assert_near(floor_light(&map, 2.9f, 0), floor_light(&map, -64, 0), 0.1);
    assert_near(floor_light(&map, 43.1f, 0), 0, 0.004);
    free_lit_map(&map);
}

static void coplanar_faces_meet_without_a_seam(void **state) {
    (void)state;
    lit_map map = {0};
    const float cuts[] = {-128, -53, -48, 0, 7.5f, 128};
    for (size_t i = 0; i + 1 < FW_COUNT(cuts); i++) {
        add_world_box(&map, fw_v3(cuts[i], -128, -16), fw_v3(cuts[i + 1], 9 * (float)i, 0), i % 2 ? "stone" : "brick");
        add_world_box(&map, fw_v3(cuts[i], 9 * (float)i, -16), fw_v3(cuts[i + 1], 128, 0), i % 2 ? "brick" : "wood");
    }
    add_world_box(&map, fw_v3(-40, -20, 30), fw_v3(0, 20, 40), "stone");
    add_point_entity(&map, "light", "'origin' '-10 5 80' 'light' '400'");
    bake_map(&map);
    float least = 2, most = 0;
    for (size_t i = 1; i + 1 < FW_COUNT(cuts); i++) {
        for (int y = -125; y < 128; y += 3) {
            float left = floor_light(&map, cuts[i] - 0.01f, (float)y);
            assert_near(left, floor_light(&map, cuts[i] + 0.01f, (float)y), 0.003);
            least = fw_min(least, left);
            most = fw_max(most, left);
        }
    }
    assert_true(most - least > 0.8f); // The shadow crosses the joints
    free_lit_map(&map);
}

static void a_curved_patch_does_not_shadow_itself(void **state) {
    (void)state;
    lit_map map = {0};
    add_keys(&map.world, "'_sunlight' '256' '_anglescale' '1'\n{ patchDef2 { stone ( 3 3 0 0 0 ) (\n"
                         "( ( -128 -64 0 0 0 ) ( -128 0 0 0 0 ) ( -128 64 0 0 0 ) )\n( ( 0 -64 128 0 0 ) ( 0 0 128 0 0 "
                         ") ( 0 64 128 0 0 ) )\n"
                         "( ( 128 -64 0 0 0 ) ( 128 0 0 0 0 ) ( 128 64 0 0 0 ) ) ) } }");
    bake_map(&map);
    for (int x = -120; x <= 120; x += 5) {
        fw_vec3 normal = fw_normalize(fw_v3((float)x / 128, 0, 1));
        assert_near(light_on(&map, fw_v3((float)x, 10, 64 - (float)(x * x) / 256), normal).x, normal.z, 0.03);
    }
    free_lit_map(&map);
}

static void a_brush_entity_is_lit_where_it_stands_and_where_it_is_hidden(void **state) {
    (void)state;
    lit_map map = {0};
    add_world_box(&map, fw_v3(384, -128, -128), fw_v3(640, 128, 0), "stone");
    add_keys(&map.entities, "{ 'classname' 'func_door'");
    write_box(&map.entities, fw_v3(480, -32, -96), fw_v3(544, 32, 32), "wood");
    add_keys(&map.entities, "}");
    add_point_entity(&map, "light", "'origin' '512 0 160'");
    bake_map(&map);
    assert_near(light_on(&map, fw_v3(0, 0, 64), fw_v3(0, 0, 1)).x, (300 - 128) / 256.0, 0.02);
    assert_true(light_on(&map, fw_v3(32, 0, -40), fw_v3(1, 0, 0)).x > 0.1f);
    free_lit_map(&map);
}

static fw_charts lay_out(lit_map *map) {
    load_lit_map(map);
    fw_arena arena = {.tag = FW_MEM_BAKE};
    fw_charts charts;
    fw_parts parts = fw_split_into_parts(map->level, FW_CHART_LIMIT, &arena);
    assert_true(fw_lay_out_charts(&charts, &parts, fw_describe_bake_materials(map->level, map->vfs, &arena)));
    fw_arena_free(&arena);
    return charts;
}

static void texels_have_the_size_asked_for_and_a_bounded_number(void **state) {
    (void)state;
    lit_map map = {0};
    add_keys(&map.world, "'_lightmapscale' '0.25'");
    add_world_box(&map, fw_v3(0, 0, 0), fw_v3(64, 64, 64), "stone");
    add_keys(&map.entities, "{ 'classname' 'func_group' '_lightmapscale' '2'");
    write_box(&map.entities, fw_v3(128, 0, 0), fw_v3(192, 64, 64), "stone");
    add_keys(&map.entities, "}");
    fw_charts charts = lay_out(&map);
    assert_int_equal(charts.all.items[0].width, 17);
    assert_int_equal(charts.all.items[charts.all.count - 1].width, 3);
    fw_charts_free(&charts);
    for (int i = 1; i <= 20; i++) {
        add_world_box(&map, fw_v3(-5e5f, -5e5f, 1e4f * (float)i), fw_v3(5e5f, 5e5f, 1e4f * (float)i + 5e3f), "stone");
    }
    charts = lay_out(&map);
    assert_in_range(fw_charts_texel_count(&charts), 1 << 18, 2 << 20);
    fw_charts_free(&charts);
    free_lit_map(&map);
}

static void a_vmf_side_keeps_its_lightmap_scale(void **state) {
    (void)state;
    static const char *const planes[] = {"(0 0 0) (0 9 0) (0 0 9)", "(9 0 0) (9 0 9) (9 9 0)",
                                         "(0 0 0) (0 0 9) (9 0 0)", "(0 9 0) (9 9 0) (0 9 9)",
                                         "(0 0 0) (9 0 0) (0 9 0)", "(0 0 9) (0 9 9) (9 0 9)"};
    fw_string text = {0};
    add_keys(&text, "world { 'classname' 'worldspawn' solid {");
    for (size_t i = 0; i < FW_COUNT(planes); i++) {
        fw_string_format(&text, "side { \"plane\" \"%s\"", planes[i]);
        add_keys(&text, "'material' 'a' 'uaxis' '[1 0 0 0] 1' 'vaxis' '[0 1 0 0] 1' 'lightmapscale' '4' }");
    }
    add_keys(&text, "} }");
    fw_error error;
    fw_vfs *vfs = fw_vfs_create();
    fw_level *level = fw_read_vmf(vfs, "maps/a.vmf", text.items, &error);
    require(level, "%s", error.message);
    assert_near(level->surfaces.items[0].light_hints.luxel_size, 4, 0);
    fw_level_destroy(level);
    fw_vfs_destroy(vfs);
    fw_array_free(&text);
}

static float reach_by_plane(const fw_ray_triangle *triangle, fw_vec3 from, fw_vec3 direction) {
    const fw_vec3 *corners = triangle->corners;
    fw_vec3 facing = fw_cross(fw_sub(corners[1], corners[0]), fw_sub(corners[2], corners[0]));
    float reach = fw_dot(fw_sub(corners[0], from), facing) / fw_dot(direction, facing);
    fw_vec3 point = fw_add_scaled(from, direction, reach);
    for (size_t i = 0; i < 3; i++) {
        if (fw_dot(fw_cross(fw_sub(corners[(i + 1) % 3], corners[i]), fw_sub(point, corners[i])), facing) < 0) {
            return 1;
        }
    }
    return reach > 0 ? fw_min(reach, 1) : 1;
}

static void rays_find_what_a_search_of_every_triangle_finds_on_both_paths(void **state) {
    (void)state;
    fw_random random = {6};
    fw_ray_triangle triangles[400];
    for (size_t i = 0; i < FW_COUNT(triangles); i++) {
        fw_vec3 middle = random_point(&random, 500);
        for (size_t corner = 0; corner < 3; corner++) {
            triangles[i].corners[corner] = fw_add(middle, random_point(&random, 120));
        }
    }
    fw_rays wide = fw_rays_build(triangles, FW_COUNT(triangles), false),
            portable = fw_rays_build(triangles, FW_COUNT(triangles), true);
    int hits = 0;
    for (int ray = 0; ray < 1000; ray++) {
        fw_vec3 from = random_point(&random, 500), direction = random_point(&random, 500);
        direction.y = ray % 4 ? direction.y : 0;
        float nearest = 1;
        for (size_t i = 0; i < FW_COUNT(triangles); i++) {
            nearest = fw_min(nearest, reach_by_plane(&triangles[i], from, direction));
        }
        fw_ray_hit hit = fw_cast_ray(&wide, from, direction, 1), same = fw_cast_ray(&portable, from, direction, 1);
        assert_near(hit.reach, nearest, 1e-4);
        assert_true(hit.triangle == same.triangle && hit.reach == same.reach);
        assert_int_equal(fw_rays_block(&wide, from, fw_add(from, direction)), nearest < 1);
        hits += nearest < 1;
    }
    assert_in_range(hits, 200, 800);
    fw_rays_free(&wide);
    fw_rays_free(&portable);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_light_passes_a_wall_one_unit_thick),
        cmocka_unit_test(no_light_passes_a_thin_wall_at_an_angle),
        cmocka_unit_test(a_thick_wall_leaves_no_dark_line_at_its_foot),
        cmocka_unit_test(coplanar_faces_meet_without_a_seam),
        cmocka_unit_test(a_curved_patch_does_not_shadow_itself),
        cmocka_unit_test(a_brush_entity_is_lit_where_it_stands_and_where_it_is_hidden),
        cmocka_unit_test(texels_have_the_size_asked_for_and_a_bounded_number),
        cmocka_unit_test(a_vmf_side_keeps_its_lightmap_scale),
        cmocka_unit_test(rays_find_what_a_search_of_every_triangle_finds_on_both_paths),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
