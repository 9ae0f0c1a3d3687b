// A few seconds of each soak and of the flood. Nothing here depends on how fast the machine is.
#include "running.h"

static void a_simulated_match_changes_maps_with_its_clients_in_step(void **state) {
    (void)state;
    bench_output output;
    require(run_bench("soak-simulated 0.012 3 course", &output) == 0, "%s", output.text);
    assert_near(figure(&output, "map_changes"), 3, 0);
    assert_true(figure(&output, "views_compared") > 100 && figure(&output, "places_compared") > 100);
    assert_near(figure(&output, "out_of_step"), 0, 0);
}

static void a_soak_finds_one_wrong_bit_and_a_leak(void **state) {
    (void)state;
    bench_output output;
    assert_int_equal(run_bench("soak-simulated --spoil 0.012 3 course", &output), 1);
    assert_contains(output.text, "is out of step");
    assert_int_equal(run_bench("soak-real --spoil 2 60 1 start", &output), 1);
    assert_contains(output.text, "is out of step");
    assert_int_equal(run_bench("soak-simulated --leak 0.012 3 course", &output), 1);
    assert_contains(output.text, "under the tag 'general'");
}

static void a_real_server_serves_lossy_clients_and_an_operator_across_maps(void **state) {
    (void)state;
    bench_output output;
    require(run_bench("soak-real 6 3 1 start", &output) == 0, "%s", output.text);
    assert_near(figure(&output, "map_changes"), 3, 0);
    assert_true(figure(&output, "views_compared") > 0 && figure(&output, "probes") > 0);
}

static void players_stay_connected_through_a_flood(void **state) {
    (void)state;
    bench_output output;
    require(run_bench("flood --insider start 3 0.3", &output) == 0, "%s", output.text);
    assert_int_equal(count_occurrences(output.text, "\"players\":3,"), 2);
    assert_int_equal(count_occurrences(output.text, "\"flood_datagrams_per_s\":0.000"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_simulated_match_changes_maps_with_its_clients_in_step),
        cmocka_unit_test(a_soak_finds_one_wrong_bit_and_a_leak),
        cmocka_unit_test(a_real_server_serves_lossy_clients_and_an_operator_across_maps),
        cmocka_unit_test(players_stay_connected_through_a_flood),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
