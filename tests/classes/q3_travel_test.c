#include "q3_rig.h"

#define PAD(goal)                                                                                                      \
    ENTITY("q3_trigger_push", TARGET("top") TRIGGER_BOX(100, -64, 0, 228, 64, 16))                                     \
    ENTITY("target_position", NAMED("top") AT(goal))
#define GATE(...) ENTITY("q3_trigger_teleport", TARGET("exit") __VA_ARGS__ TRIGGER_BOX(100, -64, 0, 228, 64, 16))
#define EXIT(place) ENTITY("misc_teleporter_dest", NAMED("exit") AT(place) KEY("angle", "90"))

// How near the feet come to a point in the next seconds, and how high they get.
static float closest_pass(fw_vec3 point, float *top) {
    float nearest = INFINITY;
    *top = 0;
    for (int tick = 0; tick < 192; tick++) {
        fw_vec3 from = play_player()->move.origin;
        play_ticks(1);
        fw_vec3 step = fw_sub(play_player()->move.origin, from);
        float share = fw_clamp(fw_dot(fw_sub(point, from), step) / fw_dot(step, step), 0, 1);
        nearest = fw_min(nearest, fw_distance(point, fw_add_scaled(from, step, share)));
        *top = fw_max(*top, play_player()->move.origin.z);
    }
    return nearest;
}

static void a_pad_throws_through_its_target_from_any_corner_under_any_gravity(void **state) {
    (void)state;
    const int gravities[] = {800, 200, 2000};
    for (size_t i = 0; i < FW_COUNT(gravities) * 2; i++) {
        q3_play(PAD("700 100 300"));
        play_run("sv_gravity %d", gravities[i / 2]);
        q3_put_player(i % 2 ? 100 : 228, i % 2 ? -64 : 64, 0);
        float top;
        assert_near(closest_pass(fw_v3(700, 100, 300), &top), 0, 2);
        assert_near(top, 300, 2);
        assert_int_equal(q3_count("jump_pad"), 1);
    }
}

static void a_flat_throw_outruns_the_speed_limit_until_it_lands(void **state) {
    (void)state;
    q3_play(PAD("3000 0 60"));
    q3_put_player(164, 0, 0);
    play_ticks(16);
    assert_true(play_player()->move.velocity.x > 7000);
    float top;
    assert_near(closest_pass(fw_v3(3000, 0, 60), &top), 0, 2);
    play_run("setpos 0 500 200; setvel 9000 0 0");
    play_ticks(1);
    assert_near(play_player()->move.velocity.x, 3500, 0);
}

static void a_pad_with_no_target_or_a_low_one_warns_and_does_nothing(void **state) {
    (void)state;
    const char *maps[] = {PAD("700 0 4"),
                          ENTITY("q3_trigger_push", TARGET("top") TRIGGER_BOX(100, -64, 0, 228, 64, 16))};
    for (size_t i = 0; i < FW_COUNT(maps); i++) {
        q3_play_faulty(maps[i]);
        assert_contains(captured_log(), "its target 'top'");
        q3_put_player(164, 0, 0);
        play_ticks(8);
        assert_vec3_near(play_player()->move.origin, fw_v3(164, 0, 0), 0.1);
    }
}

static void target_push_throws_along_its_angles_or_to_its_target(void **state) {
    (void)state;
    q3_play(ENTITY("target_push", NAMED("up") KEY("angle", "-1") KEY("speed", "500")) ENTITY(
        "target_push", NAMED("aimed") TARGET("top")) ENTITY("info_notnull", NAMED("top") AT("400 0 200")));
    play_ticks(1);
    q3_use("aimed");
    float top;
    assert_near(closest_pass(fw_v3(400, 0, 200), &top), 0, 2);
    q3_use("up");
    closest_pass(fw_v3(0, 0, 0), &top);
    assert_near(top, 500.0 * 500 / 1600, 1);
}

static void a_teleporter_sets_the_feet_the_view_and_the_exit_speed(void **state) {
    (void)state;
    q3_play(GATE() EXIT("1000 0 124"));
    q3_put_player(164, 0, 0);
    play_ticks(1);
    assert_vec3_near(play_player()->move.origin, fw_v3(1000, 0, 101), 0);
    assert_vec3_near(play_player()->move.velocity, fw_v3(0, 400, 0), 0);
    assert_near(play_player()->view_angles.yaw, 90, 0);
    assert_int_equal(q3_count("teleport "), 1);
    assert_int_equal(q3_count("play_sound world/teleport"), 2);
}

static void a_teleporter_uses_each_of_several_exits(void **state) {
    (void)state;
    q3_play(GATE() EXIT("1000 0 24") EXIT("2000 0 24"));
    int far = 0;
    for (int i = 0; i < 40; i++) {
        q3_put_player(164, 0, 0);
        play_ticks(2);
        assert_true(play_player()->move.origin.x >= 1000);
        far += play_player()->move.origin.x == 2000;
    }
    assert_in_range(far, 8, 32);
}

static void an_arrival_kills_whoever_stands_at_the_exit(void **state) {
    (void)state;
    q3_play(GATE() EXIT("1000 0 24"));
    fw_entity bot = fw_add_bot(play_world(), "camper");
    fw_teleport(play_world(), bot, &(fw_vec3){1010, 0, 1}, NULL, NULL);
    q3_put_player(164, 0, 0);
    play_ticks(1);
    assert_true(fw_player_of(play_world(), bot)->move.dead);
    assert_true(fw_entity_equal(q3_event("player_death")->other, play_player()->entity));
    assert_near(q3_health(), 100, 0);
}

static void a_teleporter_for_spectators_takes_no_player(void **state) {
    (void)state;
    q3_play(GATE(FLAGS("1")) EXIT("1000 0 24"));
    q3_put_player(164, 0, 0);
    play_ticks(4);
    assert_near(play_player()->move.origin.x, 164, 0);
}

static void target_teleporter_lifts_the_activator_out_of_the_floor(void **state) {
    (void)state;
    q3_play(ENTITY("target_teleporter", NAMED("go") TARGET("exit")) EXIT("1000 0 8"));
    q3_use("go");
    assert_vec3_near(play_player()->move.origin, fw_v3(1000, 0, 0), 0.1);
    assert_false(play_player_is_in_solid());
    assert_vec3_near(play_player()->move.velocity, fw_v3(0, 400, 0), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pad_throws_through_its_target_from_any_corner_under_any_gravity),
        cmocka_unit_test(a_flat_throw_outruns_the_speed_limit_until_it_lands),
        cmocka_unit_test(a_pad_with_no_target_or_a_low_one_warns_and_does_nothing),
        cmocka_unit_test(target_push_throws_along_its_angles_or_to_its_target),
        cmocka_unit_test(a_teleporter_sets_the_feet_the_view_and_the_exit_speed),
        cmocka_unit_test(a_teleporter_uses_each_of_several_exits),
        cmocka_unit_test(an_arrival_kills_whoever_stands_at_the_exit),
        cmocka_unit_test(a_teleporter_for_spectators_takes_no_player),
        cmocka_unit_test(target_teleporter_lifts_the_activator_out_of_the_floor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
