#include "samples.h"
#include "support/play.h"

#define PROP(classname, model, origin, ...)                                                                            \
    ENTITY(classname, KEY("targetname", "it") KEY("model", model) KEY("origin", origin) __VA_ARGS__)
#define CRATE(classname, ...) PROP(classname, "models/crate.gltf", "100 0 16", __VA_ARGS__)
#define DOOR(...) PROP("prop_door_rotating", "models/door.gltf", "60 -24 55", __VA_ARGS__)

static void start(const char *map) {
    const char *folder = fresh_files();
    put_text("arch.obj", OBJ_ARCH(""));
    put_text("pieces.obj", OBJ_ARCH("") OBJ_ARCH("UCX_"));
    play_start(&(play_desc){.map = map, .content = folder});
}

static float wall_ahead(float y) {
    fw_sweep ray = {{20, y, 10}, {1000, y, 10}, .mask = FW_MASK_SHOT};
    return fw_trace_sweep(play_world(), &ray, FW_NO_ENTITY).end.x;
}

static const fw_common *it(void) {
    return fw_common_of(play_world(), play_entity("it"));
}

static void fire(const char *input) {
    play_run("ent_fire it %s", input);
    play_ticks(1);
}

static void press_use(void) {
    play_run("+use");
    play_ticks(2);
    play_run("-use");
    play_seconds(1.2f);
}

static void a_model_gives_bounds_and_a_shape_that_turns_and_scales(void **state) {
    (void)state;
    start(FLAT_WORLD CRATE("prop_dynamic", KEY("angles", "0 45 0") KEY("modelscale", "2")));
    assert_true(it()->visible && it()->has_model_shape);
    assert_vec3_near(it()->bounds.max, fw_v3(32, 32, 32), 0);
    assert_near(wall_ahead(20), 120 - 32 * sqrt(2), 0.1);
    assert_near(fw_world_bounds(play_world(), play_entity("it")).max.y, 32 * sqrt(2), 0.01);
    fw_set_key(play_world(), play_entity("it"), "modelscale", "-3");
    assert_near(wall_ahead(0), 100 - 16 * sqrt(2), 0.1);
    fw_set_key(play_world(), play_entity("it"), "modelscale", "1e30");
    assert_near(it()->bounds.max.x, 16 * 1024, 0.1);
}

static void a_box_that_a_game_set_stays_until_it_asks_for_the_models_shape(void **state) {
    (void)state;
    start(FLAT_WORLD ENTITY("info_target", KEY("targetname", "it") KEY("origin", "100 0 16")));
    fw_entity entity = play_entity("it");
    fw_set_box(play_world(), entity, (fw_bounds){{-4, -9, -9}, {4, 9, 9}});
    fw_set_solid(play_world(), entity, FW_SOLID_BLOCKS);
    fw_set_model(play_world(), entity, "models/crate.gltf");
    assert_true(it()->visible);
    assert_near(wall_ahead(0), 96, 0.1);
    fw_set_model_shape(play_world(), entity, FW_MODEL_HULLS);
    assert_near(wall_ahead(0), 84, 0.1);
    fw_set_model(play_world(), entity, NULL);
    assert_near(wall_ahead(0), 1000, 0);
}

static void the_solid_key_and_the_class_choose_the_shape(void **state) {
    (void)state;
    static const struct {
        const char *map;
        bool has_gap, has_posts;
    } cases[] = {
        {FLAT_WORLD PROP("prop_static", "arch.obj", "100 0 0", ), true, true},
        {FLAT_WORLD PROP("prop_static", "arch.obj", "100 0 0", KEY("solid", "2")), false, true},
        {FLAT_WORLD PROP("prop_static", "arch.obj", "100 0 0", KEY("solid", "0")), true, false},
        {FLAT_WORLD PROP("prop_dynamic", "arch.obj", "100 0 0", ), false, true},
        {FLAT_WORLD PROP("prop_dynamic_override", "pieces.obj", "100 0 0", ), true, true},
    };
    for (size_t i = 0; i < FW_COUNT(cases); i++) {
        start(cases[i].map);
        assert_near(wall_ahead(48), cases[i].has_posts ? 92 : 1000, 0.1);
        play_run("+forward");
        play_seconds(1);
        assert_int_equal(play_player()->move.origin.x > 108, cases[i].has_gap);
    }
}

static void a_missing_model_is_a_solid_cube_with_one_warning(void **state) {
    (void)state;
    start(FLAT_WORLD PROP("prop_static", "gone.glb", "100 0 8", ) PROP("prop_dynamic", "gone.glb", "200 0 8", ));
    assert_int_equal(count_occurrences(captured_log(), "gone.glb"), 1);
    assert_true(it()->visible);
    assert_near(wall_ahead(0), 92, 0.1);
}

static void missing_source_models_are_left_out_with_one_line(void **state) {
    (void)state;
    start(FLAT_WORLD PROP("prop_static", "a.mdl", "100 0 8", ) PROP("prop_dynamic", "b.mdl", "200 0 8", )
              PROP("prop_door_rotating", "c.mdl", "300 0 8", ));
    assert_int_equal(count_occurrences(captured_log(), "is left out"), 1);
    assert_false(it()->visible);
    assert_near(wall_ahead(0), 1000, 0);
}

static void a_dynamic_prop_hides_passes_and_breaks(void **state) {
    (void)state;
    start(FLAT_WORLD PROBE("p")
              CRATE("prop_dynamic", KEY("StartDisabled", "1") KEY("health", "10") KEY("OnBreak", "p,Say,broke")
                                        KEY("OnAnimationBegun", "p,Say,begun")));
    assert_true(!it()->visible && wall_ahead(0) < 100);
    fire("TurnOn");
    fire("DisableCollision");
    assert_true(it()->visible && wall_ahead(0) == 1000);
    fire("Disable");
    fire("EnableCollision");
    fire("SetModel models/barrel.gltf");
    assert_false(it()->visible);
    assert_near(wall_ahead(0), 86, 0.1);
    fire("SetAnimation wave");
    play_until_logged("p begun", 2);
    fw_deal_damage(play_world(), play_entity("it"), &(fw_damage){.amount = 10});
    play_until_logged("p broke", 2);
    assert_near(wall_ahead(0), 1000, 0);
}

static void a_prop_on_a_turning_parent_carries_its_rider_round(void **state) {
    (void)state;
    start(FLAT_WORLD CRATE("prop_dynamic", KEY("parentname", "disc"))
              ENTITY("func_rotating", KEY("targetname", "disc") KEY("spawnflags", "1") KEY("maxspeed", "45")
                                          KEY("origin", "0 0 300") BOX(-8, -8, 292, 8, 8, 308)));
    play_run("setpos 100 0 32.1");
    play_seconds(1);
    fw_vec3 before = play_player()->move.origin;
    play_seconds(2);
    assert_vec3_near(play_player()->move.origin, fw_v3(-before.y, before.x, 32), 0.1);
}

static void a_quake3_movers_second_model_goes_with_it(void **state) {
    (void)state;
    play_start(&(play_desc){.map = FLAT_WORLD ENTITY("func_bobbing",
                                                     KEY("model2", "models/ball.gltf") KEY("origin", "200 0 99")
                                                         BOX(190, -9, 90, 210, 9, 110))});
    play_seconds(0.5f);
    assert_vec3_near(play_pose("prop_dynamic").origin, play_pose("func_bobbing").origin, 0);
    assert_true(play_pose("prop_dynamic").origin.z != 99);
}

static void a_door_opens_away_from_its_user_on_either_side(void **state) {
    (void)state;
    start(FLAT_WORLD DOOR(KEY("spawnflags", "8192")));
    assert_near(wall_ahead(0), 59, 0.1);
    press_use();
    assert_near(play_pose("it").angles.yaw, -90, 0);
    assert_near(wall_ahead(0), 1000, 0);
    play_run("setpos 90 20 0; setang 0 -90 0");
    play_ticks(1);
    play_run("setpos 90 40 0");
    press_use();
    assert_near(play_pose("it").angles.yaw, 0, 0);
    play_run("setpos 120 0 0; setang 0 180 0");
    press_use();
    assert_near(play_pose("it").angles.yaw, 90, 0);
}

static void a_door_follows_its_keys_and_flags(void **state) {
    (void)state;
    start(FLAT_WORLD PROBE("p") DOOR(KEY("spawnflags", "2048") KEY("opendir", "2") KEY("distance", "20") KEY(
        "returndelay", "2") KEY("OnLockedUse", "p,Say,locked") KEY("OnFullyClosed", "p,Say,shut")));
    press_use();
    assert_contains(captured_log(), "p locked");
    fire("Unlock");
    press_use();
    assert_near(play_pose("it").angles.yaw, 20, 0);
    play_until_logged("p shut", 80);

    start(FLAT_WORLD DOOR(KEY("spawnpos", "2")));
    assert_near(play_pose("it").angles.yaw, 90, 0);
    start(FLAT_WORLD DOOR(KEY("spawnpos", "3") KEY("ajarangles", "0 350 0") KEY("spawnflags", "32768"))
              ENTITY("info_target", KEY("targetname", "behind") KEY("origin", "200 0 0")));
    press_use();
    assert_near(play_pose("it").angles.yaw, -10, 1e-3);
    fire("OpenAwayFrom behind");
    play_seconds(0.5f);
    assert_true(play_pose("it").angles.yaw > 30);
}

static void a_door_takes_its_partner_along_and_stays_open(void **state) {
    (void)state;
    start(FLAT_WORLD DOOR(KEY("slavename", "other"))
              ENTITY("prop_door_rotating", KEY("targetname", "other") KEY("model", "models/door.gltf")
                                               KEY("origin", "60 72 55") KEY("angles", "0 180 0")));
    press_use();
    play_seconds(6);
    assert_near(play_pose("it").angles.yaw, -90, 0);
    assert_near(play_pose("other").angles.yaw, 270, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_gives_bounds_and_a_shape_that_turns_and_scales),
        cmocka_unit_test(a_box_that_a_game_set_stays_until_it_asks_for_the_models_shape),
        cmocka_unit_test(the_solid_key_and_the_class_choose_the_shape),
        cmocka_unit_test(a_missing_model_is_a_solid_cube_with_one_warning),
        cmocka_unit_test(missing_source_models_are_left_out_with_one_line),
        cmocka_unit_test(a_dynamic_prop_hides_passes_and_breaks),
        cmocka_unit_test(a_prop_on_a_turning_parent_carries_its_rider_round),
        cmocka_unit_test(a_quake3_movers_second_model_goes_with_it),
        cmocka_unit_test(a_door_opens_away_from_its_user_on_either_side),
        cmocka_unit_test(a_door_follows_its_keys_and_flags),
        cmocka_unit_test(a_door_takes_its_partner_along_and_stays_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
