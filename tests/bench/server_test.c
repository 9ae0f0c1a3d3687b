// The server benchmark, as a shell would run it. Nothing here depends on how fast the machine is.
#include <stdio.h>
#include <sys/wait.h>

#include "support/support.h"

static char output[4096];

// Gives the exit status.
static int run(const char *arguments) {
    char command[FW_OS_PATH_SIZE];
    fw_format(command, sizeof command, "TMPDIR='%s' '" TEST_BIN_DIR "/flywheel-bench' server %s 2>&1", scratch_folder(),
              arguments);
    FILE *pipe = popen(command, "r");
    require(pipe, "cannot run %s", command);
    output[fread(output, 1, sizeof output - 1, pipe)] = 0;
    int status = pclose(pipe);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static double figure(const char *name) {
    char key[64];
    fw_format(key, sizeof key, "\"%s\":", name);
    const char *found = strstr(output, key);
    double value = 0;
    require(found && fw_scan_number(found + strlen(key), &value), "there is no %s in %s", name, output);
    return value;
}

static void a_few_clients_run_about_and_see_each_other(void **state) {
    (void)state;
    require(run("start 4 1 --tickrate 50 --decoders 1") == 0, "%s", output);
    assert_int_equal(count_occurrences(output, "\n"), 1);
    assert_near(figure("players"), 4, 0);
    assert_near(figure("tick_ms"), 20, 0);
    assert_near(figure("players_seen"), 4, 0);
    assert_near(figure("updates_postponed"), 0, 0);
    assert_true(figure("players_updated") <= figure("players_seen"));
    assert_true(figure("tick_ms_p50") <= figure("tick_ms_p99"));
    const char *positive[] = {"players_updated", "mean_speed",  "snapshots_per_s", "cmds_per_s",   "down_bytes_per_s",
                              "cpu_ms_per_s",    "tick_ms_p50", "rss_mib",         "generator_cpu"};
    for (size_t i = 0; i < FW_COUNT(positive); i++) {
        require(figure(positive[i]) > 0, "%s is zero in %s", positive[i], output);
    }
}

static void wrong_arguments_and_a_missing_map_are_explained(void **state) {
    (void)state;
    const char *wrong[] = {"start 4", "start 513 1", "start 4 0", "start 4 1 --tickrate", "start 4 1 --tickrate 5"};
    for (size_t i = 0; i < FW_COUNT(wrong); i++) {
        assert_int_equal(run(wrong[i]), 2);
        assert_contains(output, "usage:");
    }
    assert_int_equal(run("nowhere 4 1"), 1);
    assert_contains(output, "cannot load the map 'nowhere'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_few_clients_run_about_and_see_each_other),
        cmocka_unit_test(wrong_arguments_and_a_missing_map_are_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
