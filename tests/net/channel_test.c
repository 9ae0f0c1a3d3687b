#include "rig.h"

static const fw_link_conditions perfect = {0};

static void send_at_random(side *from, double now, fw_random *random) {
    if (fw_random_below(random, 4) == 0) {
        assert_true(send_message(from, 8 + fw_random_below(random, fw_random_below(random, 8) ? 100 : 5000)));
    }
    send_payload(from, now, 8 + fw_random_below(random, fw_random_below(random, 3) ? 1300 : 6000));
}

static void assert_settled(const side *from, const side *to, uint64_t seed) {
    require(from->channel && to->messages_received == from->messages_sent, "seed %d lost messages", (int)seed);
    assert_int_equal(from->receipts, from->payloads_sent);
    assert_int_equal(fw_channel_stats_of(from->channel).backlog, 0);
    for (uint32_t i = 0; i < from->payloads_sent; i++) {
        require(!from->was_delivered[i] || to->got[i], "seed %d: the receipt for %u is false", (int)seed, i);
    }
}

static void on_any_link_messages_arrive_in_order_and_receipts_are_true(void **unused) {
    (void)unused;
    uint32_t late = 0;
    for (uint64_t seed = 0; seed < 40; seed++) {
        fw_random random = {seed};
        rig *test = rig_new(1, NULL);
        client *player = rig_connect(test, perfect, seed);
        fw_link_conditions link;
        link.lag = fw_random_between(&random, 0, 0.2f);
        link.jitter = fw_random_between(&random, 0, seed % 2 ? 0.2f : 0.02f);
        link.loss = fw_random_between(&random, 0, seed % 3 ? 0.1f : 0.6f);
        link.duplication = fw_random_between(&random, 0, 0.5f);
        link.reordering = fw_random_between(&random, 0, 0.5f);
        fw_link_model_set(player->port, link);
        for (int tick = 0; tick < 200; tick++) {
            send_at_random(&player->side, test->now, &random);
            send_at_random(&test->slots[0], test->now, &random);
            rig_tick(test);
        }
        rig_run(test, 90);
        assert_settled(&player->side, &test->slots[0], seed);
        assert_settled(&test->slots[0], &player->side, seed);
        assert_true(player->side.payloads_received > 10);
        late += player->side.late_payloads;
        rig_free(test);
    }
    assert_true(late > 0);
}

static void payloads_of_each_size_arrive_up_to_the_limit(void **unused) {
    (void)unused;
    rig *test = rig_new(1, NULL);
    client *player = rig_connect(test, (fw_link_conditions){.lag = 0.05}, 0);
    const size_t sizes[] = {8, 1167, 1168, 1169, 2336, 2337, FW_PAYLOAD_LIMIT};
    for (size_t i = 0; i < FW_COUNT(sizes); i++) {
        assert_true(send_payload(&test->slots[0], test->now, sizes[i]));
        rig_run(test, 0.3);
        assert_true(player->side.got[i] && test->slots[0].was_delivered[i]);
    }
    assert_false(send_payload(&test->slots[0], test->now, FW_PAYLOAD_LIMIT + 1));
    rig_free(test);
}

static void a_payload_that_lost_its_place_is_not_called_delivered(void **unused) {
    (void)unused;
    rig *test = rig_new(1, NULL);
    client *player = rig_connect(test, perfect, 0);
    side *server = &test->slots[0];
    fw_link_model_set(player->port, (fw_link_conditions){.loss = 1});
    test->is_recording = true;
    for (int i = 0; i <= FW_PARTIAL_PAYLOADS; i++) {
        assert_true(send_payload(server, test->now, FW_FRAGMENT_SIZE + 1));
    }
    rig_tick(test);
    fw_link_model_set(player->port, perfect);
    // Every first half comes before any second half.
    for (int half = 0; half <= 1; half++) {
        for (int i = 0; i <= FW_PARTIAL_PAYLOADS; i++) {
            test->server_port->send(test->server_port, test->now, &test->from_server.items[2 * i + half], 1);
        }
    }
    rig_run(test, 2);
    for (int i = 0; i <= FW_PARTIAL_PAYLOADS; i++) {
        assert_true(server->has_receipt[i]);
        assert_int_equal(player->side.got[i], i > 0);
        assert_int_equal(server->was_delivered[i], i > 0);
    }
    rig_free(test);
}

static void a_megabyte_queued_in_one_tick_arrives_at_a_tenth_lost(void **unused) {
    (void)unused;
    for (int count = 1; count <= 16384; count *= 128) {
        rig *test = rig_new(1, NULL);
        client *player = rig_connect(test, (fw_link_conditions){.lag = 0.05, .jitter = 0.01, .loss = 0.1}, 3);
        for (int i = 0; i < count; i++) {
            assert_true(send_message(&test->slots[0], (size_t)((1 << 20) / count)));
        }
        rig_run(test, 8);
        assert_int_equal(player->side.messages_received, count);
        assert_in_range(fw_channel_stats_of(test->slots[0].channel).bytes_sent, 1 << 20, 3 << 19);
        rig_free(test);
    }
}

static void past_a_reliable_limit_the_peer_is_dropped_with_the_reason(void **unused) {
    (void)unused;
    rig *test = rig_new(2, NULL);
    client *first = rig_connect(test, perfect, 0);
    client *second = rig_connect(test, perfect, 0);
    for (int i = 0; i < 4; i++) {
        assert_int_equal(send_message(&test->slots[0], FW_MESSAGE_LIMIT), i < 3);
    }
    assert_false(send_message(&test->slots[1], FW_MESSAGE_LIMIT + 1));
    rig_run(test, 0.1);
    assert_int_equal(test->slots[0].ending.cause, FW_END_OVERFLOW);
    assert_contains(first->side.ending.text, "more than 4194304 bytes of reliable messages");
    assert_contains(second->side.ending.text, "over the limit of 1048576");
    rig_free(test);
}

static void the_estimates_follow_the_link(void **unused) {
    (void)unused;
    rig *test = rig_new(1, NULL);
    client *player = rig_connect(test, (fw_link_conditions){.lag = 0.1, .jitter = 0.02, .loss = 0.2}, 5);
    side *server = &test->slots[0];
    for (int tick = 0; tick < 600; tick++) {
        assert_true(send_payload(server, test->now, 100) && send_payload(&player->side, test->now, 20));
        rig_tick(test);
    }
    assert_near(fw_channel_stats_of(server->channel).round_trip, 0.22, 0.03);
    assert_near(fw_channel_stats_of(server->channel).loss, 0.2, 0.06);
    int unconfirmed = 0;
    for (int i = 0; i < 550; i++) {
        unconfirmed += player->side.got[i] && !server->was_delivered[i];
    }
    assert_in_range(unconfirmed, 0, 10);
    rig_free(test);
}

static void payloads_and_messages_share_the_rate(void **unused) {
    (void)unused;
    for (int has_backlog = 0; has_backlog <= 1; has_backlog++) {
        rig *test = rig_new(1, NULL);
        client *player = rig_connect(test, perfect, 0);
        side *server = &test->slots[0];
        fw_channel_set_rate(server->channel, 20000);
        for (int i = 0; i < 500 * has_backlog; i++) {
            send_message(server, 1000);
        }
        for (int tick = 0; tick < 10 * TICK_RATE; tick++) {
            send_payload(server, test->now, 1000);
            rig_tick(test);
        }
        fw_channel_stats stats = fw_channel_stats_of(server->channel);
        assert_in_range(stats.bytes_sent, 190000, 210000);
        assert_true(stats.payloads_choked > 0);
        assert_near(player->side.payloads_received, has_backlog ? 95 : 190, 8);
        assert_near(player->side.messages_received, has_backlog ? 95 : 0, 8);
        rig_free(test);
    }
}

static void a_quiet_connection_lives_and_a_cut_one_times_out(void **unused) {
    (void)unused;
    rig *test = rig_new(1, NULL);
    client *player = rig_connect(test, perfect, 0);
    rig_run(test, 60);
    assert_in_range(fw_channel_stats_of(player->side.channel).packets_sent, 250, 305);
    fw_link_model_set(player->port, (fw_link_conditions){.loss = 1});
    rig_run(test, 29);
    assert_int_equal(player->side.endings + test->slots[0].endings, 0);
    rig_run(test, 2);
    assert_int_equal(player->side.ending.cause, FW_END_TIMED_OUT);
    assert_string_equal(test->slots[0].ending.text, "timed out: nothing arrived for 30 s");
    rig_free(test);
}

static void a_goodbye_survives_loss_and_frees_the_slot(void **unused) {
    (void)unused;
    rig *test = rig_new(1, NULL);
    client *player = rig_connect(test, perfect, 0);
    fw_link_model_set(player->port, (fw_link_conditions){.loss = 1});
    fw_channel_close(test->slots[0].channel, "kicked");
    rig_run(test, 0.5);
    fw_link_model_set(player->port, perfect);
    rig_run(test, 0.2);
    assert_int_equal(player->side.ending.cause, FW_END_CLOSED_BY_PEER);
    assert_string_equal(player->side.ending.text, "kicked");
    assert_int_equal(test->slots[0].endings, 1);

    client *next = rig_connect(test, perfect, 0);
    fw_acceptor_free(test->acceptor, test->now, "the server is shutting down");
    test->acceptor = NULL;
    rig_run(test, 0.1);
    assert_string_equal(next->side.ending.text, "the server is shutting down");
    rig_free(test);
}

static void close_on_message(void *user, int slot, fw_reader bytes) {
    (void)slot;
    side *self = user;
    assert_int_equal(bytes.size, 0);
    self->messages_received++;
    fw_channel_close(self->channel, "enough");
}

static void a_handler_that_closes_its_channel_hears_only_the_end(void **unused) {
    (void)unused;
    rig *test = rig_new(1, NULL);
    client *player = rig_add_client(test, VERSION, NULL, perfect, 0);
    fw_dialer_free(player->dialer, test->now, "cancelled");
    assert_string_equal(player->side.ending.text, "cancelled");
    fw_dialer_options options = {test->tap.address, VERSION, NULL, 0, handler_of_client(&player->side)};
    options.handler.message = close_on_message;
    fw_error error;
    player->dialer = fw_dialer_new(player->port, &options, test->now, &error);
    rig_run(test, 0.1);
    for (int i = 0; i < 3; i++) {
        assert_true(fw_channel_send_message(test->slots[0].channel, NULL, 0));
    }
    assert_true(send_payload(&test->slots[0], test->now, 8));
    rig_run(test, 0.1);
    assert_int_equal(player->side.messages_received, 1);
    assert_int_equal(player->side.payloads_received + test->slots[0].receipts, 0);
    assert_string_equal(test->slots[0].ending.text, "enough");
    rig_free(test);
}

static void many_clients_tick_without_allocating(void **unused) {
    (void)unused;
    rig *test = rig_new(RIG_CLIENTS, NULL);
    for (int i = 0; i < RIG_CLIENTS; i++) {
        rig_add_client(test, VERSION, NULL, perfect, 0);
    }
    rig_run(test, 3);
    uint64_t allocations = 0;
    for (int tick = 0; tick < 40; tick++) {
        allocations = tick == 20 ? fw_memory_usage_of(FW_MEM_NET).allocations : allocations;
        for (int i = 0; i < RIG_CLIENTS; i++) {
            require(test->clients[i].side.channel, "client %d is not connected", i);
            assert_true(send_message(&test->slots[i], 20) && send_payload(&test->slots[i], test->now, 1500));
            assert_true(send_payload(&test->clients[i].side, test->now, 40));
        }
        rig_tick(test);
    }
    assert_int_equal(fw_memory_usage_of(FW_MEM_NET).allocations, allocations);
    for (int i = 0; i < RIG_CLIENTS; i++) {
        assert_int_equal(test->clients[i].side.payloads_received, 40);
        assert_int_equal(test->slots[i].payloads_received, 40);
    }
    rig_free(test);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(on_any_link_messages_arrive_in_order_and_receipts_are_true),
        cmocka_unit_test(payloads_of_each_size_arrive_up_to_the_limit),
        cmocka_unit_test(a_payload_that_lost_its_place_is_not_called_delivered),
        cmocka_unit_test(a_megabyte_queued_in_one_tick_arrives_at_a_tenth_lost),
        cmocka_unit_test(past_a_reliable_limit_the_peer_is_dropped_with_the_reason),
        cmocka_unit_test(the_estimates_follow_the_link),
        cmocka_unit_test(payloads_and_messages_share_the_rate),
        cmocka_unit_test(a_quiet_connection_lives_and_a_cut_one_times_out),
        cmocka_unit_test(a_goodbye_survives_loss_and_frees_the_slot),
        cmocka_unit_test(a_handler_that_closes_its_channel_hears_only_the_end),
        cmocka_unit_test(many_clients_tick_without_allocating),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
