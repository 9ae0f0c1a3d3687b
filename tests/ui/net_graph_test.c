#include "ui/net_graph.h"

#include "support/match.h"

static void watch(fw_net_graph *graph, match_node *client, int ticks) {
    for (int i = 0; i < ticks; i++) {
        match_ticks(1);
        fw_net_graph_sample(graph, match_engine(client));
    }
}

static fw_net_column newest_column(const fw_net_graph *graph) {
    return graph->columns[graph->column % FW_NET_GRAPH_COLUMNS];
}

static int count_errors(const fw_net_graph *graph) {
    int count = 0;
    for (int i = 0; i < FW_NET_GRAPH_COLUMNS; i++) {
        count += graph->columns[i].mispredicted;
    }
    return count;
}

static void it_shows_rates_errors_and_silence_and_scrolls_them_away(void **state) {
    (void)state;
    match_map(FLAT_WORLD);
    match_node *client = match_join(&(match_client_desc){.link = MATCH_LINK(100, 0, 0)});
    static fw_net_graph graph;
    fw_net_graph_add_convar(&graph, fw_engine_console(match_engine(client)));
    watch(&graph, client, 128);
    assert_false(graph.is_running);
    match_run(client, "net_graph 2");
    watch(&graph, client, 128);
    assert_near(graph.rates.snapshots, 64, 2);
    assert_near(graph.rates.packets_out, 64, 4);
    assert_true(graph.rates.bytes_in > 64 * 28 && newest_column(&graph).snapshot_bytes > 0);
    assert_int_equal(count_errors(&graph), 0);

    fw_teleport(match_world(), match_player(client)->entity, &(fw_vec3){30, 0, 1}, NULL, NULL);
    watch(&graph, client, 64);
    assert_int_equal(count_errors(&graph), 1);
    watch(&graph, client, 6 * 64);
    assert_int_equal(count_errors(&graph), 0);

    match_freeze(match_server(), true);
    watch(&graph, client, 96);
    assert_true(graph.rates.snapshots == 0 && newest_column(&graph).snapshot_bytes == 0);
    assert_true(newest_column(&graph).extrapolated);
    match_stop();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_shows_rates_errors_and_silence_and_scrolls_them_away),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
