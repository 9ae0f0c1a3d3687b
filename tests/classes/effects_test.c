#include "classes/rig.h"
#include "entity/world.h"

static bool is_silent(void) {
    fw_run_removals(play_world());
    return count_entities("sound_loop") == 0;
}

static void a_looped_sound_starts_with_the_map_and_obeys_its_inputs(void **state) {
    (void)state;
    rig(NAMED("ambient_generic", "s",
              KEY("message", "hum") KEY("health", "5") KEY("radius", "300") KEY("SourceEntityName", "fan")),
        NAMED("info_target", "fan", AT(1, 2, 3)));
    assert_string_equal(log_of_ticks(1), "event ambient_sound 'hum' to all: 0.5 1 300 1\n");
    assert_vec3_near(latest_event()->origin, fw_v3(1, 2, 3), 0);
    assert_string_equal(requests_of("s", "PlaySound", ""), "");
    assert_string_equal(requests_of("s", "Pitch", "200"), "event ambient_sound 'hum' to all: 0.5 2 300 1\n");
    assert_string_equal(requests_of("s", "Volume", "99"), "event ambient_sound 'hum' to all: 1 2 300 1\n");
    assert_string_equal(requests_of("s", "ToggleSound", ""), "event ambient_sound 'hum' to all: 0 2 300 1\n");
    assert_true(is_silent());
    assert_string_equal(requests_of("s", "StopSound", ""), "");
    assert_string_equal(requests_of("s", "FadeIn", "3"), "event ambient_sound 'hum' to all: 1 2 300 1 3\n");
    assert_false(is_silent());
    assert_string_equal(requests_of("s", "FadeOut", "1"), "event ambient_sound 'hum' to all: 0 2 300 1 1\n");
    assert_string_equal(log_of_ticks(63), "");
    assert_string_equal(log_of_ticks(1), "event ambient_sound 'hum' to all: 0 2 300 1\n");
    assert_true(is_silent());
    send_input("s", "Volume", "2");
    assert_near(play_number("sound_loop", "volume"), 0.2, 1e-6);
    send_input("s", "Volume", "0");
    assert_true(is_silent());
    send_input("s", "ToggleSound", "");
    assert_false(is_silent());
    assert_string_equal(send_input("s", "Kill", ""), "event ambient_sound 'hum' to all: 0 2 300 1\n");
    assert_true(is_silent());
}

static void other_sounds_wait_to_be_played(void **state) {
    (void)state;
    rig(NAMED("ambient_generic", "once", FLAGS(32) KEY("message", "ding")),
        NAMED("ambient_generic", "loop",
              FLAGS(16) KEY("message", "hum") KEY("fadeinsecs", "2") KEY("fadeoutsecs", "4")));
    assert_string_equal(log_of_ticks(5), "");
    for (int i = 0; i < 2; i++) {
        assert_string_equal(requests_of("once", "PlaySound", ""),
                            "event ambient_sound 'ding' to all: 1 1 1250\nsound ding\n");
    }
    assert_string_equal(send_input("loop", "PlaySound", ""), "event ambient_sound 'hum' to all: 1 1 1250 1 2\n");
    assert_string_equal(send_input("loop", "StopSound", ""), "event ambient_sound 'hum' to all: 0 1 1250 1 4\n");
}

static void what_is_on_as_a_map_ends_leaves_nothing_for_the_next(void **state) {
    (void)state;
    rig(ENTITY("ambient_generic", KEY("message", "hum")), ENTITY("env_sprite", ""),
        NAMED("point_viewcontrol", "cam", FLAGS(4) SAYS("OnEndFollow", "end")));
    send_input("cam", "Enable", "");
    play_run("map test");
    assert_contains(captured_log(), "event ambient_sound 'hum' to all: 0 ");
    log_of_ticks(3);
    assert_int_equal(count_occurrences(captured_log(), "event ambient_sound"), 1);
    assert_int_equal(count_occurrences(captured_log(), "event sprite"), 1);
    assert_int_equal(play_player()->move.mode, FW_MOVE_WALK);
}

static void a_fade_goes_to_everyone_or_to_the_activator(void **state) {
    (void)state;
    rig(NAMED("env_fade", "all",
              FLAGS(9) KEY("duration", "3") KEY("holdtime", "0.5") KEY("rendercolor", "10 20 30") KEY("renderamt", "40")
                  BLAMES("OnBeginFade", "begun")),
        NAMED("env_fade", "mine", FLAGS(6)));
    assert_string_equal(send_input("all", "Fade", ""), "event fade '' to all: 3 0.5 1 0 1\np begun by player\n");
    assert_memory_equal(&latest_event()->color, (&(fw_color){10, 20, 30, 40}), sizeof(fw_color));
    assert_string_equal(send_input("mine", "Fade", ""), "event fade '' to #1: 2 0 0 1\n");
    fw_fire(play_world(), "mine", "Fade", NULL, 0);
    assert_string_equal(log_of_ticks(1), "");
}

static void a_shake_is_felt_less_with_distance_and_only_on_the_ground(void **state) {
    (void)state;
    rig(NAMED("env_shake", "s", AT(250, 0, 0) KEY("amplitude", "8")),
        NAMED("env_shake", "quake", FLAGS(13) AT(5000, 0, 0)),
        NAMED("prop_physics", "can", FLAGS(1) AT(900, 0, 8) SAYS("OnAwakened", "woke")));
    play_ticks(2);
    assert_string_equal(send_input("s", "StartShake", ""), "event shake '' to #1: 4 2.5 1\n");
    queue_input("s", "Amplitude", "100");
    queue_input("s", "Frequency", "40");
    assert_string_equal(send_input("s", "StartShake", ""), "event shake '' to #1: 8 40 1\n");
    assert_string_equal(send_input("s", "StopShake", ""), "event shake '' to all: 0 40 1\n");
    play_run("setpos -300 0 0");
    assert_string_equal(send_input("s", "StartShake", ""), "");
    play_run("setpos 250 0 100");
    assert_string_equal(send_input("s", "StartShake", ""), "");
    assert_string_equal(send_input("quake", "StartShake", ""), "event shake '' to #1: 4 2.5 1\np woke\n");
}

static void text_goes_to_the_activator_a_lone_player_or_everyone(void **state) {
    (void)state;
    rig_after("maxplayers 2",
              NAMED("game_text", "mine",
                    KEY("message", "100%s") KEY("x", "0.25") KEY("channel", "3") KEY("effect", "2") KEY("fadein", "4")
                        KEY("fadeout", "5") KEY("holdtime", "6") KEY("color", "1 2 3")),
              NAMED("game_text", "all", FLAGS(1)));
    assert_string_equal(send_input("mine", "Display", ""), "event text '100%s' to #1: 0.25 -1 3 2 4 5 6\n");
    assert_int_equal(latest_event()->color.b, 3);
    queue_input("all", "SetText", "hello");
    assert_contains(send_input("all", "Use", ""), "event text 'hello' to all");
    fw_fire(play_world(), "mine", "Display", NULL, 0);
    assert_contains(log_of_ticks(1), "to #1");
    fw_entity bot = fw_add_bot(play_world(), "second");
    fw_fire(play_world(), "mine", "Display", NULL, 0);
    assert_string_equal(log_of_ticks(1), "");
    fw_fire(play_world(), "mine", "Display", &(fw_signal){.activator = bot}, 0);
    assert_contains(log_of_ticks(1), "to #2");
}

static void sparks_come_while_it_is_on(void **state) {
    (void)state;
    rig(NAMED("env_spark", "s", FLAGS(192) KEY("Magnitude", "2") KEY("TrailLength", "3") SAYS("OnSpark", "fizz")),
        NAMED("env_spark", "slow", FLAGS(768) KEY("MaxDelay", "1") SAYS("OnSpark", "pop")));
    assert_int_equal(count_occurrences(log_of_ticks(64), "fizz"), 10);
    assert_lacks(captured_log(), "pop");
    queue_input("s", "StopSpark", "");
    assert_string_equal(log_of_ticks(64), "");
    queue_input("s", "ToggleSpark", "");
    assert_contains(log_of_ticks(2), "fizz");
    assert_string_equal(requests_of("s", "SparkOnce", ""), "event spark '' to all: 2 3 1\np fizz\nsound spark\n");
    assert_string_equal(requests_of("slow", "SparkOnce", ""), "event spark '' to all: 1 1 0 1\np pop\n");
    assert_string_equal(log_of_ticks(64), "");
    queue_input("slow", "StartSpark", "");
    assert_in_range(count_occurrences(log_of_ticks(64 * 30), "pop"), 40, 62);
}

static void a_sprite_reports_each_change(void **state) {
    (void)state;
    rig(NAMED("env_sprite", "s", KEY("model", "glow.vmt") KEY("scale", "0.5") KEY("rendermode", "9")),
        NAMED("env_sprite", "lit", FLAGS(1) KEY("model", "lit.vmt")));
    assert_string_equal(log_of_ticks(3), "event sprite 'lit.vmt' to all: 1 1 10\n");
    assert_string_equal(send_input("s", "ShowSprite", ""), "event sprite 'glow.vmt' to all: 1 0.5 10 9\n");
    assert_string_equal(send_input("s", "ShowSprite", ""), "");
    assert_string_equal(send_input("s", "SetScale", "2"), "event sprite 'glow.vmt' to all: 1 2 10 9\n");
    assert_string_equal(send_input("s", "HideSprite", ""), "event sprite 'glow.vmt' to all: 0 2 10 9\n");
    assert_string_equal(send_input("s", "ToggleSprite", ""), "event sprite 'glow.vmt' to all: 1 2 10 9\n");
    assert_string_equal(send_input("s", "Kill", ""), "event sprite 'glow.vmt' to all: 0 2 10 9\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_looped_sound_starts_with_the_map_and_obeys_its_inputs),
        cmocka_unit_test(other_sounds_wait_to_be_played),
        cmocka_unit_test(what_is_on_as_a_map_ends_leaves_nothing_for_the_next),
        cmocka_unit_test(a_fade_goes_to_everyone_or_to_the_activator),
        cmocka_unit_test(a_shake_is_felt_less_with_distance_and_only_on_the_ground),
        cmocka_unit_test(text_goes_to_the_activator_a_lone_player_or_everyone),
        cmocka_unit_test(sparks_come_while_it_is_on),
        cmocka_unit_test(a_sprite_reports_each_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
