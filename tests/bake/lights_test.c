#include "lit_map.h"

static const fw_vec3 up = {0, 0, 1};

// With nothing around it, a floor gets no bounced light.
static lit_map open_floor(const char *world_keys) {
    lit_map map = {0};
    add_keys(&map.world, world_keys);
    add_world_box(&map, fw_v3(-256, -256, -16), fw_v3(256, 256, 0), "stone");
    return map;
}

static void a_map_with_no_lights_is_left_as_it_is(void **state) {
    (void)state;
    lit_map map = open_floor("'_minlight' '20'");
    add_point_entity(&map, "light", "'origin' '0 0 64' 'targetname' 'off' 'spawnflags' '1'");
    start_baking(&map);
    assert_null(map.lighting);
    free_lit_map(&map);
}

static void each_dialect_fades_by_its_own_rule(void **state) {
    (void)state;
    // At 128 units above, and from 96 to the side, at 160 with a cosine of 0.8.
    const struct {
        const char *world, *lamp;
        float below, aside;
    } cases[] = {
        {"", "", (300 - 128) / 256.0f, (300 - 160) / 256.0f * 0.9f},
        {"", "'light' '400' 'wait' '2' '_anglescale' '0'", (400 - 256) / 256.0f, (400 - 320) / 256.0f},
        {"", "'light' '200' 'delay' '1'", 200 / 256.0f, 200 / 256.0f * 0.8f * 0.9f},
        {"", "'light' '200' 'delay' '2'", 200 / 256.0f, 200 / 256.0f * 0.64f * 0.9f},
        {"'_lighting' 'quake3'", "'light' '100'", 0.718f, 0.718f * 0.64f * 0.8f},
        {"", "'_light' '255 255 255 200'", 0.715f, 0.528f},
        {"", "'_light' '255 255 255 200' '_quadratic_attn' '0' '_constant_attn' '1'", 0.895f, 0.809f},
        {"", "'_light' '255 255 255 255' '_fifty_percent_distance' '128' '_zero_percent_distance' '512'", 0.73f,
         0.586f},
    };
    for (size_t i = 0; i < FW_COUNT(cases); i++) {
        lit_map map = open_floor(cases[i].world);
        char keys[256];
        fw_format(keys, sizeof keys, "'origin' '0 0 128' %s", cases[i].lamp);
        add_point_entity(&map, "light", keys);
        bake_map(&map);
        assert_near(floor_light(&map, 0, 0), cases[i].below, 0.02);
        assert_near(floor_light(&map, 96, 0), cases[i].aside, 0.02);
        free_lit_map(&map);
    }
}

static void a_spot_lights_only_its_cone_however_it_is_aimed(void **state) {
    (void)state;
    const char *const spots[][3] = {
        {"", "light", "'origin' '0 0 128' 'target' 'aim' 'light' '400'"},
        {"", "light", "'origin' '0 0 128' 'mangle' '90 -45 0' 'light' '400'"},
        {"'_lighting' 'quake3'", "light", "'origin' '0 0 128' 'target' 'aim'"},
        {"", "light_spot",
         "'origin' '0 0 128' 'angles' '0 90 0' 'pitch' '-45' '_light' '255 255 255 400' '_cone' '25'"},
    };
    for (size_t i = 0; i < FW_COUNT(spots); i++) {
        lit_map map = open_floor(spots[i][0]);
        add_point_entity(&map, spots[i][1], spots[i][2]);
        add_point_entity(&map, "info_null", "'origin' '0 128 0' 'targetname' 'aim'");
        bake_map(&map);
        assert_true(floor_light(&map, 0, 128) > 0.5f);
        assert_true(floor_light(&map, 0, -64) == 0 && floor_light(&map, 128, 0) == 0);
        free_lit_map(&map);
    }
}

static void the_sun_shines_through_sky_and_casts_shadows_that_the_sky_fills(void **state) {
    (void)state;
    for (int dialect = 0; dialect < 3; dialect++) {
        lit_map map = open_floor(dialect == 0 ? "'_sunlight' '200' '_sun_mangle' '0 -45 0' '_sunlight2' '60'" : "");
        if (dialect == 1) {
            add_point_entity(&map, "light_environment",
                             "'_light' '255 255 255 300' '_ambient' '255 255 255 12' 'pitch' '-45'");
        } else if (dialect == 2) {
            add_content(&map, "scripts/a.shader",
                        "textures/sky1\n{\nq3map_sun 1 .9 .8 70 180 45\nq3map_skylight 20 4\n}\n");
        }
        add_world_box(&map, fw_v3(-1024, -1024, 300), fw_v3(1024, 1024, 316), "sky1");
        add_world_box(&map, fw_v3(-160, -32, 120), fw_v3(-96, 32, 128), "stone");
        bake_map(&map);
        assert_near(floor_light(&map, 0, 0), 0.23, 0.05);
        assert_true(floor_light(&map, -128, 0) > 0.8f);
        free_lit_map(&map);
    }
}

static void a_larger_lamp_casts_a_softer_shadow(void **state) {
    (void)state;
    float inside[2];
    for (int soft = 0; soft < 2; soft++) {
        lit_map map = open_floor("'_lightmapscale' '0.5'");
        add_world_box(&map, fw_v3(0, -256, 96), fw_v3(256, 256, 100), "stone");
        add_point_entity(&map, "light",
                         soft ? "'origin' '0 0 200' 'delay' '3' '_deviance' '90'"
                              : "'origin' '0 0 200' 'delay' '3' '_deviance' '0'");
        bake_map(&map);
        inside[soft] = floor_light(&map, 24, 0) + floor_light(&map, 24, 32) + floor_light(&map, 24, -32);
        assert_true(floor_light(&map, 160, 0) < 0.05f && floor_light(&map, -120, 0) > 1);
        free_lit_map(&map);
    }
    assert_true(inside[0] < 0.1f && inside[1] > 0.4f);
}

static void glowing_surfaces_light_what_faces_them_in_their_own_colour(void **state) {
    (void)state;
    for (int dialect = 0; dialect < 3; dialect++) {
        lit_map map = open_floor("");
        add_texture(&map, "panel", (uint8_t[]){0, 200, 0});
        if (dialect == 1) {
            add_content(&map, "scripts/a.shader",
                        "textures/panel\n{\nq3map_surfacelight 400\n{\nmap textures/panel\n}\n}\n");
        } else if (dialect == 2) {
            add_content(&map, "lights.rad", "panel 0 255 0 150\n");
        }
        add_world_box(&map, fw_v3(-32, -32, 96), fw_v3(32, 32, 97),
                      dialect == 0 ? "panel 0 0 0 1 1 0 1 1200" : "panel");
        bake_map(&map);
        // The square fills 0.123 of the view from below its middle.
        assert_vec3_near(light_on(&map, fw_v3(0, 0, 0), up), fw_v3(0, 4.7f * 0.123f, 0), 0.05);
        assert_true(light_on(&map, fw_v3(192, 0, 0), up).y < 0.06f);
        free_lit_map(&map);
    }
}

static void bounced_light_takes_the_colour_of_the_wall(void **state) {
    (void)state;
    lit_map map = open_floor("");
    add_texture(&map, "red", (uint8_t[]){240, 0, 0});
    add_world_box(&map, fw_v3(128, -256, 0), fw_v3(144, 256, 256), "red");
    add_point_entity(&map, "light", "'origin' '0 0 128' 'mangle' '0 0 0' 'angle' '80' 'light' '500'");
    bake_map(&map);
    fw_vec3 light = light_on(&map, fw_v3(48, 0, 0), up);
    assert_true(light.x > 0.12f && light.y < 0.01f);
    free_lit_map(&map);
}

static void only_what_is_opaque_casts_a_shadow(void **state) {
    (void)state;
    const struct {
        const char *texture, *entity;
        bool casts;
    } cases[] = {{"stone", NULL, true},  {"nodraw", NULL, true},     {"blocklight", NULL, true},
                 {"clip", NULL, false},  {"invisible", NULL, false}, {"water", NULL, false},
                 {"glass", NULL, false}, {"stone", "", false},       {"stone", "'_shadow' '1'", true}};
    for (size_t i = 0; i < FW_COUNT(cases); i++) {
        lit_map map = open_floor("'_lighting' 'quake' '_lightmapscale' '2'");
        add_content(&map, "scripts/a.shader", "textures/glass\n{\n{\nmap textures/glass\nblendFunc blend\n}\n}\n");
        if (cases[i].entity) {
            add_keys(&map.entities, "{ 'classname' 'func_wall'");
            add_keys(&map.entities, cases[i].entity);
        }
        write_box(cases[i].entity ? &map.entities : &map.world, fw_v3(-64, -64, 64), fw_v3(64, 64, 72),
                  cases[i].texture);
        add_keys(&map.entities, cases[i].entity ? "}" : "");
        add_point_entity(&map, "light", "'origin' '0 0 128'");
        bake_map(&map);
        require((floor_light(&map, 0, 0) < 0.1f) == cases[i].casts, "case %zu", i);
        free_lit_map(&map);
    }
}

static void minlight_is_a_floor_and_ambient_is_added(void **state) {
    (void)state;
    lit_map map = open_floor("'_minlight' '64' '_ambient' '32'");
    add_point_entity(&map, "light", "'origin' '0 0 128' 'light' '256' '_color' '255 0 0'");
    bake_map(&map);
    assert_vec3_near(light_on(&map, fw_v3(0, 0, 0), up), fw_v3(0.625f, 0.25f, 0.25f), 0.02);
    free_lit_map(&map);
}

static void probes_point_at_the_lamp_and_are_dark_behind_a_wall(void **state) {
    (void)state;
    lit_map map = {0};
    add_room(&map, fw_v3(-256, -128, 0), fw_v3(256, 128, 128), "stone");
    add_world_box(&map, fw_v3(64, -128, 0), fw_v3(80, 128, 128), "stone");
    add_point_entity(&map, "light", "'origin' '-224 0 64'");
    const fw_level *lit = bake_map(&map);
    fw_light_sample near = fw_level_light_at(lit, fw_v3(-64, 0, 64)), far = fw_level_light_at(lit, fw_v3(200, 0, 64));
    assert_near(near.directed.x, 140 / 256.0, 0.08);
    assert_vec3_near(near.direction, fw_v3(-1, 0, 0), 0.1);
    assert_true(near.ambient.x > 0.02f && far.ambient.x + far.directed.x < 0.02f);
    free_lit_map(&map);
}

static void wild_values_do_no_harm(void **state) {
    (void)state;
    const char *const styles[] = {"'_lighting' 'quake'", "'_lighting' 'quake3'", "'_lighting' 'source'"};
    for (size_t i = 0; i < FW_COUNT(styles); i++) {
        lit_map map = open_floor(styles[i]);
        add_keys(&map.world, "'_lightmapscale' '1e30' '_bouncescale' '1e30' '_sunlight' '-1e30' '_sun_mangle' 'x'");
        add_point_entity(&map, "light",
                         "'origin' '1e38 0 0' 'wait' '1e-30' 'delay' '-9' 'target' 'me' 'targetname' 'me'");
        add_point_entity(&map, "light",
                         "'origin' '0 0 0' 'light' '1e30' '_light' '1e30' '_color' '1e30 -1 0' 'scale' '1e30'");
        add_point_entity(&map, "light_spot",
                         "'origin' '0 0 9' 'light' '-1e30' 'mangle' '1e30 1e30' '_cone' '-1' '_exponent' '1e9'");
        bake_map(&map);
        assert_true(floor_light(&map, 0, 0) <= 2);
        free_lit_map(&map);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_with_no_lights_is_left_as_it_is),
        cmocka_unit_test(each_dialect_fades_by_its_own_rule),
        cmocka_unit_test(a_spot_lights_only_its_cone_however_it_is_aimed),
        cmocka_unit_test(the_sun_shines_through_sky_and_casts_shadows_that_the_sky_fills),
        cmocka_unit_test(a_larger_lamp_casts_a_softer_shadow),
        cmocka_unit_test(glowing_surfaces_light_what_faces_them_in_their_own_colour),
        cmocka_unit_test(bounced_light_takes_the_colour_of_the_wall),
        cmocka_unit_test(only_what_is_opaque_casts_a_shadow),
        cmocka_unit_test(minlight_is_a_floor_and_ambient_is_added),
        cmocka_unit_test(probes_point_at_the_lamp_and_are_dark_behind_a_wall),
        cmocka_unit_test(wild_values_do_no_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
