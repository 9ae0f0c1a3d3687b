// Files, volumes, voices and streams.
#include "audio/ears.h"
#include "base/hash.h"

// libsndfile 1.2 loses a few kB when it refuses a damaged Vorbis header.
const char *__lsan_default_suppressions(void) { // NOLINT(bugprone-reserved-identifier)
    return "leak:vorbis_info_init\n";
}

static void loop_everywhere(const char *name, float volume, int priority) {
    assert_true(fw_play_sound(play_world(), &(fw_sound){name, .everywhere = true, .volume = volume,
                                                        .priority = priority, .repeat = FW_SOUND_LOOP}));
}

static void hear_settled(ears *listener) {
    play_seconds(0.15f);
    hear_seconds(listener, 0.15f);
}

static void each_format_plays_in_stereo_or_mixed_down_and_then_ends(void **state) {
    (void)state;
    static const tone_file files[] = {
        {"a.wav", 0.4, LOW, 1000, .format = SF_FORMAT_WAV | SF_FORMAT_FLOAT},
        {"b.ogg", 0.4, LOW, 1000, .format = SF_FORMAT_OGG | SF_FORMAT_VORBIS},
        {"c.flac", 0.4, LOW, 1000, .format = SF_FORMAT_FLAC | SF_FORMAT_PCM_24},
        {"d.mp3", 0.4, LOW, 1000, .format = SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III},
    };
    for (size_t i = 0; i < FW_COUNT(files); i++) {
        add_tone_file(&files[i]);
    }
    ears *listener = listen_to_map(FLAT_WORLD);
    for (size_t i = 0; i < FW_COUNT(files); i++) {
        play_run("play %s", files[i].name);
        hear_seconds(listener, 0.6f);
        assert_near(tone_between(listener, LEFT, LOW, 0.1, 0.3), 0.25, 0.02);
        assert_near(tone_between(listener, RIGHT, 1000, 0.1, 0.3), 0.25, 0.02);
        assert_true(tone_between(listener, LEFT, 1000, 0.1, 0.3) < HEARD);
        assert_int_equal(listener->scape.source_count, 0);
        fw_play_sound(play_world(), &(fw_sound){files[i].name, .origin = {0, 100, 64}});
        hear_seconds(listener, 0.6f);
        assert_true(tone(listener, LOW) > HEARD);
        assert_true(tone_between(listener, LEFT, 1000, 0, 0) > 3 * tone_between(listener, RIGHT, 1000, 0, 0));
    }
}

static void names_are_read_as_source_and_quake_write_them(void **state) {
    (void)state;
    add_tone_file(&(tone_file){"deep/er.ogg", 0.2, LOW, .format = SF_FORMAT_OGG | SF_FORMAT_VORBIS});
    ears *listener = listen_to_map(FLAT_WORLD);
    static const char *const names[] = {"deep/er", ")*Deep\\ER.wav", "sound/deep/er.mp3", "#/deep/er.ogg"};
    for (size_t i = 0; i < FW_COUNT(names); i++) {
        fw_play_sound(play_world(), &(fw_sound){names[i], .everywhere = true});
        hear_seconds(listener, 0.3f);
        assert_true(tone(listener, LOW) > HEARD);
    }
    assert_lacks(captured_log(), "missing");
}

static void a_missing_or_broken_file_warns_once_and_scripts_get_one_line(void **state) {
    (void)state;
    write_text_file(test_sounds(), "sound/text.wav", "this is no sound at all");
    write_text_file(test_sounds(), "sound/cut.ogg", "OggS and then nothing of use");
    ears *listener = listen_to_map(FLAT_WORLD);
    for (int i = 0; i < 2; i++) {
        play_run("play gone.wav; play text; play cut; play ../../secret; play NPC.Idle; play_sound gone.wav !player");
        hear_seconds(listener, 0.1f);
        assert_true(loudness(listener, BOTH) < SILENT);
        assert_int_equal(listener->scape.source_count, 0);
    }
    play_run("play Doors.FullClose3");
    hear_seconds(listener, 0.2f);
    assert_true(loudness(listener, BOTH) > HEARD);
    assert_int_equal(count_occurrences(captured_log(), "the sound 'gone.wav' is missing"), 1);
    assert_int_equal(count_occurrences(captured_log(), "cannot play sound/text.wav: it is not WAV, Ogg, FLAC or MP3"),
                     1);
    assert_int_equal(count_occurrences(captured_log(), "cannot play sound/cut.ogg: "), 1);
    assert_int_equal(count_occurrences(captured_log(), "sound scripts"), 1);
    assert_contains(listing(listener), "'Doors.FullClose3' is missing; in its place plays door/stop");
    play_run("map test");
    play_ticks(2);
    assert_contains(listing(listener), " 0 kB loaded");
}

static void damaged_files_play_or_give_a_cause_and_all_end(void **state) {
    (void)state;
    static const tone_file files[] = {
        {"whole.wav", 0.1, LOW, .loop_start = 0.02},
        {"whole.ogg", 0.1, LOW, .format = SF_FORMAT_OGG | SF_FORMAT_VORBIS},
        {"whole.flac", 0.1, LOW, .format = SF_FORMAT_FLAC | SF_FORMAT_PCM_16},
    };
    fw_random random = {5};
    char name[FW_OS_PATH_SIZE];
    for (int i = 0; i < 60; i++) {
        if (i < 3) {
            add_tone_file(&files[i]);
        }
        fw_bytes bytes;
        fw_error error;
        fw_format(name, sizeof name, "%s/sound/%s", test_sounds(), files[i % 3].name);
        require(fw_os_read_file(name, 1 << 20, &bytes, &error), "%s", error.message);
        bytes.data[4 + fw_random_below(&random, 120)] = (uint8_t)fw_random_next(&random);
        fw_format(name, sizeof name, "sound/damaged%d.wav", i);
        write_file(test_sounds(), name, bytes.data,
                   i % 2 ? bytes.size : fw_random_below(&random, (uint32_t)bytes.size));
        fw_free(bytes.data);
    }
    ears *listener = listen_to_map(FLAT_WORLD);
    for (int i = 0; i < 60; i++) {
        play_run("play damaged%d 0.1 4; play #damaged%d 0.1 4", i, i);
    }
    hear_seconds(listener, 1.5f);
    assert_true(isfinite(loudness(listener, BOTH)));
    assert_int_equal(listener->scape.source_count, 0);
    assert_contains(captured_log(), "cannot play sound/damaged");
}

static void the_three_volumes_scale_what_they_name(void **state) {
    (void)state;
    ears *listener = listen_to_map(FLAT_WORLD);
    loop_everywhere("low", 1, 0);
    fw_play_music(play_world(), &(fw_music){.name = "high"});
    hear_settled(listener);
    double effect = tone(listener, LOW), music = tone(listener, HIGH);
    assert_true(effect > 0.1 && music > 0.1);
    static const struct {
        const char *command;
        double effect, music;
    } cases[] = {{"volume 0.5", 0.5, 0.5},
                 {"snd_sfxvolume 0.5", 0.25, 0.5},
                 {"snd_musicvolume 0", 0.25, 0},
                 {"snd_musicvolume 1", 0.25, 0.5}};
    for (size_t i = 0; i < FW_COUNT(cases); i++) {
        play_run("%s", cases[i].command);
        hear_settled(listener);
        assert_near(tone(listener, LOW) / effect, cases[i].effect, 0.01);
        assert_near(tone(listener, HIGH) / music, cases[i].music, 0.01);
    }
}

static void priority_and_then_loudness_win_a_voice_and_a_loop_comes_back(void **state) {
    (void)state;
    ears *listener = listen_to_map(FLAT_WORLD);
    play_run("snd_voices 1");
    loop_everywhere("low", 0.5f, 0);
    hear_settled(listener);
    play_run("play_sound mid");
    hear_settled(listener);
    assert_true(tone(listener, 1000) > HEARD && tone(listener, LOW) < SILENT);
    loop_everywhere("high", 0.2f, 1);
    hear_settled(listener);
    assert_true(tone(listener, HIGH) > HEARD && tone(listener, 1000) < SILENT);
    assert_contains(listing(listener), "3 playing, 3 in earshot, 1 with a voice");
    play_seconds(0.5f);
    play_run("stop_sound high");
    hear_settled(listener);
    assert_true(tone(listener, LOW) > HEARD && tone(listener, 1000) < SILENT && tone(listener, HIGH) < SILENT);
}

static void a_flood_of_sounds_is_bounded_and_passes(void **state) {
    (void)state;
    ears *listener = listen_to_map(FLAT_WORLD);
    for (int i = 0; i < 3000; i++) {
        fw_play_sound(play_world(), &(fw_sound){"blip", .origin = {(float)(i % 100), 0, 64}, .pitch = i % 7 ? 1 : NAN});
    }
    hear_seconds(listener, 0.03f);
    assert_contains(listing(listener), "512 playing, 512 in earshot, 64 with a voice");
    assert_between(loudness(listener, BOTH), HEARD, 1);
    play_seconds(1);
    assert_int_equal(listener->scape.source_count, 0);
    for (int i = 0; i <= FW_SOUND_LOOP_LIMIT; i++) {
        assert_int_equal(
            fw_play_sound(play_world(), &(fw_sound){"low", .origin = {(float)i, 0, 64}, .repeat = FW_SOUND_LOOP}),
            i < FW_SOUND_LOOP_LIMIT);
    }
    play_ticks(2);
    assert_int_equal(listener->scape.source_count, FW_SOUND_LOOP_LIMIT);
    play_run("stop_sound low");
    play_ticks(2);
    assert_int_equal(listener->scape.source_count, 0);
}

static void a_loop_repeats_between_its_loop_points(void **state) {
    (void)state;
    add_tone_file(&(tone_file){"marked.wav", 0.3, LOW, .loop_start = 0.1});
    ears *listener = listen_to_map(FLAT_WORLD);
    fw_play_sound(play_world(), &(fw_sound){"marked", .everywhere = true, .repeat = FW_SOUND_AS_MARKED});
    fw_play_sound(play_world(), &(fw_sound){"blip", .everywhere = true, .repeat = FW_SOUND_AS_MARKED});
    play_seconds(0.2f);
    hear_seconds(listener, 1);
    assert_near(loudness_between(listener, BOTH, 0.12, 0.18), loudness(listener, BOTH), 0.003);
    assert_true(tone(listener, LOW) > 0.1 && roughness(listener, LOW) < 1.05);
}

static void assert_unbroken(const ears *listener, double hertz, double seconds) {
    for (int step = 0; step + 1 < seconds * 50; step++) {
        assert_near(loudness_between(listener, BOTH, step * 0.02, (step + 1) * 0.02), 0.25 / sqrt(2), 0.01);
    }
    assert_true(roughness(listener, hertz) < 1.1);
}

static void music_streams_without_a_gap_from_its_intro_through_its_repeats(void **state) {
    (void)state;
    add_tone_file(&(tone_file){"intro.flac", 0.6, 500, 500, .format = SF_FORMAT_FLAC | SF_FORMAT_PCM_16});
    add_tone_file(&(tone_file){"tune.flac", 0.9, 400, 400, .format = SF_FORMAT_FLAC | SF_FORMAT_PCM_16});
    ears *listener = listen_to_map(FLAT_WORLD);
    fw_play_music(play_world(), &(fw_music){"tune", .intro = "intro"});
    play_ticks(4);
    hear_seconds(listener, 4);
    assert_contains(listing(listener), "streamed");
    assert_true(tone_between(listener, BOTH, 500, 0, 0.5) > 0.2 &&
                tone_between(listener, BOTH, 500, 0.6, 3.9) < SILENT);
    assert_near(tone_between(listener, BOTH, 400, 0.6, 3.9), 0.25, 0.005);
    assert_unbroken(listener, 500, 4);

    fw_play_music(play_world(), &(fw_music){"high", .fade = 1});
    hear_seconds(listener, 1.3f);
    assert_near(tone_between(listener, BOTH, 400, 0.45, 0.55), 0.125, 0.015);
    assert_near(tone_between(listener, BOTH, HIGH, 0.45, 0.55) / tone_between(listener, BOTH, HIGH, 1.1, 1.25), 0.5,
                0.06);
    assert_true(tone_between(listener, BOTH, 400, 1.1, 1.25) < SILENT);
}

// The workers get a little real time for each frame, and as much as they need to start.
static void workers_open_the_device_and_stream_a_long_sound(void **state) {
    (void)state;
    add_tone_file(&(tone_file){"long.wav", 13, LOW, .right = LOW});
    ears *listener = listen_to(play_start(&(play_desc){FLAT_WORLD, .content = test_sounds()}), true);
    loop_everywhere("long", 1, 0);
    double deadline = fw_os_time() + 60;
    do {
        require(fw_os_time() < deadline, "nothing was heard");
        fw_os_sleep_until(fw_os_time() + 0.002);
        hear_seconds(listener, 0.03f);
    } while (loudness(listener, BOTH) < 0.17);
    play_ticks(2);
    forget(listener);
    for (int tick = 0; tick < 4 * 64; tick++) {
        fw_os_sleep_until(fw_os_time() + 0.003);
        play_ticks(1);
    }
    assert_unbroken(listener, LOW, 4);
    assert_contains(listing(listener), "streamed");
}

static void sounds_pause_with_the_game_but_the_console_still_plays(void **state) {
    (void)state;
    fw_engine *engine = play_start(&(play_desc){FLAT_WORLD, .content = test_sounds()});
    ears *listener = listen_to(engine, false);
    play_run("play_sound low; play_music high");
    play_seconds(0.5f);
    fw_console_queue(fw_engine_console(engine), "play mid");
    forget(listener);
    for (int frame = 0; frame < 20; frame++) {
        fw_engine_frame(engine, 0.05, &(fw_input){.menu_open = true});
    }
    assert_true(tone(listener, 1000) > HEARD && tone(listener, LOW) < SILENT && tone(listener, HIGH) < SILENT);
    hear_seconds(listener, 0.8f);
    assert_true(tone_between(listener, BOTH, LOW, 0.3, 0.45) > 0.1 &&
                tone_between(listener, BOTH, LOW, 0.6, 0.75) < SILENT);
    assert_true(tone(listener, HIGH) > 0.1);
    play_run("stopsound");
    hear_settled(listener);
    assert_true(loudness(listener, BOTH) < SILENT);
}

static void a_steady_frame_allocates_nothing(void **state) {
    (void)state;
    ears *listener = listen_to_map(FLAT_WORLD AMBIENT("a", "low", "300 0 64", ));
    play_run("play_music high; +forward; +left");
    play_seconds(2);
    uint64_t before = fw_memory_usage_of(FW_MEM_SOUND).allocations;
    hear_seconds(listener, 2);
    assert_contains(listener->started.items, "step/stone");
    assert_int_equal(fw_memory_usage_of(FW_MEM_SOUND).allocations, before);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(each_format_plays_in_stereo_or_mixed_down_and_then_ends, stop_listening),
        cmocka_unit_test_teardown(names_are_read_as_source_and_quake_write_them, stop_listening),
        cmocka_unit_test_teardown(a_missing_or_broken_file_warns_once_and_scripts_get_one_line, stop_listening),
        cmocka_unit_test_teardown(damaged_files_play_or_give_a_cause_and_all_end, stop_listening),
        cmocka_unit_test_teardown(the_three_volumes_scale_what_they_name, stop_listening),
        cmocka_unit_test_teardown(priority_and_then_loudness_win_a_voice_and_a_loop_comes_back, stop_listening),
        cmocka_unit_test_teardown(a_flood_of_sounds_is_bounded_and_passes, stop_listening),
        cmocka_unit_test_teardown(a_loop_repeats_between_its_loop_points, stop_listening),
        cmocka_unit_test_teardown(music_streams_without_a_gap_from_its_intro_through_its_repeats, stop_listening),
        cmocka_unit_test_teardown(workers_open_the_device_and_stream_a_long_sound, stop_listening),
        cmocka_unit_test_teardown(sounds_pause_with_the_game_but_the_console_still_plays, stop_listening),
        cmocka_unit_test_teardown(a_steady_frame_allocates_nothing, stop_listening),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
