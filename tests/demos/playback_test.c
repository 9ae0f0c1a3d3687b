// A demo shows what the player saw.
#include "demos/rig.h"

// The clocks are kept to 1/4096 of a tick, in which a rocket flies 0.004 units.
#define CLOSE 0.01

static notes recorded;

static void keep_notes(void) {
    fw_array_free(&recorded.pictures);
    fw_array_free(&recorded.heard);
    recorded = seen;
    seen = (notes){0};
    forget_notes();
}

static void assert_plays_as_recorded(double frame_time) {
    keep_notes();
    start_engine(&noting_game, "playdemo a");
    frames((int)recorded.pictures.count - 1, frame_time);
    assert_int_equal(seen.pictures.count, recorded.pictures.count);
    for (uint32_t i = 0; i < seen.pictures.count; i++) {
        assert_pictures_match(&seen.pictures.items[i], &recorded.pictures.items[i], CLOSE);
        assert_int_equal(seen.pictures.items[i].events, recorded.pictures.items[i].events);
        assert_int_equal(seen.pictures.items[i].messages, recorded.pictures.items[i].messages);
    }
    assert_string_equal(seen.heard.items, recorded.heard.items);
    assert_contains(seen.heard.items, "opened 'quit' 0\nprize: gold\n");
    assert_contains(seen.heard.items, "blast");
    assert_contains(seen.heard.items, "footstep");
    assert_true(seen.updates >= recorded.updates);
    assert_int_equal(seen.commands, 0);
    assert_contains(captured_log(), "demos/a.dem has ended\n");
    assert_lacks(captured_log(), "cut short");
}

static void record_remote_demo(fw_link_conditions link, double seconds) {
    match_node *client = join_match(link, 100);
    match_run(match_server(), "ent_fire lift Open");
    match_run(client, "+forward; +left; +attack; fov 105");
    match_seconds(1);
    forget_notes();
    fw_engine_request(match_engine(client), "record", "a");
    match_seconds(seconds / 2);
    match_run(match_server(), "ent_fire crate Open; say hello");
    match_seconds(seconds / 2);
    fw_engine_request(match_engine(client), "stop", "");
}

static void a_local_game_plays_back_frame_for_frame(void **state) {
    (void)state;
    fresh_home();
    record_local_demo("a", 12);
    assert_plays_as_recorded(0.01);
    assert_contains(captured_log(), ": hello\n");
    assert_true(last_picture()->lift.z > 1000);
}

static void so_does_one_whose_server_has_its_own_thread(void **state) {
    (void)state;
    write_text_file(fresh_home(), "cfg/autoexec.cfg", "host_thread_mode 1");
    record_local_demo("a", 12);
    assert_plays_as_recorded(0.01);
}

static void a_game_on_a_bad_link_plays_back_frame_for_frame(void **state) {
    (void)state;
    fresh_home();
    fw_link_conditions link = MATCH_LINK(200, 20, 5);
    link.reordering = link.duplication = 0.05;
    record_remote_demo(link, 22);
    assert_plays_as_recorded(0.01);
    assert_contains(captured_log(), "Console: hello\n");
    assert_int_equal(last_picture()->players, 2);
}

static void what_was_said_before_is_not_shown_over_a_demo(void **state) {
    (void)state;
    fresh_home();
    fw_engine *engine = start_engine(&noting_game, "map yard; record a");
    frames(10, 0.02);
    run("stop; say later");
    frames(2, 0.02);
    double age;
    assert_non_null(fw_engine_chat_line(engine, 0, &age));
    run("playdemo a");
    frames(2, 0.02);
    assert_contains(captured_log(), "Playing demos/a.dem");
    assert_null(fw_engine_chat_line(engine, 0, &age));
}

static void slow_motion_is_smooth(void **state) {
    (void)state;
    fresh_home();
    record_remote_demo(MATCH_LINK(100, 0, 0), 2);
    start_engine(&noting_game, "demo_timescale 0.1; playdemo a");
    frames(1900, 0.01);
    for (uint32_t i = 1; i < seen.pictures.count; i++) {
        const picture *now = &seen.pictures.items[i], *before = now - 1;
        assert_in_range(1000 * fw_distance(now->view.eye.origin, before->view.eye.origin), 50, 500);
        assert_in_range(1000 * fw_distance(now->other_player, before->other_player), 50, 500);
        assert_near(now->lift.z - before->lift.z, 0.1, 0.02);
        assert_in_range(100 * fw_wrap_angle(now->view.eye.angles.yaw - before->view.eye.angles.yaw), 0, 50);
        if (now->rockets && before->rockets) {
            assert_near(fw_distance(now->rocket, before->rocket), 0.9, 0.1);
        }
    }
}

static void a_teleport_is_not_blended(void **state) {
    (void)state;
    fresh_home();
    start_engine(&noting_game, "sv_cheats 1; map yard; record a");
    frames(10, 0.02);
    run("setpos 30 0 0; setang 0 90 0");
    frames(10, 0.02);
    run("stop; demo_timescale 0.05; playdemo a");
    forget_notes();
    frames(400, 0.02);
    for (uint32_t i = 0; i < seen.pictures.count; i++) {
        fw_pose eye = seen.pictures.items[i].view.eye;
        assert_true((eye.origin.x == 0 && eye.angles.yaw == 0) || (eye.origin.x == 30 && eye.angles.yaw == 90));
    }
    assert_near(last_picture()->view.eye.origin.x, 30, 0);
}

static void a_seek_shows_that_moment_and_nothing_of_the_way(void **state) {
    (void)state;
    fresh_home();
    record_remote_demo(MATCH_LINK(150, 10, 2), 25);
    keep_notes();
    start_engine(&noting_game, "playdemo a; demo_pause");
    static const int goals[] = {2307, 1251, 1000, 999, 1001, 3, 2000, 0, 1777};
    for (size_t i = 0; i < FW_COUNT(goals); i++) {
        int events = seen.events + seen.messages, updates = seen.updates;
        run("demo_seek %.2f", goals[i] * 0.01);
        assert_pictures_match(last_picture(), &recorded.pictures.items[goals[i]], CLOSE);
        assert_int_equal(seen.events + seen.messages, events);
        assert_int_equal(seen.updates, updates);
        // The game knows of own projectiles once they are confirmed.
        assert_in_range(seen.entered - seen.left, 4, 5);
    }
    assert_lacks(captured_log(), "hello");
    int events = seen.events;
    run("demo_resume");
    frames(400, 0.01);
    assert_pictures_match(last_picture(), &recorded.pictures.items[2177], CLOSE);
    assert_int_equal(seen.events - events, recorded.pictures.items[2177].events - recorded.pictures.items[1777].events);
}

static void assert_info(const char *commands, const char *expected) {
    run("%s", commands);
    capture_log();
    run("demo_info");
    assert_contains(captured_log(), expected);
}

static void the_controls_move_and_hold_the_position(void **state) {
    (void)state;
    fresh_home();
    record_local_demo("a", 70);
    fw_engine *engine = start_engine(&noting_game, "playdemo a.dem; demo_gototick 640");
    assert_info("", "demos/a.dem  0:10.0 / 1:10.0  tick 640 / 4480  speed 1  on yard.map");
    assert_info("demo_seek 1:02.5", " 1:02.5 / ");
    assert_info("demo_seek -2.5; demo_seek +1", " 1:01.0 / ");
    assert_info("demo_gototick -64 1 1", "tick 3840 / 4480  speed 1  paused");
    frames(10, 0.1);
    assert_info("demo_togglepause; demo_timescale 4", "tick 3840 / 4480  speed 4  on");
    frames(10, 0.1);
    assert_info("", " 1:04.0 / ");
    assert_info("demo_seek 1e300", "1:10.0 / 1:10.0  tick 4480 / 4480  speed 4  ended");
    assert_info("demo_gototick -1e300", " 0:00.0 / ");
    run("demo_seek soon; demo_gototick nan; demo_seek 1:2:3:4; record b; getpos; setpos 0 0 0");
    assert_int_equal(count_occurrences(captured_log(), "usage: "), 3);
    assert_contains(captured_log(), "record: a demo is playing");
    assert_contains(captured_log(), ";setang ");
    char line[FW_NOTICE_SIZE];
    assert_true(fw_engine_demo_line(engine, line));
    assert_contains(line, "0:00.0 / 1:10.0");
    run("demo_showinfo 0");
    assert_false(fw_engine_demo_line(engine, line));
}

static void each_way_out_ends_the_demo(void **state) {
    (void)state;
    fresh_home();
    record_local_demo("a", 1);
    static const char *const ways[] = {"stopdemo", "disconnect", "map other", "playdemo a; map other",
                                       "playdemo a; stopdemo"};
    for (size_t i = 0; i < FW_COUNT(ways); i++) {
        fw_engine *engine = start_engine(&noting_game, "map yard");
        run("playdemo a");
        assert_null(fw_engine_world(engine));
        frames(10, 0.01);
        assert_info(ways[i], "No demo is playing");
        assert_string_equal(fw_engine_map_name(engine), strstr(ways[i], "map") ? "other" : "");
        frames(10, 0.01);
        assert_int_equal(seen.commands > 0, strstr(ways[i], "map") != NULL);
    }
}

static void a_recording_goes_on_across_map_changes(void **state) {
    (void)state;
    fresh_home();
    match_node *client = join_match(MATCH_LINK(50, 0, 0), 100);
    match_run(client, "record a; +forward");
    match_seconds(2);
    match_run(match_server(), "changelevel other");
    match_seconds(3);
    picture end = *last_picture();
    match_quit(client);
    fw_engine *engine = start_engine(&noting_game, "playdemo a");
    frames(150, 0.01);
    assert_string_equal(fw_engine_map_name(engine), "yard");
    frames(400, 0.01);
    assert_string_equal(fw_engine_map_name(engine), "other");
    assert_pictures_match(last_picture(), &end, CLOSE);
    assert_contains(captured_log(), "has ended\n");
    run("demo_seek 1");
    assert_string_equal(fw_engine_map_name(engine), "yard");
    run("demo_seek 99");
    assert_pictures_match(last_picture(), &end, CLOSE);
}

static void timedemo_draws_one_frame_for_each_tick(void **state) {
    (void)state;
    fresh_home();
    record_local_demo("a", 2);
    fw_engine *engine = start_engine(&noting_game, "timedemoquit a");
    frames(128, 0.2);
    assert_false(fw_engine_wants_quit(engine));
    frames(1, 0.2);
    assert_contains(captured_log(), "timedemo demos/a.dem: 128 frames, ");
    assert_int_equal(seen.pictures.count, 129);
    assert_true(fw_engine_wants_quit(engine));
}

static void add_line(const char *line, void *all) {
    fw_string_format(all, "%s\n", line);
}

static void names_are_checked_kept_and_completed(void **state) {
    (void)state;
    fresh_home();
    record_local_demo("Match", 1);
    fw_bytes first = read_demo("Match");
    run("record match; record again");
    assert_contains(captured_log(), "demos/match.dem exists, and is kept\nRecording to demos/match_2.dem");
    assert_contains(captured_log(), "is being recorded already");
    frames(10, 0.01);
    run("playdemo match_2");
    assert_lacks(captured_log(), "cut short");
    fw_bytes after = read_demo("Match");
    assert_int_equal(after.size, first.size);
    assert_memory_equal(after.data, first.data, first.size);
    fw_free(first.data);
    fw_free(after.data);

    fw_engine *engine = start_engine(&noting_game, "map yard");
    run("record ../x; record /x; record a/../../x; record ..\\x; record \"\"; record .dem; playdemo ../demos/match");
    assert_int_equal(count_occurrences(captured_log(), "stays inside demos/"), 7);
    fw_string lines = {0};
    fw_console_complete(fw_engine_console(engine), "playdemo ma", add_line, &lines);
    assert_string_equal(lines.items, "playdemo Match\nplaydemo match_2\n");
    fw_array_free(&lines);
}

static void recording_and_playing_allocate_nothing_once_under_way(void **state) {
    (void)state;
    fresh_home();
    start_engine(&plain_game, "sv_cheats 1; map yard; record a; +forward; +left");
    for (int pass = 0; pass < 2; pass++) {
        frames(1200, 0.01);
        uint64_t before = fw_memory_usage_of(FW_MEM_CLIENT).allocations + fw_memory_usage_of(FW_MEM_NET).allocations;
        frames(1200, 0.01);
        assert_int_equal(fw_memory_usage_of(FW_MEM_CLIENT).allocations + fw_memory_usage_of(FW_MEM_NET).allocations,
                         before);
        run("playdemo a");
    }
}

static int finish(void **unused) {
    keep_notes();
    fw_array_free(&recorded.pictures);
    fw_array_free(&recorded.heard);
    return stop_rig(unused);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_local_game_plays_back_frame_for_frame),
        cmocka_unit_test(so_does_one_whose_server_has_its_own_thread),
        cmocka_unit_test(a_game_on_a_bad_link_plays_back_frame_for_frame),
        cmocka_unit_test(what_was_said_before_is_not_shown_over_a_demo),
        cmocka_unit_test(slow_motion_is_smooth),
        cmocka_unit_test(a_teleport_is_not_blended),
        cmocka_unit_test(a_seek_shows_that_moment_and_nothing_of_the_way),
        cmocka_unit_test(the_controls_move_and_hold_the_position),
        cmocka_unit_test(each_way_out_ends_the_demo),
        cmocka_unit_test(a_recording_goes_on_across_map_changes),
        cmocka_unit_test(timedemo_draws_one_frame_for_each_tick),
        cmocka_unit_test(names_are_checked_kept_and_completed),
        cmocka_unit_test(recording_and_playing_allocate_nothing_once_under_way),
    };
    return cmocka_run_group_tests(tests, NULL, finish);
}
