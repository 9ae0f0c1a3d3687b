// The list that the HUD's calls record, with no device.
#include "engine/hud.h"

#include <zip.h>

#include "base/hash.h"
#include "formats/image.h"
#include "support/match.h"

#define MONO_FONT "/usr/share/fonts/truetype/dejavu/DejaVuSansMono.ttf"

static const fw_color red = {255, 0, 0, 255};
static const char *folder;
static fw_vfs *vfs;
static fw_hud *hud;

static int stop(void **state) {
    (void)state;
    play_stop();
    match_stop();
    fw_hud_destroy(hud);
    if (vfs) {
        fw_vfs_destroy(vfs);
    }
    hud = NULL;
    vfs = NULL;
    return 0;
}

static void next_frame(void) {
    fw_hud_begin(hud, (fw_view){.fov = 90}, 0);
}

// With the files that are in `folder` by now.
static void start_in(const char *content) {
    fw_error error;
    stop(NULL);
    capture_log();
    vfs = fw_vfs_create();
    require(fw_vfs_mount_folder(vfs, content, &error), "%s", error.message);
    hud = fw_hud_create(vfs, NULL);
}

static void start(void) {
    start_in(folder = scratch_folder());
}

static float width_of(const char *text) {
    return fw_hud_measure(hud, NULL, text).width;
}

// Of where each glyph is, on the screen and in the atlas.
static uint64_t look_of(const fw_text_style *style, const char *text) {
    next_frame();
    fw_hud_text(hud, 100, 100, style, "%s", text);
    fw_hud_list list = fw_hud_take_list(hud);
    return fw_hash_bytes(FW_HASH_START, list.quads, list.count * sizeof *list.quads);
}

static void text_is_kerned_and_aligned(void **state) {
    (void)state;
    start();
    assert_true(width_of("AV") < width_of("A") + width_of("V") - 0.5f);
    assert_true(fw_hud_measure(hud, &(fw_text_style){.bold = true}, "text").width > width_of("text"));
    fw_hud_box box = fw_hud_text(hud, 500, 40, &(fw_text_style){.align = FW_ALIGN_RIGHT}, "%s\nab", "longer");
    assert_near(box.x + box.width, 500, 0.01);
    assert_near(box.width, width_of("longer"), 0.01);
    assert_near(box.height, 40, 0);
    fw_hud_list list = fw_hud_take_list(hud);
    assert_int_equal(list.count, 8);
    assert_near(list.quads[7].x + list.quads[7].half_width, 500, 2);
}

static void long_lines_break_between_words_or_end_in_an_ellipsis(void **state) {
    (void)state;
    start();
    fw_text_style style = {.max_width = width_of("one two")};
    const char *const cases[][2] = {
        {"one two", "one two"},
        {"one two three", "one two\nthree"},
        {"one two   six", "one two\nsix"},
        {"one two \nsix", "one two\nsix"},
        {"mmmmmm", "mmmm\nmm"},
    };
    for (size_t i = 0; i < FW_COUNT(cases); i++) {
        assert_int_equal(look_of(&style, cases[i][0]), look_of(NULL, cases[i][1]));
    }
    style.one_line = true;
    assert_int_equal(look_of(&style, "one\ntwo"), look_of(NULL, "one two"));
    assert_int_equal(look_of(&style, "one WWW"), look_of(NULL, "one…"));
    assert_int_equal(look_of(&style, "mmmmmm"), look_of(NULL, "mmm…"));
}

static void broken_bytes_and_missing_glyphs_show_a_replacement(void **state) {
    (void)state;
    start();
    const char *const cases[][2] = {
        {"a\xffz", "a�z"},       {"a\xe2\x82", "a��"},      {"\xc0\xaf", "��"},
        {"\xed\xa0\x80", "���"}, {"\xf4\x8f\xbf\xbd", "�"}, {"\x1b[m", "�[m"},
    };
    for (size_t i = 0; i < FW_COUNT(cases); i++) {
        assert_int_equal(look_of(NULL, cases[i][0]), look_of(NULL, cases[i][1]));
    }
    assert_int_not_equal(look_of(NULL, "Ж"), look_of(NULL, "�"));
    assert_int_not_equal(look_of(NULL, ""), look_of(NULL, "�"));
}

static void any_bytes_keep_within_their_width(void **state) {
    (void)state;
    start();
    fw_random random = {7};
    for (int round = 0; round < 300; round++) {
        char text[1100] = "";
        for (uint32_t i = 0, length = fw_random_below(&random, round % 10 ? 60 : sizeof text); i < length; i++) {
            text[i] = (char)(fw_random_below(&random, 5) ? 1 + fw_random_below(&random, 255) : ' ');
        }
        fw_text_style style = {.max_width = fw_random_between(&random, 45, 400), .one_line = round & 1};
        next_frame();
        fw_hud_box box = fw_hud_text(hud, 0, 0, &style, "%s", text);
        assert_true(box.width <= style.max_width + 0.1f);
        assert_true(!style.one_line || box.height == 20);
    }
}

static void glyphs_are_made_at_the_windows_size_and_only_once(void **state) {
    (void)state;
    start();
    fw_hud_text(hud, 0, 0, NULL, "H");
    float height = fw_hud_take_list(hud).quads[0].shape[3];
    fw_hud_set_size(hud, 2880, 2160);
    next_frame();
    assert_near(fw_hud_width(hud), 960, 0);
    fw_hud_text(hud, 0, 0, NULL, "H");
    fw_hud_list list = fw_hud_take_list(hud);
    assert_near(list.quads[0].shape[3], 3 * height, 2);
    assert_near(list.quads[0].shape[3], 2 * list.quads[0].half_height, 0);
    assert_true(list.changed_bottom > list.changed_top);

    uint64_t allocations = fw_memory_usage_of(FW_MEM_UI).allocations;
    next_frame();
    fw_hud_text(hud, 50, 50, NULL, "H");
    assert_int_equal(fw_hud_take_list(hud).changed_bottom, 0);
    assert_int_equal(fw_memory_usage_of(FW_MEM_UI).allocations, allocations);
}

static void a_full_atlas_makes_room_for_what_is_still_drawn(void **state) {
    (void)state;
    start();
    for (uint32_t drawn = 1, size = 1000; drawn; size--) {
        assert_true(size > 900);
        next_frame();
        fw_hud_text(hud, 0, 0, &(fw_text_style){.size = (float)size}, "█");
        drawn = fw_hud_take_list(hud).count;
    }
    for (int frame = 0; frame < 40; frame++) {
        next_frame();
    }
    fw_hud_text(hud, 0, 0, &(fw_text_style){.size = 900}, "█");
    assert_int_equal(fw_hud_take_list(hud).count, 1);
}

static void wild_numbers_draw_nothing_and_the_list_has_a_limit(void **state) {
    (void)state;
    start();
    const float wild[] = {NAN, INFINITY, -INFINITY, 1e30f};
    for (size_t i = 0; i < FW_COUNT(wild); i++) {
        fw_hud_fill(hud, (fw_hud_box){wild[i], 0, 10, 10}, red, wild[i]);
        fw_hud_line(hud, wild[i], 0, wild[i], 10, 1, red);
        fw_hud_arc(hud, 0, wild[i], 10, 0, 90, 1, red);
        fw_hud_text(hud, wild[i], 0, &(fw_text_style){wild[i], .max_width = wild[i]}, "a");
        fw_hud_text(hud, 0, wild[i], NULL, "a");
    }
    fw_hud_text(hud, 0, 0, &(fw_text_style){.color = fw_hud_faded((fw_color){.a = 255}, 0)}, "gone");
    assert_int_equal(fw_hud_take_list(hud).count, 0);
    for (int i = 0; i <= FW_HUD_QUAD_LIMIT; i++) {
        fw_hud_fill(hud, (fw_hud_box){0, 0, 1, 1}, red, 0);
    }
    assert_int_equal(fw_hud_take_list(hud).count, FW_HUD_QUAD_LIMIT);
}

static fw_bytes read_or_fail(const char *path) {
    fw_bytes bytes;
    fw_error error;
    require(fw_os_read_file(path, 1 << 24, &bytes, &error), "%s", error.message);
    return bytes;
}

static bool is_monospaced(const char *font) {
    fw_text_style style = {.font = font};
    return fw_hud_measure(hud, &style, "i").width == fw_hud_measure(hud, &style, "W").width;
}

static void a_games_font_is_used_if_it_is_whole_and_the_default_fills_its_gaps(void **state) {
    (void)state;
    fw_bytes font = read_or_fail(MONO_FONT);
    folder = scratch_folder();
    write_file(folder, "fonts/mono.ttf", font.data, font.size);
    write_file(folder, "fonts/half.ttf", font.data, font.size / 2);
    write_text_file(folder, "fonts/text.ttf", "This is not a font at all");
    fw_free(font.data);
    start_in(folder);
    assert_true(is_monospaced("fonts/mono.ttf"));
    assert_near(fw_hud_measure(hud, &(fw_text_style){.font = "fonts/mono.ttf"}, "א").width, width_of("א"), 0);
    const char *const bad[] = {"fonts/half.ttf", "fonts/text.ttf", "fonts/none.ttf"};
    for (size_t i = 0; i < FW_COUNT(bad); i++) {
        assert_false(is_monospaced(bad[i]));
        assert_int_equal(count_occurrences(captured_log(), bad[i]), 1);
    }
}

static void a_font_never_comes_from_a_maps_archive(void **state) {
    (void)state;
    start();
    char path[FW_OS_PATH_SIZE];
    fw_format(path, sizeof path, "%s/pakfile", scratch_folder());
    zip_t *zip = zip_open(path, ZIP_CREATE, NULL);
    zip_int64_t index = zip_file_add(zip, "materials/mono.ttf", zip_source_file(zip, MONO_FONT, 0, -1), 0);
    zip_set_file_compression(zip, (zip_uint64_t)index, ZIP_CM_STORE, 0);
    assert_int_equal(zip_close(zip), 0);
    fw_bytes archive = read_or_fail(path);
    fw_error error;
    assert_true(fw_vfs_mount_map_archive(vfs, "map", archive.data, archive.size, &error));
    assert_true(fw_vfs_exists(vfs, "materials/mono.ttf"));
    assert_false(is_monospaced("materials/mono.ttf"));
    stop(NULL);
    fw_free(archive.data);
}

static void an_image_is_taken_at_the_level_that_suits_its_box(void **state) {
    (void)state;
    static uint8_t rgb[64 * 32 * 3];
    memset(rgb, 200, sizeof rgb);
    fw_bytes png = fw_encode_png(rgb, 64, 32);
    write_file(folder = scratch_folder(), "ui/logo.png", png.data, png.size);
    fw_free(png.data);
    start_in(folder);
    for (int i = 0; i < 2; i++) {
        fw_hud_image(hud, "ui/logo", (fw_hud_box){0, 0, i ? 12 : 200, 6}, (fw_color){0});
        fw_hud_image(hud, "ui/none", (fw_hud_box){0, 0, 10, 10}, red);
    }
    fw_hud_list list = fw_hud_take_list(hud);
    assert_int_equal(list.count, 2);
    assert_near(list.quads[0].shape[2], 64, 0);
    assert_near(list.quads[1].shape[2], 16, 0);
    assert_int_equal(list.atlas[(int)list.quads[1].shape[1] * FW_HUD_ATLAS_WIDTH + (int)list.quads[1].shape[0]].g, 200);
    assert_int_equal(count_occurrences(captured_log(), "ui/none"), 1);
}

static void points_are_projected_as_the_world_is_drawn(void **state) {
    (void)state;
    start();
    fw_hud_begin(hud, (fw_view){{{0, 0, 10}, {.yaw = 90}}, 90}, 0);
    float x, y;
    assert_true(fw_hud_project(hud, fw_v3(100, 100, 85), &x, &y));
    assert_near(x, 640 + 480, 0.1);
    assert_near(y, 0, 0.1);
    assert_false(fw_hud_project(hud, fw_v3(0, -1, 10), &x, &y));
}

static uint32_t quads_after(float seconds) {
    play_seconds(seconds);
    return fw_hud_take_list(hud).count;
}

static void draw_a_box(fw_client *client, fw_hud *drawn) {
    (void)client;
    fw_hud_fill(drawn, (fw_hud_box){0, 0, 10, 10}, red, 0);
}

static void the_hook_runs_only_with_a_hud_that_is_switched_on(void **state) {
    (void)state;
    static const fw_game game = {.client.hud_draw = draw_a_box};
    start();
    fw_engine *engine = play_start(&(play_desc){FLAT_WORLD, .game = &game});
    assert_int_equal(quads_after(0.1f), 0);
    fw_engine_set_hud(engine, hud);
    assert_int_equal(quads_after(0.1f), 1);
    play_run("cl_drawhud 0");
    assert_int_equal(quads_after(0.1f), 0);
}

#define TEXT(name, ...) ENTITY("game_text", KEY("targetname", name) KEY("holdtime", "1") __VA_ARGS__)
#define FADE(name, flags)                                                                                              \
    ENTITY("env_fade", KEY("targetname", name) KEY("duration", "1") KEY("holdtime", "1") KEY("spawnflags", flags))

static void a_maps_texts_keep_their_channels_and_times(void **state) {
    (void)state;
    start();
    fw_engine_set_hud(
        play_map(FLAT_WORLD TEXT("a", KEY("message", "a") KEY("fadeout", "1"))
                     TEXT("b", KEY("message", "b\\nb") KEY("x", "1"))
                         TEXT("c", KEY("message", "cccc") KEY("channel", "2") KEY("effect", "2") KEY("fadein", "1"))
                             ENTITY("target_print", KEY("targetname", "d") KEY("message", "^1d"))),
        hud);
    const uint32_t letter = 2; // With its shadow
    play_run("ent_fire a Display");
    assert_int_equal(quads_after(1.5f), letter);
    assert_near(fw_hud_take_list(hud).quads[1].color.a, 128, 15);
    assert_near(fw_hud_take_list(hud).quads[1].x, 640, 2);
    play_run("ent_fire b Display; ent_fire c Display");
    assert_int_equal(quads_after(0.5f), 3 * letter);
    assert_near(fw_hud_take_list(hud).quads[1].x, 1260, 10);
    assert_int_equal(quads_after(2), 3 * letter);
    assert_int_equal(quads_after(3), 0);
    play_run("ent_fire d Use");
    assert_int_equal(quads_after(0.5f), letter);
    play_run("map test");
    assert_int_equal(quads_after(0.1f), 0);
}

static int cover_after(float seconds) {
    return quads_after(seconds) ? fw_hud_take_list(hud).quads[0].color.a : 0;
}

static void a_fade_comes_holds_and_goes_or_stays(void **state) {
    (void)state;
    start();
    fw_engine_set_hud(play_map(FLAT_WORLD FADE("to", "0") FADE("from", "1") FADE("stays", "10")), hud);
    play_run("cl_drawhud 0; ent_fire to Fade");
    assert_near(cover_after(0.25f), 64, 12);
    assert_false(fw_hud_take_list(hud).first_multiplies);
    assert_int_equal(cover_after(1.5f), 255);
    assert_int_equal(cover_after(0.5f), 0);
    play_run("ent_fire from Fade");
    assert_int_equal(cover_after(0.9f), 255);
    assert_near(cover_after(0.85f), 64, 12);
    play_run("ent_fire stays Fade");
    assert_int_equal(cover_after(5), 255);
    assert_true(fw_hud_take_list(hud).first_multiplies);
    play_run("map test");
    assert_int_equal(cover_after(0.1f), 0);
}

static void typed_chat_reaches_a_server_as_it_was_typed(void **state) {
    (void)state;
    stop(NULL);
    match_map(FLAT_WORLD);
    match_node *client = match_join(NULL);
    char many_words[256] = "";
    for (size_t i = 0; i < 255; i++) {
        many_words[i] = ":) "[i % 3];
    }
    const char *const lines[] = {"a; kill", "\"; kill; \"", "\"quoted\"", "\"", "// %s %n \\", "it's {so}", many_words};
    for (size_t i = 0; i < 2 * FW_COUNT(lines); i++) {
        match_clear_log(match_server());
        fw_engine_say(match_engine(client), lines[i / 2], i % 2);
        match_seconds(1);
        char expected[300];
        fw_format(expected, sizeof expected, ": %s", lines[i / 2]);
        assert_contains(match_log(match_server()), expected);
        assert_false(match_player(client)->move.dead);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_is_kerned_and_aligned),
        cmocka_unit_test(long_lines_break_between_words_or_end_in_an_ellipsis),
        cmocka_unit_test(broken_bytes_and_missing_glyphs_show_a_replacement),
        cmocka_unit_test(any_bytes_keep_within_their_width),
        cmocka_unit_test(glyphs_are_made_at_the_windows_size_and_only_once),
        cmocka_unit_test(a_full_atlas_makes_room_for_what_is_still_drawn),
        cmocka_unit_test(wild_numbers_draw_nothing_and_the_list_has_a_limit),
        cmocka_unit_test(a_games_font_is_used_if_it_is_whole_and_the_default_fills_its_gaps),
        cmocka_unit_test(a_font_never_comes_from_a_maps_archive),
        cmocka_unit_test(an_image_is_taken_at_the_level_that_suits_its_box),
        cmocka_unit_test(points_are_projected_as_the_world_is_drawn),
        cmocka_unit_test(the_hook_runs_only_with_a_hud_that_is_switched_on),
        cmocka_unit_test(a_maps_texts_keep_their_channels_and_times),
        cmocka_unit_test(a_fade_comes_holds_and_goes_or_stays),
        cmocka_unit_test(typed_chat_reaches_a_server_as_it_was_typed),
    };
    return cmocka_run_group_tests(tests, NULL, stop);
}
