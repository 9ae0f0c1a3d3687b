#include "base/profile.h"
#include "formats/json.h"
#include "support/play.h"

static void a_summary_gives_each_stage_its_time_with_the_dearest_first(void **state) {
    (void)state;
    fw_profile *profile = fw_profile_create();
    for (int frame = 0; frame <= 4; frame++) {
        double now = 1000 + frame * 0.25;
        fw_profile_begin_frame(profile, now);
        fw_profile_mark(profile, FW_STAGE_FRAME_LOGS, now);
        fw_profile_mark(profile, FW_STAGE_TICK_PLAYERS, now + 0.001);
        fw_profile_mark(profile, FW_STAGE_HOST_SLEEP, now + 0.003 + 0.01 * frame);
    }
    const fw_profile_summary *summary = fw_profile_summary_of(profile);
    assert_true(summary->frames == 4 && summary->count == 2 && summary->costs[0].stage == FW_STAGE_TICK_PLAYERS);
    assert_near(summary->costs[0].seconds, 0.068, 1e-9);
    assert_near(summary->costs[0].longest, 0.032, 1e-9);
    assert_near(summary->costs[1].seconds, 0.004, 1e-9);
    fw_profile_destroy(profile);
}

// Counts a stage's turns on a thread, and checks that those of that thread follow each other.
static int count_turns(const fw_json *trace, const char *stage, int thread) {
    int count = 0;
    double end = 0;
    const fw_json *events = fw_json_get(trace, "traceEvents");
    for (const fw_json *event = NULL; (event = fw_json_next(events, event));) {
        if (fw_json_is_text(fw_json_get(event, "ph"), "X") && fw_json_get(event, "tid")->number == thread) {
            assert_true(fw_json_get(event, "ts")->number >= end);
            end = fw_json_get(event, "ts")->number + fw_json_get(event, "dur")->number;
            count += fw_json_is_text(fw_json_get(event, "name"), stage);
        }
    }
    return count;
}

static void a_dump_is_a_trace_of_both_threads_that_keeps_the_newest_ticks(void **state) {
    (void)state;
    const char *folder = scratch_folder();
    write_text_file(folder, "maps/flat.map", FLAT_WORLD);
    capture_log();
    fw_engine *engine = fw_engine_create(&(fw_engine_desc){.user_folder = folder, .commands = "map flat"});
    fw_console *console = fw_engine_console(engine);
    for (int frame = 0; frame < 2100; frame++) {
        fw_console_queue(console, frame == 2000 ? "host_thread_mode 1" : "");
        fw_engine_step(engine);
    }
    fw_console_queue(console, "profile_dump ../escape; profile_dump run");
    fw_engine_step(engine);
    fw_engine_destroy(engine);
    assert_int_equal(count_occurrences(captured_log(), "Wrote the last"), 1);

    char path[FW_OS_PATH_SIZE];
    fw_format(path, sizeof path, "%s/run.json", folder);
    fw_bytes file;
    fw_error error;
    require(fw_os_read_file(path, 1 << 24, &file, &error), "%s", error.message);
    fw_json *trace = fw_parse_json((char *)file.data, file.size, &error);
    require(trace, "%s", error.message);
    assert_in_range(count_turns(trace, "tick.players", 1), 300, 1000);
    assert_in_range(count_turns(trace, "tick.players", 2), 98, 100);
    assert_int_equal(count_turns(trace, "render.start", 2), 0);
    fw_free(trace);
    fw_free(file.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_summary_gives_each_stage_its_time_with_the_dearest_first),
        cmocka_unit_test(a_dump_is_a_trace_of_both_threads_that_keeps_the_newest_ticks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
