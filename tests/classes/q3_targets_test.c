#include "q3_rig.h"

static void a_relay_passes_on_the_activator(void **state) {
    (void)state;
    q3_play(ENTITY("target_relay", NAMED("relay") TARGET("doom")) ENTITY("target_kill", NAMED("doom")));
    q3_use("relay");
    assert_true(play_player()->move.dead);
}

static void a_random_relay_fires_one_target_each_time(void **state) {
    (void)state;
    q3_play(ENTITY("target_relay", NAMED("relay") TARGET("a") FLAGS("4")) WITNESS("a")
                ENTITY("target_score", NAMED("a")));
    for (int i = 0; i < 40; i++) {
        q3_use("relay");
    }
    assert_int_equal(q3_count("center_print a") + q3_count("add_score"), 40);
    assert_in_range(q3_count("add_score"), 8, 32);
}

static void a_relay_that_targets_itself_is_cut_off(void **state) {
    (void)state;
    q3_play(ENTITY("target_relay", NAMED("relay") TARGET("relay")));
    q3_use("relay");
    assert_contains(captured_log(), "cut off a loop");
}

static void a_delay_starts_afresh_when_it_is_used_again(void **state) {
    (void)state;
    q3_play(ENTITY("target_delay", NAMED("fuse") TARGET("a") KEY("wait", "2")) WITNESS("a"));
    q3_use("fuse");
    play_seconds(1);
    q3_use("fuse");
    assert_in_range(play_until_logged("center_print a", 200), 128, 129);
    assert_true(fw_entity_equal(q3_event("center_print")->entity, play_player()->entity));
}

static void a_message_goes_to_all_to_a_team_or_to_the_activator(void **state) {
    (void)state;
    q3_play(WITNESS("all") ENTITY("target_print", NAMED("own") FLAGS("4"))
                ENTITY("target_print", NAMED("red") FLAGS("1")));
    fw_entity bot = fw_add_bot(play_world(), "red");
    fw_set_field(play_world(), bot, "TeamNum", FW_INT_VALUE(2));
    const struct {
        const char *name;
        fw_entity recipient;
    } cases[] = {{"all", FW_NO_ENTITY}, {"own", play_player()->entity}, {"red", bot}};
    for (size_t i = 0; i < FW_COUNT(cases); i++) {
        q3_use(cases[i].name);
        assert_int_equal(q3_count("center_print"), i + 1);
        assert_true(fw_entity_equal(q3_event("center_print")->recipient, cases[i].recipient));
    }
}

static void items_and_scores_become_game_events(void **state) {
    (void)state;
    q3_play(ENTITY("target_give", NAMED("prize") TARGET("kit")) ENTITY("weapon_railgun", NAMED("kit"))
                ENTITY("ammo_slugs", NAMED("kit")) ENTITY("target_score", NAMED("prize") KEY("count", "5"))
                    ENTITY("target_remove_powerups", NAMED("prize")));
    fw_fire(play_world(), "prize", "Use", NULL, 0);
    play_ticks(1);
    assert_int_equal(q3_count("give_item") + q3_count("add_score") + q3_count("remove_powerups"), 0);
    q3_use("prize");
    assert_contains(captured_log(), "give_item weapon_railgun");
    assert_contains(captured_log(), "give_item ammo_slugs");
    assert_near(q3_event("add_score")->values[0], 5, 0);
    assert_true(fw_entity_equal(q3_event("remove_powerups")->entity, play_player()->entity));
}

static void a_spawn_point_fires_its_target(void **state) {
    (void)state;
    q3_play(WORLD(FLOOR_BOX) ENTITY("info_player_deathmatch", TARGET("a")) WITNESS("a"));
    play_ticks(1);
    assert_true(fw_entity_equal(q3_event("center_print")->entity, play_player()->entity));
}

static void a_speaker_plays_when_used_loops_or_repeats(void **state) {
    (void)state;
    q3_play(ENTITY("target_speaker", NAMED("once") KEY("noise", "once.wav"))
                ENTITY("target_speaker", NAMED("hum") KEY("noise", "hum.wav") FLAGS("1"))
                    ENTITY("target_speaker", KEY("noise", "drip.wav") KEY("wait", "1")));
    assert_string_equal(fw_get_field(play_world(), play_entity("sound_loop"), "sound").text, "hum.wav");
    for (int tick = 0; tick < 160; tick++) {
        fw_fire(play_world(), tick == 0 ? "once" : tick == 1 ? "hum" : "", "Use", NULL, 0);
        play_ticks(1);
    }
    assert_int_equal(q3_count("play_sound once.wav"), 1);
    assert_int_equal(fw_find_all(play_world(), "sound_loop", NULL, NULL, 0), 0);
    assert_int_equal(q3_count("play_sound drip.wav"), 2);
}

static void a_laser_burns_the_first_thing_in_its_way_while_it_is_on(void **state) {
    (void)state;
    q3_play(ENTITY("target_laser", NAMED("beam") AT("-200 0 40") TARGET("far") KEY("dmg", "3"))
                ENTITY("target_position", NAMED("far") AT("200 0 40")));
    play_seconds(1);
    assert_near(q3_health(), 100, 0);
    q3_use("beam");
    play_seconds(0.95f);
    assert_near(q3_health(), 70, 0);
    assert_near(q3_event("laser")->values[0], -16, 0.1);
    q3_use("beam");
    play_seconds(1);
    assert_near(q3_health(), 70, 0);
}

static void a_shooter_aims_within_its_spread(void **state) {
    (void)state;
    q3_play(ENTITY("shooter_grenade", NAMED("gun") TARGET("mark") KEY("random", "10"))
                ENTITY("target_position", NAMED("mark") AT("0 0 500")));
    float lowest = 1;
    for (int i = 0; i < 30; i++) {
        q3_use("gun");
        lowest = fw_min(lowest, q3_event("shoot")->values[2]);
    }
    assert_int_equal(q3_count("shoot shooter_grenade"), 30);
    assert_true(lowest > 0.969f && lowest < 0.995f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_relay_passes_on_the_activator),
        cmocka_unit_test(a_random_relay_fires_one_target_each_time),
        cmocka_unit_test(a_relay_that_targets_itself_is_cut_off),
        cmocka_unit_test(a_delay_starts_afresh_when_it_is_used_again),
        cmocka_unit_test(a_message_goes_to_all_to_a_team_or_to_the_activator),
        cmocka_unit_test(items_and_scores_become_game_events),
        cmocka_unit_test(a_spawn_point_fires_its_target),
        cmocka_unit_test(a_speaker_plays_when_used_loops_or_repeats),
        cmocka_unit_test(a_laser_burns_the_first_thing_in_its_way_while_it_is_on),
        cmocka_unit_test(a_shooter_aims_within_its_spread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
