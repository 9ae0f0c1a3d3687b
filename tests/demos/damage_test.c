// Crashes, full disks, and demos from strangers.
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/hash.h"
#include "client/demo_file.h"
#include "demos/rig.h"

enum {
    HEADER_SIZE = 12,
    CHUNK_HEAD_SIZE = 13,
    CHECK_SIZE = 8,
};

static size_t chunk_size_at(fw_bytes demo, size_t offset) {
    fw_reader size = fw_reader_of(demo.data + offset + 1, 4);
    return CHUNK_HEAD_SIZE + fw_read_u32(&size) + CHECK_SIZE;
}

static void mend_check(fw_bytes demo, size_t offset, size_t size) {
    uint64_t check = fw_hash_file(FW_HASH_START, demo.data + offset, size - CHECK_SIZE);
    memcpy(demo.data + offset + size - CHECK_SIZE, &check, sizeof check);
}

static double length_of_first(fw_bytes demo, size_t size) {
    fw_demo_file file;
    fw_error error;
    fw_bytes part = {memcpy(fw_alloc(FW_MEM_FILES, size), demo.data, size), size};
    double length = -1;
    if (fw_demo_file_open(&file, part, &error)) {
        assert_int_equal(file.flaw != NULL, size < demo.size);
        length = (double)file.chunks.items[file.chunks.count - 1].time / FW_DEMO_STEPS_A_SECOND;
    } else {
        assert_contains(error.message, "cut short");
    }
    fw_demo_file_close(&file);
    return length;
}

static void a_demo_cut_anywhere_plays_up_to_the_cut(void **state) {
    (void)state;
    const char *home = fresh_home();
    record_local_demo("a", 2);
    picture pictures[201];
    assert_int_equal(seen.pictures.count, FW_COUNT(pictures));
    memcpy(pictures, seen.pictures.items, sizeof pictures);
    fw_bytes demo = read_demo("a");
    double last = -1;
    for (size_t size = 0; size < demo.size; size++) {
        double length = length_of_first(demo, size);
        assert_true(length >= last && length - last <= 1);
        if (length > last || (length >= 0 && size % 211 == 0)) {
            write_file(home, "demos/cut.dem", demo.data, size);
            capture_log();
            run("playdemo cut");
            frames(30, 0.1);
            assert_contains(captured_log(), "demos/cut.dem is cut short at byte ");
            assert_contains(captured_log(), "has ended where it is cut short");
            assert_pictures_match(last_picture(), &pictures[lround(length * 100)], 0.01);
        }
        last = length;
    }
    assert_near(last, 2, 1e-6);
    fw_free(demo.data);
}

static void a_killed_process_leaves_all_but_its_last_moment(void **state) {
    (void)state;
    fresh_home();
    pid_t child = fork();
    if (child == 0) {
        start_engine(&plain_game, "map yard; record a; +forward");
        frames(530, 0.01);
        raise(SIGKILL);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
    start_engine(&noting_game, "playdemo a");
    frames(60, 0.1);
    assert_contains(captured_log(), "Playing demos/a.dem: 5.0 s on yard\n");
    assert_contains(captured_log(), "cut short");
    assert_true(last_picture()->view.eye.origin.x > 900);
}

static void a_full_disk_stops_the_recording_but_not_the_game(void **state) {
    (void)state;
    fresh_home();
    start_engine(&noting_game, "map yard; record a; +forward; +left");
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){20000, usual.rlim_max}), 0);
    frames(1000, 0.01);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_int_equal(count_occurrences(captured_log(), "the recording of demos/a.dem has stopped, and plays up to"), 1);
    assert_contains(captured_log(), "a.dem: cannot write: ");
    assert_int_equal(seen.commands, 640);
    run("playdemo a");
    frames(100, 0.1);
    assert_contains(captured_log(), "has ended where it is cut short");
}

static void assert_refused(const char *home, fw_bytes demo, const char *cause) {
    write_file(home, "demos/bad.dem", demo.data, demo.size);
    fw_engine *engine = start_engine(&noting_game, "map other");
    uint32_t generation = fw_engine_load_generation(engine);
    run("playdemo bad");
    frames(10, 0.01);
    assert_contains(captured_log(), "cannot play demos/bad.dem: ");
    assert_contains(captured_log(), cause);
    assert_int_equal(fw_engine_load_generation(engine), generation);
    assert_true(seen.commands > 0);
}

static void a_bad_demo_leaves_the_running_map_alone(void **state) {
    (void)state;
    const char *home = fresh_home();
    record_local_demo("a", 1);
    fw_bytes demo = read_demo("a");
    size_t map_size = chunk_size_at(demo, HEADER_SIZE), keyframe = HEADER_SIZE + map_size;
    assert_refused(home, (fw_bytes){(uint8_t *)"HL2DEMO", 8}, "not a Flywheel demo");
    assert_refused(home, (fw_bytes){demo.data, 0}, "cut short at byte 0");
    demo.data[8] = 2;
    assert_refused(home, demo, "version 2, and this engine reads version 1");
    demo.data[8] = 1;

    uint8_t *name = memmem(demo.data, demo.size, "yard.map", 8);
    static const char *const names[][2] = {{"../y.map", "not that of a file in maps/"},
                                           {"a/../b/c", "not that of a file in maps/"},
                                           {"\x1b[2J.map", "not that of a file in maps/"},
                                           {"a;quit;b", "there is no maps/a;quit;b"}};
    for (size_t i = 0; i < FW_COUNT(names); i++) {
        memcpy(name, names[i][0], 8);
        assert_refused(home, demo, "damaged at byte 12");
        mend_check(demo, HEADER_SIZE, map_size);
        assert_refused(home, demo, names[i][1]);
    }
    fw_free(demo.data);

    demo = read_demo("a");
    demo.data[keyframe + CHUNK_HEAD_SIZE] = FW_RECORD_SNAPSHOT;
    mend_check(demo, keyframe, chunk_size_at(demo, keyframe));
    assert_refused(home, demo, "a frame is malformed");
    fw_free(demo.data);
}

static void another_build_of_the_map_is_warned_of(void **state) {
    (void)state;
    const char *home = fresh_home();
    record_local_demo("a", 1);
    write_text_file(home, "maps/yard.map", FLAT_WORLD);
    run("playdemo a");
    frames(101, 0.01);
    assert_contains(captured_log(), "maps/yard.map differs from the one that the demo was recorded on");
    assert_contains(captured_log(), "has ended\n");
}

static void mutated_demos_with_good_checks_do_no_harm(void **state) {
    (void)state;
    const char *home = fresh_home();
    match_node *client = join_match(MATCH_LINK(100, 10, 2), 100);
    match_run(client, "record a; +forward; +attack");
    match_run(match_server(), "ent_fire lift Open; ent_fire crate Open; say quit");
    match_seconds(1);
    match_run(match_server(), "changelevel other");
    match_seconds(1);
    fw_engine *engine = start_engine(&noting_game, "");
    fw_bytes demo = read_demo("a"), copy = read_demo("a");
    size_t offsets[32] = {0}, count = 0;
    for (size_t at = HEADER_SIZE; at < demo.size && count < FW_COUNT(offsets); at += chunk_size_at(demo, at)) {
        offsets[count++] = at;
    }
    fw_random random = {1};
    int played = 0, refused = 0;
    for (int round = 0; round < 1000; round++) {
        memcpy(copy.data, demo.data, demo.size);
        size_t offset = offsets[fw_random_below(&random, (uint32_t)count)], size = chunk_size_at(demo, offset);
        for (uint32_t changes = 1 + fw_random_below(&random, 3); changes > 0; changes--) {
            uint32_t mask = round % 2 ? 1u << fw_random_below(&random, 8) : fw_random_below(&random, 256);
            copy.data[offset + fw_random_below(&random, (uint32_t)size - CHECK_SIZE)] ^= (uint8_t)mask;
        }
        mend_check(copy, offset, size);
        write_file(home, "demos/bad.dem", copy.data, copy.size);
        capture_log();
        forget_notes();
        run("playdemo bad");
        frames(15, 0.143);
        run("demo_seek 0.7");
        played += strstr(captured_log(), "has ended") != NULL;
        refused += strstr(captured_log(), "cannot play") != NULL;
        run("disconnect");
        assert_false(fw_engine_wants_quit(engine));
    }
    assert_true(played > 100 && refused > 100);
    fw_free(demo.data);
    fw_free(copy.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_demo_cut_anywhere_plays_up_to_the_cut),
        cmocka_unit_test(a_killed_process_leaves_all_but_its_last_moment),
        cmocka_unit_test(a_full_disk_stops_the_recording_but_not_the_game),
        cmocka_unit_test(a_bad_demo_leaves_the_running_map_alone),
        cmocka_unit_test(another_build_of_the_map_is_warned_of),
        cmocka_unit_test(mutated_demos_with_good_checks_do_no_harm),
    };
    return cmocka_run_group_tests(tests, NULL, stop_rig);
}
