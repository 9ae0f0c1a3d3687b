// The real program, with OpenAL's back end that writes a WAV file in place of a sound card.
#include <stdio.h>
#include <stdlib.h>

#include "audio/ears.h"

// Leaks are not looked for, since a library that the window loads and unloads leaves some.
static const char *run_with_output(const char *folder, const char *wave_file, const char *commands) {
    static char output[1 << 14];
    char text[8192];
    fw_format(text, sizeof text, "[general]\nchannels=stereo\nsample-type=int16\nfrequency=%d\n[wave]\nfile=%s\n", RATE,
              wave_file);
    write_text_file(folder, "alsoft.conf", text);
    write_text_file(folder, "maps/test.map", FLAT_WORLD AMBIENT("a", "mid", "0 99 64", ));
    fw_format(text, sizeof text,
              "cd '%s' && ASAN_OPTIONS=detect_leaks=0 "
              "ALSOFT_CONF=alsoft.conf ALSOFT_DRIVERS=wave SDL_VIDEODRIVER=offscreen '" TEST_BIN_DIR
              "/flywheel' --user-dir . --content '%s' +mat_width 320 +mat_height 240 +sv_pause_on_menu 0 +fps_max 50 "
              "+map test %s "
              "+echo went on +quit </dev/null 2>&1",
              folder, test_sounds(), commands);
    FILE *pipe = popen(text, "r");
    require(pipe, "cannot run %s", text);
    output[fread(output, 1, sizeof output - 1, pipe)] = 0;
    require(pclose(pipe) == 0, "it failed:\n%s", output);
    assert_contains(output, "went on");
    return output;
}

static void the_program_plays_a_map_s_sound_from_its_side(void **state) {
    (void)state;
    const char *folder = scratch_folder();
    assert_lacks(run_with_output(folder, "out.wav", "+wait 60"), "No sound");
    char path[FW_OS_PATH_SIZE];
    fw_format(path, sizeof path, "%s/out.wav", folder);
    SF_INFO info = {0};
    SNDFILE *file = sf_open(path, SFM_READ, &info);
    require(file && info.channels == 2, "cannot read %s: %s", path, sf_strerror(NULL));
    ears heard = {0};
    fw_array_reserve(&heard.samples, FW_MEM_GENERAL, 2 * (size_t)info.frames + 1);
    heard.samples.count = (uint32_t)sf_read_float(file, heard.samples.items, 2 * info.frames);
    sf_close(file);
    assert_true(tone_between(&heard, LEFT, 1000, 0, 0) > fmax(3 * tone_between(&heard, RIGHT, 1000, 0, 0), HEARD));
    fw_array_free(&heard.samples);
}

static void with_no_device_the_game_runs_on_after_one_line(void **state) {
    (void)state;
    assert_int_equal(count_occurrences(run_with_output(scratch_folder(), "", "+wait 30 +play mid +wait 2"),
                                       "No sound: there is no device"),
                     1);
}

static void so_it_does_when_the_device_goes_away(void **state) {
    (void)state;
    assert_int_equal(
        count_occurrences(run_with_output(scratch_folder(), "/dev/full", "+wait 50"), "No sound: the device has gone"),
        1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_program_plays_a_map_s_sound_from_its_side),
        cmocka_unit_test(with_no_device_the_game_runs_on_after_one_line),
        cmocka_unit_test(so_it_does_when_the_device_goes_away),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
