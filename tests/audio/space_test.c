// Where a sound is, and what is around it.
#include "audio/ears.h"

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the numbers become text
#define ROOM(half, outer, height, top) WORLD(FLOOR_BOX \
    BOX(-outer, -outer, height, outer, outer, top) \
    BOX(-outer, -outer, 0, -half, outer, height) BOX(half, -outer, 0, outer, outer, height) \
    BOX(-half, -outer, 0, half, -half, height) BOX(-half, half, 0, half, outer, height)) START
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on
#define START ENTITY("info_player_start", KEY("origin", "0 0 0"))

static void left_is_left_and_turning_round_makes_it_right(void **state) {
    (void)state;
    ears *listener = listen_to_map(FLAT_WORLD AMBIENT("a", "high", "0 150 64", ));
    for (int hrtf = 0; hrtf <= 1; hrtf++) {
        play_run("snd_hrtf %d; setang 0 0 0", hrtf);
        play_ticks(8);
        assert_contains(listing(listener), hrtf ? "HRTF on" : "HRTF off");
        hear_seconds(listener, 0.2f);
        assert_true(loudness(listener, LEFT) > fmax(3 * loudness(listener, RIGHT), HEARD));
        play_run("setang 0 180 0");
        play_ticks(4);
        hear_seconds(listener, 0.2f);
        assert_true(loudness(listener, RIGHT) > fmax(3 * loudness(listener, LEFT), HEARD));
    }
}

static void far_is_quieter_down_to_silence_at_the_radius(void **state) {
    (void)state;
    ears *listener = listen_to_map(FLAT_WORLD AMBIENT("a", "low", "0 0 64", KEY("radius", "1000")));
    double last = 1;
    for (int distance = 100; distance < 1000; distance += 200) {
        play_run("setpos %d 0 0", -distance);
        play_ticks(6);
        hear_seconds(listener, 0.1f);
        assert_between(tone(listener, LOW), 0.002, 0.7 * last);
        last = tone(listener, LOW);
    }
    play_run("setpos -1001 0 0");
    play_ticks(8);
    hear_seconds(listener, 0.1f);
    assert_true(loudness(listener, BOTH) < 1e-6);
}

static double treble_of(ears *listener) {
    play_seconds(0.3f);
    hear_seconds(listener, 0.2f);
    assert_true(tone(listener, LOW) > HEARD);
    return tone(listener, HIGH) / tone(listener, LOW);
}

static void a_wall_removes_treble_and_a_pillar_less_of_it(void **state) {
    (void)state;
#define CHORD AMBIENT("a", "chord", "300 0 64", )
    assert_near(treble_of(listen_to_map(FLAT_WORLD CHORD)), 1, 0.05);
    assert_between(treble_of(listen_to_map(WORLD(FLOOR_BOX BOX(140, -16, 0, 160, 16, 512)) START CHORD)), 0.1, 0.5);
    ears *listener = listen_to_map(FLAT_WORLD CHORD ENTITY(
        "func_door", KEY("angle", "-2") KEY("speed", "4000") KEY("wait", "-1") BOX(140, -512, 0, 160, 512, 512)));
    assert_between(treble_of(listener), 0, 0.06);
    play_run("ent_fire func_door Open");
    assert_near(treble_of(listener), 1, 0.05);
}

static void water_removes_treble(void **state) {
    (void)state;
    assert_between(treble_of(listen_to_map(WORLD(FLOOR_BOX BOX_OF("dev/water", -64, -64, 0, 64, 64, 256)) START CHORD)),
                   0, 0.06);
}

// Seconds until the sound of a blip has fallen by 60 dB.
static double ringing_time(const char *map) {
    ears *listener = listen_to_map(map);
    play_run("snd_reverb 1");
    play_ticks(8);
    fw_play_sound(play_world(), &(fw_sound){"blip", .origin = {30, 0, 64}});
    hear_seconds(listener, 3);
    double floor = loudness_between(listener, LEFT, 0, 0.05) / 1000;
    int end = 300;
    while (end > 5 && loudness_between(listener, LEFT, (end - 5) / 100.0, end / 100.0 - 0.001) < floor) {
        end--;
    }
    return end / 100.0;
}

static void a_hall_rings_longer_than_a_closet_or_a_field(void **state) {
    (void)state;
    double hall = ringing_time(ROOM(1024, 1040, 768, 784)), closet = ringing_time(ROOM(48, 64, 112, 128));
    assert_between(closet, 0.1, 0.45);
    assert_between(hall, 3 * closet, 2.9);
    assert_true(ringing_time(FLAT_WORLD) < hall / 2);
}

static void every_room_that_can_be_measured_can_be_mixed(void **state) {
    (void)state;
    ears *listener = listen_to_map(FLAT_WORLD);
    play_run("snd_reverb 2");
    fw_sound_source source = {UINT64_MAX, "chord",      .repeat = FW_SOUND_LOOP, .volume = 1,
                              .pitch = 1, .radius = 99, .obstruction = 1};
    fw_soundscape scape = {.dt = 0.01f, .sources = &source, .source_count = 1};
    for (int room = 0; room < 14 * 5 * 2; room++) {
        scape.room = (fw_acoustics){(float)((1 << room % 14) >> 1), (float)(room / 14 % 5) / 4};
        scape.is_under_water = room >= 14 * 5;
        float samples[2 * 256];
        fw_audio_update(listener->audio, &scape);
        fw_audio_render(listener->audio, samples, 256);
        assert_between(fabsf(samples[400]), 1e-9, 1);
    }
}

static void a_sound_follows_its_entity_and_ends_with_it(void **state) {
    (void)state;
    ears *listener = listen_to_map(FLAT_WORLD ENTITY(
        "func_door", KEY("angle", "270") KEY("lip", "-400") KEY("speed", "400") KEY("noise1", "high") KEY(
                         "loopmovesound", "1") KEY("noise2", "low") KEY("wait", "-1") BOX(40, 200, 56, 56, 216, 72)));
    play_run("snd_doppler 0; ent_fire func_door Open");
    hear_seconds(listener, 1.5f);
    assert_true(tone_between(listener, LEFT, HIGH, 0.05, 0.2) > 3 * tone_between(listener, RIGHT, HIGH, 0.05, 0.2));
    assert_true(tone_between(listener, RIGHT, HIGH, 0.8, 1) > 3 * tone_between(listener, LEFT, HIGH, 0.8, 1));
    assert_true(tone_between(listener, BOTH, HIGH, 1.2, 1.45) < SILENT);
    assert_true(tone_between(listener, BOTH, LOW, 1.2, 1.45) > HEARD);

    assert_true(fw_play_sound(play_world(), &(fw_sound){"mid", play_entity("func_door"), .repeat = FW_SOUND_LOOP}));
    hear_seconds(listener, 0.2f);
    assert_true(tone(listener, 1000) > HEARD);
    play_run("ent_fire func_door Kill");
    hear_seconds(listener, 0.3f);
    assert_true(tone_between(listener, BOTH, 1000, 0.15, 0.29) < SILENT);
    assert_int_equal(fw_find_all(play_world(), "sound_loop", NULL, NULL, 0), 0);
}

static void running_at_a_sound_raises_its_pitch(void **state) {
    (void)state;
    ears *listener = listen_to_map(FLAT_WORLD AMBIENT("a", "mid", "700 0 64", ));
    play_run("cl_footsteps 0; +forward");
    play_seconds(0.7f);
    hear_seconds(listener, 0.5f);
    assert_true(tone(listener, 1000 * (1 + 320 * 0.0254 / 343)) > fmax(10 * tone(listener, 1000), HEARD));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(left_is_left_and_turning_round_makes_it_right, stop_listening),
        cmocka_unit_test_teardown(far_is_quieter_down_to_silence_at_the_radius, stop_listening),
        cmocka_unit_test_teardown(a_wall_removes_treble_and_a_pillar_less_of_it, stop_listening),
        cmocka_unit_test_teardown(water_removes_treble, stop_listening),
        cmocka_unit_test_teardown(a_hall_rings_longer_than_a_closet_or_a_field, stop_listening),
        cmocka_unit_test_teardown(every_room_that_can_be_measured_can_be_mixed, stop_listening),
        cmocka_unit_test_teardown(a_sound_follows_its_entity_and_ends_with_it, stop_listening),
        cmocka_unit_test_teardown(running_at_a_sound_raises_its_pitch, stop_listening),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
