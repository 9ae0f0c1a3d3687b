// Props against the level and each other.
#include "base/hash.h"
#include "yard.h"

static void start_at_rate(const char *map, int rate) {
    char commands[32];
    fw_format(commands, sizeof commands, "sv_tickrate %d", rate);
    play_start(&(play_desc){.map = map, .commands = commands});
}

static void stacks_of_five_crates_stand_and_sleep_at_any_tick_rate(void **state) {
    (void)state;
    fw_string map = {0};
    fw_string_format(&map, YARD);
    for (int i = 0; i < 20; i++) {
        int stack = i / 5, storey = i % 5;
        char name[16];
        fw_format(name, sizeof name, "crate%d", i);
        add_crate(&map, name,
                  fw_v3((float)(stack * 2500 + storey % 2 * stack), 0, (float)(16 + storey * (32 + stack))));
    }
    const int rates[] = {10, 33, 64, 128, 1000};
    for (size_t r = 0; r < FW_COUNT(rates); r++) {
        start_at_rate(map.items, rates[r]);
        play_seconds(3);
        for (int i = 0; i < 20; i++) {
            int stack = i / 5, storey = i % 5;
            char name[16];
            fw_format(name, sizeof name, "crate%d", i);
            require(body_of(name).asleep, "%s is awake at %d Hz", name, rates[r]);
            assert_near(center_of(name).z, 16 + storey * 32, 0.5);
            assert_near(center_of(name).x, stack * 2500 + storey % 2 * stack, 1.5);
            assert_near(tilt_of(name), 0, 0.3);
        }
    }
    fw_array_free(&map);
}

static fw_vec3 slide_over(int tiles, float size, fw_vec3 velocity, float yaw) {
    fw_string map = {0};
    fw_string_format(&map, "{\n" KEY("classname", "worldspawn"));
    for (int i = 0; i < tiles * tiles; i++) {
        int column = i % tiles, row = i / tiles;
        fw_vec3 corner = {(float)column * size - 64, (float)row * size - 64, -16};
        add_box(&map, "dev/grey", (fw_bounds){corner, fw_add(corner, fw_v3(size, size, 16))});
    }
    fw_string_format(&map, "}\n" AWAY CRATE("crate", , -16, -16, 0, 16, 16, 32));
    play_map(map.items);
    fw_array_free(&map);
    fw_teleport(play_world(), play_entity("crate"), NULL, &(fw_angles){0, yaw, 0}, NULL);
    play_ticks(8);
    throw_at("crate", velocity.x, velocity.y, 0);
    for (int i = 0; i < 160; i++) {
        play_ticks(1);
        assert_near(center_of("crate").z, 16, 0.1);
    }
    assert_true(body_of("crate").asleep);
    return center_of("crate");
}

static void a_crate_slides_over_tiles_as_over_one_slab(void **state) {
    (void)state;
    const struct {
        float tile, yaw;
        fw_vec3 velocity;
    } runs[] = {{64, 0, {900, 0, 0}}, {64, 30, {600, 500, 0}}, {16, 0, {350, 0, 0}}, {16, 45, {200, 250, 0}}};
    for (size_t i = 0; i < FW_COUNT(runs); i++) {
        fw_vec3 on_slab = slide_over(1, 16 * runs[i].tile, runs[i].velocity, runs[i].yaw);
        // Wood on stone has a friction of 0.65.
        float speed = fw_length(runs[i].velocity);
        assert_near(fw_length(on_slab), speed * speed / (2 * 0.648 * 800), 8);
        assert_vec3_near(slide_over(16, runs[i].tile, runs[i].velocity, runs[i].yaw), on_slab, 1);
    }
}

static void a_crate_slides_over_the_triangles_of_a_patch(void **state) {
    (void)state;
    fw_string map = {0};
    fw_string_format(&map, "{\n" KEY("classname", "worldspawn") "{\npatchDef2\n{\ndev/grey\n( 9 9 0 0 0 )\n(\n");
    for (int x = 0; x < 9; x++) {
        fw_string_format(&map, "( ");
        for (int y = 0; y < 9; y++) {
            // A slight swell, so that it is cut into many triangles.
            fw_string_format(&map, "( %d %d %d 0 0 ) ", x * 128 - 128, y * 128 - 512,
                             (x == 3 || x == 5) * (y % 2) * -6);
        }
        fw_string_format(&map, ")\n");
    }
    fw_string_format(&map, ")\n}\n}\n" BOX(-1000, -1000, -600, -800, -800, -500) "}\n" AWAY CRATE("crate", , -16, 24, 0,
                                                                                                  16, 56, 32));
    play_map(map.items);
    fw_array_free(&map);
    play_ticks(8);
    throw_at("crate", 850, 0, 0);
    play_seconds(3);
    assert_true(body_of("crate").asleep);
    assert_near(center_of("crate").x, 850 * 850 / (2 * 0.648 * 800), 40);
    assert_near(center_of("crate").z, 15, 3);
    assert_near(tilt_of("crate"), 0, 4);
}

static void a_prop_thrown_at_2000_stops_at_a_thin_wall(void **state) {
    (void)state;
    const int rates[] = {10, 64, 300};
    fw_random random = {5};
    for (size_t r = 0; r < FW_COUNT(rates); r++) {
        start_at_rate(WORLD(FLOOR_BOX BOX(300, -4000, 0, 301, 4000, 4000))
                          AWAY CRATE("crate", , -16, -16, -16, 16, 16, 16) CRATE("pebble", , -1, -1, -1, 1, 1, 1)
                              CRATE("plank", , -40, -4, -1, 40, 4, 1),
                      rates[r]);
        const char *const names[] = {"crate", "pebble", "plank"};
        for (int attempt = 0; attempt < 20; attempt++) {
            for (int i = 0; i < 3; i++) {
                fw_angles angles = {fw_random_between(&random, 0, 360), fw_random_between(&random, 0, 360), 0};
                fw_vec3 start = {fw_random_between(&random, 0, 100), (float)i * 500, 200};
                fw_teleport(play_world(), play_entity(names[i]), &start, &angles, &(fw_vec3){2000, 0, 0});
                spin_at(names[i], 0, (float)attempt * 50, (float)attempt * 20);
            }
            float farthest[3] = {0};
            for (int tick = 0; tick < rates[r] * 4 / 10; tick++) {
                play_ticks(1);
                for (int i = 0; i < 3; i++) {
                    farthest[i] = fw_max(farthest[i], center_of(names[i]).x);
                }
            }
            for (int i = 0; i < 3; i++) {
                require(farthest[i] < 300 && farthest[i] > 200, "the %s got to %g at %d Hz", names[i],
                        (double)farthest[i], rates[r]);
            }
        }
    }
}

static void a_prop_that_is_struck_against_a_thin_wall_stays_on_its_side(void **state) {
    (void)state;
    play_map(WORLD(FLOOR_BOX BOX(300, -400, 0, 301, 400, 400)) AWAY CRATE(
        "ram", KEY("mass", "500"), -16, -16, 0, 16, 16, 32) CRATE("tin", KEY("mass", "1"), 280, -4, 0, 288, 4, 8));
    play_seconds(1);
    throw_at("ram", 2500, 0, 0);
    play_seconds(2);
    assert_true(center_of("tin").x < 300 && center_of("tin").z > 0);
    assert_true(center_of("ram").x < 300);
}

static void a_fast_prop_passes_an_edge_untouched(void **state) {
    (void)state;
    play_start(&(play_desc){.commands = "sv_gravity 0",
                            .map = WORLD(FLOOR_BOX BOX(300, 17, 0, 400, 400, 400))
                                AWAY CRATE("crate", , -16, -16, 100, 16, 16, 132)});
    throw_at("crate", 2000, 0, 0);
    play_seconds(0.5f);
    assert_vec3_near(body_of("crate").velocity, fw_v3(2000, 0, 0), 0.01);
}

static void mass_is_volume_times_density_unless_it_is_given(void **state) {
    (void)state;
    play_map(YARD ENTITY("func_physbox", KEY("targetname", "wood") BOX_OF("dev/wood", 0, 0, 0, 32, 32, 32))
                 ENTITY("func_physbox", KEY("targetname", "metal") KEY("material", "2") KEY("massScale", "2")
                                            BOX_OF("dev/wood", 100, 0, 0, 132, 32, 32))
                     ENTITY("func_physbox", KEY("targetname", "ell") BOX(200, 0, 0, 232, 32, 32)
                                                BOX(232, 0, 0, 264, 32, 96)) CRATE("given", , 300, 0, 0, 332, 32, 32));
    const double cubic_metres = 32 * 32 * 32 * 0.0254 * 0.0254 * 0.0254;
    assert_near(body_of("wood").mass, 600 * cubic_metres, 0.1);
    assert_string_equal(body_of("wood").surface, "wood");
    assert_near(body_of("metal").mass, 2 * 2700 * cubic_metres, 0.1);
    assert_near(body_of("ell").mass, 4 * 2400 * cubic_metres, 0.1);
    assert_vec3_near(center_of("ell"), fw_v3(240, 16, 40), 0.01);
    assert_near(body_of("given").mass, 30, 0);
}

static void an_impulse_off_centre_spins_a_prop_by_its_inertia(void **state) {
    (void)state;
    play_map(YARD CRATE("crate", , -16, -16, 100, 16, 16, 132));
    fw_apply_impulse(play_world(), play_entity("crate"), fw_v3(3000, 0, 0), &(fw_vec3){-16, 0, 124});
    assert_vec3_near(body_of("crate").velocity, fw_v3(100, 0, 0), 0.01);
    assert_vec3_near(body_of("crate").spin, fw_v3(0, (float)(3000 * 8 / (30 * 32 * 32 / 6.0) * 180 / FW_PI), 0), 0.1);
}

static void rubber_bounces_and_ice_slides(void **state) {
    (void)state;
    play_map(YARD CRATE("rubber", KEY("surfaceprop", "rubber"), 0, 0, 200, 16, 16, 216)
                 CRATE("wood", , 0, 100, 200, 16, 116, 216)
                     CRATE("ice", KEY("surfaceprop", "ice") KEY("velocity", "300 0 0"), 0, 200, 0, 16, 216, 16));
    play_seconds(0.75f);
    float rubber = 0, wood = 0;
    for (int i = 0; i < 64; i++) {
        play_ticks(1);
        rubber = fw_max(rubber, center_of("rubber").z - 8);
        wood = fw_max(wood, center_of("wood").z - 8);
    }
    assert_near(rubber, 200 * 0.75 * 0.75, 8);
    assert_near(wood, 200 * 0.2 * 0.2, 2);
    assert_near(body_of("ice").velocity.x, 300 - 0.0837 * 800 * 1.75, 4);
}

static void wood_floats_and_stone_sinks_slowly(void **state) {
    (void)state;
    play_map(WORLD(FLOOR_BOX BOX_OF("water", -500, -500, 0, 500, 500, 300))
                 AWAY CRATE("raft", KEY("mass", "0"), -32, -32, 20, 32, 32, 36)
                     ENTITY("func_physbox", KEY("targetname", "stone") BOX(100, 0, 260, 132, 32, 292))
                         CRATE("hollow", , 200, 0, 20, 232, 32, 52));
    play_seconds(1);
    assert_near(body_of("stone").velocity.z, -200, 40);
    play_seconds(9);
    assert_near(center_of("stone").z, 16, 0.2);
    assert_near(center_of("raft").z, 300 + 8 - 16 * 0.6, 0.5);
    assert_near(tilt_of("raft"), 0, 1);
    assert_near(center_of("hollow").z, 308, 4);
    assert_true(body_of("raft").asleep);
}

static void a_stack_falls_when_what_it_slept_on_goes(void **state) {
    (void)state;
    play_map(YARD CRATE("low", , 0, 0, 0, 32, 32, 32) CRATE("middle", , 0, 0, 32, 32, 32, 64)
                 CRATE("top", , 0, 0, 64, 32, 32, 96));
    play_seconds(2);
    assert_true(body_of("top").asleep);
    play_run("ent_fire low Kill");
    play_seconds(2);
    assert_near(center_of("top").z, 48, 0.3);
    fw_teleport(play_world(), play_entity("middle"), &(fw_vec3){500, 0, 0}, NULL, NULL);
    play_seconds(2);
    assert_near(center_of("top").z, 16, 0.3);
}

static void props_follow_sv_gravity(void **state) {
    (void)state;
    play_map(YARD CRATE("crate", , 0, 0, 0, 32, 32, 32));
    play_seconds(1);
    play_run("sv_gravity -100");
    play_seconds(1);
    assert_near(body_of("crate").velocity.z, 100, 2);
}

static void wild_numbers_harm_nothing(void **state) {
    (void)state;
    play_map(YARD CRATE("crate", , 0, 0, 0, 32, 32, 32) CRATE("speck", KEY("mass", "1e-30"), 0, 0, 32, 32, 32, 64)
                 CRATE("star", KEY("mass", "1e30"), 0, 0, 64, 32, 32, 96));
    fw_entity crate = play_entity("crate");
    throw_at("crate", NAN, 0, 0);
    fw_apply_impulse(play_world(), crate, fw_v3(1, 0, 0), &(fw_vec3){0, INFINITY, 0});
    assert_vec3_near(body_of("crate").velocity, fw_v3(0, 0, 0), 0);
    play_seconds(1);
    throw_at("crate", 1e38f, 0, 0);
    spin_at("crate", 0, 1e38f, 0);
    assert_vec3_near(body_of("crate").velocity, fw_v3(6000, 0, 0), 0.1);
    play_run("sv_gravity 1e30");
    play_seconds(2);
    assert_true(fw_vec3_is_finite(center_of("crate")) && fw_vec3_is_finite(center_of("speck")));
    assert_false(fw_add_physics(play_world(), play_player()->entity, NULL));
    assert_false(fw_add_physics(play_world(), fw_spawn(play_world(), "info_target", NULL, 0), NULL));
    assert_contains(captured_log(), "no brushes, model or box");
}

static void bodies_past_the_limit_are_refused(void **state) {
    (void)state;
    play_map(YARD);
    fw_entity last = FW_NO_ENTITY, first = FW_NO_ENTITY;
    for (int i = 0; i <= FW_PHYSICS_LIMIT; i++) {
        int row = i / 128;
        last = fw_spawn(play_world(), "info_target", NULL, 0);
        first = i == 0 ? last : first;
        fw_set_pose(play_world(), last, (fw_pose){.origin = {(float)(i % 128 * 16), (float)(row * 16), 0}});
        fw_set_box(play_world(), last, (fw_bounds){{0, 0, 0}, {8, 8, 8}});
        assert_int_equal(fw_add_physics(play_world(), last, &(fw_physics_desc){.asleep = true}), i < FW_PHYSICS_LIMIT);
    }
    assert_contains(captured_log(), "the limit is 16384 rigid bodies");
    fw_remove(play_world(), first);
    play_ticks(1);
    assert_true(fw_add_physics(play_world(), last, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stacks_of_five_crates_stand_and_sleep_at_any_tick_rate),
        cmocka_unit_test(a_crate_slides_over_tiles_as_over_one_slab),
        cmocka_unit_test(a_crate_slides_over_the_triangles_of_a_patch),
        cmocka_unit_test(a_prop_thrown_at_2000_stops_at_a_thin_wall),
        cmocka_unit_test(a_prop_that_is_struck_against_a_thin_wall_stays_on_its_side),
        cmocka_unit_test(a_fast_prop_passes_an_edge_untouched),
        cmocka_unit_test(mass_is_volume_times_density_unless_it_is_given),
        cmocka_unit_test(an_impulse_off_centre_spins_a_prop_by_its_inertia),
        cmocka_unit_test(rubber_bounces_and_ice_slides),
        cmocka_unit_test(wood_floats_and_stone_sinks_slowly),
        cmocka_unit_test(a_stack_falls_when_what_it_slept_on_goes),
        cmocka_unit_test(props_follow_sv_gravity),
        cmocka_unit_test(wild_numbers_harm_nothing),
        cmocka_unit_test(bodies_past_the_limit_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
