#include "support/play.h"

static void a_known_spawn_wins_over_one_that_only_looks_like_it(void **state) {
    (void)state;
    play_map(WORLD(FLOOR_BOX) ENTITY("info_player_odd", KEY("origin", "50 0 0"))
                 ENTITY("info_player_terrorist", KEY("origin", "300 0 0") KEY("angles", "0 90 0")));
    assert_vec3_near(play_player()->move.origin, fw_v3(300, 0, 0), 0.1);
    assert_near(play_player()->view_angles.yaw, 90, 0);
}

static void any_info_player_serves_when_none_is_known(void **state) {
    (void)state;
    play_map(WORLD(FLOOR_BOX) ENTITY("info_player_odd", KEY("origin", "50 0 0") KEY("angle", "45")));
    assert_vec3_near(play_player()->move.origin, fw_v3(50, 0, 0), 0.1);
    assert_near(play_player()->view_angles.yaw, 45, 0);
}

static void with_no_spawn_the_player_stands_on_a_floor_under_the_roof(void **state) {
    (void)state;
    play_map(WORLD(BOX(1000, 1000, 300, 1400, 1400, 316) BOX(1000, 1000, 0, 1400, 1400, 16)));
    assert_vec3_near(play_player()->move.origin, fw_v3(1200, 1200, 16), 0.1);
}

static void in_a_crowded_room_nobody_starts_on_the_roof(void **state) {
    (void)state;
    play_start(&(play_desc){.map = WORLD(BOX(1000, 1000, 300, 1400, 1400, 316) BOX(1000, 1000, 0, 1200, 1400, 16)
                                             BOX(1200, 1000, 0, 1400, 1400, 16)),
                            .commands = "ip 127.0.0.1; hostport 0; maxplayers 4"});
    const float places[] = {1300, 1100, 1100};
    for (size_t i = 0; i < FW_COUNT(places); i++) {
        const fw_player *bot = fw_player_of(play_world(), fw_add_bot(play_world(), "bot"));
        require(bot, "there is no place for a bot");
        assert_vec3_near(bot->move.origin, fw_v3(places[i], 1200, 16), 0.1);
    }
}

static void with_no_floor_the_player_starts_at_the_origin(void **state) {
    (void)state;
    play_map(WORLD(KEY("message", "nothing")));
    assert_vec3_near(play_player()->move.origin, fw_v3(0, 0, 0), 0);
}

static void a_spawn_sunk_into_the_floor_is_lifted_out(void **state) {
    (void)state;
    play_map(WORLD(FLOOR_BOX) ENTITY("info_player_start", KEY("origin", "0 0 -7")));
    assert_false(play_player_is_in_solid());
    assert_vec3_near(play_player()->move.origin, fw_v3(0, 0, 0), 0.1);
}

static void spawns_take_turns_and_pass_over_the_disabled_and_the_buried(void **state) {
    (void)state;
    play_start(&(play_desc){.map = WORLD(FLOOR_BOX BOX(1000, -500, 0, 2000, 500, 500))
                                ENTITY("info_player_teamspawn", KEY("origin", "100 0 0"))
                                    ENTITY("info_player_teamspawn",
                                           KEY("origin", "200 0 0") KEY("targetname", "late") KEY("StartDisabled", "1"))
                                        ENTITY("info_player_teamspawn", KEY("origin", "1500 0 200"))
                                            ENTITY("info_player_teamspawn", KEY("origin", "300 0 0")),
                            .commands = "mp_respawn_time 0"});
    const float turns[] = {100, 300, 100};
    for (size_t i = 0; i < FW_COUNT(turns); i++) {
        assert_near(play_player()->move.origin.x, turns[i], 0);
        play_run("kill");
        play_ticks(1);
    }
    play_run("ent_fire late Enable");
    play_ticks(1);
    bool enabled_one_was_used = false;
    for (int i = 0; i < 3; i++) {
        play_run("kill");
        play_ticks(1);
        enabled_one_was_used |= play_player()->move.origin.x == 200;
    }
    assert_true(enabled_one_was_used);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_known_spawn_wins_over_one_that_only_looks_like_it),
        cmocka_unit_test(any_info_player_serves_when_none_is_known),
        cmocka_unit_test(with_no_spawn_the_player_stands_on_a_floor_under_the_roof),
        cmocka_unit_test(in_a_crowded_room_nobody_starts_on_the_roof),
        cmocka_unit_test(with_no_floor_the_player_starts_at_the_origin),
        cmocka_unit_test(a_spawn_sunk_into_the_floor_is_lifted_out),
        cmocka_unit_test(spawns_take_turns_and_pass_over_the_disabled_and_the_buried),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
