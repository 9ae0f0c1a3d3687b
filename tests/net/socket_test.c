#include "rig.h"

static void addresses_are_read_and_printed(void **unused) {
    (void)unused;
    static const char *const cases[][2] = {
        {"127.0.0.1", "127.0.0.1:9"},
        {"127.1.2.3:65535", "127.1.2.3:65535"},
        {"::1", "[::1]:9"},
        {"[::1]", "[::1]:9"},
        {"[2001:DB8:0::A]:80", "[2001:db8::a]:80"},
        {"[::ffff:127.0.0.1]:0", "127.0.0.1:0"},
    };
    for (size_t i = 0; i < FW_COUNT(cases); i++) {
        fw_address address;
        fw_error error;
        char text[FW_ADDRESS_TEXT_SIZE];
        require(fw_address_parse(cases[i][0], 9, &address, &error), "%s", error.message);
        assert_string_equal(fw_address_print(&address, text), cases[i][1]);
    }
}

static void a_bad_address_is_explained(void **unused) {
    (void)unused;
    static const char *const cases[][2] = {
        {"", "the host must"},
        {":80", "the host must"},
        {"127.0.0.1:", "the port must"},
        {"127.0.0.1:65536", "the port must"},
        {"127.0.0.1:4294967297", "the port must"},
        {"[::1]:-1", "the port must"},
        {"[::1", "expected [IPV6]"},
        {"[::1]80", "expected [IPV6]"},
        {"[127.0.0.1]:80", "expected [IPV6]"},
        {"127.0.0.256", "not an IPv4 or IPv6"},
        {"localhost", "not an IPv4 or IPv6"},
    };
    for (size_t i = 0; i < FW_COUNT(cases); i++) {
        fw_address address;
        fw_error error;
        assert_false(fw_address_parse(cases[i][0], 9, &address, &error));
        assert_contains(error.message, cases[i][1]);
    }
}

static void a_host_name_is_looked_up(void **unused) {
    (void)unused;
    fw_address address;
    fw_error error;
    char text[FW_ADDRESS_TEXT_SIZE];
    require(fw_address_resolve("localhost:80", 9, &address, &error), "%s", error.message);
    assert_string_equal(fw_address_print(&address, text), "127.0.0.1:80");
}

static void talk_over_loopback(const fw_address *loopback) {
    fw_error error;
    fw_port *server_port = fw_udp_port_open(loopback, &error);
    require(server_port, "%s", error.message);
    fw_port *socket = fw_udp_port_open(loopback, &error);
    require(socket, "%s", error.message);
    fw_port *client_port = fw_link_model_open(socket, (fw_link_conditions){.lag = 0.01, .duplication = 0.1}, 1);
    assert_null(fw_udp_port_open(&server_port->address, &error));
    assert_contains(error.message, "cannot open UDP port");

    side server = {0}, player = {0};
    fw_acceptor_options serving = {VERSION, 1, .handler = handler_of_sides(&server)};
    fw_dialer_options dialing = {server_port->address, VERSION, NULL, 0, handler_of_client(&player)};
    fw_acceptor *acceptor = fw_acceptor_new(server_port, &serving, &error);
    fw_dialer *dialer = fw_dialer_new(client_port, &dialing, 0, &error);
    double now = 0;
    for (int tick = 0; tick < 1000 && !server.endings; tick++) {
        now = (double)tick / TICK_RATE;
        if (player.channel && !server.messages_sent) {
            assert_true(send_message(&server, 200000) && send_payload(&player, now, 20000));
        }
        if (player.channel && player.messages_received && player.receipts) {
            fw_channel_close(player.channel, "bye");
        }
        fw_dialer_flush(dialer, now);
        fw_acceptor_poll(acceptor, now);
        fw_acceptor_flush(acceptor, now);
        fw_dialer_poll(dialer, now);
        fw_os_sleep_until(fw_os_time() + 0.001);
    }
    assert_string_equal(server.ending.text, "bye");
    assert_true(player.messages_received == 1 && server.got[0] && player.was_delivered[0]);
    fw_dialer_free(dialer, now, "");
    fw_acceptor_free(acceptor, now, "");
    client_port->close(client_port);
    server_port->close(server_port);
}

static void a_connection_works_over_ipv4(void **unused) {
    (void)unused;
    fw_address loopback = fw_address_v4(127, 0, 0, 1, 0);
    talk_over_loopback(&loopback);
}

static void a_connection_works_over_ipv6(void **unused) {
    (void)unused;
    fw_address loopback = {.ip[15] = 1};
    fw_udp probe;
    fw_error error;
    if (!fw_udp_open(&probe, &loopback, &error)) {
        print_message("Skipped: %s\n", error.message);
        skip();
    }
    fw_udp_close(&probe);
    talk_over_loopback(&loopback);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(addresses_are_read_and_printed), cmocka_unit_test(a_bad_address_is_explained),
        cmocka_unit_test(a_host_name_is_looked_up),       cmocka_unit_test(a_connection_works_over_ipv4),
        cmocka_unit_test(a_connection_works_over_ipv6),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
