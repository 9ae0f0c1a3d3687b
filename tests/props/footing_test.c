// Players standing on props and leaning on them.
#include "yard.h"

#define PLAYER_AT(origin) ENTITY("info_player_start", KEY("origin", origin))
#define HEAVY KEY("mass", "500")

static fw_vec3 feet(void) {
    return play_player()->move.origin;
}

static bool stands_on(const char *name) {
    return fw_entity_equal(play_player()->move.ground, play_entity(name));
}

static void shift(const char *name, float x) {
    fw_vec3 origin = fw_add(play_pose(name).origin, fw_v3(x, 0, 0));
    fw_teleport(play_world(), play_entity(name), &origin, NULL, NULL);
}

static void leaning_slides_a_crate_at_an_even_pace(void **state) {
    (void)state;
    play_map(FLAT_WORLD CRATE("crate", "", 17, -16, 0, 49, 16, 32));
    play_seconds(1);
    play_run("+forward");
    play_seconds(0.5f);
    for (int i = 0; i < 64; i++) {
        float before = feet().x;
        play_ticks(1);
        assert_float_equal((feet().x - before) * 64, 142, 6);
        assert_false(play_player_is_in_solid());
    }
    assert_true(center_of("crate").x > 200);
    assert_float_equal(center_of("crate").y, 0, 1);
    assert_true(tilt_of("crate") < 1);
}

static void leaning_or_running_does_not_move_a_safe(void **state) {
    (void)state;
    play_map(FLAT_WORLD CRATE("safe", HEAVY, 200, -16, 0, 232, 16, 48));
    play_run("+forward");
    play_seconds(4);
    assert_float_equal(center_of("safe").x, 216, 0.1f);
    assert_float_equal(feet().x, 184, 0.2f);
    play_run("sv_push_force 20000");
    play_seconds(1);
    assert_true(center_of("safe").x > 280);
}

static void speed_alone_pushes_nothing(void **state) {
    (void)state;
    play_map(FLAT_WORLD CRATE("crate", "", 40, -16, 0, 72, 16, 32));
    play_seconds(1);
    play_run("setvel 900 0 0");
    play_seconds(1);
    assert_float_equal(feet().x, 24, 0.2f);
    assert_float_equal(center_of("crate").x, 56, 0.1f);
}

static void nothing_is_pushed_through_a_thin_wall(void **state) {
    (void)state;
    play_map(WORLD(FLOOR_BOX BOX(200, -256, 0, 201, 256, 128)) PLAYER_AT("0 0 0")
                 CRATE("first", "", 20, -16, 0, 52, 16, 32) CRATE("light", KEY("mass", "1"), 60, -16, 0, 92, 16, 32));
    play_run("+forward");
    play_seconds(4);
    assert_float_equal(center_of("light").x, 184, 0.5f);
    assert_float_equal(center_of("first").x, 152, 4);
    assert_false(play_player_is_in_solid());
}

static void a_player_stands_still_on_a_stack_which_then_sleeps(void **state) {
    (void)state;
    play_map(WORLD(FLOOR_BOX) PLAYER_AT("20 9 100") CRATE("low", "", -16, -16, 0, 16, 16, 32)
                 CRATE("top", KEY("mass", "2"), -16, -16, 32, 16, 16, 64));
    play_seconds(0.6f);
    fw_vec3 landed = feet();
    for (int i = 0; i < 128; i++) {
        play_ticks(1);
        assert_true(stands_on("top"));
        assert_true(fw_distance(feet(), landed) < 0.1f);
    }
    assert_float_equal(landed.z, 65, 1);
    assert_true(body_of("top").asleep);
    assert_float_equal(body_of("top").mass, 2, 0);
}

static void a_players_weight_tips_a_plank_over_an_edge(void **state) {
    (void)state;
    play_map(WORLD(FLOOR_BOX BOX(-256, -64, 0, 0, 64, 40)) PLAYER_AT("-40 0 45")
                 CRATE("plank", "", -96, -16, 40, 64, 16, 44));
    play_seconds(2);
    assert_true(stands_on("plank") && tilt_of("plank") < 0.5f);
    play_run("setpos 56 0 45");
    for (int i = 0; i < 96; i++) {
        play_ticks(1);
        assert_true(feet().z < 46);
        assert_false(play_player_is_in_solid());
    }
    assert_true(tilt_of("plank") > 20);
}

static void a_rider_goes_with_a_sliding_prop_and_keeps_its_speed_in_a_jump(void **state) {
    (void)state;
    play_map(WORLD(FLOOR_BOX) PLAYER_AT("0 0 17") CRATE("sled", KEY("surfaceprop", "ice"), -48, -48, 0, 48, 48, 16));
    play_seconds(1);
    throw_at("sled", 400, 0, 0);
    for (int i = 0; i < 32; i++) {
        play_ticks(1);
        assert_true(stands_on("sled"));
        assert_float_equal(feet().x, center_of("sled").x, 0.1f);
    }
    assert_true(feet().x > 150);
    play_run("+jump");
    play_ticks(2);
    assert_float_equal(play_player()->move.velocity.x, body_of("sled").velocity.x, 5);
}

static void a_raft_sinks_under_its_rider_and_carries_them_calmly(void **state) {
    (void)state;
    play_map(WORLD(BOX(-512, -512, -300, 512, 512, -256) BOX_OF("*water", -512, -512, -256, 512, 512, 0))
                 PLAYER_AT("400 400 -200") CRATE("raft", KEY("mass", "400"), -40, -40, -8, 40, 40, 8));
    play_seconds(5);
    float unladen = center_of("raft").z;
    play_run("setpos 10 0 16");
    play_seconds(0.5f);
    for (int i = 0; i < 256; i++) {
        fw_vec3 before = feet();
        play_ticks(1);
        assert_true(stands_on("raft"));
        assert_true(fw_distance(before, feet()) < 0.2f);
    }
    assert_true(center_of("raft").z < unladen - 0.5f);
    play_run("setpos 400 400 -200");
    play_seconds(4);
    assert_float_equal(center_of("raft").z, unladen, 0.3f);
}

static void a_rider_on_two_crates_goes_up_with_their_lift(void **state) {
    (void)state;
    play_map(WORLD(FLOOR_BOX) PLAYER_AT("0 0 49") CRATE("a", "", -33, -16, 16, -1, 16, 48)
                 CRATE("b", "", 1, -16, 16, 33, 16, 48)
                     ENTITY("func_movelinear", KEY("targetname", "lift") KEY("movedir", "-90 0 0") KEY("speed", "100")
                                                   KEY("movedistance", "200") BOX(-96, -96, 0, 96, 96, 16)));
    play_seconds(1);
    play_run("ent_fire lift Open");
    for (int i = 0; i < 192; i++) {
        play_ticks(1);
        assert_true(stands_on("a") || stands_on("b"));
        assert_false(play_player_is_in_solid());
    }
    assert_float_equal(feet().z, 248, 0.5f);
    assert_float_equal(center_of("b").z, 232, 0.5f);
}

static void a_player_walks_out_of_a_prop_that_was_put_around_them(void **state) {
    (void)state;
    play_map(FLAT_WORLD CRATE("block", KEY("spawnflags", "32768"), 200, -48, 0, 296, 48, 96));
    play_seconds(0.5f);
    shift("block", -248);
    play_ticks(1);
    assert_true(play_player_is_in_solid());
    play_run("+forward");
    play_seconds(0.6f);
    assert_false(play_player_is_in_solid());
    play_run("-forward; +back");
    play_seconds(2);
    assert_float_equal(feet().x, 64, 0.2f);
}

static void a_low_prop_that_is_put_under_a_player_lifts_them(void **state) {
    (void)state;
    play_map(FLAT_WORLD CRATE("pallet", "", 200, -32, 0, 264, 32, 12));
    play_seconds(0.5f);
    shift("pallet", -232);
    play_seconds(0.5f);
    assert_true(stands_on("pallet"));
    assert_float_equal(feet().z, 12, 0.2f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(leaning_slides_a_crate_at_an_even_pace),
        cmocka_unit_test(leaning_or_running_does_not_move_a_safe),
        cmocka_unit_test(speed_alone_pushes_nothing),
        cmocka_unit_test(nothing_is_pushed_through_a_thin_wall),
        cmocka_unit_test(a_player_stands_still_on_a_stack_which_then_sleeps),
        cmocka_unit_test(a_players_weight_tips_a_plank_over_an_edge),
        cmocka_unit_test(a_rider_goes_with_a_sliding_prop_and_keeps_its_speed_in_a_jump),
        cmocka_unit_test(a_raft_sinks_under_its_rider_and_carries_them_calmly),
        cmocka_unit_test(a_rider_on_two_crates_goes_up_with_their_lift),
        cmocka_unit_test(a_player_walks_out_of_a_prop_that_was_put_around_them),
        cmocka_unit_test(a_low_prop_that_is_put_under_a_player_lifts_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
