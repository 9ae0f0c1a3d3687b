#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "fleet/exposition.h"
#include "fleet/metrics.h"
#include "fleet/recent.h"
#include "fleet/sidecar.h"
#include "loopback.h"
#include "support/match.h"

static fw_string page;

static int fetch(uint16_t port, const char *method, const char *path) {
    fw_sidecar *client = fw_sidecar_open(port, &(fw_error){0});
    int status = fw_sidecar_ask(client, &(fw_sidecar_request){method, path, .deadline = fw_os_time() + 60}, &page);
    fw_sidecar_close(client);
    return status;
}

static double sample(const char *name) {
    char start[128];
    fw_format(start, sizeof start, "\n%s ", name);
    const char *line = strstr(page.items, start);
    double value;
    require(line && fw_scan_number(line + strlen(start), &value), "there is no %s in\n%s", name, page.items);
    return value;
}

static void run_a_little(void) {
    match_ticks(1);
    pause_for(0.005);
}

static bool server_has_logged(const char *text) {
    return strstr(match_log(match_server()), text) || strstr(captured_log(), text);
}

static uint16_t serve_metrics(void) {
    uint16_t port;
    close(hold_port(&port));
    char line[64];
    fw_format(line, sizeof line, "http://127.0.0.1:%u/metrics", port);
    match_run(match_server(), "metrics_port %u", port);
    step_until(run_a_little(), server_has_logged(line));
    return port;
}

static void rates_forget_what_is_over_ten_seconds_old(void **state) {
    (void)state;
    fw_recent recent = {0};
    fw_reading reading = {.time = 100};
    assert_near(fw_rates_until(&recent, &reading).cpu, 0, 0);
    for (int tick = 0; tick < 30 * 64; tick++) {
        if (fw_wants_reading(&recent, reading.time)) {
            fw_keep_reading(&recent, &reading);
            reading.longest_tick = 0;
        }
        double seconds = tick == 19 * 64 + 63 ? 0.5 : tick % 2 ? 0.001 : 0.003;
        fw_add_tick(&reading.ticks, seconds, 1.0 / 64);
        reading.longest_tick = fmax(reading.longest_tick, seconds);
        reading.time += 1.0 / 64;
        reading.cpu_seconds += seconds;
        reading.bytes_out += 100;
        if (tick == 28 * 64) {
            assert_near(fw_rates_until(&recent, &reading).longest_tick, 0.5, 0);
        }
    }
    fw_rates rates = fw_rates_until(&recent, &reading);
    assert_near(rates.ticks, 64, 1e-9);
    assert_near(rates.cpu, 0.128, 1e-9);
    assert_near(rates.bytes_out, 6400, 1e-9);
    assert_near(rates.tick_mean, 0.002, 1e-9);
    assert_near(rates.tick_deviation, 0.001, 1e-9);
    assert_near(rates.longest_tick, 0.003, 0);
}

static void stats_counts_players_traffic_and_map_changes(void **state) {
    (void)state;
    match_node *server = match_map(FLAT_WORLD);
    match_quit(match_join(NULL));
    match_join(NULL);
    match_run(server, "map test");
    match_seconds(0.5);
    match_clear_log(server);
    match_run(server, "stats");
    const char *row = strstr(match_log(server), "Mem_(MB)\n");
    float v[12];
    require(row && fw_parse_floats(row + strlen("Mem_(MB)"), v, 12), "%s", match_log(server));
    assert_true(v[1] > 0 && v[2] > 0 && v[4] == 1 && v[5] > 0 && v[6] == 1 && v[7] == 2);
    assert_true(v[10] > 0 && v[10] >= v[8] && v[11] > 1);
}

static void the_histogram_is_cumulative_and_labels_stay_text(void **state) {
    (void)state;
    fw_figures figures = {.map = "a\\b", .hostname = "\"} 1\nevil 2;%n\x1b[2J\xff\xed\xa0\x80 é"};
    const double ticks[] = {0.00001, 0.001, 0.0011, 0.02, 30};
    for (size_t i = 0; i < FW_COUNT(ticks); i++) {
        fw_add_tick(&figures.ticks, ticks[i], 1.0 / 64);
    }
    page.count = 0;
    fw_write_metrics(&figures, 0, &page);
    assert_contains(page.items, "map=\"a\\\\b\",hostname=\"\\\"} 1\\nevil 2;%n?[2J???? é\"} 1\n");
    assert_near(sample("flywheel_tick_duration_seconds_bucket{le=\"0.001\"}"), 2, 0);
    assert_near(sample("flywheel_tick_duration_seconds_bucket{le=\"1\"}"), 4, 0);
    assert_near(sample("flywheel_tick_duration_seconds_bucket{le=\"+Inf\"}"), 5, 0);
    assert_near(sample("flywheel_tick_duration_seconds_sum"), 30.02211, 1e-9);
    assert_near(sample("flywheel_tick_overruns_total"), 2, 0);
}

enum {
    POSTS = 50000
};

static void post_many(void *box) {
    for (uint64_t i = 1; i <= POSTS; i++) {
        fw_post_figures(box, &(fw_figures){.connections = i, .ticks.buckets[FW_TICK_BUCKETS - 1] = i});
    }
}

static void a_reader_gets_whole_figures_that_never_go_back(void **state) {
    (void)state;
    fw_figure_box box;
    fw_figure_box_start(&box);
    fw_thread *writer = fw_thread_start("writer", post_many, &box);
    for (uint64_t last = 0; last < POSTS;) {
        const fw_figures *figures = fw_newest_figures(&box);
        assert_true(figures->connections >= last);
        last = figures->connections;
        assert_true(figures->ticks.buckets[FW_TICK_BUCKETS - 1] == last);
    }
    assert_true(fw_thread_join(writer, fw_os_time() + 60));
}

static void a_scrape_describes_the_match_and_names_no_player(void **state) {
    (void)state;
    match_node *server = match_map(FLAT_WORLD);
    uint16_t port = serve_metrics();
    match_node *client = match_join(&(match_client_desc){"name Marker%n", .link = MATCH_LINK(100, 0, 10)});
    match_run(server, "map test");
    match_seconds(5);
    assert_int_equal(fetch(port, "GET", "/metrics"), 200);
    assert_contains(page.items, "flywheel_info{version=\"" FW_VERSION "\",map=\"test\",hostname=\"Flywheel\"} 1\n");
    assert_lacks(page.items, "Marker");
    assert_true(sample("flywheel_players") == 1 && sample("flywheel_bots") == 0 &&
                sample("flywheel_player_slots") == 64);
    assert_true(sample("flywheel_map_changes_total") == 1 && sample("flywheel_entities") >= 2);
    assert_true(sample("flywheel_tick_duration_seconds_count") >= 300);
    assert_near(sample("flywheel_ping_seconds"), 0.1, 0.04);
    assert_near(sample("flywheel_packet_loss_ratio"), 0.1, 0.07);
    double sent = (double)match_stats(server).channel.bytes_sent;
    assert_near(sample("flywheel_sent_bytes_total"), sent, 0);

    match_quit(client);
    match_run(server, "disconnect");
    match_ticks(2);
    assert_int_equal(fetch(port, "GET", "/metrics"), 200);
    assert_true(sample("flywheel_players") == 0 && sample("flywheel_sent_bytes_total") >= sent);
    assert_int_equal(fetch(port, "GET", "/"), 404);
    assert_int_equal(fetch(port, "POST", "/metrics"), 405);
    match_run(server, "metrics_port 0");
    assert_int_equal(fetch(port, "GET", "/metrics"), 0);
}

static uint16_t watched_port;
static bool was_seen_loading;

static void look_while_loading(fw_engine *engine) {
    (void)engine;
    was_seen_loading = watched_port && fetch(watched_port, "GET", "/healthz") == 200 && strstr(page.items, "loading");
}

static int health_after(double seconds) {
    pause_for(seconds);
    return fetch(watched_port, "GET", "/healthz");
}

static void the_health_path_follows_the_frames(void **state) {
    (void)state;
    match_node *server = match_start(&(match_desc){FLAT_WORLD, .game = &(fw_game){.map_loaded = look_while_loading}});
    watched_port = serve_metrics();
    match_run(server, "map test");
    assert_true(was_seen_loading);
    assert_int_equal(health_after(FW_STALL_LIMIT + 0.05), 503);
    step_until(match_ticks(1), health_after(0) == 200);
}

static void idle_scrapers_are_bounded_and_stop_neither_ticks_nor_shutdown(void **state) {
    (void)state;
    match_map(FLAT_WORLD);
    uint16_t port = serve_metrics();
    int idle[FW_METRICS_CONNECTION_LIMIT];
    double began = fw_os_time();
    for (size_t i = 0; i < FW_COUNT(idle); i++) {
        idle[i] = connect_to(port);
        assert_int_equal(write(idle[i], "GET /met", 8), 8);
    }
    struct pollfd extra = {.fd = connect_to(port), .events = POLLIN};
    const char request[] = "GET /metrics HTTP/1.0\r\n\r\n";
    assert_int_equal(write(extra.fd, request, strlen(request)), strlen(request));
    match_join(NULL);
    assert_true(poll(&extra, 1, 100) == 0 || fw_os_time() - began > FW_METRICS_IDLE_SECONDS - 1);
    shutdown(idle[0], SHUT_RDWR);
    wait_until(poll(&extra, 1, 0) == 1);
    match_stop();
    assert_lacks(captured_log(), "abandoning");
    for (size_t i = 0; i < FW_COUNT(idle); i++) {
        close(idle[i]);
    }
    close(extra.fd);
}

static void a_taken_port_or_a_bad_address_is_reported_and_can_be_put_right(void **state) {
    (void)state;
    uint16_t taken;
    int held = hold_port(&taken);
    assert_int_equal(listen(held, 1), 0);
    match_node *server = match_map(FLAT_WORLD);
    match_run(server, "metrics_port %u", taken);
    step_until(run_a_little(), server_has_logged("cannot serve metrics on 127.0.0.1"));
    assert_true(server_has_logged("in use"));
    match_run(server, "metrics_ip nonsense");
    assert_true(server_has_logged("cannot serve metrics: metrics_ip"));
    match_run(server, "metrics_port 0; metrics_ip 127.0.0.1");
    assert_int_equal(fetch(serve_metrics(), "GET", "/metrics"), 200);
    close(held);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rates_forget_what_is_over_ten_seconds_old),
        cmocka_unit_test(stats_counts_players_traffic_and_map_changes),
        cmocka_unit_test(the_histogram_is_cumulative_and_labels_stay_text),
        cmocka_unit_test(a_reader_gets_whole_figures_that_never_go_back),
        cmocka_unit_test(a_scrape_describes_the_match_and_names_no_player),
        cmocka_unit_test(the_health_path_follows_the_frames),
        cmocka_unit_test(idle_scrapers_are_bounded_and_stop_neither_ticks_nor_shutdown),
        cmocka_unit_test(a_taken_port_or_a_bad_address_is_reported_and_can_be_put_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
