// What a flood may take of a poll, and that it does not crowd out those who are connected.
#include "base/system_address.h"
#include "net/handshake.h"
#include "rig.h"

enum {
    LEAD = 0x8007
};

static fw_udp open_udp(fw_address address) {
    fw_udp udp;
    fw_error error;
    require(fw_udp_open(&udp, &address, &error), "%s", error.message);
    return udp;
}

// A socket of both families, as a server on every address has, but on loopback alone.
static fw_udp open_dual_udp(void) {
    fw_udp udp = {socket(AF_INET6, SOCK_DGRAM | SOCK_NONBLOCK, 0), false, fw_address_v4(127, 0, 0, 1, 0)};
    fw_system_address bound;
    socklen_t size = fw_to_system_address(false, &udp.address, &bound);
    assert_int_equal(setsockopt(udp.descriptor, IPPROTO_IPV6, IPV6_V6ONLY, &(int){0}, sizeof(int)), 0);
    assert_int_equal(bind(udp.descriptor, &bound.any, size), 0);
    assert_int_equal(getsockname(udp.descriptor, &bound.any, &size), 0);
    udp.address = fw_from_system_address(false, &bound);
    return udp;
}

static bool goes_to_lane(fw_udp *from, uint16_t lead, fw_udp *server, fw_udp *lane) {
    fw_datagram datagram = {server->address, 2, {(uint8_t)(lead >> 8), (uint8_t)lead}};
    fw_udp_send(from, &datagram, 1);
    for (double deadline = fw_os_time() + 10; fw_udp_receive(server, &datagram, 1) == 0;) {
        if (fw_udp_receive(lane, &datagram, 1) > 0) {
            return true;
        }
        require(fw_os_time() < deadline, "a datagram was lost");
    }
    return false;
}

static void check_lane(fw_udp server) {
    fw_address local = server.address;
    local.port = 0;
    fw_udp lane, second, friend = open_udp(local), stranger = open_udp(local);
    assert_true(fw_udp_open_lane(&server, &lane));
    fw_error error;
    assert_false(fw_udp_open(&second, &server.address, &error));
    assert_false(goes_to_lane(&friend, LEAD, &server, &lane));
    static const int places[] = {0, 127, 128, FW_LANE_PASS_LIMIT - 1};
    for (size_t place = 0; place < FW_COUNT(places); place++) {
        fw_lane_pass passes[FW_LANE_PASS_LIMIT];
        for (int i = 0; i < FW_LANE_PASS_LIMIT; i++) {
            passes[i] = (fw_lane_pass){stranger.address, LEAD};
            passes[i].peer.ip[15] ^= 8; // The stranger's port on another host
        }
        passes[places[place]].peer = friend.address;
        assert_true(fw_udp_set_passes(&server, passes, FW_LANE_PASS_LIMIT, place));
        assert_true(goes_to_lane(&friend, LEAD, &server, &lane));
        assert_false(goes_to_lane(&friend, LEAD + 1, &server, &lane));
        assert_false(goes_to_lane(&stranger, LEAD, &server, &lane));
    }
    fw_udp *all[] = {&server, &lane, &friend, &stranger};
    for (size_t i = 0; i < FW_COUNT(all); i++) {
        fw_udp_close(all[i]);
    }
}

static void the_lane_takes_only_its_passes_over_ipv4(void **state) {
    (void)state;
    check_lane(open_udp(fw_address_v4(127, 0, 0, 1, 0)));
}

static void so_it_does_over_ipv6_and_on_a_socket_of_both(void **state) {
    (void)state;
    fw_udp udp;
    fw_error error;
    if (!fw_udp_open(&udp, &(fw_address){.ip[15] = 1}, &error)) {
        print_message("Skipped: %s\n", error.message);
        skip();
    }
    check_lane(udp);
    check_lane(open_dual_udp());
}

static void send_junk(fw_port *from, const fw_port *to, int count) {
    fw_datagram junk = {to->address, FW_DATAGRAM_SIZE, {0x80}};
    for (int i = 0; i < count; i++) {
        from->send(from, 0, &junk, 1);
    }
}

static void a_client_is_heard_at_once_behind_a_full_queue_unless_it_floods_too(void **state) {
    (void)state;
    fw_error error;
    fw_address loopback = fw_address_v4(127, 0, 0, 1, 0);
    fw_port *ports[3];
    for (size_t i = 0; i < FW_COUNT(ports); i++) {
        ports[i] = fw_udp_port_open(&loopback, &error);
        require(ports[i], "%s", error.message);
    }
    side server = {0}, player = {0};
    fw_acceptor *acceptor =
        fw_acceptor_new(ports[0], &(fw_acceptor_options){VERSION, 1, .handler = handler_of_sides(&server)}, &error);
    fw_dialer *dialer = fw_dialer_new(
        ports[1], &(fw_dialer_options){ports[0]->address, VERSION, .handler = handler_of_client(&player)}, 0, &error);
    double now = 0;
    for (int tick = 0; tick < 1000 && !player.channel; tick++) {
        now += 1.0 / TICK_RATE;
        fw_dialer_flush(dialer, now);
        fw_acceptor_poll(acceptor, now);
        fw_acceptor_flush(acceptor, now);
        fw_dialer_poll(dialer, now);
    }
    assert_non_null(player.channel);
    for (int round = 0; round < 2; round++) {
        send_junk(ports[2], ports[0], 10000);
        assert_true(send_payload(&player, now, 1100));
        fw_dialer_flush(dialer, now);
        fw_acceptor_poll(acceptor, now);
        assert_int_equal(server.payloads_received, 1);
        for (int part = 0; part < 20; part++) {
            send_junk(ports[1], ports[0], 60);
            fw_acceptor_poll(acceptor, now);
        }
    }
    fw_dialer_free(dialer, now, "");
    fw_acceptor_free(acceptor, now, "");
    for (size_t i = 0; i < FW_COUNT(ports); i++) {
        ports[i]->close(ports[i]);
    }
}

static int count_kind(const traffic *datagrams, int kind) {
    int count = 0;
    for (uint32_t i = 0; i < datagrams->count; i++) {
        count += datagrams->items[i].data[0] == kind;
    }
    return count;
}

static void a_crowd_gets_a_few_key_exchanges_a_tick_and_all_get_in(void **state) {
    (void)state;
    rig *test = rig_new(64, NULL);
    test->is_recording = true;
    for (int i = 0; i < 64; i++) {
        rig_add_client(test, VERSION, NULL, (fw_link_conditions){0}, 0);
    }
    for (int tick = 0; tick < 24; tick++) {
        test->from_server.count = 0;
        rig_tick(test);
        assert_in_range(count_kind(&test->from_server, FW_ANSWER), 0, 4);
    }
    for (int i = 0; i < 64; i++) {
        assert_non_null(test->clients[i].side.channel);
    }
    rig_free(test);
}

static void only_so_many_hellos_are_answered_in_a_tick(void **state) {
    (void)state;
    rig *test = rig_new(1, NULL);
    test->is_recording = true;
    client *player = rig_connect(test, (fw_link_conditions){0}, 0);
    fw_datagram hello = test->to_server.items[0];
    hello.peer = test->tap.address;
    for (int i = 0; i < 500; i++) {
        player->port->send(player->port, test->now, &hello, 1);
    }
    test->from_server.count = 0;
    rig_tick(test);
    assert_int_equal(count_kind(&test->from_server, FW_CHALLENGE), 128);
    rig_free(test);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_lane_takes_only_its_passes_over_ipv4),
        cmocka_unit_test(so_it_does_over_ipv6_and_on_a_socket_of_both),
        cmocka_unit_test(a_client_is_heard_at_once_behind_a_full_queue_unless_it_floods_too),
        cmocka_unit_test(a_crowd_gets_a_few_key_exchanges_a_tick_and_all_get_in),
        cmocka_unit_test(only_so_many_hellos_are_answered_in_a_tick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
