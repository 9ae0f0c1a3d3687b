#include "net/handshake.h"
#include "rig.h"

static const fw_link_conditions perfect = {0};

static void assert_refused(rig *test, uint32_t version, const char *password, fw_end_cause cause, const char *text) {
    client *player = rig_add_client(test, version, password, perfect, 0);
    rig_run(test, 1);
    assert_int_equal(player->side.connections, 0);
    assert_int_equal(player->side.endings, 1);
    assert_int_equal(player->side.ending.cause, cause);
    assert_contains(player->side.ending.text, text);
}

static void each_refusal_has_its_reason(void **unused) {
    (void)unused;
    rig *test = rig_new(1, "open sesame");
    test->is_recording = true;
    assert_refused(test, VERSION + 1, "open sesame", FW_END_VERSION, "version 7, and this client has 8");
    assert_refused(test, VERSION, NULL, FW_END_PASSWORD, "needs a password");
    assert_refused(test, VERSION, "open barley", FW_END_PASSWORD, "is wrong");
    assert_int_equal(test->slots[0].connections, 0);
    client *player = rig_add_client(test, VERSION, "open sesame", perfect, 0);
    rig_run(test, 1);
    for (uint32_t i = 0; i < test->to_server.count; i++) {
        assert_null(memmem(test->to_server.items[i].data, test->to_server.items[i].size, "sesame", 6));
    }
    fw_error error;
    assert_true(fw_acceptor_set_password(test->acceptor, "", &error));
    assert_refused(test, VERSION, "open sesame", FW_END_PASSWORD, "the server has none");
    assert_refused(test, VERSION, NULL, FW_END_FULL, "full");
    fw_acceptor_set_max_connections(test->acceptor, 2);
    assert_int_equal(rig_connect(test, perfect, 0)->side.slot, 1);
    assert_non_null(player->side.channel);
    rig_free(test);
}

static void a_bad_link_gives_each_client_one_slot(void **unused) {
    (void)unused;
    rig *test = rig_new(64, NULL);
    for (uint64_t seed = 0; seed < 40; seed++) {
        rig_add_client(test, VERSION, NULL, (fw_link_conditions){0.1, 0.05, 0.3, 0.3, 0.3}, seed);
    }
    rig_run(test, 20);
    for (int i = 0; i < 40; i++) {
        require(test->clients[i].side.channel, "client %d is not connected", i);
        const side *slot = &test->slots[test->clients[i].side.slot];
        assert_true(fw_address_equal(fw_channel_peer(slot->channel), &test->clients[i].port->address));
    }
    assert_int_equal(test->slots[40].connections, 0);
    rig_free(test);
}

static void a_silent_server_times_out(void **unused) {
    (void)unused;
    rig *test = rig_new(1, NULL);
    client *player = rig_add_client(test, VERSION, NULL, (fw_link_conditions){.loss = 1}, 0);
    rig_run(test, 31);
    assert_int_equal(player->side.endings, 1);
    assert_contains(player->side.ending.text, "no connection to 127.0.0.1:27015 after 30 s");
    rig_free(test);
}

static void a_client_that_crashed_gets_its_slot_back(void **unused) {
    (void)unused;
    rig *test = rig_new(1, NULL);
    client *player = rig_connect(test, perfect, 0);
    fw_link_model_set(player->port, (fw_link_conditions){.loss = 1});
    fw_dialer_free(player->dialer, test->now, "unheard");
    fw_link_model_set(player->port, perfect);
    rig_dial(test, player, VERSION, NULL);
    rig_run(test, 1);
    assert_non_null(player->side.channel);
    assert_int_equal(test->slots[0].connections, 2);
    assert_int_equal(test->slots[0].endings, 1);
    rig_free(test);
}

// The bytes with which the server answers one datagram.
static int reply_size(rig *test, fw_port *from, fw_datagram datagram) {
    datagram.peer = test->tap.address;
    from->send(from, test->now, &datagram, 1);
    test->from_server.count = 0;
    fw_acceptor_poll(test->acceptor, test->now);
    fw_acceptor_flush(test->acceptor, test->now);
    int size = 0;
    for (uint32_t i = 0; i < test->from_server.count; i++) {
        size +=
            fw_address_equal(&test->from_server.items[i].peer, &from->address) ? test->from_server.items[i].size : 0;
    }
    return size;
}

static void an_unproven_address_gets_no_more_than_it_sent_and_no_slot(void **unused) {
    (void)unused;
    rig *test = rig_new(2, NULL);
    test->is_recording = true;
    rig_connect(test, perfect, 0);
    rig_run(test, 0.1);
    fw_address address = fw_address_v4(127, 0, 0, 3, 1);
    fw_port *stranger = fw_memory_port_open(&test->network, &address);
    fw_random random = {1};
    uint32_t genuine = test->to_server.count;
    int replies = 0;
    for (int i = 0; i < 5000; i++) {
        fw_datagram datagram = test->to_server.items[fw_random_below(&random, genuine)];
        if (i % 2) {
            datagram.data[fw_random_below(&random, datagram.size)] = (uint8_t)fw_random_next(&random);
        }
        if (i % 3 == 0) {
            datagram.size = (uint16_t)fw_random_below(&random, datagram.size);
        }
        int size = reply_size(test, stranger, datagram);
        assert_in_range(size, 0, datagram.data[0] == FW_HELLO ? datagram.size : 0);
        replies += size > 0;
    }
    assert_true(replies > 100);
    assert_int_equal(test->slots[1].connections, 0);
    assert_int_equal(test->slots[0].endings, 0);
    stranger->close(stranger);
    rig_free(test);
}

static void a_cookie_expires(void **unused) {
    (void)unused;
    rig *test = rig_new(1, NULL);
    test->is_recording = true;
    client *player = rig_add_client(test, VERSION, NULL, perfect, 0);
    rig_run(test, 2.0 / TICK_RATE);
    fw_dialer_free(player->dialer, test->now, "cancelled");
    player->dialer = NULL;
    fw_datagram offer = test->to_server.items[1];
    test->now += 19;
    assert_int_equal(reply_size(test, player->port, offer), FW_ANSWER_SIZE);
    test->now += 3;
    assert_int_equal(reply_size(test, player->port, offer), 0);
    rig_free(test);
}

static void failed_attempts_from_one_host_are_slowed(void **unused) {
    (void)unused;
    rig *test = rig_new(0, NULL);
    for (int i = 0; i < 100; i++) {
        rig_add_client(test, VERSION, NULL, perfect, 0);
    }
    rig_run(test, 3);
    int refused = 0;
    for (int i = 0; i < 100; i++) {
        refused += test->clients[i].side.endings;
    }
    assert_in_range(refused, 64, 64 + 2 * 3);
    rig_free(test);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_refusal_has_its_reason),
        cmocka_unit_test(a_bad_link_gives_each_client_one_slot),
        cmocka_unit_test(a_silent_server_times_out),
        cmocka_unit_test(a_client_that_crashed_gets_its_slot_back),
        cmocka_unit_test(an_unproven_address_gets_no_more_than_it_sent_and_no_slot),
        cmocka_unit_test(a_cookie_expires),
        cmocka_unit_test(failed_attempts_from_one_host_are_slowed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
