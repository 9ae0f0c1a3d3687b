#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "fleet/agones.h"
#include "fleet/sidecar.h"
#include "stand_in.h"
#include "support/match.h"

#define PERIOD 0.01
#define has_logged(text) (strstr(captured_log(), text) != NULL)

// Figures that stay fresh however slowly the test runs.
static fw_figures serving(uint32_t players, uint32_t slots) {
    return (fw_figures){.time = fw_os_time() + 3600, .is_serving = true, .players = players, .slots = slots};
}

static void post(fw_agones *agones, fw_figures figures) {
    fw_agones_post(agones, &figures);
}

static uint16_t start_sidecar(void) {
    uint16_t port;
    capture_log();
    stand_in_start(hold_port(&port));
    return port;
}

static fw_agones *start_on(uint16_t port, fw_figures figures) {
    return fw_agones_start(port, PERIOD, &figures);
}

static void let_rounds_pass(void) {
    int healths = stand_in().healths;
    wait_until(stand_in().healths >= healths + 3);
}

static void finish(fw_agones *agones) {
    fw_agones_stop(agones);
    wait_until(stand_in().shutdowns == 1);
    assert_int_equal(stand_in().mistakes, 0);
    stand_in_stop();
}

static void the_stand_in_refuses_what_the_interface_does_not_have(void **state) {
    (void)state;
    fw_sidecar *client = fw_sidecar_open(start_sidecar(), &(fw_error){0});
    const char *counter = "/v1beta1/counters/players";
    const struct {
        const char *method, *path, *body;
        int status;
    } cases[] = {{"GET", "/ready", NULL, 405},
                 {"POST", "/ready", "", 400},
                 {"POST", "/health", "{\"a\":1}", 400},
                 {"PATCH", "/v1alpha1/counters/players", "{}", 404},
                 {"POST", counter, "{}", 405},
                 {"PATCH", counter, "{\"count\":1}", 400},
                 {"PATCH", counter, "{\"players\":\"1\"}", 400},
                 {"PATCH", counter, "{\"count\":\"3\",\"capacity\":\"2\"}", 400},
                 {"PATCH", counter, "{\"count\":\"5\",\"capacity\":\"11\"}", 200}};
    fw_string reply = {0};
    for (size_t i = 0; i < FW_COUNT(cases); i++) {
        fw_sidecar_request request = {cases[i].method, cases[i].path, cases[i].body, .deadline = fw_os_time() + 60};
        assert_int_equal(fw_sidecar_ask(client, &request, &reply), cases[i].status);
    }
    fw_array_free(&reply);
    fw_sidecar_close(client);
    stand_in_stop();
}

static void it_is_ready_once_it_serves_and_sends_only_changes_of_the_count(void **state) {
    (void)state;
    fw_agones *agones = start_on(start_sidecar(), (fw_figures){.time = fw_os_time(), .is_loading = true});
    let_rounds_pass();
    assert_true(stand_in().readies == 0 && stand_in().updates == 0);
    post(agones, serving(0, 16));
    wait_until(stand_in().capacity == 16);
    post(agones, serving(9, 16));
    wait_until(stand_in().count == 9);
    post(agones, serving(9, 4));
    wait_until(stand_in().count == 4 && stand_in().capacity == 4);
    let_rounds_pass();
    assert_true(stand_in().readies == 1 && stand_in().updates == 3 && !fw_agones_is_allocated(agones));
    finish(agones);
}

static void a_late_sidecar_is_waited_for_and_no_proxy_is_asked(void **state) {
    (void)state;
    uint16_t port, proxy_port;
    int held = hold_port(&port), proxy = hold_port(&proxy_port);
    char url[64];
    assert_int_equal(listen(proxy, 8), 0);
    fw_format(url, sizeof url, "http://127.0.0.1:%u", proxy_port);
    setenv("http_proxy", url, 1), setenv("ALL_PROXY", url, 1), unsetenv("no_proxy"), unsetenv("NO_PROXY");
    capture_log();
    fw_agones *agones = start_on(port, serving(2, 8));
    wait_until(has_logged("waiting for the sidecar"));
    pause_for(5 * PERIOD);
    stand_in_start(held);
    wait_until(stand_in().readies == 1 && stand_in().count == 2);
    finish(agones);
    assert_int_equal(count_occurrences(captured_log(), "waiting for the sidecar"), 1);
    assert_int_equal(poll(&(struct pollfd){.fd = proxy, .events = POLLIN}, 1, 0), 0);
    close(proxy);
}

static void errors_are_logged_once_as_text_and_hold_up_nothing_else(void **state) {
    (void)state;
    uint16_t port = start_sidecar();
    stand_in_fail("/ready");
    fw_agones *agones = start_on(port, serving(1, 8));
    wait_until(stand_in().failures >= 3 && stand_in().count == 1);
    stand_in_fail("/v1beta1");
    post(agones, serving(2, 8));
    wait_until(stand_in().readies == 1 && has_logged("players got status 500"));
    let_rounds_pass();
    stand_in_fail(NULL);
    wait_until(stand_in().count == 2);
    finish(agones);
    assert_int_equal(count_occurrences(captured_log(), "got status 500"), 2);
    assert_contains(captured_log(), "no ?[31m%n");
}

static void a_server_that_is_allocated_is_not_made_ready_again(void **state) {
    (void)state;
    uint16_t port = start_sidecar();
    stand_in_allocate();
    fw_agones *agones = start_on(port, serving(0, 8));
    wait_until(fw_agones_is_allocated(agones));
    let_rounds_pass();
    assert_string_equal(stand_in().state, "Allocated");
    finish(agones);
}

static void health_stops_with_the_frames_but_outlasts_a_long_load(void **state) {
    (void)state;
    fw_agones *agones = start_on(start_sidecar(), serving(0, 8));
    const fw_figures stalls[] = {{.time = fw_os_time() - 3}, {.time = fw_os_time() - 121, .is_loading = true}};
    for (int i = 0; i < 2; i++) {
        let_rounds_pass();
        post(agones, stalls[i]);
        wait_until(count_occurrences(captured_log(), "frames have stopped") == i + 1);
        int healths = stand_in().healths;
        pause_for(10 * PERIOD);
        assert_int_equal(stand_in().healths, healths);
        post(agones, (fw_figures){.time = fw_os_time() - 50, .is_loading = true});
    }
    let_rounds_pass();
    finish(agones);
}

static void stopping_does_not_wait_for_a_sidecar_that_hangs_or_is_absent(void **state) {
    (void)state;
    for (int hangs = 0; hangs < 2; hangs++) {
        uint16_t port;
        int held = hold_port(&port);
        assert_true(!hangs || listen(held, 8) == 0);
        capture_log();
        fw_agones *agones = start_on(port, serving(0, 8));
        wait_until(hangs ? poll(&(struct pollfd){.fd = held, .events = POLLIN}, 1, 0) == 1 : has_logged("waiting"));
        fw_agones_stop(agones);
        fw_log_drain();
        assert_contains(captured_log(), "did not take the shutdown");
        assert_lacks(captured_log(), "abandoning");
        close(held);
    }
}

static match_node *start_match(const char *commands) {
    char port[8];
    fw_format(port, sizeof port, "%u", start_sidecar());
    setenv("AGONES_SDK_HTTP_PORT", port, 1);
    return match_start(&(match_desc){.map = FLAT_WORLD, .commands = commands});
}

static void run_a_little(void) {
    match_ticks(1);
    pause_for(0.02);
}

static void end_match(void) {
    match_stop();
    unsetenv("AGONES_SDK_HTTP_PORT");
    finish(NULL);
}

static void a_server_allocates_itself_for_a_player_and_quits_once_empty_again(void **state) {
    (void)state;
    match_node *server = start_match("agones_allocate 1; agones_empty_timeout 0.05");
    step_until(run_a_little(), stand_in().capacity == 64);
    assert_string_equal(stand_in().state, "Ready");
    match_node *client = match_join(NULL);
    step_until(run_a_little(), stand_in().count == 1);
    assert_true(stand_in().allocations == 1 && !fw_engine_wants_quit(match_engine(server)));
    match_quit(client);
    step_until(run_a_little(), fw_engine_wants_quit(match_engine(server)));
    end_match();
}

static void an_allocated_server_that_nobody_joins_quits_too(void **state) {
    (void)state;
    match_node *server = start_match("agones_empty_timeout 0.05");
    step_until(run_a_little(), stand_in().readies == 1);
    assert_false(fw_engine_wants_quit(match_engine(server)));
    stand_in_allocate();
    step_until(run_a_little(), fw_engine_wants_quit(match_engine(server)));
    end_match();
}

static void a_port_that_is_no_number_is_an_error(void **state) {
    (void)state;
    const char *values[] = {"0", "65536", "1.5", "1@host.invalid"};
    for (size_t i = 0; i < FW_COUNT(values); i++) {
        capture_log();
        setenv("AGONES_SDK_HTTP_PORT", values[i], 1);
        fw_engine_destroy(fw_engine_create(&(fw_engine_desc){.role = FW_ROLE_DEDICATED}));
        assert_contains(captured_log(), "AGONES_SDK_HTTP_PORT must be a number");
    }
    unsetenv("AGONES_SDK_HTTP_PORT");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_stand_in_refuses_what_the_interface_does_not_have),
        cmocka_unit_test(it_is_ready_once_it_serves_and_sends_only_changes_of_the_count),
        cmocka_unit_test(a_late_sidecar_is_waited_for_and_no_proxy_is_asked),
        cmocka_unit_test(errors_are_logged_once_as_text_and_hold_up_nothing_else),
        cmocka_unit_test(a_server_that_is_allocated_is_not_made_ready_again),
        cmocka_unit_test(health_stops_with_the_frames_but_outlasts_a_long_load),
        cmocka_unit_test(stopping_does_not_wait_for_a_sidecar_that_hangs_or_is_absent),
        cmocka_unit_test(a_server_allocates_itself_for_a_player_and_quits_once_empty_again),
        cmocka_unit_test(an_allocated_server_that_nobody_joins_quits_too),
        cmocka_unit_test(a_port_that_is_no_number_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
