// The server benchmark, as a shell would run it. Nothing here depends on how fast the machine is.
#include "running.h"

static void a_few_clients_run_about_and_see_each_other(void **state) {
    (void)state;
    bench_output output;
    require(run_bench("server start 4 1 --tickrate 50 --decoders 1", &output) == 0, "%s", output.text);
    assert_int_equal(count_occurrences(output.text, "\n"), 1);
    assert_near(figure(&output, "players"), 4, 0);
    assert_near(figure(&output, "tick_ms"), 20, 0);
    assert_near(figure(&output, "players_seen"), 4, 0);
    assert_near(figure(&output, "updates_postponed"), 0, 0);
    assert_true(figure(&output, "players_updated") <= figure(&output, "players_seen"));
    assert_true(figure(&output, "tick_ms_p50") <= figure(&output, "tick_ms_p99"));
    const char *positive[] = {"players_updated", "mean_speed",  "snapshots_per_s", "cmds_per_s",   "down_bytes_per_s",
                              "cpu_ms_per_s",    "tick_ms_p50", "rss_mib",         "generator_cpu"};
    for (size_t i = 0; i < FW_COUNT(positive); i++) {
        require(figure(&output, positive[i]) > 0, "%s is zero in %s", positive[i], output.text);
    }
}

static void wrong_arguments_and_a_missing_map_are_explained(void **state) {
    (void)state;
    bench_output output;
    const char *wrong[] = {"server start 4", "server start 513 1", "server start 4 0", "server start 4 1 --tickrate",
                           "server start 4 1 --tickrate 5"};
    for (size_t i = 0; i < FW_COUNT(wrong); i++) {
        assert_int_equal(run_bench(wrong[i], &output), 2);
        assert_contains(output.text, "usage:");
    }
    assert_int_equal(run_bench("server nowhere 4 1", &output), 1);
    assert_contains(output.text, "cannot load the map 'nowhere'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_few_clients_run_about_and_see_each_other),
        cmocka_unit_test(wrong_arguments_and_a_missing_map_are_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
